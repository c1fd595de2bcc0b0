//! Sequential floating forward selection: forward selection that may undo its earlier steps.
//!
//! As in mlxtend, a removal must beat the subset in hand as well as the best one of its size.

use super::forward::{plain_cost, select_sequentially};
use super::prelude::*;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "sffs",
    summary: "Sequential floating forward selection",
    citation: "Pudil, Novovicova and Kittler (1994), Pattern Recognition Letters 15(11), 1119-1125",
    reconstruction: false,
    params: Sffs::PARAMS,
    build: |params| Ok(Box::new(Sffs::from_params(params)?)),
};

/// A floating search is allowed this many times the evaluations of a plain one, far more than it tends to
/// use.
const FLOATING_ALLOWANCE: usize = 20;

fs_core::settings! {
    /// Sequential floating forward selection.
    pub struct Sffs {
        /// with no size limit, stop this many features past the best subset
        patience: usize = 3 => 1..=1_000_000,
    }
}

impl Optimizer for Sffs {
    fn run(&self, search: &mut Search<'_>, _: &mut Random) -> Result<(), Stop> {
        self.check()?;
        select_sequentially(search, self.patience, true)
    }

    fn natural_budget(&self, problem: &SubsetProblem) -> Option<usize> {
        Some(plain_cost(problem).saturating_mul(FLOATING_ALLOWANCE))
    }
}
