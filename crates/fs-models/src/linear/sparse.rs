//! A large table in which most of each column holds one value, as scaled counts and indicators do.
//!
//! Only the other values are kept, as their excess over that one. Centring then takes one offset a column.

use fs_core::simd::fearless_simd::f32x8;
use fs_core::simd::*;
use fs_core::{Aligned, vectorized};
use fs_data::Matrix;
use rayon::prelude::*;

use super::algebra::{Vectors, WIDTH, dot, flushed};
use super::design::Design;

/// A smaller table is quick enough as it is.
const FEWEST_VALUES: usize = 1 << 20;
/// A kept value costs about as much as this many of a dense table.
const COST_OF_AN_ENTRY: usize = 4;
/// Rows whose scores stay in the cache while every column passes.
const ROWS_PER_BAND: usize = 1024;

type Line = [f32; WIDTH];

pub(super) struct Sparse {
    n_rows: usize,
    /// What each centred column holds where it has no entry; and last, 1 for the intercept.
    offsets: Vec<f64>,
    bands: Vec<Band>,
}

/// The entries of some adjacent rows, column after column.
struct Band {
    /// Where each column's entries end.
    ends: Vec<usize>,
    rows: Vec<u16>,
    excesses: Vec<f32>,
}

impl Sparse {
    /// The columns less their `means`, if that pays. The common value is taken to be a column's least.
    pub fn new(matrix: &Matrix, means: &[f64]) -> Option<Self> {
        let (n_rows, n_columns) = (matrix.n_rows(), matrix.n_columns());
        if n_rows * n_columns < FEWEST_VALUES {
            return None;
        }
        let survey = |column: usize| {
            let values = matrix.column(column);
            vectorized!(simd => {
                let (vectors, rest) = values.as_chunks::<LANES>();
                let mut least = f32x16::splat(simd, rest.iter().copied().fold(f32::MAX, f32::min));
                for lanes in vectors {
                    least = least.min(f32x16::load_array_ref(simd, lanes));
                }
                let least = least.reduce_min();
                (least, values.iter().map(|&value| u32::from(value != least)).sum::<u32>() as usize)
            })
        };
        let (commons, counts): (Vec<f32>, Vec<usize>) = (0..n_columns).into_par_iter().map(survey).unzip();
        if COST_OF_AN_ENTRY * counts.iter().sum::<usize>() > n_rows * n_columns {
            return None;
        }
        let band = |band: usize| Band::new(matrix, band * ROWS_PER_BAND, &commons);
        let offsets = commons.iter().zip(means).map(|(&common, mean)| f64::from(common) - mean).chain([1.0]);
        let bands = (0..n_rows.div_ceil(ROWS_PER_BAND)).into_par_iter().map(band).collect();
        Some(Self { n_rows, offsets: offsets.collect(), bands })
    }
}

impl Band {
    fn new(matrix: &Matrix, first: usize, commons: &[f32]) -> Self {
        let mut band = Self { ends: Vec::new(), rows: Vec::new(), excesses: Vec::new() };
        let mut found = [0; ROWS_PER_BAND];
        for (column, &common) in commons.iter().enumerate() {
            let (values, mut count) = (&matrix.column(column)[first..], 0);
            for (row, &value) in (0..ROWS_PER_BAND as u16).zip(values) {
                found[count] = row;
                count += usize::from(value != common);
            }
            band.rows.extend(&found[..count]);
            band.excesses.extend(found[..count].iter().map(|&row| values[usize::from(row)] - common));
            band.ends.push(band.rows.len());
        }
        band
    }

    #[inline(always)]
    fn entries(&self, column: usize) -> impl Iterator<Item = (usize, f32)> {
        let span = column.checked_sub(1).map_or(0, |earlier| self.ends[earlier])..self.ends[column];
        let entries = self.rows[span.clone()].iter().zip(&self.excesses[span]);
        entries.map(|(&row, &excess)| (usize::from(row) % ROWS_PER_BAND, excess))
    }

    /// Each row's sum of its entries times their columns' `weights`.
    #[inline(always)]
    fn combine<S: Simd>(&self, simd: S, weights: &[Line]) -> Aligned<Line> {
        let mut all = Aligned::<Line>::zeroed(ROWS_PER_BAND);
        let sums = &mut all[..ROWS_PER_BAND];
        for (column, weights) in weights[..self.ends.len()].iter().enumerate() {
            let weights = f32x8::load_array_ref(simd, weights);
            for (row, excess) in self.entries(column) {
                weights.mul_add(excess, f32x8::load_array_ref(simd, &sums[row])).store_array(&mut sums[row]);
            }
        }
        all
    }

