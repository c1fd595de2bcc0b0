//! The confusion matrix, and the scores that follow from it.

use serde::{Deserialize, Serialize};

/// Counts of true against predicted classes.
///
/// Pool all out-of-fold predictions into one matrix before scoring: a fold of one row has no F1.
/// A ratio of 0 to 0 counts as 0, so no score is ever NaN. Stored as a list of rows, one for each true class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec<usize>>", into = "Vec<Vec<usize>>")]
pub struct Confusion {
    n_classes: usize,
    counts: Vec<usize>,
}

/// How the scores of single classes, each against the rest, become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Average {
    /// This class alone.
    Class(usize),
    /// The plain mean over classes that occur, in truth or in prediction.
    Macro,
    /// The mean weighted by each class's true samples.
    Weighted,
}

/// One class against the rest.
struct Tally {
    hits: usize,
    actual: usize,
    predicted: usize,
    total: usize,
}

impl Confusion {
    /// An empty matrix.
    pub fn new(n_classes: usize) -> Self {
        Self { n_classes, counts: vec![0; n_classes * n_classes] }
    }

    /// The matrix of these predictions.
    ///
    /// # Panics
    /// As [`recount`](Self::recount).
    pub fn from_labels(n_classes: usize, truth: &[usize], predicted: &[usize]) -> Self {
        let mut confusion = Self::new(n_classes);
        confusion.recount(truth, predicted);
        confusion
    }

    /// A matrix from its rows, one for each true class.
    pub fn from_rows<const N: usize>(rows: &[[usize; N]; N]) -> Self {
        Self { n_classes: N, counts: rows.concat() }
    }

    /// Replaces the counts by those of these predictions, without allocating.
    ///
    /// # Panics
    /// If the slices differ in length, or a label is not below the number of classes.
    #[inline]
    pub fn recount(&mut self, truth: &[usize], predicted: &[usize]) {
        assert_eq!(truth.len(), predicted.len(), "every sample needs one prediction");
        if self.n_classes == 2 {
            self.counts.copy_from_slice(&fs_core::vectorized!(_ => count_two_classes(truth, predicted)));
        } else {
            self.counts.fill(0);
            truth.iter().zip(predicted).for_each(|(&truth, &predicted)| self.add(truth, predicted));
        }
    }

    /// Counts one more prediction.
    ///
    /// # Panics
    /// If a label is not below the number of classes.
    #[inline]
    pub fn add(&mut self, truth: usize, predicted: usize) {
        assert!(predicted < self.n_classes, "{OUT_OF_RANGE}");
        self.counts[truth * self.n_classes + predicted] += 1;
    }

    /// Pools another matrix into this one.
    ///
    /// # Panics
    /// If the two differ in their number of classes.
    pub fn merge(&mut self, other: &Self) {
        assert_eq!(self.n_classes, other.n_classes, "pooled matrices need the same classes");
        self.counts.iter_mut().zip(&other.counts).for_each(|(count, more)| *count += more);
    }

    /// The number of classes.
    pub fn n_classes(&self) -> usize {
        self.n_classes
    }

    /// How the samples of one true class were predicted.
    #[inline]
    pub fn row(&self, truth: usize) -> &[usize] {
        &self.counts[truth * self.n_classes..][..self.n_classes]
    }

    /// The number of predictions.
    #[inline]
    pub fn total(&self) -> usize {
        self.counts.iter().sum()
    }

    /// The number of right predictions.
    #[inline]
    pub fn correct(&self) -> usize {
        (0..self.n_classes).map(|class| self.row(class)[class]).sum()
    }

    /// The number of predictions made for samples of this true class.
    #[inline]
    pub fn support(&self, class: usize) -> usize {
        self.row(class).iter().sum()
    }

    /// The share of predictions that are right.
    #[inline]
    pub fn accuracy(&self) -> f64 {
        ratio(self.correct(), self.total())
    }

    /// The share of predictions that are wrong.
    #[inline]
    pub fn error(&self) -> f64 {
        let total = self.total();
        ratio(total - self.correct(), total)
    }

    /// Mean of the per-class recalls, so a rare diagnosis weighs as much as a common one. Classes with no
    /// true samples are left out.
    ///
    /// ```
    /// # use fs_eval::Confusion;
    /// // Calling all 10 patients healthy is 90% accurate, and useless.
    /// assert_eq!(Confusion::from_rows(&[[9, 0], [1, 0]]).balanced_accuracy(), 0.5);
    /// ```
    #[inline]
    pub fn balanced_accuracy(&self) -> f64 {
        weighted_mean((0..self.n_classes).map(|class| {
            let support = self.support(class);
            (ratio(self.row(class)[class], support), support.min(1))
        }))
    }

    /// Each class's recall.
    pub fn recalls(&self) -> Vec<f64> {
        (0..self.n_classes).map(|class| ratio(self.row(class)[class], self.support(class))).collect()
    }

