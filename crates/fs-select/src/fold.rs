//! Fitting panels to one fold's training rows, and predicting its held-out rows.

use fs_core::Seed;
use fs_data::{Folds, Samples, View};
use fs_models::Prediction;
use rayon::prelude::*;

use crate::error::Result;
use crate::predictor::Decider;
use crate::{ResolvedRecipe, Selection, Toolbox};

/// The fewest training rows that are worth handing to another thread.
const ROWS_PER_TASK: usize = 2000;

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

/// One fold's rows, and what every fit to them needs.
pub(crate) struct Fold<'a> {
    pub train: View<'a>,
    held_out: View<'a>,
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
        Self { train, held_out, recipe, toolbox, seed: seed.child(index) }
    }

    pub fn result(&self, selection: Selection) -> Result<FoldResult> {
        let (train, held_out) = selection.preparation.split(&self.train, &self.held_out, &selection.features);
        self.of_prepared(selection, &train, &held_out)
    }

    /// The [result](Self::result) of each of `panels`, which have one preparation. A feature is prepared only once.
    pub fn results(&self, panels: Vec<Selection>) -> Result<Vec<FoldResult>> {
        let Some(first) = panels.first() else { return Ok(Vec::new()) };
        let mut features = Vec::from_iter(panels.iter().flat_map(|panel| panel.features.iter().copied()));
        features.sort_unstable();
        features.dedup();
        let (train, held_out) = first.preparation.split(&self.train, &self.held_out, &features);
        let result = |panel: Selection| {
            let place = |feature: &usize| features.partition_point(|other| other < feature);
            let places = Vec::from_iter(panel.features.iter().map(place));
            self.of_prepared(panel, &train.select_features(&places), &held_out.select_features(&places))
        };
        first_error_or_all(panels.into_par_iter().with_min_len(ROWS_PER_TASK / train.n_rows()).map(result))
    }

    fn of_prepared(&self, selection: Selection, train: &Samples, held_out: &Samples) -> Result<FoldResult> {
        let decider = Decider::fit(&selection.model, train, self.recipe, self.toolbox, self.seed)?;
        let (prediction, history) =
            (decider.predict(held_out.matrix()), decider.classifier.history().to_vec());
        Ok(FoldResult { selection, prediction, history })
    }
}

/// Waits for every outcome, so that the error reported is the same on any number of threads.
pub(crate) fn first_error_or_all<T: Send>(
    outcomes: impl ParallelIterator<Item = Result<T>>,
) -> Result<Vec<T>> {
    outcomes.collect::<Vec<_>>().into_iter().collect()
}
