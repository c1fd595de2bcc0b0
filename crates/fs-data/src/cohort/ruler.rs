//! How one cohort measures one feature, and the way between that scale and the one that all cohorts share.

use fs_core::simd::*;
use fs_core::{math, vectorized};
use serde::{Deserialize, Serialize};

use crate::Table;
use crate::prepare::{asinh, centre_and_spread, weighted_sum};

/// Values that are not negative get a logarithm if they are at least this skewed to the right.
const SKEWED: f64 = 0.25;
/// Below this relative variation a logarithm is a straight line, and would only cost precision.
const NEARLY_LEVEL: f64 = 0.02;
/// The logarithm turns into a straight line at the geometric mean over this, so that zeros stay finite.
const KNEE_DIVISOR: f64 = 16.0;
/// Values are drawn in to this many mean absolute deviations before the centre and unit are measured.
const OUTLIER_DEVIATIONS: f64 = 4.0;
/// Keeps squares finite in single precision.
const FARTHEST: f64 = 1e15;

/// Turns a cohort's values of a feature into standard scores, after a logarithm if they are skewed.
///
/// ```
/// // The three controls weigh as much as the one case, so the centre does not depend on the class mix.
/// let ruler = fs_data::Ruler::fit(&[-2.0, -2.0, -2.0, 8.0], &[1.0, 1.0, 1.0, 3.0]);
/// let mut values = [-2.0, 3.0, 13.0];
/// ruler.to_common(&mut values);
/// approx::assert_abs_diff_eq!(values[..], [-1.0, 0.0, 2.0], epsilon = 1e-12);
/// approx::assert_abs_diff_eq!(ruler.to_own(2.0), 13.0, epsilon = 1e-12);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ruler {
    /// If set, values first become `asinh(value / knee)`.
    knee: Option<f64>,
    centre: f64,
    /// Zero for a feature that never varied, which then tells nothing.
    unit: f64,
}

impl Ruler {
    /// The ruler under which `values`, with these `weights`, have mean 0 and standard deviation 1. Gaps are skipped.
    pub fn fit(values: &[f64], weights: &[f64]) -> Self {
        let present = values.iter().zip(weights).filter(|(value, _)| !value.is_nan());
        let (mut values, mut shares): (Vec<f64>, Vec<f64>) = present.unzip();
        let total: f64 = shares.iter().sum();
        if total <= 0.0 {
            return Self::default();
        }
        vectorized!(_ => {
            shares.iter_mut().for_each(|share| *share /= total);
            let knee = knee(&values, &shares);
            bend(&mut values, knee);
            let (middle, spread) = centre_and_spread(&values, &shares);
            let reach = OUTLIER_DEVIATIONS * spread;
            let offset = |value: f64| (value - middle).max(-reach).min(reach);
            let shift = weighted_sum(&values, &shares, offset);
            let variance = weighted_sum(&values, &shares, |value| (offset(value) - shift) * (offset(value) - shift));
            Self { knee, centre: middle + shift, unit: variance.sqrt() }
        })
    }

    /// The ruler under which the same values have this `mean` and standard `deviation` instead.
    #[must_use]
    pub fn placed(self, mean: f64, deviation: f64) -> Self {
        let unit = if deviation > 0.0 { self.unit / deviation } else { 0.0 };
        Self { centre: self.centre - mean * unit, unit, ..self }
    }

    /// The ruler as an equation, whose width is 0 if the feature never varied.
    pub fn curve(&self) -> crate::Curve {
        crate::Curve { unit: self.knee, centre: self.centre, width: self.unit, clips: false }
    }

    /// Whether the feature varied.
    pub fn varies(&self) -> bool {
        self.unit > 0.0
    }

    /// Puts the cohort's `values` on the common scale. Gaps stay gaps.
    pub fn to_common(&self, values: &mut [f64]) {
        let per_unit = if self.unit.is_normal() { self.unit.recip() } else { 0.0 };
        vectorized!(_ => {
            bend(values, self.knee);
            values.iter_mut().for_each(|value| *value = ((*value - self.centre) * per_unit).clamp(-FARTHEST, FARTHEST));
        });
    }

    /// A value of the common scale, as the cohort would have measured it.
    pub fn to_own(&self, common: f64) -> f64 {
        let bent = self.centre + self.unit * common;
        self.knee
            .map_or(bent, |knee| knee * libm::sinh(bent))
            .clamp(-Table::MAX_MAGNITUDE, Table::MAX_MAGNITUDE)
    }
}

/// Where the logarithm should straighten, if these values need one.
#[inline(always)]
fn knee(values: &[f64], shares: &[f64]) -> Option<f64> {
    let (mean, spread) = centre_and_spread(values, shares);
    let variance = weighted_sum(values, shares, |value| (value - mean) * (value - mean));
    let third = weighted_sum(values, shares, |value| (value - mean) * (value - mean) * (value - mean));
    let is_skewed = third > SKEWED * variance * variance.sqrt() && spread > NEARLY_LEVEL * mean;
    if !is_skewed || values.iter().any(|&value| value < 0.0) {
        return None;
    }
    let mut logs =
        narrowed(values, |value| if value > 0.0 { (value / mean).max(1.0 / FARTHEST) } else { 1.0 });
    vectorized!(simd => for lanes in logs.chunks_exact_mut(LANES) {
        math::ln(f32x16::from_slice(simd, lanes)).store_slice(lanes);
    });
    let positive = weighted_sum(values, shares, |value| f64::from(u8::from(value > 0.0)));
    Some(mean * libm::exp(weighted_sum(&logs[..values.len()], shares, |log| log) / positive) / KNEE_DIVISOR)
}

#[inline(always)]
fn bend(values: &mut [f64], knee: Option<f64>) {
    let Some(knee) = knee else { return };
    let mut bent = narrowed(values, |value| value / knee);
    vectorized!(simd => asinh(simd, &mut bent));
    values
        .iter_mut()
        .zip(bent)
        .for_each(|(value, bent)| *value = if value.is_nan() { *value } else { bent.into() });
}

/// `term` of each value in single precision, padded to whole lanes.
#[inline(always)]
fn narrowed(values: &[f64], term: impl Fn(f64) -> f64) -> Vec<f32> {
    let mut narrow = vec![1.0; values.len().next_multiple_of(LANES)];
    narrow
        .iter_mut()
        .zip(values)
        .for_each(|(to, &value)| *to = term(value).clamp(-FARTHEST, FARTHEST) as f32);
    narrow
}
