//! Dense algebra in double precision, which unscaled columns need. Every sum has one fixed order.

use std::ops::Range;

use fs_core::simd::*;
use fs_core::{Aligned, vectorized};
use rayon::prelude::*;

const WIDTH: usize = 8;
/// Vectors on each side of the square of dot products that stays in registers.
const TILE: usize = 4;
/// The length of the pieces from which a Gram matrix is summed.
const PIECE: usize = 256;
/// Pieces that stay in the first-level cache while the others stream past.
const BAND: usize = 16;
/// The order from which a Gram matrix is worth sharing between threads.
const PARALLEL_ORDER: usize = 192;

/// Vectors of one length, each padded with zeros to whole cache lines.
#[derive(Clone)]
pub(super) struct Vectors {
    count: usize,
    len: usize,
    values: Aligned<f64>,
}

impl Vectors {
    pub fn zeros(count: usize, len: usize) -> Self {
        Self { count, len, values: Aligned::zeroed(count * len.max(1).next_multiple_of(WIDTH)) }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.len.max(1).next_multiple_of(WIDTH)
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &[f64] {
        &self.values[index * self.stride()..][..self.len]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: usize) -> &mut [f64] {
        let start = index * self.stride();
        &mut self.values[start..][..self.len]
    }

    /// The cache lines in each vector.
    #[inline(always)]
    pub fn n_lines(&self) -> usize {
        self.stride() / WIDTH
    }

    #[inline(always)]
    pub fn line<S: Simd>(&self, simd: S, index: usize, line: usize) -> f64x8<S> {
        f64x8::load_array(simd, self.values.as_chunks().0[index * self.n_lines() + line])
    }

    #[inline(always)]
    pub fn set_line<S: Simd>(&mut self, index: usize, line: usize, values: f64x8<S>) {
        let position = index * self.n_lines() + line;
        values.store_array(&mut self.values.as_chunks_mut().0[position]);
    }

    pub fn iter(&self) -> impl Iterator<Item = &[f64]> {
        self.values.chunks_exact(self.stride()).map(|vector| &vector[..self.len])
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut [f64]> {
        let (len, stride) = (self.len, self.stride());
        self.values.chunks_exact_mut(stride).map(move |vector| &mut vector[..len])
    }

    /// All the vectors as one, padding included.
    pub fn flat(&self) -> &[f64] {
        &self.values
    }

    /// All the vectors as one. The padding must stay zero.
    pub fn flat_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    vectorized!(simd => dot_kernel(simd, a, b))
}

#[inline(always)]
fn dot_kernel<S: Simd>(simd: S, a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<WIDTH>(), b[..a.len()].as_chunks::<WIDTH>());
    let (mut even, mut odd) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 0.0));
    for (a, b) in a.iter().zip(b) {
        (even, odd) = (odd, f64x8::from_slice(simd, a).mul_add(f64x8::from_slice(simd, b), even));
    }
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    if a.is_empty() { rest } else { (even + odd).reduce_sum() + rest }
}

/// `target += factor * source`.
pub(super) fn add_scaled<T: Copy + Into<f64>>(target: &mut [f64], factor: f64, source: &[T]) {
    vectorized!(_ => for (target, &source) in target.iter_mut().zip(source) {
        *target += factor * source.into();
    });
}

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
        if len - start < pieces.len {
            pieces = Vectors::zeros(order, len - start);
        }
        fill(start..start + pieces.len, &mut pieces);
        let add = |(band, rows): (usize, &mut [f64])| {
            vectorized!(simd => add_band(simd, &pieces, band * BAND, rows, stride));
        };
        if order >= PARALLEL_ORDER {
            gram.values.par_chunks_mut(BAND * stride).enumerate().for_each(add);
        } else {
            gram.values.chunks_mut(BAND * stride).enumerate().for_each(add);
        }
    }
    gram
}

/// Adds to the rows of a Gram matrix that start at row `first`.
#[inline(always)]
fn add_band<S: Simd>(simd: S, pieces: &Vectors, first: usize, rows: &mut [f64], stride: usize) {
    let end = pieces.count.min(first + BAND);
    for left in (0..end).step_by(TILE) {
        for top in (first.max(left)..end).step_by(TILE) {
            let sums = tile_products(simd, tile(pieces, top), tile(pieces, left));
            for (row, sums) in (top..end).zip(&sums) {
                for (entry, sum) in rows[(row - first) * stride..][left..=row].iter_mut().zip(sums) {
                    *entry += sum.reduce_sum();
                }
            }
        }
    }
}

type Tile<'a> = [&'a [[f64; WIDTH]]; TILE];

/// The vectors from `first` on; past the end, the last one stands in.
#[inline(always)]
fn tile(vectors: &Vectors, first: usize) -> Tile<'_> {
    let (lines, length) = (vectors.values.as_chunks().0, vectors.n_lines());
    let mut tile: Tile<'_> = [&[]; TILE];
    for (index, vector) in tile.iter_mut().enumerate() {
        *vector = &lines[(first + index).min(vectors.count - 1) * length..][..length];
    }
    tile
}

#[inline(always)]
fn tile_products<S: Simd>(simd: S, top: Tile<'_>, left: Tile<'_>) -> [[f64x8<S>; TILE]; TILE] {
    let mut sums = [[f64x8::splat(simd, 0.0); TILE]; TILE];
    for line in 0..top[0].len() {
        for (sums, a) in sums.iter_mut().zip(top) {
            for (sum, b) in sums.iter_mut().zip(left) {
                *sum = f64x8::from_slice(simd, &a[line]).mul_add(f64x8::from_slice(simd, &b[line]), *sum);
            }
        }
    }
    sums
}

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

    /// Replaces `values` by `(LLᵀ)⁻¹ values`.
    pub fn solve(&self, values: &mut [f64]) {
        vectorized!(simd => substitute(simd, self.0.flat(), self.0.stride(), values));
        self.solve_transposed(values);
    }

    /// Replaces `values` by `L⁻ᵀ values`.
    pub fn solve_transposed(&self, values: &mut [f64]) {
        for index in (0..self.0.count).rev() {
            let row = self.0.get(index);
            let solved = values[index] / row[index];
            values[index] = solved;
            values[..index].iter_mut().zip(row).for_each(|(value, entry)| *value -= solved * entry);
        }
    }
}

#[inline(always)]
fn factor<S: Simd>(simd: S, matrix: &mut Vectors) {
    const SMALLEST_PIVOT: f64 = 1e-13;
    let stride = matrix.stride();
    for index in 0..matrix.count {
        let (above, row) = matrix.values.split_at_mut(index * stride);
        let (left, diagonal) = row.split_at_mut(index);
        substitute(simd, above, stride, left);
        let pivot = diagonal[0] - dot_kernel(simd, left, left);
        diagonal[0] = pivot.max(SMALLEST_PIVOT * diagonal[0]).max(f64::MIN_POSITIVE).sqrt();
    }
}

/// Forward substitution through the rows of a lower triangle.
#[inline(always)]
fn substitute<S: Simd>(simd: S, lower: &[f64], stride: usize, values: &mut [f64]) {
    for (index, row) in lower.chunks_exact(stride).enumerate() {
        values[index] = (values[index] - dot_kernel(simd, &values[..index], row)) * row[index].recip();
    }
}
