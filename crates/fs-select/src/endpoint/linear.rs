//! What numbers and survival share: a model that gives each row one value.

use fs_data::Samples;
use fs_models::{Equation, FitError, Model, Regression, RegressionValidator};

use crate::error::Result;
use crate::subsets::{ColumnScorer, Splits, Validation};

pub fn fit(model: &dyn Model, train: &Samples) -> Result<Equation> {
    Ok(regression(model, train)?.fit(train)?)
}

/// Scores subsets by the `loss` of their out-of-fold values. Each thread gets a copy of it.
pub fn validation<'a>(
    splits: &'a Splits<'a>,
    model: &'a dyn Model,
    loss: impl FnMut(&[f64]) -> f64 + Clone + Send + Sync + 'a,
) -> Result<Box<dyn Validation + 'a>> {
    let validator = regression(model, &splits.samples)?.validator(&splits.samples, &splits.folds);
    Ok(Box::new(Shared { validator, loss, n_held_out: splits.folds.n_held_out() }))
}

fn regression<'a>(model: &'a dyn Model, samples: &Samples) -> Result<&'a dyn Regression> {
    let (handles, given) = (model.abilities().outcome, samples.outcome().kind());
    Ok(model.regression().ok_or(FitError::WrongOutcome { handles, given })?)
}

struct Shared<'a, L> {
    validator: Box<dyn RegressionValidator + 'a>,
    loss: L,
    n_held_out: usize,
}

impl<L: FnMut(&[f64]) -> f64 + Clone + Send + Sync> Validation for Shared<'_, L> {
    fn scorer(&self) -> Box<dyn ColumnScorer + '_> {
        let values = vec![0.0; self.n_held_out];
        Box::new(Own { validator: self.validator.as_ref(), loss: self.loss.clone(), values })
    }
}

struct Own<'a, L> {
    validator: &'a dyn RegressionValidator,
    loss: L,
    values: Vec<f64>,
}

impl<L: FnMut(&[f64]) -> f64 + Send> ColumnScorer for Own<'_, L> {
    fn loss(&mut self, columns: &[usize]) -> std::result::Result<f64, FitError> {
        self.validator.predict(columns, &mut self.values)?;
        Ok((self.loss)(&self.values))
    }
}
