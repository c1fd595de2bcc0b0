//! Finding and reading an experiment's data sets.

use std::path::{Path, PathBuf};

use fs_data::{Dataset, ReadOptions};
use fs_select::Batches;
use toml::{Spanned, Table};

use super::cell;
use super::derive::derive;
use crate::experiment::file::{Candidate, DataSpec};
use crate::record::DataFacts;
use crate::{Experiment, Mistake, StudyError, distinct};

/// A data set that an experiment names, whether or not it is run.
pub(super) struct Named<'a> {
    pub spec: &'a DataSpec,
    /// Its variables.
    pub set: Table,
    pub loaded: Option<Loaded>,
    warning: Option<Warning>,
}

#[derive(PartialEq)]
enum Warning {
    Absent {
        help: String,
    },
    /// With the `help` to get the real data, if they are to be had.
    StandIn {
        why: String,
        help: Option<String>,
    },
}

pub(super) struct Loaded {
    pub data: Dataset,
    pub checksum: String,
    pub facts: DataFacts,
    /// What the reader decided.
    pub notes: Vec<String>,
}

impl<'a> Named<'a> {
    /// A set that is not to be run.
    pub fn left_out(spec: &'a DataSpec) -> Self {
        Self { spec, set: spec.set.clone(), loaded: None, warning: None }
    }

    /// Reads the user's own file if there is one, or else the first of the set's files that exists.
    pub fn load(
        experiment: &Experiment,
        spec: &'a Spanned<DataSpec>,
        own: Option<&PathBuf>,
    ) -> Result<Self, StudyError> {
        let (start, spec) = (spec.span().start, spec.get_ref());
        let help = &experiment.file.missing_data_help;
        let candidates = candidates(spec, &experiment.folder);
        let found = candidates.iter().position(|candidate| is_built_in(candidate) || candidate.path.exists());
        let chosen = match (own, found, help) {
            (Some(path), ..) => plain(path),
            (None, Some(found), _) => candidates[found].clone(),
            (None, None, Some(help)) => {
                return Ok(Self {
                    warning: Some(Warning::Absent { help: help.clone() }),
                    ..Self::left_out(spec)
                });
            }
            (None, None, None) => {
                return Err(experiment.source.error_at(start, not_found(spec, &candidates)));
            }
        };
        let is_fallback = found > Some(0);
        let help = help.clone().filter(|_| is_fallback);
        let warning = chosen.stand_in.clone().map(|why| Warning::StandIn { why, help });
        let loaded = Some(read(spec, &chosen, experiment)?);
        Ok(Self { spec, set: spec.set.clone().into_iter().chain(chosen.set).collect(), loaded, warning })
    }
}

/// The files that may hold a data set, in order of preference.
fn candidates(spec: &DataSpec, folder: &Path) -> Vec<Candidate> {
    let mut candidates = Vec::from_iter(spec.path.as_deref().map(plain));
    candidates.extend_from_slice(&spec.sources);
    for candidate in candidates.iter_mut().filter(|candidate| !is_built_in(candidate)) {
        candidate.path = folder.join(&candidate.path);
    }
    candidates
}

pub(super) fn absent_file(spec: &DataSpec, folder: &Path) -> Option<PathBuf> {
    let first = candidates(spec, folder).into_iter().next()?;
    (!is_built_in(&first) && !first.path.exists()).then_some(first.path)
}

fn plain(path: &Path) -> Candidate {
    Candidate { path: path.to_owned(), ..Candidate::default() }
}

fn is_built_in(candidate: &Candidate) -> bool {
    fs_data::example(&candidate.path).is_some()
}

fn not_found(spec: &DataSpec, candidates: &[Candidate]) -> Mistake {
    let tried = Vec::from_iter(candidates.iter().map(|candidate| candidate.path.display().to_string()));
    let problem = if tried.is_empty() {
        "has no `path`".to_owned()
    } else {
        format!("is not at {}", tried.join(" or "))
    };
    Mistake::new(format!("data set {} {problem}", spec.name))
        .help("paths start at the experiment file's folder")
}

/// One sentence for all the data sets that share a warning.
pub(super) fn warnings(data: &[Named<'_>]) -> Vec<String> {
    let sentence = |warning: &Warning| {
        let concerned = data.iter().filter(|named| named.warning.as_ref() == Some(warning));
        let names = Vec::from_iter(concerned.map(|named| named.spec.name.as_str())).join(", ");
        match warning {
            Warning::Absent { help } => format!("Absent, and left out: {names}. {help}"),
            Warning::StandIn { why, help: Some(help) } => format!("Stand-in for {names}: {why}. {help}"),
            Warning::StandIn { why, help: None } => format!("Stand-in for {names}: {why}."),
        }
    };
    distinct(data.iter().filter_map(|named| named.warning.as_ref())).into_iter().map(sentence).collect()
}

fn read(spec: &DataSpec, chosen: &Candidate, experiment: &Experiment) -> Result<Loaded, StudyError> {
    let options = chosen.read.as_ref().unwrap_or(&spec.read);
    let options = ReadOptions {
        // Files of format 1 were written before reading looked for twins, batches and follow-up times.
        literal: options.literal || experiment.file.format == 1,
        ..options.with_paths(|path| Ok::<_, StudyError>(experiment.folder.join(path)))?
    };
    let reading = fs_data::read(&chosen.path, &options)?;
    let in_set =
        |mistake: Mistake| Mistake { cause: format!("data set {}: {}", spec.name, mistake.cause), ..mistake };
    let data = derive(reading.data, chosen).map_err(in_set)?;
    let data = Batches::arrange(Batches::of(&data).as_ref(), &data).into_owned();
    let facts = DataFacts {
        name: spec.name.clone(),
        published_as: spec.published_as.clone().unwrap_or_else(|| spec.name.clone()),
        stand_in: chosen.stand_in.clone(),
        file: chosen.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        checksum: reading.checksum,
        features: data.table().n_features(),
        missing: data.table().n_missing(),
        outcome: data.outcome().kind(),
        samples: data.classes().is_empty().then(|| data.table().n_samples()),
        events: data
            .outcome()
            .survival()
            .map(|survival| survival.event.iter().filter(|&&event| event).count()),
        classes: data.classes().iter().cloned().zip(data.class_counts()).collect(),
        positive: data.positive(),
    };
    let notes = reading.notes.iter().map(|note| format!("{}: {note}", spec.name)).collect();
    Ok(Loaded { checksum: cell::checksum(&data), data, facts, notes })
}
