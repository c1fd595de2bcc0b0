//! The search for a point in a box, as callers see it.

use std::ops::RangeInclusive;

use fs_core::Seed;
use serde::{Deserialize, Serialize};

use crate::encoding::Decoder;
use crate::search::{Candidate, Evaluator, Scorer, SendScore};
use crate::{Budget, Improvement, Optimizer, Search, SearchError};

/// Real variables, each within a range. Optimisers move in single precision, so expect seven digits.
#[derive(Clone, Debug, PartialEq)]
pub struct ContinuousProblem {
    /// The range of each variable.
    pub ranges: Vec<RangeInclusive<f64>>,
    /// Ends the search as soon as a fitness is this low.
    pub stop_at: Option<f64>,
}

/// The best point that a search scored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Minimum {
    /// The value of each variable.
    pub point: Vec<f64>,
    /// What the objective said of it.
    pub fitness: f64,
    /// How many points were scored.
    pub evaluations: usize,
    /// Each time that the best fitness fell.
    pub trace: Vec<Improvement>,
}

impl ContinuousProblem {
    /// One variable for each range.
    pub fn new(ranges: impl IntoIterator<Item = RangeInclusive<f64>>) -> Self {
        Self { ranges: ranges.into_iter().collect(), stop_at: None }
    }

    /// Searches for the point of least fitness; NaN is worst. Each generation is scored on
    /// rayon's threads, which does not change the result.
    pub fn minimize(
        &self,
        optimizer: &dyn Optimizer,
        objective: impl Fn(&[f64]) -> f64 + Sync,
        budget: Budget,
        seed: Seed,
    ) -> Result<Minimum, SearchError> {
        let hire = || -> SendScore<'_> { Box::new(|candidate| Some(objective(&candidate.point))) };
        self.solve(optimizer, Evaluator::new(Scorer::team(&hire), budget, self.stop_at)?, seed)
    }

    /// As [`minimize`](Self::minimize), for a closure that must stay on this thread. It returns an `f64`,
    /// or an `Option<f64>` where `None` ends the search with [`SearchError::Aborted`].
    pub fn minimize_serial<Fitness: Into<Option<f64>>>(
        &self,
        optimizer: &dyn Optimizer,
        mut objective: impl FnMut(&[f64]) -> Fitness,
        budget: Budget,
        seed: Seed,
    ) -> Result<Minimum, SearchError> {
        let mut score = |candidate: &Candidate| objective(&candidate.point).into();
        self.solve(optimizer, Evaluator::new(Scorer::Alone(&mut score), budget, self.stop_at)?, seed)
    }

    fn solve(
        &self,
        optimizer: &dyn Optimizer,
        evaluator: Evaluator<'_>,
        seed: Seed,
    ) -> Result<Minimum, SearchError> {
        if self.ranges.is_empty() {
            return Err(SearchError::Empty);
        }
        let unusable =
            |range: &RangeInclusive<f64>| range.is_empty() || !(range.end() - range.start()).is_finite();
        if let Some(variable) = self.ranges.iter().position(unusable) {
            return Err(SearchError::BadRange(variable));
        }
        let decoder = Decoder::for_points(&self.ranges, optimizer.encoding());
        let record = Search::run(optimizer, evaluator, decoder, seed)?;
        Ok(Minimum {
            point: record.best.point,
            fitness: record.fitness,
            evaluations: record.evaluations,
            trace: record.trace,
        })
    }
}
