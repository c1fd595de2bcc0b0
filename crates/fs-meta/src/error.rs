//! Why a search gave no answer.

use fs_core::{Explain, Remedy, SpecError};

/// Why a search gave no answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SearchError {
    /// The problem has no features, or no variables.
    Empty,
    /// The least size exceeds the number of features.
    TooFewFeatures {
        /// The least size.
        wanted: usize,
        /// The number of features.
        available: usize,
    },
    /// The size limits leave no size.
    NoLegalSize {
        /// The least size.
        min: usize,
        /// The greatest size.
        max: usize,
    },
    /// More features are forced in than a subset may hold.
    TooManyForced {
        /// The number forced in.
        forced: usize,
        /// The greatest size.
        max: usize,
    },
    /// A feature that is forced in does not exist.
    UnknownFeature {
        /// Its index.
        feature: usize,
        /// The number of features.
        available: usize,
    },
    /// The list of choices with this index is empty.
    EmptyChoice(usize),
    /// The range of the variable with this index is backwards or not finite.
    BadRange(usize),
    /// The budget allows no evaluation.
    NoBudget,
    /// The optimiser cannot work on this problem or within this budget, and says why.
    Refused {
        /// What is wrong.
        cause: String,
        /// What to do about it.
        remedy: Option<Remedy>,
    },
    /// A field of the optimiser has a value that it cannot take.
    Setting(SpecError),
    /// The objective asked to stop.
    Aborted,
}

impl Explain for SearchError {
    fn cause(&self) -> String {
        match self {
            Self::Empty => "there is nothing to search".into(),
            Self::TooFewFeatures { wanted, available } => {
                format!("{wanted} features were asked for, but there are only {available}")
            }
            Self::NoLegalSize { min, max } => {
                format!("no subset has at least {min} and at most {max} features")
            }
            Self::TooManyForced { forced, max } => {
                format!("{forced} features are forced in, but a subset may hold only {max}")
            }
            Self::UnknownFeature { feature, available } => {
                format!("feature {feature} is forced in, but there are only {available}")
            }
            Self::EmptyChoice(index) => format!("choice {index} has no values to choose from"),
            Self::BadRange(index) => format!("variable {index} has no usable range"),
            Self::NoBudget => "the budget is zero".into(),
            Self::Refused { cause, .. } => cause.clone(),
            Self::Setting(error) => error.cause(),
            Self::Aborted => "the search was interrupted".into(),
        }
    }

    fn remedy(&self) -> Option<Remedy> {
        Some(match self {
            Self::Empty => "give at least one feature or variable".into(),
            Self::TooFewFeatures { .. } => "ask for fewer".into(),
            Self::NoLegalSize { .. } => "raise the size limit".into(),
            Self::TooManyForced { .. } => "raise the size limit, which counts them".into(),
            Self::UnknownFeature { .. } => "count them from 0".into(),
            Self::EmptyChoice(_) => "give it at least one".into(),
            Self::BadRange(_) => "give finite bounds, the lower one first".into(),
            Self::NoBudget => "allow at least one evaluation".into(),
            Self::Refused { remedy, .. } => remedy.clone()?,
            Self::Setting(error) => error.remedy()?,
            Self::Aborted => return None,
        })
    }
}

fs_core::explained_error!(SearchError);
