//! CART: one unpruned tree of binary splits, each the one that removes the most Gini impurity.

use fs_core::Entry;

use super::{DEPTH, Ensemble, LEAF};
use crate::Model;
use crate::weights::Weights;

pub(crate) const ENTRY: Entry<dyn Model> = Entry {
    name: "dt",
    summary: "Decision tree (CART), split by Gini impurity",
    citation: "Breiman, Friedman, Olshen and Stone (1984), Classification and Regression Trees",
    reconstruction: false,
    params: &[DEPTH, LEAF, Weights::PARAM],
    build: |params| Ok(Box::new(Ensemble::single(params)?)),
};
