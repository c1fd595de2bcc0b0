//! The flags that compose a recipe.

use std::path::PathBuf;

use anyhow::Result;
use fs_core::Spec;
use fs_select::{Recipe, Stage, Toolbox};

use super::{FitFlags, LimitFlags, StageFlags};
use crate::text_file;

/// A whole recipe, the parts to compose one, or a recipe with some parts replaced.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Method")]
pub struct RecipeFlags {
    /// auto, filter-de, gwo-hho, gahba-dnn, igndo or gw-dto; other flags replace its parts [default: auto]
    #[arg(long, value_name = "NAME", conflicts_with = "recipe")]
    method: Option<String>,
    /// A recipe file; other flags replace its parts
    #[arg(long, value_name = "FILE.toml")]
    recipe: Option<PathBuf>,
    /// Search for a subset, as `de` or `gwo:population=30`
    #[arg(long, value_name = "NAME")]
    search: Option<Spec>,
    /// Subsets that each search scores; auto and rfe take no budget [default: 1000]
    #[arg(long, value_name = "N")]
    evaluations: Option<usize>,
    #[command(flatten)]
    #[serde(flatten)]
    stage: StageFlags,
    #[command(flatten)]
    #[serde(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    #[serde(flatten)]
    fit: FitFlags,
}

impl RecipeFlags {
    /// The recipe that the flags describe, checked against `toolbox`, and a note on any flag that has no effect.
    pub fn resolve(&self, toolbox: &Toolbox) -> Result<(Recipe, Option<String>)> {
        let given = Stage { search: self.search.clone(), ..self.stage.stage() };
        let mut recipe = self.starting_point(&given)?;
        replace_parts(&mut recipe.stages, given);
        let note =
            self.evaluations.and_then(|evaluations| set_budget(&mut recipe.stages, evaluations, toolbox));
        let recipe = self.fit.onto(self.limits.onto(recipe));
        recipe.check(toolbox)?;
        Ok((recipe, note))
    }

    fn starting_point(&self, given: &Stage) -> Result<Recipe> {
        Ok(match (&self.recipe, &self.method) {
            (Some(path), _) => text_file::open(path, Recipe::from_toml)?,
            (None, Some(method)) => Recipe::preset(method)?,
            (None, None) if given.filter.is_some() || given.search.is_some() => Recipe::default(),
            (None, None) => Recipe::preset("auto")?,
        })
    }
}

/// The filter that is `given` goes to the first stage, the search to the last, and the folds to all.
fn replace_parts(stages: &mut Vec<Stage>, given: Stage) {
    let Stage { filter, keep, search, inner, .. } = given;
    if stages.is_empty() && (filter.is_some() || keep.is_some() || search.is_some()) {
        stages.push(Stage::default());
    }
    if let Some(first) = stages.first_mut() {
        first.filter = filter.or(first.filter.take());
        first.keep = keep.or(first.keep);
    }
    if let Some(last) = stages.last_mut() {
        last.search = search.or(last.search.take());
    }
    for stage in stages {
        stage.inner = inner.or(stage.inner);
    }
}

/// Gives the budget to every optimiser, and returns a note if there is none.
fn set_budget(stages: &mut [Stage], evaluations: usize, toolbox: &Toolbox) -> Option<String> {
    let is_optimizer = |search: &Spec| toolbox.selectors.find(search.name()).is_none();
    let mut is_used = false;
    for stage in stages.iter_mut().filter(|stage| stage.search.as_ref().is_some_and(is_optimizer)) {
        (stage.evaluations, stage.iterations) = (Some(evaluations), None);
        is_used = true;
    }
    (!is_used).then(|| {
        "--evaluations has no effect here: only a search such as gwo or de takes a budget".to_owned()
    })
}
