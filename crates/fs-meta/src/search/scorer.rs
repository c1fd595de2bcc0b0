//! Calls the objective, on several threads when there are several candidates.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::Candidate;

/// Scores a candidate, or answers `None` to abort the search.
pub(crate) type SendScore<'a> = Box<dyn FnMut(&Candidate) -> Option<f64> + Send + 'a>;
type Hire<'a> = &'a (dyn Fn() -> SendScore<'a> + Sync);

pub(crate) enum Scorer<'a> {
    /// An objective that must stay on the calling thread.
    Alone(&'a mut dyn FnMut(&Candidate) -> Option<f64>),
    /// A worker for each thread, hired when it first has a candidate to score.
    Team { hire: Hire<'a>, workers: Vec<Option<SendScore<'a>>> },
}

impl<'a> Scorer<'a> {
    /// A scorer that calls `hire` once for each thread that it uses.
    pub fn team(hire: Hire<'a>) -> Self {
        Self::Team { hire, workers: (0..rayon::current_num_threads()).map(|_| None).collect() }
    }

    pub fn score(&mut self, candidate: &Candidate) -> Option<f64> {
        match self {
            Self::Alone(score) => score(candidate),
            Self::Team { hire, workers } => workers[0].get_or_insert_with(hire)(candidate),
        }
    }

    /// Whether other threads may help.
    pub fn can_share(&self) -> bool {
        matches!(self, Self::Team { workers, .. } if workers.len() > 1)
    }

    /// The fitness of each candidate; `None` if the search was aborted.
    pub fn score_together(&mut self, candidates: &[&Candidate]) -> Option<Vec<f64>> {
        let Self::Team { hire, workers } = self else {
            return candidates.iter().map(|candidate| self.score(candidate)).collect();
        };
        let (next, threads) = (AtomicUsize::new(0), workers.len().min(candidates.len()));
        let work = |worker: &mut Option<SendScore<'a>>| {
            let mut scored = Vec::new();
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(candidate) = candidates.get(index) else { return Some(scored) };
                scored.push((index, worker.get_or_insert_with(*hire)(candidate)?));
            }
        };
        let shares = workers[..threads].par_iter_mut().map(work).collect::<Option<Vec<_>>>()?;
        let mut fitnesses = vec![f64::NAN; candidates.len()];
        shares.into_iter().flatten().for_each(|(index, fitness)| fitnesses[index] = fitness);
        Some(fitnesses)
    }
}
