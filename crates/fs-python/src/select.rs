//! Selections.

use std::path::PathBuf;

use fs_cli::RecipeFlags;
use fs_core::Seed;
use fs_select::{Request, Source, Toolbox};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::data::Labelled;
use crate::panel::Panel;
use crate::work::{self, options, value_error};

/// The panel alone, as indices in its order, and its classifier.
#[pyfunction]
pub fn choose(
    py: Python<'_>,
    data: &Labelled,
    recipe: &str,
    seed: u64,
    threads: usize,
) -> PyResult<(Vec<usize>, String)> {
    let recipe = options::<RecipeFlags>(recipe)?.resolve().map_err(value_error)?;
    let rows = data.reading.data.all_rows();
    let selection =
        work::run(py, threads, |toolbox| recipe.choose(&rows, toolbox, Seed(seed)).map_err(value_error))?;
    Ok((selection.features, selection.model.to_string()))
}

#[derive(serde::Deserialize)]
struct Settings {
    assess: Option<String>,
    permutations: usize,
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
    let recipe = options::<RecipeFlags>(recipe)?.resolve().map_err(value_error)?;
    let Settings { assess, permutations, seed, details } = options(settings)?;
    let assess = assess.map(|cv| cv.parse()).transpose().map_err(value_error)?.unwrap_or_default();
    let (answer, panel) = work::run(py, threads, |toolbox| {
        let source = Source::of(&data.reading, &data.path);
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
        if details {
            serde_json::to_string(&self.0)
        } else {
            serde_json::to_string(&self.0.without_details())
        }
        .map_err(value_error)
    }

    fn warnings(&self) -> &[String] {
        &self.0.data.source.warnings
    }

    fn text(&self) -> String {
        fs_cli::selection_text(&self.0)
    }

    fn html(&self) -> Option<String> {
        let mut files = fs_report::selection_files(&self.0, &Toolbox::default()).into_iter();
        files.find(|file| file.name == "report.html").map(|file| file.contents)
    }

    fn save(&self, py: Python<'_>, panel: &Panel, folder: PathBuf, force: bool) -> PyResult<()> {
        let saved =
            py.detach(|| fs_cli::save_selection(&self.0, &panel.0, &Toolbox::default(), &folder, force));
        saved.map_err(|error| PyOSError::new_err(format!("{error:#}")))
    }
}
