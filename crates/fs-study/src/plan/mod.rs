//! An experiment resolved into cells: data read, variables filled in, names checked.

mod cell;
mod check;
mod cost;
mod data;
mod derive;
mod describe;
mod folds;
mod methods;
mod run;
mod shard;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use fs_eval::Protocol;
use fs_select::Toolbox;
use rayon::prelude::*;
use toml::Spanned;

pub use self::cell::{Cell, RESULTS_VERSION};
use self::data::{Loaded, Named};
use self::methods::Variant;
pub use self::run::Tally;
pub use self::shard::Shard;
use crate::experiment::claim::ClaimSpec;
use crate::experiment::file::{DataSpec, Profile};
use crate::experiment::layout::Names;
use crate::measure::Measure;
use crate::record::{Arm, Outline, STORE_FORMAT};
use crate::{Experiment, Mistake, StudyError, published};

/// Runs that are stored together unless they are nested, where a cell is one repeat.
const RUNS_PER_CELL: usize = 5;

const DEFAULT_PROFILE: &str = "default";

/// What a user decides about an experiment without editing it.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// The profile to run, if not `default`.
    pub profile: Option<String>,
    /// The user's own file for a data set, by the set's name.
    pub data: BTreeMap<String, PathBuf>,
}

/// An experiment that is ready to run.
pub struct Plan {
    pub(crate) outline: Outline,
    /// Longest first, and each once, however many methods share it.
    cells: Vec<Cell>,
    toolbox: Toolbox,
    reading_notes: Vec<String>,
}

impl Plan {
    /// Reads the data and checks every recipe against `toolbox`, to which callers may add their own methods.
    pub fn new(experiment: &Experiment, choices: &Choices, toolbox: &Toolbox) -> Result<Self, StudyError> {
        let profile_name = choices.profile.as_deref().unwrap_or(DEFAULT_PROFILE);
        let profile = find_profile(experiment, profile_name)?;
        let data = load_data(experiment, choices, &profile)?;
        let facts = Vec::from_iter(data.iter().filter_map(|named| Some(&named.loaded.as_ref()?.facts)));
        let metric = check::metric(experiment, &facts)?;
        let variants = methods::expand(experiment, &profile, &data, toolbox)?;
        check::references(experiment, &variants)?;
        let (mut arms, mut cells) = (Vec::new(), Vec::new());
        for variant in variants {
            if let Some(loaded) = &data[variant.data].loaded {
                arms.push(cut_into_cells(variant, loaded, toolbox, &mut cells));
            }
        }
        if cells.is_empty() {
            let name = &experiment.source.name;
            return Err(Mistake::new(format!(
                "{name} has nothing to run: no method has a data set that exists"
            ))
            .into());
        }
        cells.sort_by(|a, b| b.seconds.total_cmp(&a.seconds).then_with(|| a.key.cmp(&b.key)));
        cells.dedup_by(|a, b| a.key == b.key);
        let mut outline = outline(experiment, (profile_name, &profile), &data, metric, arms)?;
        let loaded = data.into_iter().filter_map(|named| named.loaded);
        let reading_notes = Vec::from_iter(loaded.flat_map(|loaded| loaded.notes));
        outline.notes.extend_from_slice(&reading_notes);
        Ok(Self { outline, cells, toolbox: toolbox.clone(), reading_notes })
    }

    /// The part that decides whether its claims reproduce: the as-published runs of the methods that they name.
    #[must_use]
    pub fn for_verdicts(mut self) -> Self {
        let judged = self.outline.claims.iter().filter(|claim| claim.column.measure != Measure::Time);
        // The study's figure is looked up under the method as written, even if no reading has that method.
        let each = |claim: &ClaimSpec| {
            self.outline.readings_of(claim).into_iter().map(|(_, as_read)| as_read).chain([claim.clone()])
        };
        let claims = Vec::from_iter(judged.flat_map(each));
        self.outline.arms.retain(|Arm { data, entrant, protocol, .. }| {
            let decides = |claim: &ClaimSpec| {
                claim.not_comparable.is_none() && claim.rests_on(data, &entrant.method, &entrant.classifier)
            };
            *protocol == Protocol::AsPublished && claims.iter().any(decides)
        });
        let kept = BTreeSet::from_iter(self.outline.arms.iter().flat_map(|arm| &arm.cells));
        self.cells.retain(|cell| kept.contains(&cell.key));
        self.outline.sections.clear();
        self
    }

    /// The experiment's name.
    pub fn name(&self) -> &str {
        &self.outline.name
    }

    /// Which data sets are absent or stand-ins, and what to do about it.
    pub fn warnings(&self) -> &[String] {
        &self.outline.warnings
    }

    /// What was decided in reading the data, such as which column holds the classes.
    pub fn reading_notes(&self) -> &[String] {
        &self.reading_notes
    }

