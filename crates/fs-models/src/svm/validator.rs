//! Out-of-fold SVMs on one kernel matrix.
//!
//! With many small folds, each pair of classes is first solved on all its rows. A fold that holds out no
//! support vector then costs nothing, and any other starts from that solution. Every fold still ends at
//! the optimum of its own training rows, so the held-out rows have no say in it.

use std::ops::Range;

use fs_core::simd::*;
use fs_core::{Seed, vectorized};
use fs_data::{Folds, Samples};

use super::ballot::Ballot;
use super::dual::{Bias, Dual, TOLERANCE, Unsolved};
use super::expansion::Expansion;
use super::face::Face;
use super::kernel::{Gram, Kernel, Spread};
use super::pairs::{ByClass, Pair};
use super::{MAX_GRAM_ROWS, Svm};
use crate::strips::Lanes;
use crate::{FitError, OutOfFold, Refit, Scorer, Validator};

/// The number of folds from which a solution on all rows pays for itself.
const MIN_WARM_FOLDS: usize = 8;
/// A lone held-out row's vote is taken once its decision value is this many times the violation left.
const SAFETY: f32 = 16.0;

pub(super) struct SvmValidator<'a> {
    svm: Svm,
    samples: &'a Samples,
    folds: &'a Folds,
    /// Each column's, if gamma is to be fitted.
    spreads: Vec<Spread>,
    /// None if the table is too tall for a kernel matrix.
    plan: Option<Plan>,
}

struct Plan {
    sorted: ByClass,
    pairs: Vec<Pair>,
    /// Folds with the same costs are adjacent.
    folds: Vec<Fold>,
    blank: Ballot,
    is_warm: bool,
}

struct Fold {
    /// The held-out rows, as places in the sorted table.
    places: Vec<usize>,
    /// Their positions among all predictions.
    positions: Range<usize>,
    class_counts: Vec<usize>,
    costs: Vec<f64>,
}

impl<'a> SvmValidator<'a> {
    pub fn new(svm: Svm, samples: &'a Samples, folds: &'a Folds) -> Self {
        let n_spreads = if svm.fixed_kernel().is_none() { samples.matrix().n_columns() } else { 0 };
        let spreads = (0..n_spreads).map(|column| Spread::of(samples.matrix().column(column))).collect();
        let plan = (samples.n_rows() <= MAX_GRAM_ROWS).then(|| Plan::new(&svm, samples, folds));
        Self { svm, samples, folds, spreads, plan }
    }
}

impl Plan {
    fn new(svm: &Svm, samples: &Samples, folds: &Folds) -> Self {
        let (sorted, mut done) = (ByClass::new(samples), 0);
        let fold = |test: &Vec<usize>| {
            let mut class_counts = sorted.counts.clone();
            test.iter().for_each(|&row| class_counts[samples.labels()[row]] -= 1);
            done += test.len();
            let places = test.iter().map(|&row| sorted.places[row]).collect();
            Fold { places, positions: done - test.len()..done, costs: svm.costs(&class_counts), class_counts }
        };
        let mut folds = Vec::from_iter(folds.repeats().flatten().map(fold));
        let counts = folds.iter().flat_map(|fold| fold.positions.clone().map(|_| &*fold.class_counts));
        let blank = Ballot::new(samples.n_classes(), counts);
        folds.sort_by_cached_key(|fold| Vec::from_iter(fold.costs.iter().map(|cost| cost.to_bits())));
        let n_costs = folds.chunk_by(|a, b| a.costs == b.costs).count();
        Self { pairs: sorted.pairs(), is_warm: folds.len() >= MIN_WARM_FOLDS * n_costs, sorted, folds, blank }
    }
}

impl Validator for SvmValidator<'_> {
    fn scorer(&self) -> Box<dyn Scorer + '_> {
        let (gram, block, work) = Default::default();
        Box::new(SvmScorer { validator: self, gram, block, work })
    }
}

struct SvmScorer<'a> {
    validator: &'a SvmValidator<'a>,
    gram: Gram,
    block: Gram,
    work: Work,
}

impl Scorer for SvmScorer<'_> {
    fn predict(&mut self, columns: &[usize], out: OutOfFold<'_>) -> Result<(), FitError> {
        let SvmValidator { svm, samples, folds, spreads, plan } = self.validator;
        let kernel = svm
            .fixed_kernel()
            .unwrap_or_else(|| Kernel::scaled_to(columns.iter().map(|&column| spreads[column])));
        if let Some(plan) = plan
            && (plan.is_warm || !svm.prefers_primal(samples.n_rows(), columns.len()))
            && self.count_votes(plan, kernel, columns, out.probabilities.is_some()).is_ok()
        {
            self.work.ballot.close(out);
            return Ok(());
        }
        let gamma = if let Kernel::Rbf { gamma } = kernel { Some(gamma) } else { None };
        Refit::new(&Svm { gamma, ..*svm }, samples, folds, Seed::default()).predict(columns, out)
    }
}

impl SvmScorer<'_> {
    fn count_votes(
        &mut self,
        plan: &Plan,
        kernel: Kernel,
        columns: &[usize],
        odds: bool,
    ) -> Result<(), Unsolved> {
        self.gram.fill(kernel, &plan.sorted.matrix, columns);
        self.work.ballot.open(&plan.blank, odds);
        for pair in &plan.pairs {
            let (block, budget) =
                (pair.block(&self.gram, &mut self.block), kernel.budget(pair.n_rows(), columns.len()));
            let problem = Problem { pair, gram: &self.gram, block, budget };
            if plan.is_warm {
                self.work.warm_folds(problem, &plan.folds)?;
            } else {
                self.work.cold_folds(problem, &plan.folds)?;
            }
        }
        Ok(())
    }
}

