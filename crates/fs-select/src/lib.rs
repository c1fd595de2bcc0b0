#![doc = include_str!("../README.md")]

pub mod answer;
mod assess;
mod auto;
mod calibration;
mod error;
mod fold;
mod held_out;
mod panel;
mod predictor;
mod recipe;
mod selection;
mod stage;
mod stored;
mod toolbox;

pub use answer::{Answer, Assess, Request, Source, select};
pub use assess::{Assessment, scoring_folds};
pub use error::SelectError;
pub use fold::FoldResult;
pub use fs_core::{Entry, Explain, OutcomeKind, Seed, Spec};
pub use fs_data::{Balance, Dataset, Encode, Folds, Impute, Outcome, Preparation, Scale, Table, View};
pub use fs_eval::{Confusion, Cv, Interval, Metric};
pub use held_out::{HeldOut, Performance};
pub use panel::{Drift, Filled, Panel, Predictions};
pub use predictor::Predictor;
pub use recipe::{
    Defaults, Keep, Measure, Preset, Recipe, RecipeSettings, ResolvedRecipe, ResolvedStage, Setting, Stage,
    Substitution,
};
pub use selection::Selection;
pub use stage::{Choice, Limits, SearchScore, Selector, Task, five_folds};
pub use toolbox::{Toolbox, Watcher};
