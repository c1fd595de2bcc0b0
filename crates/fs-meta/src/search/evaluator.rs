//! Keeps the books of a search: the budget, the best candidate and the trace.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::cache::{Cache, Key};
use super::scorer::Scorer;
use crate::{SearchError, Stop, Subset};

/// The most candidates held at once for other threads.
const MAX_SHARED: usize = 256;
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
}

/// Overwrites a candidate with the one of this index in a batch, and gives its key if it may be cached.
type Build<'a> = dyn FnMut(usize, &mut Candidate) -> Option<Key> + 'a;

/// What a search has found so far. `best` and `fitness` mean nothing while the trace is empty.
#[derive(Default)]
pub(crate) struct Record {
    pub best: Candidate,
    pub fitness: f64,
    pub evaluations: usize,
    pub trace: Vec<Improvement>,
}

pub(crate) struct Evaluator<'a> {
    pub cache: Option<Cache>,
    /// Smaller subsets cannot be the answer.
    pub min_size: usize,
    /// Whether a tie goes to the smaller subset, and not to the earlier.
    pub prefer_fewer: bool,
    scorer: Scorer<'a>,
    budget: Budget,
    stop_at: Option<f64>,
    iteration: usize,
    record: Record,
    candidates: Vec<Candidate>,
    fitnesses: Vec<f64>,
}

impl<'a> Evaluator<'a> {
    pub fn new(scorer: Scorer<'a>, budget: Budget, stop_at: Option<f64>) -> Result<Self, SearchError> {
        if matches!(budget, Budget::Evaluations(0) | Budget::Iterations(0)) {
            return Err(SearchError::NoBudget);
        }
        Ok(Self {
            cache: Some(Cache::default()),
            min_size: 0,
            prefer_fewer: false,
            scorer,
            budget,
            stop_at,
            iteration: 0,
            record: Record::default(),
            candidates: vec![Candidate::default()],
            fitnesses: Vec::new(),
        })
    }

    pub fn into_record(self) -> Result<Record, SearchError> {
        if self.record.trace.is_empty() {
            return Err(SearchError::Refused(
                "the optimiser ended before it scored a legal candidate".into(),
            ));
        }
        Ok(self.record)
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
            Budget::Evaluations(total) => self.record.evaluations as f32 / total as f32,
            Budget::Iterations(total) => (self.iteration + first).saturating_sub(1) as f32 / total as f32,
        }
    }

    pub fn counts_iterations(&self) -> bool {
        matches!(self.budget, Budget::Iterations(_))
    }

    pub fn evaluations_left(&self) -> usize {
        let reached = |target| !self.record.trace.is_empty() && self.record.fitness <= target;
        match self.budget {
            _ if self.stop_at.is_some_and(reached) => 0,
            Budget::Evaluations(total) => total - self.record.evaluations,
            Budget::Iterations(_) => usize::MAX,
        }
    }

    /// Scores a batch in order, as far as the budget goes, and returns fitnesses that are never NaN.
    pub fn score(&mut self, count: usize, build: &mut Build<'_>) -> Result<&[f64], Stop> {
        if self.counts_iterations() && self.iteration == 0 && self.record.evaluations > MAX_BEFORE_ITERATING {
            return Err(Stop::refuse(
                "this optimiser does not count iterations\n\
                 help: give a budget in evaluations, or call `next_iteration` in its loop",
            ));
        }
        self.fitnesses.clear();
        while self.fitnesses.len() < count {
            let next = self.fitnesses.len();
            match (count - next).min(self.evaluations_left()).min(MAX_SHARED) {
                0 => return Err(Stop::DONE),
                batch if self.scorer.should_share(batch) => self.score_together(next..next + batch, build)?,
                _ => self.score_one(next, build)?,
            }
        }
        Ok(&self.fitnesses)
    }

    fn score_one(&mut self, index: usize, build: &mut Build<'_>) -> Result<(), Stop> {
        let key = build(index, &mut self.candidates[0]);
        let fitness = match self.recall(key) {
            Some(fitness) => fitness,
            None => {
                let fitness = self.scorer.score(&self.candidates[0]).ok_or_else(aborted)?;
                self.remember(key, fitness);
                fitness
            }
        };
        self.book(0, fitness);
        Ok(())
    }

    /// Books the same results in the same order as [`Self::score_one`] would.
    fn score_together(&mut self, batch: Range<usize>, build: &mut Build<'_>) -> Result<(), Stop> {
        if self.candidates.len() < batch.len() {
            self.candidates.resize_with(batch.len(), Candidate::default);
        }
        let keys: Vec<_> = batch.zip(&mut self.candidates).map(|(index, slot)| build(index, slot)).collect();
        let mut known: Vec<_> = keys.iter().map(|&key| self.recall(key)).collect();
        let first_alike = |slot: usize| match keys[slot] {
            Some(_) if self.cache.is_some() => keys.iter().position(|key| *key == keys[slot]).unwrap_or(slot),
            _ => slot,
        };
        let firsts: Vec<_> = (0..keys.len()).map(first_alike).collect();
        let new: Vec<_> =
            (0..keys.len()).filter(|&slot| known[slot].is_none() && firsts[slot] == slot).collect();

        let candidates: Vec<_> = new.iter().map(|&slot| &self.candidates[slot]).collect();
        let fitnesses = self.scorer.score_together(&candidates).ok_or_else(aborted)?;
        for (slot, fitness) in new.into_iter().zip(fitnesses) {
            known[slot] = Some(fitness);
            self.remember(keys[slot], fitness);
        }
        for (slot, first) in firsts.into_iter().enumerate() {
            if self.evaluations_left() > 0 {
                self.book(slot, known[first].expect("each candidate was recalled or scored"));
            }
        }
        Ok(())
    }

    fn recall(&self, key: Option<Key>) -> Option<f64> {
        self.cache.as_ref()?.get(key?)
    }

    fn remember(&mut self, key: Option<Key>, fitness: f64) {
        if let (Some(cache), Some(key)) = (&mut self.cache, key) {
            cache.insert(key, fitness);
        }
    }

    /// Counts the evaluation of the candidate in `slot`, and keeps it if it is the best.
    fn book(&mut self, slot: usize, fitness: f64) {
        let (record, candidate) = (&mut self.record, &self.candidates[slot]);
        record.evaluations += 1;
        self.fitnesses.push(comparable(fitness));
        let size = candidate.subset.features.len();
        if size < self.min_size {
            return;
        }
        if record.trace.is_empty() || comparable(fitness) < comparable(record.fitness) {
            record.fitness = fitness;
            record.best.clone_from(candidate);
            record.trace.push(Improvement {
                evaluation: record.evaluations,
                iteration: self.iteration,
                fitness,
            });
        } else if self.prefer_fewer && fitness == record.fitness && size < record.best.subset.features.len() {
            record.best.clone_from(candidate);
        }
    }
}

/// A fitness that `<` orders, with NaN after everything else.
fn comparable(fitness: f64) -> f64 {
    if fitness.is_nan() { f64::INFINITY } else { fitness.clamp(f64::MIN, f64::MAX) }
}

fn aborted() -> Stop {
    Stop::failure(SearchError::Aborted)
}
