//! Minimum redundancy, maximum relevance, as the quotient of F and correlation (FCQ).
//!
//! Each step takes the feature whose F, divided by its summed `|r|` with those already taken, is greatest;
//! that quotient is its score. The sum only grows, so a quotient from an earlier step is an upper bound, and
//! most features need never be compared with most of those taken.

use fs_core::simd::*;
use fs_core::{Entry, Settings, vectorized};
use fs_data::Samples;
use rayon::prelude::*;

use crate::anova::f_statistics;
use crate::blocks::ClassOrder;
use crate::moments::Moments;
use crate::ranking::{best_first, better_first, settled};
use crate::redundancy::{AT_ONCE, Taken};
use crate::{Filter, Ranked};

pub(crate) const ENTRY: Entry<dyn Filter> = Entry {
    name: "mrmr",
    summary: "one by one, the greatest F for the least correlation with those already taken",
    citation: "Ding and Peng (2005), Journal of Bioinformatics and Computational Biology 3(2), 185-205",
    reconstruction: false,
    params: Mrmr::PARAMS,
    build: |params| Ok(Box::new(Mrmr::from_params(params)?)),
};

/// Smaller correlations count as this, so that no quotient is infinite.
const LEAST_CORRELATION: f64 = 0.001;
/// A feature this closely correlated with all those taken is a copy of them, and waits for a later step.
const COPY_CORRELATION: f64 = 0.9999;
/// The most promising candidates are tried first, to set a bar that most others fail at a glance. They are
/// picked afresh after this many steps, before they can run out.
const FRONT_RUNNERS: usize = 64;
const STEPS_PER_FRONT: usize = 16;
const CANDIDATES_PER_TASK: usize = 512;

fs_core::settings! {
    /// Minimum redundancy, maximum relevance.
    pub struct Mrmr {
        /// features taken one by one; any more are ranked against those
        steps: usize = 2000 => 1..=1_000_000_000,
    }
}

impl Filter for Mrmr {
    fn rank(&self, samples: &Samples, keep: usize) -> Vec<Ranked> {
        assert_eq!(self.check(), Ok(()));
        let order = ClassOrder::new(samples);
        let moments = Moments::of_columns(samples.matrix(), &order);
        let relevance = f_statistics(samples, &order, &moments);
        let candidates = relevance.iter().enumerate().map(Candidate::new).collect();
        let mut picker =
            Picker { samples, candidates, taken: Taken::new(samples, &moments), front: Vec::new() };
        let mut ranking =
            Vec::from_iter(std::iter::from_fn(|| picker.take_next()).take(keep.min(self.steps)));
        if ranking.len() < keep {
            ranking.extend(picker.rank_the_rest());
            ranking.extend(
                best_first(samples, &relevance, keep).into_iter().filter(|ranked| ranked.score == 0.0),
            );
            ranking.truncate(keep);
        }
        // A copy is taken late and may score above the feature before it, but scores must never rise.
        for index in 1..ranking.len() {
            ranking[index].score = ranking[index].score.min(ranking[index - 1].score);
        }
        ranking
    }
}

struct Picker<'a> {
    samples: &'a Samples,
    /// One for each feature.
    candidates: Vec<Candidate>,
    taken: Taken<'a>,
    front: Vec<Ranked>,
}

