//! CART: one unpruned tree of binary splits, each the one that removes the most Gini impurity.

use fs_core::{Entry, Seed, Settings, WordOr};
use fs_data::{Folds, Samples};

use super::{COUNT, Ensemble, Forest};
use crate::model::require_classes;
use crate::{Abilities, Classifier, FitError, Model, Validator, Weights, Workload};

pub(crate) const ENTRY: Entry<dyn Model> = Entry {
    name: "dt",
    summary: "Decision tree (CART), split by Gini impurity",
    citation: "Breiman, Friedman, Olshen and Stone (1984), Classification and Regression Trees",
    reconstruction: false,
    params: DecisionTree::PARAMS,
    build: |params| Ok(Box::new(DecisionTree::from_params(params)?)),
};

fs_core::settings! {
    /// One unpruned decision tree.
    pub struct DecisionTree {
        /// most splits from the root to a leaf, or `none`
        depth: Option<usize> = "none" => WordOr("none", COUNT),
        /// fewest training rows in a leaf
        leaf: usize = 1 => 1..=1_000_000,
        /// `balanced` makes every class count the same; or `none`
        weights: Weights = "none" => Weights::NAMES,
    }
}

impl DecisionTree {
    fn ensemble(&self) -> Ensemble {
        Ensemble {
            n_trees: 1,
            max_draws: None,
            max_bins: None,
            per_node: Some(usize::MAX),
            max_depth: self.depth.unwrap_or(usize::MAX),
            min_leaf: self.leaf,
            weights: self.weights,
        }
    }
}

impl Model for DecisionTree {
    fn abilities(&self) -> Abilities {
        self.weights.abilities()
    }

    fn cost(&self, work: Workload) -> f64 {
        work.fits * work.trained() * work.depth() * (5.0 + 0.01 * work.classes * work.columns)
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
