//! An answer whose kind of outcome is known only when the program runs.

use fs_data::Dataset;
use serde::Serialize;

use super::{Answer, Request, select_for};
use crate::error::Result;
use crate::{Classes, Numbers, Panel, Survival, Toolbox, with_endpoint};

/// An [`Answer`] for any kind of outcome. [`each_answer!`](crate::each_answer) reaches the one inside.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum AnyAnswer {
    Classes(Answer<Classes>),
    Numbers(Answer<Numbers>),
    Survival(Answer<Survival>),
}

wraps!(AnyAnswer: Classes(Answer<Classes>), Numbers(Answer<Numbers>), Survival(Answer<Survival>));

/// Evaluates an expression with the [`Answer`] inside an [`AnyAnswer`], as in `each_answer!(&any, answer =>
/// answer.features.len())`.
#[macro_export]
macro_rules! each_answer {
    ($any:expr, $answer:ident => $body:expr) => {
        match $any {
            $crate::AnyAnswer::Classes($answer) => $body,
            $crate::AnyAnswer::Numbers($answer) => $body,
            $crate::AnyAnswer::Survival($answer) => $body,
        }
    };
}

/// [`select_for`] whichever outcome `data` have.
pub fn select_any(data: &Dataset, request: &Request, toolbox: &Toolbox) -> Result<(AnyAnswer, Panel)> {
    with_endpoint!(data.outcome().kind(), E => {
        select_for::<E>(data, request, toolbox).map(|(answer, panel)| (answer.into(), panel))
    })
}

impl AnyAnswer {
    /// Opens the contents of a `summary.json`.
    pub fn from_json(text: &str) -> Result<Self> {
        let summary = super::document::open(text)?;
        let damaged = |error: serde_json::Error| crate::stored::damaged("summary", &error);
        let outcome = serde_json::from_value(summary["outcome"].clone()).map_err(damaged)?;
        with_endpoint!(outcome, E => serde_json::from_value::<Answer<E>>(summary).map(Self::from).map_err(damaged))
    }

    /// A copy that is short enough to print.
    #[must_use]
    pub fn without_details(&self) -> Self {
        each_answer!(self, answer => answer.without_details().into())
    }
}
