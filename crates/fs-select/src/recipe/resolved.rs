//! A recipe with every default decided. Whatever runs or describes a recipe reads this.

use std::collections::BTreeMap;
use std::fmt;

use fs_core::{OutcomeKind, Spec};
use fs_data::{Balance, Encode, Impute, Preparation, Scale};
use fs_eval::{Cv, Metric};
use serde::{Deserialize, Serialize};

use super::{Keep, Recipe, Setting, Stage};
use crate::{Aim, Threshold};

const USUAL_SIZE_WEIGHT: f64 = 0.01;

/// What a method prefers wherever a recipe is silent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Defaults {
    /// How its model's features are scaled.
    pub scale: Option<Scale>,
    /// What it optimises among classes.
    pub metric: Option<Metric>,
    /// The classifier that suits it.
    pub model: Option<Spec>,
    /// Whether it chooses a model from the data.
    pub chooses_model: bool,
}

/// What searches optimise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    /// Harrell's C, for survival.
    Concordance,
    /// The share of variance explained, for numbers.
    R2,
    /// A score of predicted classes.
    #[serde(untagged)]
    Classes(Metric),
}

impl Measure {
    /// A score as something to minimise, from 0 to 1.
    pub fn loss(self, score: f64) -> f64 {
        match self {
            Self::Concordance => 1.0 - score,
            // R² has no lower limit.
            Self::R2 => (1.0 - score) / (2.0 - score),
            Self::Classes(metric) => metric.loss(score),
        }
    }

    /// The concordance or R² that has this [loss](Self::loss).
    pub fn with_loss(self, loss: f64) -> f64 {
        if self == Self::R2 { 1.0 - loss / (1.0 - loss).max(f64::EPSILON) } else { 1.0 - loss }
    }

    /// The name in a sentence.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Concordance => "concordance",
            Self::R2 => "R²",
            Self::Classes(metric) => metric.in_words(),
        }
    }
}

/// A [`Recipe`] for one kind of outcome, with every default decided. Fields mean what they do there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the recipe describes its fields")]
pub struct ResolvedRecipe {
    pub outcome: OutcomeKind,
    pub measure: Measure,
    /// The scale of the final model's features.
    pub scale: Scale,
    /// The scale that filters see. Standardising would erase the variances that some rely on.
    pub filter_scale: Scale,
    pub impute: Impute,
    pub encode: Encode,
    pub balance: Balance,
    /// The final model, unless a stage chooses or tunes one.
    pub model: Spec,
    /// Whether the recipe named that model, so that no stage may replace it.
    pub names_model: bool,
    pub size: Option<usize>,
    pub max_size: Option<usize>,
    pub include: Vec<String>,
    pub horizon: Option<f64>,
    /// The sensitivity or specificity that is wanted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aim: Option<Aim>,
    /// The threshold that meets it, once that has been set from some rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub threshold: Option<Threshold>,
    pub stages: Vec<ResolvedStage>,
}

/// A [`Stage`] with its defaults decided. `keep`, `inner` and `evaluations` may depend on the rows; an
/// [`Answer`](crate::Answer) holds the values that they took in the final run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the stage describes its fields")]
pub struct ResolvedStage {
    pub filter: Option<Spec>,
    pub keep: Option<Keep>,
    pub search: Option<Spec>,
    /// The model that scores subsets.
    pub model: Spec,
    /// Whether the method chooses that model from the data.
    pub chooses_model: bool,
    /// The scale of that model's features.
    pub scale: Scale,
    pub inner: Option<Cv>,
    pub size_weight: f64,
    pub evaluations: Option<usize>,
    pub iterations: Option<usize>,
    pub stop_at: Option<f64>,
    pub tune: BTreeMap<String, Vec<Setting>>,
    /// Parts that stood in for those asked for.
    pub substitutions: Vec<Substitution>,
}

/// A part that stood in for one that could not do the job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Substitution {
    /// A `filter` that chooses its own size `kept` too few features, and the rest were ranked `by` another.
    Padded { filter: Spec, kept: usize, by: Spec },
    /// A `model` gives no importances, so features were eliminated `by` those of another.
    Importances { model: Spec, by: Spec },
}

impl fmt::Display for Substitution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Padded { filter, kept, by } => {
                write!(
                    f,
                    "the filter {filter} kept only {kept}, so the remaining features were ranked by {by}"
                )
            }
            Self::Importances { model, by } => {
                write!(f, "{model} gives no importances, so features were eliminated by those of {by}")
            }
        }
    }
}

