//! Selections.

use std::ffi::CString;
use std::path::PathBuf;

use fs_core::Seed;
use fs_report::{ResultFolder, ResultKind};
use fs_select::{Assess, Recipe, RecipeSettings, Request, Source, Toolbox};
use pyo3::exceptions::{PyOSError, PyUserWarning};
use pyo3::prelude::*;

use crate::data::Labelled;
use crate::panel::Panel;
use crate::wording::{value_error, with_keywords};
use crate::work::{self, options};

/// The recipe that some keyword options describe. Warns of one that has no effect.
fn resolve(py: Python<'_>, keywords: &str) -> PyResult<Recipe> {
    /// The frame that called into the package.
    const CALLER: i32 = 2;
    let (recipe, note) =
        options::<RecipeSettings>(keywords)?.compose(&Toolbox::default()).map_err(value_error)?;
    if let Some(note) = note {
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(with_keywords(note))?, CALLER)?;
    }
    Ok(recipe)
}

/// The panel alone, as indices in its order, and its classifier.
#[pyfunction]
pub fn choose(
    py: Python<'_>,
    data: &Labelled,
    recipe: &str,
    seed: u64,
    threads: usize,
) -> PyResult<(Vec<usize>, String)> {
    let recipe = resolve(py, recipe)?;
    let rows = data.reading.data.all_rows();
    let selection =
        work::run(py, threads, |toolbox| recipe.choose(&rows, toolbox, Seed(seed)).map_err(value_error))?;
    Ok((selection.features, selection.model.to_string()))
}

#[derive(serde::Deserialize)]
struct Settings {
    assess: String,
    permutations: Option<usize>,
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
    let Settings { assess, permutations, seed, details } = options(settings)?;
    let assess = if assess == "auto" { Assess::Usual } else { assess.parse().map_err(value_error)? };
    let (answer, panel) = work::run(py, threads, |toolbox| {
        let mut source = Source::of(&data.reading, &data.path);
        source.warnings = source.warnings.iter().map(with_keywords).collect();
        let request = Request { recipe, assess, permutations, seed, details, source };
        fs_select::select(&data.reading.data, &request, toolbox).map_err(value_error)
    })?;
    Ok((Answer(answer), Panel(panel)))
}

/// What a selection found.
#[pyclass(module = "genesift._native", frozen)]
pub struct Answer(fs_select::Answer);

#[pymethods]
impl Answer {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        fs_select::Answer::from_json(json).map(Self).map_err(value_error)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((self.json(true)?,))
    }

    fn json(&self, details: bool) -> PyResult<String> {
        let answer = if details { &self.0 } else { &self.0.without_details() };
        serde_json::to_string(answer).map_err(value_error)
    }

    fn warnings(&self) -> &[String] {
        &self.0.data.source.warnings
    }

    fn text(&self) -> String {
        fs_report::selection_text(&self.0)
    }

    fn html(&self) -> Option<String> {
        let mut files = fs_report::selection_files(&self.0, &Toolbox::default()).into_iter();
        files.find(|file| file.name == "report.html").map(|file| file.contents)
    }

    fn save(&self, py: Python<'_>, panel: &Panel, folder: PathBuf, force: bool) -> PyResult<()> {
        let saved = py.detach(|| {
            ResultFolder::claim(&folder, ResultKind::Selection, force)?.save_selection(
                &self.0.clone().into(),
                &panel.0,
                &Toolbox::default(),
            )
        });
        saved.map_err(|error| PyOSError::new_err(with_keywords(error)))
    }
}
