//! Sixteen columns at a time, one in each vector lane, with the rows grouped by class.
//!
//! In this layout a kernel reads like the formula for one column, no sum crosses lanes, and more classes
//! cost nothing extra.

use std::ops::Range;

use fs_core::simd::*;
use fs_core::{Aligned, lanes, vectorized};
use fs_data::{Matrix, Samples};
use rayon::prelude::*;

/// One sample's values in the columns of a block.
pub(crate) type Row = [f32; LANES];

/// The fewest values that are worth handing to another thread.
const VALUES_PER_TASK: usize = 1 << 16;

/// Where each row goes when rows are grouped by class.
pub(crate) struct ClassOrder {
    /// Each row's position. Rows of one class keep their order.
    pub positions: Vec<usize>,
    /// Each row's class, numbered by first appearance, so that no class is empty.
    pub labels: Vec<usize>,
    /// The positions that each class takes up.
    pub classes: Vec<Range<usize>>,
}

impl ClassOrder {
    pub fn new(samples: &Samples) -> Self {
        let counts = samples.class_counts();
        let mut numbers = vec![None; counts.len()];
        let mut order = Self { positions: Vec::new(), labels: Vec::new(), classes: Vec::new() };
        let mut taken = 0;
        for &label in samples.labels() {
            let class = *numbers[label].get_or_insert_with(|| {
                order.classes.push(taken..taken);
                taken += counts[label];
                order.classes.len() - 1
            });
            order.labels.push(class);
            order.positions.push(order.classes[class].end);
            order.classes[class].end += 1;
        }
        order
    }

    pub fn n_rows(&self) -> usize {
        self.positions.len()
    }

    pub fn n_classes(&self) -> usize {
        self.classes.len()
    }

    /// The number of rows in each class.
    pub fn counts(&self) -> Vec<usize> {
        self.classes.iter().map(Range::len).collect()
    }

    /// The result of `kernel` for every column of `matrix`.
    ///
    /// The kernel gets scratch space of its own and a block, whose rows it may overwrite.
    pub fn map_blocks<T: Send, Scratch: Default>(
        &self,
        matrix: &Matrix,
        kernel: impl Fn(&mut Scratch, &mut [Row]) -> [T; LANES] + Sync,
    ) -> Vec<T> {
        self.map_blocks_ahead(matrix, |scratch, rows, _| kernel(scratch, rows))
    }

    /// The same for a kernel so quick that it should prefetch, as it goes, the memory of the next block.
    pub fn map_blocks_ahead<T: Send, Scratch: Default>(
        &self,
        matrix: &Matrix,
        kernel: impl Fn(&mut Scratch, &mut [Row], &[Row]) -> [T; LANES] + Sync,
    ) -> Vec<T> {
        // The padding of the columns stays where it is, after the last row.
        let positions = Vec::from_iter(self.positions.iter().copied().chain(self.n_rows()..matrix.stride()));
        let buffers = || (Scratch::default(), Aligned::<Row>::zeroed(matrix.stride()));
        let blocks = matrix.padded().par_chunks(LANES * matrix.stride()).enumerate();
        let blocks = blocks.with_min_len(VALUES_PER_TASK / (LANES * matrix.stride()));
        let results = blocks.map_init(buffers, |(scratch, rows), (block, columns)| {
            vectorized!(simd => transpose(simd, columns, &positions, rows));
            let next = matrix.padded().as_chunks().0.get((block + 1) * matrix.stride()..);
            kernel(scratch, &mut rows[..self.n_rows()], next.unwrap_or_default())
        });
        let mut results = results.collect::<Vec<_>>().into_flattened();
        results.truncate(matrix.n_columns());
        results
    }
}

/// Writes up to sixteen padded `columns` to these `positions` of `rows`. Spare lanes hold zeros.
#[inline(always)]
fn transpose<S: Simd>(simd: S, columns: &[f32], positions: &[usize], rows: &mut [Row]) {
    let (pieces, _) = columns.as_chunks::<LANES>();
    let (positions, _) = positions.as_chunks::<LANES>();
    let per_column = positions.len();
    for (piece, positions) in positions.iter().enumerate() {
        let mut tile = [f32x16::splat(simd, 0.0); LANES];
        for (lane, vector) in tile.iter_mut().enumerate() {
            if let Some(values) = pieces.get(lane * per_column + piece) {
                *vector = f32x16::load_array_ref(simd, values);
            }
        }
        for (vector, &position) in lanes::transpose(tile).iter().zip(positions) {
            vector.store_array(&mut rows[position]);
        }
    }
}

/// A row in double precision: its first eight lanes and its last.
#[inline(always)]
pub(crate) fn widened<S: Simd>(simd: S, row: &Row) -> [f64x8<S>; 2] {
    let (low, high) = f32x16::load_array_ref(simd, row).widen();
    [low, high]
}

/// The lanes of two half rows.
#[inline(always)]
pub(crate) fn joined<S: Simd>(halves: [f64x8<S>; 2]) -> [f64; LANES] {
    let mut lanes = [0.0; LANES];
    halves[0].store_slice(&mut lanes[..LANES / 2]);
    halves[1].store_slice(&mut lanes[LANES / 2..]);
    lanes
}

/// The least and the greatest value in each lane.
#[inline(always)]
pub(crate) fn extremes<S: Simd>(simd: S, rows: &[Row]) -> (f32x16<S>, f32x16<S>) {
    let mut least = f32x16::splat(simd, f32::MAX);
    let mut greatest = f32x16::splat(simd, f32::MIN);
    for row in rows {
        let values = f32x16::load_array_ref(simd, row);
        (least, greatest) = (least.min(values), greatest.max(values));
    }
    (least, greatest)
}
