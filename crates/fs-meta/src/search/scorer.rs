//! Calls the objective, on several threads when that pays.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Candidate;

/// Scores a candidate, or answers `None` to abort the search.
pub(crate) type SendScore<'a> = Box<dyn FnMut(&Candidate) -> Option<f64> + Send + 'a>;

/// Below this, handing a candidate to another core costs about as much as scoring it.
const SLOW_EVALUATION: Duration = Duration::from_micros(3);
/// Below this, a batch is over before other threads wake.
const SLOW_BATCH: Duration = Duration::from_micros(150);
/// The clock is read once in this many evaluations.
const TIMING_PERIOD: usize = 64;

/// How many teams exist in this process. When there is one for each thread, sharing work gains nothing.
static TEAMS: AtomicUsize = AtomicUsize::new(0);

pub(crate) enum Scorer<'a> {
    /// An objective that must stay on the calling thread.
    Alone(&'a mut dyn FnMut(&Candidate) -> Option<f64>),
    Team(Team<'a>),
}

impl<'a> Scorer<'a> {
    /// A scorer that calls `hire` once for each thread that it uses.
    pub fn team(hire: &'a dyn Fn() -> SendScore<'a>, may_score_ahead: bool) -> Self {
        let workers = vec![hire()];
        TEAMS.fetch_add(1, Relaxed);
        Self::Team(Team { hire, may_score_ahead, workers, calls: 0, timings: [Duration::ZERO; 2] })
    }

    pub fn score(&mut self, candidate: &Candidate) -> Option<f64> {
        match self {
            Self::Alone(score) => score(candidate),
            Self::Team(team) => team.score(candidate),
        }
    }

    /// Whether `count` candidates are better scored together than one by one.
    pub fn should_share(&self, count: usize) -> bool {
        let Self::Team(team) = self else { return false };
        let cost = team.cost();
        count > 1
            && cost >= SLOW_EVALUATION
            && cost.saturating_mul(count as u32) >= SLOW_BATCH
            && TEAMS.load(Relaxed) < rayon::current_num_threads()
    }

    /// How many threads may score candidates ahead of need: one, unless an evaluation outlasts `overhead`.
    pub fn threads_for_guesses(&self, overhead: Duration) -> usize {
        match self {
            Self::Team(team) if team.may_score_ahead && team.cost() >= overhead => {
                (rayon::current_num_threads() / TEAMS.load(Relaxed)).max(1)
            }
            _ => 1,
        }
    }

    /// The fitness of each candidate; `None` if the search was aborted.
    pub fn score_together(&mut self, candidates: &[&Candidate]) -> Option<Vec<f64>> {
        match self {
            Self::Team(team) if candidates.len() > 1 => team.score_together(candidates),
            _ => candidates.iter().map(|candidate| self.score(candidate)).collect(),
        }
    }
}

/// A worker for each thread, hired when first needed.
pub(crate) struct Team<'a> {
    hire: &'a dyn Fn() -> SendScore<'a>,
    may_score_ahead: bool,
    workers: Vec<SendScore<'a>>,
    calls: usize,
    /// What an evaluation took, the last two times that it was measured.
    timings: [Duration; 2],
}

impl Team<'_> {
    /// The lesser of two timings, so that one cold or interrupted call misleads nobody.
    fn cost(&self) -> Duration {
        self.timings[0].min(self.timings[1])
    }

    fn score(&mut self, candidate: &Candidate) -> Option<f64> {
        let start = (self.calls < 2 || self.calls.is_multiple_of(TIMING_PERIOD)).then(Instant::now);
        self.calls += 1;
        let fitness = self.workers[0](candidate);
        if let Some(start) = start {
            self.timings = [start.elapsed(), self.timings[0]];
        }
        fitness
    }

    fn score_together(&mut self, candidates: &[&Candidate]) -> Option<Vec<f64>> {
        let threads = rayon::current_num_threads().min(candidates.len());
        if self.workers.len() < threads {
            self.workers.resize_with(threads, self.hire);
        }
        let next = AtomicUsize::new(0);
        let work = |worker: &mut SendScore<'_>| {
            let (start, mut scored) = (Instant::now(), Vec::new());
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(candidate) = candidates.get(index) else { return Some((scored, start.elapsed())) };
                scored.push((index, worker(candidate)?));
            }
        };
        let shares = self.workers[..threads].par_iter_mut().map(work).collect::<Option<Vec<_>>>()?;

        let mut fitnesses = vec![f64::NAN; candidates.len()];
        let mut busy = Duration::ZERO;
        for (scored, elapsed) in shares {
            scored.into_iter().for_each(|(index, fitness)| fitnesses[index] = fitness);
            busy += elapsed;
        }
        self.timings = [busy / candidates.len() as u32, self.timings[0]];
        Some(fitnesses)
    }
}

impl Drop for Team<'_> {
    fn drop(&mut self) {
        TEAMS.fetch_sub(1, Relaxed);
    }
}
