#![doc = include_str!("../README.md")]

mod anova;
mod blocks;
mod cfs;
mod chi2;
mod contingency;
mod correlation;
mod discrete;
mod entropy;
mod fcbf;
mod gini;
mod information_gain;
mod levels;
mod mdl;
mod moderated;
mod moments;
mod mrmr;
mod neighbours;
mod ranking;
mod redundancy;
mod regression;
mod relief;
mod sorting;
mod split;

pub use anova::Anova;
pub use cfs::Cfs;
pub use chi2::ChiSquared;
pub use correlation::{ClassScale, Correlation};
pub use fcbf::Fcbf;
pub use fs_core::{Entry, OutcomeKind, Param, Params, Registry, Settings, Spec, SpecError};
pub use fs_data::{Matrix, Outcome, Samples, Survival};
pub use gini::Gini;
pub use information_gain::InformationGain;
pub use moderated::ModeratedF;
pub use mrmr::Mrmr;
pub use ndarray;
use ndarray::Array1;
pub use regression::{CoxScore, FRegression};
pub use relief::Relief;

/// A way to rank features without fitting a classifier.
pub trait Filter: Send + Sync {
    /// The `keep` best features, best first, or all of them if there are fewer.
    ///
    /// Scores are finite and never rise along the list. Ties go to the lower index, except that a constant
    /// feature comes after every other.
    ///
    /// # Panics
    /// If the filter does not [handle](Self::handles) the outcome, or its fields fail [`Settings::check`].
    fn rank(&self, samples: &Samples, keep: usize) -> Vec<Ranked>;

    /// Each feature's score, in the features' own order; NaN for one that the filter would not keep.
    fn scores(&self, samples: &Samples) -> Array1<f64> {
        let mut scores = Array1::from_elem(samples.n_features(), f64::NAN);
        self.rank(samples, samples.n_features())
            .iter()
            .for_each(|ranked| scores[ranked.feature] = ranked.score);
        scores
    }

    /// Whether it can rank features against this kind of outcome. By default only classes.
    fn handles(&self, outcome: OutcomeKind) -> bool {
        outcome == OutcomeKind::Classes
    }

    /// Roughly the nanoseconds that it spends on each value of a table with so many `rows`.
    fn cost_per_value(&self, _rows: f64) -> f64 {
        3.0
    }

    /// Whether the filter decides how many features are worth keeping. If so, `keep` is only an upper
    /// limit: [`rank`](Self::rank) may return fewer features, though never none.
    fn chooses_size(&self) -> bool {
        false
    }
}

/// A feature and what a filter thinks of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranked {
    /// The feature's index in the samples.
    pub feature: usize,
    /// Its score, in the filter's own units. Higher is better.
    pub score: f64,
}

/// Every built-in filter.
pub fn registry() -> Registry<dyn Filter> {
    Registry::new(
        "filter",
        [
            anova::ENTRY,
            moderated::ENTRY,
            correlation::ENTRY,
            information_gain::GAIN,
            information_gain::GAIN_RATIO,
            gini::ENTRY,
            chi2::ENTRY,
            relief::ENTRY,
            mrmr::ENTRY,
            fcbf::ENTRY,
            cfs::ENTRY,
            regression::COX_SCORE,
            regression::F_REGRESSION,
        ],
    )
}
