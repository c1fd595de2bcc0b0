//! Repeating a whole procedure inside each outer fold, and scoring the rows that it never saw.

use fs_core::Seed;
use fs_data::{Folds, View};
use fs_eval::Cv;

use crate::error::Result;
use crate::fold::{Fold, each_fold};
use crate::stage::Kept;
use crate::{
    Assessment, Classes, Endpoint, FoldResult, Recipe, ResolvedRecipe, SelectError, Selection, Toolbox,
};

/// The folds of `cv` over `rows`, unless they hold out too little to score.
pub fn scoring_folds(rows: &View<'_>, cv: Cv, seed: Seed) -> Result<Folds> {
    let outcome = rows.outcome();
    let folds = cv.split_rows(rows, seed)?;
    let has_event = |row: usize| outcome.survival().is_none_or(|survival| survival.event[row]);
    if folds.held_out().all(|row| outcome.is_same(row, folds.test(0)[0])) || !folds.held_out().any(has_event)
    {
        return Err(SelectError::NothingToScore(cv, outcome.kind()));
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
        self.resolve(toolbox, Classes::KIND)?.assess_fold::<Classes>(rows, fold, toolbox, seed)
    }

    /// [`ResolvedRecipe::assess`], for classes.
    pub fn assess(
        &self,
        rows: &View<'_>,
        folds: &Folds,
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<Assessment> {
        self.resolve(toolbox, Classes::KIND)?.assess::<Classes>(rows, folds, toolbox, seed)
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
        self.resolve(toolbox, Classes::KIND)?.evaluate::<Classes>(selection, rows, folds, toolbox, seed)
    }
}

impl ResolvedRecipe {
    /// Runs the whole recipe on one fold's training rows, and predicts its held-out rows. The result is the
    /// same as that fold's in [`assess`](Self::assess).
    pub fn assess_fold<E: Endpoint>(
        &self,
        rows: &View<'_>,
        (folds, fold): (&Folds, usize),
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<FoldResult<E::Prediction>> {
        self.assess_fold_again::<E>(rows, (folds, fold), toolbox, seed, None)
    }

    /// As [`assess_fold`](Self::assess_fold), with what was `kept` from that fold under another outcome.
    pub(crate) fn assess_fold_again<E: Endpoint>(
        &self,
        rows: &View<'_>,
        (folds, fold): (&Folds, usize),
        toolbox: &Toolbox,
        seed: Seed,
        kept: Option<&Kept>,
    ) -> Result<FoldResult<E::Prediction>> {
        let _span = tracing::debug_span!("fold", fold).entered();
        self.demand(E::KIND)?;
        let fold = Fold::outer(rows, (folds, fold), self, toolbox, seed);
        fold.result::<E>(self.choose_again(&fold.train, toolbox, fold.seed, kept)?)
    }

    /// As [`assess_fold`](Self::assess_fold), as an assessment that holds out only that fold's rows.
    pub fn assess_one<E: Endpoint>(
        &self,
        rows: &View<'_>,
        (folds, fold): (&Folds, usize),
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<Assessment<E::Prediction>> {
        let alone = Folds::new(folds.n_rows(), vec![vec![folds.test(fold).to_vec()]])?;
        Ok(Assessment::new(rows, &alone, vec![self.assess_fold::<E>(rows, (folds, fold), toolbox, seed)?]))
    }

    /// The nested assessment: the whole recipe, afresh in every fold.
    pub fn assess<E: Endpoint>(
        &self,
        rows: &View<'_>,
        folds: &Folds,
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<Assessment<E::Prediction>> {
        each_fold(rows, folds, toolbox, |fold| self.assess_fold::<E>(rows, (folds, fold), toolbox, seed))
    }

    /// Cross-validates features and a model that are given in advance. If they were chosen from these same
    /// rows, the result is optimistic.
    pub fn evaluate<E: Endpoint>(
        &self,
        selection: &Selection,
        rows: &View<'_>,
        folds: &Folds,
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<Assessment<E::Prediction>> {
        self.demand(E::KIND)?;
        self.demand(rows.outcome().kind())?;
        let result =
            |fold| Fold::outer(rows, (folds, fold), self, toolbox, seed).result::<E>(selection.clone());
        each_fold(rows, folds, toolbox, result)
    }
}
