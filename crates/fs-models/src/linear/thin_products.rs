//! A large table times a few vectors, in single precision.
//!
//! A general matrix product would first repack the table, which takes longer than these sums do. Each sum keeps one
//! order, whatever the size of the tiles.

use std::ops::Range;

use fs_core::simd::*;
use fs_core::vectorized;
use fs_data::Matrix;

/// The vectors in a tile, and its columns or its runs of [`LANES`] rows.
const TILE: usize = 4;

type Run = [f32; LANES];

/// For each column of `weights`, these `runs` of the table's rows times it.
pub(super) fn combinations(table: &Matrix, runs: Range<usize>, weights: &Matrix) -> Vec<Vec<Run>> {
    let mut sums = vec![vec![[0.0; LANES]; runs.len()]; weights.n_columns()];
    vectorized!(simd => for group in 0..table.n_columns().div_ceil(LANES) {
        // Past the last column the weights are 0.
        let columns: [&[Run]; LANES] =
            std::array::from_fn(|place| &runs_of(table, (group * LANES + place).min(table.n_columns() - 1))[runs.clone()]);
        let tiled = if has_wide_registers(simd) { runs.len() / TILE * TILE } else { 0 };
        for run in (0..tiled).step_by(TILE) {
            add_runs::<_, TILE>(simd, (&columns, run), (weights, group), &mut sums);
        }
        for run in tiled..runs.len() {
            add_runs::<_, 1>(simd, (&columns, run), (weights, group), &mut sums);
        }
    });
    sums
}

#[inline(always)]
fn add_runs<S: Simd, const RUNS: usize>(
    simd: S,
    rows: (&[&[Run]; LANES], usize),
    (weights, group): (&Matrix, usize),
    sums: &mut [Vec<Run>],
) {
    let (tiles, rest) = sums.as_chunks_mut::<TILE>();
    for (sums, first) in tiles.iter_mut().zip((0..).step_by(TILE)) {
        let weights = std::array::from_fn(|place| &runs_of(weights, first + place)[group]);
        add_tile::<_, RUNS, TILE>(simd, rows, weights, sums);
    }
    for (sums, vector) in rest.iter_mut().zip(tiles.len() * TILE..) {
        add_tile::<_, RUNS, 1>(simd, rows, [&runs_of(weights, vector)[group]], std::array::from_mut(sums));
    }
}

#[inline(always)]
fn add_tile<S: Simd, const RUNS: usize, const VECTORS: usize>(
    simd: S,
    (columns, first): (&[&[Run]; LANES], usize),
    weights: [&Run; VECTORS],
    sums: &mut [Vec<Run>; VECTORS],
) {
    let mut tile = [[f32x16::splat(simd, 0.0); RUNS]; VECTORS];
    for (place, column) in columns.iter().enumerate() {
        let values = &column[first..][..RUNS];
        for (totals, weights) in tile.iter_mut().zip(weights) {
            for (total, values) in totals.iter_mut().zip(values) {
                *total = f32x16::load_array_ref(simd, values).mul_add(weights[place], *total);
            }
        }
    }
    for (totals, sums) in tile.into_iter().zip(sums) {
        for (total, sum) in totals.into_iter().zip(&mut sums[first..][..RUNS]) {
            (total + f32x16::load_array_ref(simd, sum)).store_array(sum);
        }
    }
}

/// For each column of `vectors`, its dot product with each of these `columns` of the table.
pub(super) fn projections(table: &Matrix, columns: Range<usize>, vectors: &Matrix) -> Vec<Vec<f32>> {
    let mut products = vec![Vec::with_capacity(columns.len()); vectors.n_columns()];
    vectorized!(simd => {
        let tiled = columns.start + if has_wide_registers(simd) { columns.len() / TILE * TILE } else { 0 };
        for first in (columns.start..tiled).step_by(TILE) {
            push_columns::<_, TILE>(simd, std::array::from_fn(|place| runs_of(table, first + place)), vectors, &mut products);
        }
        for column in tiled..columns.end {
            push_columns(simd, [runs_of(table, column)], vectors, &mut products);
        }
    });
    products
}

#[inline(always)]
fn push_columns<S: Simd, const COLUMNS: usize>(
    simd: S,
    columns: [&[Run]; COLUMNS],
    vectors: &Matrix,
    products: &mut [Vec<f32>],
) {
    let (tiles, rest) = products.as_chunks_mut::<TILE>();
    for (products, first) in tiles.iter_mut().zip((0..).step_by(TILE)) {
        push_tile(simd, columns, std::array::from_fn(|place| runs_of(vectors, first + place)), products);
    }
    for (products, vector) in rest.iter_mut().zip(tiles.len() * TILE..) {
        push_tile(simd, columns, [runs_of(vectors, vector)], std::array::from_mut(products));
    }
}

#[inline(always)]
fn push_tile<S: Simd, const COLUMNS: usize, const VECTORS: usize>(
    simd: S,
    columns: [&[Run]; COLUMNS],
    vectors: [&[Run]; VECTORS],
    products: &mut [Vec<f32>; VECTORS],
) {
    let (mut tile, n_runs) = ([[f32x16::splat(simd, 0.0); COLUMNS]; VECTORS], columns[0].len());
    assert!(columns.iter().chain(&vectors).all(|runs| runs.len() == n_runs));
    for run in 0..n_runs {
        for (totals, vector) in tile.iter_mut().zip(vectors) {
            let vector = f32x16::load_array_ref(simd, &vector[run]);
            for (total, column) in totals.iter_mut().zip(columns) {
                *total = f32x16::load_array_ref(simd, &column[run]).mul_add(vector, *total);
            }
        }
    }
    for (totals, products) in tile.into_iter().zip(products) {
        for total in totals {
            products.push(total.reduce_sum());
        }
    }
}

#[inline(always)]
fn runs_of(matrix: &Matrix, column: usize) -> &[Run] {
    matrix.padded_column(column).as_chunks().0
}