impl Picker<'_> {
    /// Takes the best candidate. Which others were brought up to date on the way has no bearing on it.
    fn take_next(&mut self) -> Option<Ranked> {
        let bar = self.first_bar();
        let tasks = self.candidates.par_chunks_mut(CANDIDATES_PER_TASK);
        let bests = tasks.map_with(bar, |bar, candidates| best_hopeful(candidates, &self.taken, bar));
        let best = bests.flatten_iter().min_by(better_first)?;
        self.candidates[best.feature].bound = Candidate::OUT;
        self.taken.push(best.feature);
        Some(best)
    }

    /// The best score among the front runners.
    fn first_bar(&mut self) -> f64 {
        if self.taken.len().is_multiple_of(STEPS_PER_FRONT) {
            let promise = Vec::from_iter(self.candidates.iter().map(Candidate::promise));
            self.front = best_first(self.samples, &promise, FRONT_RUNNERS);
        }
        let mut bar = 0.0;
        for runner in &self.front {
            let candidate = &mut self.candidates[runner.feature];
            if candidate.bound >= bar {
                vectorized!(simd => candidate.catch_up(simd, &self.taken));
                bar = candidate.ranked().score.max(bar);
            }
        }
        bar
    }

    fn rank_the_rest(&mut self) -> Vec<Ranked> {
        let rest = self.candidates.par_iter_mut().filter(|candidate| candidate.bound != Candidate::OUT);
        let up_to_date = |candidate: &mut Candidate| {
            vectorized!(simd => candidate.catch_up(simd, &self.taken));
            candidate.ranked()
        };
        let mut ranking: Vec<Ranked> = rest.map(up_to_date).collect();
        ranking.sort_unstable_by(better_first);
        ranking
    }
}

/// Brings up to date the candidates that might reach `bar`, returns their best, and raises the bar to it.
fn best_hopeful(candidates: &mut [Candidate], taken: &Taken<'_>, bar: &mut f64) -> Option<Ranked> {
    // Listing them first, with no branch, lets the columns of several load at once.
    let (mut hopefuls, mut n_hopefuls) = ([0_u16; CANDIDATES_PER_TASK], 0);
    for (index, candidate) in candidates.iter().enumerate() {
        hopefuls[n_hopefuls] = index as u16;
        n_hopefuls += usize::from(candidate.bound >= *bar);
    }
    let hopefuls = hopefuls[..n_hopefuls].iter().map(|&index| usize::from(index));
    vectorized!(simd => for index in hopefuls.clone() {
        taken.fetch(simd, candidates[index].feature);
    });
    vectorized!(simd => for index in hopefuls.clone() {
        candidates[index].catch_up(simd, taken);
    });
    let contenders = hopefuls.map(|index| &candidates[index]).filter(|candidate| candidate.bound >= *bar);
    let best = contenders.map(Candidate::ranked).min_by(better_first)?;
    *bar = bar.max(best.score);
    Some(best)
}

struct Candidate {
    feature: usize,
    relevance: f64,
    /// The summed correlation with the first `compared` features taken.
    redundancy: f64,
    compared: usize,
    /// The quotient so far, or `OUT`.
    bound: f64,
}

impl Candidate {
    /// The bound of a feature that has been taken or has no relevance: below every bar.
    const OUT: f64 = -1.0;

    fn new((feature, &relevance): (usize, &f64)) -> Self {
        let relevance = settled(relevance);
        let bound = if relevance > 0.0 { relevance / LEAST_CORRELATION } else { Self::OUT };
        Self { feature, relevance, redundancy: 0.0, compared: 0, bound }
    }

    fn ranked(&self) -> Ranked {
        let is_copy = self.redundancy > COPY_CORRELATION * self.compared as f64;
        Ranked { feature: self.feature, score: if is_copy { 0.0 } else { self.bound } }
    }

    /// Relevance over mean correlation, which changes little from step to step.
    fn promise(&self) -> f64 {
        if self.compared == 0 { self.bound * LEAST_CORRELATION } else { self.bound * self.compared as f64 }
    }

    /// Meets every feature taken since the last time. Fetching the column costs more than comparing it, so
    /// stopping as soon as the quotient falls short would save nothing: it would only be fetched again sooner.
    #[inline(always)]
    fn catch_up<S: Simd>(&mut self, simd: S, taken: &Taken<'_>) {
        while self.compared < taken.len() {
            let n_new = (taken.len() - self.compared).min(AT_ONCE);
            for (place, correlation) in
                taken.correlations(simd, self.feature, self.compared).into_iter().enumerate()
            {
                self.redundancy += correlation.max(LEAST_CORRELATION) * f64::from(place < n_new);
            }
            self.compared += n_new;
        }
        self.bound = self.relevance / self.redundancy.max(LEAST_CORRELATION);
    }
}
