//! The area under the ROC curve: how often a sample of a class outranks one from outside it.

use fs_data::Folds;
use ndarray::{ArrayView2, s};

use crate::ROW_FOR_EACH;
use crate::ranking::{Ranking, odds};

/// The area under the ROC curve, with ties counted as halves. `probabilities` is samples by classes.
///
/// With more than two classes it is the plain mean of each class against the rest, over the classes that
/// occur. `None` unless at least two occur.
///
/// ```
/// let probabilities = ndarray::array![[0.9, 0.1], [0.6, 0.4], [0.65, 0.35], [0.2, 0.8]];
/// // Three of the four (ill, healthy) pairs are in the right order.
/// assert_eq!(fs_eval::auc(&[0, 0, 1, 1], probabilities.view()), Some(0.75));
/// ```
///
/// # Panics
/// If there is not one row for each label.
pub fn auc(truth: &[usize], probabilities: ArrayView2<'_, f32>) -> Option<f64> {
    mean(distinct_contrasts(probabilities).filter_map(|class| class_auc(truth, probabilities, class)))
}

/// The area under the ROC curve of one class against the rest; `None` if either side has no sample.
///
/// # Panics
/// If there is not one row for each label, or no column for the class.
pub fn class_auc(truth: &[usize], probabilities: ArrayView2<'_, f32>, class: usize) -> Option<f64> {
    Ranking::new(truth, probabilities, class).map(|ranking| ranking.auc(1.0))
}

/// The [`auc`] of out-of-fold probabilities, pooled within each repeat and averaged over repeats. `labels`
/// are those of all rows; `probabilities` follow [`Folds::held_out`].
///
/// Leaving out a patient makes that patient's class rarer in training, so a classifier that knows only the
/// class shares ranks every pair wrongly, and plain pooling scores it 0 (Parker, Günter and Bedo 2007).
/// Therefore, when a fold holds out none of a class or nothing else, two samples tie if their odds differ by
/// no more than the folds' training odds do. That classifier then scores 0.5.
///
/// # Panics
/// If there is not one label for each row of the folds, and one row of probabilities for each held out.
pub fn out_of_fold_auc(labels: &[usize], probabilities: ArrayView2<'_, f32>, folds: &Folds) -> Option<f64> {
    assert_eq!(folds.held_out().count(), probabilities.nrows(), "{ROW_FOR_EACH}");
    let mut start = 0;
    mean(folds.repeats().filter_map(|repeat| {
        let truth: Vec<usize> = repeat.iter().flatten().map(|&row| labels[row]).collect();
        let rows = probabilities.slice(s![start..start + truth.len(), ..]);
        start += truth.len();
        mean(distinct_contrasts(rows).filter_map(|class| {
            Ranking::new(&truth, rows, class).map(|ranking| ranking.auc(odds_drift(labels, repeat, class)))
        }))
    }))
}

/// As [`out_of_fold_auc`], where each row of the folds has a weight, and is compared only with rows of its own
/// batch. A batch counts by the weight of the class in it.
///
/// # Panics
/// As [`out_of_fold_auc`], or if a row has no weight or batch.
pub fn weighted_out_of_fold_auc(
    labels: &[usize],
    probabilities: ArrayView2<'_, f32>,
    folds: &Folds,
    weights: &[f64],
    batches: Option<&[usize]>,
) -> Option<f64> {
    assert_eq!(folds.held_out().count(), probabilities.nrows(), "{ROW_FOR_EACH}");
    let mut predictions = probabilities.rows().into_iter();
    mean(folds.repeats().filter_map(|repeat| {
        let rows = Vec::from_iter(repeat.iter().flatten().copied().zip(&mut predictions));
        mean(distinct_contrasts(probabilities).filter_map(|class| {
            let mut ranked = Vec::from_iter(rows.iter().map(|&(row, probabilities)| Ranked {
                batch: batches.map_or(0, |batches| batches[row]),
                odds: odds(probabilities, class),
                weight: weights[row],
                is_inside: labels[row] == class,
            }));
            ranked.sort_by(|a, b| a.batch.cmp(&b.batch).then(a.odds.total_cmp(&b.odds)));
            let tie = odds_drift(labels, repeat, class);
            let batches =
                ranked.chunk_by(|a, b| a.batch == b.batch).filter_map(|batch| weighted_wins(batch, tie));
            let (wins, weight) = batches.fold((0.0, 0.0), |sums, own| (sums.0 + own.0, sums.1 + own.1));
            (weight > 0.0).then(|| wins / weight)
        }))
    }))
}

