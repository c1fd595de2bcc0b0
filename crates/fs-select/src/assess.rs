//! Repeating a whole procedure inside each outer fold, and scoring the rows that it never saw.

use fs_core::Seed;
use fs_data::{Folds, View};
use fs_eval::{Confusion, Cv, Metric};
use ndarray::{Array2, Axis};
use rayon::prelude::*;

use crate::error::Result;
use crate::fold::{Fold, first_error_or_all};
use crate::{FoldResult, Recipe, ResolvedRecipe, SelectError, Selection, Toolbox};

/// Above this many cells, folds run one at a time so that only one prepared copy of the table is in memory;
/// the work inside each fold is then large enough to share out.
const MAX_CELLS_SIDE_BY_SIDE: usize = 20_000_000;

/// The folds of `cv` over `rows`, unless they hold out too little to score.
pub fn scoring_folds(rows: &View<'_>, cv: Cv, seed: Seed) -> Result<Folds> {
    let folds = cv.split(rows.labels(), rows.groups(), seed)?;
    let first = rows.labels()[folds.test(0)[0]];
    if folds.held_out().all(|row| rows.labels()[row] == first) {
        return Err(SelectError::NothingToScore(cv));
    }
    Ok(folds)
}

impl Recipe {
    /// [`ResolvedRecipe::assess_fold`], for classes.
    pub fn assess_fold(
        &self,
        rows: &View<'_>,
        fold: (&Folds, usize),
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<FoldResult> {
        self.resolve(toolbox, rows.outcome().kind())?.assess_fold(rows, fold, toolbox, seed)
    }

    /// [`ResolvedRecipe::assess`], for classes.
    pub fn assess(
        &self,
        rows: &View<'_>,
        folds: &Folds,
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<Assessment> {
        self.resolve(toolbox, rows.outcome().kind())?.assess(rows, folds, toolbox, seed)
    }

    /// [`ResolvedRecipe::evaluate`], for classes.
    pub fn evaluate(
        &self,
        selection: &Selection,
        rows: &View<'_>,
        folds: &Folds,
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<Assessment> {
        self.resolve(toolbox, rows.outcome().kind())?.evaluate(selection, rows, folds, toolbox, seed)
    }
}

impl ResolvedRecipe {
    /// Runs the whole recipe on one fold's training rows, and predicts its held-out rows. The result is the
    /// same as that fold's in [`assess`](Self::assess).
    pub fn assess_fold(
        &self,
        rows: &View<'_>,
        (folds, fold): (&Folds, usize),
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<FoldResult> {
        let _span = tracing::debug_span!("fold", fold).entered();
        let fold = Fold::new(rows, (folds, fold), self, toolbox, seed);
        fold.result(self.choose(&fold.train, toolbox, fold.seed)?)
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
        let result = |fold| Fold::new(rows, (folds, fold), self, toolbox, seed).result(selection.clone());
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
    fn new(rows: &View<'_>, folds: &Folds, results: Vec<FoldResult>) -> Self {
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
            first_error_or_all((0..folds.n_folds()).into_par_iter().with_max_len(1).map(watched))
        };
        Ok(Self::new(rows, folds, results?))
    }

    /// An assessment of each of several rivals, given all their `results` on one fold.
    pub(crate) fn of_rivals(
        rows: &View<'_>,
        folds: &Folds,
        results: impl Fn(usize) -> Result<Vec<FoldResult>> + Sync,
    ) -> Result<Vec<Self>> {
        let by_fold = first_error_or_all((0..folds.n_folds()).into_par_iter().with_max_len(1).map(&results))?;
        let mut by_fold = Vec::from_iter(by_fold.into_iter().map(Vec::into_iter));
        let next_rival = || by_fold.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>();
        Ok(std::iter::from_fn(next_rival).map(|results| Self::new(rows, folds, results)).collect())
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

/// Does two jobs on `rows`, side by side if memory allows.
pub(crate) fn both<A: Send, B: Send>(
    rows: &View<'_>,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_large(rows) { (first(), second()) } else { rayon::join(first, second) }
}
