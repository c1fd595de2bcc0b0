//! What a hidden unit does to its weighted sum.

use fs_core::math::sigmoid;
use fs_core::simd::*;
use serde::{Deserialize, Serialize};

/// The logistic function is within 1e-13 of its limits beyond this; going on would reach subnormal numbers.
pub(super) const SATURATED: f32 = 30.0;
const HARD_SLOPE: f32 = 0.2;

/// What a hidden unit does to its weighted sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the functions are known by these names")]
pub enum Activation {
    Relu,
    Tanh,
    Sigmoid,
    Linear,
    HardSigmoid,
}

impl Activation {
    pub(super) const NAMES: [(&str, Self); 5] = [
        ("relu", Self::Relu),
        ("tanh", Self::Tanh),
        ("sigmoid", Self::Sigmoid),
        ("linear", Self::Linear),
        ("hard_sigmoid", Self::HardSigmoid),
    ];

    #[inline(always)]
    pub(super) fn apply<S: Simd>(self, sum: f32x16<S>) -> f32x16<S> {
        match self {
            Self::Relu => sum.max(0.0),
            Self::Tanh => sigmoid((sum * 2.0).max(-SATURATED).min(SATURATED)).mul_sub(2.0, 1.0),
            Self::Sigmoid => sigmoid(sum.max(-SATURATED).min(SATURATED)),
            Self::Linear => sum,
            Self::HardSigmoid => sum.mul_add(HARD_SLOPE, 0.5).max(0.0).min(1.0),
        }
    }

    /// The derivative, from the unit's output.
    #[inline(always)]
    pub(super) fn slope<S: Simd>(self, output: f32x16<S>) -> f32x16<S> {
        let (zero, one) = (f32x16::splat(output.simd, 0.0), f32x16::splat(output.simd, 1.0));
        match self {
            Self::Relu => output.simd_gt(zero).select(one, zero),
            Self::Tanh => one - output * output,
            Self::Sigmoid => output * (one - output),
            Self::Linear => one,
            Self::HardSigmoid => (output.simd_gt(zero) & output.simd_lt(one)).select(one * HARD_SLOPE, zero),
        }
    }
}
