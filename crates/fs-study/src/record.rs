//! What is stored: the outline of a plan, and the runs of each cell.

use fs_core::{OutcomeKind, Spec};
use fs_eval::Confusion;
use fs_eval::Protocol;
use serde::{Deserialize, Serialize};

use crate::experiment::claim::{ClaimSpec, ReadingSpec};
use crate::experiment::layout::SectionSpec;
use crate::measure::{Averaging, Measure};
use crate::published::Printed;

/// The version of the stored files' layout. Files of version 1 carry no checksum.
pub(crate) const STORE_FORMAT: u32 = 2;

/// Everything that a report needs beside the cells, so that it can be made without the data.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Outline {
    pub format: u32,
    pub name: String,
    pub title: String,
    pub citation: Option<String>,
    pub summary: String,
    pub profile: String,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    pub metric: Measure,
    pub average: Averaging,
    pub data: Vec<DataFacts>,
    /// The names of data sets that are absent, or outside the profile.
    pub left_out: Vec<String>,
    pub arms: Vec<Arm>,
    #[serde(default)]
    pub readings: Vec<ReadingSpec>,
    pub claims: Vec<ClaimSpec>,
    pub sections: Vec<SectionSpec>,
    pub published: Vec<Printed>,
}

impl Outline {
    /// A claim as each of its readings has it.
    pub fn readings_of(&self, claim: &ClaimSpec) -> Vec<(ReadingSpec, ClaimSpec)> {
        let methods = Vec::from_iter(self.arms.iter().map(|arm| arm.entrant.method.as_str()));
        claim.under_each(&self.readings, &methods)
    }
}

/// A data set as it was read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct DataFacts {
    pub name: String,
    pub published_as: String,
    pub stand_in: Option<String>,
    pub file: String,
    pub checksum: String,
    pub features: usize,
    pub missing: usize,
    #[serde(default = "classes")]
    pub outcome: OutcomeKind,
    /// The number of samples, unless there are classes to count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub samples: Option<usize>,
    /// How many of them had the event, for survival.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub events: Option<usize>,
    /// Each class's name and number of samples.
    pub classes: Vec<(String, usize)>,
    pub positive: Option<usize>,
}

/// Format 1 knew no other outcome.
fn classes() -> OutcomeKind {
    OutcomeKind::Classes
}

impl DataFacts {
    pub fn n_samples(&self) -> usize {
        self.samples.unwrap_or_else(|| self.classes.iter().map(|(_, count)| count).sum())
    }

    /// How many samples the largest class has.
    pub fn largest_class(&self) -> usize {
        self.classes.iter().map(|&(_, count)| count).max().unwrap_or(0)
    }

    /// Its name wherever it is shown.
    pub fn label(&self) -> String {
        if self.stand_in.is_some() { format!("{} (stand-in)", self.name) } else { self.name.clone() }
    }
}

/// A method and, where the experiment tries it with several, its classifier.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub method: String,
    pub classifier: String,
}

/// All runs of one entrant on one data set under one protocol.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Arm {
    pub data: String,
    pub entrant: Entrant,
    pub protocol: Protocol,
    /// The recipe on one line.
    pub recipe: String,
    /// The parameters of the model that are searched.
    pub tuned: Vec<String>,
    /// How many successive runs hold out every row once: the outer folds, or 1.
    pub per_repeat: usize,
    /// The keys of its cells, in the order of their runs.
    pub cells: Vec<String>,
}

impl Arm {
    pub fn label(&self) -> String {
        let Entrant { method, classifier } = &self.entrant;
        let with = if classifier.is_empty() { String::new() } else { format!(" with {classifier}") };
        format!("{method}{with} on {}, {}", self.data, self.protocol.label())
    }
}

/// What became of a cell.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Outcome {
    Runs(Vec<Run>),
    Failed(String),
}

/// One selection, and its score under the protocol.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Run {
    /// It has no classes for other outcomes.
    pub confusion: Confusion,
    pub auc: Option<f64>,
    /// The outcome's [usual](Measure::usual) measure, where the confusion matrix does not give it: for other
    /// outcomes, and where only samples of one batch are compared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    pub features: Vec<usize>,
    /// The final model, with any parameters that were searched.
    pub model: Spec,
    /// Its training loss and accuracy after each epoch, if it has epochs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<(f32, f32)>,
    /// The evaluations of all searches.
    pub evaluations: usize,
    pub search: Option<SearchRecord>,
    pub seconds: f64,
}

/// The last search of a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SearchRecord {
    /// The predictions that the search saw for its best subset.
    pub confusion: Confusion,
    /// The AUC that it saw, if that is what it optimised.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub auc: Option<f64>,
    /// The concordance or R² that it saw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// Its fitness; in a nested run, with the held-out error in place of the search's.
    pub fitness: f64,
    pub evaluations: usize,
    /// The evaluation and fitness of each improvement.
    pub trace: Vec<(usize, f64)>,
}

impl SearchRecord {
    /// The best fitness after this many evaluations, or the first one found.
    pub fn best_after(&self, evaluations: usize) -> Option<f64> {
        let seen = self.trace.partition_point(|&(at, _)| at <= evaluations);
        self.trace.get(seen.saturating_sub(1)).map(|&(_, fitness)| fitness)
    }
}
