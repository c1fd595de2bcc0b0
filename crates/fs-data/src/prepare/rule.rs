//! How one feature is prepared.

use fs_core::numeric::quantile;
use serde::{Deserialize, Serialize};

use super::soft::Soft;
use super::summary::{deviation, mean, range};
use super::{Encode, FeatureValues, Impute, Preparation, Scale};
use crate::{Feature, Table, View};

/// Of a category with more levels than this, only those with [`ROWS_FOR_A_COLUMN`] earn further columns, up to a
/// limit. Rarer levels would teach a model nothing, and their columns would outgrow the table.
const USUAL_INDICATORS: usize = 32;
const MAX_INDICATORS: usize = 256;
const ROWS_FOR_A_COLUMN: usize = 20;

/// What was learnt about one feature. Categories are indices into its levels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Rule {
    /// `(value - centre) / spread`, with `fill` for a gap.
    Number { fill: f64, centre: f64, spread: f64 },
    /// A soft scale, with `fill` for a gap.
    Soft { fill: f64, curve: Soft },
    /// Its rank among the features that have this rule. Only a whole [`Transform`](super::Transform) can tell that.
    Rank,
    /// A number for each category `seen`; a gap or any other category gets `fill`.
    Coded { seen: Vec<usize>, codes: Vec<f64>, fill: f64 },
    /// A column for each category `seen`, which holds its height, or else 1, in that category's rows. A gap
    /// counts as `commonest`, and any other category as none.
    Indicators {
        seen: Vec<usize>,
        commonest: usize,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        heights: Vec<f32>,
    },
}

/// The number of columns that a feature will take, before its rule is fitted.
#[inline]
pub fn width(preparation: &Preparation, train: &View<'_>, feature: usize) -> usize {
    let levels = train.features()[feature].levels.len();
    if levels <= 2 || preparation.encode == Encode::Ordinal {
        return 1;
    }
    let columns = indicated(&counts(train.values(feature), levels)).len();
    if columns > 2 { columns } else { 1 }
}

/// The ascending levels that get a column, given the rows of each: the commonest, and of equals the first.
fn indicated(counts: &[usize]) -> Vec<usize> {
    let common = counts.iter().filter(|&&count| count >= ROWS_FOR_A_COLUMN).count();
    let mut levels = Vec::from_iter((0..counts.len()).filter(|&level| counts[level] > 0));
    levels.sort_by_key(|&level| std::cmp::Reverse(counts[level]));
    levels.truncate(common.clamp(USUAL_INDICATORS, MAX_INDICATORS));
    levels.sort_unstable();
    levels
}

impl Rule {
    /// Learns the rule, and fills the gaps of a numeric `column`. Unless the rule `must_fill` those of other
    /// rows, no time is spent on a fill that no training row needs.
    #[inline(always)]
    pub(super) fn fit(
        preparation: &Preparation,
        feature: &Feature,
        column: &mut FeatureValues,
        must_fill: bool,
    ) -> Self {
        if feature.is_category() {
            return Self::fit_category(preparation, feature, column);
        }
        if preparation.scale == Scale::Ranks {
            return Self::Rank;
        }
        let mut average = mean(column.values);
        let mut fill = average;
        if average.is_nan() || (must_fill && preparation.impute == Impute::Median) {
            fill = fill_gaps(preparation.impute, column);
            average = mean(column.values);
        }
        if preparation.scale == Scale::Soft {
            return Self::Soft { fill, curve: Soft::fit(column) };
        }
        let (centre, spread) = centre_and_spread(preparation.scale, column.values, column.scratch, average);
        Self::Number { fill, centre, spread }
    }

    fn fit_category(preparation: &Preparation, feature: &Feature, column: &mut FeatureValues) -> Self {
        let (n_rows, mut counts) =
            (column.values.len(), counts(column.values.iter().copied(), feature.levels.len()));
        let seen = match preparation.encode {
            Encode::OneHot => indicated(&counts),
            Encode::Ordinal => (0..counts.len()).filter(|&level| counts[level] > 0).collect(),
        };
        let commonest = (0..counts.len()).rev().max_by_key(|&level| counts[level]).unwrap_or(0);
        counts[commonest] += n_rows - counts.iter().sum::<usize>();
        if preparation.encode == Encode::OneHot && seen.len() > 2 {
            let height = |&level: &usize| {
                n_rows as f32 / (counts[level] as f32 * (n_rows - counts[level]) as f32).sqrt()
            };
            let heights =
                if preparation.scale == Scale::Soft { seen.iter().map(height).collect() } else { Vec::new() };
            return Self::Indicators { seen, commonest, heights };
        }
        let rank =
            |value: f64| place(&seen, if value.is_nan() { commonest as f64 } else { value }).unwrap_or(0);
        let ranks = Vec::from_iter(column.values.iter().map(|&value| rank(value) as f64));
        let is_scaled = preparation.encode == Encode::Ordinal || preparation.scale == Scale::Soft;
        let scale = if is_scaled { preparation.scale } else { Scale::MinMax };
        let (centre, spread) = centre_and_spread(scale, &ranks, column.scratch, mean(&ranks));
        let code = |rank: usize| (rank as f64 - centre) / spread;
        Self::Coded { codes: (0..seen.len()).map(code).collect(), fill: code(rank(f64::NAN)), seen }
    }

