//! Decision trees and random forests. A tree is a forest of one that sees every row and column.

mod bins;
pub(crate) mod dt;
mod fitted;
mod gini;
mod grow;
mod histogram;
mod lanes;
mod loops;
mod memory;
mod ranks;
pub(crate) mod rf;
mod search;
mod short;
mod validate;

use std::ops::RangeInclusive;

use fs_core::{Seed, Settings};
use fs_data::{Folds, Samples};
use rayon::prelude::*;

use self::fitted::{Forest, Recorder};
use self::grow::{Grower, Training};
use self::ranks::Ranks;
use self::validate::TreeValidator;
use crate::weights::Weights;
use crate::{Classifier, Model, Refit, Validator};

/// The values that a count of splits, columns, rows or bins may take.
const COUNT: RangeInclusive<usize> = 1..=1_000_000_000;
/// Rows times trees that a thread grows at the least.
const ROWS_PER_TASK: usize = 4096;
/// From this many rows, a forest puts values into bins.
const TALL: usize = 10_000;

/// How to grow trees.
#[derive(Clone, Copy)]
struct Ensemble {
    n_trees: usize,
    /// If each tree draws its own rows, with replacement: the most that it draws.
    max_draws: Option<usize>,
    /// The most bins of values between which a tall table is cut.
    max_bins: Option<usize>,
    /// The most columns that a node tries; by default the root of their number.
    per_node: Option<usize>,
    max_depth: usize,
    min_leaf: usize,
    weights: Weights,
}

impl Ensemble {
    fn bins(&self, samples: &Samples) -> Option<usize> {
        self.max_bins.filter(|_| samples.n_rows() >= TALL)
    }

    fn candidates_per_node(&self, n_columns: usize) -> usize {
        self.per_node.map_or(n_columns.isqrt(), |limit| limit.min(n_columns))
    }

    fn fit(&self, train: &Samples, seed: Seed) -> Box<dyn Classifier> {
        let (ranks, columns) =
            (Ranks::new(train, self.bins(train)), Vec::from_iter(0..train.matrix().n_columns()));
        let training = Training::new(self, train, &[], seed);
        let grow = |grower: &mut Grower<'_, _>, tree: usize| {
            let mut recorder = Recorder::new(train.n_classes());
            grower.grow((&training, tree), &columns, None, (&mut recorder, None));
            recorder
        };
        let trees = (0..self.n_trees).into_par_iter().with_min_len(ROWS_PER_TASK / train.n_rows().max(1));
        let grown = trees.map_init(|| Grower::new(self, train, &ranks), grow).collect();
        Box::new(Forest::new(grown, columns.len(), train.n_classes()))
    }

    /// The validator of `model`, which grows these trees.
    fn validator<'a>(
        self,
        model: &'a (impl Model + Settings),
        samples: &'a Samples,
        folds: &'a Folds,
        seed: Seed,
    ) -> Box<dyn Validator + 'a> {
        // Bins depend on the rows that are ranked, so each fold must rank its own. A fit reports bad settings.
        if self.bins(samples).is_some() || model.check().is_err() {
            Box::new(Refit::new(model, samples, folds, seed))
        } else {
            Box::new(TreeValidator::new(self, samples, folds, seed))
        }
    }
}

/// Turns the summed shares of one row into probabilities, and returns the first class with the most.
fn conclude(votes: &mut [f32], n_trees: usize) -> usize {
    let winner = (1..votes.len()).fold(0, |best, next| if votes[next] > votes[best] { next } else { best });
    votes.iter_mut().for_each(|vote| *vote /= n_trees as f32);
    winner
}
