//! What to do to a table: prepare it, narrow its features in stages, and fit a model.

mod check;
mod preset;
mod resolved;
mod settings;
mod values;

use std::collections::BTreeMap;

pub use check::check_share;
use fs_core::Spec;
use fs_data::{Balance, Encode, Impute, Scale};
use fs_eval::{Cv, Metric};
pub use preset::Preset;
pub use resolved::{Defaults, Measure, ResolvedRecipe, ResolvedStage, Substitution};
use serde::{Deserialize, Serialize};
pub use settings::RecipeSettings;
pub use values::{Keep, Setting};

use crate::SelectError;
use crate::error::Result;

/// A whole procedure, from raw rows to a fitted panel. With no stages, it keeps every feature.
///
/// ```
/// let recipe = fs_select::Recipe::from_toml(r#"
///     model = "knn:k=7"
///     max-size = 20
///
///     [[stages]]
///     filter = "ig"
///     keep = "5%"
///     search = "de"
/// "#)?;
/// assert_eq!(recipe.to_string(), "ig (keep 5%) + de, then knn:k=7");
/// # Ok::<(), fs_select::SelectError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Recipe {
    /// Unless set, filters see values as given and models see them standardised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Scale>,
    /// What fills a gap.
    pub impute: Impute,
    /// How categories become numbers.
    pub encode: Encode,
    /// How training rows are resampled, afresh in every fold.
    pub balance: Balance,
    /// The final model, and that of any stage with none of its own. Unless set or chosen by a method: `cox` for
    /// survival, `ridge` for numbers, and for classes `knn` after a search or else `logistic`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<Spec>,
    /// What searches optimise: accuracy unless set, or balanced accuracy in `auto`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metric: Option<Metric>,
    /// Exactly this many features.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<usize>,
    /// At most this many features.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_size: Option<usize>,
    /// Features that every panel has; they count towards its size.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub include: Vec<String>,
    /// For survival, the time that probabilities refer to: about the median time unless set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub horizon: Option<f64>,
    /// Sets the threshold so that this share of new patients of the positive class is found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sensitivity: Option<f64>,
    /// Or so that this share of the others is cleared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub specificity: Option<f64>,
    /// Each stage chooses among the features that the one before it kept.
    pub stages: Vec<Stage>,
}

/// A filter, a search, or a filter and then a search.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Stage {
    /// Ranks the features.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<Spec>,
    /// How many the filter keeps. Unless set: 5% and at least 100 before a search, or else a number
    /// chosen by inner cross-validation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep: Option<Keep>,
    /// Searches among the features kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<Spec>,
    /// The classifier that scores subsets in this stage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<Spec>,
    /// The folds that score subsets: five unless set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inner: Option<Cv>,
    /// `w` in the fitness `(1 - w) * error + w * share of features used`: 0.01 unless set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size_weight: Option<f64>,
    /// How many subsets the search scores: 1,000 unless set or the search has an end of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evaluations: Option<usize>,
    /// A budget in iterations instead, for studies that fix those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub iterations: Option<usize>,
    /// Ends the search once the fitness is this low.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop_at: Option<f64>,
    /// Values of the model's parameters, searched along with the features.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub tune: BTreeMap<String, Vec<Setting>>,
}

impl Recipe {
    /// Reads a recipe file.
    pub fn from_toml(text: &str) -> Result<Self> {
        let recipe =
            toml::from_str(text).map_err(|error| SelectError::UnreadableRecipe(error.to_string()))?;
        if recipe == Self::default() { Err(SelectError::EmptyRecipe) } else { Ok(recipe) }
    }
}

impl std::fmt::Display for Recipe {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let steps = Vec::from_iter(
            self.stages.iter().map(Stage::to_string).chain(self.model.iter().map(Spec::to_string)),
        );
        f.write_str(&steps.join(", then "))
    }
}

impl std::fmt::Display for Stage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let keep = self.keep.map(|keep| format!(" (keep {keep})")).unwrap_or_default();
        let model = self.model.as_ref().map(|model| format!(" with {model}")).unwrap_or_default();
        let filter = self.filter.iter().map(|filter| format!("{filter}{keep}"));
        let search = self.search.iter().map(|search| format!("{search}{model}"));
        f.write_str(&filter.chain(search).collect::<Vec<_>>().join(" + "))
    }
}
