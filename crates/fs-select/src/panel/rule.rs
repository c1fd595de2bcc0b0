//! The fitted part of a panel: from prepared values to calibrated predictions.

use fs_core::OutcomeKind;
use fs_data::Matrix;
use fs_models::{Equation, Model};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Predictions, Prognosis};
use crate::cohort::Calls;
use crate::endpoint::decider::{Decider, Decision};
use crate::endpoint::{RiskModel, calibration, prognosis};
use crate::operating_point::score;
use crate::{Classes, Endpoint, Numbers, Risks, Survival, Threshold};

/// A fitted model with its calibration.
pub enum Rule {
    Classes(Decider, calibration::Calibration),
    Numbers(Equation),
    Survival(SurvivalRule),
}

#[derive(Serialize, Deserialize)]
pub struct SurvivalRule {
    #[serde(flatten)]
    pub model: RiskModel,
    pub calibration: prognosis::Calibration,
    pub horizon: f64,
    /// The longest follow-up in training.
    pub last_time: f64,
}

#[derive(Serialize, Deserialize)]
struct StoredClasses {
    prevalence: Vec<f32>,
    decision: Decision,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    threshold: Option<Threshold>,
    calibration: calibration::Calibration,
    classifier: Value,
}

impl Rule {
    pub fn outcome(&self) -> OutcomeKind {
        match self {
            Self::Classes(..) => OutcomeKind::Classes,
            Self::Numbers(_) => OutcomeKind::Number,
            Self::Survival(_) => OutcomeKind::Survival,
        }
    }

    /// The equation of the number or the risk.
    pub fn equation(&self) -> Option<&Equation> {
        match self {
            Self::Classes(..) => None,
            Self::Numbers(equation) => Some(equation),
            Self::Survival(rule) => Some(&rule.model.equation),
        }
    }

    pub fn n_classes(&self) -> usize {
        if let Self::Classes(_, calibration) = self { calibration.n_classes() } else { 0 }
    }

    /// Whether all its parts were fitted to so many columns, and to the same classes.
    pub fn fits(&self, n_columns: usize) -> bool {
        match self {
            Self::Classes(decider, _) => {
                let shape = (n_columns, self.n_classes());
                decider.classifier.shape().is_none_or(|own| own == shape)
                    && decider.prevalence.len() == self.n_classes()
                    && decider.threshold.is_none_or(|threshold| threshold.positive < self.n_classes())
            }
            _ => self.equation().is_some_and(|equation| equation.weights.len() == n_columns),
        }
    }

    /// What it says of prepared `rows`, with no names and no warnings yet.
    pub fn predict(&self, rows: &Matrix, positive: Option<usize>) -> Predictions {
        let blank = Predictions { outcome: self.outcome(), ..Predictions::default() };
        match self {
            Self::Classes(decider, calibration) => {
                let prediction = decider.predict(rows);
                let calls = prediction.probabilities.rows().into_iter().zip(&prediction.labels);
                Predictions {
                    scores: calls
                        .map(|(evidence, &label)| score(evidence, positive.unwrap_or(label)))
                        .collect(),
                    probabilities: calibration.apply(prediction.probabilities.view()),
                    labels: prediction.labels,
                    ..blank
                }
            }
            Self::Numbers(equation) => Predictions { values: equation.predict(rows), ..blank },
            Self::Survival(SurvivalRule { model, calibration, horizon, .. }) => {
                let Risks { risks, groups } = Survival::predict(model, rows);
                let survival = risks.iter().map(|&risk| calibration.survival(risk, *horizon)).collect();
                let prognosis =
                    Prognosis { horizon: *horizon, groups, survival, calibration: calibration.clone() };
                Predictions { values: risks, prognosis: Some(prognosis), ..blank }
            }
        }
    }

    /// Its uncalibrated calls on prepared `rows`.
    pub fn calls(&self, rows: &Matrix) -> Calls {
        match self {
            Self::Classes(decider, _) => Classes::calls(decider.predict(rows)),
            Self::Numbers(equation) => Numbers::calls(equation.predict(rows)),
            Self::Survival(rule) => Survival::calls(Survival::predict(&rule.model, rows)),
        }
    }

    /// Its state, as a JSON object.
    pub fn save(&self) -> Value {
        match self {
            Self::Classes(Decider { classifier, decision, prevalence, threshold }, calibration) => {
                json!(StoredClasses {
                    prevalence: prevalence.clone(),
                    decision: *decision,
                    threshold: *threshold,
                    calibration: calibration.clone(),
                    classifier: classifier.save(),
                })
            }
            Self::Numbers(equation) => json!({ "equation": equation }),
            Self::Survival(rule) => json!(rule),
        }
    }

    /// Restores what [`save`](Self::save) stored of a fit of `model`.
    pub fn load(saved: &Value, model: &dyn Model) -> serde_json::Result<Self> {
        Ok(match model.abilities().outcome {
            OutcomeKind::Classes => {
                let StoredClasses { prevalence, decision, threshold, calibration, classifier } =
                    Deserialize::deserialize(saved)?;
                Self::Classes(
                    Decider { classifier: model.load(&classifier)?, decision, prevalence, threshold },
                    calibration,
                )
            }
            OutcomeKind::Number => Self::Numbers(Deserialize::deserialize(&saved["equation"])?),
            OutcomeKind::Survival => Self::Survival(Deserialize::deserialize(saved)?),
        })
    }
}
