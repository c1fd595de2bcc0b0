//! One metric for the many predictions of a search.

use ndarray::ArrayView2;

use crate::{Confusion, Metric, ROW_FOR_EACH, auc};

/// Grades many sets of predictions against the same truth, reusing its scratch space.
#[derive(Clone, Debug)]
pub struct Grader {
    metric: Metric,
    truth: Vec<usize>,
    positive: Option<usize>,
    confusion: Confusion,
}

impl Grader {
    /// A grader for predictions of `truth`, whose labels are below `n_classes`.
    pub fn new(metric: Metric, truth: Vec<usize>, n_classes: usize, positive: Option<usize>) -> Self {
        Self { metric, truth, positive, confusion: Confusion::new(n_classes) }
    }

    /// The metric's value. `probabilities` holds each sample's classes in turn, and may be empty unless the
    /// metric [needs them](Metric::needs_probabilities). An AUC that is undefined counts as 0.5.
    ///
    /// # Panics
    /// If the predictions, or probabilities that are needed, do not match the truth in number.
    #[inline]
    pub fn score(&mut self, predicted: &[usize], probabilities: &[f32]) -> f64 {
        self.confusion.recount(&self.truth, predicted);
        if let Some(score) = self.metric.of(&self.confusion, self.positive) {
            return score;
        }
        let shape = (self.truth.len(), self.confusion.n_classes());
        let rows = ArrayView2::from_shape(shape, probabilities).expect(ROW_FOR_EACH);
        auc(&self.truth, rows).unwrap_or(0.5)
    }

    /// The [loss](Metric::loss) of the [score](Self::score). Accuracy and error give the same bits, so a
    /// search takes the same path under either.
    #[inline]
    pub fn loss(&mut self, predicted: &[usize], probabilities: &[f32]) -> f64 {
        if self.metric == Metric::Accuracy {
            self.confusion.recount(&self.truth, predicted);
            return self.confusion.error();
        }
        let score = self.score(predicted, probabilities);
        self.metric.loss(score)
    }

    /// The confusion matrix of the predictions last graded.
    pub fn confusion(&self) -> &Confusion {
        &self.confusion
    }
}
