//! Running a recipe on training rows.

use fs_core::{Seed, Spec};
use fs_data::{Preparation, View};

use crate::error::Result;
use crate::{Choice, Limits, Predictor, Recipe, Task, Toolbox};

/// The features that a recipe chose, before any final model is fitted.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// Indices into the table; never empty.
    pub features: Vec<usize>,
    /// The final classifier, with any parameters that a search chose.
    pub model: Spec,
    /// How the features are prepared for it.
    pub preparation: Preparation,
    /// What each stage chose.
    pub stages: Vec<Choice>,
}

impl Recipe {
    /// Chooses features from the rows of `train`, and from those alone.
    pub fn choose(&self, train: &View<'_>, toolbox: &Toolbox, seed: Seed) -> Result<Selection> {
        self.check(toolbox)?;
        let limits = Limits::new(self, train.features())?;
        let mut features = Vec::from_iter(0..train.features().len());
        let (mut model, mut preparation, mut stages) = (self.model_for(None), self.preparation(), Vec::new());
        for (index, stage) in self.stages.iter().enumerate() {
            toolbox.check_interrupt()?;
            let is_last = index + 1 == self.stages.len();
            let limits = if is_last { limits.clone() } else { limits.without_cap() };
            let task =
                Task { train, pool: &features, limits: &limits, recipe: self, stage, toolbox, seed, index };
            let choice = task.run()?;
            tracing::debug!(%stage, rows = train.n_samples(), from = features.len(), kept = choice.features.len());
            features.clone_from(&choice.features);
            preparation = choice.preparation.unwrap_or(preparation);
            if let Some(chosen) = &choice.model {
                model = self.final_model(model, chosen, stage.tune.keys());
            }
            stages.push(choice);
        }
        Ok(Selection { features, model, preparation, stages })
    }

    /// A model that the recipe names stays, and takes on whichever of its parameters a search tuned.
    fn final_model<'a>(&self, so_far: Spec, chosen: &Spec, tuned: impl Iterator<Item = &'a String>) -> Spec {
        if self.model.is_none() {
            return chosen.clone();
        }
        let same_kind = so_far.name() == chosen.name();
        let values = tuned.filter_map(|param| Some((param, chosen.param(&param.to_lowercase())?)));
        values.filter(|_| same_kind).fold(so_far, |model, (param, value)| model.with(param, value))
    }

    /// A selection of exactly these features, to evaluate or to fit.
    pub fn fixed(&self, features: Vec<usize>) -> Selection {
        Selection {
            features,
            model: self.model_for(None),
            preparation: self.preparation(),
            stages: Vec::new(),
        }
    }
}

impl Selection {
    /// Fits the final model to the chosen features of `train`.
    pub fn fit(&self, train: &View<'_>, recipe: &Recipe, toolbox: &Toolbox, seed: Seed) -> Result<Predictor> {
        Predictor::fit(self, train, recipe, toolbox, seed)
    }

    /// The same model and preparation, on other features.
    pub(crate) fn with_features(&self, features: Vec<usize>) -> Self {
        Self { features, model: self.model.clone(), preparation: self.preparation, stages: Vec::new() }
    }
}
