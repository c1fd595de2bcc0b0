//! A panel's verdict on new samples, and its external validation.

use std::collections::HashMap;

use fs_eval::Confusion;
use ndarray::{Array2, Axis};

use super::{Drift, Filled};
use crate::endpoint::compared::Compared;
use crate::endpoint::numbers::Errors;
use crate::endpoint::prognosis::Calibration;
use crate::{Outcome, OutcomeKind, Performance, RiskGroup, Scores, SurvivalScores};

/// A panel's verdict on new samples.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Predictions {
    /// What was predicted. The fields of other outcomes are empty.
    pub outcome: OutcomeKind,
    /// The samples' names.
    pub samples: Vec<String>,
    /// The class names; `labels` and the columns of `probabilities` follow them.
    pub classes: Vec<String>,
    /// Each sample's class.
    pub labels: Vec<usize>,
    /// Calibrated, and assuming the training prevalence.
    pub probabilities: Array2<f64>,
    /// The model's own log odds of the positive class, or with none of the class predicted, within ±69.
    pub scores: Vec<f64>,
    /// Each sample's predicted number, or its risk: the log hazard ratio against the average training sample.
    pub values: Vec<f64>,
    /// What those risks mean.
    pub prognosis: Option<Prognosis>,
    /// Features with new values far outside the training range.
    pub drift: Vec<Drift>,
    /// Features that were imputed for some samples.
    pub filled: Vec<Filled>,
    /// Reasons not to trust these predictions, in words: the two above, and a panel that showed no signal.
    pub warnings: Vec<String>,
    /// Whether the samples were mapped onto the training scale as one cohort.
    pub is_aligned: bool,
    /// Each feature's values before that, divided by any depth.
    pub(crate) measured: Measured,
}

/// Columns of values, in which a gap equals a gap.
#[derive(Clone, Debug, Default)]
pub(crate) struct Measured(pub Vec<Vec<f64>>);

impl PartialEq for Measured {
    fn eq(&self, other: &Self) -> bool {
        let present = |columns: &Self| {
            Vec::from_iter(columns.0.iter().flatten().map(|value| (!value.is_nan()).then_some(*value)))
        };
        present(self) == present(other)
    }
}

/// What risks mean for the samples that have them.
#[derive(Clone, Debug, PartialEq)]
pub struct Prognosis {
    /// The time that `survival` refers to.
    pub horizon: f64,
    /// Each sample's third of the training risks.
    pub groups: Vec<RiskGroup>,
    /// Each sample's calibrated probability of having no event by the horizon.
    pub survival: Vec<f64>,
    pub(crate) calibration: Calibration,
}

impl Predictions {
    /// External validation of a number or a risk on some `rows`, whose `truth` and numbered `patients` are given
    /// in that order. `None` if the truth is of another kind than the predictions.
    pub fn validate_values(&self, rows: &[usize], truth: &Outcome, patients: Vec<usize>) -> Option<Scores> {
        if rows.is_empty() || truth.kind() != self.outcome {
            return None;
        }
        let values = rows.iter().map(|&row| self.values.get(row).copied()).collect::<Option<Vec<_>>>()?;
        let compared = Compared::external(&values, patients);
        let Some(Prognosis { horizon, calibration, .. }) = &self.prognosis else {
            return Some(Errors::new(truth.numbers()?, &compared, false).scores().into());
        };
        let times = SurvivalScores::brier_times(*horizon);
        let survival = Array2::from_shape_fn((rows.len(), times.len()), |(at, step)| {
            calibration.survival(values[at], times[step])
        });
        Some(
            SurvivalScores::new(
                truth.survival()?,
                &compared,
                *horizon,
                (&Vec::from_iter(0..rows.len()), &survival),
            )
            .into(),
        )
    }

    /// How many samples were given a class other than their most probable one; see
    /// [`Panel::weighs_classes_equally`](super::Panel::weighs_classes_equally).
    pub fn n_not_most_probable(&self) -> usize {
        let rows = self.labels.iter().zip(self.probabilities.rows());
        rows.filter(|&(&label, ref row)| row.iter().any(|&probability| probability > row[label])).count()
    }

    /// External validation on the samples whose true class is given; `None` if no sample's is.
    ///
    /// `patients` names each sample's patient. The interval counts those, since two visits of one patient are not
    /// two trials. Sensitivity refers to the class `positive`.
    ///
    /// # Panics
    /// Unless `truth` and `patients` have an item for each sample.
    pub fn validate(
        &self,
        truth: &[Option<usize>],
        patients: &[String],
        positive: Option<usize>,
    ) -> Option<Performance> {
        let (rows, truth): (Vec<usize>, Vec<usize>) =
            (0..self.samples.len()).filter_map(|row| Some((row, truth[row]?))).unzip();
        let mut numbers = HashMap::new();
        let patients = Vec::from_iter(rows.iter().map(|&row| *numbers.entry(&patients[row]).or_insert(row)));
        (!rows.is_empty()).then(|| self.score_classes(&rows, &truth, &patients, positive))
    }

    /// The scores of some `rows`, whose `truth` and numbered `patients` are given in that order.
    pub(crate) fn score_classes(
        &self,
        rows: &[usize],
        truth: &[usize],
        patients: &[usize],
        positive: Option<usize>,
    ) -> Performance {
        let (n_classes, called) =
            (self.classes.len(), Vec::from_iter(rows.iter().map(|&row| self.labels[row])));
        // A patient with samples of two classes counts once in each.
        let mut sizes = HashMap::<_, f64>::new();
        truth.iter().zip(patients).for_each(|member| *sizes.entry(member).or_default() += 1.0);
        let weights = Vec::from_iter(truth.iter().zip(patients).map(|member| sizes[&member].recip()));
        let counts = fs_eval::patients_per_class(0..rows.len(), truth, Some(patients), n_classes);
        let probabilities = self.probabilities.select(Axis(0), rows).mapv(|value| value as f32);
        let confusion = Confusion::from_labels(n_classes, truth, &called);
        let credited = match sizes.len() == rows.len() {
            true => confusion.clone(),
            false => fs_eval::weighted_confusion(n_classes, truth, &called, &weights),
        };
        let auc = fs_eval::weighted_auc(truth, probabilities.view(), &weights);
        Performance { confusion, ..Performance::new(credited, auc, &counts, positive, false) }
    }
}
