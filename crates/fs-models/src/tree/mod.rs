//! Decision trees and random forests. A tree is a forest of one that sees every row and column.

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
mod validate;

use fs_core::{Param, Params, Seed, SpecError};
use fs_data::{Folds, Samples};
use rayon::prelude::*;

use self::fitted::{Forest, Recorder};
use self::grow::{Grower, Training};
use self::ranks::Ranks;
use self::validate::TreeValidator;
use crate::weights::Weights;
use crate::{Classifier, FitError, Model, Refit, Validator};

const DEPTH: Param = Param::new("depth", "none", "most splits from the root to a leaf, or `none`");
const LEAF: Param = Param::new("leaf", "1", "fewest training rows in a leaf");

/// Rows times trees that a thread grows at the least.
const ROWS_PER_TASK: usize = 4096;
/// From this many rows, a forest puts values into bins.
const TALL: usize = 10_000;

/// How to grow trees.
struct Ensemble {
    n_trees: usize,
    /// If each tree draws its own rows, with replacement: the most that it draws.
    max_draws: Option<usize>,
    /// The most bins of values between which a large node of a tall table is cut.
    max_bins: Option<usize>,
    per_node: PerNode,
    max_depth: usize,
    min_leaf: usize,
    weights: Weights,
}

/// How many columns a node tries.
#[derive(Clone, Copy)]
enum PerNode {
    SquareRoot,
    AtMost(usize),
}

impl Ensemble {
    /// One tree, with the parameters that both models share.
    fn single(params: &Params<'_>) -> Result<Self, SpecError> {
        Ok(Self {
            n_trees: 1,
            max_draws: None,
            max_bins: None,
            per_node: PerNode::AtMost(usize::MAX),
            max_depth: count_or(params, "depth", "none")?.unwrap_or(usize::MAX),
            min_leaf: params.number("leaf", 1..=1_000_000)?,
            weights: Weights::parse(params)?,
        })
    }

    fn bins(&self, samples: &Samples) -> Option<usize> {
        self.max_bins.filter(|_| samples.n_rows() >= TALL)
    }

    fn candidates_per_node(&self, n_columns: usize) -> usize {
        match self.per_node {
            PerNode::SquareRoot => n_columns.isqrt(),
            PerNode::AtMost(limit) => limit.min(n_columns),
        }
    }
}

/// A parameter that is a positive whole number, or else `word`.
fn count_or(params: &Params<'_>, name: &str, word: &str) -> Result<Option<usize>, SpecError> {
    let invalid = |_| params.invalid(name, &format!("a whole number from 1, or `{word}`"));
    (params.text(name) != word).then(|| params.number(name, 1..=usize::MAX).map_err(invalid)).transpose()
}

impl Model for Ensemble {
    fn fit(&self, train: &Samples, seed: Seed) -> Result<Box<dyn Classifier>, FitError> {
        let (ranks, columns) = (Ranks::new(train.matrix()), Vec::from_iter(0..train.matrix().n_columns()));
        let training = Training::new(self, train, &[], seed);
        let grow = |grower: &mut Grower<'_, _>, tree: usize| {
            let mut recorder = Recorder::new(train.n_classes());
            grower.grow((&training, tree), &columns, None, (&mut recorder, None));
            recorder
        };
        let trees = (0..self.n_trees).into_par_iter().with_min_len(ROWS_PER_TASK / train.n_rows().max(1));
        let grown = trees.map_init(|| Grower::new(self, train, &ranks), grow).collect();
        Ok(Box::new(Forest::new(grown, columns.len(), train.n_classes())))
    }

    fn load(&self, saved: &serde_json::Value) -> Result<Box<dyn Classifier>, serde_json::Error> {
        Ok(Box::new(Forest::load(saved)?))
    }

    fn validator<'a>(
        &'a self,
        samples: &'a Samples,
        folds: &'a Folds,
        seed: Seed,
    ) -> Box<dyn Validator + 'a> {
        // Bins depend on the rows that are ranked, so each fold must rank its own.
        if self.bins(samples).is_some() {
            Box::new(Refit::new(self, samples, folds, seed))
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
