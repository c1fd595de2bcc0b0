//! Elementary functions on sixteen lanes, with the same bits on every instruction set that fuses
//! multiply-add. The platform's own `exp` and `ln` differ in their last bits, which can fork a search.

use std::f32::consts::{LN_2, LOG2_E};

use crate::simd::*;

/// The polynomial with these coefficients, highest power first.
#[inline(always)]
pub fn polynomial<S: Simd>(x: f32x16<S>, coefficients: &[f32]) -> f32x16<S> {
    let mut sum = f32x16::splat(x.simd, coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum.mul_add(x, coefficient);
    }
    sum
}

/// `e^x` to a relative 3e-7. Arguments are clamped to ±87, so the result is always finite and positive.
#[inline(always)]
pub fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const LN_2_REST: f32 = (std::f64::consts::LN_2 - LN_2 as f64) as f32;
    const TAYLOR: [f32; 8] = [1. / 5040., 1. / 720., 1. / 120., 1. / 24., 1. / 6., 0.5, 1., 1.];
    let x = x.max(-87.0).min(87.0);
    let power = (x * LOG2_E).round_ties_even();
    let rest = power.mul_add(-LN_2_REST, power.mul_add(-LN_2, x));
    let two_to_power: f32x16<S> = ((power.to_int::<i32x16<S>>() + 127) << 23).bitcast();
    polynomial(rest, &TAYLOR) * two_to_power
}

/// The natural logarithm of positive normal numbers, to a relative 3e-7. Zero gives about -88.
#[inline(always)]
pub fn ln<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const ROOT_HALF_BITS: i32 = std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32;
    const ATANH_SERIES: [f32; 5] = [2. / 9., 2. / 7., 2. / 5., 2. / 3., 2.];
    let bits: i32x16<S> = x.bitcast();
    let power = (bits - ROOT_HALF_BITS) >> 23;
    let mantissa: f32x16<S> = (bits - (power << 23)).bitcast();
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    power.to_float::<f32x16<S>>().mul_add(LN_2, ratio * polynomial(ratio * ratio, &ATANH_SERIES))
}

/// `1 / (1 + e^-x)`.
#[inline(always)]
pub fn sigmoid<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    f32x16::splat(x.simd, 1.0) / (exp(-x) + 1.0)
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;
    use crate::vectorized;

    #[test]
    fn exp_and_ln_agree_with_double_precision() {
        for step in -8000..8000 {
            let x = step as f32 / 100.0;
            let grown = vectorized!(simd => exp(f32x16::splat(simd, x))[0]);
            assert_relative_eq!(f64::from(grown), f64::from(x).exp(), max_relative = 3e-7, epsilon = 0.0);
            let back = vectorized!(simd => ln(f32x16::splat(simd, grown))[0]);
            assert_relative_eq!(f64::from(back), f64::from(grown).ln(), max_relative = 3e-7);
        }
    }
}
