//! The best split of each feature into low and high values, by any criterion that sums over classes.

use fs_core::simd::fearless_simd::i64x8;
use fs_core::simd::*;
use fs_core::vectorized;
use fs_data::Samples;

use crate::blocks::ClassOrder;
use crate::contingency::{Contingency, feature_scores};
use crate::sorting::{Keys, TAG_BITS, map_sorted, tag_of};

/// How good a split is. It sees each side only through the sum of [`term`](Self::term) over its classes.
pub(crate) trait Criterion: Sync {
    /// What a class with `count` rows on one side adds to that side's sum. Sums must be exact.
    fn term(&self, count: usize) -> f64;

    /// The score of putting the `n_low` lowest rows on one side, from the two sides' sums.
    fn of_split<S: Simd>(&self, n_low: usize, low: f64x8<S>, high: f64x8<S>) -> f64x8<S>;

    /// The score of a category, whose every level is a side.
    fn of_category(&self, table: &Contingency) -> f64;
}

/// Each feature's best score, or 0 if it cannot be split.
pub(crate) fn best_splits(samples: &Samples, order: &ClassOrder, criterion: &impl Criterion) -> Vec<f64> {
    let sweep = Sweep::new(order, criterion);
    let best = map_sorted(
        samples.matrix(),
        order,
        |sorted| vectorized!(simd => sweep.best(simd, sorted, criterion)),
    );
    feature_scores(samples, order, |column| best[column], |table| criterion.of_category(table))
}

/// Moves rows from the high side to the low, one by one.
///
/// What a move does to the sums depends only on the row's class and its rank in that class, which is what
/// its tag says. So the sweep keeps no counts, and costs the same for any number of classes.
struct Sweep {
    /// For each tag, the changes to the low side's sum and to the high side's.
    changes: Vec<[f64; 2]>,
    /// The sum of a side that holds every row.
    full: f64,
}

impl Sweep {
    fn new(order: &ClassOrder, criterion: &impl Criterion) -> Self {
        let last_row = |count: usize| criterion.term(count) - criterion.term(count - 1);
        let counts = order.counts();
        let moves = |&size: &usize| (0..size).map(move |rank| [last_row(rank + 1), -last_row(size - rank)]);
        let full = counts.iter().map(|&size| criterion.term(size)).sum();
        Self { changes: counts.iter().flat_map(moves).collect(), full }
    }

    #[inline(always)]
    fn best<S: Simd>(&self, simd: S, sorted: &[Keys], criterion: &impl Criterion) -> [f64; LANES / 2] {
        let mut best = f64x8::splat(simd, 0.0);
        let (mut low, mut high) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, self.full));
        for (n_low, [moved, next]) in (1..).zip(sorted.array_windows()) {
            let (to_low, to_high) = self.changes_for(simd, moved);
            (low, high) = (low + to_low, high + to_high);
            let values_differ = value_bits(simd, moved).simd_ne(value_bits(simd, next));
            best = values_differ.select(best.max(criterion.of_split(n_low, low, high)), best);
        }
        best.to_array()
    }

    #[inline(always)]
    fn changes_for<S: Simd>(&self, simd: S, keys: &Keys) -> (f64x8<S>, f64x8<S>) {
        let mut pairs = [[0.0; 2]; LANES / 2];
        for (pair, &key) in pairs.iter_mut().zip(keys) {
            *pair = self.changes[tag_of(key)];
        }
        let (first, second) = pairs.as_flattened().split_at(LANES / 2);
        f64x8::from_slice(simd, first).deinterleave(f64x8::from_slice(simd, second))
    }
}

#[inline(always)]
fn value_bits<S: Simd>(simd: S, keys: &Keys) -> i64x8<S> {
    i64x8::load_array_ref(simd, keys) >> TAG_BITS
}
