//! Running a recipe on training rows.

use fs_core::{OutcomeKind, Seed, Spec};
use fs_data::{Preparation, Scale, View};

use crate::error::Result;
use crate::stage::Kept;
use crate::{Choice, Keep, Limits, Recipe, ResolvedRecipe, SelectError, Task, Toolbox};

/// The features that a recipe chose, before any final model is fitted.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// Indices into the table; never empty. Covariates are in the model too, but not in this list.
    pub features: Vec<usize>,
    /// The final model, with any parameters that a search chose.
    pub model: Spec,
    /// How the features are prepared for it.
    pub preparation: Preparation,
    /// What each stage chose.
    pub stages: Vec<Choice>,
}

impl Recipe {
    /// Chooses features from the rows of `train`, and from those alone.
    pub fn choose(&self, train: &View<'_>, toolbox: &Toolbox, seed: Seed) -> Result<Selection> {
        self.resolve(toolbox, train.outcome().kind())?.choose(train, toolbox, seed)
    }

    /// A selection of exactly these features, to evaluate or to fit to classes. No stage has a say in it.
    pub fn fixed(&self, features: Vec<usize>) -> Selection {
        self.decide(OutcomeKind::Classes, &|_| None).fixed(features)
    }
}

impl ResolvedRecipe {
    /// Chooses features from the rows of `train`, and from those alone.
    pub fn choose(&self, train: &View<'_>, toolbox: &Toolbox, seed: Seed) -> Result<Selection> {
        self.choose_again(train, toolbox, seed, None)
    }

    /// As [`choose`](Self::choose), with what was `kept` from choosing on the same rows with another outcome.
    pub(crate) fn choose_again(
        &self,
        train: &View<'_>,
        toolbox: &Toolbox,
        seed: Seed,
        kept: Option<&Kept>,
    ) -> Result<Selection> {
        self.demand(train.outcome().kind())?;
        let limits = Limits::new(self, train)?;
        let mut candidates = [train.candidates(), limits.forced.clone()].concat();
        candidates.sort_unstable();
        candidates.dedup();
        if candidates.len() < limits.min {
            return Err(SelectError::TooFewFeatures { asked: limits.min, available: candidates.len() });
        }
        let (mut selection, evened) = (self.fixed(candidates), train.evened());
        for (index, stage) in self.stages.iter().enumerate() {
            let (rows, pool) = (train.n_samples(), &selection.features);
            let _span = tracing::debug_span!("stage", index, rows, pool = pool.len()).entered();
            toolbox.check_interrupt()?;
            let is_last = index + 1 == self.stages.len();
            let limits = if is_last { limits.clone() } else { limits.without_cap() };
            // The default method weighs the rows itself.
            let train = if stage.chooses_model { train } else { &evened };
            // A later pool, and the common scale of cohorts, follow the outcome.
            let kept = kept.filter(|_| index == 0 && !train.has_cohorts());
            let choice =
                Task { train, pool, limits: &limits, recipe: self, stage, toolbox, seed, index, kept }
                    .run()?;
            selection.features.clone_from(&choice.features);
            selection.preparation = choice.preparation.unwrap_or(selection.preparation);
            if let Some(chosen) = &choice.model {
                selection.model = self.final_model(selection.model, chosen, stage.tune.keys());
            }
            selection.stages.push(choice);
        }
        Ok(selection)
    }

    /// A model that the recipe names stays, and takes on whichever of its parameters a search tuned.
    fn final_model<'a>(&self, so_far: Spec, chosen: &Spec, tuned: impl Iterator<Item = &'a String>) -> Spec {
        if !self.names_model {
            return chosen.clone();
        }
        let same_kind = so_far.name() == chosen.name();
        let values = tuned.filter_map(|param| Some((param, chosen.param(&param.to_lowercase())?)));
        values.filter(|_| same_kind).fold(so_far, |model, (param, value)| model.with(param, value))
    }

    /// Whether its model reads only the order of the values within each sample.
    pub(crate) fn reads_ranks(&self) -> bool {
        self.scale == Scale::Ranks
    }

    /// A selection of exactly these features, to evaluate or to fit.
    pub fn fixed(&self, features: Vec<usize>) -> Selection {
        Selection { features, model: self.model.clone(), preparation: self.preparation(), stages: Vec::new() }
    }

    /// The recipe with all that was settled only when it made `selection` from `rows`.
    pub(crate) fn as_run(&self, selection: &Selection, rows: &View<'_>, toolbox: &Toolbox) -> Self {
        let mut run =
            Self { model: selection.model.clone(), scale: selection.preparation.scale, ..self.clone() };
        for (stage, choice) in run.stages.iter_mut().zip(&selection.stages) {
            stage.keep = stage.keep.or(choice.filtered_to.map(Keep::Count));
            stage.inner = choice.inner.or(choice.search.is_some().then(|| stage.inner_cv(rows, toolbox)));
            stage.evaluations = choice.budget;
            stage.model = choice.model.as_ref().unwrap_or(&stage.model).clone();
            stage.substitutions.clone_from(&choice.substitutions);
        }
        run
    }
}

impl Selection {
    /// The same model and preparation, on other features.
    pub(crate) fn with_features(&self, features: Vec<usize>) -> Self {
        Self { features, model: self.model.clone(), preparation: self.preparation, stages: Vec::new() }
    }
}
