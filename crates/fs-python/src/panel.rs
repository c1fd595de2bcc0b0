//! Saved panels.

use std::path::{Path, PathBuf};

use fs_select::Toolbox;
use numpy::{IntoPyArray, PyArray2};
use pyo3::prelude::*;

use crate::data::{Labelled, Table};
use crate::wording::value_error;
use crate::work::{self, options};

/// Each sample's class, the probabilities, and any warnings.
type Predicted<'py> = (Vec<usize>, Bound<'py, PyArray2<f64>>, Vec<String>);

/// Named features with their preparation, classifier and calibration.
#[pyclass(module = "genesift._native", frozen)]
pub struct Panel(pub fs_select::Panel);

#[derive(FromPyObject)]
enum Rows<'py> {
    Table(PyRefMut<'py, Table>),
    Labelled(PyRef<'py, Labelled>),
    /// With its reading options.
    File(PathBuf, String),
}

#[pymethods]
impl Panel {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        fs_select::Panel::from_json(json, &Toolbox::default()).map(Self).map_err(value_error)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_json(),)
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        Ok(fs_files::write_whole(&path, self.0.to_json())?)
    }

    /// Each feature's name, and whether it holds categories.
    fn features(&self) -> Vec<(&str, bool)> {
        self.0.features().iter().map(|feature| (feature.name.as_str(), feature.is_category())).collect()
    }

    /// The features whose total each sample is divided by, if it is.
    fn profile(&self) -> Vec<&str> {
        self.0.origin().profile().collect()
    }

    fn classes(&self) -> &[String] {
        self.0.classes()
    }

    fn model(&self) -> String {
        self.0.model().to_string()
    }

    fn predict<'py>(&self, py: Python<'py>, rows: Rows<'py>) -> PyResult<Predicted<'py>> {
        let predict = |table: &fs_data::Table| self.0.predict(table).map_err(value_error);
        let predictions = match rows {
            Rows::Table(mut table) => {
                let table = table.take()?;
                work::run(py, 0, |_| predict(&table))
            }
            Rows::Labelled(labelled) => {
                let table = labelled.reading.data.table();
                work::run(py, 0, |_| predict(table))
            }
            Rows::File(path, read_options) => {
                work::run(py, 0, |_| predict(&self.read(&path, &read_options)?))
            }
        }?;
        Ok((predictions.labels, predictions.probabilities.into_pyarray(py), predictions.warnings))
    }
}

impl Panel {
    fn read(&self, path: &Path, read_options: &str) -> PyResult<fs_data::Table> {
        let new = fs_data::read_for_prediction(
            path,
            &options(read_options)?,
            self.0.features(),
            Some(self.0.label()),
            self.0.origin(),
        );
        Ok(new.map_err(value_error)?.table)
    }
}
