//! External validation: a fixed panel against the outcomes of new patients.

mod calibration;
mod cases;
mod covariates;
mod document;
mod fingerprints;
mod profile;
mod subgroups;
mod tested;

pub use calibration::Calibration;
use cases::Cases;
pub use document::{Characteristic, Curves, OperatingPoint, Subgroup, Validation};
pub use fingerprints::Overlap;
use fs_core::wording::{count, listed, quoted};
use fs_core::{OutcomeKind, Remedy};
use fs_data::{NewSamples, Outcome, find_name};
pub use profile::Distribution;
pub(crate) use profile::Training;
pub use tested::{Tested, TestedClasses, TestedScores};

use crate::answer::ClassCurves;
use crate::answer::survival::curves;
use crate::error::Result;
use crate::recipe::check_share;
use crate::{Panel, Predictions, SelectError};

/// What [`Panel::validate`] is asked to do.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
pub struct Question {
    /// The name of the new data, for the record.
    pub name: String,
    /// The heading of the [subgroups](NewSamples::subgroups).
    pub by: Option<String>,
    /// The class that sensitivity refers to, if not the panel's.
    pub positive: Option<String>,
    /// Gives the predictive values where the positive class is this common.
    pub prevalence: Option<f64>,
    /// Scores the samples that were in training too. Otherwise they are left out, unless there are no others.
    pub keeps_known: bool,
}

impl Panel {
    /// Compares the `predictions` that this panel made for `new` samples with their outcomes. `None` if those are
    /// absent or too alike to score; [`no_outcomes`](Self::no_outcomes) then says why.
    pub fn validate(
        &self,
        new: &NewSamples,
        predictions: &Predictions,
        question: &Question,
    ) -> Result<Option<Validation>> {
        let positive = question.positive.as_deref().or(self.positive());
        let positive = positive.filter(|_| self.outcome() == OutcomeKind::Classes);
        let positive = positive.map(|name| self.class_named(name)).transpose()?;
        check_prevalence(question.prevalence, self.outcome(), positive)?;
        let mut warnings = predictions.warnings.clone();
        let Some(all) = Cases::of(new, predictions, positive, &mut warnings) else { return Ok(None) };

        let (training, ids) = (self.training(), new.table.sample_ids());
        let known =
            training.map(|training| training.fingerprints.find(&predictions.measured.0, ids, &all.rows));
        let (same_values, same_name) = known.unwrap_or_default();
        let others = Some(all.only(|row| same_values.binary_search(&row).is_err()));
        let others = others.filter(|others| !question.keeps_known && others.can_be_scored());
        let (without_outcome, is_left_out) = (ids.len() - all.rows.len(), others.is_some());
        let cases = others.unwrap_or(all);
        let names = |rows: &[usize]| rows.iter().map(|&row| ids[row].clone()).collect();
        let in_training = training.map(|_| Overlap {
            same_values: names(&same_values),
            same_name: names(&same_name),
            is_left_out,
        });

        let tested = cases.tested();
        let classes = tested.scores.classes();
        let untested = classes.map(TestedClasses::untested).filter(|untested| !untested.is_empty());
        warnings.extend(untested.map(|names| {
            format!("no sample is labelled {}, so scores that need one are left out", names.join(", "))
        }));
        let calibration = calibration::of(&cases);
        if let Some(prognosis) = predictions.prognosis.as_ref().filter(|_| calibration.is_empty()) {
            warnings.push(format!(
                "nobody was followed until the horizon, {}, so the calibration is unknown\n\
                 help: check the unit of the times, or choose an earlier horizon",
                prognosis.horizon
            ));
        }
        let characteristics = profile::side_by_side(self, &cases);
        warnings.extend(profile::notes_on_units(self, &characteristics).iter().map(ToString::to_string));
        Ok(Some(Validation {
            format: document::FORMAT,
            genesift: env!("CARGO_PKG_VERSION").to_owned(),
            outcome: self.outcome(),
            data: question.name.clone(),
            label: self.label().to_owned(),
            features: self.features().iter().map(|feature| feature.name.clone()).collect(),
            covariates: self.covariates().len(),
            operating_point: self.aim().zip(self.threshold()).map(|(aim, threshold)| OperatingPoint {
                aim,
                positive: self.classes().get(threshold.positive).cloned().unwrap_or_default(),
                threshold: threshold.score,
            }),
            added_value: tested.scores.headline().and_then(|own| covariates::added_value(self, &cases, own)),
            adjusted_hazard_ratio: covariates::adjusted_hazard_ratio(self, &cases),
            model: self.model().clone(),
            is_aligned: predictions.is_aligned,
            without_outcome,
            held_out: self.held_out().cloned(),
            predictive_values: question
                .prevalence
                .zip(classes)
                .and_then(|(share, own)| own.predictive_values(share)),
            by: question.by.clone(),
            subgroups: new
                .subgroups
                .as_deref()
                .map_or(Ok(Vec::new()), |by| subgroups::score(&cases, by, &mut warnings))?,
            characteristics,
            curves: curves_of(&cases),
            notes: Vec::new(),
            tested,
            calibration,
            in_training,
            warnings,
        }))
    }

