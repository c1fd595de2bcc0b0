//! Transposition in place, so that a table that was read row by row never exists twice.

use rayon::prelude::*;

/// A band may always have this many rows: shorter runs of cells are slow to move.
const BAND_ROWS: usize = 32;
/// A narrow table's bands have more rows, up to as many cells as stay in cache.
const BAND_CELLS: usize = 16 << 10;

/// Reorders `cells`, which lie row after row, to lie column after column, and gives the distance from one
/// column to the next, which may exceed `rows`.
///
/// Each band of rows is transposed by itself, which leaves a matrix of runs, bands by columns; that matrix is
/// transposed by following the cycles of its permutation.
pub(crate) fn transpose<T: Copy + Default + Send>(cells: &mut Vec<T>, rows: usize, columns: usize) -> usize {
    if rows < 2 || columns < 2 {
        return rows;
    }
    let bands = rows.div_ceil(BAND_ROWS.max(BAND_CELLS / columns));
    let run = rows.div_ceil(bands);
    cells.resize(bands * run * columns, T::default());

    transpose_bands(cells, run, columns);
    transpose_runs(cells, run, bands, columns);
    bands * run
}

fn transpose_bands<T: Copy + Send>(cells: &mut [T], rows: usize, columns: usize) {
    // Wide bands would take much room to copy on many threads at once.
    let n_tasks = rayon::current_num_threads().min(4);
    let bands_a_task = (cells.len() / (rows * columns)).div_ceil(n_tasks);
    cells.par_chunks_mut(bands_a_task * rows * columns).for_each(|task| {
        let mut copy = Vec::new();
        for band in task.chunks_exact_mut(rows * columns) {
            (*band).clone_into(&mut copy);
            for (column, target) in band.chunks_exact_mut(rows).enumerate() {
                for (row, cell) in target.iter_mut().enumerate() {
                    *cell = copy[row * columns + column];
                }
            }
        }
    });
}

fn transpose_runs<T: Copy>(cells: &mut [T], run: usize, bands: usize, columns: usize) {
    let mut is_placed = vec![false; bands * columns];
    let mut carried = Vec::new();
    for first in 0..is_placed.len() {
        if is_placed[first] {
            continue;
        }
        cells[first * run..][..run].clone_into(&mut carried);
        let mut at = first;
        while !is_placed[first] {
            at = at % columns * bands + at / columns;
            carried.swap_with_slice(&mut cells[at * run..][..run]);
            is_placed[at] = true;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_cell_reaches_its_place_whatever_the_shape() {
        for rows in [0, 1, 2, 31, 32, 33, 97, 200] {
            for columns in [0, 1, 2, 7, 101, 600] {
                let mut cells: Vec<usize> = (0..rows * columns).collect();
                let stride = super::transpose(&mut cells, rows, columns);
                let is_placed = |cell: usize| cells[cell % columns * stride + cell / columns] == cell;
                assert!((0..rows * columns).all(is_placed), "{rows} x {columns}");
            }
        }
    }
}
