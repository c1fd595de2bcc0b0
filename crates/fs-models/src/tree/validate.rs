//! Out-of-fold predictions from trees that are never stored, and grown only where they matter.
//!
//! Held-out rows are sent down each tree as it grows, and a branch that none takes is left out. When only
//! labels are asked for, rows whose vote is already decided are not sent down later trees.

use std::ops::Range;

use fs_core::Seed;
use fs_data::{Folds, Matrix, Samples};

use super::gini::Tally;
use super::grow::{Division, Grower, Observer, Training};
use super::loops::partition;
use super::memory::Memory;
use super::ranks::Ranks;
use super::{Ensemble, conclude};
use crate::{FitError, OutOfFold, Scorer, Validator};

/// The most rows and cuts, of eight bytes each, that a scorer remembers of its trees.
const MAX_REMEMBERED: usize = 1 << 21;

pub(super) struct TreeValidator<'a> {
    ensemble: Ensemble,
    samples: &'a Samples,
    folds: &'a Folds,
    /// Ranks among all rows order the training rows of a fold as their own would.
    ranks: Ranks,
    trainings: Vec<Training<'a>>,
}

impl<'a> TreeValidator<'a> {
    pub fn new(ensemble: Ensemble, samples: &'a Samples, folds: &'a Folds, seed: Seed) -> Self {
        let training = |fold: usize| Training::new(&ensemble, samples, folds.test(fold), seed.child(fold));
        let trainings = (0..folds.n_folds()).map(training).collect();
        Self { ensemble, samples, folds, ranks: Ranks::new(samples, None), trainings }
    }
}

impl Validator for TreeValidator<'_> {
    fn scorer(&self) -> Box<dyn Scorer + '_> {
        let (matrix, n_classes) = (self.samples.matrix(), self.samples.n_classes());
        Box::new(TreeScorer {
            validator: self,
            grower: Grower::new(&self.ensemble, self.samples, &self.ranks),
            ballot: Ballot {
                matrix,
                n_classes,
                rows: &[],
                open: Vec::new(),
                spare: Vec::new(),
                votes: Vec::new(),
            },
            memories: Vec::new(),
        })
    }
}

struct TreeScorer<'a> {
    validator: &'a TreeValidator<'a>,
    grower: Grower<'a, Range<usize>>,
    ballot: Ballot<'a>,
    /// For as many trees as fit, fold after fold. Empty on the first call, which may be the last.
    memories: Vec<Memory>,
}

impl Scorer for TreeScorer<'_> {
    fn predict(&mut self, columns: &[usize], mut out: OutOfFold<'_>) -> Result<(), FitError> {
        let TreeValidator { ensemble, samples, folds, trainings, .. } = self.validator;
        let (n_trees, n_classes, ballot) = (ensemble.n_trees, samples.n_classes(), &mut self.ballot);
        let mut written = 0;
        for (fold, training) in trainings.iter().enumerate() {
            ballot.start(folds.test(fold));
            for tree in 0..n_trees {
                if out.probabilities.is_none()
                    && 2 * tree > n_trees
                    && !ballot.close_decided(n_trees - tree, n_trees)
                {
                    break;
                }
                let (memory, everyone) = (self.memories.get_mut(fold * n_trees + tree), 0..ballot.open.len());
                self.grower.grow((training, tree), columns, memory, (ballot, everyone));
            }
            for (label, votes) in
                out.labels[written..].iter_mut().zip(ballot.votes.chunks_exact_mut(n_classes))
            {
                *label = conclude(votes, n_trees);
            }
            if let Some(probabilities) = &mut out.probabilities {
                probabilities[written * n_classes..][..ballot.votes.len()].copy_from_slice(&ballot.votes);
            }
            written += ballot.rows.len();
        }
        let (n_rows, n_columns, all_trees) =
            (samples.n_rows(), samples.matrix().n_columns(), trainings.len() * n_trees);
        let max_nodes = (MAX_REMEMBERED / all_trees).saturating_sub(n_rows) / n_columns;
        let affordable = all_trees.min(MAX_REMEMBERED / (n_rows + n_columns));
        self.memories.resize_with(affordable, || Memory::new(n_columns, max_nodes));
        Ok(())
    }
}

/// The votes on the held-out rows of one fold.
struct Ballot<'a> {
    matrix: &'a Matrix,
    n_classes: usize,
    rows: &'a [usize],
    /// The positions in `rows` that are still voted on. Each node of a tree is a range of these.
    open: Vec<usize>,
    spare: Vec<usize>,
    votes: Vec<f32>,
}

impl<'a> Ballot<'a> {
    fn start(&mut self, rows: &'a [usize]) {
        self.rows = rows;
        self.open.clear();
        self.open.extend(0..rows.len());
        self.spare.resize(rows.len(), 0);
        self.votes.clear();
        self.votes.resize(rows.len() * self.n_classes, 0.0);
    }

    /// Closes the rows whose leading class the `remaining` trees cannot catch. Tells whether any stay open.
    fn close_decided(&mut self, remaining: usize, n_trees: usize) -> bool {
        // Each further vote adds at most 1, and the rounding error of a sum of up to `n_trees`.
        let safe_lead = (remaining + 1) as f32 * n_trees as f32 * f32::EPSILON + remaining as f32;
        self.open.retain(|&position| {
            let votes = &self.votes[position * self.n_classes..][..self.n_classes];
            let top_two =
                |(first, second): (f32, f32), &vote: &f32| (first.max(vote), second.max(first.min(vote)));
            let (first, second) = votes.iter().fold((0.0, 0.0), top_two);
            first - second <= safe_lead
        });
        !self.open.is_empty()
    }
}

impl Observer for Ballot<'_> {
    type Place = Range<usize>;

    fn split(&mut self, place: Range<usize>, division: Division) -> [Option<Range<usize>>; 2] {
        let values = self.matrix.column(division.column);
        let goes_left = |position: usize| values[self.rows[position]] <= division.threshold;
        let middle = place.start + partition(&mut self.open[place.clone()], &mut self.spare, goes_left);
        [place.start..middle, middle..place.end].map(|side| (!side.is_empty()).then_some(side))
    }

    fn leaf(&mut self, place: Range<usize>, tally: &Tally) {
        for (class, share) in tally.shares() {
            for position in &self.open[place.clone()] {
                self.votes[position * self.n_classes + class] += share;
            }
        }
    }
}
