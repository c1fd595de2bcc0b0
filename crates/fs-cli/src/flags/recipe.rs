//! The flags that compose a recipe.

use std::path::PathBuf;

use fs_core::Spec;
use fs_select::{RecipeSettings, Stage};

use super::{FitFlags, LimitFlags, StageFlags};

/// A whole recipe, the parts to compose one, or a recipe with some parts replaced.
#[derive(clap::Args, Clone, Debug, Default)]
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
    stage: StageFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    fit: FitFlags,
}

impl RecipeFlags {
    /// The flags as the library takes them.
    pub fn settings(&self) -> RecipeSettings {
        let Stage { filter, keep, inner, .. } = self.stage.stage();
        let Self { method, recipe, search, evaluations, .. } = self.clone();
        RecipeSettings {
            method,
            recipe,
            filter,
            keep,
            search,
            inner,
            evaluations,
            ..self.limits.with(self.fit.settings())
        }
    }
}
