//! The features that say something about the class once discretised, and how much any two share.

use fs_core::vectorized;
use fs_data::Samples;
use rayon::prelude::*;

use crate::blocks::ClassOrder;
use crate::contingency::Contingency;
use crate::entropy::Entropy;
use crate::information_gain::InformationGain;
use crate::levels::{Levels, is_category};
use crate::ranking::better_first;
use crate::{Filter, Ranked, mdl};

/// Up to this many levels, intersecting bit sets is faster than counting row by row.
const MOST_LEVELS_AS_BITS: usize = 8;
/// The fewest comparisons that are worth handing to another thread.
pub(crate) const PAIRS_PER_TASK: usize = 256;

/// The relevant features. They are known by their place in `ranking`.
pub(crate) struct Discrete {
    /// Features by their symmetrical uncertainty with the class, which is positive; best first.
    pub ranking: Vec<Ranked>,
    variables: Vec<Variable>,
    entropy: Entropy,
}

impl Discrete {
    pub fn new(samples: &Samples) -> Self {
        let order = ClassOrder::new(samples);
        let entropy = Entropy::new(order.n_rows());
        let cuts = mdl::cuts(samples.matrix(), &order, &entropy);
        let classes = Variable::new(Levels::of_classes(&order), &entropy);
        let if_relevant = |feature: usize| {
            let variable = Variable::new(levels(samples, feature, &cuts)?, &entropy);
            let score = variable.uncertainty(&classes, &entropy);
            (score > 0.0).then_some((Ranked { feature, score }, variable))
        };
        let mut relevant: Vec<_> =
            (0..samples.n_features()).into_par_iter().filter_map(if_relevant).collect();
        relevant.sort_unstable_by(|a, b| better_first(&a.0, &b.0));
        let (ranking, variables) = relevant.into_iter().unzip();
        Self { ranking, variables, entropy }
    }

    /// The symmetrical uncertainty of a feature with the class.
    pub fn relevance(&self, place: usize) -> f64 {
        self.ranking[place].score
    }

    /// The symmetrical uncertainty of two features.
    pub fn redundancy(&self, place: usize, other: usize) -> f64 {
        self.variables[place].uncertainty(&self.variables[other], &self.entropy)
    }

    /// The best `keep` of the `chosen` places. If none was chosen, as when no cut pays for itself, the feature
    /// that came nearest stands in with a score of 0.
    pub fn answer(&self, samples: &Samples, mut chosen: Vec<usize>, keep: usize) -> Vec<Ranked> {
        if chosen.is_empty() {
            let nearest = InformationGain { as_ratio: false }.rank(samples, keep.min(1));
            return nearest.into_iter().map(|ranked| Ranked { score: 0.0, ..ranked }).collect();
        }
        chosen.sort_unstable();
        chosen.into_iter().take(keep).map(|place| self.ranking[place]).collect()
    }
}

/// A feature's levels, unless it is a number with no cut.
fn levels(samples: &Samples, feature: usize, cuts: &[Vec<f32>]) -> Option<Levels> {
    if is_category(samples, feature) {
        return Some(Levels::of_category(samples, feature));
    }
    let column = samples.columns_of(feature).start;
    let (values, cuts) = (samples.matrix().column(column), &cuts[column]);
    let intervals = values.iter().map(|&value| cuts.partition_point(|&cut| cut < value));
    (!cuts.is_empty()).then(|| Levels::from_codes(intervals, cuts.len() + 1))
}

struct Variable {
    levels: Levels,
    total_entropy: f64,
    /// If there are few levels, each one's rows as a bit set.
    members: Option<Vec<Vec<u64>>>,
}

impl Variable {
    fn new(levels: Levels, entropy: &Entropy) -> Self {
        let members = (levels.counts.len() <= MOST_LEVELS_AS_BITS).then(|| {
            let mut members = vec![vec![0; levels.of_rows.len().div_ceil(64)]; levels.counts.len()];
            for (row, &level) in levels.of_rows.iter().enumerate() {
                members[level as usize][row / 64] |= 1 << (row % 64);
            }
            members
        });
        Self { total_entropy: entropy.total(&levels.counts), levels, members }
    }

    /// Symmetrical uncertainty: the information shared, over the mean of the two entropies.
    fn uncertainty(&self, other: &Self, entropy: &Entropy) -> f64 {
        let apart = self.total_entropy + other.total_entropy;
        let shared = if let (Some(ours), Some(theirs)) = (&self.members, &other.members) {
            let cells = vectorized!(_simd => terms_of_intersections(ours, theirs, entropy));
            apart - (entropy.term(self.levels.of_rows.len()) - cells)
        } else {
            entropy.shared(&Contingency::new(&self.levels, &other.levels))
        };
        if shared > 0.0 { 2.0 * shared / apart } else { 0.0 }
    }
}

#[inline(always)]
fn terms_of_intersections(ours: &[Vec<u64>], theirs: &[Vec<u64>], entropy: &Entropy) -> f64 {
    let mut sum = 0.0;
    for our_level in ours {
        for their_level in theirs {
            let mut count = 0;
            for (our_rows, their_rows) in our_level.iter().zip(their_level) {
                count += (our_rows & their_rows).count_ones() as usize;
            }
            sum += entropy.term(count);
        }
    }
    sum
}
