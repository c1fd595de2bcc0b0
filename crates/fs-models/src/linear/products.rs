//! Products of a matrix with a vector for each class, in tiles that stay in registers.

use fs_core::simd::*;
use fs_core::vectorized;

use super::algebra::{Vectors, WIDTH};

/// Vectors on each side of a tile.
pub(super) const TILE: usize = 4;

/// Sets each of the first `count` of `out` to the sum of `columns`, times its own of `weights`.
pub(super) fn combine(columns: &Vectors, weights: &Vectors, count: usize, out: &mut Vectors) {
    let tiled = count - count % TILE;
    vectorized!(simd => for line in (0..columns.n_lines()).step_by(TILE) {
        let tiled = if has_wide_registers(simd) { tiled } else { 0 };
        for first in (0..tiled).step_by(TILE) {
            combine_tile::<_, TILE>(simd, columns, weights, (first, line), out);
        }
        for first in tiled..count {
            combine_tile::<_, 1>(simd, columns, weights, (first, line), out);
        }
    });
}

#[inline(always)]
fn combine_tile<S: Simd, const N: usize>(
    simd: S,
    columns: &Vectors,
    weights: &Vectors,
    (first, line): (usize, usize),
    out: &mut Vectors,
) {
    let (weights, last) = (tile::<N>(weights, first), columns.n_lines() - 1);
    let mut sums = [[f64x8::splat(simd, 0.0); TILE]; N];
    for (index, column) in columns.flat().as_chunks().0.chunks_exact(last + 1).enumerate() {
        let mut values = sums[0];
        for (offset, values) in values.iter_mut().enumerate() {
            // Past the end, the last line stands in.
            *values = f64x8::load_array_ref(simd, &column[(line + offset).min(last)]);
        }
        for (sums, weights) in sums.iter_mut().zip(&weights) {
            let weight = weights.as_flattened()[index];
            for (sum, values) in sums.iter_mut().zip(&values) {
                *sum = values.mul_add(weight, *sum);
            }
        }
    }
    for (vector, sums) in (first..).zip(&sums) {
        for (offset, &sum) in sums.iter().enumerate() {
            out.set_line(vector, (line + offset).min(last), sum);
        }
    }
}

/// Sets each of the first `count` of `out` to the dot products of its own of `vectors` with `columns`.
pub(super) fn project(columns: &Vectors, vectors: &Vectors, count: usize, out: &mut Vectors) {
    let tiled = count - count % TILE;
    vectorized!(simd => for column in (0..columns.count()).step_by(TILE) {
        for first in (0..tiled).step_by(TILE) {
            store_sums(lane_products(simd, tile::<TILE>(vectors, first), tile(columns, column)), (first, column), out);
        }
        for first in tiled..count {
            store_sums(lane_products(simd, tile::<1>(vectors, first), tile(columns, column)), (first, column), out);
        }
    });
}

#[inline(always)]
fn store_sums<S: Simd, const N: usize>(
    sums: [[f64x8<S>; TILE]; N],
    (first, column): (usize, usize),
    out: &mut Vectors,
) {
    for (vector, sums) in (first..).zip(&sums) {
        for (entry, sum) in out.get_mut(vector)[column..].iter_mut().zip(sums) {
            *entry = sum.reduce_sum();
        }
    }
}

type Tile<'a, const N: usize> = [&'a [[f64; WIDTH]]; N];

/// The vectors from `first` on; past the end, the last one stands in.
#[inline(always)]
pub(super) fn tile<const N: usize>(vectors: &Vectors, first: usize) -> Tile<'_, N> {
    let (lines, length) = (vectors.flat().as_chunks().0, vectors.n_lines());
    let mut tile: Tile<'_, N> = [&[]; N];
    for (index, vector) in tile.iter_mut().enumerate() {
        *vector = &lines[(first + index).min(vectors.count() - 1) * length..][..length];
    }
    tile
}

/// The dot product of each of `top` with each of `left`, but for the sum across lanes.
#[inline(always)]
pub(super) fn lane_products<S: Simd, const N: usize>(
    simd: S,
    top: Tile<'_, N>,
    left: Tile<'_, TILE>,
) -> [[f64x8<S>; TILE]; N] {
    if N == 1 || has_wide_registers(simd) {
        return all_at_once(simd, top, left);
    }
    let mut sums = [[f64x8::splat(simd, 0.0); TILE]; N];
    for (sums, top) in sums.as_chunks_mut::<2>().0.iter_mut().zip(top.as_chunks::<2>().0) {
        let [a, b] = all_at_once(simd, *top, [left[0], left[1]]);
        let [c, d] = all_at_once(simd, *top, [left[2], left[3]]);
        *sums = [[a[0], a[1], c[0], c[1]], [b[0], b[1], d[0], d[1]]];
    }
    sums
}

#[inline(always)]
fn all_at_once<S: Simd, const N: usize, const M: usize>(
    simd: S,
    top: Tile<'_, N>,
    mut left: Tile<'_, M>,
) -> [[f64x8<S>; M]; N] {
    let (mut sums, mut top, len) = ([[f64x8::splat(simd, 0.0); M]; N], top, top[0].len());
    // Equal lengths take the bounds checks out of the loop.
    top.iter_mut().for_each(|vector| *vector = &vector[..len]);
    left.iter_mut().for_each(|vector| *vector = &vector[..len]);
    for line in 0..len {
        for (sums, a) in sums.iter_mut().zip(top) {
            for (sum, b) in sums.iter_mut().zip(left) {
                *sum = f64x8::from_slice(simd, &a[line]).mul_add(f64x8::from_slice(simd, &b[line]), *sum);
            }
        }
    }
    sums
}
