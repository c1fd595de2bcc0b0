//! A fitted panel: all that is needed to classify new samples.

mod drift;
mod file;

pub use drift::Drift;
use fs_core::Spec;
use fs_data::{Feature, Table, View};
use fs_eval::Confusion;
use ndarray::{Array2, Axis, ShapeBuilder};
use serde::{Deserialize, Serialize};

use crate::calibration::Calibration;
use crate::error::Result;
use crate::{Performance, Predictor, SelectError};

/// Named features with their preparation, classifier and calibration.
pub struct Panel {
    about: About,
    predictor: Predictor,
    calibration: Calibration,
}

/// What a panel knows of its training table.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct About {
    label: String,
    classes: Vec<String>,
    positive: Option<usize>,
    features: Vec<Feature>,
    /// The least and greatest training value of each numeric feature that had any.
    ranges: Vec<Option<[f64; 2]>>,
}

/// A panel's verdict on new samples.
#[derive(Clone, Debug, PartialEq)]
pub struct Predictions {
    /// The samples' names.
    pub samples: Vec<String>,
    /// The class names; `labels` and the columns of `probabilities` follow them.
    pub classes: Vec<String>,
    /// Each sample's class.
    pub labels: Vec<usize>,
    /// Calibrated, and assuming the training prevalence.
    pub probabilities: Array2<f64>,
    /// Features whose new values lie far outside the training range.
    pub drift: Vec<Drift>,
    /// The samples that had no value for any feature, and so were predicted from imputed values alone.
    pub blank_samples: Vec<usize>,
    positive: Option<usize>,
}

impl Panel {
    pub(crate) fn new(
        (train, label): (&View<'_>, &str),
        features: &[usize],
        predictor: Predictor,
        calibration: Calibration,
    ) -> Self {
        let range = |&feature: &usize| {
            drift::range(train.values(feature)).filter(|_| !train.features()[feature].is_category())
        };
        let about = About {
            label: label.to_owned(),
            classes: train.classes().to_vec(),
            positive: train.positive(),
            features: features.iter().map(|&feature| train.features()[feature].clone()).collect(),
            ranges: features.iter().map(range).collect(),
        };
        Self { about, predictor, calibration }
    }

    /// The features that new samples must have.
    pub fn features(&self) -> &[Feature] {
        &self.about.features
    }

    /// The class names.
    pub fn classes(&self) -> &[String] {
        &self.about.classes
    }

    /// The class that sensitivity refers to.
    pub fn positive(&self) -> Option<&str> {
        self.about.positive.map(|class| self.about.classes[class].as_str())
    }

    /// The name of the column that held the classes in training.
    pub fn label(&self) -> &str {
        &self.about.label
    }

    /// The classifier.
    pub fn model(&self) -> &Spec {
        self.predictor.model()
    }

    pub(crate) fn missing_prior(&self) -> Vec<f64> {
        self.predictor.missing_prior()
    }

    /// Classifies every sample of `table`. Features and their categories are matched by name; a gap, or a
    /// category that training never saw, is imputed as in training.
    pub fn predict(&self, table: &Table) -> std::result::Result<Predictions, SelectError> {
        let table = self.own_features(table)?;
        let prediction = self.predictor.predict_prepared(&self.predictor.transform.matrix(&table));
        let is_blank =
            |&row: &usize| (0..table.n_features()).all(|feature| table.column(feature)[row].is_nan());
        Ok(Predictions {
            samples: table.sample_ids().to_vec(),
            classes: self.about.classes.clone(),
            labels: prediction.labels,
            probabilities: self.calibration.apply(prediction.probabilities.view()),
            drift: drift::find(&table, &self.about.ranges),
            blank_samples: (0..table.n_samples()).filter(is_blank).collect(),
            positive: self.about.positive,
        })
    }

    /// The panel's columns of `table`, in the panel's order and with its categories.
    fn own_features(&self, table: &Table) -> Result<Table> {
        let places: std::collections::HashMap<&str, usize> =
            table.features().iter().map(|feature| feature.name.as_str()).zip(0..).collect();
        let names = self.features().iter().map(|feature| feature.name.as_str());
        let absent: Vec<&str> = names.filter(|name| !places.contains_key(name)).collect();
        if !absent.is_empty() {
            return Err(SelectError::Panel(format!(
                "the data lack features of the panel: {}",
                absent.join(", ")
            )));
        }
        let mut values = Array2::zeros((table.n_samples(), self.features().len()).f());
        for (own, mut column) in self.features().iter().zip(values.columns_mut()) {
            let place = places[own.name.as_str()];
            let (given, source) = (&table.features()[place], table.column(place));
            if own.is_category() != given.is_category() && source.iter().any(|value| !value.is_nan()) {
                let kind = if own.is_category() { "categories" } else { "numbers" };
                return Err(SelectError::Panel(format!(
                    "`{}` held {kind} in training, but does not now",
                    own.name
                )));
            }
            let code =
                |level| own.levels.iter().position(|known| known == level).map_or(f64::NAN, |at| at as f64);
            let codes: Vec<f64> = given.levels.iter().map(code).collect();
            for (value, &read) in column.iter_mut().zip(source) {
                *value = if codes.is_empty() || read.is_nan() { read } else { codes[read as usize] };
            }
        }
        Ok(Table::new(self.features().to_vec(), table.sample_ids().to_vec(), values)?)
    }
}

impl Predictions {
    /// Reasons not to trust these predictions, each a sentence or two.
    pub fn warnings(&self) -> Vec<String> {
        const SHOWN: usize = 3;
        let mut warnings = Vec::new();
        if !self.drift.is_empty() {
            let examples: Vec<String> = self.drift.iter().take(SHOWN).map(Drift::to_string).collect();
            warnings.push(format!(
                "the new data lie far outside the training range in {} of the panel's features: {}\n\
                 help: check that they have the same units, normalisation and log transform",
                self.drift.len(),
                examples.join("; ")
            ));
        }
        if let Some(&first) = self.blank_samples.first() {
            warnings.push(format!(
                "samples with no value for any feature of the panel were predicted from imputed values alone: \
                 {} in all, the first being {}",
                self.blank_samples.len(),
                self.samples[first]
            ));
        }
        warnings
    }

    /// The class of this name, whatever its letter case.
    pub fn class_named(&self, name: &str) -> Option<usize> {
        let loose =
            || self.classes.iter().position(|class| class.to_lowercase() == name.trim().to_lowercase());
        self.classes.iter().position(|class| class == name).or_else(loose)
    }

    /// External validation on the samples whose true class is given; `None` if no sample's is.
    pub fn validate(&self, truth: &[Option<usize>]) -> Option<Performance> {
        let known = truth.iter().enumerate().filter_map(|(row, class)| Some((row, (*class)?)));
        let (rows, truth): (Vec<usize>, Vec<usize>) = known.unzip();
        let predicted: Vec<usize> = rows.iter().map(|&row| self.labels[row]).collect();
        let confusion = Confusion::from_labels(self.classes.len(), &truth, &predicted);
        let counts: Vec<usize> = (0..self.classes.len()).map(|class| confusion.support(class)).collect();
        let interval = fs_eval::external_balanced_accuracy_interval(&confusion.recalls(), &counts)?;
        let auc =
            fs_eval::auc(&truth, self.probabilities.select(Axis(0), &rows).mapv(|value| value as f32).view());
        Some(Performance::new(confusion, auc, Some(interval), self.positive))
    }
}
