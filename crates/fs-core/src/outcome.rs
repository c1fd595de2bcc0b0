//! The kinds of outcome that a method may handle.

use serde::{Deserialize, Serialize};

/// What is to be predicted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum OutcomeKind {
    /// One of a few classes, such as a diagnosis.
    #[default]
    Classes,
    /// A continuous quantity, such as a drug response.
    Number,
    /// The time to an event, which some patients have not had yet.
    Survival,
}

crate::words!(OutcomeKind, "outcome", Classes = "classes", Number = "number", Survival = "survival");
