//! The fast correlation-based filter.
//!
//! Going down the features by symmetrical uncertainty with the class, each survivor removes every later one
//! that it predicts at least as well as that one predicts the class.

use fs_core::Entry;
use fs_data::Samples;
use rayon::prelude::*;

use crate::discrete::{Discrete, PAIRS_PER_TASK};
use crate::{Filter, Ranked};

pub(crate) const ENTRY: Entry<dyn Filter> = Entry {
    name: "fcbf",
    summary: "relevant features that no better one makes redundant; chooses its own size",
    citation: "Yu and Liu (2003), International Conference on Machine Learning, 856-863",
    reconstruction: false,
    params: &[],
    build: |_| Ok(Box::new(Fcbf)),
};

/// Weka's margin for "at least as well".
const MARGIN: f64 = 1e-8;

/// The fast correlation-based filter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fcbf;

impl Filter for Fcbf {
    fn rank(&self, samples: &Samples, keep: usize) -> Vec<Ranked> {
        let discrete = Discrete::new(samples);
        let mut survivors = Vec::from_iter(0..discrete.ranking.len());
        let mut chosen = Vec::new();
        while let Some((&best, rest)) = survivors.split_first()
            && chosen.len() < keep
        {
            chosen.push(best);
            let survives =
                |&place: &usize| discrete.redundancy(best, place) <= discrete.relevance(place) - MARGIN;
            survivors = rest.par_iter().with_min_len(PAIRS_PER_TASK).copied().filter(survives).collect();
        }
        discrete.answer(samples, chosen, keep)
    }

    fn chooses_size(&self) -> bool {
        true
    }
}
