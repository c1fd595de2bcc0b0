//! Tables, from arrays and from files.

use std::path::PathBuf;

use fs_core::Explain;
use fs_data::{ColumnValues, Memory, NewSamples, Outcome, Reading, Reason, Role};
use numpy::{PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2, ToPyArray};
use pyo3::prelude::*;

use crate::wording::{explained, keyword};
use crate::work::{self, options};

/// A table as Python hands it over: a matrix with its names, further columns, and the samples' names.
#[derive(FromPyObject)]
pub struct Frame<'py>(
    Option<(Vec<String>, PyReadonlyArray2<'py, f64>)>,
    Vec<(String, FrameColumn<'py>)>,
    Option<Vec<String>>,
);

#[derive(FromPyObject)]
enum FrameColumn<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    /// With whether they are categories whatever they look like.
    Words(Vec<Option<String>>, bool),
}

impl Frame<'_> {
    pub fn memory(&self) -> Memory<'_> {
        let values = |column: &FrameColumn<'_>| match column {
            FrameColumn::Numbers(numbers) => ColumnValues::Numbers(numbers.as_array().to_vec()),
            FrameColumn::Words(words, true) => ColumnValues::Categories(words.clone()),
            FrameColumn::Words(words, false) => ColumnValues::Text(words.clone()),
        };
        Memory {
            matrix: self.0.as_ref().map(|(names, values)| (names.clone(), values.as_array())),
            columns: self.1.iter().map(|(name, column)| (name.clone(), values(column))).collect(),
            sample_ids: self.2.clone(),
        }
    }
}

/// A table with an outcome for each sample, and where it came from.
#[pyclass(module = "genesift._native", frozen)]
pub struct Labelled {
    pub reading: Reading,
    pub paths: Vec<PathBuf>,
}

#[pymethods]
impl Labelled {
    #[staticmethod]
    fn from_file(py: Python<'_>, path: PathBuf, read_options: &str, threads: usize) -> PyResult<Self> {
        let read_options = options(read_options)?;
        let reading = work::run(py, threads, |_| fs_data::read(&path, &read_options).map_err(explained))?;
        Ok(Self { reading, paths: vec![path] })
    }

    #[staticmethod]
    fn from_frame(py: Python<'_>, frame: Frame<'_>, read_options: &str, threads: usize) -> PyResult<Self> {
        let (memory, read_options) = (frame.memory(), options(read_options)?);
        let reading =
            work::run(py, threads, |_| fs_data::read_memory(memory, &read_options).map_err(explained))?;
        Ok(Self { reading, paths: vec!["a table in Python".into()] })
    }

    #[staticmethod]
    fn join(py: Python<'_>, cohorts: Vec<(String, PyRef<'_, Self>)>, threads: usize) -> PyResult<Self> {
        let paths = cohorts.iter().map(|(name, _)| name.into()).collect();
        let readings = cohorts.iter().map(|(name, own)| (name.clone(), own.reading.clone())).collect();
        Ok(Self { reading: work::run(py, threads, |_| Reading::join(readings).map_err(explained))?, paths })
    }

    /// The numbers; a category is its index among its feature's levels.
    fn values<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<f64>> {
        self.reading.data.table().values().to_pyarray(py)
    }

    fn features(&self) -> Vec<(&str, Vec<String>)> {
        let features = self.reading.data.table().features().iter();
        features.map(|feature| (feature.name.as_str(), feature.levels.clone())).collect()
    }

    fn samples(&self) -> &[String] {
        self.reading.data.table().sample_ids()
    }

    fn classes(&self) -> &[String] {
        self.reading.data.classes()
    }

    fn labels(&self) -> &[usize] {
        self.reading.data.labels()
    }

    /// Each sample's number or time; empty for classes.
    fn numbers<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        numbers(self.reading.data.outcome()).to_pyarray(py)
    }

    fn events(&self) -> Option<Vec<bool>> {
        self.reading.data.outcome().survival().map(|survival| survival.event.clone())
    }

    fn groups(&self) -> Option<&[usize]> {
        self.reading.data.groups()
    }

    /// The columns that the reader by itself kept out of every model.
    fn left_out(&self) -> Vec<&str> {
        let columns = self.reading.schema().columns.iter();
        let others =
            columns.filter(|own| !matches!(own.role, Role::Feature | Role::Covariate | Role::Outcome));
        others
            .filter(|own| !matches!(own.reason, Reason::Asked | Reason::Declared))
            .map(|own| &own.name[..])
            .collect()
    }

    fn notes(&self) -> Vec<String> {
        self.reading.notes.iter().map(|note| note.worded(&keyword)).collect()
    }
}

impl Labelled {
    /// The same samples, for a panel to predict.
    pub fn as_new_samples(&self) -> NewSamples {
        let (data, n_rows) = (&self.reading.data, self.reading.data.table().n_samples());
        let events =
            data.outcome().survival().into_iter().flat_map(|survival| survival.event.iter().copied());
        NewSamples {
            table: data.table().clone(),
            labels: padded(data.labels().iter().map(|&label| data.classes()[label].clone()), n_rows),
            numbers: padded(numbers(data.outcome()).iter().copied(), n_rows),
            events: padded(events, n_rows),
            groups: data.groups().map(|groups| groups.iter().map(usize::to_string).collect()),
            subgroups: None,
            notes: self.reading.notes.clone(),
        }
    }
}

fn numbers(outcome: &Outcome) -> &[f64] {
    outcome.numbers().or(outcome.survival().map(|survival| &survival.time[..])).unwrap_or_default()
}

fn padded<T: Clone>(values: impl Iterator<Item = T>, length: usize) -> Vec<Option<T>> {
    values.map(Some).chain(std::iter::repeat(None)).take(length).collect()
}
