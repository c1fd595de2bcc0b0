//! The search for a subset, as callers see it.

use fs_core::Seed;
use serde::{Deserialize, Serialize};

use crate::encoding::Decoder;
use crate::search::{Candidate, Evaluator, Scorer, SendScore};
use crate::{Budget, Improvement, Objective, Optimizer, Search, SearchError, SubsetSpace};

/// Which subsets may be chosen. The limits hold by construction, not by a penalty.
#[derive(Clone, Debug, PartialEq)]
pub struct SubsetProblem {
    /// The number of features to choose from.
    pub n_features: usize,
    /// The least size, forced features included. A subset is never empty, even if this is 0.
    pub min_size: usize,
    /// The greatest size, forced features included. It may exceed the number of features.
    pub max_size: usize,
    /// Features that every subset holds.
    pub forced: Vec<usize>,
    /// The lengths of lists, such as a model's settings, from each of which one value is picked as well.
    pub choices: Vec<usize>,
    /// Ends the search as soon as a fitness is this low.
    pub stop_at: Option<f64>,
    /// Whether a subset's fitness may be remembered. Turn it off for a noisy objective.
    pub cache: bool,
}

/// The best subset that a search scored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Solution {
    /// Its features, ascending.
    pub features: Vec<usize>,
    /// The index picked in each list of choices.
    pub choices: Vec<usize>,
    /// What the objective said of it.
    pub fitness: f64,
    /// How many fitnesses were asked for, remembered ones included.
    pub evaluations: usize,
    /// Each time that the best fitness fell.
    pub trace: Vec<Improvement>,
}

impl SubsetProblem {
    /// Any non-empty subset of `n_features`.
    pub fn new(n_features: usize) -> Self {
        Self {
            n_features,
            min_size: 1,
            max_size: n_features,
            forced: Vec::new(),
            choices: Vec::new(),
            stop_at: None,
            cache: true,
        }
    }

    /// Only subsets of exactly `size` features.
    #[must_use]
    pub fn exactly(self, size: usize) -> Self {
        Self { min_size: size, max_size: size, ..self }
    }

    /// Only subsets of at most `max_size` features.
    #[must_use]
    pub fn at_most(self, max_size: usize) -> Self {
        Self { max_size, ..self }
    }

    /// Searches for the subset of least fitness. Each generation is scored on
    /// rayon's threads, which does not change the result.
    pub fn minimize(
        &self,
        optimizer: &dyn Optimizer,
        objective: &dyn Objective,
        budget: Budget,
        seed: Seed,
    ) -> Result<Solution, SearchError> {
        let hire = || -> SendScore<'_> {
            let mut worker = objective.worker();
            Box::new(move |Candidate { subset, .. }| {
                (!objective.aborted()).then(|| worker(&subset.features, &subset.choices))
            })
        };
        self.solve(optimizer, Scorer::team(&hire), budget, seed)
    }

    /// As [`minimize`](Self::minimize), for a closure that must stay on this thread. It returns an `f64`,
    /// or an `Option<f64>` where `None` ends the search with [`SearchError::Aborted`].
    pub fn minimize_serial<Fitness: Into<Option<f64>>>(
        &self,
        optimizer: &dyn Optimizer,
        mut objective: impl FnMut(&[usize], &[usize]) -> Fitness,
        budget: Budget,
        seed: Seed,
    ) -> Result<Solution, SearchError> {
        let mut score = |Candidate { subset, .. }: &_| objective(&subset.features, &subset.choices).into();
        self.solve(optimizer, Scorer::Alone(&mut score), budget, seed)
    }

    fn solve(
        &self,
        optimizer: &dyn Optimizer,
        scorer: Scorer<'_>,
        budget: Budget,
        seed: Seed,
    ) -> Result<Solution, SearchError> {
        let space = SubsetSpace::new(self)?;
        let budget = match (budget, optimizer.natural_budget(self)) {
            (Budget::Iterations(_), Some(evaluations)) => Budget::Evaluations(evaluations),
            _ => budget,
        };
        let mut evaluator = Evaluator::new(scorer, budget, self.stop_at)?;
        evaluator.record.min_size = space.n_forced() + space.min_size();
        evaluator.caching = self.cache;
        let decoder = Decoder::for_subsets(space, optimizer.encoding(), seed)?;
        let record = Search::run(optimizer, evaluator, decoder, seed)?;
        Ok(Solution {
            features: record.best.subset.features,
            choices: record.best.subset.choices,
            fitness: record.fitness,
            evaluations: record.evaluations,
            trace: record.trace,
        })
    }
}
