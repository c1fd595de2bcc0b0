//! The distance kernel, on rows packed sixteen to a panel.
//!
//! Distances come from differences, not from `|a|² + |b|² - 2ab`: nothing cancels far from zero, equal
//! rows tie exactly, and a pair of rows gives the same bits whatever else is in the table.

use fs_core::Aligned;
use fs_core::simd::*;
use fs_data::Matrix;

/// One value for each row of a panel.
pub(crate) type Lanes = [f32; LANES];

/// One panel against another: `tile[row of the second][row of the first]`.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Tile(pub [Lanes; LANES]);

/// Some columns of a matrix, repacked so that a kernel reads each panel of rows in one run.
#[derive(Clone, Default)]
pub(crate) struct Panels {
    values: Aligned<Lanes>,
    n_panels: usize,
    n_columns: usize,
}

impl Panels {
    /// Every column of `matrix`.
    pub fn of(matrix: &Matrix) -> Self {
        let mut panels = Self::default();
        panels.pack(matrix, &Vec::from_iter(0..matrix.n_columns()));
        panels
    }

    /// Replaces the contents with these columns of `matrix`.
    pub fn pack(&mut self, matrix: &Matrix, columns: &[usize]) {
        let (n_panels, n_columns) = (matrix.stride() / LANES, columns.len());
        (self.n_panels, self.n_columns) = (n_panels, n_columns);
        self.values.resize(n_panels * n_columns);
        let (packed, source) = (&mut *self.values, matrix.padded().as_chunks().0);
        fs_core::vectorized!(_ => {
            for (position, &column) in columns.iter().enumerate() {
                for (panel, lanes) in source[column * n_panels..][..n_panels].iter().enumerate() {
                    packed[panel * n_columns + position] = *lanes;
                }
            }
        });
    }

    pub fn n_panels(&self) -> usize {
        self.n_panels
    }

    /// Each column of sixteen rows.
    #[inline(always)]
    pub fn panel(&self, panel: usize) -> &[Lanes] {
        &self.values[panel * self.n_columns..][..self.n_columns]
    }

    /// Whether pairing every row with every row of `other` is work enough to share among threads.
    pub fn worth_threads(&self, other: &Self) -> bool {
        const TILE_COLUMNS_A_MILLISECOND: usize = 400_000;
        self.n_panels * other.n_panels * (self.n_columns + 4) > TILE_COLUMNS_A_MILLISECOND
    }
}

/// Whether a vector of sixteen lanes is one register of thirty-two, and not two or more of fewer.
#[inline(always)]
fn has_wide_registers<S: Simd>() -> bool {
    S::f32s::LEN == LANES
}

impl Tile {
    /// The squared distances from every row of one panel to every row of another.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, first: &[Lanes], second: &[Lanes]) {
        if has_wide_registers::<S>() {
            self.fill_by::<S, LANES>(simd, first, second);
        } else {
            self.fill_by::<S, 4>(simd, first, second);
        }
    }

    /// Fills `ROWS` rows at a time: as many sums as stay in registers.
    #[inline(always)]
    fn fill_by<S: Simd, const ROWS: usize>(&mut self, simd: S, first: &[Lanes], second: &[Lanes]) {
        for start in (0..LANES).step_by(ROWS) {
            let mut sums = [f32x16::splat(simd, 0.0); ROWS];
            for (lanes, others) in first.iter().zip(second) {
                let rows = f32x16::load_array_ref(simd, lanes);
                for (offset, sum) in sums.iter_mut().enumerate() {
                    let difference = rows - others[start + offset];
                    *sum = difference.mul_add(difference, *sum);
                }
            }
            for (offset, sum) in sums.iter().enumerate() {
                sum.store_array(&mut self.0[start + offset]);
            }
        }
    }

    /// Swaps the roles of the two panels.
    #[inline(always)]
    pub fn transpose<S: Simd>(&mut self, simd: S) {
        let mut rows = [f32x16::splat(simd, 0.0); LANES];
        for (row, lanes) in rows.iter_mut().zip(&self.0) {
            *row = f32x16::load_array_ref(simd, lanes);
        }
        for (row, lanes) in riffle(riffle(riffle(riffle(rows)))).iter().zip(&mut self.0) {
            row.store_array(lanes);
        }
    }
}

/// A perfect shuffle of 256 values, which rotates the bits of each index by one.
#[inline(always)]
fn riffle<S: Simd>(rows: [f32x16<S>; LANES]) -> [f32x16<S>; LANES] {
    let mut mixed = rows;
    for row in 0..LANES / 2 {
        (mixed[2 * row], mixed[2 * row + 1]) = rows[row].interleave(rows[row + LANES / 2]);
    }
    mixed
}
