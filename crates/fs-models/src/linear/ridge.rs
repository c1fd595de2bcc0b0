//! Ridge regression. It minimises `Σ error² + penalty |w|²` with a free intercept, as scikit-learn does.

use fs_core::{Entry, OutcomeKind, Settings};
use fs_data::{Folds, Outcome, Samples};

use super::single_score::{FoldLosses, OutcomeLoss, PENALTIES};
use super::squared_error::SquaredError;
use crate::{Abilities, Equation, FitError, Model, Regression, RegressionValidator};

pub(crate) const ENTRY: Entry<dyn Model> = Entry {
    name: "ridge",
    summary: "Linear regression with a ridge penalty, for a continuous outcome",
    citation: "Hoerl and Kennard (1970), Technometrics 12(1), 55-67",
    reconstruction: false,
    params: Ridge::PARAMS,
    build: |params| Ok(Box::new(Ridge::from_params(params)?)),
};

fs_core::settings! {
    /// Linear regression with a ridge penalty.
    pub struct Ridge {
        /// on the squared weights; `auto` is the summed variance of the columns
        penalty: Option<f64> = "auto" => PENALTIES,
    }
}

impl Model for Ridge {
    fn abilities(&self) -> Abilities {
        SquaredError::abilities()
    }

    fn regression(&self) -> Option<&dyn Regression> {
        Some(self)
    }
}

impl Regression for Ridge {
    fn fit(&self, train: &Samples) -> Result<Equation, FitError> {
        self.check()?;
        SquaredError::require(train.outcome())?.fit(train.matrix(), train.n_covariate_columns(), self.penalty)
    }

    fn validator<'a>(&'a self, samples: &'a Samples, folds: &'a Folds) -> Box<dyn RegressionValidator + 'a> {
        Box::new(FoldLosses::<SquaredError>::new(
            samples,
            folds,
            self.penalty,
            self.check().map_err(Into::into),
        ))
    }
}

impl OutcomeLoss for SquaredError {
    const KIND: OutcomeKind = OutcomeKind::Number;

    fn of(outcome: &Outcome) -> Option<Self> {
        outcome.numbers().map(Self::new)
    }

    fn at_mean(&self, intercept: f64) -> f64 {
        self.mean + intercept
    }
}
