//! The runs of an experiment, gathered from its cells.

use std::collections::BTreeMap;
use std::path::Path;

use fs_eval::Average;
use fs_eval::Protocol;
use rayon::prelude::*;

use crate::document::Document;
use crate::measure::Averaging;
use crate::record::{Arm, DataFacts, Entrant, Outcome, Outline, Run};
use crate::runs::Runs;
use crate::{Store, StudyError, findings};

/// What the cells of an experiment gave. A method appears in the findings once all its cells have finished.
#[derive(Debug)]
pub struct Results {
    pub(crate) outline: Outline,
    /// For each data set, entrant and protocol: the runs, and how many make a repeat.
    finished: BTreeMap<(String, Entrant, Protocol), (Vec<Run>, usize)>,
    failures: Vec<String>,
    n_pending: usize,
}

impl Results {
    /// Reads a folder that an experiment was run into. The data files are not needed.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, StudyError> {
        let store = Store::at(folder.as_ref());
        let outline = store.outline()?;
        let format = outline.format;
        Ok(Self::gather(outline, |key| store.load(key, format)))
    }

    pub(crate) fn gather(outline: Outline, outcome_of: impl Fn(&str) -> Option<Outcome> + Sync) -> Self {
        let outcomes_of = |arm: &Arm| Vec::from_iter(arm.cells.iter().map(|key| outcome_of(key)));
        let outcomes: Vec<_> = outline.arms.par_iter().map(outcomes_of).collect();
        let (mut finished, mut failures, mut n_pending) = (BTreeMap::new(), Vec::new(), 0);
        for (arm, outcomes) in outline.arms.iter().zip(outcomes) {
            let (mut runs, mut n_done) = (Vec::new(), 0);
            for outcome in outcomes {
                match outcome {
                    Some(Outcome::Runs(more)) => {
                        runs.extend(more);
                        n_done += 1;
                    }
                    Some(Outcome::Failed(reason)) => {
                        failures.push(format!("{} failed: {reason}", arm.label()))
                    }
                    None => n_pending += 1,
                }
            }
            if n_done == arm.cells.len() {
                let key = (arm.data.clone(), arm.entrant.clone(), arm.protocol);
                finished.insert(key, (runs, arm.per_repeat));
            }
        }
        failures.dedup();
        Self { outline, finished, failures, n_pending }
    }

    /// Each method that failed, and why.
    pub fn failures(&self) -> &[String] {
        &self.failures
    }

    /// The number of cells that have not been run, or whose files are damaged.
    pub fn n_pending(&self) -> usize {
        self.n_pending
    }

    /// The claims, tables and figures.
    pub fn document(&self) -> Document {
        findings::document(self)
    }

    pub(crate) fn runs<'a>(
        &'a self,
        data: &'a DataFacts,
        entrant: &Entrant,
        protocol: Protocol,
    ) -> Option<Runs<'a>> {
        let (runs, per_repeat) = self.finished.get(&(data.name.clone(), entrant.clone(), protocol))?;
        let average = match (self.outline.average, data.positive) {
            (Averaging::Positive, Some(class)) => Average::Class(class),
            (Averaging::Weighted, _) => Average::Weighted,
            _ => Average::Macro,
        };
        Some(Runs {
            runs,
            per_repeat: *per_repeat,
            n_features: data.features,
            outcome: data.outcome,
            average,
        })
    }
}
