//! A scale for skewed measurements with outliers: a logarithm, a soft clip, then standardisation.
//!
//! Every step is strictly increasing, so a rare value is never merged with a common one, and a column of two
//! values comes out exactly as if standardised. The bends are placed with every class weighing the same, so
//! that a small class is not mistaken for outliers.

use fs_core::simd::*;
use fs_core::{math, vectorized};
use serde::{Deserialize, Serialize};

use super::summary::{deviation, mean, range, weighted_sum};
use super::{Curve, FeatureValues};

/// The clip levels off at this many mean absolute deviations from the centre.
const CLIP_DEVIATIONS: f64 = 3.0;
/// With more classes, the clip widens in proportion: a marker of one hardly moves the spread, and would be cut off.
const FEW_CLASSES: f64 = 16.0;
/// Values this many mean absolute deviations out, such as typing errors, have no say in where the bends lie.
const OUTLIER_DEVIATIONS: f64 = 12.0;
/// A column gets a logarithm if its mean is at least this share of its mean magnitude.
const MOSTLY_POSITIVE: f64 = 0.5;
/// Below this relative variation a logarithm is a straight line, and would only cost precision.
const NEARLY_LEVEL: f64 = 0.02;
/// Keeps squares finite in single precision.
const FARTHEST: f32 = 1e15;

/// How large a column's values are, and how much they vary, in its own units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Magnitude {
    /// The mean.
    pub mean: f64,
    /// The mean absolute value.
    pub level: f64,
    /// The mean absolute deviation.
    pub spread: f64,
}

impl Magnitude {
    #[inline(always)]
    fn of(values: &[f64], shares: &[f64]) -> Self {
        let (mean, spread) = centre_and_spread(values, shares);
        Self { mean, level: weighted_sum(values, shares, f64::abs), spread }
    }

    /// The magnitude without far outliers, unless they are all that varies.
    #[inline(always)]
    fn of_typical(values: &[f64], shares: &[f64]) -> (Self, Option<Vec<f64>>) {
        let all = Self::of(values, shares);
        let is_typical = |value: f64| (value - all.mean).abs() <= OUTLIER_DEVIATIONS * all.spread;
        let (least, greatest) = range(values);
        if is_typical(least) && is_typical(greatest) {
            return (all, None);
        }
        let keep = |(&value, &share): (&f64, &f64)| if is_typical(value) { share } else { 0.0 };
        let mut kept: Vec<f64> = values.iter().zip(shares).map(keep).collect();
        let total = weighted_sum(values, &kept, |_| 1.0);
        kept.iter_mut().for_each(|share| *share /= total);
        let typical = Self::of(values, &kept);
        if typical.spread > 0.0 { (typical, Some(kept)) } else { (all, None) }
    }
}

/// The fitted curve: `clip((bend(value) - centre) / width)`, less `mean` and over `deviation`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Soft {
    pub(super) magnitude: Magnitude,
    /// Whether the bend is `asinh(value / level)`, or else `(value - mean) / spread`.
    logarithmic: bool,
    centre: f32,
    width: f32,
    mean: f32,
    deviation: f32,
}

impl Soft {
    /// Fits a column that has no gaps, and leaves it clipped in `narrow`.
    #[inline(always)]
    pub(super) fn fit(FeatureValues { values, shares, narrow, n_classes, .. }: &mut FeatureValues) -> Self {
        let (magnitude, typical_shares) = Magnitude::of_typical(values, shares);
        let logarithmic = magnitude.mean > MOSTLY_POSITIVE * magnitude.level
            && magnitude.spread > NEARLY_LEVEL * magnitude.level;
        let mut soft = Self { magnitude, logarithmic, centre: 0.0, width: 1.0, mean: 0.0, deviation: 1.0 };
        narrow.resize(values.len().next_multiple_of(LANES), 0.0);

        soft.bend(values, 0.0, narrow);
        let shares = typical_shares.as_deref().unwrap_or(shares);
        let (centre, spread) = centre_and_spread(&narrow[..values.len()], shares);
        let deviations = CLIP_DEVIATIONS * (*n_classes as f64 / FEW_CLASSES).max(1.0);
        (soft.centre, soft.width) = (centre as f32, positive_or_one(deviations * spread));

        soft.clip(narrow);
        let clipped = &narrow[..values.len()];
        let average = mean(clipped);
        (soft.mean, soft.deviation) = (average as f32, positive_or_one(deviation(clipped, average)));
        soft
    }

