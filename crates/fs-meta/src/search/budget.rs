//! How long a search goes on, and how far it has come.

use serde::{Deserialize, Serialize};

use crate::{SearchError, Stop};

/// An optimiser that spends this much without starting an iteration is taken never to start one.
const MAX_BEFORE_ITERATING: usize = 1_000_000;

/// How long a search goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Budget {
    /// Exactly this many requests for a fitness, remembered ones included. The fair way to compare methods.
    Evaluations(usize),
    /// The first population and then this many iterations, whatever each costs. A method that ends by itself
    /// has no iterations, and runs to its end.
    Iterations(usize),
}

/// What has been spent of a budget.
pub(super) struct Meter {
    budget: Budget,
    pub evaluations: usize,
    pub iteration: usize,
    /// Whether a fitness has met the target, which voids the rest of the budget.
    pub satisfied: bool,
}

impl Meter {
    pub fn new(budget: Budget) -> Result<Self, SearchError> {
        match budget {
            Budget::Evaluations(0) | Budget::Iterations(0) => Err(SearchError::NoBudget),
            _ => Ok(Self { budget, evaluations: 0, iteration: 0, satisfied: false }),
        }
    }

    pub fn next_iteration(&mut self) -> Result<(), Stop> {
        if self.budget == Budget::Iterations(self.iteration) || self.evaluations_left() == 0 {
            return Err(Stop::DONE);
        }
        self.iteration += 1;
        Ok(())
    }

    /// The share of the budget spent, when the first iteration is numbered `first`.
    pub fn progress(&self, first: usize) -> f32 {
        match self.budget {
            Budget::Evaluations(total) => self.evaluations as f32 / total as f32,
            Budget::Iterations(total) => (self.iteration + first).saturating_sub(1) as f32 / total as f32,
        }
    }

    pub fn counts_iterations(&self) -> bool {
        matches!(self.budget, Budget::Iterations(_))
    }

    pub fn evaluations_left(&self) -> usize {
        match self.budget {
            _ if self.satisfied => 0,
            Budget::Evaluations(total) => total - self.evaluations,
            Budget::Iterations(_) => usize::MAX,
        }
    }

    /// Refuses to go on with an optimiser that would never use up a budget of iterations.
    pub fn check_it_will_end(&self) -> Result<(), Stop> {
        if self.counts_iterations() && self.iteration == 0 && self.evaluations > MAX_BEFORE_ITERATING {
            return Err(Stop::refuse_with(
                "this optimiser does not count iterations",
                "give a budget in evaluations, or call `next_iteration` in its loop",
            ));
        }
        Ok(())
    }
}
