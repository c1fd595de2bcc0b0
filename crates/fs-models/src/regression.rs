//! What the models of survival and of numbers offer: an equation, and out-of-fold scores for any columns.

use fs_core::numeric::add_scaled;
use fs_data::{Folds, Matrix, Samples};
use ndarray::{Array1, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::FitError;

/// A model that gives each row one number. Covariates bear no penalty.
pub trait Regression: Send + Sync {
    /// Fits every row and column of `train`.
    fn fit(&self, train: &Samples) -> Result<Equation, FitError>;

    /// Does, once, the work that all subsets of columns share.
    fn validator<'a>(&'a self, samples: &'a Samples, folds: &'a Folds) -> Box<dyn RegressionValidator + 'a>;
}

/// A [`Regression`] made ready for one set of samples and folds. Threads share it.
pub trait RegressionValidator: Send + Sync {
    /// Writes what a fit of each fold to the ascending `columns` predicts, in the order of [`Folds::held_out`].
    fn predict(&self, columns: &[usize], out: &mut [f64]) -> Result<(), FitError>;
}

/// A fitted regression: `intercept + Σ weight · value`. For survival that is the logarithm of the hazard,
/// relative to a patient with the mean training values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Equation {
    /// One for each column.
    pub weights: Vec<f64>,
    /// The prediction for a row of zeros.
    pub intercept: f64,
    /// For survival, the hazard at a risk of 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<BaselineHazard>,
}

/// Breslow's estimate of the cumulative hazard. Stored as a list of times, each with the hazard up to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<[f64; 2]>")]
pub struct BaselineHazard(pub(crate) Vec<[f64; 2]>);

impl Equation {
    /// The number or the risk of each of `rows`, whose columns are those that were fitted.
    pub fn predict(&self, rows: &Matrix) -> Vec<f64> {
        let mut scores = vec![self.intercept; rows.n_rows()];
        for (column, &weight) in (0..rows.n_columns()).zip(&self.weights) {
            add_scaled(&mut scores, weight, rows.column(column));
        }
        scores
    }

    /// As [`predict`](Self::predict), for finite numbers in an array of rows by columns.
    pub fn predict_array(&self, rows: ArrayView2<'_, f64>) -> Array1<f64> {
        self.predict(&Matrix::from_array(rows)).into()
    }

    /// The chance that a patient of this `risk` is free of the event at `time`; NaN if there is no baseline.
    pub fn survival(&self, risk: f64, time: f64) -> f64 {
        // Adding logarithms keeps a hazard of 0 at 0, however great the risk.
        let hazard = |baseline: &BaselineHazard| libm::exp(libm::log(baseline.at(time)) + risk);
        self.baseline.as_ref().map_or(f64::NAN, |baseline| libm::exp(-hazard(baseline)))
    }
}

impl BaselineHazard {
    /// The hazard summed up to and including `time`. It stays level after the last training event.
    pub fn at(&self, time: f64) -> f64 {
        self.0[..self.0.partition_point(|step| step[0] <= time)].last().map_or(0.0, |step| step[1])
    }
}

impl TryFrom<Vec<[f64; 2]>> for BaselineHazard {
    type Error = &'static str;

    fn try_from(steps: Vec<[f64; 2]>) -> Result<Self, Self::Error> {
        let rises = steps.is_sorted_by(|a, b| a[0] < b[0] && a[1] <= b[1]);
        let is_sound = rises && steps.first().is_none_or(|step| step[1] >= 0.0);
        is_sound.then_some(Self(steps)).ok_or("the saved model needs a baseline hazard that rises with time")
    }
}
