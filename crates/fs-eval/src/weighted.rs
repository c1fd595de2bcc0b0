//! Scores in which rows have weights, so that a patient counts once however often they were sampled.

use std::collections::BTreeMap;

use crate::Confusion;

/// Weights become whole numbers that add up to about this.
const RESOLUTION: f64 = (1_u64 << 40) as f64;

/// A matrix whose counts are in proportion to the `weights` of the predictions, which must not all be 0.
///
/// ```
/// // One patient's three right predictions count as much as another's wrong one.
/// let third = 1.0 / 3.0;
/// let confusion = fs_eval::weighted_confusion(2, &[0; 4], &[0, 0, 0, 1], &[third, third, third, 1.0]);
/// assert_eq!(confusion.accuracy(), 0.5);
/// ```
///
/// # Panics
/// If a label is not below the number of classes.
pub fn weighted_confusion(
    n_classes: usize,
    truth: &[usize],
    predicted: &[usize],
    weights: &[f64],
) -> Confusion {
    let mut sums = vec![vec![0.0; n_classes]; n_classes];
    for ((&truth, &predicted), weight) in truth.iter().zip(predicted).zip(weights) {
        sums[truth][predicted] += weight;
    }
    let unit = RESOLUTION / weights.iter().sum::<f64>();
    let whole = |row: Vec<f64>| Vec::from_iter(row.into_iter().map(|sum| (sum * unit).round() as usize));
    Vec::from_iter(sums.into_iter().map(whole)).try_into().expect("the rows make a square")
}

/// How many equally weighted patients would be as informative as these weighted ones (Kish 1965). A patient may
/// occur several times.
///
/// ```
/// // A weight of 3 beside three weights of 1 leaves 6² / 12 patients.
/// assert_eq!(fs_eval::effective_patients([(0, 2.0), (0, 1.0), (1, 1.0), (2, 1.0), (3, 1.0)]), 3.0);
/// ```
pub fn effective_patients(weights: impl IntoIterator<Item = (usize, f64)>) -> f64 {
    let mut totals = BTreeMap::<usize, f64>::new();
    weights.into_iter().for_each(|(patient, weight)| *totals.entry(patient).or_default() += weight);
    let squares: f64 = totals.values().map(|total| total * total).sum();
    if squares > 0.0 { totals.values().sum::<f64>().powi(2) / squares } else { 0.0 }
}
