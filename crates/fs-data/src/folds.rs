//! Which rows are held out, and when.

use crate::{DataError, DataErrorKind};

/// Sets of held-out rows. Each fold trains on every row that it does not hold out.
///
/// Folds come in repeats. Within a repeat no row is held out twice; k-fold and leave-one-out hold out
/// every row, and a hold-out is a repeat of one fold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folds {
    n_rows: usize,
    tests: Vec<Vec<usize>>,
    per_repeat: usize,
}

impl Folds {
    /// Folds over `n_rows` rows from each repeat's held-out sets, which are sorted here.
    pub fn new(n_rows: usize, repeats: Vec<Vec<Vec<usize>>>) -> Result<Self, DataError> {
        let invalid = |why: &str| Err(DataErrorKind::Shape.because(format!("invalid folds: {why}")));
        let per_repeat = repeats.first().map_or(0, Vec::len);
        if per_repeat == 0 || repeats.iter().any(|repeat| repeat.len() != per_repeat) {
            return invalid("every repeat needs the same number of folds, and at least one");
        }
        for repeat in &repeats {
            if repeat.iter().any(|test| test.is_empty() || test.len() >= n_rows) {
                return invalid("a fold needs rows to train on and rows to hold out");
            }
            let mut seen = vec![false; n_rows];
            if repeat.iter().flatten().any(|&row| row >= n_rows || std::mem::replace(&mut seen[row], true)) {
                return invalid("a row is out of range, or held out twice in one repeat");
            }
        }
        let mut tests: Vec<Vec<usize>> = repeats.into_iter().flatten().collect();
        tests.iter_mut().for_each(|test| test.sort_unstable());
        Ok(Self { n_rows, tests, per_repeat })
    }

    /// The number of rows that are split.
    pub fn n_rows(&self) -> usize {
        self.n_rows
    }

    /// The number of folds, over all repeats.
    pub fn n_folds(&self) -> usize {
        self.tests.len()
    }

    /// The number of folds in each repeat.
    pub fn per_repeat(&self) -> usize {
        self.per_repeat
    }

    /// Each repeat's held-out sets.
    pub fn repeats(&self) -> impl ExactSizeIterator<Item = &[Vec<usize>]> {
        self.tests.chunks(self.per_repeat)
    }

    /// The rows that a fold holds out, ascending.
    pub fn test(&self, fold: usize) -> &[usize] {
        &self.tests[fold]
    }

    /// The rows that a fold trains on, ascending.
    pub fn train(&self, fold: usize) -> Vec<usize> {
        let mut held_out = self.tests[fold].iter().copied().peekable();
        (0..self.n_rows).filter(|row| held_out.next_if_eq(row).is_none()).collect()
    }

    /// The held-out rows of each fold in turn: the order of out-of-fold predictions.
    pub fn held_out(&self) -> impl Iterator<Item = usize> + Clone {
        self.tests.iter().flatten().copied()
    }

    /// The number of out-of-fold predictions.
    pub fn n_held_out(&self) -> usize {
        self.tests.iter().map(Vec::len).sum()
    }
}