    /// Sensitivity: the share of a class's samples that were found.
    pub fn recall(&self, average: Average) -> f64 {
        self.averaged(average, |class| ratio(class.hits, class.actual))
    }

    /// Positive predictive value: the share of calls for a class that were right.
    pub fn precision(&self, average: Average) -> f64 {
        self.averaged(average, |class| ratio(class.hits, class.predicted))
    }

    /// The share of calls for other classes that were indeed not of this one.
    pub fn negative_predictive_value(&self, average: Average) -> f64 {
        self.averaged(average, |class| {
            let other_calls = class.total - class.predicted;
            ratio(other_calls - (class.actual - class.hits), other_calls)
        })
    }

    /// The harmonic mean of a class's precision and recall.
    pub fn f1(&self, average: Average) -> f64 {
        self.averaged(average, |class| ratio(2 * class.hits, class.actual + class.predicted))
    }

    /// The share of other classes' samples that were not called this class.
    pub fn specificity(&self, average: Average) -> f64 {
        self.averaged(average, |class| {
            let others = class.total - class.actual;
            ratio(others - (class.predicted - class.hits), others)
        })
    }

    /// The share of other classes' samples that were called this class.
    pub fn false_positive_rate(&self, average: Average) -> f64 {
        self.averaged(average, |class| ratio(class.predicted - class.hits, class.total - class.actual))
    }

    /// The share of a class's samples that were missed.
    pub fn false_negative_rate(&self, average: Average) -> f64 {
        self.averaged(average, |class| ratio(class.actual - class.hits, class.actual))
    }

    /// Matthews' correlation, from -1 to 1, in Gorodkin's (2004) form for any number of classes. It is 0 if
    /// the truth or the prediction is constant.
    pub fn mcc(&self) -> f64 {
        let total = self.total() as f64;
        let mut covariance = self.correct() as f64 * total;
        let (mut actual_spread, mut predicted_spread) = (total * total, total * total);
        for class in self.tallies() {
            let (actual, predicted) = (class.actual as f64, class.predicted as f64);
            covariance -= actual * predicted;
            actual_spread -= actual * actual;
            predicted_spread -= predicted * predicted;
        }
        let scale = (actual_spread * predicted_spread).sqrt();
        if scale > 0.0 { covariance / scale } else { 0.0 }
    }

    fn tally(&self, class: usize, total: usize) -> Tally {
        let predicted = (0..self.n_classes).map(|truth| self.row(truth)[class]).sum();
        Tally { hits: self.row(class)[class], actual: self.support(class), predicted, total }
    }

    fn tallies(&self) -> impl Iterator<Item = Tally> {
        let total = self.total();
        (0..self.n_classes).map(move |class| self.tally(class, total))
    }

    fn averaged(&self, average: Average, score: impl Fn(&Tally) -> f64) -> f64 {
        let weight = match average {
            Average::Class(class) => return score(&self.tally(class, self.total())),
            Average::Macro => |class: &Tally| (class.actual + class.predicted).min(1),
            Average::Weighted => |class: &Tally| class.actual,
        };
        weighted_mean(self.tallies().map(|class| (score(&class), weight(&class))))
    }
}

const OUT_OF_RANGE: &str = "a label is not below the number of classes";

/// Three sums fix a 2 x 2 table, and unlike scattered increments they vectorise.
#[inline(always)]
fn count_two_classes(truth: &[usize], predicted: &[usize]) -> [usize; 4] {
    let (mut actual, mut called, mut both, mut bits) = (0_usize, 0_usize, 0_usize, 0);
    for (&truth, &predicted) in truth.iter().zip(predicted) {
        actual = actual.wrapping_add(truth);
        called = called.wrapping_add(predicted);
        both = both.wrapping_add(truth & predicted);
        bits |= truth | predicted;
    }
    assert!(bits < 2, "{OUT_OF_RANGE}");
    [truth.len() + both - actual - called, called - both, actual - both, both]
}

#[inline]
fn ratio(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

#[inline]
fn weighted_mean(terms: impl Iterator<Item = (f64, usize)>) -> f64 {
    let (mut sum, mut weights) = (0.0, 0);
    for (value, weight) in terms {
        sum += value * weight as f64;
        weights += weight;
    }
    sum / weights.max(1) as f64
}

impl TryFrom<Vec<Vec<usize>>> for Confusion {
    type Error = &'static str;

    fn try_from(rows: Vec<Vec<usize>>) -> Result<Self, Self::Error> {
        if rows.iter().any(|row| row.len() != rows.len()) {
            return Err("a confusion matrix must be square");
        }
        Ok(Self { n_classes: rows.len(), counts: rows.concat() })
    }
}

impl From<Confusion> for Vec<Vec<usize>> {
    fn from(confusion: Confusion) -> Self {
        (0..confusion.n_classes).map(|truth| confusion.row(truth).to_vec()).collect()
    }
}
