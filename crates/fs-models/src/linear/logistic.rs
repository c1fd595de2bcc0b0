//! Multinomial logistic regression with a ridge penalty.
//!
//! It minimises `c Σ weight · cross-entropy + ½ |W|²`, with free intercepts, as scikit-learn does. Covariates
//! bear no penalty.

use fs_core::{Entry, Seed, Settings};
use fs_data::Samples;

use super::Linear;
use super::algebra::Vectors;
use super::cross_entropy::CrossEntropy;
use super::penalised::{self, Fit};
use crate::model::require_classes;
use crate::present::Present;
use crate::weights::Weights;
use crate::{Abilities, Classifier, FitError, Model};

pub(crate) const ENTRY: Entry<dyn Model> = Entry {
    name: "logistic",
    summary: "Multinomial logistic regression with a ridge penalty",
    citation: "le Cessie and van Houwelingen (1992), Applied Statistics 41(1), 191-201",
    reconstruction: false,
    params: Logistic::PARAMS,
    build: |params| Ok(Box::new(Logistic::from_params(params)?)),
};

fs_core::settings! {
    /// Multinomial logistic regression with a ridge penalty.
    pub struct Logistic {
        /// inverse strength of the penalty
        c: f64 = 1 => 1e-9..=1e9,
        /// `balanced` makes every class count the same; or `none`
        weights: Weights = "none" => Weights::NAMES,
    }
}

impl Model for Logistic {
    fn abilities(&self) -> Abilities {
        Abilities { frees_covariates: true, ..self.weights.abilities() }
    }

    fn fit(&self, train: &Samples, _: Seed) -> Result<Box<dyn Classifier>, FitError> {
        require_classes(train)?;
        self.check()?;
        let present = Present::new(train, self.weights);
        let (matrix, (rows, columns)) = (train.matrix(), train.matrix().view().dim());
        if present.classes.len() < 2 {
            return Linear::fitted(&present, &vec![0.0; columns], &Vectors::zeros(1, columns), &[0.0]);
        }
        // Two classes are by convention one vector `w`. Ours are `±w / 2`, with half its squared length.
        let penalty = if present.classes.len() == 2 { 2.0 } else { 1.0 } / self.c;
        let fit =
            penalised::fit(matrix, train.n_covariate_columns(), Some(penalty), &CrossEntropy::new(&present));
        let Fit { means, weights, intercepts } =
            fit.ok_or(FitError::NotConverged { model: "logistic regression", rows, columns, c: self.c })?;
        Linear::fitted(&present, &means, &weights, &intercepts)
    }

    fn load(&self, saved: &serde_json::Value) -> Result<Box<dyn Classifier>, serde_json::Error> {
        Linear::load(saved)
    }
}