/// One pair of classes on one subset of columns.
#[derive(Clone, Copy)]
struct Problem<'a> {
    pair: &'a Pair,
    gram: &'a Gram,
    block: &'a Gram,
    budget: usize,
}

impl Problem<'_> {
    /// Whether a fold trains on both classes.
    fn arises_in(&self, fold: &Fold) -> bool {
        !self.pair.of(&fold.class_counts).contains(&0)
    }

    fn held_out(&self, fold: &Fold) -> impl Iterator<Item = usize> {
        fold.places.iter().filter_map(|&place| self.pair.own(place))
    }
}

/// A solved problem, and what it says of every row.
#[derive(Default)]
struct Solution {
    dual: Dual,
    bias: Bias,
    expansion: Expansion,
    /// Decision values by place in the sorted table, if there are other classes.
    others: Vec<Lanes>,
}

impl Solution {
    fn solve(&mut self, problem: Problem<'_>) -> Result<(), Unsolved> {
        self.dual.solve(problem.block, TOLERANCE, problem.budget)?;
        self.bias = self.dual.bias();
        if !problem.pair.is_everything() {
            self.dual.expand(|row| problem.pair.row(row), &mut self.expansion);
            let gaps = problem.gram.rows();
            self.others.resize(gaps.n_strips, [0.0; LANES]);
            vectorized!(simd => {
                for (strip, values) in self.others.iter_mut().enumerate() {
                    if !problem.pair.covers(strip * LANES..(strip + 1) * LANES) {
                        *values = self.expansion.decide(simd, gaps, strip);
                    }
                }
            });
        }
        Ok(())
    }

    fn cast(&self, pair: &Pair, fold: &Fold, ballot: &mut Ballot) {
        for (position, &place) in fold.positions.clone().zip(&fold.places) {
            let decision = match pair.own(place) {
                Some(row) => self.dual.decision(row, self.bias.value),
                None => self.others.as_flattened()[place],
            };
            ballot.cast(position, pair.classes, decision);
        }
    }
}

#[derive(Default)]
struct Work {
    /// On all rows.
    full: Solution,
    /// On one fold's training rows.
    part: Solution,
    /// Of the solution on all rows.
    face: Face,
    ballot: Ballot,
}

impl Work {
    fn cold_folds(&mut self, problem: Problem<'_>, folds: &[Fold]) -> Result<(), Unsolved> {
        for fold in folds.iter().filter(|fold| problem.arises_in(fold)) {
            self.part.dual.start(problem.pair.sizes(), problem.pair.of(&fold.costs));
            self.hold_out(problem, fold)?;
        }
        Ok(())
    }

    fn warm_folds(&mut self, problem: Problem<'_>, folds: &[Fold]) -> Result<(), Unsolved> {
        // Giving up would mean a fit for every fold, so one solution may take longer.
        let problem = Problem { budget: problem.budget * folds.len().isqrt(), ..problem };
        let mut solved_for = None;
        for fold in folds.iter().filter(|fold| problem.arises_in(fold)) {
            let costs = problem.pair.of(&fold.costs);
            if solved_for.replace(costs) != Some(costs) {
                self.full.dual.start(problem.pair.sizes(), costs);
                self.full.solve(problem)?;
                self.face.gather(self.full.dual.weights());
                self.face.invert(problem.block.rows());
            }
            let Solution { dual, bias, .. } = &self.full;
            if problem.held_out(fold).all(|row| bias.is_unique && dual.weights()[row].value == 0.0) {
                self.full.cast(problem.pair, fold, &mut self.ballot);
            } else if let [place] = fold.places[..]
                && let Some(row) = problem.pair.own(place)
            {
                self.leave_out(problem, row, fold.positions.start)?;
            } else {
                self.part.dual.copy_from(dual);
                self.hold_out(problem, fold)?;
            }
        }
        Ok(())
    }

    fn hold_out(&mut self, problem: Problem<'_>, fold: &Fold) -> Result<(), Unsolved> {
        problem.held_out(fold).for_each(|row| self.part.dual.withdraw(problem.block, row));
        self.part.solve(problem)?;
        self.part.cast(problem.pair, fold, &mut self.ballot);
        Ok(())
    }

    /// A vote needs only the sign of the decision value, which is clear long before its digits are. It is
    /// taken at the same point whether or not the odds are wanted, so labels never depend on that.
    fn leave_out(&mut self, problem: Problem<'_>, row: usize, position: usize) -> Result<(), Unsolved> {
        let (full, dual) = (&self.full, &mut self.part.dual);
        let mut decision = full.dual.decision(row, full.bias.value);
        // Leaving a row out can only move the boundary against it. So if the fit on all rows already misclassifies
        // this one, its vote is known without another fit.
        let is_wrong = decision * full.dual.target(row) < -SAFETY * TOLERANCE;
        if !is_wrong || self.ballot.wants_odds() {
            dual.copy_from(&full.dual);
            dual.release(problem.block, &mut self.face, row);
        }
        let mut solve_to = |tolerance| {
            dual.improve(problem.block, tolerance, problem.budget)
                .map(|_| dual.decision(row, dual.bias().value))
        };
        let mut tolerance = if is_wrong { TOLERANCE } else { f32::INFINITY };
        while tolerance > TOLERANCE && decision.abs() < SAFETY * tolerance {
            tolerance = (0.7 * decision.abs().min(1.0) / SAFETY).max(TOLERANCE);
            decision = solve_to(tolerance)?;
        }
        self.ballot.vote(position, problem.pair.classes, decision);
        if self.ballot.wants_odds() {
            self.ballot.weigh(position, problem.pair.classes, solve_to(TOLERANCE)?);
        }
        Ok(())
    }
}
