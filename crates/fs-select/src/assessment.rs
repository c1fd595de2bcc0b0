//! What every fold chose and predicted.

use fs_data::{Folds, Outcome, View};
use fs_eval::Confusion;
use fs_models::Prediction;
use ndarray::{Array2, Axis};

use crate::Selection;

/// What one fold chose from its training rows, and then predicted for the rest.
#[derive(Clone, Debug, PartialEq)]
pub struct FoldResult<P = Prediction> {
    /// The features and model chosen.
    pub selection: Selection,
    /// For the fold's held-out rows, in order.
    pub prediction: P,
    /// Training loss and accuracy after each epoch, for models that have epochs.
    pub history: Vec<(f32, f32)>,
}

/// The results of every fold, with the truth about the rows that were split.
#[derive(Clone, Debug, PartialEq)]
pub struct Assessment<P = Prediction> {
    pub(crate) folds: Folds,
    pub(crate) results: Vec<FoldResult<P>>,
    pub(crate) outcome: Outcome,
    pub(crate) groups: Option<Vec<usize>>,
    pub(crate) batches: Option<Vec<usize>>,
    /// Each row's weight, if there are patients or batches to make them differ.
    pub(crate) credit: Option<Vec<f64>>,
    pub(crate) positive: Option<usize>,
}

impl<P> Assessment<P> {
    /// Gathers one result for each of the `folds` over `rows`.
    pub(crate) fn new(rows: &View<'_>, folds: &Folds, results: Vec<FoldResult<P>>) -> Self {
        Self {
            folds: folds.clone(),
            results,
            outcome: rows.outcome().clone(),
            groups: rows.groups().map(<[usize]>::to_vec),
            batches: rows.batches().map(<[usize]>::to_vec),
            credit: rows.groups().or(rows.batches()).map(|_| rows.credit().to_vec()),
            positive: rows.positive(),
        }
    }

    /// Each fold's result.
    pub fn results(&self) -> &[FoldResult<P>] {
        &self.results
    }

    /// The patient that a row belongs to; each row is one unless patients were named.
    pub(crate) fn patient(&self, row: usize) -> usize {
        self.groups.as_ref().map_or(row, |groups| groups[row])
    }

    /// Each row that was held out, with the mean of its `values`, which follow the folds.
    pub(crate) fn means_by_row(&self, values: impl Iterator<Item = f64>) -> std::vec::IntoIter<(usize, f64)> {
        let mut totals = vec![(0.0, 0.0); self.folds.n_rows()];
        for (row, value) in self.folds.held_out().zip(values) {
            totals[row] = (totals[row].0 + value, totals[row].1 + 1.0);
        }
        let seen = totals.into_iter().enumerate().filter(|(_, (_, count))| *count > 0.0);
        Vec::from_iter(seen.map(|(row, (sum, count))| (row, sum / count))).into_iter()
    }

    /// Splits the held-out predictions into five blocks of whole patients. For each block: the places of its
    /// own predictions, and of all others, so that no row's outcome calibrates its own prediction.
    pub(crate) fn calibration_blocks(&self) -> impl Iterator<Item = (Vec<usize>, Vec<usize>)> + use<P> {
        const BLOCKS: usize = 5;
        let blocks = Vec::from_iter(self.folds.held_out().map(|row| self.patient(row) % BLOCKS));
        (0..BLOCKS).map(move |block| (0..blocks.len()).partition(|&at| blocks[at] == block))
    }
}

impl Assessment {
    /// The predictions of all folds, pooled.
    pub fn confusion(&self) -> Confusion {
        Confusion::from_labels(self.outcome.n_classes(), &self.truth(), &self.predicted())
    }

    /// The area under the ROC curve, pooled within each repeat.
    pub fn auc(&self) -> Option<f64> {
        fs_eval::out_of_fold_auc(self.outcome.labels(), self.evidence().view(), &self.folds)
    }

    /// The true class of each held-out row, fold after fold.
    pub(crate) fn truth(&self) -> Vec<usize> {
        self.folds.held_out().map(|row| self.outcome.labels()[row]).collect()
    }

    pub(crate) fn predicted(&self) -> Vec<usize> {
        self.results.iter().flat_map(|result| result.prediction.labels.iter().copied()).collect()
    }

    /// The uncalibrated probabilities of each held-out row, fold after fold.
    pub(crate) fn evidence(&self) -> Array2<f32> {
        let parts: Vec<_> =
            self.results.iter().map(|result| result.prediction.probabilities.view()).collect();
        ndarray::concatenate(Axis(0), &parts).expect("every fold has the same classes")
    }

    /// The number of held-out patients in each class.
    pub(crate) fn patients(&self) -> Vec<usize> {
        let (labels, n_classes) = (self.outcome.labels(), self.outcome.n_classes());
        fs_eval::patients_per_class(self.folds.held_out(), labels, self.groups.as_deref(), n_classes)
    }
}
