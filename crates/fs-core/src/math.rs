//! Elementary functions on sixteen lanes, with the same bits on every instruction set that fuses
//! multiply-add. The platform's own `exp` and `ln` differ in their last bits, which can fork a search.

use std::f32::consts::{FRAC_PI_2, LN_2, LOG2_E, TAU};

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

/// `cos(2π turns)` to an absolute 5e-7.
#[inline(always)]
pub fn cos_turns<S: Simd>(turns: f32x16<S>) -> f32x16<S> {
    const SINE_SERIES: [f32; 6] = [-1. / 39_916_800., 1. / 362_880., -1. / 5040., 1. / 120., -1. / 6., 1.];
    let complement = (0.25 - (turns - turns.round_ties_even()).abs()) * TAU;
    complement * polynomial(complement * complement, &SINE_SERIES)
}

/// The arctangent, to an absolute 2e-5 (Abramowitz and Stegun 4.4.47).
#[inline(always)]
pub fn atan<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const FIT: [f32; 5] = [0.020_835_1, -0.085_133, 0.180_141, -0.330_299_5, 0.999_866];
    let size = x.abs();
    let reduced = size.min(1.0) / size.max(1.0);
    let angle = reduced * polynomial(reduced * reduced, &FIT);
    size.simd_gt(1.0).select(FRAC_PI_2 - angle, angle).copysign(x)
}

/// The error function, to an absolute 1e-6 (Abramowitz and Stegun 7.1.26).
#[inline(always)]
pub fn erf<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const FIT: [f32; 6] = [1.061_405_4, -1.453_152_1, 1.421_413_8, -0.284_496_72, 0.254_829_6, 0.0];
    let t = 1.0 / (x.abs() * 0.327_591_1 + 1.0);
    (1.0 - polynomial(t, &FIT) * exp(-x * x)).copysign(x)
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

    #[test]
    fn cos_atan_and_erf_agree_with_double_precision_and_tables() {
        for step in -8000..8000 {
            let x = step as f32 / 997.0;
            let cosine = vectorized!(simd => cos_turns(f32x16::splat(simd, x))[0]);
            assert!((f64::from(cosine) - (f64::from(x) * std::f64::consts::TAU).cos()).abs() < 5e-7);
            let angle = vectorized!(simd => atan(f32x16::splat(simd, x))[0]);
            assert!((f64::from(angle) - f64::from(x).atan()).abs() < 2e-5);
        }
        for (x, tabulated) in [(0.0, 0.0), (0.5, 0.520_499_9), (-1.0, -0.842_700_8), (2.0, 0.995_322_3)] {
            assert!((vectorized!(simd => erf(f32x16::splat(simd, x))[0]) - tabulated).abs() < 1e-6);
        }
    }
}
