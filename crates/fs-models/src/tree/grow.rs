//! Growing one tree.
//!
//! A node's random draws derive from its path from the root. So a branch can be left out, as when no
//! held-out row reaches it, and the rest of the tree stays the same.

use std::ops::Range;

use fs_core::simd::fearless_simd::u8x64;
use fs_core::simd::*;
use fs_core::{Seed, vectorized};
use fs_data::Samples;

use super::Ensemble;
use super::gini::{Cut, Row, Tally};
use super::loops::{partition, set_bits};
use super::memory::Memory;
use super::ranks::{Ranks, with_column};
use super::search::{Candidates, Node, SplitFinder, below};

/// Nodes below the root are met again only if each tries at least one in this many of the table's columns.
const MOST_COLUMNS_PER_CANDIDATE: usize = 12;

/// Whoever a tree is grown for.
pub(super) trait Observer {
    /// What the observer knows a node by.
    type Place;

    /// Notes a split, and returns the places of the left and right child, if they are wanted.
    fn split(&mut self, place: Self::Place, split: Division) -> [Option<Self::Place>; 2];

    fn leaf(&mut self, place: Self::Place, tally: &Tally);
}

/// Values up to `threshold` go left.
pub(super) struct Division {
    pub column: usize,
    pub threshold: f32,
    /// The weighted impurity that this removes.
    pub decrease: f32,
}

/// What all the trees of one fit learn from.
pub(super) struct Training<'a> {
    /// The rows that they must not see, ascending.
    held_out: &'a [usize],
    /// The weight of one row of each class.
    units: Vec<f32>,
    seed: Seed,
}

impl<'a> Training<'a> {
    pub fn new(ensemble: &Ensemble, samples: &Samples, held_out: &'a [usize], seed: Seed) -> Self {
        let mut counts = samples.class_counts();
        held_out.iter().for_each(|&row| counts[samples.labels()[row]] -= 1);
        let units = ensemble.weights.per_class(&counts).into_iter().map(|unit| unit as f32).collect();
        Self { held_out, units, seed }
    }
}

/// A node that waits to be grown.
pub(super) struct Pending<Place> {
    rows: Range<usize>,
    depth: usize,
    seed: Seed,
    place: Place,
    /// Its number in the [`Memory`], if it is there.
    remembered: Option<usize>,
}

/// Scratch space in which trees are grown, one after another.
pub(super) struct Grower<'a, Place> {
    ensemble: &'a Ensemble,
    samples: &'a Samples,
    ranks: &'a Ranks,
    finder: SplitFinder<'a>,
    tally: Tally,
    /// The tree's sample. Each node is a range of it, in ascending order.
    rows: Vec<Row>,
    spare: Vec<Row>,
    copies: Vec<u8>,
    pending: Vec<Pending<Place>>,
}

impl<'a, Place> Grower<'a, Place> {
    pub fn new(ensemble: &'a Ensemble, samples: &'a Samples, ranks: &'a Ranks) -> Self {
        Self {
            ensemble,
            samples,
            ranks,
            finder: SplitFinder::new(ranks, samples.n_classes()),
            tally: Tally::new(ensemble.min_leaf),
            rows: Vec::new(),
            spare: vec![Row::default(); samples.n_rows()],
            copies: Vec::new(),
            pending: Vec::new(),
        }
    }

