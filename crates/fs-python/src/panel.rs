//! Saved panels, and what they say of new samples.

use std::path::PathBuf;

use fs_core::Explain;
use fs_data::{NewSamples, ReadOptions};
use fs_report::{ResultFolder, ResultKind};
use fs_select::validate::Question;
use fs_select::{Align, Predictions, Toolbox};
use numpy::{PyArray2, ToPyArray};
use pyo3::prelude::*;

use crate::data::{Frame, Labelled};
use crate::wording::{explained, keyword, value_error};
use crate::work::{self, options, saved};

/// Named features with their preparation, model and calibration.
#[pyclass(module = "genesift._native", frozen)]
pub struct Panel(pub fs_select::Panel);

#[derive(FromPyObject)]
enum Rows<'py> {
    Labelled(PyRef<'py, Labelled>),
    File(PathBuf),
    Frame(Frame<'py>),
}

#[pymethods]
impl Panel {
    #[new]
    #[pyo3(signature = (json, horizon = None))]
    fn new(json: &str, horizon: Option<f64>) -> PyResult<Self> {
        let panel = fs_select::Panel::from_json(json, &Toolbox::default());
        horizon
            .into_iter()
            .try_fold(panel.map_err(explained)?, fs_select::Panel::with_horizon)
            .map(Self)
            .map_err(explained)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.json(),)
    }

    fn json(&self) -> String {
        self.0.to_json()
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        Ok(fs_files::write_whole(&path, self.0.to_json())?)
    }

    /// Each feature's name, and whether it holds categories.
    fn features(&self) -> Vec<(&str, bool)> {
        self.0.features().iter().map(|feature| (feature.name.as_str(), feature.is_category())).collect()
    }

    fn reference(&self) -> Vec<&str> {
        self.0.origin().reference()
    }

    fn classes(&self) -> &[String] {
        self.0.classes()
    }

    fn outcome(&self) -> String {
        self.0.outcome().to_string()
    }

    fn model(&self) -> String {
        self.0.model().to_string()
    }

    fn threshold(&self) -> Option<f64> {
        self.0.threshold().map(|threshold| threshold.score)
    }

    /// Reads the `rows`, with the column that a validation is broken down `by`, and predicts them.
    fn predict(
        &self,
        py: Python<'_>,
        rows: Rows<'_>,
        read_options: &str,
        align: Option<&str>,
        by: Option<&str>,
    ) -> PyResult<Predicted> {
        let (panel, read_options) = (&self.0, &options::<ReadOptions>(read_options)?);
        let align = align.map_or(Ok(Align::default()), str::parse).map_err(explained)?;
        let (features, label, origin) = (panel.features(), Some(panel.label()), panel.origin());
        let read: Box<dyn FnOnce() -> _ + Send> = match &rows {
            Rows::Labelled(labelled) => {
                let labelled: &Labelled = labelled;
                Box::new(|| Ok(labelled.as_new_samples()))
            }
            Rows::File(path) => Box::new(move || {
                fs_data::read_for_validation(path, read_options, features, label, origin, by)
            }),
            Rows::Frame(frame) => {
                let memory = frame.memory();
                Box::new(move || {
                    fs_data::read_memory_for_validation(memory, read_options, features, label, origin, by)
                })
            }
        };
        work::run(py, 0, |_| {
            let new = read().map_err(explained)?;
            Ok(Predicted { predictions: panel.predict_aligned(&new.table, align).map_err(explained)?, new })
        })
    }

    /// `subgroups` stand in for a column that was not read with the samples.
    fn validate(
        &self,
        py: Python<'_>,
        mut predicted: PyRefMut<'_, Predicted>,
        question: &str,
        subgroups: Option<Vec<Option<String>>>,
    ) -> PyResult<Validation> {
        let (Predicted { new, predictions }, question) = (&mut *predicted, options::<Question>(question)?);
        new.subgroups = subgroups.or(new.subgroups.take());
        work::run(py, 0, |_| {
            let validation = self.0.validate(new, predictions, &question).map_err(explained)?;
            let mut validation = validation.ok_or_else(|| explained(self.0.no_outcomes(new)))?;
            validation.notes = new.notes.iter().map(|note| note.worded(&keyword)).collect();
            Ok(Validation(validation, predictions.clone()))
        })
    }
}

/// New samples with their predictions.
#[pyclass(module = "genesift._native")]
pub struct Predicted {
    new: NewSamples,
    predictions: Predictions,
}

#[pymethods]
impl Predicted {
    fn samples(&self) -> &[String] {
        &self.predictions.samples
    }

    /// Each sample's class, the probabilities, and its score.
    fn classes<'py>(&self, py: Python<'py>) -> (&[usize], Bound<'py, PyArray2<f64>>, &[f64]) {
        let Predictions { labels, probabilities, scores, .. } = &self.predictions;
        (labels, probabilities.to_pyarray(py), scores)
    }

    /// Each sample's number or risk.
    fn values(&self) -> &[f64] {
        &self.predictions.values
    }

    /// The horizon, and each sample's risk group and survival.
    fn prognosis(&self) -> Option<(f64, Vec<String>, &[f64])> {
        let own = self.predictions.prognosis.as_ref()?;
        Some((own.horizon, own.groups.iter().map(ToString::to_string).collect(), &own.survival))
    }

    fn warnings(&self) -> &[String] {
        &self.predictions.warnings
    }
}

/// How a panel did on new patients.
#[pyclass(module = "genesift._native", frozen)]
pub struct Validation(fs_select::validate::Validation, Predictions);

#[pymethods]
impl Validation {
    fn json(&self) -> PyResult<String> {
        serde_json::to_string(&self.0).map_err(value_error)
    }

    fn warnings(&self) -> Vec<String> {
        fs_report::validation_warnings(&self.0)
    }

    fn text(&self) -> String {
        fs_report::validation_text(&self.0)
    }

    fn html(&self) -> String {
        work::page(fs_report::validation_files(&self.0))
    }

    fn save(&self, py: Python<'_>, folder: PathBuf, force: bool) -> PyResult<()> {
        saved(py, || {
            ResultFolder::claim(&folder, ResultKind::Validation, force)?.save_validation(&self.0, &self.1)
        })
    }
}
