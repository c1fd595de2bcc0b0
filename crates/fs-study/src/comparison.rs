//! A fair comparison of methods, as an experiment file.

use std::path::{Path, PathBuf};

use fs_core::{OutcomeKind, Seed, Spec};
use fs_data::ReadOptions;
use fs_eval::Metric;
use fs_select::{Keep, Preset, Recipe, SelectError, Stage, Toolbox};
use serde::Serialize;
use toml::{Table, Value};

use crate::experiment::FORMAT;
use crate::measure::Measure;
use crate::{Experiment, Mistake, StudyError};

/// The search that learns nothing. It always takes part, as does the plain filter, which searches nothing.
const RANDOM: &str = "random";

/// Methods on the same splits, at the same budget, ranked by their held-out scores.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The data files.
    pub data: Vec<PathBuf>,
    /// How to read each of them.
    pub read: ReadOptions,
    /// Searches, filters or presets. Random search and a plain filter, for classes ANOVA, are added.
    pub methods: Vec<Spec>,
    /// Outer splits; rounded up to whole repeats of five folds.
    pub runs: usize,
    /// The evaluations that each method may use in a run.
    pub evaluations: usize,
    /// What the methods share: preparation, model, metric and limits on size. Its stages are ignored.
    pub recipe: Recipe,
    /// What the searches share: a filter before them, inner folds and the weight of size.
    pub stage: Stage,
    /// The root of all splits and searches.
    pub seed: Seed,
}

#[derive(Serialize)]
struct Written<'a> {
    format: u32,
    name: &'a str,
    title: &'a str,
    summary: String,
    seed: u64,
    runs: usize,
    metric: Measure,
    data: Vec<WrittenData>,
    methods: Vec<WrittenMethod>,
}

#[derive(Serialize)]
struct WrittenData {
    name: String,
    path: PathBuf,
    #[serde(skip_serializing_if = "Table::is_empty")]
    read: Table,
}

#[derive(Serialize)]
struct WrittenMethod {
    name: String,
    recipe: Recipe,
}

impl Comparison {
    /// 30 runs of 1,000 evaluations; for classes around KNN, and judged by balanced accuracy.
    pub fn new(
        data: impl IntoIterator<Item = impl Into<PathBuf>>,
        methods: impl IntoIterator<Item = Spec>,
    ) -> Self {
        Self {
            data: data.into_iter().map(Into::into).collect(),
            read: ReadOptions::default(),
            methods: methods.into_iter().collect(),
            runs: 30,
            evaluations: 1000,
            recipe: Recipe::default(),
            stage: Stage::default(),
            seed: Seed::default(),
        }
    }

    /// The experiment that it stands for. Its paths are absolute, so its text can be saved anywhere.
    pub fn experiment(&self, toolbox: &Toolbox) -> Result<Experiment, StudyError> {
        self.written(None, toolbox)
    }

    /// The experiment, to be saved in `folder`, which exists. Its paths start there, so the folder can move along
    /// with the data.
    pub fn experiment_in(&self, folder: &Path, toolbox: &Toolbox) -> Result<Experiment, StudyError> {
        self.written(Some(&absolute(folder)?), toolbox)
    }

    fn written(&self, folder: Option<&Path>, toolbox: &Toolbox) -> Result<Experiment, StudyError> {
        if self.runs == 0 || self.evaluations == 0 {
            return Err(invalid("a comparison needs at least one run and one evaluation"));
        }
        let (data, outcome) = (self.written_data(folder)?, self.outcome()?);
        let plain_filter = Recipe::default().resolve(toolbox, outcome).map_err(refused)?.plain_filter();
        let mut methods: Vec<WrittenMethod> = Vec::new();
        for method in self.methods.iter().cloned().chain([Spec::new(RANDOM), plain_filter]) {
            let name = method.to_string();
            if methods.iter().all(|listed| listed.name != name) {
                let recipe = self.recipe_of(method, outcome, toolbox)?;
                recipe.resolve(toolbox, outcome).map_err(refused)?;
                methods.push(WrittenMethod { name, recipe });
            }
        }
        let written = Written {
            format: FORMAT,
            name: "comparison",
            title: "Comparison of methods",
            summary: format!(
                "Each run is one outer fold: a method chooses features from the training rows, with at most {} \
                 evaluations, and is scored on the rest. All methods get the same folds.",
                self.evaluations
            ),
            seed: self.seed.0,
            runs: self.runs,
            metric: self.metric(outcome).map_or(Measure::usual(outcome), Measure::from),
            data,
            methods,
        };
        Experiment::parse_in(folder.unwrap_or(Path::new("")), &toml::to_string(&written).map_err(invalid)?)
    }

    /// The kind of outcome of the first data set, which the others must share.
    fn outcome(&self) -> Result<OutcomeKind, StudyError> {
        let Some(first) = self.data.first() else { return Ok(OutcomeKind::Classes) };
        Ok(fs_data::read(first, &self.read)?.data.outcome().kind())
    }

