//! Predicted values, in blocks within which they can be compared.

use std::collections::BTreeMap;

use crate::Assessment;

/// A fold with fewer rows than this has too few pairs to be a block of its own.
const MIN_ROWS_PER_FOLD: usize = 5;

/// A risk or a number for each of some rows.
pub(crate) struct Compared {
    /// The row and the value of each prediction. A row may be in several blocks, as when folds are repeated.
    pub blocks: Vec<Vec<(usize, f64)>>,
    /// Each row's patient.
    pub patients: Vec<usize>,
    /// One over the number of rows of each row's patient, so that every patient counts once.
    pub weights: Vec<f64>,
    /// Whether the values come from overlapping folds, rather than from one fixed model.
    pub is_cross_validated: bool,
}

impl Compared {
    /// The `values` that one fixed model gave to new rows, which belong to these `patients`.
    pub fn external(values: &[f64], patients: Vec<usize>) -> Self {
        Self::new(vec![values.iter().copied().enumerate().collect()], patients, false)
    }

    /// The held-out `values` of an assessment, fold after fold. Samples are compared only within their batch.
    /// Without batches they are compared within their fold if asked, since each fold has a model of its own.
    pub fn held_out<P>(
        assessment: &Assessment<P>,
        values: impl Iterator<Item = f64>,
        within_folds: bool,
    ) -> Self {
        let Assessment { folds, batches, .. } = assessment;
        let has_large_folds = folds.n_held_out() >= MIN_ROWS_PER_FOLD * folds.n_folds();
        let together =
            if within_folds && has_large_folds && batches.is_none() { 1 } else { folds.per_repeat() };
        let places =
            (0..folds.n_folds()).flat_map(|fold| folds.test(fold).iter().map(move |&row| (fold, row)));
        let mut blocks = BTreeMap::<_, Vec<_>>::new();
        for ((fold, row), value) in places.zip(values) {
            let batch = batches.as_ref().map(|batches| batches[row]);
            blocks.entry((fold / together, batch)).or_default().push((row, value));
        }
        let patients = (0..folds.n_rows()).map(|row| assessment.patient(row)).collect();
        Self::new(blocks.into_values().collect(), patients, true)
    }

    fn new(blocks: Vec<Vec<(usize, f64)>>, patients: Vec<usize>, is_cross_validated: bool) -> Self {
        let mut sizes = vec![0.0; patients.iter().max().map_or(0, |last| last + 1)];
        patients.iter().for_each(|&patient| sizes[patient] += 1.0);
        let weights = patients.iter().map(|&patient| 1.0 / sizes[patient]).collect();
        Self { blocks, patients, weights, is_cross_validated }
    }

    /// How many patients have a prediction for a row that passes `test`.
    pub fn n_patients(&self, test: impl Fn(usize) -> bool) -> f64 {
        let rows = self.blocks.iter().flatten().map(|&(row, _)| row).filter(|&row| test(row));
        std::collections::BTreeSet::from_iter(rows.map(|row| self.patients[row])).len() as f64
    }
}
