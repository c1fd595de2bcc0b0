//! Whether something other than the measurements tells the outcome: a column of the sample sheet, or the places of
//! the gaps.

use crate::{Reading, View};

/// A column of numbers is cut into this many bins of equal size.
const BINS: usize = 4;
/// A sheet has many columns, so one of them must follow the outcome at p < 0.001, and as strongly as this
/// (Cramér's V).
const PROXY_Z: f64 = 3.09;
const PROXY_STRENGTH: f64 = 0.3;
/// The gaps of a chosen feature must do so at p < 0.01.
const GAPS_Z: f64 = 2.33;
const GAPS_STRENGTH: f64 = 0.2;

impl Reading {
    /// The columns of the sample sheet that are no features, but predict the outcome by themselves. A panel may be
    /// measuring one of them.
    pub fn proxies(&self) -> Vec<String> {
        let (Some(sheet), rows) = (&self.annotations, self.data.all_rows()) else { return Vec::new() };
        let is_proxy = |&column: &usize| {
            let levels = levels(sheet.column(column), sheet.features()[column].is_category());
            rows.is_told_by(&levels, PROXY_Z, PROXY_STRENGTH)
        };
        (0..sheet.n_features()).filter(is_proxy).map(|column| sheet.features()[column].name.clone()).collect()
    }
}

impl View<'_> {
    /// Whether the outcome can be told from which of the feature's values are missing.
    pub fn has_telling_gaps(&self, feature: usize) -> bool {
        let are_gaps = Vec::from_iter(self.values(feature).map(|value| usize::from(value.is_nan())));
        are_gaps.contains(&1) && self.is_told_by(&are_gaps, GAPS_Z, GAPS_STRENGTH)
    }

    /// Pearson's test of `levels` against the outcome's strata, in which a patient counts once.
    fn is_told_by(&self, levels: &[usize], least_z: f64, least_strength: f64) -> bool {
        let strata = self.outcome().strata();
        let zeros = |codes: &[usize]| vec![0.0; codes.iter().max().map_or(0, |last| last + 1)];
        let (mut by_level, mut by_stratum) = (zeros(levels), zeros(&strata));
        let mut cells = std::collections::BTreeMap::<_, f64>::new();
        for ((&level, &stratum), weight) in levels.iter().zip(&strata).zip(self.patient_weights()) {
            *cells.entry((level, stratum)).or_default() += weight;
            by_level[level] += weight;
            by_stratum[stratum] += weight;
        }
        let share = |(&(level, stratum), count): (&(usize, usize), &f64)| {
            count * count / (by_level[level] * by_stratum[stratum])
        };
        let [across, down] =
            [&by_level, &by_stratum].map(|sums| sums.iter().filter(|&&sum| sum > 0.0).count() as f64 - 1.0);
        let (contingency, freedom) = (cells.iter().map(share).sum::<f64>() - 1.0, across * down);
        // Wilson and Hilferty (1931): the cube root of a chi-square is nearly normal.
        let (chi_square, variance) = (contingency * by_level.iter().sum::<f64>(), 2.0 / (9.0 * freedom));
        let z = (libm::cbrt(chi_square / freedom) - 1.0 + variance) / variance.sqrt();
        freedom > 0.0 && z > least_z && contingency / across.min(down) > least_strength.powi(2)
    }
}

/// Each row's category or bin, counted from 1; a gap is 0.
fn levels(column: &[f64], is_category: bool) -> Vec<usize> {
    let mut sorted = Vec::from_iter(column.iter().copied().filter(|value| !value.is_nan()));
    sorted.sort_by(f64::total_cmp);
    let bin = |value: f64| {
        let [below, not_above] =
            [f64::lt, f64::le].map(|test| sorted.partition_point(|other| test(other, &value)));
        BINS * (below + not_above) / (2 * sorted.len())
    };
    let level = |&value: &f64| match value {
        _ if value.is_nan() => 0,
        _ if is_category => 1 + value as usize,
        _ => 1 + bin(value),
    };
    column.iter().map(level).collect()
}