    /// Adds to `sums`, for each column from `first` on, its entries times their rows' `values`.
    #[inline(always)]
    fn project<S: Simd>(&self, simd: S, values: &[Line], first: usize, sums: &mut [Line]) {
        let values = &values[..ROWS_PER_BAND];
        for (column, sum) in (first..).zip(sums) {
            // Two sums take turns, so that neither waits for its last multiply-add.
            let (mut even, mut odd) = (f32x8::load_array_ref(simd, sum), f32x8::splat(simd, 0.0));
            for (row, excess) in self.entries(column) {
                (even, odd) = (odd, f32x8::load_array_ref(simd, &values[row]).mul_add(excess, even));
            }
            (even + odd).store_array(sum);
        }
    }
}

impl Design for Sparse {
    fn shape(&self) -> (usize, usize) {
        (self.n_rows, self.offsets.len())
    }

    fn combine(&self, weights: &Vectors, count: usize, out: &mut Vectors) {
        for first in (0..count).step_by(WIDTH) {
            let lines = in_lanes(weights, first..count, weights.len());
            let of_band = |band: &Band| vectorized!(simd => band.combine(simd, &lines));
            let sums: Vec<_> = self.bands.par_iter().map(of_band).collect();
            for (lane, score) in (first..count).take(WIDTH).enumerate() {
                let shared = dot(&self.offsets, weights.get(score));
                for (out, sums) in out.get_mut(score).chunks_mut(ROWS_PER_BAND).zip(&sums) {
                    out.iter_mut()
                        .zip(sums.iter())
                        .for_each(|(out, sums)| *out = shared + f64::from(sums[lane]));
                }
            }
        }
    }

    fn project(&self, by_row: &Vectors, count: usize, out: &mut Vectors) {
        let n_columns = self.offsets.len() - 1;
        let per_task = n_columns.div_ceil(rayon::current_num_threads());
        for first in (0..count).step_by(WIDTH) {
            let lines = in_lanes(by_row, first..count, self.bands.len() * ROWS_PER_BAND);
            let mut sums = Aligned::<Line>::zeroed(n_columns + 1);
            sums[..n_columns].par_chunks_mut(per_task).enumerate().for_each(|(task, sums)| {
                vectorized!(simd => for (band, values) in self.bands.iter().zip(lines.chunks(ROWS_PER_BAND)) {
                    band.project(simd, values, task * per_task, sums);
                });
            });
            for (lane, score) in (first..count).take(WIDTH).enumerate() {
                let total: f64 = by_row.get(score).iter().sum();
                for ((out, sums), offset) in out.get_mut(score).iter_mut().zip(sums.iter()).zip(&self.offsets)
                {
                    *out = f64::from(sums[lane]) + offset * total;
                }
            }
        }
    }

    fn weighted_squares(&self, roots: &Vectors) -> Vec<f64> {
        let weights = Vec::from_iter(roots.get(0).iter().map(|root| root * root));
        let total: f64 = weights.iter().sum();
        let mut squares = Vec::from_iter(self.offsets.iter().map(|offset| offset * offset * total));
        squares[..self.offsets.len() - 1].par_iter_mut().enumerate().for_each(|(column, squares)| {
            let twice_offset = 2.0 * self.offsets[column];
            for (band, weights) in self.bands.iter().zip(weights.chunks(ROWS_PER_BAND)) {
                *squares += band
                    .entries(column)
                    .map(|(row, excess)| {
                        weights[row] * f64::from(excess) * (f64::from(excess) + twice_offset)
                    })
                    .sum::<f64>();
            }
        });
        squares
    }
}

/// The first eight of these vectors, one in each lane of `len` lines.
fn in_lanes(vectors: &Vectors, which: std::ops::Range<usize>, len: usize) -> Aligned<Line> {
    let mut lines = Aligned::<Line>::zeroed(len);
    for (lane, vector) in which.take(WIDTH).enumerate() {
        lines.iter_mut().zip(vectors.get(vector)).for_each(|(line, &value)| line[lane] = flushed(value));
    }
    lines
}
