//! What an optimiser must supply.

use fs_core::{Remedy, SpecError};

use crate::{Encoding, Random, Search, SearchError, SubsetProblem};

/// A search strategy. It holds only its own idea: the budget, decoding, size limits, cache and best point
/// so far belong to the [`Search`] that it calls.
pub trait Optimizer: Send + Sync {
    /// Proposes candidates until `search` answers with [`Stop`], which `?` passes on.
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop>;

    /// How its positions become subsets.
    fn encoding(&self) -> Encoding {
        Encoding::THRESHOLD
    }

    /// Enough evaluations for a method that ends by itself to do so; `None` if it would go on for ever.
    fn natural_budget(&self, _problem: &SubsetProblem) -> Option<usize> {
        None
    }
}

/// The end of a search: the budget is spent, the target is reached, or something went wrong.
#[derive(Debug)]
pub struct Stop(pub(crate) Option<Box<SearchError>>);

impl Stop {
    pub(crate) const DONE: Self = Self(None);

    /// Declines a problem. `reason` is shown to the user.
    pub fn refuse(reason: impl Into<String>) -> Self {
        Self::failure(SearchError::Refused { cause: reason.into(), remedy: None })
    }

    /// Declines a problem, and says what to do about it.
    pub fn refuse_with(reason: impl Into<String>, remedy: impl Into<Remedy>) -> Self {
        Self::failure(SearchError::Refused { cause: reason.into(), remedy: Some(remedy.into()) })
    }

    pub(crate) fn failure(error: SearchError) -> Self {
        Self(Some(Box::new(error)))
    }
}

impl From<SpecError> for Stop {
    fn from(error: SpecError) -> Self {
        Self::failure(SearchError::Setting(error))
    }
}
