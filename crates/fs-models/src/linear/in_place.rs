//! A large table that is used as it is: in single precision, and centred only in its products.

use fs_core::numeric::{self, add_scaled};
use fs_core::simd::LANES;
use fs_data::Matrix;
use rayon::prelude::*;

use super::algebra::{Vectors, dot, flushed};
use super::design::Design;
use super::thin_products::{combinations, projections};

/// The rows, or the columns, that one thread multiplies at a time.
const BAND: usize = 512;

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
            combinations(self.matrix, first / LANES..n_rows.min(first + BAND).div_ceil(LANES), &narrow)
        };
        let bands: Vec<_> = (0..n_rows).into_par_iter().step_by(BAND).map(of_band).collect();
        for (score, (out, weights)) in out.iter_mut().zip(weights.iter()).take(count).enumerate() {
            let shared = weights[n_columns] - dot(self.means, weights);
            for (out, band) in out.chunks_mut(BAND).zip(&bands) {
                out.iter_mut()
                    .zip(band[score].as_flattened())
                    .for_each(|(out, &sum)| *out = shared + f64::from(sum));
            }
        }
    }

    fn project(&self, by_row: &Vectors, count: usize, out: &mut Vectors) {
        let (n_rows, n_columns) = self.matrix.view().dim();
        let narrow = narrowed(by_row, count, n_rows);
        let of_band = |first: usize| projections(self.matrix, first..n_columns.min(first + BAND), &narrow);
        let bands: Vec<_> = (0..n_columns).into_par_iter().step_by(BAND).map(of_band).collect();
        for (score, (out, by_row)) in out.iter_mut().zip(by_row.iter()).take(count).enumerate() {
            let total: f64 = by_row.iter().sum();
            for (out, band) in out.chunks_mut(BAND).zip(&bands) {
                out.iter_mut().zip(&band[score]).for_each(|(out, &sum)| *out = sum.into());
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
