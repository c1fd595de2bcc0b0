//! The time to an event as an endpoint.

use fs_core::numeric::quantile;
use fs_core::{OutcomeKind, Seed};
use fs_data::{Matrix, Samples};
use fs_eval::Interval;
use fs_eval::survival::{Concordance, integrated_brier_score, pair_counts, uno_c};
use fs_models::{Equation, Model};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::compared::Compared;
use super::prognosis::{self, follow_up};
use super::{Endpoint, Estimate, Headline, RiskGroup, Summary, linear};
use crate::cohort::Calls;
use crate::error::Result;
use crate::subsets::{Splits, Validation};
use crate::{Assessment, Measure, ResolvedRecipe};

/// However small its variance, a concordance is worth no more than this many trials for each event.
const MAX_TRIALS_PER_EVENT: f64 = 4.0;
/// The Brier score is integrated over this many equal steps up to the horizon.
const BRIER_STEPS: usize = 20;

/// The time to an event, which may be censored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Survival;

/// How well risks foretold survival.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SurvivalScores {
    /// Harrell's C: of two patients, how often the one with the higher risk had the event first. Pairs are taken
    /// within a fold, or with batches within a batch.
    pub concordance: f64,
    /// Its 95% interval.
    pub interval: Interval,
    /// The time that the next two scores reach.
    pub horizon: f64,
    /// Uno's C, which does not depend on how patients were censored.
    pub uno: Option<f64>,
    /// The integrated Brier score of the calibrated probabilities of survival.
    pub brier: Option<f64>,
}

/// A fitted equation of risk, with the risks that part the training rows into thirds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RiskModel {
    pub(crate) equation: Equation,
    pub(crate) cuts: [f64; 2],
}

/// What a model says of some rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Risks {
    /// Each row's log hazard ratio against the average training row.
    pub risks: Vec<f64>,
    /// Each row's group, by cut points from the training rows.
    pub groups: Vec<RiskGroup>,
}

impl Endpoint for Survival {
    const KIND: OutcomeKind = OutcomeKind::Survival;
    type Fitted = RiskModel;
    type Prediction = Risks;
    type Scores = SurvivalScores;

    fn fit(model: &dyn Model, train: &Samples, _: &ResolvedRecipe, _: Seed) -> Result<RiskModel> {
        let equation = linear::fit(model, train)?;
        let mut risks = equation.predict(train.matrix());
        Ok(RiskModel { cuts: [1.0, 2.0].map(|thirds| quantile(&mut risks, thirds / 3.0)), equation })
    }

    fn predict(fitted: &RiskModel, rows: &Matrix) -> Risks {
        let risks = fitted.equation.predict(rows);
        let group = |&risk: &f64| RiskGroup::ALL[fitted.cuts.iter().filter(|&&cut| risk > cut).count()];
        Risks { groups: risks.iter().map(group).collect(), risks }
    }

    fn calls(risks: Risks) -> Calls {
        Calls { calls: risks.groups.into_iter().map(|group| group as u64).collect(), probabilities: None }
    }

    fn validation<'a>(splits: &'a Splits<'a>, model: &'a dyn Model) -> Result<Box<dyn Validation + 'a>> {
        let concordance = Concordance::within_folds(follow_up(splits.samples.outcome()), &splits.folds);
        linear::validation(splits, model, move |risks| {
            Measure::Concordance.loss(concordance.of(risks).unwrap_or(0.5))
        })
    }

    fn estimate(assessment: &Assessment<Risks>) -> Estimate {
        concordance(follow_up(&assessment.outcome), &Compared::held_out(assessment, assessment.risks(), true))
    }

    fn summary(assessment: &Assessment<Risks>, recipe: &ResolvedRecipe) -> Result<SurvivalScores> {
        let truth = follow_up(&assessment.outcome);
        let horizon = prognosis::horizon(truth, recipe.horizon)?;
        let survival = assessment.cross_calibrated(&SurvivalScores::brier_times(horizon))?;
        let compared = Compared::held_out(assessment, assessment.risks(), true);
        Ok(SurvivalScores::new(
            truth,
            &compared,
            horizon,
            (&Vec::from_iter(assessment.folds.held_out()), &survival),
        ))
    }
}

