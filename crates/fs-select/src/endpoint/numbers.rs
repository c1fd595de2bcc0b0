//! A continuous number as an endpoint.

use fs_core::{OutcomeKind, Seed};
use fs_data::{Matrix, Outcome, Samples};
use fs_eval::Interval;
use fs_models::{Equation, Model};
use serde::{Deserialize, Serialize};

use super::compared::Compared;
use super::{Endpoint, Estimate, Headline, Summary, linear};
use crate::cohort::Calls;
use crate::error::Result;
use crate::subsets::{Splits, Validation};
use crate::{Assessment, Measure, ResolvedRecipe};

/// The final panel is not that of any fold, which matters most where predictions barely vary. In simulation its log
/// error differs from theirs with about this variance, over the number of patients.
const REFIT_VARIANCE: f64 = 0.3;

/// A continuous number, such as a drug response.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Numbers;

/// How close predicted numbers came.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NumberScores {
    /// One less the squared error over the outcome's variance; below 0 if worse than the mean. With batches, both
    /// are taken within them.
    pub r2: f64,
    /// Its 95% interval.
    pub interval: Interval,
    /// The root of the mean squared error, in the outcome's units.
    pub rmse: f64,
    /// Its 95% interval.
    pub rmse_interval: Interval,
}

impl Endpoint for Numbers {
    const KIND: OutcomeKind = OutcomeKind::Number;
    type Fitted = Equation;
    type Prediction = Vec<f64>;
    type Scores = NumberScores;

    fn fit(model: &dyn Model, train: &Samples, _: &ResolvedRecipe, _: Seed) -> Result<Equation> {
        linear::fit(model, train)
    }

    fn predict(fitted: &Equation, rows: &Matrix) -> Vec<f64> {
        fitted.predict(rows)
    }

    fn calls(numbers: Vec<f64>) -> Calls {
        Calls { calls: numbers.into_iter().map(f64::to_bits).collect(), probabilities: None }
    }

    fn validation<'a>(splits: &'a Splits<'a>, model: &'a dyn Model) -> Result<Box<dyn Validation + 'a>> {
        let truth = Vec::from_iter(splits.folds.held_out().map(|row| numbers(splits.samples.outcome())[row]));
        let loss = move |values: &[f64]| Measure::R2.loss(fs_eval::r_squared(&truth, values).unwrap_or(0.0));
        linear::validation(splits, model, loss)
    }

    fn estimate(assessment: &Assessment<Vec<f64>>) -> Estimate {
        errors(assessment).r2()
    }

    fn summary(assessment: &Assessment<Vec<f64>>, _: &ResolvedRecipe) -> Result<NumberScores> {
        Ok(errors(assessment).scores())
    }
}

impl Summary for NumberScores {
    fn headline(&self) -> Headline {
        Headline { name: Measure::R2.in_words(), value: self.r2, interval: self.interval, chance: 0.0 }
    }
}

pub(crate) fn numbers(outcome: &Outcome) -> &[f64] {
    outcome.numbers().expect("the outcome was checked to be a number")
}

fn errors(assessment: &Assessment<Vec<f64>>) -> Errors {
    let values = assessment.results.iter().flat_map(|result| result.prediction.iter().copied());
    let compared = Compared::held_out(assessment, values, false);
    Errors::new(numbers(&assessment.outcome), &compared, assessment.batches.is_some())
}

/// The squares that the scores are made of.
pub(crate) struct Errors {
    rows: Vec<Squares>,
    is_cross_validated: bool,
}

/// One prediction's weight, and its weighted squares.
struct Squares {
    patient: usize,
    weight: f64,
    error: f64,
    deviation: f64,
}

impl Errors {
    /// Where blocks are batches, an error that a whole block shares is `forgiven`, as its mean earns no credit.
    pub fn new(truth: &[f64], compared: &Compared, forgiven: bool) -> Self {
        let Compared { blocks, patients, weights, is_cross_validated } = compared;
        let mut rows = Vec::new();
        for block in blocks {
            let mean = |of: &dyn Fn(usize, f64) -> f64| {
                let total: f64 = block.iter().map(|&(row, _)| weights[row]).sum();
                block.iter().map(|&(row, value)| weights[row] * of(row, value)).sum::<f64>() / total
            };
            let centre = mean(&|row, _| truth[row]);
            let shared = if forgiven { mean(&|row, value| value - truth[row]) } else { 0.0 };
            rows.extend(block.iter().map(|&(row, value)| Squares {
                patient: patients[row],
                weight: weights[row],
                error: weights[row] * (value - truth[row] - shared).powi(2),
                deviation: weights[row] * (truth[row] - centre).powi(2),
            }));
        }
        Self { rows, is_cross_validated: *is_cross_validated }
    }

    /// The sum of squared errors over the sum of `unit`; 1 if that is 0.
    fn ratio(&self, unit: fn(&Squares) -> f64) -> Estimate {
        let parts = self.rows.iter().map(|row| (row.patient, row.error, unit(row)));
        Estimate::ratio(parts, 1.0, self.is_cross_validated)
    }

    pub fn r2(&self) -> Estimate {
        self.ratio(|row| row.deviation).complement()
    }

    pub fn scores(&self) -> NumberScores {
        let (unexplained, squared) = (self.ratio(|row| row.deviation), self.ratio(|row| row.weight));
        let patients = std::collections::BTreeSet::from_iter(self.rows.iter().map(|row| row.patient)).len();
        let refitting = if self.is_cross_validated { REFIT_VARIANCE / patients.max(1) as f64 } else { 0.0 };
        let [of_unexplained, of_squared] =
            [&unexplained, &squared].map(|ratio| ratio.log_interval(refitting));
        NumberScores {
            r2: 1.0 - unexplained.value,
            interval: Interval { low: 1.0 - of_unexplained.high, high: 1.0 - of_unexplained.low },
            rmse: squared.value.sqrt(),
            rmse_interval: Interval { low: of_squared.low.sqrt(), high: of_squared.high.sqrt() },
        }
    }
}
