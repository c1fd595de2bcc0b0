//! The area under the ROC curve: how often a sample of a class outranks one from outside it.

use fs_data::Folds;
use ndarray::{ArrayView1, ArrayView2, s};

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

/// The odds given to one class, ascending, for the samples inside it and for the rest. Neither is empty.
pub(crate) struct Ranking {
    pub(crate) inside: Vec<f64>,
    pub(crate) outside: Vec<f64>,
}

impl Ranking {
    pub(crate) fn new(truth: &[usize], probabilities: ArrayView2<'_, f32>, class: usize) -> Option<Self> {
        assert_eq!(truth.len(), probabilities.nrows(), "every sample needs one row of probabilities");
        let (mut inside, mut outside) = (Vec::with_capacity(truth.len()), Vec::with_capacity(truth.len()));
        for (&label, row) in truth.iter().zip(probabilities.rows()) {
            if label == class { &mut inside } else { &mut outside }.push(odds(row, class));
        }
        // No odds are negative, so their bits sort as they do.
        inside.sort_unstable_by_key(|odds| odds.to_bits());
        outside.sort_unstable_by_key(|odds| odds.to_bits());
        (!inside.is_empty() && !outside.is_empty()).then_some(Self { inside, outside })
    }

    /// The share of pairs in the right order; odds within a factor `tie` of each other count a half.
    fn auc(&self, tie: f64) -> f64 {
        let (mut below, mut not_above, mut halves) = (0, 0, 0_u64);
        for &odds in &self.inside {
            below += self.outside[below..].iter().take_while(|&&other| other * tie < odds).count();
            not_above += self.outside[not_above..].iter().take_while(|&&other| other <= odds * tie).count();
            halves += (below + not_above) as u64;
        }
        halves as f64 / (2.0 * self.inside.len() as f64 * self.outside.len() as f64)
    }
}

/// Confident probabilities all round to 1, but what they leave to the other classes still tells them apart.
#[inline]
fn odds(probabilities: ArrayView1<'_, f32>, class: usize) -> f64 {
    /// Below this, the probability itself has all the precision that there is.
    const CONFIDENT: f64 = 0.999;
    let own = f64::from(probabilities[class]);
    if own.is_nan() || own <= 0.0 {
        return 0.0;
    }
    if own < CONFIDENT {
        return own / (1.0 - own);
    }
    let others = probabilities.iter().enumerate().filter(|&(other, _)| other != class);
    own / others.map(|(_, &other)| f64::from(other)).sum::<f64>().abs()
}
