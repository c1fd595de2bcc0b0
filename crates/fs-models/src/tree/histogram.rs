//! The cuts of a node of any size, one column at a time: sixteen thresholds in the vector lanes.
//!
//! Rows are counted into one bin for each distinct value, so nothing is sorted. Only the large nodes of a
//! forest on a tall table put several neighbouring values in a bin.

use fs_core::simd::*;
use fs_core::vectorized;

use super::gini::{Cut, Leaders, Row, Tally};
use super::loops::{scatter, set_bits};
use super::ranks::Ranks;

/// Beyond this many ranks for each row of the node, it pays to leave out the empty bins.
const SPARSE: usize = 6;
/// A node of up to this many rows never shares bins.
const ALWAYS_EXACT: usize = 256;

#[derive(Default)]
pub(super) struct Histogram {
    /// For each run of [`LANES`] bins, the counts of each class. All zero between calls.
    bins: Vec<[u32; LANES]>,
    n_classes: usize,
    max_bins: usize,
    occupied: RankSet,
    /// The rows of the node, each with its rank in place of its index.
    ranked: Vec<Row>,
    left: Vec<[f32; LANES]>,
}

impl Histogram {
    pub fn new(n_classes: usize, max_bins: usize) -> Self {
        Self { n_classes, max_bins, left: vec![[0.0; LANES]; n_classes], ..Self::default() }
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
        let per_bin =
            if rows.len() > ALWAYS_EXACT { span.div_ceil(self.max_bins).next_power_of_two() } else { 1 };
        let is_sparse = per_bin == 1 && span > SPARSE * rows.len();
        let n_bins = if is_sparse { self.number_occupied(ranks, span, rows) } else { span.div_ceil(per_bin) };
        let shift = per_bin.ilog2();
        let (n_classes, len) = (self.n_classes, n_bins.div_ceil(LANES) * self.n_classes);
        self.bins.resize(self.bins.len().max(len), [0; LANES]);
        let bins = &mut self.bins[..len];
        let cells = bins.as_flattened_mut();
        let cell = |bin: usize, row: &Row| (bin / LANES * n_classes + row.class()) * LANES + bin % LANES;
        if is_sparse {
            let locate = |row: &Row| (cell(self.occupied.position(row.index), row), row.copies());
            scatter(&self.ranked, locate, |(cell, copies)| cells[cell] += copies);
        } else {
            let locate = |row: &Row| (cell(ranks[row.index as usize] as usize >> shift, row), row.copies());
            scatter(rows, locate, |(cell, copies)| cells[cell] += copies);
        }
        let cut = match tally.classes.len() {
            2 => sweep(simd, bins, n_classes, tally, &mut [[0.0; LANES]; 2]),
            3 => sweep(simd, bins, n_classes, tally, &mut [[0.0; LANES]; 3]),
            more => sweep(simd, bins, n_classes, tally, &mut self.left[..more]),
        };
        let rank = if is_sparse { self.occupied.member(cut.rank) } else { ((cut.rank + 1) << shift) - 1 };
        Cut { rank, ..cut }
    }

    /// Finds the distinct ranks among `rows`, and returns their number.
    #[inline(always)]
    fn number_occupied(&mut self, ranks: &[u32], span: usize, rows: &[Row]) -> usize {
        self.ranked.clear();
        self.ranked.extend(rows.iter().map(|row| Row { index: ranks[row.index as usize], ..*row }));
        self.occupied.set(&self.ranked, span)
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
    /// The members below each word that has any.
    below: Vec<u32>,
    /// The words that have members, ascending, so that a small set is quick however wide its span.
    used: Vec<usize>,
    /// A bit for each of those words while they are being found.
    marks: Vec<u64>,
}

impl RankSet {
    /// Replaces the members by the ranks that `rows` hold as their indices, and returns their number.
    #[inline(always)]
    fn set(&mut self, rows: &[Row], span: usize) -> usize {
        let n_words = self.words.len().max(span.div_ceil(64));
        self.words.resize(n_words, 0);
        self.below.resize(n_words, 0);
        self.marks.resize(n_words.div_ceil(64), 0);
        let (words, below, marks) = (&mut self.words[..], &mut self.below[..], &mut self.marks[..]);
        scatter(&self.used, |&word| word, |word| words[word] = 0);
        self.used.clear();
        scatter(
            rows,
            |row| row.index as usize,
            |rank| {
                words[rank / 64] |= 1 << (rank % 64);
                marks[rank / 64 / 64] |= 1 << (rank / 64 % 64);
            },
        );
        let mut size = 0;
        for (group, marks) in marks.iter_mut().enumerate() {
            for word in set_bits(std::mem::take(marks)).map(|bit| group * 64 + bit) {
                self.used.push(word);
                below[word] = size;
                size += words[word].count_ones();
            }
        }
        size as usize
    }

    #[inline(always)]
    fn position(&self, rank: u32) -> usize {
        let word = rank as usize / 64;
        (self.below[word] + (self.words[word] & ((1 << (rank % 64)) - 1)).count_ones()) as usize
    }

    /// The member at `position`.
    #[inline(always)]
    fn member(&self, position: u32) -> u32 {
        let word = self.used[self.used.partition_point(|&word| self.below[word] <= position) - 1];
        let bit = set_bits(self.words[word]).nth((position - self.below[word]) as usize);
        (word * 64 + bit.expect("a cut lies at an occupied bin")) as u32
    }
}
