//! Fitting panels to one fold's training rows, and predicting its held-out rows.

use std::borrow::Cow;

use fs_core::Seed;
use fs_data::{Folds, Samples, View};
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use crate::cohort::Scales;
use crate::error::Result;
use crate::{Assessment, Endpoint, FoldResult, Predictor, ResolvedRecipe, Selection, Toolbox};

/// The fewest training rows that are worth handing to another thread.
const ROWS_PER_TASK: usize = 2000;
/// Above this many cells, folds run one at a time so that only one prepared copy of the table is in memory;
/// the work inside each fold is then large enough to share out.
const MAX_CELLS_SIDE_BY_SIDE: usize = 20_000_000;

/// One fold's rows, and what every fit to them needs.
#[derive(Clone)]
pub(crate) struct Fold<'a> {
    pub train: View<'a>,
    held_out: View<'a>,
    /// Whether this is an outer fold of leave-one-out.
    leaves_one_out: bool,
    /// Whether this is an outer fold that holds out a whole cohort, which must then be aligned.
    aligns: bool,
    recipe: &'a ResolvedRecipe,
    toolbox: &'a Toolbox,
    pub seed: Seed,
}

impl<'a> Fold<'a> {
    /// Fold number `index` of the `folds` over `rows`. All folds share one `seed`.
    pub fn new(
        rows: &View<'a>,
        (folds, index): (&Folds, usize),
        recipe: &'a ResolvedRecipe,
        toolbox: &'a Toolbox,
        seed: Seed,
    ) -> Self {
        let (train, held_out) = (rows.rows(&folds.train(index)), rows.rows(folds.test(index)));
        Self {
            train,
            held_out,
            leaves_one_out: false,
            aligns: false,
            recipe,
            toolbox,
            seed: seed.child(index),
        }
    }

    /// As [`new`](Self::new), for a fold that scores a whole procedure. It chooses its own reference genes.
    pub fn outer(
        rows: &View<'a>,
        (folds, index): (&Folds, usize),
        recipe: &'a ResolvedRecipe,
        toolbox: &'a Toolbox,
        seed: Seed,
    ) -> Self {
        let (train, held_out) = (&folds.train(index), folds.test(index));
        // Ranks within a sample need neither its depth nor a common scale.
        let (train, held_out) = if recipe.reads_ranks() {
            (rows.rows(train), rows.rows(held_out))
        } else {
            rows.split(train, held_out)
        };
        let aligns = rows.has_cohorts() && !recipe.reads_ranks() && is_new_cohort(&train, &held_out);
        let leaves_one_out = folds.per_repeat() == rows.n_patients();
        Self { train, held_out, leaves_one_out, aligns, recipe, toolbox, seed: seed.child(index) }
    }

