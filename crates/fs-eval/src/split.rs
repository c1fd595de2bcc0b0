//! Dealing patients into folds, so that each fold mirrors the whole.

use std::cmp::Reverse;
use std::collections::HashMap;

use fs_core::Seed;
use rand::seq::SliceRandom;

/// Rows gathered by patient. Where no patients are named, each row is its own.
pub(crate) struct Patients {
    /// Each row's class, numbered by first appearance so that renaming classes changes no split.
    classes: Vec<usize>,
    class_sizes: Vec<usize>,
    /// Rows by patient, and within a patient by class.
    rows: Vec<usize>,
    /// Where each patient's rows start, and where the last one's end.
    starts: Vec<usize>,
}

impl Patients {
    pub(crate) fn new(labels: &[usize], groups: Option<&[usize]>) -> Self {
        let (classes, class_sizes) = renumber(labels);
        let mut rows: Vec<usize> = (0..labels.len()).collect();
        let mut starts = vec![0];
        match groups.map(renumber) {
            Some((patients, sizes)) => {
                rows.sort_by_key(|&row| (patients[row], classes[row]));
                for size in sizes {
                    starts.push(starts[starts.len() - 1] + size);
                }
            }
            None => starts.extend(1..=labels.len()),
        }
        Self { classes, class_sizes, rows, starts }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// One fold for each patient, in order of first appearance.
    pub(crate) fn one_by_one(&self) -> Vec<Vec<usize>> {
        (0..self.len()).map(|patient| self.rows_of(patient).to_vec()).collect()
    }

    /// Shares out the patients, largest first and class after class, but otherwise in random order.
    pub(crate) fn k_fold(&self, n_folds: usize, seed: Seed) -> Vec<Vec<usize>> {
        let mut order = self.shuffled(seed);
        order.sort_by_key(|&patient| {
            let rows = self.rows_of(patient);
            (Reverse(rows.len()), self.classes[rows[0]])
        });
        if self.len() == self.rows.len() { self.deal(&order, n_folds) } else { self.balance(&order, n_folds) }
    }

    /// What [`Self::balance`] comes to with one row a patient, without comparing the folds.
    fn deal(&self, order: &[usize], n_folds: usize) -> Vec<Vec<usize>> {
        let mut folds = vec![Vec::new(); n_folds];
        for (turn, &patient) in order.iter().enumerate() {
            folds[turn % n_folds].push(self.rows[patient]);
        }
        folds
    }

    /// Each patient in turn joins the fold that has least of the patient's classes, or on a tie the smaller.
    fn balance(&self, order: &[usize], n_folds: usize) -> Vec<Vec<usize>> {
        let mut folds = vec![Vec::new(); n_folds];
        let mut held = vec![vec![0; self.class_sizes.len()]; n_folds];
        for &patient in order {
            let crowding = |fold: usize| self.weighted(patient, |class, _| held[fold][class] as f64);
            let emptiest = (0..n_folds)
                .map(|fold| (crowding(fold), folds[fold].len(), fold))
                .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            let fold = emptiest.map_or(0, |(.., fold)| fold);
            self.class_counts(patient).for_each(|(class, count)| held[fold][class] += count);
            folds[fold].extend_from_slice(self.rows_of(patient));
        }
        folds
    }

    /// Takes patients in random order, each if that brings the classes nearer to their quotas.
    pub(crate) fn hold_out(&self, n_rows: usize, seed: Seed) -> Vec<usize> {
        let quotas = quotas(&self.class_sizes, n_rows);
        let order = self.shuffled(seed);
        let mut held = vec![0; quotas.len()];
        let mut test = Vec::with_capacity(n_rows);
        for &patient in &order {
            let overshoot = self.weighted(patient, |class, count| {
                held[class] as f64 + count as f64 / 2.0 - quotas[class] as f64
            });
            let takes_last_rows = self.class_counts(patient).any(|(class, count)| {
                held[class] + count == self.class_sizes[class] && quotas[class] < self.class_sizes[class]
            });
            if overshoot < 0.0 && !takes_last_rows {
                self.class_counts(patient).for_each(|(class, count)| held[class] += count);
                test.extend_from_slice(self.rows_of(patient));
            }
        }
        if test.is_empty() { self.least_missed(&order).to_vec() } else { test }
    }

    /// For when every patient is far above the quota: the rows of the smallest that is not a whole class.
    fn least_missed(&self, order: &[usize]) -> &[usize] {
        let harm = |&patient: &usize| {
            let whole_class = |(class, count): (usize, usize)| count == self.class_sizes[class];
            (self.class_counts(patient).any(whole_class), self.rows_of(patient).len())
        };
        order.iter().copied().min_by_key(harm).map_or(&[], |patient| self.rows_of(patient))
    }

    fn shuffled(&self, seed: Seed) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.len()).collect();
        order.shuffle(&mut seed.stream());
        order
    }

    fn rows_of(&self, patient: usize) -> &[usize] {
        &self.rows[self.starts[patient]..self.starts[patient + 1]]
    }

    /// A patient's classes, each with its number of rows.
    fn class_counts(&self, patient: usize) -> impl Iterator<Item = (usize, usize)> {
        let runs = self.rows_of(patient).chunk_by(|&a, &b| self.classes[a] == self.classes[b]);
        runs.map(|run| (self.classes[run[0]], run.len()))
    }

    /// Sums `term(class, count)` over a patient's classes, weighted by the patient's share of each, so that
    /// rare classes are balanced as carefully as common ones.
    fn weighted(&self, patient: usize, term: impl Fn(usize, usize) -> f64) -> f64 {
        let share = |class: usize, count: usize| count as f64 / self.class_sizes[class] as f64;
        self.class_counts(patient).map(|(class, count)| share(class, count) * term(class, count)).sum()
    }
}

/// Shares out `n_rows` held-out rows among classes by largest remainder, except that a class gives up its
/// last row only when every class is down to its last.
fn quotas(class_sizes: &[usize], n_rows: usize) -> Vec<usize> {
    let total: usize = class_sizes.iter().sum();
    let mut quotas: Vec<usize> = class_sizes.iter().map(|size| size * n_rows / total).collect();
    for _ in quotas.iter().sum::<usize>()..n_rows {
        let claim = |&class: &usize| {
            let owed = (class_sizes[class] * n_rows) as i128 - (quotas[class] * total) as i128;
            ((class_sizes[class] - quotas[class]).min(2), owed, Reverse(class))
        };
        if let Some(class) = (0..quotas.len()).max_by_key(claim) {
            quotas[class] += 1;
        }
    }
    quotas
}

/// Numbers the distinct values by first appearance, and counts each.
fn renumber(values: &[usize]) -> (Vec<usize>, Vec<usize>) {
    let mut numbers = HashMap::new();
    let (mut renumbered, mut sizes) = (Vec::with_capacity(values.len()), Vec::new());
    for &value in values {
        let number = *numbers.entry(value).or_insert(sizes.len());
        sizes.resize(numbers.len(), 0);
        sizes[number] += 1;
        renumbered.push(number);
    }
    (renumbered, sizes)
}
