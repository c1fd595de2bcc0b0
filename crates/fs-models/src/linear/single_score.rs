//! What ridge and Cox regression share: both fit one score to each row, and differ only in their loss.

use fs_core::OutcomeKind;
use fs_data::{Folds, Matrix, Outcome, Samples};

use super::algebra::dot;
use super::loss::Loss;
use super::penalised::{self, Fit};
use crate::{Abilities, Equation, FitError, RegressionValidator};

/// The values that a penalty may take; `auto` is the summed variance of the penalised columns. That is the
/// belief that all of them together move the score by about as much as the noise does.
pub(super) const PENALTIES: fs_core::WordOr<std::ops::RangeInclusive<f64>> =
    fs_core::WordOr("auto", 0.0..=1e12);

/// The loss of one kind of outcome.
pub(super) trait OutcomeLoss: Loss + Send + Sized + 'static {
    const KIND: OutcomeKind;

    /// The loss for `outcome`, if that is of this kind.
    fn of(outcome: &Outcome) -> Option<Self>;

    /// The prediction for a row of mean values, from the intercept that was fitted.
    fn at_mean(&self, intercept: f64) -> f64;

    fn abilities() -> Abilities {
        Abilities {
            outcome: Self::KIND,
            has_importances: true,
            frees_covariates: true,
            balances_classes: false,
        }
    }

    fn require(outcome: &Outcome) -> Result<Self, FitError> {
        Self::of(outcome).ok_or(FitError::WrongOutcome { handles: Self::KIND, given: outcome.kind() })
    }

    /// The equation of a ridge fit in which the first `n_free` columns bear no penalty.
    fn fit(&self, matrix: &Matrix, n_free: usize, penalty: Option<f64>) -> Result<Equation, FitError> {
        let unsolved = FitError::Unsolved { rows: matrix.n_rows(), columns: matrix.n_columns() };
        let Fit { means, weights, intercepts } =
            penalised::fit(matrix, n_free, penalty, self).ok_or(unsolved)?;
        let (weights, at_mean) = (weights.get(0)[..means.len()].to_vec(), self.at_mean(intercepts[0]));
        let intercept = Some(at_mean - dot(&weights, &means)).filter(|intercept| intercept.is_finite());
        Ok(Equation { intercept: intercept.ok_or(FitError::NotFinite)?, weights, baseline: None })
    }
}

/// Each fold's training rows and loss, which for survival holds the rows' order in time.
pub(super) struct FoldLosses<'a, L> {
    samples: &'a Samples,
    folds: &'a Folds,
    penalty: Option<f64>,
    trainings: Result<Vec<(Vec<usize>, L)>, FitError>,
}

impl<'a, L: OutcomeLoss> FoldLosses<'a, L> {
    /// A fault that `checked` holds is reported at the first prediction.
    pub fn new(
        samples: &'a Samples,
        folds: &'a Folds,
        penalty: Option<f64>,
        checked: Result<(), FitError>,
    ) -> Self {
        let training = |fold: usize| {
            let rows = folds.train(fold);
            L::require(&samples.outcome().select(&rows)).map(|loss| (rows, loss))
        };
        Self {
            samples,
            folds,
            penalty,
            trainings: checked.and_then(|()| (0..folds.n_folds()).map(training).collect()),
        }
    }
}

impl<L: OutcomeLoss> RegressionValidator for FoldLosses<'_, L> {
    fn predict(&self, columns: &[usize], mut out: &mut [f64]) -> Result<(), FitError> {
        let matrix = self.samples.matrix();
        let n_free = columns.partition_point(|&column| column < self.samples.n_covariate_columns());
        for (fold, (rows, loss)) in self.trainings.as_ref().map_err(Clone::clone)?.iter().enumerate() {
            let equation = loss.fit(&matrix.select(rows, columns), n_free, self.penalty)?;
            let scores = equation.predict(&matrix.select(self.folds.test(fold), columns));
            out.split_off_mut(..scores.len())
                .expect("a place for each held-out row")
                .copy_from_slice(&scores);
        }
        Ok(())
    }
}
