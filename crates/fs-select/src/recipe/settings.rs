//! Composing a recipe from loose settings, as a command line or keywords give them.

use std::path::PathBuf;

use fs_core::{Remedy, Spec};
use fs_data::{Balance, Encode, Impute, Scale};
use fs_eval::{Cv, Metric};

use super::{Keep, Recipe, Stage};
use crate::error::Result;
use crate::{SelectError, Toolbox};

/// A whole recipe, the parts to compose one, or a recipe with some parts replaced. Fields mean what they do in a
/// [`Recipe`] or a [`Stage`].
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the recipe describes its fields")]
pub struct RecipeSettings {
    /// A [`Preset`](crate::Preset) to start from; the default method unless a filter or search is given.
    pub method: Option<String>,
    /// A recipe file to start from.
    pub recipe: Option<PathBuf>,
    pub filter: Option<Spec>,
    pub keep: Option<Keep>,
    pub search: Option<Spec>,
    pub inner: Option<Cv>,
    pub evaluations: Option<usize>,
    pub size: Option<usize>,
    pub max_size: Option<usize>,
    pub include: Vec<String>,
    pub model: Option<Spec>,
    pub balance: Option<Balance>,
    pub metric: Option<Metric>,
    pub horizon: Option<f64>,
    pub sensitivity: Option<f64>,
    pub specificity: Option<f64>,
    pub scale: Option<Scale>,
    pub impute: Option<Impute>,
    pub encode: Option<Encode>,
}

impl RecipeSettings {
    /// The recipe that the settings describe, checked against `toolbox`, and a note on any that has no effect.
    pub fn compose(&self, toolbox: &Toolbox) -> Result<(Recipe, Option<Remedy>)> {
        let mut recipe = self.starting_point()?;
        self.replace_parts(&mut recipe.stages);
        let note = self.evaluations.and_then(|budget| set_budget(&mut recipe.stages, budget, toolbox));
        let recipe = self.onto(recipe);
        recipe.check(toolbox)?;
        Ok((recipe, note))
    }

    /// `recipe` with the limits, model and preparation that are given here in place of its own.
    pub fn onto(&self, mut recipe: Recipe) -> Recipe {
        if self.size.is_some() || self.max_size.is_some() {
            (recipe.size, recipe.max_size) = (self.size, self.max_size);
        }
        if self.sensitivity.is_some() || self.specificity.is_some() {
            (recipe.sensitivity, recipe.specificity) = (self.sensitivity, self.specificity);
        }
        recipe.include.extend_from_slice(&self.include);
        if let (Some(model), Some(last)) = (&self.model, recipe.stages.last_mut()) {
            // Settings to tune belong to the kind of model that they were written for.
            if last.model.take().or(recipe.model.take()).is_some_and(|own| own.name() != model.name()) {
                last.tune.clear();
            }
        }
        Recipe {
            model: self.model.clone().or(recipe.model),
            balance: self.balance.unwrap_or(recipe.balance),
            metric: self.metric.or(recipe.metric),
            horizon: self.horizon.or(recipe.horizon),
            scale: self.scale.or(recipe.scale),
            impute: self.impute.unwrap_or(recipe.impute),
            encode: self.encode.unwrap_or(recipe.encode),
            ..recipe
        }
    }

    fn starting_point(&self) -> Result<Recipe> {
        match (&self.recipe, &self.method) {
            (Some(path), _) => {
                let text = fs_files::read_text(path)
                    .map_err(|error| SelectError::UnreadableRecipe(error.to_string()))?;
                Recipe::from_toml(&text)
                    .map_err(|error| SelectError::UnreadableRecipe(format!("{}: {error}", path.display())))
            }
            (None, Some(method)) => Recipe::preset(method),
            (None, None) if self.filter.is_some() || self.search.is_some() => Ok(Recipe::default()),
            (None, None) => Recipe::preset("auto"),
        }
    }

    /// The filter goes to the first stage, the search to the last, and the folds to all.
    fn replace_parts(&self, stages: &mut Vec<Stage>) {
        if stages.is_empty() && (self.filter.is_some() || self.keep.is_some() || self.search.is_some()) {
            stages.push(Stage::default());
        }
        if let Some(first) = stages.first_mut() {
            first.filter = self.filter.clone().or(first.filter.take());
            first.keep = self.keep.or(first.keep);
        }
        if let Some(last) = stages.last_mut() {
            last.search = self.search.clone().or(last.search.take());
        }
        stages.iter_mut().for_each(|stage| stage.inner = self.inner.or(stage.inner));
    }
}

/// Gives the budget to every optimiser, and returns a note if there is none.
fn set_budget(stages: &mut [Stage], evaluations: usize, toolbox: &Toolbox) -> Option<Remedy> {
    let mut is_used = false;
    for stage in stages {
        if stage.search.as_ref().is_some_and(|search| toolbox.is_optimizer(search)) {
            (stage.evaluations, stage.iterations, is_used) = (Some(evaluations), None, true);
        }
    }
    let why = " has no effect here: only a search such as gwo or de takes a budget";
    (!is_used).then(|| Remedy::default().setting("evaluations").text(why))
}
