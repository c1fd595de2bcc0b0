//! Random forest: trees on bootstrap samples, each node choosing among a few columns drawn at random.
//!
//! Breiman's trees cast one vote each. We average their leaves' shares, which is the same for pure leaves.

use fs_core::{Entry, Param};

use super::{DEPTH, Ensemble, LEAF, PerNode, count_or};
use crate::Model;
use crate::weights::Weights;

pub(crate) const ENTRY: Entry<dyn Model> = Entry {
    name: "rf",
    summary: "Random forest of Gini trees on bootstrap samples",
    citation: "Breiman (2001), Machine Learning 45(1), 5-32",
    reconstruction: false,
    params: &[
        Param::new("trees", "100", "number of trees"),
        Param::new(
            "candidates",
            "sqrt",
            "columns tried at each split, or `sqrt` for the root of their number",
        ),
        Param::new("draws", "all", "most rows that a tree draws, or `all` for as many as there are"),
        Param::new("bins", "512", "from 10,000 rows, most places to cut a column in a large node, or `all`"),
        DEPTH,
        LEAF,
        Weights::PARAM,
    ],
    build: |params| {
        Ok(Box::new(Ensemble {
            n_trees: params.number("trees", 1..=100_000)?,
            max_draws: Some(count_or(params, "draws", "all")?.unwrap_or(usize::MAX)),
            max_bins: count_or(params, "bins", "all")?,
            per_node: count_or(params, "candidates", "sqrt")?.map_or(PerNode::SquareRoot, PerNode::AtMost),
            ..Ensemble::single(params)?
        }))
    },
};
