//! What a panel remembers of its training cohort, to set a new one beside it.

use fs_data::{Feature, Note, Outcome, View, other_units, quartiles};
use serde::{Deserialize, Serialize};

use super::fingerprints::Fingerprints;
use super::{Cases, Characteristic};
use crate::Panel;
use crate::answer::is_flag;

/// No more of a panel's features than this are described, or recognise a sample.
pub(super) const MOST_FEATURES: usize = 50;
/// Of a taller table, so many evenly spaced rows are remembered.
const MOST_ROWS: usize = 20_000;

/// A training cohort in a few numbers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Training {
    samples: usize,
    patients: usize,
    /// Of the outcome, and then of the features.
    distributions: Vec<Distribution>,
    pub(super) fingerprints: Fingerprints,
}

/// How one column's values are spread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Distribution {
    /// A number of samples or patients.
    Count(usize),
    /// Each category with its share of the values, and the share of samples whose value is `missing`.
    Categories { shares: Vec<(String, f64)>, missing: f64 },
    /// The `quartiles`, if there are any values, and the share that is `missing`.
    Numbers { quartiles: Option<[f64; 3]>, missing: f64 },
}

impl Distribution {
    /// The share of samples that have no value.
    pub fn missing(&self) -> f64 {
        match *self {
            Self::Count(_) => 0.0,
            Self::Categories { missing, .. } | Self::Numbers { missing, .. } => missing,
        }
    }

    fn quartiles(&self) -> Option<[f64; 3]> {
        if let Self::Numbers { quartiles, .. } = *self { quartiles } else { None }
    }
}

impl Training {
    /// Describes `features` of the rows of `train`, which are on their own scales.
    pub fn of(train: &View<'_>, features: &[usize], ids: &[String]) -> Self {
        let rows =
            Vec::from_iter((0..train.n_samples()).step_by(train.n_samples().div_ceil(MOST_ROWS).max(1)));
        let (some, features) = (train.rows(&rows), &features[..features.len().min(MOST_FEATURES)]);
        let columns = Vec::from_iter(features.iter().map(|&feature| Vec::from_iter(some.values(feature))));
        let of_features = features
            .iter()
            .zip(&columns)
            .map(|(&own, values)| describe(&train.features()[own], values, is_flag(values)));
        Self {
            samples: train.n_samples(),
            patients: train.n_patients(),
            distributions: of_outcome(train.outcome(), train.classes())
                .into_iter()
                .chain(of_features)
                .collect(),
            fingerprints: Fingerprints::of(
                &columns,
                &Vec::from_iter(rows.iter().map(|&row| ids[row].as_str())),
            ),
        }
    }
}

pub(super) fn side_by_side(panel: &Panel, cases: &Cases<'_>) -> Vec<Characteristic> {
    let outcome = match cases.truth {
        Outcome::Survival(_) => vec!["Follow-up time", "End of follow-up"],
        _ => vec![Some(panel.label()).filter(|label| !label.is_empty()).unwrap_or("Outcome")],
    };
    let (features, outcome_rows) = (panel.features().iter().take(MOST_FEATURES), outcome.len());
    let names =
        ["Samples", "Patients"].into_iter().chain(outcome).chain(features.clone().map(|own| &own.name[..]));
    let in_training =
        panel.training().map_or(&[][..], |own| &own.distributions[..]).iter().skip(outcome_rows);
    let were_flags =
        in_training.map(|own| matches!(own, Distribution::Categories { .. })).chain(std::iter::repeat(false));
    let of_features =
        features.zip(&cases.predictions.measured.0).zip(were_flags).map(|((feature, values), was_flag)| {
            describe(feature, &Vec::from_iter(cases.rows.iter().map(|&row| values[row])), was_flag)
        });
    let counts =
        [cases.rows.len(), cases.weights().iter().sum::<f64>().round() as usize].map(Distribution::Count);
    let new = counts.into_iter().chain(of_outcome(&cases.truth, panel.classes())).chain(of_features);
    let mut training = panel.training().into_iter().flat_map(|own| {
        [own.samples, own.patients]
            .map(Distribution::Count)
            .into_iter()
            .chain(own.distributions.iter().cloned())
    });
    names
        .zip(new)
        .map(|(name, new)| Characteristic { name: name.to_owned(), training: training.next(), new })
        .collect()
}

/// For those of the `characteristics` that no alignment rescales, which come before the genes.
pub(super) fn notes_on_units(panel: &Panel, characteristics: &[Characteristic]) -> Vec<Note> {
    let genes = panel.features().len().min(MOST_FEATURES).saturating_sub(panel.covariates().len());
    let note = |Characteristic { name, training, new }: &Characteristic| {
        other_units(name, &[("training", training.as_ref()?.quartiles()?), ("this cohort", new.quartiles()?)])
    };
    characteristics[..characteristics.len() - genes].iter().filter_map(note).collect()
}

fn of_outcome(outcome: &Outcome, classes: &[String]) -> Vec<Distribution> {
    let with_levels = |levels: Vec<String>| Feature { name: String::new(), levels };
    match outcome {
        Outcome::Classes { labels, .. } => {
            vec![describe(
                &with_levels(classes.to_vec()),
                &Vec::from_iter(labels.iter().map(|&label| label as f64)),
                false,
            )]
        }
        Outcome::Numbers(numbers) => vec![describe(&Feature::numeric(""), numbers, false)],
        Outcome::Survival(survival) => {
            let events = Vec::from_iter(survival.event.iter().map(|&event| f64::from(event)));
            let ends = with_levels(vec!["censored".into(), "event".into()]);
            vec![describe(&Feature::numeric(""), &survival.time, false), describe(&ends, &events, false)]
        }
    }
}

/// A numeric feature is described by its share of ones if it `is_flag`.
fn describe(feature: &Feature, values: &[f64], is_flag: bool) -> Distribution {
    let present = Vec::from_iter(values.iter().copied().filter(|value| !value.is_nan()));
    let missing = 1.0 - present.len() as f64 / values.len() as f64;
    if is_flag && !feature.is_category() {
        let ones = present.iter().filter(|&&value| value == 1.0).count() as f64;
        return Distribution::Categories {
            shares: vec![("1".to_owned(), ones / present.len().max(1) as f64)],
            missing,
        };
    }
    if !feature.is_category() {
        return Distribution::Numbers { quartiles: quartiles(&present), missing };
    }
    let mut counts = vec![0.0; feature.levels.len()];
    present.iter().for_each(|&level| counts[level as usize] += 1.0);
    let shares = counts.into_iter().map(|count| count / present.len().max(1) as f64);
    Distribution::Categories { shares: feature.levels.iter().cloned().zip(shares).collect(), missing }
}
