//! Solving symmetric, positive definite systems of equations.

use fs_core::simd::*;
use fs_core::{Aligned, vectorized};

use super::algebra::{Vectors, WIDTH};
use super::products::{TILE, lane_products, tile};

/// The lower triangle `L` of a symmetric matrix `LLᵀ`.
pub(super) struct Cholesky(Vectors);

impl Cholesky {
    /// Factors `matrix` plus `ridge(i)` on its diagonal. A pivot that drowns in rounding error is raised,
    /// so a positive semi-definite matrix always has a factor.
    pub fn new(mut matrix: Vectors, ridge: impl Fn(usize) -> f64) -> Self {
        matrix.iter_mut().enumerate().for_each(|(index, row)| row[index] += ridge(index));
        vectorized!(simd => factor(simd, &mut matrix));
        Self(matrix)
    }

    /// The rows of `L`.
    pub fn rows(&self) -> &Vectors {
        &self.0
    }

    /// Replaces each of `vectors` by `(LLᵀ)⁻¹` times it.
    pub fn solve<'a>(&self, vectors: impl IntoIterator<Item = &'a mut [f64]>) {
        in_lanes(vectors, |lanes| {
            vectorized!(simd => self.forward(simd, lanes));
            vectorized!(simd => self.backward(simd, lanes));
        });
    }

    /// Replaces each of `vectors` by `L⁻ᵀ` times it.
    pub fn solve_transposed<'a>(&self, vectors: impl IntoIterator<Item = &'a mut [f64]>) {
        in_lanes(vectors, |lanes| vectorized!(simd => self.backward(simd, lanes)));
    }

    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, lanes: &mut [[f64; WIDTH]]) {
        for (index, row) in self.0.iter().enumerate() {
            // Four sums take turns, so that none waits for its last multiply-add.
            let mut sums = [f64x8::splat(simd, 0.0); 4];
            for (solved, &entry) in lanes[..index].iter().zip(row) {
                sums =
                    [sums[1], sums[2], sums[3], f64x8::load_array_ref(simd, solved).mul_add(entry, sums[0])];
            }
            let rest = f64x8::load_array_ref(simd, &lanes[index]) - (sums[0] + sums[1] + (sums[2] + sums[3]));
            (rest * row[index].recip()).store_array(&mut lanes[index]);
        }
    }

    #[inline(always)]
    fn backward<S: Simd>(&self, simd: S, lanes: &mut [[f64; WIDTH]]) {
        for index in (0..self.0.count()).rev() {
            let row = self.0.get(index);
            let solved = f64x8::load_array_ref(simd, &lanes[index]) * row[index].recip();
            solved.store_array(&mut lanes[index]);
            for (rest, &entry) in lanes[..index].iter_mut().zip(row) {
                solved.mul_add(-entry, f64x8::load_array_ref(simd, rest)).store_array(rest);
            }
        }
    }
}

/// Lets `kernel` change eight of `vectors` at a time, one in each lane.
fn in_lanes<'a>(vectors: impl IntoIterator<Item = &'a mut [f64]>, kernel: impl Fn(&mut [[f64; WIDTH]])) {
    for group in Vec::from_iter(vectors).chunks_mut(WIDTH) {
        let mut buffer = Aligned::<[f64; WIDTH]>::zeroed(group[0].len());
        for (lane, vector) in group.iter().enumerate() {
            buffer.iter_mut().zip(vector.iter()).for_each(|(lanes, &value)| lanes[lane] = value);
        }
        kernel(&mut buffer);
        for (lane, vector) in group.iter_mut().enumerate() {
            vector.iter_mut().zip(buffer.iter()).for_each(|(value, lanes)| *value = lanes[lane]);
        }
    }
}

/// Works through the triangle tile by tile. Most of each entry's dot product is over columns that are done.
#[inline(always)]
fn factor<S: Simd>(simd: S, matrix: &mut Vectors) {
    const SMALLEST_PIVOT: f64 = 1e-13;
    let (order, stride) = (matrix.count(), matrix.stride());
    for top in (0..order).step_by(TILE) {
        for left in (0..=top).step_by(TILE) {
            let done = left / WIDTH;
            let mut rows = tile::<TILE>(matrix, top);
            rows.iter_mut().for_each(|row| *row = &row[..done]);
            let sums = lane_products(simd, rows, tile(matrix, left));
            let entries = matrix.flat_mut();
            for column in left..order.min(left + TILE) {
                for row in top.max(column)..order.min(top + TILE) {
                    let recent = |of: usize| &entries[of * stride..][done * WIDTH..column];
                    let explained = recent(row).iter().zip(recent(column)).map(|(a, b)| a * b).sum::<f64>()
                        + sums[row - top][column - left].reduce_sum();
                    let (entry, diagonal) =
                        (entries[row * stride + column], entries[column * stride + column]);
                    entries[row * stride + column] = if row == column {
                        (entry - explained).max(SMALLEST_PIVOT * entry).max(f64::MIN_POSITIVE).sqrt()
                    } else {
                        (entry - explained) / diagonal
                    };
                }
            }
        }
    }
}
