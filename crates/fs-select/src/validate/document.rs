//! The contents of `validation.json`.

use fs_core::{OutcomeKind, Spec};
use fs_eval::{PredictiveValues, Rate};
use serde::Serialize;

use super::{Calibration, Distribution, Overlap, Tested};
use crate::answer::{AddedValue, ClassCurves, GroupCurve};
use crate::{Aim, Scores};

/// Raised when the layout changes.
pub(super) const FORMAT: u64 = 1;

/// How a fixed panel did on new patients. Scores are fractions.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Validation {
    /// The version of this layout.
    pub format: u64,
    /// The version of genesift that made it.
    pub genesift: String,
    /// What was predicted.
    pub outcome: OutcomeKind,
    /// The name of the new data.
    pub data: String,
    /// The column that held the outcome in training.
    pub label: String,
    /// The panel's features.
    pub features: Vec<String>,
    /// How many of the first of those are covariates.
    pub covariates: usize,
    /// What its threshold was set for, if for anything.
    pub operating_point: Option<OperatingPoint>,
    /// Its model.
    pub model: Spec,
    /// Whether the new cohort was mapped onto the training scale first.
    pub is_aligned: bool,
    /// The scores, and how many were tested.
    #[serde(flatten)]
    pub tested: Tested,
    /// How many samples had no outcome to compare with.
    pub without_outcome: usize,
    /// The samples that training had too; `None` if the panel is too old to tell.
    pub in_training: Option<Overlap>,
    /// What cross-validation had promised, if the panel was assessed.
    pub held_out: Option<Scores>,
    /// The panel against its covariates alone, in a linear model that is fitted to this cohort.
    pub added_value: Option<AddedValue>,
    /// For survival, that of one standard deviation of the risk that the covariates do not explain, adjusted for them.
    pub adjusted_hazard_ratio: Option<Rate>,
    /// At the prevalence that was asked for.
    pub predictive_values: Option<PredictiveValues>,
    /// Of the positive class, the event or the number; with no positive class, of every class.
    pub calibration: Vec<Calibration>,
    /// The column that parts the samples into `subgroups`.
    pub by: Option<String>,
    /// The scores of each.
    pub subgroups: Vec<Subgroup>,
    /// The outcome and the first 50 features, in both cohorts.
    pub characteristics: Vec<Characteristic>,
    /// What the figures show.
    pub curves: Curves,
    /// Reasons not to trust the result.
    pub warnings: Vec<String>,
    /// What the reader decided, as the caller words it.
    pub notes: Vec<String>,
}

/// A sample is called `positive` if its score is above the `threshold`, which was set for the `aim`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[expect(missing_docs, reason = "described above")]
pub struct OperatingPoint {
    pub aim: Aim,
    pub positive: String,
    pub threshold: f64,
}

/// The samples that share a value of one column.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Subgroup {
    /// That value.
    pub name: String,
    /// For survival, how many of their patients had the event.
    pub events: Option<usize>,
    /// Their scores.
    #[serde(flatten)]
    pub tested: Tested,
    /// Their mean prediction and what was observed, where the whole has one [`Calibration`].
    pub means: Option<[f64; 2]>,
}

/// One thing that was measured in both cohorts.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Characteristic {
    /// Its name.
    pub name: String,
    /// `None` if the panel is too old to remember.
    pub training: Option<Distribution>,
    /// Among the samples that were tested, before any alignment.
    pub new: Distribution,
}

/// The figures of each kind of outcome.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Curves {
    /// For the positive class, or with none for all `classes`, each against the rest.
    Classes { classes: Vec<ClassCurves> },
    /// The `points` are each sample's predicted and observed number.
    Numbers { points: Vec<[f64; 2]> },
    /// The panel's `risk_groups`, counted at round `times`. They were fixed in advance, so the usual test holds.
    Survival { risk_groups: Vec<GroupCurve>, times: Vec<f64>, log_rank_p: Option<f64> },
}
