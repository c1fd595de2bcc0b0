//! The unit of work and of storage: a few runs of one procedure on one data set.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fs_data::Dataset;
use fs_select::Toolbox;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::procedure::Procedure;
use crate::record::{Outcome, Run};

/// Part of every cell's key. Raise it whenever a change to any crate changes a result, so that stored cells
/// are run again; a test notices such changes.
pub const RESULTS_VERSION: u32 = 6;

/// The length of a key, in bytes of a SHA-256.
const KEY_BYTES: usize = 12;

/// One repeat of the outer folds, or up to five as-published runs, of one method on one data set.
#[derive(Clone, Debug)]
pub struct Cell {
    pub(crate) key: String,
    pub(crate) label: String,
    pub(crate) data: Dataset,
    pub(crate) procedure: Procedure,
    pub(crate) runs: Range<usize>,
    pub(crate) seconds: f64,
}

impl Cell {
    /// Its method, data set, protocol and runs, in words.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// A rough estimate of its time on one core, from the data's shape and the recipe alone.
    pub fn estimated_seconds(&self) -> f64 {
        self.seconds
    }

    /// A failure is an outcome too.
    pub(crate) fn run(&self, toolbox: &Toolbox) -> Outcome {
        let span = tracing::info_span!("cell", label = self.label).entered();
        let parent = span.id();
        // Every run is made before any failure is looked at, so the one reported does not depend on threads.
        let indices = self.runs.clone().into_par_iter().with_max_len(1);
        let results: Vec<_> = indices
            .map(|index| {
                tracing::debug_span!(parent: parent.clone(), "run", index)
                    .in_scope(|| self.run_one(index, toolbox))
            })
            .collect();
        results.into_iter().collect::<Result<_, _>>().map_or_else(Outcome::Failed, Outcome::Runs)
    }

    /// A panic in a caller's own method counts as a failure.
    fn run_one(&self, index: usize, toolbox: &Toolbox) -> Result<Run, String> {
        match catch_unwind(AssertUnwindSafe(|| self.procedure.run(&self.data, index, toolbox))) {
            Ok(result) => result.map_err(|error| error.to_string()),
            Err(panic) => {
                let text =
                    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                Err(format!("it panicked: {}", text.unwrap_or("no message")))
            }
        }
    }
}

/// The name under which a cell is stored: it changes with anything that could change the result.
pub(super) fn key(data_checksum: &str, procedure: &Procedure, runs: &Range<usize>) -> String {
    digest(|hasher| hasher.update(json(&(RESULTS_VERSION, data_checksum, procedure, runs))))
}

/// A checksum of the data as read, whatever the file's name, format or compression.
pub(super) fn checksum(data: &Dataset) -> String {
    let table = data.table();
    digest(|hasher| {
        hasher.update(json(&(
            table.features(),
            data.classes(),
            data.labels(),
            data.groups(),
            data.positive(),
        )));
        let outcome = data.outcome();
        if data.classes().is_empty() || data.batches().is_some() || !data.covariates().is_empty() {
            let survival = outcome.survival().map(|survival| (&survival.time, &survival.event));
            hasher.update(json(&(
                outcome.numbers(),
                survival,
                data.batches(),
                data.has_cohorts(),
                data.covariates(),
            )));
        }
        if let Some(roles) = feature_roles(data) {
            hasher.update(json(&roles));
        }
        for feature in 0..table.n_features() {
            let values =
                table.column(feature).iter().map(|&value| if value.is_nan() { f64::NAN } else { value });
            hasher.update(Vec::from_iter(values.flat_map(f64::to_le_bytes)));
        }
    })
}

/// The features that may be chosen, and those that are counts; `None` for a table of plain candidates.
pub(super) fn feature_roles(data: &Dataset) -> Option<[Vec<usize>; 2]> {
    let (table, candidates) = (data.table(), data.all_rows().candidates());
    let counts = Vec::from_iter((0..table.n_features()).filter(|&feature| table.is_count(feature)));
    (candidates.len() < table.n_features() || !counts.is_empty()).then_some([candidates, counts])
}

fn json(value: &impl serde::Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("every map has text for keys")
}

fn digest(feed: impl FnOnce(&mut Sha256)) -> String {
    let mut hasher = Sha256::new();
    feed(&mut hasher);
    hasher.finalize()[..KEY_BYTES].iter().map(|byte| format!("{byte:02x}")).collect()
}
