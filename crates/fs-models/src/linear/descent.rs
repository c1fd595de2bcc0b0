//! Coordinate descent for the elastic net (Friedman, Hastie and Tibshirani 2010), on a few columns at a time.
//!
//! Each score in turn has its loss replaced by a quadratic. Descent then needs only the columns' weighted Gram
//! matrix, so that a sweep costs nothing for each row.

use std::ops::Range;

use fs_core::numeric::{add_scaled, dot_in_lanes};
use fs_core::vectorized;
use fs_data::Samples;
use ndarray::Array2;
use rayon::prelude::*;

use super::algebra::{Vectors, dot, flushed};
use super::centred::Centred;
use super::elastic_net::{PathPoint, PathSolver};
use super::gram::Columns;
use super::loss::Loss;
use super::penalised::vanishing_penalties;
use crate::FitError;

/// A change that gains less than this share of the first loss is too small to go on for.
const TOLERANCE: f64 = 1e-8;
const MAX_QUADRATICS: usize = 100;
/// Curvatures change slowly along a path, and a new Gram matrix costs as much as several quadratics.
const QUADRATICS_PER_GRAM: usize = 8;
const MAX_SWEEPS: usize = 2000;
const MAX_HALVINGS: usize = 30;
/// The path ends when less than this share of the first loss is left.
const EXHAUSTED: f64 = 1e-3;
/// The fewest values that are worth handing to another thread.
const VALUES_PER_TASK: usize = 1 << 18;

pub(super) struct Descent<'a, L: Loss> {
    samples: &'a Samples,
    centred: Centred<'a>,
    /// The length of each centred column.
    lengths: Vec<f64>,
    loss: L,
    mix: f64,
    blocks: Vec<Block>,
    /// The columns that have entered any block, in order.
    entered: Vec<usize>,
    scores: Vectors,
    /// The loss at those scores, and its state.
    now: (f64, L::State),
    first_loss: f64,
}

/// The working columns of one score: first the intercept, then the covariates, then those that have entered.
struct Block {
    score: usize,
    terms: Vec<Term>,
    /// A bound on the size of the loss's slope along each column of the table, when the gradient was `by_row`.
    slopes: Vec<f64>,
    by_row: Vec<f64>,
    is_working: Vec<bool>,
    /// The rows' curvatures at some recent point, or none if they are always 1; and the terms' Gram matrix under them.
    curvatures: Vec<f64>,
    gram: Vec<Vec<f64>>,
    /// The quadratics minimised so far.
    age: usize,
}

struct Term {
    /// `None` for the intercept.
    column: Option<usize>,
    values: Vec<f64>,
    weight: f64,
    /// The ridge penalty of a term that is spared the elastic net's.
    fixed_penalty: Option<f64>,
}

/// The factors on `|w|` and on `½ w²`.
#[derive(Clone, Copy)]
struct Penalty {
    lasso: f64,
    ridge: f64,
}

impl Term {
    fn penalty(&self, usual: Penalty) -> Penalty {
        self.fixed_penalty.map_or(usual, |ridge| Penalty { lasso: 0.0, ridge })
    }

    fn cost(&self, weight: f64, usual: Penalty) -> f64 {
        let Penalty { lasso, ridge } = self.penalty(usual);
        lasso * weight.abs() + 0.5 * ridge * weight * weight
    }
}

impl<'a, L: Loss> Descent<'a, L> {
    /// Starts from the fit of the covariates alone.
    pub fn new(samples: &'a Samples, loss: L, mix: f64) -> Result<Self, FitError> {
        let (matrix, n_free) = (samples.matrix(), samples.n_covariate_columns());
        let (centred, scores) =
            (Centred::new(matrix, 0..matrix.n_columns()), Vectors::zeros(loss.n_scores(), matrix.n_rows()));
        let penalties = vanishing_penalties(&Centred::new(matrix, 0..n_free));
        let block = |score: usize| {
            let intercept = Term {
                column: None,
                values: vec![1.0; matrix.n_rows()],
                weight: 0.0,
                fixed_penalty: Some(0.0),
            };
            let covariates = (0..n_free).map(|column| term(&centred, column, Some(penalties[column])));
            let terms = std::iter::once(intercept).chain(covariates).collect();
            let is_working = (0..matrix.n_columns()).map(|column| column < n_free).collect();
            let (slopes, by_row) = (vec![f64::INFINITY; matrix.n_columns()], vec![0.0; matrix.stride()]);
            Block {
                score,
                terms,
                slopes,
                by_row,
                is_working,
                curvatures: Vec::new(),
                gram: Vec::new(),
                age: 0,
            }
        };
        // Of two classes, the first keeps a score of 0.
        let blocks = (usize::from(loss.n_scores() == 2)..loss.n_scores()).map(block).collect();
        let now = loss.evaluate(&scores);
        let length = |variance: f64| (variance * matrix.n_rows() as f64).sqrt();
        let mut descent = Self {
            samples,
            lengths: centred.variances().into_iter().map(length).collect(),
            centred,
            mix,
            blocks,
            entered: Vec::from_iter(0..n_free),
            scores,
            first_loss: now.0,
            now,
            loss,
        };
        descent.settle(Penalty { lasso: 0.0, ridge: 0.0 })?;
        descent.first_loss = descent.now.0;
        Ok(descent)
    }

