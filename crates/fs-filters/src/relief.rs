//! ReliefF: a good feature differs between near rows of different classes, and agrees within a class.
//!
//! Neighbours are found by Euclidean distance on the values as given. Differences are shares of the
//! feature's range, averaged over the neighbours that exist, and other classes count by their frequency.

use fs_core::simd::*;
use fs_core::{Entry, Settings, vectorized};
use fs_data::Samples;

use crate::blocks::{ClassOrder, Row, extremes, joined};
use crate::levels::is_category;
use crate::neighbours::nearest;
use crate::ranking::{best_first, is_constant};
use crate::{Filter, Ranked};

pub(crate) const ENTRY: Entry<dyn Filter> = Entry {
    name: "relief",
    summary: "ReliefF: tells near neighbours of different classes apart; sees interactions",
    citation: "Kononenko (1994), European Conference on Machine Learning, 171-182",
    reconstruction: false,
    params: Relief::PARAMS,
    build: |params| Ok(Box::new(Relief::from_params(params)?)),
};

/// The least possible score. A constant gets it, because noise scores on either side of 0.
const WORST: f64 = -1.0;

fs_core::settings! {
    /// ReliefF.
    pub struct Relief {
        /// neighbours in each class
        k: usize = 10 => 1..=1000,
        /// the most rows whose neighbours are looked for
        probes: usize = 10000 => 1..=1_000_000_000,
    }
}

impl Filter for Relief {
    fn cost_per_value(&self, rows: f64) -> f64 {
        5.0 + 0.03 * rows
    }

    fn rank(&self, samples: &Samples, keep: usize) -> Vec<Ranked> {
        assert_eq!(self.check(), Ok(()));
        let order = ClassOrder::new(samples);
        let probes = spread_over_classes(&order, self.probes);
        let neighbours = nearest(samples.matrix(), &order, &probes, self.k);
        let contrast = Contrast { groups: groups(&order, &probes, self.k), neighbours };
        let weights =
            order.map_blocks(samples.matrix(), |(), rows| vectorized!(simd => contrast.weights(simd, rows)));
        let score = |feature| {
            let sum: f64 = weights[samples.columns_of(feature)].iter().sum();
            match is_constant(samples, feature) {
                true => WORST,
                // Rows at different levels differ in two indicators.
                false if is_category(samples, feature) => sum / 2.0,
                false => sum,
            }
        };
        best_first(samples, &Vec::from_iter((0..samples.n_features()).map(score)), keep)
    }
}

/// At most `most` rows, ascending, evenly spaced within each class.
fn spread_over_classes(order: &ClassOrder, most: usize) -> Vec<usize> {
    let n_rows = order.n_rows();
    let wanted = most.min(n_rows);
    (0..n_rows).filter(|&row| order.positions[row] * wanted % n_rows < wanted).collect()
}

/// One probe's neighbours in one class.
struct Group {
    probe: u32,
    n_neighbours: u32,
    /// What a difference from one of them adds to a score.
    weight: f64,
}

/// The groups that are not empty, in the order of [`nearest`].
fn groups(order: &ClassOrder, probes: &[usize], k: usize) -> Vec<Group> {
    let counts = order.counts();
    let mut groups = Vec::new();
    for &probe in probes {
        let own = order.labels[probe];
        for (class, &size) in counts.iter().enumerate() {
            let (candidates, share) = match class == own {
                true => (size - 1, -1.0),
                false => (size, size as f64 / (order.n_rows() - counts[own]) as f64),
            };
            let n_neighbours = candidates.min(k);
            if n_neighbours > 0 {
                let weight = share / (n_neighbours * probes.len()) as f64;
                groups.push(Group {
                    probe: order.positions[probe] as u32,
                    n_neighbours: n_neighbours as u32,
                    weight,
                });
            }
        }
    }
    groups
}

struct Contrast {
    groups: Vec<Group>,
    /// The positions of each group's neighbours in turn.
    neighbours: Vec<u32>,
}

impl Contrast {
    #[inline(always)]
    fn weights<S: Simd>(&self, simd: S, rows: &[Row]) -> [f64; LANES] {
        let (mut low, mut high) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 0.0));
        let mut remaining = self.neighbours.as_slice();
        for group in &self.groups {
            let neighbours;
            (neighbours, remaining) = remaining.split_at(group.n_neighbours as usize);
            let probe = f32x16::load_array_ref(simd, &rows[group.probe as usize]);
            let mut gaps = f32x16::splat(simd, 0.0);
            for &neighbour in neighbours {
                gaps += (probe - f32x16::load_array_ref(simd, &rows[neighbour as usize])).abs();
            }
            let gaps = gaps.widen();
            (low, high) = (gaps.0.mul_add(group.weight, low), gaps.1.mul_add(group.weight, high));
        }
        let (least, greatest) = extremes(simd, rows);
        let range = (greatest - least).max(f32::MIN_POSITIVE).widen();
        joined([low / range.0, high / range.1])
    }
}
