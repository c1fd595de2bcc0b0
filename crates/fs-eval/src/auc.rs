//! The area under the ROC curve: how often a sample of a class outranks one from outside it.

use fs_data::Folds;
use ndarray::{ArrayView2, s};

use crate::ROW_FOR_EACH;
use crate::ranking::Ranking;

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
