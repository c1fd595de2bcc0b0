//! Scoring predictions against the labels in the new file.

use std::collections::{BTreeSet, HashSet};

use fs_data::{NewSamples, Outcome, OutcomeKind, Survival};
use fs_select::Predictions;

use crate::output::{remark, some_of};
use crate::scores::{AnyScores, Scores};

const SHOWN: usize = 5;

#[derive(serde::Serialize)]
pub struct Validation<'a> {
    samples: usize,
    patients: usize,
    #[serde(flatten)]
    scores: AnyScores<'a>,
}

impl<'a> Validation<'a> {
    /// `None` unless some label is a class of the panel. Warns of classes that only one side has.
    pub fn new(
        predictions: &'a Predictions,
        new: &NewSamples,
        patients: &[String],
        positive: Option<usize>,
    ) -> Option<Self> {
        if predictions.outcome != OutcomeKind::Classes {
            return Self::of_values(predictions, new, patients);
        }
        let truth = true_classes(&new.labels, &predictions.classes);
        let performance = predictions.validate(&truth, patients, positive)?;
        let scores = Scores::new(performance, &predictions.classes, positive);
        if !scores.untested().is_empty() {
            let names = some_of(&scores.untested(), SHOWN);
            remark(
                "warning",
                format_args!("no sample is labelled {names}, so scores that need one are left out"),
            );
        }
        let tested = Vec::from_iter(
            truth.iter().zip(patients).filter_map(|(class, patient)| class.and(Some(patient))),
        );
        let scores = AnyScores::Classes(Box::new(scores));
        Some(Self { samples: tested.len(), patients: tested.iter().collect::<HashSet<_>>().len(), scores })
    }

    /// `None` unless some sample has a number, or a time and its event.
    fn of_values(predictions: &Predictions, new: &NewSamples, patients: &[String]) -> Option<Self> {
        let is_survival = predictions.outcome == OutcomeKind::Survival;
        let known = |row: usize| {
            let event = if is_survival { (*new.events.get(row)?)? } else { true };
            Some((row, ((*new.numbers.get(row)?)?, event)))
        };
        let (rows, (time, event)): (Vec<_>, (Vec<_>, Vec<_>)) = (0..patients.len()).filter_map(known).unzip();
        let truth =
            if is_survival { Outcome::Survival(Survival { time, event }) } else { Outcome::Numbers(time) };
        let names = Vec::from_iter(BTreeSet::from_iter(rows.iter().map(|&row| &patients[row])));
        let numbers = rows.iter().map(|&row| names.partition_point(|&name| *name < patients[row])).collect();
        let scores = AnyScores::new(predictions.validate_values(&rows, &truth, numbers)?, &[], None);
        Some(Self { samples: rows.len(), patients: names.len(), scores })
    }

    pub fn show(&self) {
        let Self { samples, patients, scores } = self;
        let from = if patients < samples { format!(", patients = {patients}") } else { String::new() };
        remark(
            "external validation",
            format_args!("against the file's labels (n = {samples}{from})\n{}", scores.text()),
        );
        remark("note", "this holds only if none of these patients were in the training table");
    }
}

fn true_classes(labels: &[Option<String>], classes: &[String]) -> Vec<Option<usize>> {
    let mut unknown = BTreeSet::new();
    let class_of = |label: &Option<String>| {
        let label = label.as_ref()?;
        let class = fs_data::find_name(classes, label);
        if class.is_none() {
            unknown.insert(label.clone());
        }
        class
    };
    let truth = labels.iter().map(class_of).collect();
    if !unknown.is_empty() {
        let names = some_of(&Vec::from_iter(unknown), SHOWN);
        remark(
            "warning",
            format_args!("the validation leaves out classes that the panel does not know: {names}"),
        );
    }
    truth
}
