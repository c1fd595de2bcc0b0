//! Transposition in place, so that a table that was read row by row never exists twice.

use rayon::prelude::*;

/// A band may always have this many rows: shorter runs of cells are slow to move.
const BAND_ROWS: usize = 32;
/// A narrow table's bands have more rows, up to as many cells as stay in cache.
const BAND_CELLS: usize = 16 << 10;

/// Reorders `cells`, which lie row after row, to lie column after column.
///
/// Each band of rows is transposed by itself, which leaves a matrix of runs, bands by columns; that matrix is
/// transposed by following the cycles of its permutation.
pub(super) fn transpose<T: Copy + Default + Send>(cells: &mut Vec<T>, rows: usize, columns: usize) {
    if rows < 2 || columns < 2 {
        return;
    }
    let bands = rows.div_ceil(BAND_ROWS.max(BAND_CELLS / columns));
    let run = rows.div_ceil(bands);
    let padded_rows = bands * run;
    cells.resize(padded_rows * columns, T::default());

    // Wide bands would take much room to copy on many threads at once.
    let bands_a_task = bands.div_ceil(4);
    cells.par_chunks_mut(bands_a_task * run * columns).for_each(|task| {
        let mut copy = Vec::new();
        for band in task.chunks_exact_mut(run * columns) {
            (*band).clone_into(&mut copy);
            for (column, target) in band.chunks_exact_mut(run).enumerate() {
                target.iter_mut().zip(copy.chunks_exact(columns)).for_each(|(cell, row)| *cell = row[column]);
            }
        }
    });

    let mut is_placed = vec![false; bands * columns];
    let mut carried = vec![T::default(); run];
    for first in 0..is_placed.len() {
        let mut at = first;
        carried.copy_from_slice(&cells[at * run..][..run]);
        while !is_placed[first] {
            at = at % columns * bands + at / columns;
            carried.swap_with_slice(&mut cells[at * run..][..run]);
            is_placed[at] = true;
        }
    }

    if padded_rows > rows {
        for column in 1..columns {
            cells.copy_within(column * padded_rows..column * padded_rows + rows, column * rows);
        }
        cells.truncate(rows * columns);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_cell_reaches_its_place_whatever_the_shape() {
        for rows in [0, 1, 2, 31, 32, 33, 97, 200] {
            for columns in [0, 1, 2, 7, 101, 600] {
                let mut cells: Vec<usize> = (0..rows * columns).collect();
                super::transpose(&mut cells, rows, columns);
                let expected =
                    (0..columns).flat_map(|column| (0..rows).map(move |row| row * columns + column));
                assert!(cells.into_iter().eq(expected), "{rows} x {columns}");
            }
        }
    }
}
