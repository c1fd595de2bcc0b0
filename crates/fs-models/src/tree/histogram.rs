//! The cuts of a node of any size, one column at a time: sixteen thresholds in the vector lanes.
//!
//! Rows are counted into one bin for each distinct value, so nothing is sorted and nothing approximated.

use fs_core::simd::*;
use fs_core::vectorized;

use super::gini::{Cut, Leaders, Row, Tally};
use super::ranks::Ranks;

/// Beyond this many ranks for each row of the node, it pays to leave out the empty bins.
const SPARSE: usize = 6;

#[derive(Default)]
pub(super) struct Histogram {
    /// For each run of [`LANES`] bins, the counts of each class. All zero between calls.
    bins: Vec<[u32; LANES]>,
    n_classes: usize,
    occupied: RankSet,
    /// The rank of each row of the node.
    row_ranks: Vec<u32>,
    /// The rank of each bin, where empty ones are left out.
    bin_ranks: Vec<u32>,
    left: Vec<[f32; LANES]>,
}

impl Histogram {
    pub fn new(n_classes: usize) -> Self {
        Self { n_classes, left: vec![[0.0; LANES]; n_classes], ..Self::default() }
    }

    /// Roughly the processor cycles that one column takes.
    pub fn cost(ranks: &Ranks, column: usize, n_rows: usize) -> usize {
        80 + 2 * n_rows + ranks.span(column).min(SPARSE * n_rows)
    }

    pub fn cut(&mut self, ranks: &Ranks, rows: &[Row], tally: &Tally, column: usize) -> Cut {
        vectorized!(simd => self.count_and_sweep(simd, ranks.column(column), ranks.span(column), rows, tally))
    }

    #[inline(always)]
    fn count_and_sweep<S: Simd>(
        &mut self,
        simd: S,
        ranks: &[u32],
        span: usize,
        rows: &[Row],
        tally: &Tally,
    ) -> Cut {
        let is_sparse = span > SPARSE * rows.len();
        let n_bins = if is_sparse { self.number_occupied(ranks, span, rows) } else { span };
        let (n_classes, len) = (self.n_classes, n_bins.div_ceil(LANES) * self.n_classes);
        self.bins.resize(self.bins.len().max(len), [0; LANES]);
        let bins = &mut self.bins[..len];
        let mut add =
            |bin: usize, row: &Row| bins[bin / LANES * n_classes + row.class()][bin % LANES] += row.copies();
        if is_sparse {
            for (row, &rank) in rows.iter().zip(&self.row_ranks) {
                let bin = self.occupied.position(rank);
                self.bin_ranks[bin] = rank;
                add(bin, row);
            }
            self.occupied.clear(&self.row_ranks);
        } else {
            for row in rows {
                add(ranks[row.index as usize] as usize, row);
            }
        }
        let cut = match tally.classes.len() {
            2 => sweep(simd, bins, n_classes, tally, &mut [[0.0; LANES]; 2]),
            more => sweep(simd, bins, n_classes, tally, &mut self.left[..more]),
        };
        if is_sparse { Cut { rank: self.bin_ranks[cut.rank as usize], ..cut } } else { cut }
    }

    /// Finds the distinct ranks among `rows`, and returns their number.
    #[inline(always)]
    fn number_occupied(&mut self, ranks: &[u32], span: usize, rows: &[Row]) -> usize {
        self.row_ranks.clear();
        self.row_ranks.extend(rows.iter().map(|row| ranks[row.index as usize]));
        self.bin_ranks.resize(self.bin_ranks.len().max(rows.len()), 0);
        self.occupied.fill(&self.row_ranks, span)
    }
}

/// Moves the bins to the left in order, and empties them. An empty bin repeats the cut before it, and
/// loses the tie.
#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    bins: &mut [[u32; LANES]],
    n_classes: usize,
    tally: &Tally,
    left: &mut [[f32; LANES]],
) -> Cut {
    let classes = &tally.classes[..left.len()];
    let mut best = Leaders::new(simd);
    let mut ranks = u32x16::from_fn(simd, |lane| lane as u32);
    left.fill([0.0; LANES]);
    for run in bins.chunks_exact_mut(n_classes) {
        for (left, class) in left.iter_mut().zip(classes) {
            let counts = running_sum(u32x16::load_array(simd, std::mem::take(&mut run[class.number])));
            (counts.cast_signed().to_float::<f32x16<S>>() + left[LANES - 1]).store_slice(left);
        }
        best.offer(tally.gains(simd, left), ranks, mask32x16::splat(simd, true));
        ranks += LANES as u32;
    }
    let gain = best.gains.reduce_max();
    Cut {
        gain,
        rank: best.gains.simd_eq(gain).select(best.ranks, u32x16::splat(simd, u32::MAX)).reduce_min(),
    }
}

#[inline(always)]
fn running_sum<S: Simd>(mut counts: u32x16<S>) -> u32x16<S> {
    counts += counts.shift_elements_right::<1>(0);
    counts += counts.shift_elements_right::<2>(0);
    counts += counts.shift_elements_right::<4>(0);
    counts + counts.shift_elements_right::<8>(0)
}

/// A set of ranks as bits, which tells each member's position by counting the bits below it.
#[derive(Default)]
struct RankSet {
    words: Vec<u64>,
    /// A bit for each word that is in use, so that a small set is quick however wide its span.
    used: Vec<u64>,
    /// The members below each word that is in use.
    below: Vec<u32>,
}

impl RankSet {
    /// Fills an empty set, and returns its size.
    #[inline(always)]
    fn fill(&mut self, ranks: &[u32], span: usize) -> usize {
        let n_words = self.words.len().max(span.div_ceil(64));
        self.words.resize(n_words, 0);
        self.below.resize(n_words, 0);
        self.used.resize(n_words.div_ceil(64), 0);
        for &rank in ranks {
            let word = rank as usize / 64;
            self.words[word] |= 1 << (rank % 64);
            self.used[word / 64] |= 1 << (word % 64);
        }
        let mut size = 0;
        for (group, used) in self.used.iter_mut().enumerate() {
            while *used != 0 {
                let word = group * 64 + used.trailing_zeros() as usize;
                self.below[word] = size;
                size += self.words[word].count_ones();
                *used &= *used - 1;
            }
        }
        size as usize
    }

    #[inline(always)]
    fn position(&self, rank: u32) -> usize {
        let word = rank as usize / 64;
        (self.below[word] + (self.words[word] & ((1 << (rank % 64)) - 1)).count_ones()) as usize
    }

    /// Empties the set that `ranks` filled.
    #[inline(always)]
    fn clear(&mut self, ranks: &[u32]) {
        ranks.iter().for_each(|&rank| self.words[rank as usize / 64] = 0);
    }
}