    pub fn result<E: Endpoint>(&self, selection: Selection) -> Result<FoldResult<E::Prediction>> {
        if let Cow::Owned(recipe) = &self.recipe.aimed(&selection, &self.train, self.toolbox, self.seed)? {
            return Fold { recipe, ..self.clone() }.result::<E>(selection);
        }
        let columns = self.train.after_covariates(&selection.features);
        if self.aligns {
            return self.of_new_cohort::<E>(selection, &columns);
        }
        let fit = |rows: &View<'_>| {
            let (train, held_out) = selection.preparation.split(&rows.evened(), &self.held_out, &columns);
            self.of_prepared::<E>(selection.clone(), &train, &held_out)
        };
        let result = fit(&self.train)?;
        let Some(rows) = self.with_constant_class_sizes() else { return Ok(result) };
        Ok(FoldResult { prediction: E::with_scores_of(result.prediction, fit(&rows)?.prediction), ..result })
    }

    /// Predicts the held-out cohort as [`Align::Cohort`](crate::Align::Cohort) would, from its unlabelled values.
    fn of_new_cohort<E: Endpoint>(
        &self,
        selection: Selection,
        columns: &[usize],
    ) -> Result<FoldResult<E::Prediction>> {
        self.toolbox.check_interrupt()?;
        let Predictor { transform, fitted, .. } =
            Predictor::<E>::fit(&selection, &self.train, self.recipe, self.toolbox, self.seed)?;
        let predict = |columns: &[Vec<f64>]| E::predict(&fitted, &transform.matrix_of_columns(columns));
        let new = self.held_out.on_own_scales();
        let values = Vec::from_iter(columns.iter().map(|&column| new.values(column).collect()));
        let aligned =
            Scales::learn(&self.train, columns).align(&values, &|columns| E::calls(predict(columns)));
        Ok(FoldResult { selection, prediction: predict(&aligned), history: E::history(&fitted).to_vec() })
    }

    /// Leaving a patient out makes their class rarer, so the model leans against them, and the pooled AUC of a
    /// useless one is far below one half. These training rows also lack a random patient of each other class, so
    /// that every fold has the same class sizes (Austin, Pe'er and Korem 2025).
    fn with_constant_class_sizes(&self) -> Option<View<'a>> {
        let labels = Some(self.train.labels()).filter(|labels| self.leaves_one_out && !labels.is_empty())?;
        let patient = |row: usize| self.train.groups().map_or(row, |groups| groups[row]);
        let (mut kept, mut stream) =
            (Vec::from_iter(0..labels.len()), self.seed.named("class sizes").stream());
        for class in (0..self.train.classes().len()).filter(|class| !self.held_out.labels().contains(class)) {
            let mut patients =
                Vec::from_iter(kept.iter().filter(|&&row| labels[row] == class).map(|&row| patient(row)));
            patients.sort_unstable();
            patients.dedup();
            if let Some(&dropped) = patients.choose(&mut stream).filter(|_| patients.len() > 1) {
                kept.retain(|&row| patient(row) != dropped || labels[row] != class);
            }
        }
        (kept.len() < labels.len()).then(|| self.train.rows(&kept))
    }

    /// The [result](Self::result) of each of `panels`, which have one preparation. A feature is prepared only once.
    pub fn results<E: Endpoint>(&self, panels: Vec<Selection>) -> Result<Vec<FoldResult<E::Prediction>>> {
        let Some(first) = panels.first() else { return Ok(Vec::new()) };
        // Here a feature's values depend on the panel that it is in.
        if self.aligns || self.recipe.reads_ranks() {
            return panels.into_iter().map(|panel| self.result::<E>(panel)).collect();
        }
        let mut features = Vec::from_iter(panels.iter().flat_map(|panel| panel.features.iter().copied()));
        features.sort_unstable();
        features.dedup();
        let (train, held_out) = first.preparation.split(
            &self.train.evened(),
            &self.held_out,
            &self.train.after_covariates(&features),
        );
        let covariates = 0..self.train.covariates().len();
        let result = |panel: Selection| {
            let place = |feature: &usize| covariates.end + features.partition_point(|other| other < feature);
            let places = Vec::from_iter(covariates.clone().chain(panel.features.iter().map(place)));
            self.of_prepared::<E>(panel, &train.select_features(&places), &held_out.select_features(&places))
        };
        first_error_or_all(panels.into_par_iter().with_min_len(ROWS_PER_TASK / train.n_rows()).map(result))
    }

    fn of_prepared<E: Endpoint>(
        &self,
        selection: Selection,
        train: &Samples,
        held_out: &Samples,
    ) -> Result<FoldResult<E::Prediction>> {
        self.toolbox.check_interrupt()?;
        let fitted =
            E::fit(self.toolbox.models.build(&selection.model)?.as_ref(), train, self.recipe, self.seed)?;
        let (prediction, history) = (E::predict(&fitted, held_out.matrix()), E::history(&fitted).to_vec());
        Ok(FoldResult { selection, prediction, history })
    }
}

fn is_new_cohort(train: &View<'_>, held_out: &View<'_>) -> bool {
    let (known, new) = (train.batches().unwrap_or_default(), held_out.batches().unwrap_or_default());
    new.len() >= fs_eval::MIN_COHORT && new.iter().all(|&cohort| cohort == new[0]) && !known.contains(&new[0])
}

/// The `result` of each of the `folds` over `rows`, side by side if memory allows.
pub(crate) fn each_fold<P: Send>(
    rows: &View<'_>,
    folds: &Folds,
    toolbox: &Toolbox,
    result: impl Fn(usize) -> Result<FoldResult<P>> + Sync,
) -> Result<Assessment<P>> {
    let watched = |fold| result(fold).inspect(|_| toolbox.watcher.fitted());
    Ok(Assessment::new(rows, folds, each(rows, 0..folds.n_folds(), watched)?))
}

/// Does each of these numbered `jobs` on `rows`, side by side if memory allows.
pub(crate) fn each<T: Send>(
    rows: &View<'_>,
    jobs: std::ops::Range<usize>,
    job: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    if is_large(rows) {
        jobs.map(job).collect()
    } else {
        first_error_or_all(jobs.into_par_iter().with_max_len(1).map(&job))
    }
}

/// An assessment of each of several rivals, given all their `results` on one fold.
pub(crate) fn each_rival<P: Send>(
    rows: &View<'_>,
    folds: &Folds,
    results: impl Fn(usize) -> Result<Vec<FoldResult<P>>> + Sync,
) -> Result<Vec<Assessment<P>>> {
    let by_fold = first_error_or_all((0..folds.n_folds()).into_par_iter().with_max_len(1).map(&results))?;
    let mut by_fold = Vec::from_iter(by_fold.into_iter().map(Vec::into_iter));
    let next_rival = || by_fold.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>();
    Ok(std::iter::from_fn(next_rival).map(|results| Assessment::new(rows, folds, results)).collect())
}

/// Waits for every outcome, so that the error reported is the same on any number of threads.
fn first_error_or_all<T: Send>(outcomes: impl ParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    outcomes.collect::<Vec<_>>().into_iter().collect()
}

/// Whether fits on these rows should run one at a time, to save memory.
fn is_large(rows: &View<'_>) -> bool {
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
