//! Each value's place in the order of its column, which is all that a search for splits needs to know.

use fs_core::simd::*;
use fs_core::vectorized;
use fs_data::Matrix;
use rayon::prelude::*;

/// Up to this many rows, comparing all pairs in vector lanes is quicker than sorting.
const FEW_ROWS: usize = 256;
/// Up to this many rows, a rank leaves room in sixteen bits for one of two classes and its copies.
const SHORT_ROWS: usize = 2048;
/// The values that a thread ranks at the least.
const VALUES_PER_TASK: usize = 1 << 15;

/// Small integers that compare, within a column, as the values do.
pub(super) struct Ranks {
    stride: usize,
    ranks: Vec<u32>,
    short: Option<Vec<u16>>,
    /// For each column, one more than its highest rank.
    spans: Vec<usize>,
}

impl Ranks {
    pub fn new(matrix: &Matrix) -> Self {
        let stride = matrix.stride();
        let mut ranks = vec![0; stride * matrix.n_columns()];
        let rank = |(column, ranks): (usize, &mut [u32])| {
            if matrix.n_rows() <= FEW_ROWS {
                vectorized!(simd => count_lower(simd, matrix, column, ranks));
            } else {
                sort_and_number(matrix.column(column), ranks);
            }
            ranks[..matrix.n_rows()].iter().max().map_or(0, |&highest| highest as usize + 1)
        };
        let columns = ranks.par_chunks_mut(stride).enumerate();
        let spans = columns.with_min_len(VALUES_PER_TASK.div_ceil(stride)).map(rank).collect();
        let short = (stride <= SHORT_ROWS).then(|| ranks.iter().map(|&rank| rank as u16).collect());
        Self { stride, ranks, short, spans }
    }

    /// Every column in turn, each [`bound`](Self::bound) long.
    #[inline(always)]
    pub fn all(&self) -> &[u32] {
        &self.ranks
    }

    /// The same in half the bytes, if the table has few rows.
    #[inline(always)]
    pub fn short(&self) -> Option<&[u16]> {
        self.short.as_deref()
    }

    #[inline(always)]
    pub fn column(&self, column: usize) -> &[u32] {
        &self.ranks[column * self.stride..][..self.stride]
    }

    /// A bound on the ranks of one column.
    #[inline(always)]
    pub fn span(&self, column: usize) -> usize {
        self.spans[column]
    }

    /// A bound on the ranks of all columns.
    #[inline(always)]
    pub fn bound(&self) -> usize {
        self.stride
    }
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

fn sort_and_number(values: &[f32], ranks: &mut [u32]) {
    let key = |value: f32| {
        // Adding zero turns -0 into 0; the flips make the bits order as the numbers do.
        let bits = (value + 0.0).to_bits();
        if bits >> 31 == 0 { bits | 1 << 31 } else { !bits }
    };
    let mut order: Vec<(u32, u32)> = values.iter().map(|&value| key(value)).zip(0..).collect();
    order.sort_unstable_by_key(|&(key, _)| key);
    for (ties, rank) in order.chunk_by(|a, b| a.0 == b.0).zip(0..) {
        ties.iter().for_each(|&(_, row)| ranks[row as usize] = rank);
    }
}
