//! Why a search gave no answer.

/// Why a search gave no answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// The problem has no features, or no variables.
    #[error("there is nothing to search\nhelp: give at least one feature or variable")]
    Empty,
    /// The least size exceeds the number of features.
    #[error("{wanted} features were asked for, but there are only {available}\nhelp: ask for fewer")]
    TooFewFeatures {
        /// The least size.
        wanted: usize,
        /// The number of features.
        available: usize,
    },
    /// The size limits leave no size.
    #[error("no subset has at least {min} and at most {max} features\nhelp: raise the size limit")]
    NoLegalSize {
        /// The least size.
        min: usize,
        /// The greatest size.
        max: usize,
    },
    /// More features are forced in than a subset may hold.
    #[error(
        "{forced} features are forced in, but a subset may hold only {max}\n\
         help: raise the size limit, which counts them"
    )]
    TooManyForced {
        /// The number forced in.
        forced: usize,
        /// The greatest size.
        max: usize,
    },
    /// A feature that is forced in does not exist.
    #[error("feature {feature} is forced in, but there are only {available}\nhelp: count them from 0")]
    UnknownFeature {
        /// Its index.
        feature: usize,
        /// The number of features.
        available: usize,
    },
    /// The list of choices with this index is empty.
    #[error("choice {0} has no values to choose from\nhelp: give it at least one")]
    EmptyChoice(usize),
    /// The range of the variable with this index is backwards or not finite.
    #[error("variable {0} has no usable range\nhelp: give finite bounds, the lower one first")]
    BadRange(usize),
    /// The budget allows no evaluation.
    #[error("the budget is zero\nhelp: allow at least one evaluation")]
    NoBudget,
    /// The optimiser cannot work on this problem or within this budget, and says why.
    #[error("{0}")]
    Refused(String),
    /// The objective asked to stop.
    #[error("the search was interrupted")]
    Aborted,
}