/// As [`auc`], where each sample has a weight. A class with no sample is left out.
///
/// ```
/// let probabilities = ndarray::array![[0.8, 0.1, 0.1], [0.2, 0.7, 0.1]];
/// assert_eq!(fs_eval::weighted_auc(&[0, 1], probabilities.view(), &[1.0, 2.0]), Some(1.0));
/// ```
///
/// # Panics
/// If there is not one row and one weight for each label.
pub fn weighted_auc(truth: &[usize], probabilities: ArrayView2<'_, f32>, weights: &[f64]) -> Option<f64> {
    mean(distinct_contrasts(probabilities).filter_map(|class| {
        let mut ranked = Vec::from_iter((0..truth.len()).map(|row| Ranked {
            batch: 0,
            odds: odds(probabilities.row(row), class),
            weight: weights[row],
            is_inside: truth[row] == class,
        }));
        ranked.sort_by(|a, b| a.odds.total_cmp(&b.odds));
        weighted_wins(&ranked, 1.0).filter(|&(_, weight)| weight > 0.0).map(|(wins, weight)| wins / weight)
    }))
}

struct Ranked {
    batch: usize,
    odds: f64,
    weight: f64,
    is_inside: bool,
}

/// The weight inside the class times its area, and that weight. `ascending` are the rows of one batch.
fn weighted_wins(ascending: &[Ranked], tie: f64) -> Option<(f64, f64)> {
    let (inside, outside): (Vec<&Ranked>, Vec<&Ranked>) = ascending.iter().partition(|row| row.is_inside);
    let mut below = vec![0.0];
    outside.iter().for_each(|row| below.push(below[below.len() - 1] + row.weight));
    let beaten = |row: &Ranked| {
        below[outside.partition_point(|other| other.odds * tie < row.odds)]
            + below[outside.partition_point(|other| other.odds <= row.odds * tie)]
    };
    let (halves, total) =
        (inside.iter().map(|row| row.weight * beaten(row)).sum::<f64>(), below[outside.len()]);
    (total > 0.0).then(|| (halves / (2.0 * total), inside.iter().map(|row| row.weight).sum()))
}

/// The classes to set against the rest. Of two classes, each gives the same area.
fn distinct_contrasts(probabilities: ArrayView2<'_, f32>) -> std::ops::Range<usize> {
    usize::from(probabilities.ncols() == 2)..probabilities.ncols()
}

/// The factor by which a class's training odds vary between folds; 1 if the folds are stratified.
fn odds_drift(labels: &[usize], folds: &[Vec<usize>], class: usize) -> f64 {
    /// Covers the rounding of single-precision probabilities.
    const ROUNDING: f64 = 1.0 + 1e-5;
    let members = labels.iter().filter(|&&label| label == class).count();
    let (mut lowest, mut highest, mut one_sided) = (f64::INFINITY, 0.0_f64, false);
    for test in folds {
        let held = test.iter().filter(|&&row| labels[row] == class).count();
        one_sided |= held == 0 || held == test.len();
        let (inside, outside) = (members - held, labels.len() - members - (test.len() - held));
        if inside > 0 && outside > 0 {
            let odds = inside as f64 / outside as f64;
            (lowest, highest) = (lowest.min(odds), highest.max(odds));
        }
    }
    if one_sided && highest > lowest { highest / lowest * ROUNDING } else { 1.0 }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn weights_and_batches_match_a_hand_calculation() {
        let (labels, risks) = ([0, 1, 0, 1, 0, 1], [0.1, 0.2, 0.6, 0.9, 0.8, 0.7]);
        let folds = Folds::new(6, vec![vec![vec![0, 1], vec![2, 3], vec![4, 5]]]).unwrap();
        let rows =
            ndarray::Array2::from_shape_fn((6, 2), |(row, class)| [1.0 - risks[row], risks[row]][class]);
        let area =
            |weights, batches| weighted_out_of_fold_auc(&labels, rows.view(), &folds, weights, batches);
        assert_eq!(area(&[1.0; 6], None), out_of_fold_auc(&labels, rows.view(), &folds));
        // The first control weighs 2 of 4, so the cases outrank 2, 4 and 3 of those 4.
        assert_abs_diff_eq!(area(&[2.0, 1.0, 1.0, 1.0, 1.0, 1.0], None).unwrap(), 9.0 / 12.0);
        // One case wins its only pair; two others win three of their four.
        assert_abs_diff_eq!(area(&[1.0; 6], Some(&[0, 0, 1, 1, 1, 1])).unwrap(), (1.0 + 2.0 * 0.75) / 3.0);
        assert_eq!(area(&[1.0; 6], Some(&labels)), None);
    }
}
