//! From a risk to the probability of surviving until some time.

use fs_core::Remedy;
use fs_core::numeric::quantile;
use fs_data::{Matrix, Outcome, Samples, Survival};
use fs_models::{Cox, Equation, Regression};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::SelectError;
use crate::error::Result;

/// Keeps the slope finite when standardised risks order the events perfectly.
const SLOPE_PENALTY: f64 = 1.0;

/// A Cox model of one column, the risk. A panel's own fit is too sure of the genes that it chose, so this one is
/// fitted to held-out risks (van Houwelingen 2000). Risks that foretold nothing give everybody the same survival.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration(Equation);

impl Calibration {
    /// Each patient has `copies` risks, as when folds are repeated.
    pub(crate) fn fit(truth: Survival, risks: &[f64], copies: usize) -> Result<Self> {
        let spread = fs_eval::stats::Summary::of(risks).ok().and_then(|summary| summary.sd);
        let spread = spread.filter(|spread| spread.is_normal()).unwrap_or(1.0);
        let fit = |per_unit: f64, penalty: f64| -> Result<Self> {
            let column = Array2::from_shape_fn((risks.len(), 1), |(row, _)| risks[row] * per_unit);
            let samples =
                Samples::with_outcome(Matrix::from_array(column.view()), Outcome::Survival(truth.clone()));
            let mut equation = Regression::fit(&Cox { penalty: Some(SLOPE_PENALTY + penalty) }, &samples)?;
            equation.weights[0] *= per_unit;
            Ok(Self(equation))
        };
        // A slope of z standard errors may be luck, and is shrunk by about 1 - 1/z², as James and Stein would.
        let events = truth.n_events() as f64;
        let z = fit(spread.recip(), 0.0)?.slope() * spread * (events / copies as f64).sqrt();
        if z > 1.0 { fit(spread.recip(), events / (z * z - 1.0)) } else { fit(0.0, 0.0) }
    }

    /// What a risk is multiplied by: 1 if the fit was as sure as it should be, and less if it was too sure.
    pub(crate) fn slope(&self) -> f64 {
        self.0.weights.first().copied().unwrap_or(0.0)
    }

    pub(crate) fn survival(&self, risk: f64, time: f64) -> f64 {
        self.0.survival(self.0.intercept + self.slope() * risk, time)
    }
}

/// The time that was `asked` for, or else the median time to two significant digits.
pub(crate) fn horizon(truth: &Survival, asked: Option<f64>) -> Result<f64> {
    let last = last_time(truth);
    if let Some(asked) = asked {
        return check_horizon(asked, last);
    }
    let median = quantile(&mut truth.time.clone(), 0.5);
    let rounded: f64 = format!("{median:.1e}").parse().unwrap_or(median);
    Ok(if rounded > 0.0 { rounded.min(last) } else { last })
}

/// Nothing is known of survival past the `last` time in training.
pub(crate) fn check_horizon(horizon: f64, last: f64) -> Result<f64> {
    if horizon > 0.0 && horizon <= last {
        return Ok(horizon);
    }
    let cause =
        format!("the horizon, {horizon}, lies outside the training times, which run from 0 to {last}");
    Err(SelectError::declined(
        cause,
        Some(Remedy::new("give ").setting("horizon").text(" in the unit of the time column")),
    ))
}

pub(crate) fn last_time(truth: &Survival) -> f64 {
    truth.time.iter().copied().fold(0.0, f64::max)
}

pub(crate) fn follow_up(outcome: &Outcome) -> &Survival {
    outcome.survival().expect("the outcome was checked to be survival")
}