impl Recipe {
    /// Decides every default, given what each stage's method has `declared`.
    pub(crate) fn decide(
        &self,
        outcome: OutcomeKind,
        declared: &dyn Fn(&Spec) -> Option<Defaults>,
    ) -> ResolvedRecipe {
        let defaults = |stage: &Stage| stage.search.as_ref().and_then(declared).unwrap_or_default();
        let last = self.stages.last().map(defaults).unwrap_or_default();
        let searches = self.stages.iter().any(|stage| stage.search.is_some());
        let (measure, usual_model) = match outcome {
            OutcomeKind::Survival => (Measure::Concordance, "cox"),
            OutcomeKind::Number => (Measure::R2, "ridge"),
            OutcomeKind::Classes => (
                Measure::Classes(self.metric.or(last.metric).unwrap_or(Metric::Accuracy)),
                if searches { "knn" } else { "logistic" },
            ),
        };
        let of_stages = || self.stages.iter().rev().find_map(|stage| stage.model.clone());
        let model = self
            .model
            .clone()
            .or_else(of_stages)
            .or(last.model.filter(|_| outcome == OutcomeKind::Classes))
            .unwrap_or_else(|| Spec::new(usual_model));
        let stage = |stage: &Stage| ResolvedStage {
            filter: stage.filter.clone(),
            keep: stage.keep,
            search: stage.search.clone(),
            model: stage.model.as_ref().unwrap_or(&model).clone(),
            chooses_model: defaults(stage).chooses_model && stage.model.is_none() && self.model.is_none(),
            scale: self.scale.or(defaults(stage).scale).unwrap_or_default(),
            inner: stage.inner,
            size_weight: stage.size_weight.unwrap_or(USUAL_SIZE_WEIGHT),
            evaluations: stage.evaluations,
            iterations: stage.iterations,
            stop_at: stage.stop_at,
            tune: stage.tune.clone(),
            substitutions: Vec::new(),
        };
        let declared_scale = self.stages.iter().rev().find_map(|stage| defaults(stage).scale);
        ResolvedRecipe {
            outcome,
            measure,
            scale: self.scale.or(declared_scale).unwrap_or_default(),
            filter_scale: self.scale.unwrap_or(Scale::None),
            impute: self.impute,
            encode: self.encode,
            balance: self.balance,
            names_model: self.model.is_some(),
            size: self.size,
            max_size: self.max_size,
            include: self.include.clone(),
            horizon: self.horizon,
            aim: self.sensitivity.map(Aim::Sensitivity).or(self.specificity.map(Aim::Specificity)),
            threshold: None,
            stages: self.stages.iter().map(stage).collect(),
            model,
        }
    }
}

impl ResolvedRecipe {
    /// What searches optimise among classes.
    pub fn metric(&self) -> Metric {
        if let Measure::Classes(metric) = self.measure { metric } else { Metric::Accuracy }
    }

    /// How features are prepared for the final model.
    pub fn preparation(&self) -> Preparation {
        Preparation { scale: self.scale, impute: self.impute, encode: self.encode }
    }

    /// How features are prepared for filters.
    pub fn filter_preparation(&self) -> Preparation {
        Preparation { scale: self.filter_scale, ..self.preparation() }
    }

    /// The filter that ranks features one at a time against this outcome, where none is named.
    pub fn plain_filter(&self) -> Spec {
        Spec::new(match self.outcome {
            OutcomeKind::Classes => "anova",
            OutcomeKind::Number => "f-regression",
            OutcomeKind::Survival => "cox-score",
        })
    }

    /// The linear model that is fitted to all features for comparison.
    pub(crate) fn dense_model(&self) -> Spec {
        match self.outcome {
            OutcomeKind::Classes => Spec::new("logistic").with("weights", "balanced"),
            outcome => Recipe::default().decide(outcome, &|_| None).model,
        }
    }

    /// The parts of every stage that stood in for others.
    pub fn substitutions(&self) -> impl Iterator<Item = &Substitution> {
        self.stages.iter().flat_map(|stage| &stage.substitutions)
    }

    /// A stage that scores given features with the final model.
    pub(crate) fn plain_stage(&self) -> ResolvedStage {
        let recipe = Recipe { stages: vec![Stage::default()], ..Recipe::default() };
        let usual = recipe.decide(self.outcome, &|_| None).stages.remove(0);
        ResolvedStage { model: self.model.clone(), scale: self.scale, ..usual }
    }
}
