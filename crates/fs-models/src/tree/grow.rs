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
use super::ranks::Ranks;
use super::search::{Candidates, Node, Search, UNKNOWN, below};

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

/// The root of one tree, which is the same for every subset of columns.
#[derive(Clone, Default)]
pub(super) struct Root {
    rows: Vec<Row>,
    cuts: Vec<Cut>,
}

/// A node that waits to be grown.
pub(super) struct Pending<Place> {
    rows: Range<usize>,
    depth: usize,
    seed: Seed,
    place: Place,
}

/// Scratch space in which trees are grown, one after another.
pub(super) struct Grower<'a, Place> {
    ensemble: &'a Ensemble,
    samples: &'a Samples,
    ranks: &'a Ranks,
    search: Search<'a>,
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
            search: Search::new(ranks, samples.n_classes(), ensemble.bins(samples).unwrap_or(usize::MAX)),
            tally: Tally::new(ensemble.min_leaf),
            rows: Vec::new(),
            spare: vec![Row::default(); samples.n_rows()],
            copies: Vec::new(),
            pending: Vec::new(),
        }
    }

    /// Grows tree number `tree` from the observer's `place`. `root` keeps work for the next subset.
    pub fn grow(
        &mut self,
        (training, tree): (&Training<'_>, usize),
        columns: &[usize],
        root: Option<&mut Root>,
        (observer, place): (&mut impl Observer<Place = Place>, Place),
    ) {
        let seed = training.seed.child(tree);
        let mut known = self.start(training, seed.child(0), root);
        let candidates = Candidates { columns, per_node: self.ensemble.candidates_per_node(columns.len()) };
        self.pending.push(Pending { rows: 0..self.rows.len(), depth: 0, seed: seed.child(1), place });
        while let Some(Pending { rows, depth, seed, place }) = self.pending.pop() {
            self.tally.count(&self.rows[rows.clone()], &training.units);
            let known = std::mem::take(&mut known);
            let node = Node { rows: &self.rows[rows.clone()], tally: &self.tally, seed, known };
            let may_split = depth < self.ensemble.max_depth && self.tally.can_split();
            let Some((column, cut)) = may_split.then(|| self.search.best(node, candidates)).flatten() else {
                observer.leaf(place, &self.tally);
                continue;
            };
            let (middle, threshold) = self.partition(rows.clone(), column, cut);
            let places =
                observer.split(place, Division { column, threshold, decrease: self.tally.decrease(cut) });
            for (side, (place, rows)) in
                places.into_iter().zip([rows.start..middle, middle..rows.end]).enumerate()
            {
                if let Some(place) = place {
                    self.pending.push(Pending { rows, depth: depth + 1, seed: seed.child(side), place });
                }
            }
        }
    }

    /// Sets up the tree's sample, and returns what is known of the root's cuts.
    fn start<'r>(
        &mut self,
        training: &Training<'_>,
        seed: Seed,
        root: Option<&'r mut Root>,
    ) -> &'r mut [Cut] {
        let Some(root) = root else {
            self.sample(training.held_out, seed);
            return &mut [];
        };
        if root.rows.is_empty() {
            self.sample(training.held_out, seed);
            *root = Root { rows: self.rows.clone(), cuts: vec![UNKNOWN; self.samples.matrix().n_columns()] };
        }
        self.rows.clone_from(&root.rows);
        &mut root.cuts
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
