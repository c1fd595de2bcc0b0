//! Choosing genes whose order within a sample tells its class.
//!
//! The classes take turns to add the gene that best outranks the other classes' genes in their own samples.
//! Only ranks within each sample are read, so no increasing transform of a sample changes the choice.

use fs_core::numeric::dot_in_lanes;
use fs_core::numeric::{add_scaled, quantile};
use fs_core::{Entry, Remedy, vectorized};
use fs_data::{Matrix, Preparation, Scale, View};
use rayon::prelude::*;

use super::{Choice, Selector, Task};
use crate::error::Result;
use crate::{Defaults, SelectError};

pub const ENTRY: Entry<dyn Selector> = Entry {
    name: "pairs",
    summary: "genes that outrank each other within a sample, depending on its class",
    citation: "",
    reconstruction: false,
    params: &[],
    build: |_| Ok(Box::new(Pairs)),
};

/// The panel has this many genes for each class, unless the user limits it.
const GENES_PER_CLASS: usize = 5;
/// Each class chooses among at least this many genes.
const SHORTLIST: usize = 50;
/// Ranks run from -1 to 1. A comparison that is won by less than this counts only in part, since another
/// platform may well reverse it.
const NARROW_WIN: f32 = 0.2;
/// Columns that are worth a thread.
const COLUMNS_PER_TASK: usize = 256;

struct Pairs;

impl Selector for Pairs {
    fn select(&self, task: &Task<'_>) -> Result<Choice> {
        let Task { train, limits, .. } = *task;
        let mut pool = [task.pool, &limits.forced].concat();
        if !train.covariates().is_empty() || train.classes().is_empty() {
            let cause = "`pairs` tells classes apart by comparing genes, and takes no covariates and no other outcome";
            return Err(SelectError::declined(cause, Some(Remedy::new("leave out ").set("method", "pairs"))));
        }
        pool.retain(|&feature| train.is_measured(feature));
        // Ties go to the earlier gene, so this makes the order of columns change nothing.
        pool.sort_unstable_by_key(|&feature| &train.features()[feature].name);
        pool.dedup();
        let classes = class_weights(train);
        let size = limits.max_of(pool.len()).min(GENES_PER_CLASS * classes.len()).max(limits.min);
        if size < classes.len()
            || size > pool.len()
            || limits.forced.iter().any(|forced| !pool.contains(forced))
        {
            let cause =
                format!("`pairs` compares numbers, and needs one for each of the {} classes", classes.len());
            return Err(SelectError::declined(
                cause,
                Some(Remedy::new("check ").setting("size").text(" and ").setting("include")),
            ));
        }
        let ranks = Preparation { scale: Scale::Ranks, ..Preparation::default() }.samples(train, &pool);
        let mut draft = Draft::new(ranks.matrix(), &classes, size);
        for forced in &limits.forced {
            draft.force(pool.iter().position(|feature| feature == forced).expect("checked above"));
        }
        while draft.chosen.len() < size {
            draft.take_turn();
        }
        let features = draft.chosen.iter().map(|&(column, _)| pool[column]).collect();
        Ok(Choice { features, ..Choice::default() })
    }

    fn defaults(&self) -> Defaults {
        Defaults { scale: Some(Scale::Ranks), ..Defaults::default() }
    }
}

/// For each class that has rows, padded weights that average its rows.
fn class_weights(train: &View<'_>) -> Vec<Vec<f32>> {
    let stride = Matrix::zeros(train.n_samples(), 0).stride();
    let mut classes = vec![vec![0.0; stride]; train.classes().len()];
    for (row, (&label, share)) in train.labels().iter().zip(train.balanced_shares()).enumerate() {
        classes[label][row] = share as f32;
    }
    classes.retain_mut(|weights| {
        let total: f32 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        total > 0.0
    });
    classes
}

/// A panel that grows one gene at a time.
struct Draft<'a> {
    ranks: &'a Matrix,
    classes: &'a [Vec<f32>],
    /// For each column, how far it ranks above its usual place in each class.
    strengths: Vec<Vec<f32>>,
    /// Each class's strongest columns.
    shortlists: Vec<Vec<usize>>,
    /// Columns, with their classes.
    chosen: Vec<(usize, usize)>,
}