    /// Solves for the working columns.
    fn settle(&mut self, penalty: Penalty) -> Result<(), FitError> {
        for _ in 0..MAX_QUADRATICS {
            let gain: f64 = (0..self.blocks.len()).map(|block| self.improve(block, penalty)).sum();
            if gain <= TOLERANCE * self.first_loss {
                break;
            }
        }
        if self.now.0.is_finite() { Ok(()) } else { Err(FitError::NotFinite) }
    }

    /// Brings the slopes up to date, measuring them where they may exceed `floor`. A slope moves by no more than its
    /// column's length times the move of the gradient, which spares most columns most of the time.
    fn measure(&mut self, floor: f64) {
        let (gradient, matrix) = (self.loss.gradient(&self.now.1), self.samples.matrix());
        let (means, lengths, per_task) =
            (&self.centred.means, &self.lengths, VALUES_PER_TASK.div_ceil(matrix.stride()));
        for Block { score, slopes, by_row, .. } in &mut self.blocks {
            let now = gradient.get(*score);
            add_scaled(by_row, -1.0, now);
            let (moved, total) = (dot(by_row, by_row).sqrt(), now.iter().sum::<f64>());
            by_row[..now.len()].copy_from_slice(now);
            let narrow = Vec::from_iter(by_row.iter().map(|&value| flushed(value)));
            slopes.par_chunks_mut(per_task).enumerate().for_each(|(task, slopes)| {
                vectorized!(simd => for (slope, column) in slopes.iter_mut().zip(task * per_task..) {
                    *slope += lengths[column] * moved;
                    if *slope > floor {
                        *slope = (f64::from(dot_in_lanes(simd, matrix.padded_column(column), &narrow)) - means[column] * total).abs();
                    }
                });
            });
        }
    }

    /// Minimises one block's quadratic, moves as far that way as lowers the objective, and returns the fall.
    fn improve(&mut self, block: usize, penalty: Penalty) -> f64 {
        let (block, tolerance) = (&mut self.blocks[block], TOLERANCE * self.first_loss);
        let gradient = self.loss.gradient(&self.now.1);
        let slopes = block.terms.iter().map(|term| dot(&term.values, gradient.get(block.score))).collect();
        if block.age.is_multiple_of(QUADRATICS_PER_GRAM)
            && let Some(curvatures) = self.loss.curvatures(&self.now.1, block.score)
        {
            block.renew_gram(curvatures);
        }
        block.age += 1;
        block.extend_gram();
        let targets = vectorized!(_ => block.descend(slopes, penalty, tolerance));
        let mut change = vec![0.0; self.scores.len()];
        for (term, target) in
            block.terms.iter().zip(&targets).filter(|(term, target)| term.weight != **target)
        {
            add_scaled(&mut change, target - term.weight, &term.values);
        }
        for length in std::iter::successors(Some(1.0), |length| Some(length / 2.0)).take(MAX_HALVINGS) {
            let moved = |term: &Term, target: f64| {
                if length == 1.0 { target } else { term.weight + length * (target - term.weight) }
            };
            let saved = |(term, &target): (&Term, &f64)| {
                term.cost(term.weight, penalty) - term.cost(moved(term, target), penalty)
            };
            let mut scores = self.scores.clone();
            add_scaled(scores.get_mut(block.score), length, &change);
            let next = self.loss.evaluate(&scores);
            let gain = self.now.0 - next.0 + block.terms.iter().zip(&targets).map(saved).sum::<f64>();
            if gain >= -tolerance {
                block
                    .terms
                    .iter_mut()
                    .zip(&targets)
                    .for_each(|(term, &target)| term.weight = moved(term, target));
                (self.scores, self.now) = (scores, next);
                return gain;
            }
        }
        0.0
    }

    /// Takes in the columns whose slope outweighs the lasso, and tells whether there were any.
    fn admit(&mut self, lasso: f64) -> bool {
        self.measure(lasso);
        let mut has_grown = false;
        for block in &mut self.blocks {
            for column in (0..block.slopes.len()).filter(|&column| block.slopes[column] > lasso) {
                if !std::mem::replace(&mut block.is_working[column], true) {
                    block.terms.push(term(&self.centred, column, None));
                    has_grown = true;
                }
            }
        }
        has_grown
    }
}

