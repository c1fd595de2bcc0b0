//! Cox's proportional hazards regression, with Efron's ties and a ridge penalty.
//!
//! It minimises `-log partial likelihood + ½ penalty |w|²`, as scikit-survival does.

use fs_core::{Entry, OutcomeKind, Settings};
use fs_data::{Folds, Outcome, Samples};
use serde::{Deserialize, Serialize};

use super::algebra::{Vectors, dot};
use super::centred::Centred;
use super::cholesky::Cholesky;
use super::gram::Columns;
use super::loss::Loss;
use super::partial_likelihood::PartialLikelihood;
use super::penalised::vanishing_penalties;
use super::single_score::{FoldLosses, OutcomeLoss, PENALTIES};
use crate::{Abilities, Equation, FitError, Model, Regression, RegressionValidator};

pub(crate) const ENTRY: Entry<dyn Model> = Entry {
    name: "cox",
    summary: "Cox regression with a ridge penalty and Efron's ties, for survival",
    citation: "Cox (1972), J. Royal Statistical Society B 34(2), 187-220; Efron (1977)",
    reconstruction: false,
    params: Cox::PARAMS,
    build: |params| Ok(Box::new(Cox::from_params(params)?)),
};

fs_core::settings! {
    /// Cox regression with a ridge penalty.
    pub struct Cox {
        /// on half the squared weights; `auto` is the summed variance of the columns
        penalty: Option<f64> = "auto" => PENALTIES,
    }
}

impl Model for Cox {
    fn abilities(&self) -> Abilities {
        PartialLikelihood::abilities()
    }

    fn regression(&self) -> Option<&dyn Regression> {
        Some(self)
    }
}

impl Regression for Cox {
    fn fit(&self, train: &Samples) -> Result<Equation, FitError> {
        self.check()?;
        let loss = PartialLikelihood::require(train.outcome())?;
        let equation = loss.fit(train.matrix(), train.n_covariate_columns(), self.penalty)?;
        Ok(Equation { baseline: Some(loss.baseline(&equation.predict(train.matrix()))), ..equation })
    }

    fn validator<'a>(&'a self, samples: &'a Samples, folds: &'a Folds) -> Box<dyn RegressionValidator + 'a> {
        Box::new(FoldLosses::<PartialLikelihood>::new(
            samples,
            folds,
            self.penalty,
            self.check().map_err(Into::into),
        ))
    }
}

impl OutcomeLoss for PartialLikelihood {
    const KIND: OutcomeKind = OutcomeKind::Survival;

    fn of(outcome: &Outcome) -> Option<Self> {
        outcome.survival().map(Self::new)
    }

    /// The likelihood does not depend on the intercept.
    fn at_mean(&self, _: f64) -> f64 {
        0.0
    }
}

/// The effect of one more unit of a column on the hazard, with the other columns held fixed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HazardRatio {
    /// The logarithm of the ratio.
    pub coefficient: f64,
    /// Its standard error, from the observed information. It is huge for a column that others determine.
    pub standard_error: f64,
}

impl HazardRatio {
    /// The factor on the hazard.
    pub fn ratio(self) -> f64 {
        libm::exp(self.coefficient)
    }

    /// Wald's 95% interval of the ratio.
    pub fn interval(self) -> [f64; 2] {
        const Z_95: f64 = 1.959_963_984_540_054;
        [-Z_95, Z_95].map(|z| libm::exp(self.coefficient + z * self.standard_error).min(f64::MAX))
    }
}

/// The hazard ratio of each column, from one Cox regression on all of them with no penalty.
pub fn hazard_ratios(samples: &Samples) -> Result<Vec<HazardRatio>, FitError> {
    let (loss, matrix) = (PartialLikelihood::require(samples.outcome())?, samples.matrix());
    let equation = loss.fit(matrix, matrix.n_columns(), None)?;
    let (_, state) = loss.evaluate(&Vectors::one(equation.predict(matrix).into_iter()));
    let centred = Centred::new(matrix, 0..matrix.n_columns());
    let mut information = Vectors::zeros(matrix.n_columns(), matrix.n_columns());
    let mut inverse = information.clone();
    centred.each(|row, values| {
        let product = loss.hessian_times(&state, Vectors::one(values.iter().copied()));
        centred.each(|column, others| information.get_mut(row)[column] = dot(others, product.get(0)));
        inverse.get_mut(row)[row] = 1.0;
    });
    let penalties = vanishing_penalties(&centred);
    Cholesky::new(information, |column| penalties[column]).solve(inverse.iter_mut());
    let ratio = |(column, &coefficient)| HazardRatio {
        coefficient,
        standard_error: inverse.get(column)[column].sqrt(),
    };
    Ok(equation.weights.iter().enumerate().map(ratio).collect())
}