impl<'a> Draft<'a> {
    fn new(ranks: &'a Matrix, classes: &'a [Vec<f32>], size: usize) -> Self {
        let strengths = strengths(ranks, classes);
        let shortlist = |class: usize| {
            let stronger =
                |&a: &usize, &b: &usize| strengths[b][class].total_cmp(&strengths[a][class]).then(a.cmp(&b));
            let (mut columns, length) = (Vec::from_iter(0..strengths.len()), size.max(SHORTLIST));
            if columns.len() > length {
                columns.select_nth_unstable_by(length, stronger);
                columns.truncate(length);
            }
            columns.sort_unstable_by(stronger);
            columns
        };
        Self {
            shortlists: (0..classes.len()).map(shortlist).collect(),
            ranks,
            classes,
            strengths,
            chosen: Vec::new(),
        }
    }

    fn force(&mut self, column: usize) {
        let class = first_best(0..self.classes.len(), |class| self.strengths[column][class]);
        self.chosen.push((column, class));
    }

    /// The class with the fewest genes adds one. The very first is chosen for the best partner that it could get.
    fn take_turn(&mut self) {
        let genes_of = |class: usize| self.chosen.iter().filter(|&&(_, own)| own == class).count();
        let class = (0..self.classes.len()).min_by_key(|&class| genes_of(class)).unwrap_or(0);
        let is_free = |column: &usize| self.chosen.iter().all(|(taken, _)| taken != column);
        let merit = |column: usize| match self.shortlists.get(1) {
            Some(partners) if self.chosen.is_empty() => {
                partners.iter().map(|&partner| self.merit((column, 0), (partner, 1))).fold(f32::MIN, f32::max)
            }
            _ => self.chosen.iter().map(|&rival| self.merit((column, class), rival)).sum(),
        };
        let column = first_best(self.shortlists[class].iter().copied().filter(is_free), merit);
        self.chosen.push((column, class));
    }

    /// How much more often a column outranks its rival in its own class than in the rival's.
    fn merit(&self, (column, class): (usize, usize), (rival, rivals_class): (usize, usize)) -> f32 {
        let pairs = self.ranks.padded_column(column).iter().zip(self.ranks.padded_column(rival));
        let mut wins = vec![0.0; self.ranks.stride()];
        vectorized!(simd => {
            for (win, (own, other)) in wins.iter_mut().zip(pairs) {
                let lead = own - other;
                *win = lead / (lead * lead + NARROW_WIN * NARROW_WIN).sqrt();
            }
            dot_in_lanes(simd, &wins, &self.classes[class]) - dot_in_lanes(simd, &wins, &self.classes[rivals_class])
        })
    }
}

/// A moderated t statistic for each column and class: the typical spread is added to the column's own, so that a
/// large change of rank counts for more than a small, steady one.
fn strengths(ranks: &Matrix, classes: &[Vec<f32>]) -> Vec<Vec<f32>> {
    let mut everyone = vec![0.0; ranks.stride()];
    classes.iter().for_each(|weights| add_scaled(&mut everyone, (classes.len() as f32).recip(), weights));
    let describe = |weighted: &mut Vec<f32>, column: usize| {
        let column = ranks.padded_column(column);
        vectorized!(simd => {
            weighted.iter_mut().zip(column.iter().zip(&everyone)).for_each(|(to, (rank, weight))| *to = rank * weight);
            let mut means = Vec::with_capacity(classes.len());
            for weights in classes {
                means.push(dot_in_lanes(simd, column, weights));
            }
            let between = means.iter().map(|mean| mean * mean).sum::<f32>() / means.len() as f32;
            (means, (dot_in_lanes(simd, weighted, column) - between).max(0.0).sqrt())
        })
    };
    let columns = (0..ranks.n_columns()).into_par_iter().with_min_len(COLUMNS_PER_TASK);
    let (mut strengths, spreads): (Vec<Vec<f32>>, Vec<f32>) =
        columns.map_init(|| everyone.clone(), describe).unzip();
    let typical = quantile(&mut Vec::from_iter(spreads.iter().map(|&spread| f64::from(spread))), 0.5) as f32;
    for (means, spread) in strengths.iter_mut().zip(spreads) {
        let middle = means.iter().sum::<f32>() / means.len() as f32;
        means.iter_mut().for_each(|mean| *mean = (*mean - middle) / (spread + typical).max(f32::EPSILON));
    }
    strengths
}

fn first_best(candidates: impl Iterator<Item = usize>, merit: impl Fn(usize) -> f32) -> usize {
    let scored = candidates.map(|candidate| (candidate, merit(candidate)));
    scored.min_by(|a, b| b.1.total_cmp(&a.1)).expect("a shortlist is no shorter than the panel").0
}
