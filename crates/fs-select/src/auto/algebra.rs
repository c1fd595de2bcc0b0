//! The little arithmetic that the method needs. Slices are padded to whole vectors.

use fs_core::simd::*;
use fs_core::vectorized;
use fs_data::Matrix;

/// The inner product.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    vectorized!(simd => dot_in_lanes(simd, a, b))
}

#[inline(always)]
fn dot_in_lanes<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let mut sum = f32x16::splat(simd, 0.0);
    for (a, b) in a.chunks_exact(LANES).zip(b.chunks_exact(LANES)) {
        sum = f32x16::from_slice(simd, a).mul_add(f32x16::from_slice(simd, b), sum);
    }
    sum.reduce_sum()
}

/// `target += factor * source`.
#[inline(always)]
pub fn add_scaled(target: &mut [f32], factor: f32, source: &[f32]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += factor * source);
}

/// The sum of the columns of `matrix`, each times its weight.
pub fn combine(matrix: &Matrix, weights: &[f32]) -> Vec<f32> {
    let mut sum = vec![0.0; matrix.stride()];
    vectorized!(simd => combine_in_lanes(simd, matrix, weights, &mut sum));
    sum
}

#[inline(always)]
fn combine_in_lanes<S: Simd>(simd: S, matrix: &Matrix, weights: &[f32], sum: &mut [f32]) {
    /// Vectors that stay in registers while every column passes.
    const TILE: usize = 4;
    let tiled = sum.len() - sum.len() % (TILE * LANES);
    for start in (0..tiled).step_by(TILE * LANES) {
        combine_tile::<S, TILE>(simd, matrix, weights, start, sum);
    }
    for start in (tiled..sum.len()).step_by(LANES) {
        combine_tile::<S, 1>(simd, matrix, weights, start, sum);
    }
}

#[inline(always)]
fn combine_tile<S: Simd, const TILE: usize>(
    simd: S,
    matrix: &Matrix,
    weights: &[f32],
    start: usize,
    sum: &mut [f32],
) {
    let mut tile = [f32x16::splat(simd, 0.0); TILE];
    for (column, &weight) in matrix.padded().chunks_exact(matrix.stride()).zip(weights) {
        for (total, lanes) in tile.iter_mut().zip(column[start..][..TILE * LANES].chunks_exact(LANES)) {
            *total = f32x16::from_slice(simd, lanes).mul_add(weight, *total);
        }
    }
    for (total, lanes) in tile.iter().zip(sum[start..].chunks_exact_mut(LANES)) {
        total.store_slice(lanes);
    }
}

/// A copy of `matrix` with every value squared.
pub fn squared(matrix: &Matrix) -> Matrix {
    let mut squares = matrix.clone();
    squares.padded_mut().iter_mut().for_each(|value| *value *= *value);
    squares
}

/// `values`, and then zeros up to a whole number of vectors.
pub fn padded(values: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut values = Vec::from_iter(values);
    values.resize(values.len().max(1).next_multiple_of(LANES), 0.0);
    values
}

/// The value with this share of `values` below it, or 0 if there are none.
pub fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values = Vec::from_iter(values);
    let place = (share * values.len() as f64) as usize;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(place, f64::total_cmp).1 }
}

/// Gram-Schmidt for ridge regression.
///
/// A ridge penalty is the same as giving each vector one more coordinate, shared with no other vector, whose
/// square is its penalty. Those coordinates add to lengths and to nothing else, so they are never stored.
#[derive(Default)]
pub struct RidgeBasis {
    directions: Vec<Vec<f32>>,
}

impl RidgeBasis {
    /// Adds `vector`, and returns the unit direction that it brings.
    pub fn push(&mut self, vector: &[f32], penalty: f32) -> &[f32] {
        let mut direction = vector.to_vec();
        let mut unexplained = dot(vector, vector);
        vectorized!(simd => for earlier in &self.directions {
            let overlap = dot_in_lanes(simd, vector, earlier);
            add_scaled(&mut direction, -overlap, earlier);
            unexplained -= overlap * overlap;
        });
        let per_length = (unexplained.max(0.0) + penalty).sqrt().recip();
        direction.iter_mut().for_each(|value| *value *= per_length);
        self.directions.push(direction);
        &self.directions[self.directions.len() - 1]
    }
}