    /// Other outcomes have one measure each, and no metric to choose.
    fn metric(&self, outcome: OutcomeKind) -> Option<Metric> {
        self.recipe.metric.or((outcome == OutcomeKind::Classes).then_some(Metric::BalancedAccuracy))
    }

    /// A name that is both an optimiser and a preset means the optimiser, so that all get the same setting.
    fn recipe_of(&self, method: Spec, outcome: OutcomeKind, toolbox: &Toolbox) -> Result<Recipe, StudyError> {
        let name = method.name().to_owned();
        let chooses_model = toolbox.defaults(&method).is_some_and(|defaults| defaults.chooses_model);
        let takes_knn = outcome == OutcomeKind::Classes && !chooses_model;
        let model = self.recipe.model.clone().or_else(|| takes_knn.then(|| Spec::new("knn")));
        let shared = Recipe { model, metric: self.metric(outcome), ..self.recipe.clone() };
        let stage = if toolbox.optimizers.find(&name).is_some() {
            Stage { search: Some(method), evaluations: Some(self.evaluations), ..self.stage.clone() }
        } else if toolbox.selectors.find(&name).is_some() {
            Stage { search: Some(method), ..self.stage.clone() }
        } else if toolbox.filters.find(&name).is_some() {
            Stage {
                filter: Some(method),
                keep: shared.size.map(Keep::Count),
                inner: self.stage.inner,
                ..Stage::default()
            }
        } else if Preset::ALL.iter().any(|preset| preset.name == name) {
            return self.preset(&method, shared);
        } else {
            let unknown = Mistake::new(format!("unknown method `{name}`"));
            return Err(StudyError::Comparison(
                unknown.help("name a search, a filter or a method; `genesift list` shows them"),
            ));
        };
        Ok(Recipe { stages: vec![stage], ..shared })
    }

    /// A preset keeps its own model and preparation, and its searches share the budget.
    fn preset(&self, method: &Spec, shared: Recipe) -> Result<Recipe, StudyError> {
        let mut recipe = Recipe::preset(&method.to_string()).map_err(refused)?;
        let searches = Vec::from_iter(recipe.stages.iter_mut().filter(|stage| stage.search.is_some()));
        let count = searches.len();
        for (place, stage) in searches.into_iter().enumerate() {
            (stage.evaluations, stage.iterations) = (Some((self.evaluations + place) / count), None);
        }
        let Recipe { metric, size, max_size, include, .. } = shared;
        Ok(Recipe { metric, size, max_size, include, ..recipe })
    }

    fn written_data(&self, folder: Option<&Path>) -> Result<Vec<WrittenData>, StudyError> {
        let read = self.written_read(folder)?;
        let mut data: Vec<WrittenData> = Vec::new();
        for given in &self.data {
            let path =
                if fs_data::example(given).is_some() { given.clone() } else { seen_from(folder, given)? };
            if data.iter().any(|listed| listed.path == path) {
                let given = given.display();
                return Err(invalid(format!(
                    "{given} is given twice, which would count it as two data sets"
                )));
            }
            data.push(WrittenData { name: self.name_of(given), path, read: read.clone() });
        }
        Ok(data)
    }

    /// The reading options that were set.
    fn written_read(&self, folder: Option<&Path>) -> Result<Table, StudyError> {
        let defaults = Value::try_from(ReadOptions::default()).map_err(invalid)?;
        let mut read =
            Table::try_from(self.read.with_paths(|path| seen_from(folder, path))?).map_err(invalid)?;
        read.retain(|key, value| defaults.get(key) != Some(value));
        Ok(read)
    }

    /// The file's name less its extensions, or its whole path if another file shares that name.
    fn name_of(&self, file: &Path) -> String {
        let namesakes = self.data.iter().filter(|other| other.file_prefix() == file.file_prefix()).count();
        let name = file.file_prefix().filter(|_| namesakes == 1).unwrap_or(file.as_os_str());
        name.to_string_lossy().into_owned()
    }
}

/// The way from `folder` to an existing file; with no folder, its absolute path.
fn seen_from(folder: Option<&Path>, file: &Path) -> Result<PathBuf, StudyError> {
    let file = absolute(file)?;
    Ok(folder.and_then(|folder| pathdiff::diff_paths(&file, folder)).unwrap_or(file))
}

fn absolute(path: &Path) -> Result<PathBuf, StudyError> {
    let unreadable = |error| Mistake::new(format!("cannot read {}: {error}", path.display())).into();
    path.canonicalize().map_err(unreadable)
}

fn refused(error: SelectError) -> StudyError {
    StudyError::Comparison(Mistake::of(&error))
}

fn invalid(reason: impl ToString) -> StudyError {
    StudyError::Comparison(Mistake::new(reason))
}
