//! Correlation-based feature selection: a best-first search for the subset of greatest merit.
//!
//! The search and its last pass are those of Weka's `CfsSubsetEval` and `BestFirst`. Weka counts two
//! features that share nothing as wholly redundant, to keep out those with a single interval; we leave
//! those out beforehand, and keep Hall's definition.

use fs_core::Entry;
use fs_data::Samples;
use rayon::prelude::*;

use crate::discrete::{Discrete, PAIRS_PER_TASK};
use crate::{Filter, Ranked};

pub(crate) const ENTRY: Entry<dyn Filter> = Entry {
    name: "cfs",
    summary: "the subset most related to the class and least to itself; chooses its own size",
    citation: "Hall (1999), Correlation-based Feature Selection for Machine Learning, University of Waikato",
    reconstruction: false,
    params: &[],
    build: |_| Ok(Box::new(Cfs)),
};

/// The length of the queue, and the number of fruitless expansions that ends the search.
const PATIENCE: usize = 5;
/// The least rise in merit that makes a new best.
const LEAST_RISE: f64 = 1e-5;

/// Correlation-based feature selection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cfs;

impl Filter for Cfs {
    fn rank(&self, samples: &Samples, keep: usize) -> Vec<Ranked> {
        let discrete = Discrete::new(samples);
        let mut chosen = BestFirst::new(&discrete).best_subset();
        add_locally_predictive(&discrete, &mut chosen);
        discrete.answer(samples, chosen, keep)
    }

    fn chooses_size(&self) -> bool {
        true
    }
}

/// Adds, best first, each feature that shares no more with any chosen one than with the class.
fn add_locally_predictive(discrete: &Discrete, chosen: &mut Vec<usize>) {
    for place in 0..discrete.ranking.len() {
        let covers = |&member: &usize| {
            member == place || discrete.redundancy(member, place) > discrete.relevance(place)
        };
        if !chosen.iter().any(covers) {
            chosen.push(place);
        }
    }
}

#[derive(Clone, Default)]
struct Subset {
    /// Places in the ranking, ascending.
    members: Vec<usize>,
    sums: Sums,
}

#[derive(Clone, Copy, Default)]
struct Sums {
    relevance: f64,
    /// Over all ordered pairs of members; a member with itself counts 1.
    redundancy: f64,
    merit: f64,
}

impl Sums {
    /// The sums with one more member, which has this summed redundancy with the others.
    fn with(self, relevance: f64, redundancy: f64) -> Self {
        let (relevance, redundancy) = (self.relevance + relevance, self.redundancy + 1.0 + 2.0 * redundancy);
        Self { relevance, redundancy, merit: relevance / redundancy.sqrt() }
    }
}

impl Subset {
    fn with(&self, place: usize, sums: Sums) -> Self {
        let mut members = self.members.clone();
        members.insert(members.partition_point(|&member| member < place), place);
        Self { members, sums }
    }
}

struct BestFirst<'a> {
    discrete: &'a Discrete,
    /// The places in order of feature index, which is the order in which a subset is extended.
    by_index: Vec<usize>,
    /// For each feature that has been in an expanded subset, its redundancy with every feature.
    redundancies: Vec<Option<Vec<f64>>>,
}

impl<'a> BestFirst<'a> {
    fn new(discrete: &'a Discrete) -> Self {
        let mut by_index = Vec::from_iter(0..discrete.ranking.len());
        by_index.sort_unstable_by_key(|&place| discrete.ranking[place].feature);
        Self { discrete, redundancies: vec![None; by_index.len()], by_index }
    }

    fn best_subset(mut self) -> Vec<usize> {
        let (mut queue, mut best) = (vec![Subset::default()], Subset::default());
        let mut fruitless = 0;
        while fruitless < PATIENCE && !queue.is_empty() {
            let parent = queue.remove(0);
            let redundancies = self.summed_redundancies(&parent.members);
            fruitless += 1;
            for &place in self.by_index.iter().filter(|place| parent.members.binary_search(place).is_err()) {
                let sums = parent.sums.with(self.discrete.relevance(place), redundancies[place]);
                if sums.merit > best.sums.merit + LEAST_RISE {
                    (best, fruitless) = (parent.with(place, sums), 0);
                }
                let turn = queue.partition_point(|queued| queued.sums.merit >= sums.merit);
                if turn < PATIENCE {
                    queue.truncate(PATIENCE - 1);
                    queue.insert(turn, parent.with(place, sums));
                }
            }
        }
        best.members
    }

    /// Each feature's redundancy with all of `members`.
    fn summed_redundancies(&mut self, members: &[usize]) -> Vec<f64> {
        let mut sums = vec![0.0; self.by_index.len()];
        for &member in members {
            let redundancies = self.redundancies[member].get_or_insert_with(|| {
                let places = (0..sums.len()).into_par_iter().with_min_len(PAIRS_PER_TASK);
                places.map(|place| self.discrete.redundancy(member, place)).collect()
            });
            sums.iter_mut().zip(redundancies).for_each(|(sum, redundancy)| *sum += *redundancy);
        }
        sums
    }
}
