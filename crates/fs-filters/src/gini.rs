//! The fall in Gini impurity at the best split in two.

use fs_core::Entry;
use fs_core::simd::*;
use fs_data::Samples;

use crate::blocks::ClassOrder;
use crate::contingency::Contingency;
use crate::ranking::best_first;
use crate::split::{Criterion, best_splits};
use crate::{Filter, Ranked};

pub(crate) const ENTRY: Entry<dyn Filter> = Entry {
    name: "gini",
    summary: "fall in Gini impurity at the best split",
    citation: "Breiman, Friedman, Olshen and Stone (1984), Classification and Regression Trees",
    reconstruction: false,
    params: &[],
    build: |_| Ok(Box::new(Gini)),
};

/// The fall in Gini impurity at the best split.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gini;

impl Filter for Gini {
    fn rank(&self, samples: &Samples, keep: usize) -> Vec<Ranked> {
        let order = ClassOrder::new(samples);
        let n_rows = order.n_rows() as f64;
        let squares = order.counts().iter().map(|&count| (count * count) as f64).sum::<f64>();
        let fall = Fall { n_rows, purity: squares / n_rows };
        best_first(samples, &best_splits(samples, &order, &fall), keep)
    }
}

/// A side's purity is its sum of squared class counts over its size: its size less its total impurity.
struct Fall {
    n_rows: f64,
    /// The purity of all rows together.
    purity: f64,
}

impl Criterion for Fall {
    #[inline(always)]
    fn term(&self, count: usize) -> f64 {
        (count * count) as f64
    }

    #[inline(always)]
    fn of_split<S: Simd>(&self, n_low: usize, low: f64x8<S>, high: f64x8<S>) -> f64x8<S> {
        let (n_low, n_high) = (n_low as f64, self.n_rows - n_low as f64);
        // One quotient of whole numbers, so that equal purities round alike.
        let purity = (low * n_high + high * n_low) / (n_low * n_high);
        (purity - self.purity) * self.n_rows.recip()
    }

    fn of_category(&self, table: &Contingency) -> f64 {
        let mut fall = 0.0;
        for (level_size, cells) in table.by_level() {
            for (&count, &class_size) in cells.iter().zip(table.classes) {
                let gap = count as f64 / level_size as f64 - class_size as f64 / self.n_rows;
                fall += level_size as f64 * gap * gap;
            }
        }
        fall / self.n_rows.max(1.0)
    }
}
