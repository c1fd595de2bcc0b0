//! Repeating a whole procedure inside each outer fold, and scoring the rows that it never saw.

use fs_core::Seed;
use fs_data::{Folds, View};
use fs_eval::{Confusion, Cv, Metric};
use fs_models::Prediction;
use ndarray::{Array2, Axis};
use rayon::prelude::*;

use crate::error::Result;
use crate::{Recipe, SelectError, Selection, Toolbox};

/// Above this many cells, folds run one at a time so that only one prepared copy of the table is in memory;
/// the work inside each fold is then large enough to share out.
const MAX_CELLS_SIDE_BY_SIDE: usize = 20_000_000;

/// What one fold chose from its training rows, and then predicted for the rest.
#[derive(Clone, Debug, PartialEq)]
pub struct FoldResult {
    /// The features and model chosen.
    pub selection: Selection,
    /// For the fold's held-out rows, in order.
    pub prediction: Prediction,
    /// Training loss and accuracy after each epoch, for models that have epochs.
    pub history: Vec<(f32, f32)>,
}

impl FoldResult {
    /// Fits `selection` to one fold's training rows, and predicts its held-out rows.
    pub fn of(
        selection: Selection,
        rows: &View<'_>,
        (folds, fold): (&Folds, usize),
        recipe: &Recipe,
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<Self> {
        let predictor = selection.fit(&rows.rows(&folds.train(fold)), recipe, toolbox, seed)?;
        let prediction = predictor.predict(&rows.rows(folds.test(fold)));
        Ok(Self { selection, prediction, history: predictor.classifier().history().to_vec() })
    }
}

/// The folds of `cv` over `rows`, unless they hold out too little to score.
pub fn scoring_folds(rows: &View<'_>, cv: Cv, seed: Seed) -> Result<Folds> {
    let folds = cv.split(rows.labels(), rows.groups(), seed)?;
    let first = rows.labels()[folds.test(0)[0]];
    if folds.held_out().all(|row| rows.labels()[row] == first) {
        return Err(SelectError::Recipe(format!(
            "`{cv}` holds out samples of one class only\nhelp: hold out a larger share, or use folds"
        )));
    }
    Ok(folds)
}

impl Recipe {
    /// Runs the whole recipe on one fold's training rows, and predicts its held-out rows. The result is the
    /// same as that fold's in [`assess`](Self::assess).
    pub fn assess_fold(
        &self,
        rows: &View<'_>,
        (folds, fold): (&Folds, usize),
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<FoldResult> {
        let selection = self.choose(&rows.rows(&folds.train(fold)), toolbox, seed.child(fold))?;
        FoldResult::of(selection, rows, (folds, fold), self, toolbox, seed.child(fold))
    }

    /// The nested assessment: the whole recipe, afresh in every fold.
    pub fn assess(
        &self,
        rows: &View<'_>,
        folds: &Folds,
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<Assessment> {
        Assessment::run(rows, folds, toolbox, |fold| self.assess_fold(rows, (folds, fold), toolbox, seed))
    }

    /// Cross-validates features and a model that are given in advance. If they were chosen from these same
    /// rows, the result is optimistic.
    pub fn evaluate(
        &self,
        selection: &Selection,
        rows: &View<'_>,
        folds: &Folds,
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<Assessment> {
        let result =
            |fold| FoldResult::of(selection.clone(), rows, (folds, fold), self, toolbox, seed.child(fold));
        Assessment::run(rows, folds, toolbox, result)
    }
}

/// The results of every fold.
#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    pub(crate) folds: Folds,
    pub(crate) results: Vec<FoldResult>,
    pub(crate) labels: Vec<usize>,
    pub(crate) groups: Option<Vec<usize>>,
    pub(crate) n_classes: usize,
    pub(crate) positive: Option<usize>,
}

impl Assessment {
    /// Gathers one result for each of the `folds` over `rows`.
    pub(crate) fn new(rows: &View<'_>, folds: &Folds, results: Vec<FoldResult>) -> Self {
        Self {
            folds: folds.clone(),
            results,
            labels: rows.labels().to_vec(),
            groups: rows.groups().map(<[usize]>::to_vec),
            n_classes: rows.classes().len(),
            positive: rows.positive(),
        }
    }

    pub(crate) fn run(
        rows: &View<'_>,
        folds: &Folds,
        toolbox: &Toolbox,
        result: impl Fn(usize) -> Result<FoldResult> + Sync,
    ) -> Result<Self> {
        let watched = |fold| result(fold).inspect(|_| toolbox.watcher.fitted());
        let results: Result<Vec<_>> = if is_large(rows) {
            (0..folds.n_folds()).map(watched).collect()
        } else {
            // Collecting every outcome first makes the error reported that of the first fold, on any thread.
            let outcomes: Vec<_> =
                (0..folds.n_folds()).into_par_iter().with_max_len(1).map(watched).collect();
            outcomes.into_iter().collect()
        };
        Ok(Self::new(rows, folds, results?))
    }

    /// Each fold's result.
    pub fn results(&self) -> &[FoldResult] {
        &self.results
    }

    /// The predictions of all folds, pooled.
    pub fn confusion(&self) -> Confusion {
        Confusion::from_labels(self.n_classes, &self.truth(), &self.predicted())
    }

    /// The area under the ROC curve, pooled within each repeat.
    pub fn auc(&self) -> Option<f64> {
        fs_eval::out_of_fold_auc(&self.labels, self.evidence().view(), &self.folds)
    }

    /// A metric as something to minimise.
    pub(crate) fn loss(&self, metric: Metric) -> f64 {
        metric.loss(metric.of(&self.confusion(), self.positive).or_else(|| self.auc()).unwrap_or(0.5))
    }

    /// The true class of each held-out row, fold after fold.
    pub(crate) fn truth(&self) -> Vec<usize> {
        self.folds.held_out().map(|row| self.labels[row]).collect()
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
}

/// Whether fits on these rows should run one at a time, to save memory.
pub(crate) fn is_large(rows: &View<'_>) -> bool {
    rows.n_samples() * rows.features().len() > MAX_CELLS_SIDE_BY_SIDE
}
