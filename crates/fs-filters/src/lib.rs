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
mod relief;
mod sorting;
mod split;

use fs_core::Registry;
use fs_data::Samples;

/// A way to rank features without fitting a classifier.
pub trait Filter: Send + Sync {
    /// The `keep` best features, best first, or all of them if there are fewer.
    ///
    /// Scores are finite and never rise along the list. Ties go to the lower index, except that a constant
    /// feature comes after every other.
    fn rank(&self, samples: &Samples, keep: usize) -> Vec<Ranked>;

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
        ],
    )
}
