//! Dense numbers, laid out for vector kernels.

use fs_core::Aligned;
use fs_core::simd::LANES;
use ndarray::{ArrayView2, ShapeBuilder};
use rayon::prelude::*;

/// The values that a thread takes at the least.
const VALUES_PER_TASK: usize = 1 << 18;

/// A finite `f32` matrix, samples by columns, stored column after column. Each column starts on a cache
/// line and is padded with zeros to a multiple of [`LANES`].
#[derive(Clone, Debug, Default)]
pub struct Matrix {
    n_rows: usize,
    n_columns: usize,
    values: Aligned<f32>,
}

impl Matrix {
    /// A matrix of zeros.
    pub fn zeros(n_rows: usize, n_columns: usize) -> Self {
        Self { n_rows, n_columns, values: Aligned::zeroed(stride(n_rows) * n_columns) }
    }

    /// Narrows `values`, samples by columns, to single precision.
    pub fn from_array(values: ArrayView2<'_, f64>) -> Self {
        let mut matrix = Self::zeros(values.nrows(), values.ncols());
        for (column, source) in matrix.columns_mut().zip(values.columns()) {
            column.iter_mut().zip(source).for_each(|(narrow, &wide)| *narrow = wide as f32);
        }
        matrix
    }

    /// The number of samples.
    #[inline(always)]
    pub fn n_rows(&self) -> usize {
        self.n_rows
    }

    /// The number of columns.
    #[inline(always)]
    pub fn n_columns(&self) -> usize {
        self.n_columns
    }

    /// The length of a column with its padding.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        stride(self.n_rows)
    }

    /// One column.
    #[inline(always)]
    pub fn column(&self, column: usize) -> &[f32] {
        &self.padded_column(column)[..self.n_rows]
    }

    /// One column with its padding.
    #[inline(always)]
    pub fn padded_column(&self, column: usize) -> &[f32] {
        &self.values[column * self.stride()..][..self.stride()]
    }

    /// Every column with its padding, one after another.
    #[inline(always)]
    pub fn padded(&self) -> &[f32] {
        &self.values
    }

    /// Every column with its padding, which must stay zero.
    #[inline(always)]
    pub fn padded_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    /// Each column in turn, to fill.
    pub fn columns_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let (n_rows, stride) = (self.n_rows, self.stride());
        self.values.chunks_exact_mut(stride).map(move |column| &mut column[..n_rows])
    }

    /// As [`columns_mut`](Self::columns_mut), shared among threads if the matrix is large.
    pub fn par_columns_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [f32]> {
        let (n_rows, stride) = (self.n_rows, self.stride());
        self.values
            .par_chunks_exact_mut(stride)
            .with_min_len(VALUES_PER_TASK / stride)
            .map(move |column| &mut column[..n_rows])
    }

    /// The values, samples by columns.
    pub fn view(&self) -> ArrayView2<'_, f32> {
        let shape = (self.n_rows, self.n_columns).strides((1, self.stride()));
        ArrayView2::from_shape(shape, &self.values).expect("columns lie within the buffer")
    }

    /// A copy of these rows and columns, in the order given. Either may repeat.
    #[must_use]
    pub fn select(&self, rows: &[usize], columns: &[usize]) -> Self {
        let mut selected = Self::zeros(rows.len(), columns.len());
        for (target, &column) in selected.columns_mut().zip(columns) {
            let source = self.column(column);
            target.iter_mut().zip(rows).for_each(|(value, &row)| *value = source[row]);
        }
        selected
    }
}

#[inline(always)]
fn stride(n_rows: usize) -> usize {
    n_rows.max(1).next_multiple_of(LANES)
}
