//! The search for a node's split: which columns to try, and the quickest way to try them.

use fs_core::simd::LANES;
use fs_core::{Seed, Stream};
use rand::RngCore;

use super::gini::{Cut, Row, Tally};
use super::histogram::Histogram;
use super::lanes::Lanes;
use super::ranks::Ranks;

/// The columns that a tree may split on.
#[derive(Clone, Copy)]
pub(super) struct Candidates<'a> {
    pub columns: &'a [usize],
    /// How many of them a node draws. If that is all, they are tried in order.
    pub per_node: usize,
}

/// A node to split.
pub(super) struct Node<'a> {
    pub rows: &'a [Row],
    pub tally: &'a Tally,
    pub seed: Seed,
    /// The cut of every column of the table, if they are worth remembering; otherwise empty.
    pub known: &'a mut [Cut],
}

pub(super) struct SplitFinder<'a> {
    ranks: &'a Ranks,
    lanes: Lanes,
    histogram: Histogram,
    /// For each candidate, the last search that drew it.
    drawn_by: Vec<u64>,
    searches: u64,
}

impl<'a> SplitFinder<'a> {
    pub fn new(ranks: &'a Ranks, n_classes: usize) -> Self {
        let (lanes, histogram) = (Lanes::new(n_classes), Histogram::new(n_classes));
        Self { ranks, lanes, histogram, drawn_by: Vec::new(), searches: 0 }
    }

    /// The best column and its cut; of equals, the first tried. If none of the columns drawn allows a cut,
    /// the drawing goes on until one does.
    pub fn best(&mut self, mut node: Node<'_>, candidates: Candidates<'_>) -> Option<(usize, Cut)> {
        let Candidates { columns, per_node } = candidates;
        self.searches += 1;
        self.drawn_by.resize(columns.len(), 0);
        let mut stream = node.seed.stream();
        let (mut drawn, mut cuts) = ([0; LANES], [Cut::NONE; LANES]);
        let (mut best_column, mut best, mut tried) = (0, Cut::NONE, 0);
        while tried < columns.len() && !(tried >= per_node && best.exists()) && !node.tally.is_perfect(best) {
            let is_extra = tried >= per_node;
            let count = LANES.min(if is_extra { columns.len() } else { per_node } - tried);
            let batch = if per_node == columns.len() {
                &columns[tried..][..count]
            } else {
                self.draw(&mut stream, columns, &mut drawn[..count]);
                &drawn[..count]
            };
            let cuts = &mut cuts[..count];
            self.recall_or_try(&mut node, batch, cuts);
            let lane = if is_extra {
                cuts.iter().position(|cut| cut.exists()).unwrap_or(0)
            } else {
                first_best(cuts)
            };
            if cuts[lane].gain > best.gain {
                (best_column, best) = (batch[lane], cuts[lane]);
            }
            tried += count;
        }
        best.exists().then_some((best_column, best))
    }

    /// Fills `drawn` with columns that this search has not drawn before.
    fn draw(&mut self, stream: &mut Stream, columns: &[usize], drawn: &mut [usize]) {
        for drawn in drawn {
            *drawn = loop {
                let index = below(stream, columns.len());
                if std::mem::replace(&mut self.drawn_by[index], self.searches) != self.searches {
                    break columns[index];
                }
            };
        }
    }

    fn recall_or_try(&mut self, node: &mut Node<'_>, columns: &[usize], cuts: &mut [Cut]) {
        let mut is_known = !node.known.is_empty();
        if is_known {
            for (cut, &column) in cuts.iter_mut().zip(columns) {
                *cut = node.known[column];
                is_known &= !cut.gain.is_nan();
            }
        }
        if !is_known {
            self.try_columns(node, columns, cuts);
            if !node.known.is_empty() {
                cuts.iter().zip(columns).for_each(|(&cut, &column)| node.known[column] = cut);
            }
        }
    }

    /// The two ways give the same cuts, bit for bit.
    fn try_columns(&mut self, node: &Node<'_>, columns: &[usize], cuts: &mut [Cut]) {
        let (ranks, n_rows) = (self.ranks, node.rows.len());
        let one_by_one = columns.len() * Histogram::cost(ranks, columns[0], n_rows);
        if self.lanes.cost(ranks, n_rows).is_some_and(|together| together < one_by_one) {
            self.lanes.cuts(ranks, node.rows, node.tally, columns, cuts);
        } else {
            for (cut, &column) in cuts.iter_mut().zip(columns) {
                *cut = self.histogram.cut(ranks, node.rows, node.tally, column);
            }
        }
    }
}

/// Compares integers, which takes no branch: the bits of a gain order as the gain does.
fn first_best(cuts: &[Cut]) -> usize {
    let key = |(lane, cut): (usize, &Cut)| {
        i64::from(cut.gain.to_bits().cast_signed()) << 8 | i64::from(!(lane as u8))
    };
    cuts.iter().enumerate().map(key).max().map_or(0, |key| usize::from(!(key as u8)))
}

/// A uniform draw from `0..bound`, with a bias of at most `bound / 2^64`.
#[inline(always)]
pub(super) fn below(stream: &mut Stream, bound: usize) -> usize {
    ((u128::from(stream.next_u64()) * bound as u128) >> 64) as usize
}
