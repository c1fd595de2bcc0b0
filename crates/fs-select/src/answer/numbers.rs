//! The panel and the report of a continuous outcome.

use fs_eval::Interval;
use fs_models::Equation;
use serde::{Deserialize, Serialize};

use super::effects::{self, Effect};
use super::run::{Reportable, Run};
use crate::endpoint::estimate::Z_95;
use crate::endpoint::numbers::numbers;
use crate::error::Result;
use crate::panel::Rule;
use crate::{Assessment, Numbers};

/// What only the report of a continuous outcome shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NumberDetails {
    /// The covariates, and then the panel's features in its order.
    pub genes: Vec<Effect>,
    /// Each sample that was held out, in the table's order.
    pub samples: Vec<NumberSample>,
}

/// How one sample fared when held out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NumberSample {
    /// Its name.
    pub id: String,
    /// Its outcome.
    pub observed: f64,
    /// The mean of its held-out predictions.
    pub predicted: f64,
}

impl Reportable for Numbers {
    type Details = NumberDetails;

    fn rule(fitted: Equation, _: &Assessment<Vec<f64>>, _: &Run<'_, Self>) -> Result<Rule> {
        Ok(Rule::Numbers(fitted))
    }

    fn details(run: &Run<'_, Self>, _: &Rule, frequencies: Option<&[f64]>) -> Result<NumberDetails> {
        let (truth, ids) = (numbers(run.data.outcome()), run.data.table().sample_ids());
        let samples = run.assessment.into_iter().flat_map(|assessment| {
            let values = assessment.results.iter().flat_map(|result| result.prediction.iter().copied());
            assessment.means_by_row(values)
        });
        let patients = run.rows().n_patients() as f64;
        Ok(NumberDetails {
            genes: effects::describe(run.data, &run.selection.features, frequencies, |_, values| {
                correlation(values, truth, patients)
            }),
            samples: samples
                .map(|(row, predicted)| NumberSample {
                    id: ids[row].clone(),
                    observed: truth[row],
                    predicted,
                })
                .collect(),
        })
    }
}

/// Pearson's r of `centred` values with the `truth`, and Fisher's interval for so many `patients`.
fn correlation(centred: &[f64], truth: &[f64], patients: f64) -> Option<(f64, Interval)> {
    let mean = fs_eval::stats::mean(truth)?;
    let sum =
        |term: fn(f64, f64) -> f64| centred.iter().zip(truth).map(|(&x, y)| term(x, y - mean)).sum::<f64>();
    let r = (sum(|x, y| x * y) / (sum(|x, _| x * x) * sum(|_, y| y * y)).sqrt()).clamp(-1.0, 1.0);
    let end = |side: f64| libm::tanh(libm::atanh(r) + side * Z_95 / (patients - 3.0).max(1.0).sqrt());
    Some((r, Interval { low: end(-1.0), high: end(1.0) }))
}
