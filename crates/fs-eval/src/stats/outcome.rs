//! What a test answers, and why it sometimes cannot.

use serde::{Deserialize, Serialize};

/// One of two samples, in the order given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    /// The first.
    First,
    /// The second.
    Second,
}

/// Which end of a scale is the good one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Better {
    /// As for accuracy.
    Higher,
    /// As for error.
    Lower,
}

/// The outcome of a two-sided test of two samples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The test's statistic.
    pub statistic: f64,
    /// The two-sided p-value.
    pub p_value: f64,
    /// The size of the difference, on the scale that the test names: positive if the first sample is higher.
    pub effect: f64,
}

impl Comparison {
    /// The side that is ahead, significantly or not; `None` if they are level.
    pub fn ahead(&self, better: Better) -> Option<Side> {
        let first_is_ahead = (self.effect > 0.0) == (better == Better::Higher);
        (self.effect != 0.0).then_some(if first_is_ahead { Side::First } else { Side::Second })
    }

    /// The side that is ahead, if the p-value is below `alpha`.
    pub fn winner(&self, better: Better, alpha: f64) -> Option<Side> {
        self.ahead(better).filter(|_| self.p_value < alpha)
    }
}

/// Why a statistic has no value. Each reads well after "undefined: ".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Undefined {
    /// A sample is empty, or too small for a variance.
    #[error("too few values")]
    TooFew,
    /// Paired samples differ in length.
    #[error("the samples are not paired")]
    Unpaired,
    /// A value is NaN or infinite, or so large that its square is.
    #[error("a value is not finite")]
    NotFinite,
    /// Nothing differs from what it is compared with.
    #[error("all values tie")]
    AllTied,
    /// There is a difference, but no spread to measure it against.
    #[error("no variance")]
    NoVariance,
    /// A significance level or a share of rows is not strictly between 0 and 1.
    #[error("a level or share is not between 0 and 1")]
    OutOfRange,
}
