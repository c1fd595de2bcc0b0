//! Sorts the sixteen columns of a block at once.
//!
//! Each class is sorted alone, as bare values. They are then tagged with their places, and sorted together.

use fs_core::lanes::{TILE, sort_lanes};
use fs_core::simd::fearless_simd::i64x8;
use fs_core::simd::*;
use fs_core::{Aligned, vectorized};
use fs_data::Matrix;

use crate::blocks::{ClassOrder, Row};

/// The low bits of a key hold its tag, and the high ones its value, as an integer that sorts the same way.
pub(crate) const TAG_BITS: u32 = 32;

/// One key for each of half a block's columns.
pub(crate) type Keys = [i64; LANES / 2];

/// The value in a key.
#[inline(always)]
pub(crate) fn value_of(key: i64) -> f32 {
    f32::from_bits(flip_negative((key >> TAG_BITS) as i32).cast_unsigned())
}

/// The tag in a key: the first position of the value's class, plus the value's rank in that class.
#[inline(always)]
pub(crate) fn tag_of(key: i64) -> usize {
    key as u32 as usize
}

/// Turns the bits of a float into an integer that sorts as the float does, and back.
#[inline(always)]
fn flip_negative(bits: i32) -> i32 {
    bits ^ (bits >> 31 & i32::MAX)
}

/// The result of `kernel` for every column of `matrix`. The kernel gets half a block at a time: its keys in
/// ascending order, with equal values in no particular order.
pub(crate) fn map_sorted<T: Send>(
    matrix: &Matrix,
    order: &ClassOrder,
    kernel: impl Fn(&[Keys]) -> [T; LANES / 2] + Sync,
) -> Vec<T> {
    order.map_blocks(matrix, |(values, keys): &mut (Aligned<[i32; LANES]>, Aligned<Keys>), rows| {
        values.resize(rows.len() + TILE);
        keys.resize(rows.len() + TILE);
        vectorized!(simd => for positions in &order.classes {
            sort_class(simd, &rows[positions.clone()], &mut values[positions.start..]);
        });
        let halves = [0, 1].map(|half| {
            vectorized!(simd => tag_and_sort(simd, &values[..rows.len()], half, keys));
            kernel(&keys[..rows.len()])
        });
        let mut results = halves.into_iter().flatten();
        std::array::from_fn(|_| results.next().expect("two halves fill the lanes"))
    })
}

/// Padding spills into the place of the next class, which is not yet written.
#[inline(always)]
fn sort_class<S: Simd>(simd: S, rows: &[Row], values: &mut [[i32; LANES]]) {
    for (value, number) in values.as_flattened_mut().iter_mut().zip(rows.as_flattened()) {
        // Adding 0 turns -0 into 0, so that equal values have equal bits.
        *value = flip_negative((number + 0.0).to_bits().cast_signed());
    }
    sort_lanes(values, rows.len(), i32x16::splat(simd, i32::MAX));
}

#[inline(always)]
fn tag_and_sort<S: Simd>(simd: S, values: &[[i32; LANES]], half: usize, keys: &mut [Keys]) {
    for ((keys, values), tag) in keys.iter_mut().zip(values).zip(0_i64..) {
        let (first, second) = i32x16::load_array_ref(simd, values).widen();
        (if half == 0 { first } else { second } << TAG_BITS | tag).store_array(keys);
    }
    sort_lanes(keys, values.len(), i64x8::splat(simd, i64::MAX));
}