    /// Writes the scaled `values` into one padded column, with `fill` for a gap.
    #[inline(always)]
    pub(super) fn apply(&self, values: &[f64], fill: f64, out: &mut [f32]) {
        self.bend(values, fill, out);
        self.clip(out);
        self.standardise(out, values.len());
    }

    /// The curve up to the clip, with the mean and deviation that then standardise it.
    pub(super) fn written_out(&self) -> (Curve, f64, f64) {
        let ((origin, unit), [centre, width]) =
            (self.origin_and_unit(), [self.centre, self.width].map(f64::from));
        let curve = match self.logarithmic {
            true => Curve { unit: Some(unit), centre, width, clips: true },
            false => Curve { unit: None, centre: origin + unit * centre, width: unit * width, clips: true },
        };
        (curve, self.mean.into(), self.deviation.into())
    }

    #[inline(always)]
    fn origin_and_unit(&self) -> (f64, f64) {
        let Magnitude { mean, level, spread } = self.magnitude;
        let (origin, unit) = if self.logarithmic { (0.0, level) } else { (mean, spread) };
        (origin, if unit.is_normal() { unit } else { 1.0 })
    }

    /// The last step, on a padded column of clipped values.
    #[inline(always)]
    pub(super) fn standardise(&self, column: &mut [f32], n_rows: usize) {
        let per_deviation = self.deviation.recip();
        for (row, value) in column.iter_mut().enumerate() {
            *value = if row < n_rows { (*value - self.mean) * per_deviation } else { 0.0 };
        }
    }

    #[inline(always)]
    fn bend(&self, values: &[f64], fill: f64, out: &mut [f32]) {
        let (origin, unit) = self.origin_and_unit();
        let per_unit = unit.recip();
        for (out, &value) in out.iter_mut().zip(values) {
            let scaled = ((if value.is_nan() { fill } else { value }) - origin) * per_unit;
            *out = (scaled as f32).clamp(-FARTHEST, FARTHEST);
        }
        if self.logarithmic {
            vectorized!(simd => asinh(simd, out));
        }
    }

    /// `x / sqrt(1 + x²)` is shaped like `tanh`, but is cheaper and levels off more slowly.
    #[inline(always)]
    fn clip(&self, values: &mut [f32]) {
        let per_width = self.width.recip();
        for value in values {
            let distance = ((*value - self.centre) * per_width).clamp(-FARTHEST, FARTHEST);
            *value = distance / (1.0 + distance * distance).sqrt();
        }
    }
}

/// Like a logarithm for large values, but a straight line through zero.
#[inline(always)]
pub fn asinh<S: Simd>(simd: S, values: &mut [f32]) {
    for lanes in values.chunks_exact_mut(LANES) {
        let value = f32x16::from_slice(simd, lanes);
        math::ln(value.abs() + value.mul_add(value, 1.0).sqrt()).copysign(value).store_slice(lanes);
    }
}

/// The weighted mean, exact if all weighted values are equal, and the mean absolute deviation from it.
#[inline(always)]
pub fn centre_and_spread<T: Copy + Into<f64>>(values: &[T], shares: &[f64]) -> (f64, f64) {
    let first = shares.iter().position(|&share| share > 0.0).map_or(0.0, |row| values[row].into());
    let centre = first + weighted_sum(values, shares, |value| value - first);
    (centre, weighted_sum(values, shares, |value| (value - centre).abs()))
}

fn positive_or_one(value: f64) -> f32 {
    Some(value as f32).filter(|value| value.is_normal()).unwrap_or(1.0)
}
