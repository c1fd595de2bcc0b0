//! Out-of-fold naive Bayes as a sum of tabulated columns.
//!
//! A column's evidence is worked out when a subset first asks for it, and kept while a budget lasts.
//! Kept or not, it has the same bits.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use fs_data::{Folds, Samples};

use super::gaussian::{self, Gaussian, Moments};
use super::scores::Scores;
use crate::{FitError, OutOfFold, Scorer, Validator};

/// The table may take this much, or twice as much as the samples themselves.
const BUDGET_BYTES: usize = 128 << 20;
/// Columns that are added in one pass over the totals.
const COLUMNS_A_PASS: usize = 4;

pub(super) struct Table<'a> {
    samples: &'a Samples,
    folds: &'a Folds,
    /// For each repeat, the rows by fold and then class; a last fold has those that are never held out.
    cells: Vec<Vec<Vec<usize>>>,
    priors: Scores,
    columns: Vec<OnceLock<Scores>>,
    /// The number of columns that may still be kept.
    room: AtomicUsize,
}

impl<'a> Table<'a> {
    pub fn new(samples: &'a Samples, folds: &'a Folds) -> Self {
        let mut priors = Scores::new(folds.n_held_out(), samples.n_classes());
        let (class_counts, mut done) = (samples.class_counts(), 0);
        for test in folds.repeats().flatten() {
            let mut counts = class_counts.clone();
            test.iter().for_each(|&row| counts[samples.labels()[row]] -= 1);
            priors.set_priors(done..done + test.len(), &counts);
            done += test.len();
        }
        let budget = BUDGET_BYTES.max(2 * size_of_val(samples.matrix().padded()));
        Self {
            samples,
            folds,
            cells: folds.repeats().map(|tests| cells(samples, tests)).collect(),
            columns: (0..samples.matrix().n_columns()).map(|_| OnceLock::new()).collect(),
            room: AtomicUsize::new(budget / priors.bytes().max(1)),
            priors,
        }
    }

    /// A column's evidence, if there is room to keep it.
    #[inline(always)]
    fn kept(&self, column: usize, scratch: &mut Scratch) -> Option<&Scores> {
        self.columns[column].get().or_else(|| self.keep(column, scratch))
    }

    #[cold]
    fn keep(&self, column: usize, scratch: &mut Scratch) -> Option<&Scores> {
        self.room.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |room| room.checked_sub(1)).ok()?;
        Some(self.columns[column].get_or_init(|| self.work_out(column, scratch).clone()))
    }

    /// A column's evidence for every held-out row. Each fold merges the moments of the folds before and
    /// after it, which takes linear time and, unlike subtracting from a total, cancels nothing.
    fn work_out<'s>(&self, column: usize, scratch: &'s mut Scratch) -> &'s Scores {
        let Scratch { own, after, before, training, gaussians, held_out, evidence } = scratch;
        let (values, n_classes) = (self.samples.matrix().column(column), self.samples.n_classes());
        let mut done = 0;
        for (tests, cells) in self.folds.repeats().zip(&self.cells) {
            refill(own, cells.iter().map(|rows| Moments::of(values, rows)));
            refill(after, own[n_classes..].iter().copied());
            for cell in (n_classes..after.len()).rev() {
                after[cell - n_classes] = after[cell - n_classes].merge(after[cell]);
            }
            refill(before, std::iter::repeat_n(Moments::default(), n_classes));
            for ((test, own), after) in tests.iter().zip(own.chunks(n_classes)).zip(after.chunks(n_classes)) {
                refill(training, before.iter().zip(after).map(|(before, &after)| before.merge(after)));
                refill(gaussians, gaussian::fit(training));
                refill(held_out, test.iter().map(|&row| values[row]));
                evidence.set_evidence(done, held_out, gaussians);
                before.iter_mut().zip(own).for_each(|(before, &own)| *before = before.merge(own));
                done += test.len();
            }
        }
        evidence
    }
}

fn cells(samples: &Samples, tests: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut fold_of = vec![tests.len(); samples.n_rows()];
    for (fold, test) in tests.iter().enumerate() {
        test.iter().for_each(|&row| fold_of[row] = fold);
    }
    let mut cells = vec![Vec::new(); (tests.len() + 1) * samples.n_classes()];
    for (row, (fold, label)) in fold_of.iter().zip(samples.labels()).enumerate() {
        cells[fold * samples.n_classes() + label].push(row);
    }
    cells
}

fn refill<T>(buffer: &mut Vec<T>, items: impl Iterator<Item = T>) {
    buffer.clear();
    buffer.extend(items);
}

/// Room to work out one column.
#[derive(Default)]
struct Scratch {
    own: Vec<Moments>,
    after: Vec<Moments>,
    before: Vec<Moments>,
    training: Vec<Moments>,
    gaussians: Vec<Option<Gaussian>>,
    held_out: Vec<f32>,
    evidence: Scores,
}

impl Validator for Table<'_> {
    fn scorer(&self) -> Box<dyn Scorer + '_> {
        let scratch = Scratch { evidence: self.priors.clone(), ..Scratch::default() };
        Box::new(TableScorer { table: self, total: self.priors.clone(), scratch })
    }
}

struct TableScorer<'a> {
    table: &'a Table<'a>,
    total: Scores,
    scratch: Scratch,
}

impl TableScorer<'_> {
    fn add_one_by_one(&mut self, columns: &[usize]) {
        for &column in columns {
            let kept = self.table.kept(column, &mut self.scratch);
            self.total.add([kept.unwrap_or_else(|| self.table.work_out(column, &mut self.scratch))]);
        }
    }
}

impl Scorer for TableScorer<'_> {
    fn predict(&mut self, columns: &[usize], out: OutOfFold<'_>) -> Result<(), FitError> {
        self.total.copy_from(&self.table.priors);
        let (passes, rest) = columns.as_chunks::<COLUMNS_A_PASS>();
        for pass in passes {
            match pass.map(|column| self.table.columns[column].get()) {
                [Some(a), Some(b), Some(c), Some(d)] => self.total.add([a, b, c, d]),
                _ => self.add_one_by_one(pass),
            }
        }
        self.add_one_by_one(rest);
        self.total.decide(out);
        Ok(())
    }
}
