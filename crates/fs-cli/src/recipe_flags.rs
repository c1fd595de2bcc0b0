//! The flags that compose a recipe.

use std::path::PathBuf;

use anyhow::{Context, Result};
use fs_core::Spec;
use fs_data::{Balance, Encode, Impute, Scale};
use fs_eval::{Cv, Metric};
use fs_select::{Keep, Recipe, Stage};

use crate::input::read_text;

/// How features are prepared for a filter or a model.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Preparation")]
pub struct PrepareFlags {
    /// none, minmax, standard, robust or soft [default: soft in auto, else standard; none for filters]
    #[arg(long)]
    pub scale: Option<Scale>,
    /// What fills a gap: mean, median or adjacent [default: median]
    #[arg(long)]
    pub impute: Option<Impute>,
    /// How categories become numbers: one-hot or ordinal [default: one-hot]
    #[arg(long)]
    pub encode: Option<Encode>,
}

impl PrepareFlags {
    /// `recipe` with whatever was given in place of its own settings.
    pub fn onto(&self, recipe: Recipe) -> Recipe {
        Recipe {
            scale: self.scale.or(recipe.scale),
            impute: self.impute.unwrap_or(recipe.impute),
            encode: self.encode.unwrap_or(recipe.encode),
            ..recipe
        }
    }
}

/// The classifier, and how it treats classes of unequal size.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Classifier")]
pub struct ModelFlags {
    /// The classifier, as `knn:k=7` or `svm:kernel=linear,c=1`; see `genesift list`
    #[arg(long, value_name = "NAME")]
    pub model: Option<Spec>,
    /// Resample training rows: none, over, under, both or smote [default: none]
    #[arg(long)]
    pub balance: Option<Balance>,
    /// What to optimise: accuracy, error, balanced-accuracy, f1, mcc or auc [default: balanced-accuracy in
    /// auto, else accuracy]
    #[arg(long)]
    pub metric: Option<Metric>,
}

impl ModelFlags {
    /// `recipe` with whatever was given in place of its own settings.
    pub fn onto(&self, mut recipe: Recipe) -> Recipe {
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
            ..recipe
        }
    }
}

/// A whole recipe, the parts to compose one, or a recipe with some parts replaced.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Method")]
pub struct RecipeFlags {
    /// auto, filter-de, gwo-hho, gahba-dnn, igndo or gw-dto; other flags replace its parts [default: auto]
    #[arg(long, value_name = "NAME", conflicts_with = "recipe")]
    pub method: Option<String>,
    /// A recipe file; other flags replace its parts
    #[arg(long, value_name = "FILE.toml")]
    pub recipe: Option<PathBuf>,
    /// Rank features first with this filter
    #[arg(long, value_name = "NAME")]
    pub filter: Option<Spec>,
    /// How many the filter keeps, as `50` or `5%`
    #[arg(long, value_name = "N")]
    pub keep: Option<Keep>,
    /// Search for a subset, as `de` or `gwo:population=30`
    #[arg(long, value_name = "NAME")]
    pub search: Option<Spec>,
    /// Exactly this many features
    #[arg(long, value_name = "K")]
    pub size: Option<usize>,
    /// At most this many features
    #[arg(long, value_name = "K")]
    pub max_size: Option<usize>,
    /// Features that the panel must have
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub include: Vec<String>,
    /// Subsets that each search scores [default: 1000]
    #[arg(long, value_name = "N")]
    pub evaluations: Option<usize>,
    /// The folds that score subsets: 5, 5x10 (10 repeats), loo or holdout:0.3 [default: 5]
    #[arg(long, value_name = "CV")]
    pub inner: Option<Cv>,
    /// The classifier.
    #[command(flatten)]
    #[serde(flatten)]
    pub classifier: ModelFlags,
    /// The preparation.
    #[command(flatten)]
    #[serde(flatten)]
    pub prepare: PrepareFlags,
}

impl RecipeFlags {
    /// The recipe that the flags describe.
    pub fn resolve(&self) -> Result<Recipe> {
        let mut recipe = self.starting_point()?;
        let composes = self.filter.is_some() || self.keep.is_some() || self.search.is_some();
        if composes && recipe.stages.is_empty() {
            recipe.stages.push(Stage::default());
        }
        if let Some(first) = recipe.stages.first_mut() {
            first.filter = self.filter.clone().or(first.filter.take());
            first.keep = self.keep.or(first.keep);
        }
        let last = recipe.stages.len().saturating_sub(1);
        for (index, stage) in recipe.stages.iter_mut().enumerate() {
            stage.inner = self.inner.or(stage.inner);
            if index == last {
                stage.search = self.search.clone().or(stage.search.take());
            }
            if self.evaluations.is_some() && (stage.search.is_some() || index == last) {
                (stage.evaluations, stage.iterations) = (self.evaluations, None);
            }
        }
        if self.size.is_some() || self.max_size.is_some() {
            (recipe.size, recipe.max_size) = (self.size, self.max_size);
        }
        recipe.include.extend_from_slice(&self.include);
        Ok(self.classifier.onto(self.prepare.onto(recipe)))
    }

    fn starting_point(&self) -> Result<Recipe> {
        Ok(match (&self.recipe, &self.method) {
            (Some(path), _) => {
                Recipe::from_toml(&read_text(path)?).with_context(|| path.display().to_string())?
            }
            (None, Some(method)) => Recipe::preset(method)?,
            (None, None) if self.filter.is_some() || self.search.is_some() => Recipe::default(),
            (None, None) => Recipe::preset("auto")?,
        })
    }
}
