//! A large table that is used as it is: in single precision, and centred only in its products.

use fs_core::numeric::{self, add_scaled};
use fs_data::Matrix;
use ndarray::linalg::general_mat_mul;
use ndarray::{Axis, s};
use rayon::prelude::*;

use super::algebra::{Vectors, dot, flushed};
use super::design::Design;

/// The rows, or the columns, that one thread multiplies at a time.
const BAND: usize = 512;
/// From this many scores, it pays to repack the table for a matrix product.
const MANY_SCORES: usize = 5;

pub(super) struct InPlace<'a> {
    pub matrix: &'a Matrix,
    pub means: &'a [f64],
}

impl Design for InPlace<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.matrix.n_rows(), self.means.len() + 1)
    }

    fn combine(&self, weights: &Vectors, count: usize, out: &mut Vectors) {
        let (n_rows, n_columns) = self.matrix.view().dim();
        let narrow = narrowed(weights, count, n_columns);
        let of_band = |first: usize| {
            let rows = first..n_rows.min(first + BAND);
            let mut sums = ndarray::Array2::zeros((count, rows.len()));
            if count >= MANY_SCORES {
                general_mat_mul(
                    1.0,
                    &narrow.view().t(),
                    &self.matrix.view().slice(s![rows, ..]).t(),
                    0.0,
                    &mut sums,
                );
                return sums;
            }
            let flat = sums.as_slice_mut().expect("a new array is contiguous");
            for column in 0..n_columns {
                for (score, sums) in flat.chunks_exact_mut(rows.len()).enumerate() {
                    add_scaled(sums, narrow.column(score)[column], &self.matrix.column(column)[rows.clone()]);
                }
            }
            sums
        };
        let bands: Vec<_> = (0..n_rows).into_par_iter().step_by(BAND).map(of_band).collect();
        for (score, (out, weights)) in out.iter_mut().zip(weights.iter()).take(count).enumerate() {
            let shared = weights[n_columns] - dot(self.means, weights);
            for (out, band) in out.chunks_mut(BAND).zip(&bands) {
                out.iter_mut().zip(band.row(score)).for_each(|(out, &sum)| *out = shared + f64::from(sum));
            }
        }
    }

    fn project(&self, by_row: &Vectors, count: usize, out: &mut Vectors) {
        let (n_rows, n_columns) = self.matrix.view().dim();
        let narrow = narrowed(by_row, count, n_rows);
        let of_band = |first: usize| {
            let columns = first..n_columns.min(first + BAND);
            if count >= MANY_SCORES {
                return narrow.view().t().dot(&self.matrix.view().slice(s![.., columns]));
            }
            let mut sums = ndarray::Array2::zeros((count, columns.len()));
            for (mut sums, column) in sums.axis_iter_mut(Axis(1)).zip(columns) {
                for (score, sum) in sums.iter_mut().enumerate() {
                    *sum = numeric::dot(self.matrix.padded_column(column), narrow.padded_column(score));
                }
            }
            sums
        };
        let bands: Vec<_> = (0..n_columns).into_par_iter().step_by(BAND).map(of_band).collect();
        for (score, (out, by_row)) in out.iter_mut().zip(by_row.iter()).take(count).enumerate() {
            let total: f64 = by_row.iter().sum();
            for (out, band) in out.chunks_mut(BAND).zip(&bands) {
                out.iter_mut().zip(band.row(score)).for_each(|(out, &sum)| *out = sum.into());
            }
            add_scaled(out, -total, self.means);
            out[n_columns] = total;
        }
    }

    fn weighted_squares(&self, roots: &Vectors) -> Vec<f64> {
        let roots = narrowed(roots, 1, self.matrix.n_rows());
        let of_column = |scaled: &mut Vec<f32>, (column, &mean): (usize, &f64)| {
            let values = self.matrix.padded_column(column).iter().zip(roots.padded());
            fs_core::vectorized!(_ => for (scaled, (value, root)) in scaled.iter_mut().zip(values) {
                *scaled = (value - mean as f32) * root;
            });
            f64::from(numeric::dot(scaled, scaled))
        };
        let of_columns = self.means.par_iter().enumerate().map_init(|| vec![0.0; roots.stride()], of_column);
        of_columns.chain([numeric::dot(roots.padded(), roots.padded()).into()]).collect()
    }
}

/// The first `len` values of the first `count` of `vectors`, as columns.
fn narrowed(vectors: &Vectors, count: usize, len: usize) -> Matrix {
    let mut matrix = Matrix::zeros(len, count);
    for (column, vector) in matrix.columns_mut().zip(vectors.iter()) {
        column.iter_mut().zip(vector).for_each(|(narrow, &wide)| *narrow = flushed(wide));
    }
    matrix
}
