//! How much the rows of each class count in a fit.

use crate::Abilities;

/// How much the rows of each class count in a fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weights {
    /// Every row counts the same.
    None,
    /// Every class counts the same.
    Balanced,
}

impl Weights {
    pub(crate) const NAMES: [(&str, Self); 2] = [("none", Self::None), ("balanced", Self::Balanced)];

    /// The abilities of a classifier that has these weights, and importances.
    pub(crate) fn abilities(self) -> Abilities {
        Abilities { balances_classes: self == Self::Balanced, has_importances: true, ..Abilities::default() }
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
