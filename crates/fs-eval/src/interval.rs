//! Confidence intervals for balanced accuracy.

use serde::{Deserialize, Serialize};

/// The normal quantile that leaves 2.5% in each tail.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// The share of its patients that a cross-validated estimate is credited with. Folds share training rows, so
/// their errors are correlated, and an interval that counts every patient is too narrow.
pub(crate) const CROSS_VALIDATION_DISCOUNT: f64 = 0.5;

/// With more than two classes, the upper end's patients are divided by 1 plus this times the share of the way
/// from chance to perfection. Each class then has few patients, so a panel fitted to all of them gains much
/// over those of the folds, provided that there is something to learn. Set by simulation.
pub(crate) const LEARNING_ALLOWANCE: f64 = 3.0;

/// A 95% confidence interval. Stored as `[low, high]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// Wilson's score interval for a `proportion` seen in `trials` independent trials.
    pub fn wilson(proportion: f64, trials: f64) -> Self {
        let z_squared = Z_95 * Z_95;
        let centre = trials * proportion + z_squared / 2.0;
        let reach = Z_95 * (trials * proportion * (1.0 - proportion) + z_squared / 4.0).sqrt();
        let end = |count: f64| (count / (trials + z_squared)).clamp(0.0, 1.0);
        Self { low: end(centre - reach).min(proportion), high: end(centre + reach).max(proportion) }
    }

    /// Whether `value` lies inside, ends included.
    pub fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

/// The 95% interval of a cross-validated balanced accuracy, from each class's recall and its number of
/// [held-out patients](patients_per_class). Repeats of the folds add no patients, and do not narrow it.
///
/// A mean of `c` recalls varies at most as one proportion of `c² / Σ(1/nₖ)` trials does; this is Wilson's
/// interval for half that many. With more than two classes the upper end reaches further, as the estimate is
/// then pessimistic. Classes with no patients are left out; `None` if that is all of them.
///
/// # Panics
/// If the slices differ in length.
pub fn balanced_accuracy_interval(recalls: &[f64], patients: &[usize]) -> Option<Interval> {
    let (mean, trials) = as_one_proportion(recalls, patients)?;
    let trials = trials * CROSS_VALIDATION_DISCOUNT;
    let classes = patients.iter().filter(|&&count| count > 0).count() as f64;
    let skill = if classes > 2.0 { ((mean * classes - 1.0) / (classes - 1.0)).max(0.0) } else { 0.0 };
    let high = Interval::wilson(mean, trials / (1.0 + LEARNING_ALLOWANCE * skill)).high;
    Some(Interval { high, ..Interval::wilson(mean, trials) })
}

/// As [`balanced_accuracy_interval`], for one fixed classifier on new patients, all of whom count.
pub fn external_balanced_accuracy_interval(recalls: &[f64], patients: &[usize]) -> Option<Interval> {
    as_one_proportion(recalls, patients).map(|(mean, trials)| Interval::wilson(mean, trials))
}

/// The mean recall, and the number of trials that it is worth.
fn as_one_proportion(recalls: &[f64], patients: &[usize]) -> Option<(f64, f64)> {
    assert_eq!(recalls.len(), patients.len(), "every class needs a recall and a number of patients");
    let (mut classes, mut sum, mut reciprocals) = (0.0, 0.0, 0.0);
    for (recall, &count) in recalls.iter().zip(patients).filter(|&(_, &count)| count > 0) {
        classes += 1.0;
        sum += recall;
        reciprocals += 1.0 / count as f64;
    }
    (classes > 0.0).then(|| (sum / classes, classes * classes / reciprocals))
}

/// How many distinct patients each class has among `rows`, which may repeat. Without `groups`, each row is a
/// patient.
///
/// # Panics
/// If a row has no label or group, or a label is not below `n_classes`.
pub fn patients_per_class(
    rows: impl IntoIterator<Item = usize>,
    labels: &[usize],
    groups: Option<&[usize]>,
    n_classes: usize,
) -> Vec<usize> {
    let mut seen = vec![false; labels.len()];
    rows.into_iter().for_each(|row| seen[row] = true);
    let class_and_patient = |row: usize| (labels[row], groups.map_or(row, |groups| groups[row]));
    let mut members: Vec<_> = (0..labels.len()).filter(|&row| seen[row]).map(class_and_patient).collect();
    members.sort_unstable();
    members.dedup();
    let mut counts = vec![0; n_classes];
    members.into_iter().for_each(|(class, _)| counts[class] += 1);
    counts
}

impl From<[f64; 2]> for Interval {
    fn from([low, high]: [f64; 2]) -> Self {
        Self { low, high }
    }
}

impl From<Interval> for [f64; 2] {
    fn from(interval: Interval) -> Self {
        [interval.low, interval.high]
    }
}
