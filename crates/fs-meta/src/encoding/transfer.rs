//! Transfer functions, which turn a coordinate into a probability (Mirjalili and Lewis 2013).

use std::f32::consts::{FRAC_2_PI, FRAC_2_SQRT_PI, FRAC_PI_2};

use fs_core::math::{atan, erf, sigmoid};
use fs_core::simd::*;

/// A function `T` from a coordinate to a probability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    /// `1 / (1 + exp(-2x))`
    S1,
    /// `1 / (1 + exp(-x))`
    S2,
    /// `1 / (1 + exp(-x/2))`
    S3,
    /// `1 / (1 + exp(-x/3))`
    S4,
    /// `|erf(√π x/2)|`
    V1,
    /// `|tanh x|`
    V2,
    /// `|x| / √(1 + x²)`
    V3,
    /// `|(2/π) atan(πx/2)|`
    V4,
    /// `1 / (1 + exp(-10(x - 0.5)))`
    Steep,
}

/// How a transfer function's value becomes a bit; `r` is a fresh uniform draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// On if `T(x) ≥ 0.5`.
    Cut,
    /// On if `r < T(x)`.
    Set,
    /// The agent's last bit, inverted if `r < T(step)`, where the step is how far the coordinate just moved.
    Flip,
    /// Off if `r < T(x)`, as some code for TMGWO has it.
    Unset,
}

impl Transfer {
    /// The rule that usually goes with it.
    pub(crate) fn usual_rule(self) -> Rule {
        match self {
            Self::S1 | Self::S2 | Self::S3 | Self::S4 => Rule::Set,
            Self::V1 | Self::V2 | Self::V3 | Self::V4 => Rule::Flip,
            Self::Steep => Rule::Cut,
        }
    }

    #[inline(always)]
    pub(crate) fn of<S: Simd>(self, x: f32x16<S>) -> f32x16<S> {
        match self {
            Self::S1 => sigmoid(x * 2.0),
            Self::S2 => sigmoid(x),
            Self::S3 => sigmoid(x * 0.5),
            Self::S4 => sigmoid(x * (1.0 / 3.0)),
            Self::V1 => erf(x * (1.0 / FRAC_2_SQRT_PI)).abs(),
            Self::V2 => sigmoid(x.abs() * 2.0) * 2.0 - 1.0,
            Self::V3 => x.abs() / (x * x + 1.0).sqrt(),
            Self::V4 => atan(x.abs() * FRAC_PI_2) * FRAC_2_PI,
            Self::Steep => sigmoid((x - 0.5) * 10.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Transfer::*;
    use super::*;

    #[test]
    fn values_at_one_half_match_the_formulas_worked_in_double_precision() {
        let functions = [S1, S2, S3, S4, V1, V2, V3, V4, Steep];
        let expected = [0.731059, 0.622459, 0.562177, 0.541570, 0.469116, 0.462117, 0.447214, 0.423845, 0.5];
        for (function, expected) in functions.into_iter().zip(expected) {
            let value = fs_core::vectorized!(simd => function.of(f32x16::splat(simd, 0.5))[0]);
            approx::assert_abs_diff_eq!(value, expected, epsilon = 1e-5);
        }
    }
}
