//! From scores to probabilities, eight rows at a time and in double precision.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use fs_core::simd::fearless_simd::i64x8;
use fs_core::simd::*;
use fs_core::vectorized;

use super::algebra::Vectors;

/// Lower differences of scores are raised to this, which keeps products clear of slow subnormal numbers.
pub(super) const LOWEST: f64 = -300.0;
const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS - 1;

/// The softmax over classes of each row's scores.
pub(super) struct Softmax {
    /// For each class, each row's probability.
    pub probabilities: Vectors,
    /// Each row's top score, and then minus the logarithm of its top probability.
    tops: Vectors,
}

impl Softmax {
    /// `scores` has a vector for each class.
    pub fn of(scores: &Vectors) -> Self {
        let n_rows = scores.get(0).len();
        let mut softmax =
            Self { probabilities: Vectors::zeros(scores.count(), n_rows), tops: Vectors::zeros(2, n_rows) };
        vectorized!(simd => for line in 0..scores.n_lines() {
            softmax.fill(simd, scores, line);
        });
        softmax
    }

    /// The first class with a row's top score.
    pub fn label(&self, scores: &Vectors, row: usize) -> usize {
        let top = self.tops.get(0)[row];
        (0..scores.count()).rfold(0, |first, class| if scores.get(class)[row] == top { class } else { first })
    }

    /// The cross-entropy of rows whose true classes have these `scores`.
    #[inline(always)]
    pub fn loss<S: Simd>(&self, scores: f64x8<S>, line: usize) -> f64x8<S> {
        self.tops.line(scores.simd, 0, line) - scores + self.tops.line(scores.simd, 1, line)
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, scores: &Vectors, line: usize) {
        let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
        let mut top = scores.line(simd, 0, line);
        for class in 1..scores.count() {
            top = top.max(scores.line(simd, class, line));
        }
        // The top class is left out of the sum, lest tiny odds against it vanish beside its 1.
        let (mut against, mut ties) = (zero, -one);
        for class in 0..scores.count() {
            let gap = scores.line(simd, class, line) - top;
            let (odds, is_top) = (exp(gap.max(LOWEST)), gap.simd_eq(zero));
            self.probabilities.set_line(class, line, odds);
            against += is_top.select(zero, odds);
            ties += is_top.select(one, zero);
        }
        against += ties;
        let share = one / (against + 1.0);
        for class in 0..scores.count() {
            self.probabilities.set_line(class, line, self.probabilities.line(simd, class, line) * share);
        }
        self.tops.set_line(0, line, top);
        self.tops.set_line(1, line, ln_1p(against));
    }
}

/// `e^x` for `x` from [`LOWEST`] to 0, to a relative 1e-13: a power of two times Taylor's series.
#[inline(always)]
pub(super) fn exp<S: Simd>(x: f64x8<S>) -> f64x8<S> {
    /// Added to a small number, this leaves its nearest integer in the low bits.
    const ROUNDER: f64 = 1.5 * (1_u64 << MANTISSA_BITS) as f64;
    let shifted = x.mul_add(LOG2_E, ROUNDER);
    let rest = (shifted - ROUNDER).mul_add(-LN_2, x);
    let mut sum = f64x8::splat(x.simd, 1.0);
    for term in (1..12).rev() {
        sum = sum.mul_add(rest * f64::from(term).recip(), 1.0);
    }
    (sum.bitcast::<i64x8<S>>() + (shifted.bitcast::<i64x8<S>>() << MANTISSA_BITS)).bitcast()
}

/// `ln(1 + x)` for `x >= 0`, to a relative 1e-13: that of a power of two plus the series of `2 atanh`.
#[inline(always)]
fn ln_1p<S: Simd>(x: f64x8<S>) -> f64x8<S> {
    let power = ((x + 1.0).bitcast::<i64x8<S>>() - FRAC_1_SQRT_2.to_bits().cast_signed()) >> MANTISSA_BITS;
    let nearest: f64x8<S> = ((power << MANTISSA_BITS) + 1_f64.to_bits().cast_signed()).bitcast();
    let ratio = (x - (nearest - 1.0)) / (x + (nearest + 1.0));
    let mut sum = f64x8::splat(x.simd, 0.0);
    for term in (0..9).rev() {
        sum = sum.mul_add(ratio * ratio, 2.0 / f64::from(2 * term + 1));
    }
    power.to_float::<f64x8<S>>().mul_add(LN_2, ratio * sum)
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn exp_and_ln_agree_with_libm() {
        for x in (0..30_000).map(|step| f64::from(step) / -100.0) {
            let odds = vectorized!(simd => exp(f64x8::splat(simd, x))[0]);
            assert_relative_eq!(odds, libm::exp(x), max_relative = 1e-13, epsilon = 0.0);
            for x in [odds, -x] {
                let logarithm = vectorized!(simd => ln_1p(f64x8::splat(simd, x))[0]);
                assert_relative_eq!(logarithm, libm::log1p(x), max_relative = 1e-13, epsilon = 0.0);
            }
        }
    }
}
