//! Tables, from arrays and from files.

use std::path::PathBuf;

use fs_data::{ColumnValues, Dataset, Feature, Reading};
use numpy::{PyArray2, PyReadonlyArray1, PyReadonlyArray2, ToPyArray};
use pyo3::prelude::*;

use crate::wording::{value_error, with_keywords};
use crate::work::{self, options};

/// Samples by features, with no labels.
#[pyclass(module = "genesift._native")]
pub struct Table(Option<fs_data::Table>);

#[derive(FromPyObject)]
enum Column<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    Text(Vec<Option<String>>),
}

#[pymethods]
impl Table {
    #[staticmethod]
    fn from_matrix(
        values: PyReadonlyArray2<'_, f64>,
        names: Vec<String>,
        ids: Option<Vec<String>>,
    ) -> PyResult<Self> {
        let values = values.as_array();
        let ids = ids.unwrap_or_else(|| (1..=values.nrows()).map(|number| number.to_string()).collect());
        let features = names.into_iter().map(Feature::numeric).collect();
        Ok(Self(Some(fs_data::Table::from_view(features, ids, values).map_err(value_error)?)))
    }

    #[staticmethod]
    fn from_columns(
        columns: Vec<(String, Column<'_>)>,
        categories: Vec<String>,
        ids: Option<Vec<String>>,
    ) -> PyResult<Self> {
        let owned = |(name, column)| match column {
            Column::Numbers(numbers) => (name, ColumnValues::Numbers(numbers.as_array().to_vec())),
            Column::Text(texts) if categories.contains(&name) => (name, ColumnValues::Categories(texts)),
            Column::Text(texts) => (name, ColumnValues::Text(texts)),
        };
        let table = fs_data::Table::from_columns(columns.into_iter().map(owned).collect(), ids);
        Ok(Self(Some(table.map_err(value_error)?)))
    }
}

impl Table {
    /// Each table is made for one call, which takes it over to spare a copy.
    pub fn take(&mut self) -> PyResult<fs_data::Table> {
        self.0.take().ok_or_else(|| value_error("the table was used already"))
    }
}

/// A table with a class for each sample, and where it came from.
#[pyclass(module = "genesift._native", frozen)]
pub struct Labelled {
    pub reading: Reading,
    pub path: PathBuf,
}

#[pymethods]
impl Labelled {
    #[new]
    fn new(
        mut table: PyRefMut<'_, Table>,
        labels: Vec<String>,
        label: String,
        groups: Option<Vec<String>>,
        positive: Option<String>,
    ) -> PyResult<Self> {
        let mut data = Dataset::new(table.take()?, &labels).map_err(value_error)?;
        if let Some(groups) = groups {
            data = data.with_groups(&groups).map_err(value_error)?;
        }
        if let Some(positive) = positive {
            data = data.with_positive(&positive).map_err(value_error)?;
        }
        let reading = Reading {
            data,
            label,
            annotations: None,
            format: "array",
            checksum: String::new(),
            notes: Vec::new(),
        };
        Ok(Self { reading, path: "a table in Python".into() })
    }

    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf, read_options: &str) -> PyResult<Self> {
        let read_options = options(read_options)?;
        let reading = work::run(py, 0, |_| fs_data::read(&path, &read_options).map_err(value_error))?;
        Ok(Self { reading, path })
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

    fn groups(&self) -> Option<&[usize]> {
        self.reading.data.groups()
    }

    fn notes(&self) -> Vec<String> {
        self.reading.notes.iter().map(with_keywords).collect()
    }
}
