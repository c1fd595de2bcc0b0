//! The best candidate of a search, and when it improved.

use serde::{Deserialize, Serialize};

use super::cache::Key;
use crate::Subset;

/// A moment when the best fitness fell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Improvement {
    /// The evaluation that found it, counted from 1.
    pub evaluation: usize,
    /// The iteration that found it, counted from 1; the first population is 0.
    pub iteration: usize,
    /// The new best fitness.
    pub fitness: f64,
}

/// What an objective is shown: a subset or a point, according to the problem.
#[derive(Clone, Debug, Default)]
pub(crate) struct Candidate {
    pub subset: Subset,
    pub point: Vec<f64>,
    /// What stands for it in the cache, if it may be remembered.
    pub key: Option<Key>,
}

/// What a search has found so far. `best` and `fitness` mean nothing while the trace is empty.
#[derive(Default)]
pub(crate) struct Record {
    pub best: Candidate,
    pub fitness: f64,
    pub evaluations: usize,
    pub trace: Vec<Improvement>,
    /// Smaller subsets cannot be the answer.
    pub min_size: usize,
    /// Whether a tie goes to the smaller subset, and not to the earlier.
    pub prefer_fewer: bool,
}

impl Record {
    /// Takes note of an evaluation, and keeps its candidate if that is the best.
    pub fn note(&mut self, candidate: &Candidate, fitness: f64, iteration: usize) {
        self.evaluations += 1;
        let size = candidate.subset.features.len();
        if size < self.min_size {
            return;
        }
        if self.trace.is_empty() || comparable(fitness) < comparable(self.fitness) {
            self.fitness = fitness;
            self.best.clone_from(candidate);
            self.trace.push(Improvement { evaluation: self.evaluations, iteration, fitness });
        } else if self.prefer_fewer && fitness == self.fitness && size < self.best.subset.features.len() {
            self.best.clone_from(candidate);
        }
    }

    /// Whether some legal candidate has scored `target` or less.
    pub fn has_reached(&self, target: f64) -> bool {
        !self.trace.is_empty() && self.fitness <= target
    }
}

/// A fitness that `<` orders, with NaN after everything else.
pub(super) fn comparable(fitness: f64) -> f64 {
    if fitness.is_nan() { f64::INFINITY } else { fitness.clamp(f64::MIN, f64::MAX) }
}
