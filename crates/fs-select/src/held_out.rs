//! Scores on rows that had no part in any choice.

use fs_eval::{Average, Confusion, Cv, Interval, Intervals};
use serde::{Deserialize, Serialize};

/// The usual scores of a set of predictions, as fractions. A patient counts once in each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Performance {
    /// The share of predictions that are right.
    pub accuracy: f64,
    /// The mean of the per-class recalls.
    pub balanced_accuracy: f64,
    /// The 95% interval of balanced accuracy. It counts patients, not repeats.
    pub interval: Interval,
    /// Those of AUC, sensitivity and specificity.
    #[serde(default)]
    pub intervals: Intervals,
    /// The area under the ROC curve, unless only one class was present.
    pub auc: Option<f64>,
    /// Of the positive class, or the macro average if there is none; so are the next three.
    pub f1: f64,
    /// Recall.
    pub sensitivity: f64,
    /// The share of other samples that were not called positive.
    pub specificity: f64,
    /// The share of positive calls that were right.
    pub precision: f64,
    /// Matthews' correlation.
    pub mcc: f64,
    /// The balanced accuracy of guessing: one over the number of classes, or what knowing the batch would give.
    pub chance: f64,
    /// Plain counts of samples; rows are true classes. With repeated folds, each sample counts once a repeat.
    pub confusion: Confusion,
}

impl Performance {
    /// The scores of predictions for so many `patients` in each class, which are new or else `cross_validated`.
    pub(crate) fn new(
        confusion: Confusion,
        auc: Option<f64>,
        patients: &[usize],
        positive: Option<usize>,
        cross_validated: bool,
    ) -> Self {
        let interval = match cross_validated {
            true => fs_eval::balanced_accuracy_interval(&confusion.recalls(), patients),
            false => fs_eval::external_balanced_accuracy_interval(&confusion.recalls(), patients),
        };
        let average = positive.map_or(Average::Macro, Average::Class);
        let present = (0..confusion.n_classes()).filter(|&class| confusion.support(class) > 0).count();
        Self {
            accuracy: confusion.accuracy(),
            balanced_accuracy: confusion.balanced_accuracy(),
            interval: interval.unwrap_or(Interval { low: 0.0, high: 1.0 }),
            intervals: Intervals::new(&confusion, auc, patients, positive, cross_validated),
            auc,
            f1: confusion.f1(average),
            sensitivity: confusion.recall(average),
            specificity: confusion.specificity(average),
            precision: confusion.precision(average),
            mcc: confusion.mcc(),
            chance: 1.0 / present.max(1) as f64,
            confusion,
        }
    }

    /// Whether the interval's lower end is above chance. For a selection, [`Answer::signal`](crate::Answer::signal)
    /// is the verdict.
    pub fn shows_signal(&self) -> bool {
        self.interval.low > self.chance
    }
}

/// How a procedure did on outer folds. It describes the procedure; the final panel, fitted on all rows, has
/// no rows left to be tested on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldOut<S = Performance> {
    /// The outer folds.
    pub cv: Cv,
    /// The scores.
    #[serde(flatten)]
    pub scores: S,
}
