//! Gets fitnesses from the cache or the objective, and charges them to the budget.

use std::ops::Range;

use super::budget::Meter;
use super::cache::Cache;
use super::record::{Candidate, Record, comparable};
use super::scorer::Scorer;
use crate::{Budget, SearchError, Stop};

/// The most candidates held at once for other threads.
const MAX_SHARED: usize = 256;

/// Overwrites a candidate with the one of this index in a batch.
type Build<'a> = dyn FnMut(usize, &mut Candidate) + 'a;

pub(crate) struct Evaluator<'a> {
    pub record: Record,
    /// Whether fitnesses are remembered.
    pub caching: bool,
    pub(super) meter: Meter,
    scorer: Scorer<'a>,
    cache: Cache,
    stop_at: Option<f64>,
    candidates: Vec<Candidate>,
    fitnesses: Vec<f64>,
}

impl<'a> Evaluator<'a> {
    pub fn new(scorer: Scorer<'a>, budget: Budget, stop_at: Option<f64>) -> Result<Self, SearchError> {
        Ok(Self {
            record: Record::default(),
            caching: true,
            meter: Meter::new(budget)?,
            scorer,
            cache: Cache::default(),
            stop_at,
            candidates: vec![Candidate::default()],
            fitnesses: Vec::new(),
        })
    }

    /// Scores a batch in order, as far as the budget goes, and returns fitnesses that are never NaN.
    pub(super) fn score(&mut self, count: usize, build: &mut Build<'_>) -> Result<&[f64], Stop> {
        self.meter.check_it_will_end()?;
        self.fitnesses.clear();
        while self.fitnesses.len() < count {
            let next = self.fitnesses.len();
            match (count - next).min(self.meter.evaluations_left()).min(MAX_SHARED) {
                0 => return Err(Stop::DONE),
                batch @ 2.. if self.scorer.can_share() => self.score_together(next..next + batch, build)?,
                _ => self.score_one(next, build)?,
            }
        }
        Ok(&self.fitnesses)
    }

    fn score_one(&mut self, index: usize, build: &mut Build<'_>) -> Result<(), Stop> {
        self.fill_slot(0, index, build);
        let candidate = &self.candidates[0];
        let fitness = match self.cache.get(candidate.key) {
            Some(fitness) => fitness,
            None => {
                let fitness = self.scorer.score(candidate).ok_or_else(aborted)?;
                self.cache.insert(candidate.key, fitness);
                fitness
            }
        };
        self.book(0, fitness);
        Ok(())
    }

    /// Books the same results in the same order as [`Self::score_one`] would.
    fn score_together(&mut self, batch: Range<usize>, build: &mut Build<'_>) -> Result<(), Stop> {
        let count = batch.len();
        self.candidates.resize_with(count.max(self.candidates.len()), Candidate::default);
        for (slot, index) in batch.enumerate() {
            self.fill_slot(slot, index, build);
        }
        let fitnesses = recall_or_score(&self.candidates[..count], &mut self.cache, &mut self.scorer)?;
        for (slot, fitness) in fitnesses.into_iter().enumerate() {
            if !self.meter.satisfied {
                self.book(slot, fitness);
            }
        }
        Ok(())
    }

    fn fill_slot(&mut self, slot: usize, index: usize, build: &mut Build<'_>) {
        let candidate = &mut self.candidates[slot];
        build(index, candidate);
        if !self.caching {
            candidate.key = None;
        }
    }

    /// Counts the evaluation of the candidate in `slot`.
    fn book(&mut self, slot: usize, fitness: f64) {
        self.record.note(&self.candidates[slot], fitness, self.meter.iteration);
        self.meter.evaluations += 1;
        self.meter.satisfied = self.stop_at.is_some_and(|target| self.record.has_reached(target));
        self.fitnesses.push(comparable(fitness));
    }
}

/// The fitness of each candidate. Those not in the cache are scored together, and repeats only once.
fn recall_or_score(
    candidates: &[Candidate],
    cache: &mut Cache,
    scorer: &mut Scorer<'_>,
) -> Result<Vec<f64>, Stop> {
    let mut fitnesses = vec![f64::NAN; candidates.len()];
    let mut new: Vec<&Candidate> = Vec::new();
    // Pairs of a candidate's index and its index in `new`.
    let mut awaited = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        let is_repeat_of = |earlier: &&Candidate| candidate.key.is_some() && earlier.key == candidate.key;
        if let Some(fitness) = cache.get(candidate.key) {
            fitnesses[index] = fitness;
        } else if let Some(earlier) = new.iter().position(is_repeat_of) {
            awaited.push((index, earlier));
        } else {
            awaited.push((index, new.len()));
            new.push(candidate);
        }
    }
    let scored = scorer.score_together(&new).ok_or_else(aborted)?;
    for (index, place) in awaited {
        fitnesses[index] = scored[place];
        cache.insert(candidates[index].key, scored[place]);
    }
    Ok(fitnesses)
}

fn aborted() -> Stop {
    Stop::failure(SearchError::Aborted)
}
