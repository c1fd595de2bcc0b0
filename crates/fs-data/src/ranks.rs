//! Ranks within each sample, which no increasing transform of that sample can change.

use rayon::prelude::*;

use crate::Matrix;

/// Rows that are ranked together, so that each column is read a cache line at a time.
const BAND: usize = 16;
/// Cells that are worth a thread.
const CELLS_PER_TASK: usize = 1 << 14;

impl Matrix {
    /// For each cell, the number of lower cells in its row less the number of higher ones.
    ///
    /// ```
    /// let matrix = fs_data::Matrix::from_array(ndarray::array![[7.0, 0.5, 7.0, 90.0]].view());
    /// assert_eq!(matrix.ranks_within_rows().view(), ndarray::array![[0.0, -3.0, 0.0, 3.0]]);
    /// ```
    #[must_use]
    pub fn ranks_within_rows(&self) -> Self {
        within_rows(self.n_rows(), self.n_columns(), |row, column| self.column(column)[row].into())
    }
}

/// As [`Matrix::ranks_within_rows`], for any cells. A gap is compared with nothing, and gets 0.
pub(crate) fn within_rows(
    n_rows: usize,
    n_columns: usize,
    cell: impl Fn(usize, usize) -> f64 + Sync,
) -> Matrix {
    let rank_band = |band: usize| {
        let rows = band * BAND..n_rows.min((band + 1) * BAND);
        let mut sorted = vec![Vec::with_capacity(n_columns); rows.len()];
        for column in 0..n_columns {
            for (row, cells) in rows.clone().zip(&mut sorted) {
                let value = cell(row, column);
                if !value.is_nan() {
                    cells.push((sortable(value), column as u32));
                }
            }
        }
        let mut ranks = vec![[0.0; BAND]; n_columns];
        for (row, cells) in sorted.iter_mut().enumerate() {
            cells.sort_unstable_by_key(|&(key, _)| key);
            let mut lower = 0;
            for tied in cells.chunk_by(|a, b| a.0 == b.0) {
                let higher = cells.len() - lower - tied.len();
                tied.iter()
                    .for_each(|&(_, column)| ranks[column as usize][row] = lower as f32 - higher as f32);
                lower += tied.len();
            }
        }
        ranks
    };
    let bands =
        (0..n_rows.div_ceil(BAND)).into_par_iter().with_min_len(CELLS_PER_TASK / (BAND * n_columns + 1));
    let bands: Vec<Vec<[f32; BAND]>> = bands.map(rank_band).collect();
    let mut matrix = Matrix::zeros(n_rows, n_columns);
    for (index, column) in matrix.columns_mut().enumerate() {
        for (rows, band) in column.chunks_mut(BAND).zip(&bands) {
            rows.copy_from_slice(&band[index][..rows.len()]);
        }
    }
    matrix
}

/// A whole number in the same order as `value`, which sorts faster. Both zeros get the same.
fn sortable(value: f64) -> i64 {
    let magnitude = value.abs().to_bits() as i64;
    if value < 0.0 { -magnitude } else { magnitude }
}
