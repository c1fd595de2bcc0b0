//! A preparation and a classifier, fitted together on a fixed set of features.

use fs_core::{Seed, Spec};
use fs_data::{Balance, Matrix, Preparation, Transform, View};
use fs_eval::Metric;
use fs_models::{Classifier, Prediction};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::{Recipe, Toolbox};

/// Classifies rows of the data set that it was fitted on. For other files, see [`Panel`](crate::Panel).
pub struct Predictor {
    pub(crate) model: Spec,
    pub(crate) transform: Transform,
    pub(crate) classifier: Box<dyn Classifier>,
    pub(crate) decision: Decision,
    /// Each class's share of the training rows.
    pub(crate) prevalence: Vec<f32>,
}

impl Predictor {
    /// Fits `model` to these features of `train`, resampled and with the decision rule that `recipe` asks for.
    pub fn fit(
        train: &View<'_>,
        features: &[usize],
        (preparation, model): (Preparation, &Spec),
        recipe: &Recipe,
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<Self> {
        toolbox.check_interrupt()?;
        let (transform, samples) = preparation.fit_with_samples(train, features);
        let samples = recipe.balance.apply(&samples, seed.named("balance"));
        let classifier = toolbox.models.build(model)?.fit(&samples, seed.named("model"))?;
        let (decision, prevalence) = (Decision::new(recipe, model), shares(&train.class_counts()));
        Ok(Self { model: model.clone(), transform, classifier, decision, prevalence })
    }

    /// The classifier, with any parameters that the search chose.
    pub fn model(&self) -> &Spec {
        &self.model
    }

    /// The fitted classifier.
    pub fn classifier(&self) -> &dyn Classifier {
        self.classifier.as_ref()
    }

    /// Each row's class, and the uncalibrated evidence that decided it.
    pub fn predict(&self, rows: &View<'_>) -> Prediction {
        self.predict_prepared(self.transform.samples(rows).matrix())
    }

    /// What the evidence must be multiplied by to assume the training prevalence.
    pub(crate) fn missing_prior(&self) -> Vec<f64> {
        let is_missing = self.decision != Decision::MostProbable;
        self.prevalence.iter().map(|&share| if is_missing { f64::from(share) } else { 1.0 }).collect()
    }

    pub(crate) fn predict_prepared(&self, rows: &Matrix) -> Prediction {
        let mut prediction = self.classifier.predict(rows);
        if self.decision == Decision::OverPrevalence {
            prediction.probabilities = prediction.probabilities.as_standard_layout().into_owned();
            let probabilities = prediction.probabilities.as_slice_mut().expect("standard layout");
            divide_by_prevalence(probabilities, &self.prevalence, &mut prediction.labels);
        }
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
    pub(crate) fn new(recipe: &Recipe, model: &Spec) -> Self {
        if recipe.balance != Balance::None || model.param("weights") == Some("balanced") {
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
