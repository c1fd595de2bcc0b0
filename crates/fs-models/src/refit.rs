//! Out-of-fold predictions by one plain fit for each fold.

use fs_core::Seed;
use fs_data::{Folds, Samples};

use crate::{FitError, Model, OutOfFold, Scorer, Validator};

/// The [`Validator`] of a model whose folds have no work to share: it fits each of them afresh.
pub struct Refit<'a, M: ?Sized> {
    model: &'a M,
    samples: &'a Samples,
    folds: &'a Folds,
    seed: Seed,
}

impl<'a, M: Model + ?Sized> Refit<'a, M> {
    /// Validates `model` through [`Model::fit`] alone.
    pub fn new(model: &'a M, samples: &'a Samples, folds: &'a Folds, seed: Seed) -> Self {
        Self { model, samples, folds, seed }
    }
}

impl<M: Model + ?Sized> Validator for Refit<'_, M> {
    fn scorer(&self) -> Box<dyn Scorer + '_> {
        Box::new(Self { ..*self })
    }
}

impl<M: Model + ?Sized> Scorer for Refit<'_, M> {
    fn predict(&mut self, columns: &[usize], mut out: OutOfFold<'_>) -> Result<(), FitError> {
        let (matrix, n_classes) = (self.samples.matrix(), self.samples.n_classes());
        let n_free = columns.partition_point(|&column| column < self.samples.n_covariate_columns());
        let mut written = 0;
        for fold in 0..self.folds.n_folds() {
            let (rows, held_out) = (self.folds.train(fold), self.folds.test(fold));
            let labels = rows.iter().map(|&row| self.samples.labels()[row]).collect();
            let train =
                Samples::new(matrix.select(&rows, columns), labels, n_classes).with_covariates(n_free);
            let fitted = self.model.fit(&train, self.seed.child(fold))?;
            let prediction = fitted.predict(&matrix.select(held_out, columns));
            out.labels[written..][..held_out.len()].copy_from_slice(&prediction.labels);
            if let Some(probabilities) = &mut out.probabilities {
                let targets = probabilities[written * n_classes..].iter_mut();
                targets.zip(&prediction.probabilities).for_each(|(target, &value)| *target = value);
            }
            written += held_out.len();
        }
        Ok(())
    }
}
