//! The dot products of all the columns of a matrix, or of all its rows.

use std::ops::Range;

use fs_core::simd::*;
use fs_core::vectorized;
use rayon::prelude::*;

use super::algebra::{Vectors, WIDTH};
use super::products::{TILE, lane_products, tile};

/// The length of the pieces from which a Gram matrix is summed.
const PIECE: usize = 256;
/// Pieces that stay in the first-level cache while the others stream past.
const BAND: usize = 16;
/// The order from which a Gram matrix is worth sharing between threads.
const PARALLEL_ORDER: usize = 192;

/// A matrix that is computed as it is read, so that no copy of a large one is needed.
pub(super) trait Columns {
    /// The numbers of rows and of columns.
    fn shape(&self) -> (usize, usize);

    /// Writes these rows of one column.
    fn read(&self, column: usize, rows: Range<usize>, out: &mut [f64]);

    /// The lower triangle of `XᵀX`.
    fn column_gram(&self) -> Vectors {
        let (n_rows, n_columns) = self.shape();
        gram(n_columns, n_rows, |rows, pieces| {
            for (column, piece) in pieces.iter_mut().enumerate() {
                self.read(column, rows.clone(), piece);
            }
        })
    }

    /// The lower triangle of `XXᵀ`.
    fn row_gram(&self) -> Vectors {
        let (n_rows, n_columns) = self.shape();
        let mut batch = Vectors::zeros(WIDTH, n_rows);
        gram(n_rows, n_columns, |columns, pieces| {
            // Transposing eight columns at a time fills whole cache lines.
            for offset in (0..columns.len()).step_by(WIDTH) {
                for (column, values) in columns.clone().skip(offset).zip(batch.iter_mut()) {
                    self.read(column, 0..n_rows, values);
                }
                let sources: [&[f64]; WIDTH] = std::array::from_fn(|index| batch.get(index));
                for (row, piece) in pieces.iter_mut().enumerate() {
                    piece[offset..].iter_mut().zip(sources).for_each(|(value, source)| *value = source[row]);
                }
            }
        })
    }

    /// Writes each whole column to the next of `targets`.
    fn copy_to<'a>(&self, targets: impl Iterator<Item = &'a mut [f64]>) {
        let (n_rows, n_columns) = self.shape();
        (0..n_columns).zip(targets).for_each(|(column, target)| self.read(column, 0..n_rows, target));
    }

    /// Hands each whole column to `visit`, in order.
    fn each(&self, mut visit: impl FnMut(usize, &[f64])) {
        let (n_rows, n_columns) = self.shape();
        let mut values = vec![0.0; n_rows];
        for column in 0..n_columns {
            self.read(column, 0..n_rows, &mut values);
            visit(column, &values);
        }
    }
}

/// The dot products of `order` vectors of length `len`, whose pieces `fill` supplies.
fn gram(order: usize, len: usize, mut fill: impl FnMut(Range<usize>, &mut Vectors)) -> Vectors {
    let mut gram = Vectors::zeros(order, order);
    let mut pieces = Vectors::zeros(order, len.min(PIECE));
    let stride = gram.stride();
    for start in (0..len).step_by(PIECE) {
        if len - start < pieces.len() {
            pieces = Vectors::zeros(order, len - start);
        }
        fill(start..start + pieces.len(), &mut pieces);
        let add = |(band, rows): (usize, &mut [f64])| {
            vectorized!(simd => add_band(simd, &pieces, band * BAND, rows, stride));
        };
        if order >= PARALLEL_ORDER {
            gram.flat_mut().par_chunks_mut(BAND * stride).enumerate().for_each(add);
        } else {
            gram.flat_mut().chunks_mut(BAND * stride).enumerate().for_each(add);
        }
    }
    gram
}

/// Adds to the rows of a Gram matrix that start at row `first`.
#[inline(always)]
fn add_band<S: Simd>(simd: S, pieces: &Vectors, first: usize, rows: &mut [f64], stride: usize) {
    let end = pieces.count().min(first + BAND);
    for left in (0..end).step_by(TILE) {
        for top in (first.max(left)..end).step_by(TILE) {
            let sums = lane_products(simd, tile::<TILE>(pieces, top), tile(pieces, left));
            for (row, sums) in (top..end).zip(&sums) {
                for (entry, sum) in rows[(row - first) * stride..][left..=row].iter_mut().zip(sums) {
                    *entry += sum.reduce_sum();
                }
            }
        }
    }
}