    /// The cells of a shard, longest first.
    pub fn cells(&self, shard: Shard) -> Vec<&Cell> {
        shard.pick(&self.cells)
    }
}

impl Experiment {
    /// The file that each data set would best be read from, where that does not exist.
    pub fn absent_files(&self, choices: &Choices) -> Result<Vec<PathBuf>, StudyError> {
        let profile = find_profile(self, choices.profile.as_deref().unwrap_or(DEFAULT_PROFILE))?;
        let sets = self.file.data.iter().map(Spanned::get_ref);
        let needed =
            sets.filter(|spec| profile.data.picks(&spec.name) && !choices.data.contains_key(&spec.name));
        Ok(needed.filter_map(|spec| data::absent_file(spec, &self.folder)).collect())
    }
}

fn find_profile(experiment: &Experiment, name: &str) -> Result<Profile, StudyError> {
    let profiles = &experiment.file.profiles;
    profiles.get(name).cloned().or((name == DEFAULT_PROFILE).then(Profile::default)).ok_or_else(|| {
        let others = profiles.keys().map(String::as_str).filter(|&known| known != DEFAULT_PROFILE);
        let known = Vec::from_iter([DEFAULT_PROFILE].into_iter().chain(others)).join(", ");
        let cause = format!("{} has no profile `{name}`", experiment.source.name);
        Mistake::new(cause).help(format!("choose from {known}")).into()
    })
}

fn load_data<'a>(
    experiment: &'a Experiment,
    choices: &Choices,
    profile: &Profile,
) -> Result<Vec<Named<'a>>, StudyError> {
    check::data_names(experiment)?;
    let replaced = Names(choices.data.keys().cloned().collect());
    replaced.check("data set", &experiment.data_names())?;
    let load = |spec: &'a Spanned<DataSpec>| {
        let own = choices.data.get(&spec.get_ref().name);
        if own.is_some() || profile.data.picks(&spec.get_ref().name) {
            Named::load(experiment, spec, own)
        } else {
            Ok(Named::left_out(spec.get_ref()))
        }
    };
    let loaded: Vec<_> = experiment.file.data.par_iter().map(load).collect();
    loaded.into_iter().collect()
}

/// Adds a variant's cells to `cells`, and returns the arm that refers to them.
fn cut_into_cells(
    Variant { entrant, procedure, runs, .. }: Variant,
    loaded: &Loaded,
    toolbox: &Toolbox,
    cells: &mut Vec<Cell>,
) -> Arm {
    let mut arm = Arm {
        data: loaded.facts.name.clone(),
        entrant,
        protocol: procedure.protocol,
        recipe: describe::describe(&procedure.recipe),
        tuned: procedure.recipe.stages.iter().flat_map(|stage| stage.tune.keys().cloned()).collect(),
        per_repeat: procedure.per_repeat,
        cells: Vec::new(),
    };
    let step = if procedure.protocol == Protocol::Nested { procedure.per_repeat } else { RUNS_PER_CELL };
    let seconds_per_run = cost::seconds_per_run(&procedure, &loaded.data, toolbox);
    for first in (0..runs).step_by(step) {
        let runs = first..runs.min(first + step);
        let key = cell::key(&loaded.checksum, &procedure, &runs);
        arm.cells.push(key.clone());
        cells.push(Cell {
            key,
            label: format!("{}, runs {}-{}", arm.label(), runs.start + 1, runs.end),
            data: loaded.data.clone(),
            seconds: runs.len() as f64 * seconds_per_run,
            procedure: procedure.clone(),
            runs,
        });
    }
    arm
}

fn outline(
    experiment: &Experiment,
    (name, profile): (&str, &Profile),
    data: &[Named<'_>],
    metric: Measure,
    arms: Vec<Arm>,
) -> Result<Outline, StudyError> {
    let file = &experiment.file;
    let about = profile.about.iter().map(|about| format!("Profile {name}: {about}"));
    let published = file.published.as_ref().map(|path| published::read(&experiment.folder.join(path)));
    Ok(Outline {
        format: STORE_FORMAT,
        name: experiment.name.clone(),
        title: file.title.clone().unwrap_or_else(|| experiment.name.clone()),
        citation: file.citation.clone(),
        summary: Vec::from_iter([file.summary.clone()].into_iter().chain(about)).join(" ").trim().to_owned(),
        profile: name.to_owned(),
        notes: file.notes.clone(),
        warnings: data::warnings(data),
        metric,
        average: file.average,
        data: data.iter().filter_map(|named| Some(named.loaded.as_ref()?.facts.clone())).collect(),
        left_out: data
            .iter()
            .filter(|named| named.loaded.is_none())
            .map(|named| named.spec.name.clone())
            .collect(),
        arms,
        readings: file.readings.clone(),
        claims: file.claims.iter().map(|claim| claim.get_ref().clone()).collect(),
        sections: experiment.sections(),
        published: published.transpose()?.unwrap_or_default(),
    })
}