impl Assessment<Risks> {
    /// The risk of each held-out row, fold after fold.
    pub(crate) fn risks(&self) -> impl Iterator<Item = f64> {
        self.results.iter().flat_map(|result| result.prediction.risks.iter().copied())
    }

    /// The calibration of the held-out risks in these places.
    pub(crate) fn calibration_of(&self, places: &[usize]) -> Result<prognosis::Calibration> {
        let held_out = Vec::from_iter(self.folds.held_out().zip(self.risks()));
        let (rows, risks): (Vec<_>, Vec<_>) = places.iter().map(|&at| held_out[at]).unzip();
        prognosis::Calibration::fit(
            follow_up(&self.outcome).select(&rows),
            &risks,
            self.folds.repeats().len(),
        )
    }

    /// Each held-out row's probability of surviving each of `times`, calibrated on other patients alone.
    pub(crate) fn cross_calibrated(&self, times: &[f64]) -> Result<Array2<f64>> {
        let risks = Vec::from_iter(self.risks());
        let mut survival = Array2::zeros((risks.len(), times.len()));
        for (own, others) in self.calibration_blocks() {
            let calibration = self.calibration_of(if others.is_empty() { &own } else { &others })?;
            for at in own {
                survival
                    .row_mut(at)
                    .iter_mut()
                    .zip(times)
                    .for_each(|(chance, &time)| *chance = calibration.survival(risks[at], time));
            }
        }
        Ok(survival)
    }
}

impl SurvivalScores {
    /// The times at which [`new`](Self::new) needs the probability of survival.
    pub(crate) fn brier_times(horizon: f64) -> Vec<f64> {
        (0..=BRIER_STEPS).map(|step| horizon * step as f64 / BRIER_STEPS as f64).collect()
    }

    /// The scores of `compared` risks, and of the `survival` that was predicted for some `rows` of `truth`.
    pub(crate) fn new(
        truth: &fs_data::Survival,
        compared: &Compared,
        horizon: f64,
        (rows, survival): (&[usize], &Array2<f64>),
    ) -> Self {
        let estimate = concordance(truth, compared);
        let uno_of = |block: &Vec<(usize, f64)>| {
            let (rows, risks): (Vec<_>, Vec<_>) = block.iter().copied().unzip();
            Some((uno_c(truth, &truth.select(&rows), &risks, horizon)?, rows.len() as f64))
        };
        let (sum, size) = compared
            .blocks
            .iter()
            .filter_map(uno_of)
            .fold((0.0, 0.0), |(sum, size), (uno, rows)| (sum + uno * rows, size + rows));
        Self {
            concordance: estimate.value,
            interval: estimate
                .proportion_interval(MAX_TRIALS_PER_EVENT * compared.n_patients(|row| truth.event[row])),
            horizon,
            uno: (size > 0.0).then(|| sum / size),
            brier: integrated_brier_score(
                truth,
                &truth.select(rows),
                survival.view(),
                &Self::brier_times(horizon),
            ),
        }
    }
}

impl Summary for SurvivalScores {
    fn headline(&self) -> Headline {
        Headline {
            name: Measure::Concordance.in_words(),
            value: self.concordance,
            interval: self.interval,
            chance: 0.5,
        }
    }
}

/// Harrell's C over the pairs within each block; one half if there are none.
pub(crate) fn concordance(truth: &fs_data::Survival, compared: &Compared) -> Estimate {
    let mut parts = Vec::new();
    for block in &compared.blocks {
        let (rows, risks): (Vec<_>, Vec<_>) = block.iter().copied().unzip();
        let weights = Vec::from_iter(rows.iter().map(|&row| compared.weights[row]));
        let counts = pair_counts(&truth.select(&rows), &risks, &weights);
        parts.extend(
            rows.iter()
                .zip(counts)
                .map(|(&row, [concordant, pairs])| (compared.patients[row], concordant, pairs)),
        );
    }
    // Each pair was counted for both its rows, and would be lost with either.
    Estimate::ratio(parts.into_iter(), 0.5, compared.is_cross_validated).with_influences_times(2.0)
}
