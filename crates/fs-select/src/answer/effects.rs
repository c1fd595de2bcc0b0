//! How each feature of a panel goes with a number or with survival.

use fs_data::Dataset;
use fs_eval::{Interval, stats};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::genes::measures;
use super::substitutes;

/// One covariate or feature, or one level of a category. All but `frequency` describe all rows, so a chosen
/// feature's effect is inflated by selection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    /// Its name.
    pub name: String,
    /// For a category or a column of zeros and ones, the level that is set against the others.
    pub level: Option<String>,
    /// Whether it was a covariate, and so not chosen.
    pub is_covariate: bool,
    /// The share of outer folds that chose it.
    pub frequency: Option<f64>,
    /// For survival, the hazard ratio of one standard deviation or of the level, adjusted for the other
    /// covariates. For a number, the correlation. `None` if the feature has no spread.
    pub effect: Option<f64>,
    /// Its 95% interval, which does not allow for selection.
    pub interval: Option<Interval>,
    /// Up to three features outside the panel that correlate with it at 0.7 or more, closest first.
    pub substitutes: Vec<(String, f64)>,
}

/// The covariates and then the `panel`. `measure` gives the effect of a feature's values, which have no gaps
/// and are standardised unless they mark a level.
pub fn describe(
    data: &Dataset,
    panel: &[usize],
    frequencies: Option<&[f64]>,
    measure: impl Fn(usize, &[f64]) -> Option<(f64, Interval)> + Sync,
) -> Vec<Effect> {
    let (found, n_covariates) = (substitutes::find(data, panel), data.covariates().len());
    let of_feature = |(place, feature): (usize, usize)| {
        let in_panel = place.checked_sub(n_covariates);
        let effect = |(level, values): (Option<&str>, Vec<f64>)| {
            // Readers take a row of zeros and ones for yes against no, not for a standard deviation.
            let level = level.or(is_flag(&values).then_some("1"));
            let measured = centred(&values, level.is_none()).and_then(|values| measure(feature, &values));
            Effect {
                name: data.table().features()[feature].name.clone(),
                level: level.map(str::to_owned),
                is_covariate: in_panel.is_none(),
                frequency: in_panel.and(frequencies).map(|frequencies| frequencies[feature]),
                effect: measured.map(|(effect, _)| effect),
                interval: measured.map(|(_, interval)| interval),
                substitutes: in_panel.and_then(|place| found.get(place)).cloned().unwrap_or_default(),
            }
        };
        Vec::from_iter(measures(data, feature).map(effect))
    };
    [data.covariates(), panel].concat().into_par_iter().enumerate().flat_map_iter(of_feature).collect()
}

/// Whether all values are 0, 1 or gaps.
pub(crate) fn is_flag(values: &[f64]) -> bool {
    values.iter().all(|&value| value == 0.0 || value == 1.0 || value.is_nan())
}

/// The values less their mean, which fills any gap; `None` if they do not vary.
fn centred(values: &[f64], is_scaled: bool) -> Option<Vec<f64>> {
    let summary =
        stats::Summary::of(&Vec::from_iter(values.iter().copied().filter(|value| !value.is_nan()))).ok()?;
    let spread = summary.sd.filter(|&spread| spread > 0.0)?;
    let unit = if is_scaled { spread } else { 1.0 };
    Some(
        values.iter().map(|value| if value.is_nan() { 0.0 } else { (value - summary.mean) / unit }).collect(),
    )
}