    /// Grows tree number `tree` from the observer's `place`. `memory` keeps work for the next subset.
    pub fn grow(
        &mut self,
        (training, tree): (&Training<'_>, usize),
        columns: &[usize],
        mut memory: Option<&mut Memory>,
        (observer, place): (&mut impl Observer<Place = Place>, Place),
    ) {
        let seed = training.seed.child(tree);
        self.start(training, seed.child(0), memory.as_deref_mut());
        let candidates = Candidates { columns, per_node: self.ensemble.candidates_per_node(columns.len()) };
        let splits_recur =
            candidates.per_node * MOST_COLUMNS_PER_CANDIDATE >= self.samples.matrix().n_columns();
        let remembered = Some(Memory::ROOT);
        self.pending.push(Pending {
            rows: 0..self.rows.len(),
            depth: 0,
            seed: seed.child(1),
            place,
            remembered,
        });
        while let Some(Pending { rows, depth, seed, place, remembered }) = self.pending.pop() {
            self.tally.count(&self.rows[rows.clone()], &training.units);
            let known = memory.as_deref_mut().zip(remembered).map(|(memory, node)| memory.cuts(node));
            let node = Node {
                rows: &self.rows[rows.clone()],
                tally: &self.tally,
                seed,
                known: known.unwrap_or_default(),
            };
            let may_split = depth < self.ensemble.max_depth && self.tally.can_split();
            let Some((column, cut)) = may_split.then(|| self.finder.best(node, candidates)).flatten() else {
                observer.leaf(place, &self.tally);
                continue;
            };
            let (middle, threshold) = self.partition(rows.clone(), column, cut);
            let places =
                observer.split(place, Division { column, threshold, decrease: self.tally.decrease(cut) });
            for (side, (place, rows)) in
                places.into_iter().zip([rows.start..middle, middle..rows.end]).enumerate()
            {
                let Some(place) = place else { continue };
                let parent = memory.as_deref_mut().zip(remembered).filter(|_| splits_recur);
                let remembered =
                    parent.and_then(|(memory, node)| memory.child(node, (column, side), rows.len()));
                self.pending.push(Pending {
                    rows,
                    depth: depth + 1,
                    seed: seed.child(side),
                    place,
                    remembered,
                });
            }
        }
    }

    /// Sets up the tree's sample.
    fn start(&mut self, training: &Training<'_>, seed: Seed, memory: Option<&mut Memory>) {
        match memory {
            Some(memory) if !memory.rows.is_empty() => self.rows.clone_from(&memory.rows),
            _ => {
                self.sample(training.held_out, seed);
                memory.into_iter().for_each(|memory| memory.rows.clone_from(&self.rows));
            }
        }
    }

    fn sample(&mut self, held_out: &[usize], seed: Seed) {
        let labels = self.samples.labels();
        let n_rows = labels.len() - held_out.len();
        self.copies.clear();
        self.copies.resize(n_rows, u8::from(self.ensemble.max_draws.is_none()));
        if let Some(most) = self.ensemble.max_draws {
            let mut stream = seed.stream();
            for _ in 0..n_rows.min(most) {
                let copies = &mut self.copies[below(&mut stream, n_rows)];
                *copies = copies.saturating_add(1);
            }
        }
        self.copies.resize(n_rows.next_multiple_of(64), 0);
        self.rows.clear();
        let mut passed = 0;
        vectorized!(simd => for (copies, first) in self.copies.as_chunks().0.iter().zip((0..).step_by(64)) {
            for place in set_bits(u8x64::load_array_ref(simd, copies).simd_ne(0).to_bitmask()) {
                while held_out.get(passed).is_some_and(|&row| row <= first + place + passed) {
                    passed += 1;
                }
                let row = first + place + passed;
                self.rows.push(Row::new(row * self.ranks.row_step, labels[row], copies[place].into()));
            }
        });
    }

    /// Puts the left child's rows first. Returns where the right child starts, and the threshold: midway
    /// between the nearest values on either side.
    fn partition(&mut self, range: Range<usize>, column: usize, cut: Cut) -> (usize, f32) {
        // The least distance beyond the cut. On its left it wraps round, to more than any.
        let mut nearest = u32::MAX;
        let n_left = with_column!(self.ranks, column, ranks => {
            partition(&mut self.rows[range.clone()], &mut self.spare, |row| {
                let rank = row.rank(ranks);
                nearest = nearest.min(rank.wrapping_sub(cut.rank + 1));
                rank <= cut.rank
            })
        });
        (range.start + n_left, self.ranks.threshold(column, cut.rank, cut.rank + 1 + nearest))
    }
}
