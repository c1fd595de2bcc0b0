//! The flags that compose a recipe.

use std::path::PathBuf;

use fs_core::Spec;
use fs_select::{RecipeSettings, Stage};

use super::{FitFlags, LimitFlags, StageFlags};

/// A whole recipe, the parts to compose one, or a recipe with some parts replaced.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Method")]
pub struct RecipeFlags {
    /// auto, pairs, lasso, elastic-net, or a study: filter-de, gwo-hho, gahba-dnn, igndo or gw-dto. Other flags replace its parts [default: auto]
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
    /// Set the threshold so that this share of new positive patients is found, as in 0.9
    #[arg(long, value_name = "S", conflicts_with = "specificity", help_heading = "Operating point")]
    sensitivity: Option<f64>,
    /// Or so that this share of the others is cleared
    #[arg(long, value_name = "S", help_heading = "Operating point")]
    specificity: Option<f64>,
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
        let Self { method, recipe, search, evaluations, sensitivity, specificity, .. } = self.clone();
        RecipeSettings {
            method,
            recipe,
            filter,
            keep,
            search,
            inner,
            evaluations,
            sensitivity,
            specificity,
            ..self.limits.with(self.fit.settings())
        }
    }
}
