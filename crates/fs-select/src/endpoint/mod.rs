//! All that differs between classes, numbers and survival: the prediction, its loss and its summary. Everything
//! else in the crate is written once, over [`Endpoint`].

pub(crate) mod calibration;
mod classes;
pub(crate) mod compared;
pub(crate) mod decider;
pub(crate) mod estimate;
mod linear;
pub(crate) mod numbers;
pub(crate) mod prognosis;
mod risk_group;
pub(crate) mod survival;

use std::fmt::Debug;

pub use classes::Classes;
pub use estimate::{Estimate, Headline};
use fs_core::{OutcomeKind, Seed};
use fs_data::{Matrix, Samples};
use fs_eval::Confusion;
use fs_models::Model;
pub use numbers::{NumberScores, Numbers};
pub use risk_group::RiskGroup;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use survival::{RiskModel, Risks, Survival, SurvivalScores};

use crate::cohort::Calls;
use crate::error::Result;
use crate::subsets::{Splits, Validation};
use crate::{Assessment, Performance, ResolvedRecipe};

/// Plain data that a result file can hold.
pub trait Stored: Clone + Debug + PartialEq + Send + Sync + Serialize + DeserializeOwned {}

impl<T: Clone + Debug + PartialEq + Send + Sync + Serialize + DeserializeOwned> Stored for T {}

/// A kind of outcome, as a type.
pub trait Endpoint: Copy + Debug + Default + PartialEq + Send + Sync + 'static {
    /// The same kind, as a value.
    const KIND: OutcomeKind;
    /// A model fitted to prepared rows.
    type Fitted: Send + Sync;
    /// What it says of some rows.
    type Prediction: Clone + Debug + PartialEq + Send + Sync;
    /// The scores of held-out predictions.
    type Scores: Stored + Summary + Into<Scores>;

    /// Fits `model` to every column of `train`.
    fn fit(model: &dyn Model, train: &Samples, recipe: &ResolvedRecipe, seed: Seed) -> Result<Self::Fitted>;

    /// Predicts prepared rows.
    fn predict(fitted: &Self::Fitted, rows: &Matrix) -> Self::Prediction;

    /// A prediction, as the alignment of cohorts reads it.
    #[doc(hidden)]
    fn calls(prediction: Self::Prediction) -> Calls;

    /// A prediction that keeps its `own` calls, and ranks the rows as the `other` does.
    fn with_scores_of(own: Self::Prediction, _other: Self::Prediction) -> Self::Prediction {
        own
    }

    /// Training loss and accuracy after each epoch, for models that have epochs.
    fn history(_fitted: &Self::Fitted) -> &[(f32, f32)] {
        &[]
    }

    /// Does, once, the work that scoring any subset of columns shares.
    fn validation<'a>(splits: &'a Splits<'a>, model: &'a dyn Model) -> Result<Box<dyn Validation + 'a>>;

    /// The headline measure of held-out predictions: balanced accuracy, concordance or R².
    fn estimate(assessment: &Assessment<Self::Prediction>) -> Estimate;

    /// What `recipe` optimises, as a loss from 0 to 1.
    fn loss(assessment: &Assessment<Self::Prediction>, recipe: &ResolvedRecipe) -> f64 {
        recipe.measure.loss(Self::estimate(assessment).value)
    }

    /// The pooled confusion matrix, which has no classes for other outcomes.
    fn confusion(_assessment: &Assessment<Self::Prediction>) -> Confusion {
        Confusion::new(0)
    }

    /// Every score of held-out predictions.
    fn summary(assessment: &Assessment<Self::Prediction>, recipe: &ResolvedRecipe) -> Result<Self::Scores>;
}

/// Scores of which one is the headline.
pub trait Summary {
    /// That score, its interval, and what guessing would get.
    fn headline(&self) -> Headline;
}

/// The scores of any kind of outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Scores {
    Classes(Performance),
    Numbers(NumberScores),
    Survival(SurvivalScores),
}

impl Summary for Scores {
    fn headline(&self) -> Headline {
        match self {
            Self::Classes(scores) => scores.headline(),
            Self::Numbers(scores) => scores.headline(),
            Self::Survival(scores) => scores.headline(),
        }
    }
}

wraps!(Scores: Classes(Performance), Numbers(NumberScores), Survival(SurvivalScores));

/// Evaluates an expression with the [`Endpoint`] of an [`OutcomeKind`] as a type of the given name.
///
/// ```
/// use fs_select::{Endpoint, OutcomeKind, with_endpoint};
/// assert_eq!(with_endpoint!(OutcomeKind::Survival, E => E::KIND), OutcomeKind::Survival);
/// ```
#[macro_export]
macro_rules! with_endpoint {
    ($kind:expr, $endpoint:ident => $body:expr) => {
        match $kind {
            $crate::OutcomeKind::Classes => {
                type $endpoint = $crate::Classes;
                $body
            }
            $crate::OutcomeKind::Number => {
                type $endpoint = $crate::Numbers;
                $body
            }
            $crate::OutcomeKind::Survival => {
                type $endpoint = $crate::Survival;
                $body
            }
        }
    };
}
