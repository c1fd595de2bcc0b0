//! Expanding an experiment's methods over its grid, data sets and protocols.

use std::collections::BTreeSet;

use fs_core::Seed;
use fs_eval::Protocol;
use fs_select::{Recipe, Toolbox};
use toml::{Table, Value};

use super::data::Named;
use crate::experiment::file::{MethodSpec, Profile, ProtocolSpec};
use crate::experiment::template::Scope;
use crate::procedure::{Procedure, needs_rescore};
use crate::record::Entrant;
use crate::{Experiment, Mistake, StudyError};

const DEFAULT_RUNS: usize = 10;
const DEFAULT_FOLDS: usize = 5;

/// Far more than any study makes; it stops a slip of the finger from exhausting memory.
pub(super) const MAX_RUNS: usize = 100_000;

/// One entrant on one data set under one protocol, with nothing left to fill in.
pub(super) struct Variant {
    pub data: usize,
    pub entrant: Entrant,
    pub procedure: Procedure,
    pub runs: usize,
}

struct Expansion<'a> {
    experiment: &'a Experiment,
    data: &'a [Named<'a>],
    toolbox: &'a Toolbox,
    runs: usize,
    protocols: Vec<(Protocol, ProtocolSpec)>,
}

/// Every variant, those on data that are not run included: a mistake shows whatever the profile.
pub(super) fn expand(
    experiment: &Experiment,
    profile: &Profile,
    data: &[Named<'_>],
    toolbox: &Toolbox,
) -> Result<Vec<Variant>, StudyError> {
    let runs = profile.runs.or(experiment.file.runs).unwrap_or(DEFAULT_RUNS);
    let expansion = Expansion { experiment, data, toolbox, runs, protocols: protocols(experiment)? };
    let scope = Scope::default().with("profile", profile.set.clone()).with("profile.runs", runs as i64);
    let (mut variants, mut seen) = (Vec::new(), BTreeSet::new());
    for block in &experiment.file.methods {
        let fail = |mistake| experiment.source.error_near(block.span().start, mistake);
        for variant in expansion.variants(block.get_ref(), &scope).map_err(fail)? {
            if !seen.insert((variant.data, variant.entrant.clone(), variant.procedure.protocol)) {
                let twice = Mistake::new(format!("two methods are named {}", variant.entrant.method));
                return Err(fail(twice.help("put each variable that it is repeated over in its name")));
            }
            variants.push(variant);
        }
    }
    Ok(variants)
}

/// The protocols to run: nested alone unless the file lists any.
fn protocols(experiment: &Experiment) -> Result<Vec<(Protocol, ProtocolSpec)>, StudyError> {
    let listed = &experiment.file.protocols;
    let mut protocols = Vec::new();
    for (&protocol, spec) in listed {
        let is_allowed = |folds: &usize| protocol == Protocol::Nested && (2..=MAX_RUNS).contains(folds);
        if let Some(folds) = spec.folds.as_ref().filter(|folds| !is_allowed(folds.get_ref())) {
            let message = "only the nested protocol has `folds`, and needs at least 2";
            return Err(experiment.source.error_at(folds.span().start, Mistake::new(message)));
        }
        let inherited = listed.get(&Protocol::AsPublished).filter(|_| protocol == Protocol::Shuffled);
        let set = inherited.into_iter().chain([spec]).flat_map(|spec| spec.set.clone()).collect();
        protocols.push((protocol, ProtocolSpec { set, ..spec.clone() }));
    }
    Ok(if protocols.is_empty() { vec![(Protocol::Nested, ProtocolSpec::default())] } else { protocols })
}

impl Expansion<'_> {
    /// One method's block, at each point of the grid, on each data set, under each protocol.
    fn variants(&self, template: &Table, scope: &Scope) -> Result<Vec<Variant>, Mistake> {
        let mut variants = Vec::new();
        for scope in scope.clone().over_grid(&self.experiment.file.grid, template) {
            for set in 0..self.data.len() {
                for protocol in &self.protocols {
                    variants.extend(self.variant(template, &scope, set, protocol)?);
                }
            }
        }
        Ok(variants)
    }

    /// `None` if the method is not for this data set or protocol.
    fn variant(
        &self,
        template: &Table,
        scope: &Scope,
        set: usize,
        (protocol, spec): &(Protocol, ProtocolSpec),
    ) -> Result<Option<Variant>, Mistake> {
        let scope = scope.clone().with("data", self.data[set].set.clone()).with("protocol", spec.set.clone());
        let method: MethodSpec = scope.fill(template)?.try_into().map_err(message)?;
        method.data.check("data set", &self.experiment.data_names())?;
        let wanted = spec.methods.picks(&method.name) && spec.classifiers.picks(&method.classifier);
        if !(wanted && method.data.picks(&self.data[set].spec.name)) {
            return Ok(None);
        }
        let recipe = self.recipe(method.recipe, &self.data[set])?;
        let nested = *protocol == Protocol::Nested;
        let ends_in_search = recipe.stages.last().is_some_and(|stage| stage.search.is_some());
        if !nested && !ends_in_search && method.rescore.is_none() {
            return Err(Mistake::of(&needs_rescore()));
        }
        let runs = method.runs.unwrap_or(self.runs);
        let per_repeat =
            if nested { spec.folds.as_ref().map_or(DEFAULT_FOLDS, |folds| *folds.get_ref()) } else { 1 };
        if !(1..=MAX_RUNS).contains(&runs) {
            return Err(Mistake::new(format!("`runs` is {runs}, but must be from 1 to {MAX_RUNS}")));
        }
        let (rescore, seed) = (method.rescore.filter(|_| !nested), Seed(self.experiment.file.seed));
        Ok(Some(Variant {
            data: set,
            entrant: Entrant { method: method.name, classifier: method.classifier },
            procedure: Procedure { recipe, protocol: *protocol, per_repeat, rescore, seed },
            runs: runs.next_multiple_of(per_repeat),
        }))
    }

    fn recipe(&self, written: Value, data: &Named<'_>) -> Result<Recipe, Mistake> {
        let recipe = match written {
            Value::String(preset) => Recipe::preset(&preset).map_err(|error| Mistake::of(&error))?,
            table => table.try_into().map_err(message)?,
        };
        let checked = match &data.loaded {
            Some(loaded) => recipe.resolve(self.toolbox, loaded.data.outcome().kind()).map(drop),
            None => recipe.check(self.toolbox),
        };
        checked.map_err(|error| Mistake::of(&error))?;
        Ok(recipe)
    }
}

fn message(error: toml::de::Error) -> Mistake {
    Mistake::new(error.message())
}
