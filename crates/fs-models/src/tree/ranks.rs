//! Each value's place in the order of its column, which is all that a search for splits needs to know.

use fs_core::simd::*;
use fs_core::vectorized;
use fs_data::{Matrix, Samples};
use rayon::prelude::*;

use super::bins::Bins;

/// Up to this many rows, comparing all pairs in vector lanes is quicker than sorting.
const FEW_ROWS: usize = 256;
/// The values that a thread ranks at the least.
const VALUES_PER_TASK: usize = 1 << 15;
/// Up to this many columns, a row's bins share a cache line. The small nodes of a tall table then find every
/// column's in the cache.
const FEW_COLUMNS: usize = 32;

/// Small integers that compare, within a column, as the values do. The values of one bin share a rank.
pub(super) struct Ranks {
    pub store: Store,
    /// How far apart the ranks of adjacent rows lie in the store, and those of adjacent columns.
    pub row_step: usize,
    column_step: usize,
    /// A bound on the ranks of all columns.
    pub bound: usize,
    /// For each column, one more than its highest rank.
    spans: Vec<usize>,
    has_bins: bool,
    /// Column after column: the value of each rank, or the upper edge of each bin.
    marks: Vec<f32>,
}

/// The ranks, in as few bytes as they need.
pub(super) enum Store {
    Short(Vec<u16>),
    Long(Vec<u32>),
}

/// Evaluates `$use` with `$column` bound to the ranks of one column, of either width.
macro_rules! with_column {
    ($ranks:expr, $index:expr, $column:ident => $use:expr) => {
        match &$ranks.store {
            $crate::tree::ranks::Store::Short(all) => {
                let $column = $ranks.column(all, $index);
                $use
            }
            $crate::tree::ranks::Store::Long(all) => {
                let $column = $ranks.column(all, $index);
                $use
            }
        }
    };
}
pub(super) use with_column;

impl Ranks {
    /// With `bins`, a column's distinct values are shared out among at most so many.
    pub fn new(samples: &Samples, bins: Option<usize>) -> Self {
        let (matrix, stride) = (samples.matrix(), samples.matrix().stride());
        let bins = bins.filter(|&bins| bins < matrix.n_rows()).map(|most| Bins::new(samples, most));
        let bins = bins.as_ref();
        let bound = bins.map_or(stride, |bins| bins.most);
        let mut marks = vec![0.0; bound * matrix.n_columns()];
        let (n_columns, has_bins) = (matrix.n_columns(), bins.is_some());
        let by_rows = has_bins && n_columns <= FEW_COLUMNS && u32::try_from(stride * n_columns).is_ok();
        let (store, spans) = if bound <= 1 << u16::BITS {
            let (ranks, spans) = rank_all(matrix, (bins, by_rows), &mut marks, |rank| rank as u16);
            (Store::Short(ranks), spans)
        } else {
            let (ranks, spans) = rank_all(matrix, (bins, by_rows), &mut marks, |rank| rank);
            (Store::Long(ranks), spans)
        };
        let (row_step, column_step) = if by_rows { (n_columns, 1) } else { (1, stride) };
        Self { store, row_step, column_step, bound, spans, has_bins, marks }
    }

    /// The part of the store in which a [row's index](super::gini::Row::index) finds its rank in this column. All
    /// such parts are equally long, so that one check of an index serves several.
    #[inline(always)]
    pub fn column<'a, T>(&self, store: &'a [T], column: usize) -> &'a [T] {
        &store[column * self.column_step..][..store.len() - (self.spans.len() - 1) * self.column_step]
    }

    /// A bound on the ranks of one column.
    #[inline(always)]
    pub fn span(&self, column: usize) -> usize {
        self.spans[column]
    }

    /// The value midway between two ranks, which parts the rows up to the `low` one from those of the `high` one.
    #[inline(always)]
    pub fn threshold(&self, column: usize, low: u32, high: u32) -> f32 {
        let mark = |rank: u32| self.marks[column * self.bound + rank as usize];
        if self.has_bins { mark(low.midpoint(high - 1)) } else { between(mark(low), mark(high)) }
    }
}

fn between(low: f32, high: f32) -> f32 {
    let middle = low.midpoint(high);
    if middle < high { middle } else { low }
}

/// The ranks, each made `narrow`, and the span of each column.
fn rank_all<T: Copy + Default + Send>(
    matrix: &Matrix,
    (bins, by_rows): (Option<&Bins>, bool),
    marks: &mut [f32],
    narrow: impl Fn(u32) -> T + Sync,
) -> (Vec<T>, Vec<usize>) {
    let stride = matrix.stride();
    let mut all = vec![T::default(); stride * matrix.n_columns()];
    let rank = |ranks: &mut Vec<u32>, (column, (out, marks)): (usize, (&mut [T], &mut [f32]))| {
        if matrix.n_rows() <= FEW_ROWS && bins.is_none() {
            vectorized!(simd => count_lower(simd, matrix, column, ranks));
            ranks.iter().zip(matrix.column(column)).for_each(|(&rank, &value)| marks[rank as usize] = value);
        } else {
            sort_and_number(matrix.column(column), bins, ranks, marks);
        }
        out.iter_mut().zip(&*ranks).for_each(|(out, &rank)| *out = narrow(rank));
        ranks[..matrix.n_rows()].iter().max().map_or(0, |&highest| highest as usize + 1)
    };
    let columns = all
        .par_chunks_mut(stride)
        .zip(marks.par_chunks_mut(bins.map_or(stride, |bins| bins.most)))
        .enumerate();
    let spans =
        columns.with_min_len(VALUES_PER_TASK.div_ceil(stride)).map_init(|| vec![0; stride], rank).collect();
    if by_rows {
        let width = matrix.n_columns();
        all = (0..all.len()).map(|place| all[place % width * stride + place / width]).collect();
    }
    (all, spans)
}

#[inline(always)]
fn count_lower<S: Simd>(simd: S, matrix: &Matrix, column: usize, ranks: &mut [u32]) {
    for (own, ranks) in matrix.padded_column(column).chunks_exact(LANES).zip(ranks.chunks_exact_mut(LANES)) {
        let (own, mut lower) = (f32x16::from_slice(simd, own), u32x16::splat(simd, 0));
        for &value in matrix.column(column) {
            lower = own.simd_gt(value).select(lower + 1, lower);
        }
        lower.store_slice(ranks);
    }
}

fn sort_and_number(values: &[f32], bins: Option<&Bins>, ranks: &mut [u32], marks: &mut [f32]) {
    let key = |value: f32| {
        // Adding zero turns -0 into 0; the flips make the bits order as the numbers do.
        let bits = (value + 0.0).to_bits();
        if bits >> 31 == 0 { bits | 1 << 31 } else { !bits }
    };
    let mut order: Vec<(u32, u32)> = values.iter().map(|&value| key(value)).zip(0..).collect();
    order.sort_unstable_by_key(|&(key, _)| key);
    let distinct = || order.chunk_by(|a, b| a.0 == b.0);
    let binned = bins.and_then(|bins| bins.of_each(distinct().map(|ties| ties.iter().map(|&(_, row)| row))));
    let mut rank = 0;
    for (place, ties) in distinct().enumerate() {
        let value = values[ties[0].1 as usize];
        if place > 0 && binned.as_ref().is_none_or(|bins| bins[place] > bins[place - 1]) {
            if bins.is_some() {
                marks[rank] = between(marks[rank], value);
            }
            rank += 1;
        }
        marks[rank] = value;
        ties.iter().for_each(|&(_, row)| ranks[row as usize] = rank as u32);
    }
}