impl<L: Loss> PathSolver for Descent<'_, L> {
    fn solve(&mut self, penalty: f64) -> Result<PathPoint, FitError> {
        let summed = penalty * self.samples.n_rows() as f64;
        let factors = Penalty { lasso: self.mix * summed, ridge: (1.0 - self.mix) * summed };
        self.admit(factors.lasso);
        self.settle(factors)?;
        while self.admit(factors.lasso) {
            self.settle(factors)?;
        }
        let mut by_column = std::collections::BTreeMap::new();
        for (index, block) in self.blocks.iter().enumerate() {
            for term in block.terms.iter().filter(|term| term.weight != 0.0) {
                if let Some(column) = term.column {
                    by_column.entry(column).or_insert_with(|| vec![0.0; self.blocks.len()])[index] =
                        term.weight;
                }
            }
        }
        // Of columns that enter at one step, the one with the greater weight would have entered first.
        let mut newcomers =
            Vec::from_iter(by_column.keys().copied().filter(|column| !self.entered.contains(column)));
        let size = |column: &usize| dot(&by_column[column], &by_column[column]);
        newcomers.sort_by(|a, b| size(b).total_cmp(&size(a)));
        self.entered.extend(newcomers);
        let columns =
            Vec::from_iter(self.entered.iter().copied().filter(|column| by_column.contains_key(column)));
        let weights = Array2::from_shape_fn((columns.len(), self.blocks.len()), |(at, score)| {
            by_column[&columns[at]][score]
        });
        Ok(PathPoint { penalty, columns, weights })
    }

    fn pulls(&mut self) -> Vec<f64> {
        self.measure(0.0);
        let steepest =
            |column: usize| self.blocks.iter().map(|block| block.slopes[column]).fold(0.0, f64::max);
        let mut pulls = Vec::from_iter(
            (0..self.centred.means.len()).map(|column| steepest(column) / self.samples.n_rows() as f64),
        );
        pulls[..self.samples.n_covariate_columns()].fill(0.0);
        pulls
    }

    fn is_exhausted(&self) -> bool {
        self.now.0 <= EXHAUSTED * self.first_loss
    }
}

/// Terms with each row multiplied by the root of its curvature.
struct Weighted<'a> {
    terms: &'a [Term],
    roots: Vec<f64>,
}

impl Columns for Weighted<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.terms[0].values.len(), self.terms.len())
    }

    fn read(&self, term: usize, rows: Range<usize>, out: &mut [f64]) {
        let values = self.terms[term].values[rows.clone()].iter().zip(&self.roots[rows]);
        vectorized!(_ => out.iter_mut().zip(values).for_each(|(out, (value, root))| *out = value * root));
    }
}

impl Block {
    fn renew_gram(&mut self, curvatures: Vec<f64>) {
        let roots = curvatures.iter().map(|curvature| curvature.max(0.0).sqrt()).collect();
        let (lower, order) = (Weighted { terms: &self.terms, roots }.column_gram(), self.terms.len());
        let row = |row: usize| (0..order).map(|column| lower.get(row.max(column))[row.min(column)]).collect();
        (self.curvatures, self.gram) = (curvatures, (0..order).map(row).collect());
    }

    /// Adds the entries of the terms that it lacks.
    fn extend_gram(&mut self) {
        for new in self.gram.len()..self.terms.len() {
            let mut weighted = self.terms[new].values.clone();
            weighted.iter_mut().zip(&self.curvatures).for_each(|(value, curvature)| *value *= curvature);
            let mut row = Vec::with_capacity(self.terms.len());
            row.extend(self.terms[..=new].iter().map(|term| dot(&term.values, &weighted)));
            self.gram.iter_mut().zip(&row).for_each(|(earlier, &entry)| earlier.push(entry));
            self.gram.push(row);
        }
    }

    /// The weights that minimise the quadratic with these `slopes` at the present weights.
    #[inline(always)]
    fn descend(&self, mut slopes: Vec<f64>, usual: Penalty, tolerance: f64) -> Vec<f64> {
        let mut weights = Vec::from_iter(self.terms.iter().map(|term| term.weight));
        for _ in 0..MAX_SWEEPS {
            let mut largest_gain = 0.0_f64;
            for (index, (term, row)) in self.terms.iter().zip(&self.gram).enumerate() {
                let Penalty { lasso, ridge } = term.penalty(usual);
                let pull = row[index] * weights[index] - slopes[index];
                let excess = pull.abs() - lasso;
                let weight = if excess > 0.0 && row[index] > 0.0 {
                    excess.copysign(pull) / (row[index] + ridge)
                } else {
                    0.0
                };
                let step = weight - std::mem::replace(&mut weights[index], weight);
                if step != 0.0 {
                    slopes.iter_mut().zip(row).for_each(|(slope, entry)| *slope += step * entry);
                    largest_gain = largest_gain.max(row[index] * step * step);
                }
            }
            if largest_gain <= tolerance {
                break;
            }
        }
        weights
    }
}

fn term(centred: &Centred<'_>, column: usize, fixed_penalty: Option<f64>) -> Term {
    let mut values = vec![0.0; centred.shape().0];
    centred.read(column, 0..values.len(), &mut values);
    Term { column: Some(column), values, weight: 0.0, fixed_penalty }
}
