//! The panel and the report of a survival outcome.

pub(crate) mod curves;
mod log_rank;

use curves::{GroupCurve, SurvivalBin};
use fs_data::Preparation;
pub use log_rank::LogRank;
use serde::{Deserialize, Serialize};

use super::effects::{self, Effect};
use super::run::{Reportable, Run};
use crate::endpoint::RiskModel;
use crate::endpoint::prognosis::{self, follow_up};
use crate::error::Result;
use crate::panel::{Rule, SurvivalRule};
use crate::{Assessment, RiskGroup, Risks, Survival};

/// What only the report of a survival outcome shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SurvivalDetails {
    /// The covariates, and then the panel's features in its order.
    pub genes: Vec<Effect>,
    /// The time that `calibration` and each sample's `survival` refer to.
    pub horizon: f64,
    /// Round times from 0, at which the patients at risk are counted.
    pub times: Vec<f64>,
    /// The held-out risk groups of the first repeat, by rising risk; empty ones are left out.
    pub risk_groups: Vec<GroupCurve>,
    /// Whether those groups differ.
    pub log_rank: Option<LogRank>,
    /// Predicted against observed survival at the horizon.
    pub calibration: Vec<SurvivalBin>,
    /// Each sample that was held out, in the table's order.
    pub samples: Vec<SurvivalSample>,
}

/// How one sample fared when held out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SurvivalSample {
    /// Its name.
    pub id: String,
    /// How long it was followed.
    pub time: f64,
    /// Whether it then had the event.
    pub event: bool,
    /// The mean of its held-out risks.
    pub risk: f64,
    /// Its group in the first repeat.
    pub group: RiskGroup,
    /// The mean of its calibrated probabilities of surviving to the horizon.
    pub survival: f64,
}

impl Reportable for Survival {
    type Details = SurvivalDetails;

    fn rule(model: RiskModel, held_out: &Assessment<Risks>, run: &Run<'_, Self>) -> Result<Rule> {
        let truth = follow_up(run.data.outcome());
        Ok(Rule::Survival(SurvivalRule {
            model,
            calibration: held_out.calibration_of(&Vec::from_iter(0..held_out.folds.n_held_out()))?,
            horizon: prognosis::horizon(truth, run.task.recipe.horizon)?,
            last_time: prognosis::last_time(truth),
        }))
    }

    fn details(run: &Run<'_, Self>, _: &Rule, frequencies: Option<&[f64]>) -> Result<SurvivalDetails> {
        let (rows, truth) = (run.rows(), follow_up(run.data.outcome()));
        let hazard_ratio = |feature: usize, values: &[f64]| {
            let others = Vec::from_iter(rows.covariates().iter().copied().filter(|&other| other != feature));
            curves::hazard_ratio(truth, values, Some(Preparation::default().samples(rows, &others).matrix()))
        };
        let mut details = SurvivalDetails {
            genes: effects::describe(run.data, &run.selection.features, frequencies, hazard_ratio),
            horizon: prognosis::horizon(truth, run.task.recipe.horizon)?,
            times: curves::ticks(truth),
            ..SurvivalDetails::default()
        };
        let Some(assessment) = run.assessment else { return Ok(details) };

        let mut group_of = vec![RiskGroup::Low; rows.n_samples()];
        first_repeat(assessment).for_each(|(row, group)| group_of[row] = group);
        let survival = assessment.cross_calibrated(&[details.horizon])?;
        let means = assessment
            .means_by_row(assessment.risks())
            .zip(assessment.means_by_row(survival.iter().copied()));
        let ids = run.data.table().sample_ids();
        let sample = |((row, risk), (_, survival)): ((usize, f64), (usize, f64))| SurvivalSample {
            id: ids[row].clone(),
            time: truth.time[row],
            event: truth.event[row],
            risk,
            group: group_of[row],
            survival,
        };
        details.samples = means.map(sample).collect();

        let (patients, groups) = patient_groups(assessment);
        let followed = truth.select(&patients);
        let mut predicted = vec![0.0; rows.n_samples()];
        assessment
            .means_by_row(survival.iter().copied())
            .for_each(|(row, survival)| predicted[row] = survival);
        let predicted = Vec::from_iter(patients.iter().map(|&row| predicted[row]));
        details.risk_groups = curves::by_group(&followed, &groups, &details.times);
        details.calibration = curves::calibration(&followed, &predicted, details.horizon);
        details.log_rank = log_rank::test(run, assessment)?;
        Ok(details)
    }
}

/// Each row that the first repeat held out, with its group.
fn first_repeat(assessment: &Assessment<Risks>) -> impl Iterator<Item = (usize, RiskGroup)> {
    let results = &assessment.results[..assessment.folds.per_repeat()];
    assessment
        .folds
        .held_out()
        .zip(results.iter().flat_map(|result| result.prediction.groups.iter().copied()))
}

/// The first row of each patient in the first repeat, and its group. A curve counts patients, not samples.
fn patient_groups(assessment: &Assessment<Risks>) -> (Vec<usize>, Vec<RiskGroup>) {
    let mut seen = std::collections::BTreeSet::new();
    first_repeat(assessment).filter(|&(row, _)| seen.insert(assessment.patient(row))).unzip()
}
