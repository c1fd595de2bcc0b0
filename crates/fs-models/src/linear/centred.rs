//! Centring columns as they are read, with no copy of the matrix.

use std::ops::Range;

use fs_core::vectorized;
use fs_data::Matrix;

use super::algebra::dot;
use super::gram::Columns;

/// Some adjacent columns, each less its mean.
pub(super) struct Centred<'a> {
    matrix: &'a Matrix,
    first: usize,
    pub means: Vec<f64>,
}

impl<'a> Centred<'a> {
    pub fn new(matrix: &'a Matrix, columns: Range<usize>) -> Self {
        let mean = |column: usize| {
            let mut sums = [0.0; 8];
            for values in matrix.padded_column(column).as_chunks::<8>().0 {
                sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += f64::from(value));
            }
            sums.iter().sum::<f64>() / matrix.n_rows() as f64
        };
        Self { matrix, first: columns.start, means: columns.map(mean).collect() }
    }

    pub fn variances(&self) -> Vec<f64> {
        let mut variances = Vec::with_capacity(self.means.len());
        self.each(|_, values| variances.push(dot(values, values) / values.len() as f64));
        variances
    }
}

impl Columns for Centred<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.matrix.n_rows(), self.means.len())
    }

    fn read(&self, column: usize, rows: Range<usize>, out: &mut [f64]) {
        let (values, mean) = (&self.matrix.column(self.first + column)[rows], self.means[column]);
        vectorized!(_ => out.iter_mut().zip(values).for_each(|(out, &value)| *out = f64::from(value) - mean));
    }
}