    fn class_named(&self, name: &str) -> Result<usize> {
        find_name(self.classes(), name).ok_or_else(|| {
            let remedy = format!("its classes are {}", self.classes().join(", "));
            SelectError::declined(format!("the panel has no class {}", quoted(name)), Some(remedy.into()))
        })
    }

    /// The error for new samples on which [`validate`](Self::validate) found nothing to score.
    pub fn no_outcomes(&self, new: &NewSamples) -> SelectError {
        let labels = std::collections::BTreeSet::from_iter(new.labels.iter().flatten());
        let samples = count(new.table.n_samples(), "sample");
        if !labels.is_empty() {
            let cause = format!("the labels ({}) are none of the panel's classes", listed(labels));
            return SelectError::declined(
                cause,
                Some(format!("rename them to {}", listed(self.classes())).into()),
            );
        }
        if new.numbers.iter().any(Option::is_some) {
            let cause = "the outcomes cannot be scored: they are all alike, or nobody outlasted an event";
            return SelectError::declined(cause, None);
        }
        let remedy = match self.outcome() {
            OutcomeKind::Survival => {
                Remedy::new("name their columns with ").setting("time").text(" and ").setting("event")
            }
            _ => Remedy::new("name their column with ").setting("label"),
        };
        let remedy = remedy.text(", or a sample sheet with ").setting("labels");
        SelectError::declined(
            format!("a validation needs true outcomes, and there are none for {samples}"),
            Some(remedy),
        )
    }
}

/// Refuses a `prevalence` that has no class to refer to.
pub(crate) fn check_prevalence(
    prevalence: Option<f64>,
    outcome: OutcomeKind,
    positive: Option<usize>,
) -> Result<()> {
    check_share("a prevalence", prevalence)?;
    match (prevalence, outcome, positive) {
        (None, ..) | (_, _, Some(_)) => Ok(()),
        (_, OutcomeKind::Classes, None) => {
            let remedy = Remedy::new("name the class that it refers to with ").setting("positive");
            Err(SelectError::declined(
                "among several classes, a prevalence needs a positive one",
                Some(remedy),
            ))
        }
        _ => Err(SelectError::WrongOutcome { part: "a prevalence".to_owned(), outcome }),
    }
}

fn curves_of(cases: &Cases<'_>) -> Curves {
    let Cases { predictions, rows, .. } = cases;
    match (&cases.truth, &predictions.prognosis) {
        (Outcome::Survival(_), Some(prognosis)) => {
            let (rows, truth) = cases.followed();
            let (groups, times) =
                (Vec::from_iter(rows.iter().map(|&row| prognosis.groups[row])), curves::ticks(&truth));
            let test = fs_eval::survival::log_rank(
                &truth,
                &Vec::from_iter(groups.iter().map(|&group| group as usize)),
            );
            let risk_groups = curves::by_group(&truth, &groups, &times);
            Curves::Survival { risk_groups, times, log_rank_p: test.ok().map(|test| test.p_value) }
        }
        (Outcome::Numbers(truth), _) => Curves::Numbers {
            points: rows
                .iter()
                .zip(truth)
                .map(|(&row, &observed)| [predictions.values[row], observed])
                .collect(),
        },
        (truth, _) => {
            let (probabilities, calls) = (cases.probabilities(), cases.performance().confusion);
            let views = [probabilities.view(); 2];
            let of_class = |class| ClassCurves::new(class, truth.labels(), views, &calls, rows.len());
            Curves::Classes { classes: cases.classes_of_interest().filter_map(of_class).collect() }
        }
    }
}
