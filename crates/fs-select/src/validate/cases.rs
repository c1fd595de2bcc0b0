//! The new samples whose outcome is known.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use fs_core::OutcomeKind;
use fs_core::wording::listed;
use fs_data::{NewSamples, Outcome, Survival, find_name};
use ndarray::{Array2, Axis};

use super::{Tested, TestedScores};
use crate::endpoint::prognosis::follow_up;
use crate::{Performance, Predictions};

/// Some rows of the `predictions`, with the truth about each.
pub(super) struct Cases<'a> {
    pub predictions: &'a Predictions,
    pub positive: Option<usize>,
    /// Ascending.
    pub rows: Vec<usize>,
    pub truth: Outcome,
    /// Each one's patient, by number.
    pub patients: Vec<usize>,
}

impl<'a> Cases<'a> {
    /// `None` unless they [can be scored](Self::can_be_scored). Samples of one name are one patient, unless patients are named.
    pub fn of(
        new: &NewSamples,
        predictions: &'a Predictions,
        positive: Option<usize>,
        warnings: &mut Vec<String>,
    ) -> Option<Self> {
        let (rows, truth) = match predictions.outcome {
            OutcomeKind::Classes => true_classes(&new.labels, &predictions.classes, warnings),
            OutcomeKind::Number => {
                let (rows, numbers) =
                    (0..).zip(&new.numbers).filter_map(|(row, &own)| Some((row, own?))).unzip();
                (rows, Outcome::Numbers(numbers))
            }
            OutcomeKind::Survival => true_survival(new, warnings),
        };
        let (names, mut numbers) = (new.groups.as_deref().unwrap_or(new.table.sample_ids()), HashMap::new());
        let patients = Vec::from_iter(rows.iter().map(|&row| *numbers.entry(&names[row]).or_insert(row)));
        Some(Self { predictions, positive, rows, truth, patients }).filter(Self::can_be_scored)
    }

    /// Those whose row passes the `test`.
    pub fn only(&self, test: impl Fn(usize) -> bool) -> Self {
        let places = Vec::from_iter((0..self.rows.len()).filter(|&at| test(self.rows[at])));
        let pick = |all: &[usize]| places.iter().map(|&at| all[at]).collect();
        Self {
            rows: pick(&self.rows),
            truth: self.truth.select(&places),
            patients: pick(&self.patients),
            ..*self
        }
    }

    /// One class has a rate by itself, but numbers must differ, and somebody must outlast an event.
    pub fn can_be_scored(&self) -> bool {
        match &self.truth {
            Outcome::Classes { labels, .. } => !labels.is_empty(),
            Outcome::Numbers(numbers) => numbers.iter().any(|&number| number != numbers[0]),
            Outcome::Survival(own) => fs_eval::survival::Concordance::new(own).of(&own.time).is_some(),
        }
    }

    /// Weights under which each patient counts once.
    pub fn weights(&self) -> Vec<f64> {
        let mut sizes = vec![0.0; self.predictions.samples.len()];
        self.patients.iter().for_each(|&patient| sizes[patient] += 1.0);
        self.patients.iter().map(|&patient| 1.0 / sizes[patient]).collect()
    }

    /// The first row of each patient, and their survival. A curve counts patients, not samples.
    pub fn followed(&self) -> (Vec<usize>, Survival) {
        let mut seen = HashSet::new();
        let places = Vec::from_iter((0..self.rows.len()).filter(|&at| seen.insert(self.patients[at])));
        (places.iter().map(|&at| self.rows[at]).collect(), follow_up(&self.truth).select(&places))
    }

    /// The positive class, or with none every class.
    pub fn classes_of_interest(&self) -> Range<usize> {
        self.positive.map_or(0..self.predictions.classes.len(), |positive| positive..positive + 1)
    }

    pub fn probabilities(&self) -> Array2<f32> {
        self.predictions.probabilities.select(Axis(0), &self.rows).mapv(|value| value as f32)
    }

    /// The scores of classes.
    pub fn performance(&self) -> Performance {
        self.predictions.score_classes(&self.rows, self.truth.labels(), &self.patients, self.positive)
    }

    pub fn tested(&self) -> Tested {
        let values = self.predictions.validate_values(&self.rows, &self.truth, self.patients.clone());
        let scores = values.unwrap_or_else(|| self.performance().into());
        Tested {
            samples: self.rows.len(),
            patients: HashSet::<_>::from_iter(&self.patients).len(),
            scores: TestedScores::new(scores, &self.predictions.classes, self.positive),
        }
    }
}

fn true_classes(
    labels: &[Option<String>],
    classes: &[String],
    warnings: &mut Vec<String>,
) -> (Vec<usize>, Outcome) {
    let distinct = BTreeSet::from_iter(labels.iter().flatten());
    let known = HashMap::<_, _>::from_iter(
        distinct.iter().filter_map(|&label| Some((label, find_name(classes, label)?))),
    );
    if known.len() < distinct.len() {
        let unknown = listed(distinct.iter().filter(|label| !known.contains_key(*label)));
        warnings.push(format!("the validation leaves out classes that the panel does not know: {unknown}"));
    }
    let (rows, labels) =
        (0..).zip(labels).filter_map(|(row, label)| Some((row, *known.get(label.as_ref()?)?))).unzip();
    (rows, Outcome::Classes { labels, n_classes: classes.len() })
}

fn true_survival(new: &NewSamples, warnings: &mut Vec<String>) -> (Vec<usize>, Outcome) {
    let both = (0..).zip(new.numbers.iter().zip(&new.events));
    let known = both.filter_map(|(row, (&time, &event))| Some((row, (time?, event?))));
    let (negative, sound): (Vec<(usize, _)>, Vec<_>) = known.partition(|&(_, (time, _))| time < 0.0);
    if !negative.is_empty() {
        let names = listed(negative.iter().map(|&(row, _)| &new.table.sample_ids()[row]));
        warnings.push(format!("the validation leaves out samples with a negative time: {names}"));
    }
    let (rows, (time, event)) = sound.into_iter().unzip();
    (rows, Outcome::Survival(Survival { time, event }))
}
