//! What a model declares about itself, so that callers need not know it by name.

use fs_core::OutcomeKind;

/// What a model can do with its present settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Abilities {
    /// The outcome that it predicts.
    pub outcome: OutcomeKind,
    /// Whether every class counts the same in a fit, however rare it is.
    pub balances_classes: bool,
    /// Whether a fit tells how much each column matters.
    pub has_importances: bool,
    /// Whether covariates are spared the penalty that other columns bear.
    pub frees_covariates: bool,
}

/// The size of the job of scoring one subset over all folds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Workload {
    /// The number of folds.
    pub fits: f64,
    /// The rows that they predict in all.
    pub held_out: f64,
    /// The rows that are split.
    pub rows: f64,
    /// The columns of the subset.
    pub columns: f64,
    /// The number of classes.
    pub classes: f64,
}

impl Workload {
    /// The rows that one fold trains on.
    pub fn trained(&self) -> f64 {
        self.rows - self.held_out / self.fits
    }

    /// The depth of a balanced tree on those rows.
    pub(crate) fn depth(&self) -> f64 {
        f64::from((self.trained() as u64).max(2).ilog2())
    }
}
