//! Picks a given number of the highest values, without sorting them.

use fs_core::simd::*;
use fs_core::vectorized;

use crate::mask::Mask;
use crate::{Position, Random};

/// Scratch space for choosing among a fixed number of values.
pub(super) struct Highest {
    len: usize,
    tied: Mask,
    listed: Vec<usize>,
}

impl Highest {
    pub fn new(len: usize) -> Self {
        Self { len, tied: Mask::zeros(len), listed: Vec::new() }
    }

    /// Sets `mask` to the `count` highest values. Ties are broken at random, as positions pile up on the
    /// walls of the box and any fixed order would always favour the same features.
    pub fn select(&mut self, values: &Position, count: usize, mask: &mut Mask, rng: &mut Random) {
        let cut = nth_highest(&values[..self.len], count.max(1));
        mask.set_above(values, cut);
        self.tied.set_above(values, cut.next_down());
        self.tied.remove_all(mask);
        self.tied.list(&mut self.listed);
        for &feature in rng.sample(&mut self.listed, count - mask.count()) {
            mask.flip(feature);
        }
    }
}

/// The `rank`-th highest value, counted from 1, by bisection between values that occur.
fn nth_highest(values: &[f32], rank: usize) -> f32 {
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
