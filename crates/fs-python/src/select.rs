//! Selections.

use std::ffi::CString;
use std::path::PathBuf;

use fs_core::Seed;
use fs_report::{ResultFolder, ResultKind};
use fs_select::{AnyAnswer, Assess, Recipe, RecipeSettings, Request, Source, Toolbox};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

use crate::data::Labelled;
use crate::panel::Panel;
use crate::wording::{explained, keyword, value_error};
use crate::work::{self, options, saved};

/// The recipe that some keyword options describe. Warns of one that has no effect.
fn resolve(py: Python<'_>, keywords: &str) -> PyResult<Recipe> {
    /// The frame that called into the package.
    const CALLER: i32 = 2;
    let (recipe, note) =
        options::<RecipeSettings>(keywords)?.compose(&Toolbox::default()).map_err(explained)?;
    if let Some(note) = note {
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(note.worded(&keyword))?, CALLER)?;
    }
    Ok(recipe)
}

/// The names of the panel's features alone, and its model.
#[pyfunction]
pub fn choose(
    py: Python<'_>,
    data: &Labelled,
    recipe: &str,
    seed: u64,
    threads: usize,
) -> PyResult<(Vec<String>, String)> {
    let (recipe, data) = (resolve(py, recipe)?, &data.reading.data);
    let selection = work::run(py, threads, |toolbox| {
        fs_select::choose(data, &recipe, toolbox, Seed(seed)).map_err(explained)
    })?;
    let features = data.covariates().iter().chain(&selection.features);
    Ok((
        features.map(|&feature| data.table().features()[feature].name.clone()).collect(),
        selection.model.to_string(),
    ))
}

#[derive(serde::Deserialize)]
struct Settings {
    assess: String,
    permutations: Option<usize>,
    prevalence: Option<f64>,
    seed: u64,
    details: bool,
}

/// All that `genesift select` does.
#[pyfunction]
pub fn select(
    py: Python<'_>,
    data: &Labelled,
    recipe: &str,
    settings: &str,
    threads: usize,
) -> PyResult<(Answer, Panel)> {
    let recipe = resolve(py, recipe)?;
    let Settings { assess, permutations, prevalence, seed, details } = options(settings)?;
    let assess = if assess == "auto" { Assess::Usual } else { assess.parse().map_err(explained)? };
    let (answer, panel) = work::run(py, threads, |toolbox| {
        let source = Source::worded(&data.reading, &data.paths, &keyword);
        let request = Request { recipe, assess, permutations, prevalence, seed, details, source };
        fs_select::select_any(&data.reading.data, &request, toolbox).map_err(explained)
    })?;
    Ok((Answer(answer), Panel(panel)))
}

/// What a selection found.
#[pyclass(module = "genesift._native", frozen)]
pub struct Answer(AnyAnswer);

#[pymethods]
impl Answer {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        AnyAnswer::from_json(json).map(Self).map_err(explained)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((self.json(true)?,))
    }

    fn json(&self, details: bool) -> PyResult<String> {
        let answer = if details { &self.0 } else { &self.0.without_details() };
        serde_json::to_string(answer).map_err(value_error)
    }

    fn text(&self) -> String {
        fs_report::selection_text(&self.0)
    }

    fn html(&self) -> String {
        work::page(fs_report::selection_files(&self.0, &Toolbox::default()))
    }

    fn save(&self, py: Python<'_>, panel: &Panel, folder: PathBuf, force: bool) -> PyResult<()> {
        saved(py, || {
            let folder = ResultFolder::claim(&folder, ResultKind::Selection, force)?;
            folder.save_selection(&self.0, &panel.0, &Toolbox::default())
        })
    }
}
