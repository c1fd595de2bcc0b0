//! Information gain and gain ratio, of the best split in two.
//!
//! Each maximises its own criterion over the gaps between distinct values, with no least size for a side.

use fs_core::Entry;
use fs_core::simd::*;
use fs_data::Samples;

use crate::blocks::ClassOrder;
use crate::contingency::Contingency;
use crate::entropy::Entropy;
use crate::ranking::best_first;
use crate::split::{Criterion, best_splits};
use crate::{Filter, Ranked};

pub(crate) const GAIN: Entry<dyn Filter> = Entry {
    name: "ig",
    summary: "information gain of the best split, in bits",
    citation: "Quinlan (1986), Machine Learning 1, 81-106",
    reconstruction: false,
    params: &[],
    build: |_| Ok(Box::new(InformationGain { as_ratio: false })),
};

pub(crate) const GAIN_RATIO: Entry<dyn Filter> = Entry {
    name: "igr",
    summary: "gain ratio: information gain over the entropy of the split itself",
    build: |_| Ok(Box::new(InformationGain { as_ratio: true })),
    ..GAIN
};

/// The information gain of the best split.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InformationGain {
    /// Whether to divide it by the entropy of the split itself, as `igr` does.
    pub as_ratio: bool,
}

impl Filter for InformationGain {
    fn rank(&self, samples: &Samples, keep: usize) -> Vec<Ranked> {
        let order = ClassOrder::new(samples);
        let n_rows = order.n_rows();
        let entropy = Entropy::new(n_rows);
        let gain =
            Gain { of_classes: entropy.total(&order.counts()), entropy, n_rows, as_ratio: self.as_ratio };
        best_first(samples, &best_splits(samples, &order, &gain), keep)
    }
}

struct Gain {
    entropy: Entropy,
    of_classes: f64,
    n_rows: usize,
    as_ratio: bool,
}

impl Gain {
    /// What to divide a total gain by, when the sides have these sizes.
    #[inline(always)]
    fn divisor(&self, sides: &[usize]) -> f64 {
        if self.as_ratio { self.entropy.total(sides) } else { self.n_rows as f64 }
    }
}

impl Criterion for Gain {
    #[inline(always)]
    fn term(&self, count: usize) -> f64 {
        self.entropy.term(count)
    }

    #[inline(always)]
    fn of_split<S: Simd>(&self, n_low: usize, low: f64x8<S>, high: f64x8<S>) -> f64x8<S> {
        let n_high = self.n_rows - n_low;
        let gain = low + high + (self.of_classes - self.term(n_low) - self.term(n_high));
        gain / self.divisor(&[n_low, n_high])
    }

    fn of_category(&self, table: &Contingency) -> f64 {
        let gain = self.entropy.shared(table);
        if gain > 0.0 { gain / self.divisor(table.levels) } else { 0.0 }
    }
}
