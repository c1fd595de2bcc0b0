//! What a study claims, and the readings of its text under which a claim is tried.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::layout::Names;
use crate::measure::Aggregate;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct ClaimSpec {
    pub text: String,
    pub kind: ClaimKind,
    pub method: String,
    pub column: Aggregate,
    #[serde(default)]
    pub data: Names,
    #[serde(default)]
    pub classifiers: Names,
    #[serde(default)]
    pub rivals: Names,
    /// The figure claimed, in the unit of its column.
    pub value: Option<f64>,
    /// How far short of that figure still meets it.
    pub margin: Option<f64>,
    /// Only panels of fewer features than this count.
    pub fewer_than: Option<usize>,
    /// The worst place that meets a claim to come first.
    pub place: Option<usize>,
    /// How many runs the study made of each method.
    pub runs: Option<usize>,
    /// A method whose figure is shown beside the claim's.
    pub control: Option<String>,
    /// The names of its readings.
    #[serde(default)]
    pub readings: Vec<String>,
    /// Its label in the figure that opens the report, if it belongs there.
    pub headline: Option<String>,
    /// Why the published figure cannot be a target.
    pub not_comparable: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ClaimKind {
    /// The method reaches a figure.
    Reaches,
    /// It improves on its rivals by a percentage of their figure.
    Gains,
    /// It improves on its rivals at all.
    Improves,
    /// It comes first among them.
    First,
    /// It is significantly better than each, on each data set.
    Significant,
    /// By ANOVA, it and its rivals differ on each data set.
    Differs,
}

impl ClaimKind {
    /// Whether it names a figure, which can be missed by a margin. The other kinds are met or not.
    pub fn is_figure(self) -> bool {
        matches!(self, Self::Reaches | Self::Gains)
    }
}

/// How a reading of the study changes the claims that name it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct ReadingSpec {
    pub name: String,
    /// The passage or the documented fact behind it.
    pub basis: String,
    /// What ends the names of the methods that follow this reading.
    #[serde(default)]
    pub suffix: String,
    /// What ends the names of the rivals, if not the same.
    pub rival_suffix: Option<String>,
    /// The data sets that it puts in place of others.
    #[serde(default)]
    pub data: BTreeMap<String, String>,
    /// How many runs it takes the study to have made.
    pub runs: Option<usize>,
    /// As published, the rivals' figures are the study's own.
    #[serde(default)]
    pub printed_rivals: bool,
}

impl ClaimSpec {
    /// The claim as each of its readings has it, given the names of all `methods`. With no reading named, it
    /// stands as written.
    pub fn under_each(&self, readings: &[ReadingSpec], methods: &[&str]) -> Vec<(ReadingSpec, Self)> {
        if self.readings.is_empty() {
            return vec![(ReadingSpec::default(), self.clone())];
        }
        let named =
            self.readings.iter().filter_map(|name| readings.iter().find(|reading| reading.name == *name));
        named.map(|reading| (reading.clone(), self.under(reading, methods))).collect()
    }

    fn under(&self, reading: &ReadingSpec, methods: &[&str]) -> Self {
        let renamed = |name: &String| format!("{name}{}", reading.suffix);
        // A rival that the reading does not touch has no variant of its own.
        let rival = |name: &String| {
            let variant = format!("{name}{}", reading.rival_suffix.as_ref().unwrap_or(&reading.suffix));
            if methods.iter().any(|method| Names::one(&variant).picks(method)) {
                variant
            } else {
                name.clone()
            }
        };
        let data = |name| reading.data.get(name).unwrap_or(name).clone();
        Self {
            method: renamed(&self.method),
            control: self.control.as_ref().map(renamed),
            rivals: Names(self.rivals.0.iter().map(rival).collect()),
            data: Names(self.data.0.iter().map(data).collect()),
            runs: reading.runs.or(self.runs),
            ..self.clone()
        }
    }

    /// Whether its verdict rests on the runs of this method, with this classifier, on this data set.
    pub fn rests_on(&self, data: &str, method: &str, classifier: &str) -> bool {
        let is_rival = self.kind != ClaimKind::Reaches && self.rivals.picks(method);
        self.data.picks(data)
            && self.classifiers.picks(classifier)
            && (Names::one(&self.method).picks(method) || is_rival)
    }
}
