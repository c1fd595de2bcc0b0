//! Finds the value of a given rank, without sorting.

use fs_core::simd::*;
use fs_core::vectorized;

/// The `rank`-th highest value, counted from 1, by bisection between values that occur.
pub(super) fn nth_highest(values: &[f32], rank: usize) -> f32 {
    let mut low = Split::of(values, f32::NEG_INFINITY).least_above;
    let mut high = Split::of(values, f32::INFINITY).greatest_below;
    while low < high {
        let split = Split::of(values, low.midpoint(high).min(high.next_down()));
        if split.n_above == rank {
            return split.least_above;
        } else if split.n_above > rank {
            low = split.least_above;
        } else {
            high = split.greatest_below;
        }
    }
    low
}

/// How values lie about a pivot. One that equals the pivot counts as below.
struct Split {
    n_above: usize,
    least_above: f32,
    greatest_below: f32,
}

impl Split {
    fn of(values: &[f32], pivot: f32) -> Self {
        let (blocks, rest) = values.as_chunks::<LANES>();
        // NaN is neither above nor below.
        let mut last = [f32::NAN; LANES];
        last[..rest.len()].copy_from_slice(rest);
        vectorized!(simd => {
            let mut n_above = 0;
            let mut least_above = f32x16::splat(simd, f32::INFINITY);
            let mut greatest_below = f32x16::splat(simd, f32::NEG_INFINITY);
            for blocks in [blocks, &[last]] {
                for block in blocks {
                    let x = f32x16::load_array_ref(simd, block);
                    let above = x.simd_gt(pivot);
                    n_above += above.to_bitmask().count_ones() as usize;
                    least_above = above.select(least_above.min(x), least_above);
                    greatest_below = x.simd_le(pivot).select(greatest_below.max(x), greatest_below);
                }
            }
            Self { n_above, least_above: least_above.reduce_min(), greatest_below: greatest_below.reduce_max() }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Random, Seed};

    #[test]
    fn it_agrees_with_sorting_at_any_length_and_with_ties() {
        let mut rng = Random::new(Seed(1));
        for len in 1..70 {
            for levels in [2, 5, 1000] {
                let values: Vec<_> = (0..len).map(|_| rng.below(levels) as f32 / 7.0 - 0.3).collect();
                let mut sorted = values.clone();
                sorted.sort_by(|a, b| b.total_cmp(a));
                let rank = 1 + rng.below(len);
                assert_eq!(nth_highest(&values, rank), sorted[rank - 1]);
            }
        }
    }
}
