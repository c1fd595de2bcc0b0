//! How far a selector picks the same features from different samples.
//!
//! Nogueira, Sechidis and Brown (2018), Journal of Machine Learning Research 18(174), 1-54.

use serde::{Deserialize, Serialize};

use crate::Interval;
use crate::interval::Z_95;

/// Nogueira's stability index: 1 if every panel is the same, about 0 if panels are drawn at random.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stability {
    /// The index.
    pub index: f64,
    /// Its asymptotic variance. That assumes independent samples, which overlapping folds only approximate.
    pub variance: f64,
}

impl Stability {
    /// The normal 95% interval, not clipped to the index's range.
    pub fn interval(&self) -> Interval {
        let reach = Z_95 * self.variance.sqrt();
        Interval { low: self.index - reach, high: self.index + reach }
    }
}

/// The stability of `panels`, each a list of distinct features out of `n_features`.
///
/// `None` if there are fewer than two panels, if all are empty or all are complete, so that there was no
/// choice to make, or if a feature is out of range or twice in one panel.
///
/// ```
/// let panels = [vec![0, 1, 2], vec![0, 1, 3], vec![0, 1, 2, 4], vec![0, 5]];
/// let stability = fs_eval::stability(&panels, 10).unwrap();
/// assert!((stability.index - 0.365079).abs() < 1e-6);
/// assert!((stability.variance - 0.012514).abs() < 1e-6);
/// ```
pub fn stability(panels: &[impl AsRef<[usize]>], n_features: usize) -> Option<Stability> {
    let times_chosen = times_chosen(panels, n_features)?;
    let picks: usize = times_chosen.iter().sum();
    if panels.len() < 2 || picks == 0 || picks == panels.len() * n_features {
        return None;
    }
    let (n_panels, n_features) = (panels.len() as f64, n_features as f64);
    let frequency = |feature: usize| times_chosen[feature] as f64 / n_panels;
    let density = picks as f64 / (n_panels * n_features);
    let by_chance = density * (1.0 - density);
    let disagreement: f64 = (0..times_chosen.len()).map(frequency).map(|share| share * (1.0 - share)).sum();
    let index = 1.0 - n_panels / (n_panels - 1.0) * disagreement / n_features / by_chance;

    let influence = |panel: &[usize]| {
        let share = panel.len() as f64 / n_features;
        let overlap = panel.iter().map(|&feature| frequency(feature)).sum::<f64>() / n_features;
        let correction = index / 2.0 * (2.0 * share * density - share - density + 1.0);
        (overlap - share * density + correction) / by_chance
    };
    let influences: Vec<f64> = panels.iter().map(|panel| influence(panel.as_ref())).collect();
    let centre = influences.iter().sum::<f64>() / n_panels;
    let squares: f64 = influences.iter().map(|value| (value - centre) * (value - centre)).sum();
    Some(Stability { index, variance: 4.0 * squares / (n_panels * n_panels) })
}

/// How many panels hold each feature; `None` unless each is a set of known features.
fn times_chosen(panels: &[impl AsRef<[usize]>], n_features: usize) -> Option<Vec<usize>> {
    let (mut times, mut last_panel) = (vec![0; n_features], vec![None; n_features]);
    for (index, panel) in panels.iter().enumerate() {
        for &feature in panel.as_ref() {
            if last_panel.get_mut(feature)?.replace(index) == Some(index) {
                return None;
            }
            times[feature] += 1;
        }
    }
    Some(times)
}
