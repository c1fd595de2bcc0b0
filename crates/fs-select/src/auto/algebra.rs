//! The little arithmetic that the method needs. Slices are padded to whole vectors.

use fs_core::numeric::{add_scaled, dot, dot_in_lanes};
use fs_core::simd::*;
use fs_core::vectorized;
use fs_data::Matrix;
use rayon::prelude::*;

/// Sums that share one pass over a matrix.
pub const AT_ONCE: usize = 4;
/// Vectors of each sum that stay in registers while every column passes.
const TILE: usize = 4;

/// The place of the first of the greatest `values`, unless that is minus infinity.
#[inline(always)]
pub fn first_greatest<S: Simd>(simd: S, values: &[f32]) -> Option<usize> {
    let (vectors, rest) = values.as_chunks::<LANES>();
    let mut greatest = f32x16::splat(simd, rest.iter().copied().fold(f32::MIN, f32::max));
    for lanes in vectors {
        greatest = greatest.max(f32x16::load_array_ref(simd, lanes));
    }
    let (greatest, mut start) = (greatest.reduce_max(), 0);
    while start < vectors.len() && !f32x16::load_array_ref(simd, &vectors[start]).simd_eq(greatest).any_true()
    {
        start += 1;
    }
    (start * LANES..values.len()).find(|&place| values[place] == greatest)
}

/// The sum of the columns of `matrix`, each times its weight.
pub fn combine(matrix: &Matrix, weights: &[f32]) -> Vec<f32> {
    let [sum] = combine_several(matrix, [weights], 0);
    sum
}

/// Such a sum for each of `weights`. Rows before `first_row` may be left at zero.
pub fn combine_each(matrix: &Matrix, weights: &[Vec<f32>], first_row: usize) -> Vec<Vec<f32>> {
    let (groups, rest) = weights.as_chunks::<AT_ONCE>();
    let together =
        |group: &[Vec<f32>; AT_ONCE]| combine_several(matrix, group.each_ref().map(Vec::as_slice), first_row);
    let alone = |weights: &Vec<f32>| combine_several(matrix, [weights], first_row);
    groups.iter().flat_map(together).chain(rest.iter().flat_map(alone)).collect()
}

fn combine_several<const N: usize>(matrix: &Matrix, weights: [&[f32]; N], first_row: usize) -> [Vec<f32>; N] {
    let (mut sums, weights) =
        ([(); N].map(|()| vec![0.0; matrix.stride()]), weights.map(|all| &all[..matrix.n_columns()]));
    let (start, end) = (first_row / LANES, matrix.stride() / LANES);
    vectorized!(simd => {
        let mut vector = start;
        // Narrow registers hold only four whole vectors of sums.
        while (N == 1 || has_wide_registers(simd)) && vector + TILE <= end {
            combine_tile::<_, N, TILE>(simd, matrix, weights, vector * LANES, &mut sums);
            vector += TILE;
        }
        for vector in vector..end {
            combine_tile::<_, N, 1>(simd, matrix, weights, vector * LANES, &mut sums);
        }
    });
    sums
}

#[inline(always)]
fn combine_tile<S: Simd, const N: usize, const TILE: usize>(
    simd: S,
    matrix: &Matrix,
    weights: [&[f32]; N],
    start: usize,
    sums: &mut [Vec<f32>; N],
) {
    let mut tiles = [[f32x16::splat(simd, 0.0); TILE]; N];
    for (index, column) in matrix.padded().chunks_exact(matrix.stride()).enumerate() {
        for (tile, weights) in tiles.iter_mut().zip(weights) {
            for (total, lanes) in tile.iter_mut().zip(column[start..][..TILE * LANES].chunks_exact(LANES)) {
                *total = f32x16::from_slice(simd, lanes).mul_add(weights[index], *total);
            }
        }
    }
    for (tile, sum) in tiles.iter().zip(sums) {
        for (total, lanes) in tile.iter().zip(sum[start..].chunks_exact_mut(LANES)) {
            total.store_slice(lanes);
        }
    }
}

/// One step of a Cholesky factorisation: takes from `row` each of the `earlier` rows, which lie end to end, times
/// its own entry at `pivot`.
#[inline(always)]
pub fn eliminate<S: Simd>(simd: S, row: &mut [f32], earlier: &[f32], pivot: usize) {
    let tiled = row.len() - row.len() % (TILE * LANES);
    for start in (0..tiled).step_by(TILE * LANES) {
        eliminate_tile::<_, TILE>(simd, row, earlier, pivot, start);
    }
    for start in (tiled..row.len()).step_by(LANES) {
        eliminate_tile::<_, 1>(simd, row, earlier, pivot, start);
    }
}

#[inline(always)]
fn eliminate_tile<S: Simd, const TILE: usize>(
    simd: S,
    row: &mut [f32],
    earlier: &[f32],
    pivot: usize,
    start: usize,
) {
    let mut sums = [f32x16::splat(simd, 0.0); TILE];
    for other in earlier.chunks_exact(row.len()) {
        for (sum, lanes) in sums.iter_mut().zip(other[start..][..TILE * LANES].chunks_exact(LANES)) {
            *sum = f32x16::from_slice(simd, lanes).mul_add(other[pivot], *sum);
        }
    }
    for (sum, lanes) in sums.into_iter().zip(row[start..].chunks_exact_mut(LANES)) {
        (f32x16::from_slice(simd, lanes) - sum).store_slice(lanes);
    }
}

/// A copy of `matrix` with every value squared.
pub fn squared(matrix: &Matrix) -> Matrix {
    let mut squares = Matrix::zeros(matrix.n_rows(), matrix.n_columns());
    squares.par_columns_mut().enumerate().for_each(|(column, squares)| {
        vectorized!(_ => squares.iter_mut().zip(matrix.column(column)).for_each(|(square, value)| *square = value * value));
    });
    squares
}

/// `values`, and then zeros up to a whole number of vectors.
pub fn padded(values: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut values = Vec::from_iter(values);
    values.resize(values.len().max(1).next_multiple_of(LANES), 0.0);
    values
}

/// The one of `values` with this share of them below it, or 0 if there are none. Nothing is interpolated.
pub fn order_statistic(values: impl Iterator<Item = f64>, share: f64) -> f64 {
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
