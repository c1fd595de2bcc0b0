//! The distance kernel, on rows packed sixteen to a strip.
//!
//! Distances come from differences, not from `|a|² + |b|² - 2ab`: nothing cancels far from zero, equal
//! rows tie exactly, and a pair of rows gives the same bits whatever else is in the table.

use fs_core::simd::*;
use fs_core::{Aligned, lanes};
use fs_data::Matrix;

/// Strips that take turns at another while it is in the cache.
pub(crate) const STRIPS_A_BAND: usize = 4;

/// One value for each row of a strip.
pub(crate) type Lanes = [f32; LANES];

/// One strip against another: `tile[row of the second][row of the first]`.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Tile(pub [Lanes; LANES]);

/// Some columns of a matrix, repacked so that a kernel reads each strip of rows in one run.
#[derive(Clone, Default)]
pub(crate) struct Strips {
    values: Aligned<Lanes>,
    n_rows: usize,
    n_strips: usize,
    n_columns: usize,
}

/// The next sixteen rows, of the `n_rows` that are left.
#[derive(Clone, Copy)]
pub(crate) struct Strip<'a> {
    columns: &'a [Lanes],
    n_rows: usize,
}

impl Strips {
    /// Every column of `matrix`.
    pub fn of(matrix: &Matrix) -> Self {
        let mut strips = Self::default();
        strips.pack(matrix, &Vec::from_iter(0..matrix.n_columns()));
        strips
    }

    /// Replaces the contents with these columns of `matrix`.
    pub fn pack(&mut self, matrix: &Matrix, columns: &[usize]) {
        let (n_strips, n_columns) = (matrix.stride() / LANES, columns.len());
        (self.n_rows, self.n_strips, self.n_columns) = (matrix.n_rows(), n_strips, n_columns);
        self.values.resize(n_strips * n_columns);
        let (packed, source) = (&mut *self.values, matrix.padded().as_chunks().0);
        fs_core::vectorized!(_ => {
            for (position, &column) in columns.iter().enumerate() {
                for (strip, lanes) in source[column * n_strips..][..n_strips].iter().enumerate() {
                    packed[strip * n_columns + position] = *lanes;
                }
            }
        });
    }

    pub fn n_strips(&self) -> usize {
        self.n_strips
    }

    #[inline(always)]
    pub fn strip(&self, strip: usize) -> Strip<'_> {
        let columns = &self.values[strip * self.n_columns..][..self.n_columns];
        Strip { columns, n_rows: self.n_rows - strip * LANES }
    }

    /// Whether pairing every row with every row of `other` is work enough to share among threads.
    pub fn worth_threads(&self, other: &Self) -> bool {
        worth_threads(self.n_strips * other.n_strips, self.n_columns)
    }
}

/// Whether so many tiles take about a millisecond or more.
pub(crate) fn worth_threads(n_tiles: usize, n_columns: usize) -> bool {
    n_tiles * (n_columns + 4) > 400_000
}

impl Tile {
    /// The squared distances from every row of one strip to every row of another.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, first: Strip<'_>, second: Strip<'_>) {
        self.sum::<S, false>(simd, first, second);
    }

    /// Carries the sums on through more columns.
    #[inline(always)]
    pub fn extend<S: Simd>(&mut self, simd: S, first: Strip<'_>, second: Strip<'_>) {
        self.sum::<S, true>(simd, first, second);
    }

    /// Takes as many rows at a time as have sums in registers. Rows of padding may keep stale values.
    #[inline(always)]
    fn sum<S: Simd, const RESUME: bool>(&mut self, simd: S, first: Strip<'_>, second: Strip<'_>) {
        if !has_wide_registers(simd) {
            for start in (0..second.n_rows.min(LANES)).step_by(4) {
                self.sum_rows::<S, RESUME, 4>(simd, first, second, start);
            }
        } else if second.n_rows <= LANES / 2 {
            self.sum_rows::<S, RESUME, { LANES / 2 }>(simd, first, second, 0);
        } else {
            self.sum_rows::<S, RESUME, LANES>(simd, first, second, 0);
        }
    }

    #[inline(always)]
    fn sum_rows<S: Simd, const RESUME: bool, const ROWS: usize>(
        &mut self,
        simd: S,
        first: Strip<'_>,
        second: Strip<'_>,
        start: usize,
    ) {
        let stored = &mut self.0[start..start + ROWS];
        let mut sums = [f32x16::splat(simd, 0.0); ROWS];
        if RESUME {
            for (sum, lanes) in sums.iter_mut().zip(&*stored) {
                *sum = f32x16::load_array_ref(simd, lanes);
            }
        }
        for (lanes, others) in first.columns.iter().zip(second.columns) {
            let rows = f32x16::load_array_ref(simd, lanes);
            for (sum, &other) in sums.iter_mut().zip(&others[start..start + ROWS]) {
                let difference = rows - other;
                *sum = difference.mul_add(difference, *sum);
            }
        }
        for (sum, lanes) in sums.iter().zip(stored) {
            sum.store_array(lanes);
        }
    }

    /// Swaps the roles of the two strips.
    #[inline(always)]
    pub fn transpose<S: Simd>(&mut self, simd: S) {
        let mut rows = [f32x16::splat(simd, 0.0); LANES];
        for (row, lanes) in rows.iter_mut().zip(&self.0) {
            *row = f32x16::load_array_ref(simd, lanes);
        }
        for (row, lanes) in lanes::transpose(rows).iter().zip(&mut self.0) {
            row.store_array(lanes);
        }
    }
}
