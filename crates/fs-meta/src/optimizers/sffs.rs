//! Sequential floating forward selection: forward selection that may undo its earlier steps.
//!
//! As in mlxtend, a removal must beat the subset in hand as well as the best one of its size.

use super::forward::Sequential;
use super::prelude::*;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "sffs",
    summary: "Sequential floating forward selection",
    citation: "Pudil, Novovicova and Kittler (1994), Pattern Recognition Letters 15(11), 1119-1125",
    reconstruction: false,
    params: &[Sequential::PATIENCE],
    build: |params| Sequential::build(params, true),
};