    /// The number of columns that the rule writes.
    #[inline]
    pub fn width(&self) -> usize {
        match self {
            Self::Indicators { seen, .. } => seen.len(),
            Self::Number { .. } | Self::Soft { .. } | Self::Rank | Self::Coded { .. } => 1,
        }
    }

    /// As [`apply`](Self::apply), for the column that the rule has just been fitted to.
    #[inline(always)]
    pub(super) fn apply_to_fitted(&self, column: &FeatureValues, out: &mut [f32]) {
        match self {
            Self::Soft { curve, .. } => {
                out[..column.narrow.len()].copy_from_slice(column.narrow);
                curve.standardise(out, column.values.len());
            }
            _ => self.apply(column.values, out),
        }
    }

    /// Writes the prepared `values` into `out`: as many zeroed, padded columns as the rule is wide.
    #[inline(always)]
    pub fn apply(&self, values: &[f64], out: &mut [f32]) {
        match self {
            &Self::Number { fill, centre, spread } => {
                for (out, &value) in out.iter_mut().zip(values) {
                    let scaled = ((if value.is_nan() { fill } else { value }) - centre) / spread;
                    *out = scaled.clamp(-Table::MAX_MAGNITUDE, Table::MAX_MAGNITUDE) as f32;
                }
            }
            Self::Soft { fill, curve } => curve.apply(values, *fill, out),
            Self::Rank => {}
            Self::Coded { seen, codes, fill } => {
                for (out, &value) in out.iter_mut().zip(values) {
                    *out = *place(seen, value).and_then(|place| codes.get(place)).unwrap_or(fill) as f32;
                }
            }
            Self::Indicators { seen, commonest, heights } => {
                let stride = out.len() / seen.len();
                for (row, &value) in values.iter().enumerate() {
                    if let Some(place) = place(seen, if value.is_nan() { *commonest as f64 } else { value }) {
                        out[place * stride + row] = heights.get(place).copied().unwrap_or(1.0);
                    }
                }
            }
        }
    }
}

fn place(seen: &[usize], value: f64) -> Option<usize> {
    if value.is_nan() { None } else { seen.binary_search(&(value as usize)).ok() }
}

/// The number of rows in each category.
fn counts(values: impl Iterator<Item = f64>, levels: usize) -> Vec<usize> {
    let mut counts = vec![0; levels];
    values.filter(|value| !value.is_nan()).for_each(|value| counts[value as usize] += 1);
    counts
}

/// Fills the gaps of `column`, and returns the fill for new rows: 0 if the column is all gaps.
#[inline(always)]
fn fill_gaps(impute: Impute, FeatureValues { values, scratch, .. }: &mut FeatureValues) -> f64 {
    // No branch, since gaps fall unpredictably.
    scratch.resize(values.len(), 0.0);
    let (slots, mut n_present) = (&mut scratch[..], 0);
    for &value in values.iter() {
        slots[n_present] = value;
        n_present += usize::from(!value.is_nan());
    }
    scratch.truncate(n_present);
    let fill = if impute == Impute::Median { quantile(scratch, 0.5) } else { mean(scratch) };
    if impute == Impute::Adjacent && !scratch.is_empty() {
        let mut passed = 0_usize;
        for value in values.iter_mut() {
            if value.is_nan() {
                *value = (scratch[passed.saturating_sub(1)] + scratch[passed.min(scratch.len() - 1)]) / 2.0;
            } else {
                passed += 1;
            }
        }
    } else {
        values.iter_mut().for_each(|value| *value = if value.is_nan() { fill } else { *value });
    }
    fill
}

#[inline(always)]
fn centre_and_spread(scale: Scale, values: &[f64], scratch: &mut Vec<f64>, mean: f64) -> (f64, f64) {
    const FAR_FROM_ZERO: f64 = 1000.0;
    let (centre, spread) = match scale {
        // A whole number keeps exact the ties of integer data.
        Scale::None if mean.abs() > FAR_FROM_ZERO * deviation(values, mean) => (mean.round(), 1.0),
        Scale::None => (0.0, 1.0),
        Scale::Standard | Scale::Soft | Scale::Ranks => (mean, deviation(values, mean)),
        Scale::MinMax => {
            let (least, greatest) = range(values);
            (least, greatest - least)
        }
        Scale::Robust => {
            values.clone_into(scratch);
            (quantile(scratch, 0.5), quantile(scratch, 0.75) - quantile(scratch, 0.25))
        }
    };
    (centre, if spread > 0.0 { spread } else { 1.0 })
}
