//! Growing one tree.
//!
//! A node's random draws derive from its path from the root. So a branch can be left out, as when no
//! held-out row reaches it, and the rest of the tree stays the same.

use std::ops::Range;

use fs_core::Seed;
use fs_data::Samples;

use super::Ensemble;
use super::gini::{Cut, Row, Tally};
use super::loops::partition;
use super::memory::Memory;
use super::ranks::Ranks;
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
    copies: Vec<u32>,
    pending: Vec<Pending<Place>>,
}

impl<'a, Place> Grower<'a, Place> {
    pub fn new(ensemble: &'a Ensemble, samples: &'a Samples, ranks: &'a Ranks) -> Self {
        Self {
            ensemble,
            samples,
            ranks,
            finder: SplitFinder::new(
                ranks,
                samples.n_classes(),
                ensemble.bins(samples).unwrap_or(usize::MAX),
            ),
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
        self.copies.resize(n_rows, u32::from(self.ensemble.max_draws.is_none()));
        if let Some(most) = self.ensemble.max_draws {
            let mut stream = seed.stream();
            (0..n_rows.min(most)).for_each(|_| self.copies[below(&mut stream, n_rows)] += 1);
        }
        self.rows.resize(n_rows, Row::default());
        let (mut held_out, mut kept) = (held_out.iter().peekable(), 0);
        let training_rows = (0..labels.len()).filter(|row| held_out.next_if_eq(&row).is_none());
        for (row, &copies) in training_rows.zip(&self.copies) {
            self.rows[kept] = Row::new(row, labels[row], copies);
            kept += usize::from(copies > 0);
        }
        self.rows.truncate(kept);
    }

    /// Puts the left child's rows first. Returns where the right child starts, and the threshold: midway
    /// between the nearest values on either side.
    fn partition(&mut self, range: Range<usize>, column: usize, cut: Cut) -> (usize, f32) {
        let ranks = self.ranks.column(column);
        // Each holds a distance in ranks from the cut and, below it, a row. On the wrong side it wraps round.
        let (mut nearest_left, mut nearest_right) = (u64::MAX, u64::MAX);
        let n_left = partition(&mut self.rows[range.clone()], &mut self.spare, |row| {
            let rank = ranks[row.index as usize];
            let key = |distance: u32| u64::from(distance) << 32 | u64::from(row.index);
            nearest_left = nearest_left.min(key(cut.rank.wrapping_sub(rank)));
            nearest_right = nearest_right.min(key(rank.wrapping_sub(cut.rank + 1)));
            rank <= cut.rank
        });
        let values = self.samples.matrix().column(column);
        let [low, high] = [nearest_left, nearest_right].map(|key| values[key as u32 as usize]);
        let middle = low.midpoint(high);
        (range.start + n_left, if middle < high { middle } else { low })
    }
}
