//! How much the rows of each class count in a fit.

use fs_core::{Param, Params, SpecError};

/// The `weights` parameter of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Weights {
    /// Every row counts the same.
    None,
    /// Every class counts the same.
    Balanced,
}

impl Weights {
    pub(crate) const PARAM: Param =
        Param::new("weights", "none", "`balanced` makes every class count the same; or `none`");

    pub(crate) fn parse(params: &Params<'_>) -> Result<Self, SpecError> {
        params.choice("weights", &[("none", Self::None), ("balanced", Self::Balanced)])
    }

    /// The weight of one row of each class, from the classes' sizes. The rows' weights average 1.
    pub(crate) fn per_class(self, counts: &[usize]) -> Vec<f64> {
        let present = counts.iter().filter(|&&count| count > 0).count();
        let even_share = counts.iter().sum::<usize>() as f64 / present as f64;
        let weight = |&count: &usize| match self {
            Self::Balanced if count > 0 => even_share / count as f64,
            _ => 1.0,
        };
        counts.iter().map(weight).collect()
    }
}
