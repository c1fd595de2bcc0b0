//! The flags for each part of a recipe.

use fs_core::Spec;
use fs_data::{Balance, Encode, Impute, Scale};
use fs_eval::{Cv, Metric};
use fs_select::{Keep, Recipe, RecipeSettings, Stage};

/// What surrounds a search: the filter before it, and the folds that guide it.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Method")]
pub struct StageFlags {
    /// Rank features first with this filter
    #[arg(long, value_name = "NAME")]
    filter: Option<Spec>,
    /// How many the filter keeps, as `50` or `5%`
    #[arg(long, value_name = "N")]
    keep: Option<Keep>,
    /// The folds that score subsets: 5, 5x10 (10 repeats), loo or holdout:0.3 [default: 5]
    #[arg(long, value_name = "CV")]
    inner: Option<Cv>,
}

impl StageFlags {
    /// A stage that has these settings alone.
    pub fn stage(&self) -> Stage {
        Stage { filter: self.filter.clone(), keep: self.keep, inner: self.inner, ..Stage::default() }
    }
}

/// What every panel must satisfy.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Panel")]
pub struct LimitFlags {
    /// Exactly this many features
    #[arg(long, value_name = "K")]
    size: Option<usize>,
    /// At most this many features
    #[arg(long, value_name = "K")]
    max_size: Option<usize>,
    /// Features that the panel must have
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    include: Vec<String>,
}

impl LimitFlags {
    /// `others`, with these flags.
    pub fn with(&self, others: RecipeSettings) -> RecipeSettings {
        RecipeSettings { size: self.size, max_size: self.max_size, include: self.include.clone(), ..others }
    }

    /// `recipe` with whatever was given in place of its own settings.
    pub fn onto(&self, recipe: Recipe) -> Recipe {
        self.with(RecipeSettings::default()).onto(recipe)
    }
}

/// How features are prepared for a filter or a model.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Preparation")]
pub struct PrepareFlags {
    /// none, minmax, standard, robust, soft or ranks [default: soft in auto, else standard; none for filters]
    #[arg(long)]
    scale: Option<Scale>,
    /// What fills a gap: mean, median or adjacent [default: median]
    #[arg(long)]
    impute: Option<Impute>,
    /// How categories become numbers: one-hot or ordinal [default: one-hot]
    #[arg(long)]
    encode: Option<Encode>,
}

impl PrepareFlags {
    /// These flags alone.
    pub fn settings(&self) -> RecipeSettings {
        RecipeSettings {
            scale: self.scale,
            impute: self.impute,
            encode: self.encode,
            ..RecipeSettings::default()
        }
    }
}

/// All that is fitted once the features are chosen: the model and its preparation.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Model")]
pub struct FitFlags {
    /// The model, as `knn:k=7` or `svm:kernel=linear,c=1`; see `genesift list`
    #[arg(long, value_name = "NAME")]
    model: Option<Spec>,
    /// Resample training rows: none, over, under, both or smote [default: none]
    #[arg(long)]
    balance: Option<Balance>,
    /// What to optimise: accuracy, error, balanced-accuracy, f1, mcc or auc [default: balanced-accuracy in
    /// auto, else accuracy]
    #[arg(long)]
    metric: Option<Metric>,
    /// For survival, the time that probabilities refer to [default: about the median time]
    #[arg(long, value_name = "T")]
    horizon: Option<f64>,
    #[command(flatten)]
    prepare: PrepareFlags,
}

impl FitFlags {
    /// These flags alone.
    pub fn settings(&self) -> RecipeSettings {
        RecipeSettings {
            model: self.model.clone(),
            balance: self.balance,
            metric: self.metric,
            horizon: self.horizon,
            ..self.prepare.settings()
        }
    }

    /// `recipe` with whatever was given in place of its own settings.
    pub fn onto(&self, recipe: Recipe) -> Recipe {
        self.settings().onto(recipe)
    }
}
