//! The cuts of a node of any size, one column at a time: sixteen thresholds in the vector lanes.
//!
//! Rows are counted into one bin for each rank, so nothing is sorted.

use fs_core::simd::*;
use fs_core::vectorized;

use super::gini::{Cut, Leaders, Row, Tally};
use super::loops::{scatter, set_bits};
use super::ranks::{Ranks, with_column};

/// Beyond this many ranks for each row of the node, it pays to leave out the empty bins.
const SPARSE: usize = 6;

#[derive(Default)]
pub(super) struct Histogram {
    /// For each class, its counts in runs of [`LANES`] bins. All zero between calls.
    bins: Vec<[u32; LANES]>,
    n_classes: usize,
    occupied: RankSet,
    /// The rows of the node, each with its rank in place of its index.
    ranked: Vec<Row>,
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
        let span = ranks.span(column);
        let is_sparse = span > SPARSE * rows.len();
        let n_bins = with_column!(ranks, column, ranks => self.count(ranks, (span, is_sparse), rows));
        let cut = vectorized!(simd => self.best(simd, n_bins, tally));
        Cut { rank: if is_sparse { self.occupied.member(cut.rank) } else { cut.rank }, ..cut }
    }

    /// Fills the bins, and returns their number. If the node `is_sparse`, only the ranks that it holds get one.
    fn count<T: Copy + Into<u32>>(
        &mut self,
        ranks: &[T],
        (span, is_sparse): (usize, bool),
        rows: &[Row],
    ) -> usize {
        if !is_sparse {
            let (cells, width) = room(&mut self.bins, self.n_classes, span);
            let locate = |row: &Row| (row.class() * width + row.rank(ranks) as usize, row.copies());
            scatter(rows, locate, |(cell, copies)| cells[cell] += copies);
            return span;
        }
        // This is compiled for the processor's own count of bits.
        vectorized!(_ => {
            self.ranked.clear();
            self.ranked.extend(rows.iter().map(|row| row.with_index(row.rank(ranks))));
            let n_bins = self.occupied.set(&self.ranked, span);
            let (cells, width) = room(&mut self.bins, self.n_classes, n_bins);
            let locate = |row: &Row| (row.class() * width + self.occupied.position(row.index()), row.copies());
            scatter(&self.ranked, locate, |(cell, copies)| cells[cell] += copies);
            n_bins
        })
    }

    #[inline(always)]
    fn best<S: Simd>(&mut self, simd: S, n_bins: usize, tally: &Tally) -> Cut {
        let (bins, n_runs) = (&mut self.bins[..], n_bins.div_ceil(LANES));
        match tally.classes.len() {
            2 => sweep(simd, bins, n_runs, tally, &mut [[0.0; LANES]; 2]),
            3 => sweep(simd, bins, n_runs, tally, &mut [[0.0; LANES]; 3]),
            more => sweep(simd, bins, n_runs, tally, &mut self.left[..more]),
        }
    }
}

/// Room for so many bins of each class, and how far apart the classes lie in it.
#[inline(always)]
fn room(bins: &mut Vec<[u32; LANES]>, n_classes: usize, n_bins: usize) -> (&mut [u32], usize) {
    let n_runs = n_bins.div_ceil(LANES);
    bins.resize(bins.len().max(n_runs * n_classes), [0; LANES]);
    (bins.as_flattened_mut(), n_runs * LANES)
}

/// Moves the bins to the left in order, and empties them. An empty bin repeats the cut before it, and
/// loses the tie.
#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    bins: &mut [[u32; LANES]],
    n_runs: usize,
    tally: &Tally,
    left: &mut [[f32; LANES]],
) -> Cut {
    let classes = &tally.classes[..left.len()];
    let mut best = Leaders::new(simd);
    let mut ranks = u32x16::from_fn(simd, |lane| lane as u32);
    left.fill([0.0; LANES]);
    for run in 0..n_runs {
        for (left, class) in left.iter_mut().zip(classes) {
            let counts = std::mem::take(&mut bins[class.number * n_runs + run]);
            let counts = running_sum(u32x16::load_array(simd, counts));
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
            |row| row.index() as usize,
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
    fn member(&self, position: u32) -> u32 {
        let word = self.used[self.used.partition_point(|&word| self.below[word] <= position) - 1];
        let bit = set_bits(self.words[word]).nth((position - self.below[word]) as usize);
        (word * 64 + bit.expect("a cut lies at an occupied bin")) as u32
    }
}
