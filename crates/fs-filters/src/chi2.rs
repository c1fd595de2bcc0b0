//! Pearson's chi-squared of classes against bins of equal width.
//!
//! A value on an edge goes to the lower bin, and empty bins are dropped. Unlike scikit-learn's `chi2`, which
//! takes the values themselves for counts, the score does not depend on units or sign.

use fs_core::simd::*;
use fs_core::{Entry, Settings, vectorized};
use fs_data::Samples;

use crate::blocks::{ClassOrder, Row, extremes};
use crate::contingency::chi_squared;
use crate::contingency::feature_scores;
use crate::ranking::best_first;
use crate::{Filter, Ranked};

pub(crate) const ENTRY: Entry<dyn Filter> = Entry {
    name: "chi2",
    summary: "chi-squared of classes against bins of equal width",
    citation: "Pearson (1900), Philosophical Magazine 50, 157-175",
    reconstruction: false,
    params: ChiSquared::PARAMS,
    build: |params| Ok(Box::new(ChiSquared::from_params(params)?)),
};

fs_core::settings! {
    /// Pearson's chi-squared statistic of a feature's bins against the classes.
    pub struct ChiSquared {
        /// bins between a feature's least and greatest value
        bins: usize = 10 => 2..=100,
    }
}

/// Bin after bin, each class's number of rows in each lane.
type Tables = Vec<[u32; LANES]>;

impl Filter for ChiSquared {
    fn rank(&self, samples: &Samples, keep: usize) -> Vec<Ranked> {
        assert_eq!(self.check(), Ok(()));
        let order = ClassOrder::new(samples);
        let classes = order.counts();
        let scores =
            order.map_blocks(samples.matrix(), |(tables, cells): &mut (Tables, Vec<usize>), rows| {
                tables.resize(self.bins * classes.len(), [0; LANES]);
                vectorized!(simd => self.count(simd, rows, &order, tables));
                std::array::from_fn(|lane| {
                    cells.clear();
                    cells.extend(tables.iter().map(|counts| counts[lane] as usize));
                    chi_squared(cells, &classes)
                })
            });
        let scores = feature_scores(samples, &order, |column| scores[column], |table| table.chi_squared());
        best_first(samples, &scores, keep)
    }
}

impl ChiSquared {
    #[inline(always)]
    fn count<S: Simd>(&self, simd: S, rows: &[Row], order: &ClassOrder, tables: &mut Tables) {
        let (least, greatest) = extremes(simd, rows);
        let width = (greatest - least) / self.bins as f32;
        // A change of units rounds the values and the edges, and must not lift a value off its edge.
        let slack = (least.abs().max(greatest.abs()) * (4.0 * f32::EPSILON)).min(width / 16.0);
        for (class, positions) in order.classes.iter().enumerate() {
            let mut counted = u32x16::splat(simd, 0);
            for bin in 0..self.bins {
                let edge = width.mul_add((bin + 1) as f32, slack);
                let mut up_to_edge = u32x16::splat(simd, 0);
                for row in &rows[positions.clone()] {
                    let within = (f32x16::load_array_ref(simd, row) - least).simd_le(edge);
                    up_to_edge = within.select(up_to_edge + 1, up_to_edge);
                }
                (up_to_edge - counted).store_array(&mut tables[bin * order.n_classes() + class]);
                counted = up_to_edge;
            }
        }
    }
}
