#![doc = include_str!("../README.md")]

/// Implements `From` for each variant that wraps one type.
macro_rules! wraps {
    ($enum:ty: $($variant:ident($inner:ty)),+) => {
        $(impl From<$inner> for $enum {
            fn from(inner: $inner) -> Self {
                Self::$variant(inner)
            }
        })+
    };
}

mod adjust;
pub mod answer;
mod assess;
mod assessment;
mod auto;
mod batches;
mod cohort;
mod credited;
mod endpoint;
mod error;
mod fold;
mod held_out;
mod operating_point;
mod panel;
mod predictor;
mod ranking;
mod recipe;
mod selection;
mod stage;
mod stored;
mod subsets;
mod toolbox;
pub mod validate;

pub use answer::{
    Answer, AnyAnswer, Assess, Reportable, Request, Source, choose, select, select_any, select_for,
};
pub use assess::scoring_folds;
pub use assessment::{Assessment, FoldResult};
pub use batches::{Batches, Comparison};
pub use cohort::Align;
pub use endpoint::{
    Classes, Endpoint, Estimate, Headline, NumberScores, Numbers, RiskGroup, Risks, Scores, Stored, Summary,
    Survival, SurvivalScores,
};
pub use error::SelectError;
pub use fs_core::{Entry, Explain, OutcomeKind, Remedy, Seed, Spec};
pub use fs_data::{Balance, Dataset, Encode, Folds, Impute, Outcome, Preparation, Scale, Table, View};
pub use fs_eval::{Confusion, Cv, Interval, Intervals, Metric, PredictiveValues, Rate};
pub use held_out::{HeldOut, Performance};
pub use ndarray;
pub use operating_point::{Aim, LEAST_EVIDENCE, Threshold};
pub use panel::{Drift, Filled, Panel, Predictions, Prognosis, formula};
pub use predictor::Predictor;
pub use recipe::{
    Defaults, Keep, Measure, Preset, Recipe, RecipeSettings, ResolvedRecipe, ResolvedStage, Setting, Stage,
    Substitution, check_share,
};
pub use selection::Selection;
pub use stage::{Choice, Limits, SearchScore, Selector, Task, five_folds};
pub use toolbox::{Toolbox, Watcher};
