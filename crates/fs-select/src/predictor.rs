//! A preparation and a classifier, fitted together on a fixed set of features.

use fs_core::{Seed, Spec};
use fs_data::{Balance, Matrix, Samples, Transform, View};
use fs_eval::Metric;
use fs_models::{Classifier, Model, Prediction};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::{ResolvedRecipe, Selection, Toolbox};

/// Classifies rows of the data set that it was fitted on. For other files, see [`Panel`](crate::Panel).
pub struct Predictor {
    pub(crate) model: Spec,
    pub(crate) transform: Transform,
    pub(crate) decider: Decider,
}

impl Predictor {
    /// Fits `selection` to `train`, resampled and with the decision rule that `recipe` asks for.
    pub(crate) fn fit(
        selection: &Selection,
        train: &View<'_>,
        recipe: &ResolvedRecipe,
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<Self> {
        let (transform, samples) = selection.preparation.fit_with_samples(train, &selection.features);
        let decider = Decider::fit(&selection.model, &samples, recipe, toolbox, seed)?;
        Ok(Self { model: selection.model.clone(), transform, decider })
    }

    /// The classifier, with any parameters that the search chose.
    pub fn model(&self) -> &Spec {
        &self.model
    }

    /// Each row's class, and the uncalibrated evidence that decided it.
    pub fn predict(&self, rows: &View<'_>) -> Prediction {
        self.decider.predict(self.transform.samples(rows).matrix())
    }
}

/// A fitted classifier and its decision rule, for rows that are already prepared.
pub(crate) struct Decider {
    pub classifier: Box<dyn Classifier>,
    pub decision: Decision,
    /// Each class's share of the training rows.
    pub prevalence: Vec<f32>,
}

impl Decider {
    pub fn fit(
        model: &Spec,
        train: &Samples,
        recipe: &ResolvedRecipe,
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<Self> {
        toolbox.check_interrupt()?;
        let resampled = recipe.balance.apply(train, seed.named("balance"));
        let model = toolbox.models.build(model)?;
        Ok(Self {
            classifier: model.fit(&resampled, seed.named("model"))?,
            decision: Decision::new(recipe, model.as_ref()),
            prevalence: shares(&train.class_counts()),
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
