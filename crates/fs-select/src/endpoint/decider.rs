//! A fitted classifier, and the rule that turns its evidence into a class.

use fs_core::Seed;
use fs_data::{Balance, Matrix, Samples};
use fs_eval::Metric;
use fs_models::{Classifier, Model, Prediction};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::{ResolvedRecipe, Threshold};

/// A fitted classifier and its decision rule, for rows that are already prepared.
pub struct Decider {
    pub(crate) classifier: Box<dyn Classifier>,
    pub(crate) decision: Decision,
    /// Each class's share of the training rows.
    pub prevalence: Vec<f32>,
    /// If set, it decides who is positive.
    pub threshold: Option<Threshold>,
}

impl Decider {
    pub fn fit(model: &dyn Model, train: &Samples, recipe: &ResolvedRecipe, seed: Seed) -> Result<Self> {
        let resampled = recipe.balance.apply(train, seed.named("balance"));
        Ok(Self {
            classifier: model.fit(&resampled, seed.named("model"))?,
            decision: Decision::new(recipe, model),
            prevalence: shares(&train.class_counts()),
            threshold: recipe.threshold,
        })
    }

    /// What the evidence must be multiplied by to assume the training prevalence.
    pub fn missing_prior(&self) -> Vec<f64> {
        let is_missing = self.decision != Decision::MostProbable;
        self.prevalence.iter().map(|&share| if is_missing { f64::from(share) } else { 1.0 }).collect()
    }

    pub fn predict(&self, rows: &Matrix) -> Prediction {
        let mut prediction = self.classifier.predict(rows);
        if self.decision == Decision::OverPrevalence {
            prediction.probabilities = prediction.probabilities.as_standard_layout().into_owned();
            let probabilities = prediction.probabilities.as_slice_mut().expect("standard layout");
            divide_by_prevalence(probabilities, &self.prevalence, &mut prediction.labels);
        }
        self.threshold.inspect(|threshold| threshold.apply(&mut prediction));
        prediction
    }
}

/// How a model's probabilities become a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Decision {
    /// The model's own rule, which favours common classes.
    MostProbable,
    /// The model's own rule; weights or resampling made it treat classes alike.
    AlreadyBalanced,
    /// The class with the highest probability over its prevalence, which maximises balanced accuracy.
    OverPrevalence,
}

impl Decision {
    pub(crate) fn new(recipe: &ResolvedRecipe, model: &dyn Model) -> Self {
        if recipe.balance != Balance::None || model.abilities().balances_classes {
            Self::AlreadyBalanced
        } else if recipe.metric() == Metric::BalancedAccuracy {
            Self::OverPrevalence
        } else {
            Self::MostProbable
        }
    }
}

/// Turns each row of `probabilities` into a posterior under equal priors, and decides by that.
pub(crate) fn divide_by_prevalence(probabilities: &mut [f32], prevalence: &[f32], labels: &mut [usize]) {
    for (row, label) in probabilities.chunks_exact_mut(prevalence.len()).zip(labels) {
        for (probability, &share) in row.iter_mut().zip(prevalence) {
            *probability = if share > 0.0 { *probability / share } else { 0.0 };
        }
        let total = row.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        row.iter_mut().for_each(|probability| *probability /= total);
        *label = (0..row.len()).fold(*label, |best, class| if row[class] > row[best] { class } else { best });
    }
}

pub(crate) fn shares(counts: &[usize]) -> Vec<f32> {
    let total = counts.iter().sum::<usize>().max(1) as f32;
    counts.iter().map(|&count| count as f32 / total).collect()
}
