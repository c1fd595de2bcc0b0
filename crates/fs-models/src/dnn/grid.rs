//! Small matrices with a layer's units in the vector lanes, and the two products that training needs.
//!
//! Each result is a sum of whole vectors in one order, with no sum across lanes, and a batch of eight rows
//! runs as efficiently as one of hundreds.

use std::ops::Range;

use fs_core::Aligned;
use fs_core::lanes::transpose;
use fs_core::simd::*;
use fs_data::Matrix;
use serde::{Deserialize, Serialize};

/// Results that are summed at once, enough to hide the latency of a multiply-add.
const TILE: usize = 8;
/// Smaller gradients and states count as zero; their squares would be subnormal, and slow.
const NEGLIGIBLE: f32 = 1e-15;

/// A matrix stored row after row, padded to whole vectors across and to whole tiles down.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Vec<Vec<f32>>", try_from = "Vec<Vec<f32>>")]
pub(super) struct Grid {
    pub height: usize,
    pub width: usize,
    /// Vectors in a row.
    span: usize,
    vectors: Aligned<[f32; LANES]>,
}

impl Grid {
    pub fn zeros(height: usize, width: usize) -> Self {
        let span = width.div_ceil(LANES).max(1);
        Self { height, width, span, vectors: Aligned::zeroed(height.next_multiple_of(TILE) * span) }
    }

    /// These rows of `matrix`.
    pub fn of(matrix: &Matrix, rows: Range<usize>) -> Self {
        let mut grid = Self::zeros(rows.len(), matrix.n_columns());
        for (position, row) in rows.enumerate() {
            let values = matrix.padded().iter().skip(row).step_by(matrix.stride());
            grid.row_mut(position).iter_mut().zip(values).for_each(|(target, &value)| *target = value);
        }
        grid
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.padded_row(row).as_flattened()[..self.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let width = self.width;
        &mut self.padded_row_mut(row).as_flattened_mut()[..width]
    }

    #[inline(always)]
    pub fn padded_row(&self, row: usize) -> &[[f32; LANES]] {
        &self.vectors[row * self.span..][..self.span]
    }

    #[inline(always)]
    pub fn padded_row_mut(&mut self, row: usize) -> &mut [[f32; LANES]] {
        &mut self.vectors[row * self.span..][..self.span]
    }

    /// The vectors of the first `n_rows` rows.
    #[inline(always)]
    pub fn top(&self, n_rows: usize) -> &[[f32; LANES]] {
        &self.vectors[..n_rows * self.span]
    }

    #[inline(always)]
    pub fn top_mut(&mut self, n_rows: usize) -> &mut [[f32; LANES]] {
        &mut self.vectors[..n_rows * self.span]
    }

    /// Fills this from the transpose of `source`, whose spare rows are left out.
    #[inline(always)]
    pub fn set_transposed<S: Simd>(&mut self, simd: S, source: &Self) {
        let (sources, targets) = (source.top(self.width), &mut *self.vectors);
        for across in 0..self.span {
            for down in 0..source.span {
                let mut square = [f32x16::splat(simd, 0.0); LANES];
                for (row, vector) in square.iter_mut().enumerate() {
                    if let Some(values) = sources.get((across * LANES + row) * source.span + down) {
                        *vector = f32x16::load_array_ref(simd, values);
                    }
                }
                for (row, vector) in transpose(square).iter().enumerate() {
                    if let Some(values) = targets.get_mut((down * LANES + row) * self.span + across) {
                        vector.store_array(values);
                    }
                }
            }
        }
    }

    /// Sets the first `n_rows` rows to `left · right`. If `right` has a row to spare, it is added to each.
    #[inline(always)]
    pub fn set_product<S: Simd>(&mut self, simd: S, left: &Self, right: &Self, n_rows: usize) {
        let (span, depth, targets) = (self.span, left.width, &mut *self.vectors);
        let right_rows = right.top(depth);
        for first in (0..n_rows).step_by(TILE) {
            let mut factors: [&[f32]; TILE] = [&[]; TILE];
            for (offset, factors) in factors.iter_mut().enumerate() {
                *factors = left.row(first + offset);
            }
            for vector in 0..span {
                let start = if right.height > depth { right.padded_row(depth)[vector] } else { [0.0; LANES] };
                let mut sums = [f32x16::load_array(simd, start); TILE];
                for step in 0..depth {
                    let term = f32x16::from_slice(simd, &right_rows[step * span + vector]);
                    for (sum, factors) in sums.iter_mut().zip(factors) {
                        *sum = term.mul_add(factors[step], *sum);
                    }
                }
                for (offset, sum) in sums.iter().enumerate() {
                    sum.store_slice(&mut targets[(first + offset) * span + vector]);
                }
            }
        }
    }

    /// Sets this to `leftᵀ · right` over the first `n_rows` rows, and its last row to their sum in `right`.
    #[inline(always)]
    pub fn set_transposed_product<S: Simd>(&mut self, simd: S, left: &Self, right: &Self, n_rows: usize) {
        let (span, targets) = (self.span, &mut *self.vectors);
        let (tiles, tiles_per_row) =
            (left.top(n_rows).as_flattened().as_chunks::<TILE>().0, left.span * LANES / TILE);
        let right_rows = right.top(n_rows);
        for vector in 0..span {
            let mut total = f32x16::splat(simd, 0.0);
            for tile in 0..left.width.div_ceil(TILE) {
                let mut sums = [f32x16::splat(simd, 0.0); TILE];
                for row in 0..n_rows {
                    let term = f32x16::from_slice(simd, &right_rows[row * span + vector]);
                    for (sum, &factor) in sums.iter_mut().zip(&tiles[row * tiles_per_row + tile]) {
                        *sum = term.mul_add(factor, *sum);
                    }
                    if tile == 0 {
                        total += term;
                    }
                }
                for (offset, sum) in sums.iter().enumerate() {
                    sum.store_slice(&mut targets[(tile * TILE + offset) * span + vector]);
                }
            }
            total.store_slice(&mut targets[left.width * span + vector]);
        }
    }
}

impl From<Grid> for Vec<Vec<f32>> {
    fn from(grid: Grid) -> Self {
        (0..grid.height).map(|row| grid.row(row).to_vec()).collect()
    }
}

impl TryFrom<Vec<Vec<f32>>> for Grid {
    type Error = &'static str;

    fn try_from(rows: Vec<Vec<f32>>) -> Result<Self, Self::Error> {
        if rows.is_empty() || rows.iter().any(|row| row.len() != rows[0].len()) {
            return Err("a layer needs rows of weights, all of one length");
        }
        let mut grid = Self::zeros(rows.len(), rows[0].len());
        rows.iter().enumerate().for_each(|(index, row)| grid.row_mut(index).copy_from_slice(row));
        Ok(grid)
    }
}

/// Zero where `values` are negligible. NaN passes through, so that divergence shows.
#[inline(always)]
pub(super) fn flush<S: Simd>(values: f32x16<S>) -> f32x16<S> {
    values.abs().simd_lt(NEGLIGIBLE).select(f32x16::splat(values.simd, 0.0), values)
}
