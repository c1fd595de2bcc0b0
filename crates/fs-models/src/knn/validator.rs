//! Out-of-fold neighbours for any subset of columns.

use fs_data::{Folds, Matrix, Samples};

use super::search::{Neighbours, Roster};
use crate::strips::Strips;
use crate::triangle::Triangle;
use crate::{FitError, OutOfFold, Scorer, Validator};

/// Each hold-out keeps a copy of the table, so only a few are worth setting apart.
const MAX_HOLD_OUTS: usize = 3;

pub(super) fn new<'a>(k: usize, samples: &'a Samples, folds: &'a Folds) -> Box<dyn Validator + 'a> {
    let n_rows = samples.n_rows();
    let pairs_across = |fold| folds.test(fold).len() * (n_rows - folds.test(fold).len());
    let pairs: usize = (0..folds.n_folds()).map(pairs_across).sum();
    let plan = if folds.n_folds() <= MAX_HOLD_OUTS && 2 * pairs <= n_rows * n_rows {
        Plan::Apart((0..folds.n_folds()).map(|fold| HoldOut::new(samples, folds, fold)).collect())
    } else {
        Plan::Together(Roster::crossed(samples.labels(), folds))
    };
    Box::new(KnnValidator { k: k.min(n_rows), samples, plan })
}

struct KnnValidator<'a> {
    k: usize,
    samples: &'a Samples,
    plan: Plan,
}

enum Plan {
    /// One triangle of distances serves every fold.
    Together(Roster),
    /// Each fold pairs only its held-out rows with its training rows.
    Apart(Vec<HoldOut>),
}

struct HoldOut {
    test: Matrix,
    queries: Roster,
    train: Matrix,
    candidates: Roster,
}

impl HoldOut {
    fn new(samples: &Samples, folds: &Folds, fold: usize) -> Self {
        let (test, train) = (folds.test(fold), folds.train(fold));
        let columns = Vec::from_iter(0..samples.matrix().n_columns());
        Self {
            test: samples.matrix().select(test, &columns),
            queries: Roster::held_out(test.len()),
            train: samples.matrix().select(&train, &columns),
            candidates: Roster::training(&Vec::from_iter(train.iter().map(|&row| samples.labels()[row]))),
        }
    }
}

impl Validator for KnnValidator<'_> {
    fn scorer(&self) -> Box<dyn Scorer + '_> {
        let neighbours = Neighbours::new(self.k, self.samples.n_classes());
        let (test, train, triangle) = Default::default();
        Box::new(KnnScorer { validator: self, neighbours, test, train, triangle })
    }
}

struct KnnScorer<'a> {
    validator: &'a KnnValidator<'a>,
    neighbours: Neighbours,
    test: Strips,
    train: Strips,
    triangle: Triangle,
}

impl Scorer for KnnScorer<'_> {
    fn predict(&mut self, columns: &[usize], mut out: OutOfFold<'_>) -> Result<(), FitError> {
        let samples = self.validator.samples;
        match &self.validator.plan {
            Plan::Together(roster) => {
                if Triangle::leaves_threads_idle(samples.matrix(), columns) {
                    self.train.pack(samples.matrix(), columns);
                    self.neighbours.search((&self.train, roster), (&self.train, roster));
                } else {
                    self.neighbours.search_within(&mut self.triangle, samples.matrix(), columns, roster);
                }
                self.neighbours.vote(roster, out);
            }
            Plan::Apart(hold_outs) => {
                let mut done = 0;
                for HoldOut { test, queries, train, candidates } in hold_outs {
                    self.test.pack(test, columns);
                    self.train.pack(train, columns);
                    self.neighbours.search((&self.test, queries), (&self.train, candidates));
                    let positions = done..done + queries.n_answers();
                    done = positions.end;
                    self.neighbours.vote(queries, out.part(positions, samples.n_classes()));
                }
            }
        }
        Ok(())
    }
}
