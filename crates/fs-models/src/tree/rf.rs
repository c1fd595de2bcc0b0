//! Random forest: trees on bootstrap samples, each node choosing among a few columns drawn at random.
//!
//! Breiman's trees cast one vote each. We average their leaves' shares, which is the same for pure leaves.

use fs_core::{Entry, Seed, Settings, WordOr};
use fs_data::{Folds, Samples};

use super::{COUNT, Ensemble, Forest};
use crate::model::require_classes;
use crate::{Abilities, Classifier, FitError, Model, Validator, Weights, Workload};

pub(crate) const ENTRY: Entry<dyn Model> = Entry {
    name: "rf",
    summary: "Random forest of Gini trees on bootstrap samples",
    citation: "Breiman (2001), Machine Learning 45(1), 5-32",
    reconstruction: false,
    params: RandomForest::PARAMS,
    build: |params| Ok(Box::new(RandomForest::from_params(params)?)),
};

fs_core::settings! {
    /// A random forest.
    pub struct RandomForest {
        /// number of trees
        trees: usize = 100 => 1..=100_000,
        /// columns tried at each split, or `sqrt` for the root of their number
        candidates: Option<usize> = "sqrt" => WordOr("sqrt", COUNT),
        /// most rows that a tree draws, or `all` for as many as there are
        draws: Option<usize> = "all" => WordOr("all", COUNT),
        /// from 10,000 rows, most bins of a column's values to cut between, or `all`
        bins: Option<usize> = 256 => WordOr("all", COUNT),
        /// most splits from the root to a leaf, or `none`
        depth: Option<usize> = "none" => WordOr("none", COUNT),
        /// fewest training rows in a leaf
        leaf: usize = 1 => 1..=1_000_000,
        /// `balanced` makes every class count the same; or `none`
        weights: Weights = "none" => Weights::NAMES,
    }
}

impl RandomForest {
    fn ensemble(&self) -> Ensemble {
        Ensemble {
            n_trees: self.trees,
            max_draws: Some(self.draws.unwrap_or(usize::MAX)),
            max_bins: self.bins,
            per_node: self.candidates,
            max_depth: self.depth.unwrap_or(usize::MAX),
            min_leaf: self.leaf,
            weights: self.weights,
        }
    }
}

impl Model for RandomForest {
    fn abilities(&self) -> Abilities {
        self.weights.abilities()
    }

    fn cost(&self, work: Workload) -> f64 {
        work.fits * self.trees as f64 * work.trained() * work.depth() * (3.0 + 0.22 * work.columns.sqrt())
    }

    fn fit(&self, train: &Samples, seed: Seed) -> Result<Box<dyn Classifier>, FitError> {
        require_classes(train)?;
        self.check()?;
        Ok(self.ensemble().fit(train, seed))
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
        self.ensemble().validator(self, samples, folds, seed)
    }
}
