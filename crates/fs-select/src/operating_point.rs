//! The threshold that gives new patients a wanted sensitivity or specificity.
//!
//! A model scores its own training rows too well, and so do features that were chosen on them. The threshold is
//! therefore read from the scores of rows that were held out of the selection too.

use std::borrow::Cow;

use fs_core::{Remedy, Seed};
use fs_data::View;
use fs_eval::{Cv, score_with_share_below};
use fs_models::Prediction;
use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::{Classes, ResolvedRecipe, SelectError, Selection, Toolbox, five_folds, scoring_folds};

/// Evidence is taken to be at least this, so that a unanimous vote has finite odds.
pub const LEAST_EVIDENCE: f64 = 1e-30;
/// Moves the threshold off a score that many samples share, to the side that keeps the wanted rate.
const TIE_MARGIN: f64 = 1e-6;

/// The rate that the calls should have among new patients.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aim {
    /// This share of the positive class is found.
    Sensitivity(f64),
    /// This share of the others is cleared.
    Specificity(f64),
}

/// A sample is called `positive` if its score for that class is above `score`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Threshold {
    /// The positive class.
    pub positive: usize,
    /// The highest score that is not called positive.
    pub score: f64,
}

/// The log odds of `class` against the rest, by a model's own `evidence` for one sample.
pub(crate) fn score(evidence: ArrayView1<'_, f32>, class: usize) -> f64 {
    let others = evidence.indexed_iter().filter(|&(other, _)| other != class);
    let (own, rest) = (f64::from(evidence[class]), others.map(|(_, &share)| f64::from(share)).sum::<f64>());
    libm::log(own.max(LEAST_EVIDENCE) / rest.max(LEAST_EVIDENCE))
}

impl Threshold {
    /// Calls each row again. One that is not positive gets the likeliest of the other classes.
    pub(crate) fn apply(self, Prediction { labels, probabilities }: &mut Prediction) {
        for (label, evidence) in labels.iter_mut().zip(probabilities.rows()) {
            if score(evidence, self.positive) > self.score {
                *label = self.positive;
            } else if *label == self.positive {
                let others = (0..evidence.len()).rev().filter(|&class| class != self.positive);
                *label = others.max_by(|&a, &b| evidence[a].total_cmp(&evidence[b])).unwrap_or(*label);
            }
        }
    }
}

impl ResolvedRecipe {
    /// The recipe with the threshold that meets its aim, if it has one, for a `selection` that was made on `train`.
    pub(crate) fn aimed(
        &self,
        selection: &Selection,
        train: &View<'_>,
        toolbox: &Toolbox,
        seed: Seed,
    ) -> Result<Cow<'_, Self>> {
        let Some(aim) = self.aim.filter(|_| self.threshold.is_none()) else { return Ok(Cow::Borrowed(self)) };
        let positive = train.positive().ok_or_else(|| {
            let remedy = Remedy::new("name the class that it refers to with ").setting("positive");
            SelectError::declined(
                "among several classes, a sensitivity or specificity needs a positive one",
                Some(remedy),
            )
        })?;
        let (alike, toolbox, seed) =
            (self.repeating(selection), &toolbox.unwatched(), seed.named("threshold"));
        // The next patients may come from another cohort, so the scores do too wherever there are several.
        let cohorts = train.has_cohorts().then(|| scoring_folds(train, Cv::Cohorts, seed).ok()).flatten();
        let folds = cohorts.map_or_else(|| scoring_folds(train, five_folds(train, 1), seed), Ok)?;
        let held_out = match selection.stages.is_empty() {
            true => alike.evaluate::<Classes>(selection, train, &folds, toolbox, seed)?,
            false => alike.assess::<Classes>(train, &folds, toolbox, seed)?,
        };
        let (of_positives, share_below, margin) = match aim {
            Aim::Sensitivity(share) => (true, 1.0 - share, -TIE_MARGIN),
            Aim::Specificity(share) => (false, share, TIE_MARGIN),
        };
        let counts = |class: usize| (class == positive) == of_positives;
        let evidence = held_out.evidence();
        let rows = evidence.rows().into_iter().zip(held_out.truth()).filter(|&(_, class)| counts(class));
        let scores = Vec::from_iter(rows.map(|(evidence, _)| score(evidence, positive)));
        let patients = held_out.patients().into_iter().zip(0..).filter(|&(_, class)| counts(class));
        let score =
            score_with_share_below(&scores, patients.map(|(patients, _)| patients).sum(), share_below);
        let threshold = Threshold { positive, score: score.map_or(0.0, |score| score + margin) };
        Ok(Cow::Owned(Self { threshold: Some(threshold), ..self.clone() }))
    }

    /// A recipe that chooses features afresh, but of the size and for the model of `selection`, so that its scores
    /// are on the same scale.
    fn repeating(&self, selection: &Selection) -> Self {
        let (size, model) = (Some(selection.features.len()), selection.model.clone());
        let mut alike = Self { aim: None, size, max_size: None, model, names_model: true, ..self.clone() };
        if let Some(last) = alike.stages.last_mut().filter(|last| last.chooses_model) {
            (last.model, last.chooses_model) = (selection.model.clone(), false);
        }
        alike
    }
}
