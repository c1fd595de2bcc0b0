//! A preparation and a model, fitted together on a fixed set of features.

use fs_core::{Seed, Spec};
use fs_data::{Transform, View};

use crate::error::Result;
use crate::{Classes, Endpoint, Recipe, ResolvedRecipe, Selection, Toolbox};

/// Predicts rows of the data set that it was fitted on. For other files, see [`Panel`](crate::Panel).
pub struct Predictor<E: Endpoint = Classes> {
    pub(crate) model: Spec,
    pub(crate) transform: Transform,
    pub(crate) fitted: E::Fitted,
}

impl Selection {
    /// Fits the final classifier to the chosen features of `train`.
    pub fn fit(&self, train: &View<'_>, recipe: &Recipe, toolbox: &Toolbox, seed: Seed) -> Result<Predictor> {
        Predictor::fit(self, train, &recipe.resolve(toolbox, Classes::KIND)?, toolbox, seed)
    }
}

impl<E: Endpoint> Predictor<E> {
    /// Fits the covariates of `train` and the features of `selection`, as `recipe` asks.
    pub fn fit(
        selection: &Selection,
        train: &View<'_>,
        recipe: &ResolvedRecipe,
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<Self> {
        recipe.demand(E::KIND)?;
        recipe.demand(train.outcome().kind())?;
        let recipe = &*recipe.aimed(selection, train, toolbox, seed)?;
        let (transform, samples) = selection
            .preparation
            .fit_with_samples(&train.evened(), &train.after_covariates(&selection.features));
        let fitted = E::fit(toolbox.models.build(&selection.model)?.as_ref(), &samples, recipe, seed)?;
        Ok(Self { model: selection.model.clone(), transform, fitted })
    }

    /// The model, with any parameters that the search chose.
    pub fn model(&self) -> &Spec {
        &self.model
    }

    /// The uncalibrated prediction for each row.
    pub fn predict(&self, rows: &View<'_>) -> E::Prediction {
        E::predict(&self.fitted, self.transform.samples(rows).matrix())
    }
}
