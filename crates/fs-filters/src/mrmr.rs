//! Minimum redundancy, maximum relevance, as the quotient of F and correlation (FCQ).
//!
//! Each step takes the feature whose F, divided by its summed `|r|` with those already taken, is greatest;
//! that quotient is its score. The sum only grows, so a quotient from an earlier step is an upper bound, and
//! most features need never be compared with most of those taken.

use std::cmp::Ordering;

use fs_core::simd::*;
use fs_core::{Entry, Param, vectorized};
use fs_data::Samples;
use rayon::prelude::*;

use crate::anova::f_statistics;
use crate::blocks::ClassOrder;
use crate::moments::Moments;
use crate::ranking::best_first;
use crate::redundancy::{Correlations, Directions};
use crate::{Filter, Ranked};

pub(crate) const ENTRY: Entry<dyn Filter> = Entry {
    name: "mrmr",
    summary: "one by one, the greatest F for the least correlation with those already taken",
    citation: "Ding and Peng (2005), Journal of Bioinformatics and Computational Biology 3(2), 185-205",
    reconstruction: false,
    params: &[Param::new("steps", "2000", "features taken one by one; any more are ranked against those")],
    build: |params| Ok(Box::new(Mrmr { steps: params.number("steps", 1..=1_000_000_000)? })),
};

/// Smaller correlations count as this, so that no quotient is infinite.
const LEAST_CORRELATION: f64 = 0.001;
/// A feature this closely correlated with all those taken is a copy of them, and waits for a later step.
const COPY_CORRELATION: f64 = 0.9999;
/// The most relevant candidates are searched first, to set a bar that most others fail at a glance.
const FRONT_RUNNERS: usize = 256;
const CANDIDATES_PER_TASK: usize = 512;

struct Mrmr {
    steps: usize,
}

impl Filter for Mrmr {
    fn rank(&self, samples: &Samples, keep: usize) -> Vec<Ranked> {
        let order = ClassOrder::new(samples);
        let moments = Moments::of_columns(samples.matrix(), &order);
        let by_relevance = best_first(samples, f_statistics(samples, &order, &moments), usize::MAX);
        let (relevant, useless) =
            by_relevance.split_at(by_relevance.partition_point(|ranked| ranked.score > 0.0));
        let mut candidates: Vec<Candidate> = relevant.iter().map(Candidate::new).collect();
        let mut taken = Taken { correlations: Correlations::new(samples, &moments), directions: Vec::new() };
        let mut ranking = Vec::new();
        while ranking.len() < keep.min(self.steps).min(relevant.len()) {
            let best = taken.best_of(&mut candidates);
            ranking.push(best.ranked());
            best.bound = Candidate::TAKEN;
            taken.directions.push(taken.correlations.directions(best.feature));
        }
        if ranking.len() < keep {
            candidates.retain(|candidate| candidate.bound != Candidate::TAKEN);
            candidates.par_iter_mut().for_each(|each| vectorized!(simd => taken.update(simd, each, 0.0)));
            candidates.sort_unstable_by(|a, b| b.against(a));
            ranking.extend(candidates.iter().map(Candidate::ranked).chain(useless.iter().copied()));
            ranking.truncate(keep);
        }
        // A copy that had to wait may beat the quotient of the feature that went ahead of it.
        for index in 1..ranking.len() {
            ranking[index].score = ranking[index].score.min(ranking[index - 1].score);
        }
        ranking
    }
}

struct Candidate {
    feature: usize,
    relevance: f64,
    /// The summed correlation with the first `compared` features taken.
    redundancy: f64,
    compared: usize,
    /// The quotient so far.
    bound: f64,
}

impl Candidate {
    const TAKEN: f64 = -1.0;

    fn new(&Ranked { feature, score }: &Ranked) -> Self {
        Self { feature, relevance: score, redundancy: 0.0, compared: 0, bound: score / LEAST_CORRELATION }
    }

    #[inline(always)]
    fn score(&self) -> f64 {
        if self.redundancy > COPY_CORRELATION * self.compared as f64 { 0.0 } else { self.bound }
    }

    fn ranked(&self) -> Ranked {
        Ranked { feature: self.feature, score: self.score() }
    }

    /// The better candidate is the greater.
    fn against(&self, other: &Self) -> Ordering {
        self.score().total_cmp(&other.score()).then(other.feature.cmp(&self.feature))
    }
}

/// The features taken so far.
struct Taken<'a> {
    correlations: Correlations<'a>,
    directions: Vec<Directions>,
}

impl Taken<'_> {
    fn best_of<'c>(&self, candidates: &'c mut [Candidate]) -> &'c mut Candidate {
        let (front, rest) =
            candidates.split_at_mut(candidates.len().min(FRONT_RUNNERS + self.directions.len()));
        let leader = vectorized!(simd => self.best_above(simd, front, 0.0)).expect("a candidate remains");
        let bar = leader.score();
        let challengers = rest.par_chunks_mut(CANDIDATES_PER_TASK);
        let challengers =
            challengers.filter_map(|some| vectorized!(simd => self.best_above(simd, some, bar)));
        challengers.chain([leader]).max_by(|a, b| a.against(b)).expect("the leader takes part")
    }

    /// The best of the candidates whose score reaches `bar`.
    #[inline(always)]
    fn best_above<'c, S: Simd>(
        &self,
        simd: S,
        candidates: &'c mut [Candidate],
        mut bar: f64,
    ) -> Option<&'c mut Candidate> {
        let mut best: Option<&mut Candidate> = None;
        for candidate in candidates {
            self.update(simd, candidate, bar);
            if candidate.bound >= bar
                && candidate.score() >= bar
                && best.as_ref().is_none_or(|best| candidate.against(best).is_gt())
            {
                bar = candidate.score();
                best = Some(candidate);
            }
        }
        best
    }

    /// Compares a candidate with the features that it has yet to meet, until it falls below `bar`.
    #[inline(always)]
    fn update<S: Simd>(&self, simd: S, candidate: &mut Candidate, bar: f64) {
        while candidate.bound >= bar && candidate.compared < self.directions.len() {
            let correlation =
                self.correlations.between(simd, candidate.feature, &self.directions[candidate.compared]);
            candidate.redundancy += correlation.max(LEAST_CORRELATION);
            candidate.compared += 1;
            candidate.bound = candidate.relevance / candidate.redundancy;
        }
    }
}
