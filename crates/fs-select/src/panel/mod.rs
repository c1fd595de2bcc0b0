//! A fitted panel: all that is needed to classify new samples.

mod columns;
mod drift;
mod file;
mod gaps;
mod predictions;
mod warnings;

pub use drift::Drift;
use fs_core::Spec;
use fs_data::{Feature, Origin, Table, View};
pub use gaps::Filled;
pub use predictions::Predictions;
use serde::{Deserialize, Serialize};

use crate::calibration::Calibration;
use crate::predictor::Decision;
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
    /// How the procedure that made the panel did on outer folds, if it was assessed.
    held_out: Option<Performance>,
    #[serde(default)]
    origin: Origin,
}

impl Panel {
    pub(crate) fn new(
        (train, label): (&View<'_>, &str),
        features: &[usize],
        predictor: Predictor,
        calibration: Calibration,
        held_out: Option<Performance>,
    ) -> Self {
        let range = |&feature: &usize| {
            drift::range(train.values(feature)).filter(|_| !train.features()[feature].is_category())
        };
        let own: Vec<Feature> = features.iter().map(|&feature| train.features()[feature].clone()).collect();
        let about = About {
            label: label.to_owned(),
            classes: train.classes().to_vec(),
            positive: train.positive(),
            origin: train.origin().for_panel(&own),
            features: own,
            ranges: features.iter().map(range).collect(),
            held_out,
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

    /// How the training table was made from its file.
    pub fn origin(&self) -> &Origin {
        &self.about.origin
    }

    /// The classifier.
    pub fn model(&self) -> &Spec {
        self.predictor.model()
    }

    /// Whether a sample gets the class whose probability is highest relative to its prevalence, which
    /// maximises balanced accuracy. A rare class can then be predicted although another is more probable.
    pub fn weighs_classes_equally(&self) -> bool {
        self.predictor.decider.decision != Decision::MostProbable
    }

    pub(crate) fn missing_prior(&self) -> Vec<f64> {
        self.predictor.decider.missing_prior()
    }

    /// Classifies every sample of `table`. Features and their categories are [found by name](fs_data::find_name).
    /// A gap, or a category that training never saw, is imputed as in training; but it is an error if a feature
    /// is absent, or if all of several samples lack it.
    ///
    /// If training was on counts per million, `table` must hold the [whole profile](Origin::profile).
    pub fn predict(&self, table: &Table) -> Result<Predictions, SelectError> {
        let table = self.origin().conform(table, self.features())?;
        let table = columns::take(&table, self.features())?;
        let filled = gaps::find(&table, &self.about.ranges)?;
        let drift = drift::find(&table, &self.about.ranges);
        let samples = table.sample_ids().to_vec();
        let warnings = [
            self.about.held_out.as_ref().and_then(warnings::no_signal),
            warnings::drift(&drift, &samples),
            warnings::filled(&filled, &samples),
            warnings::blank(&filled, table.n_features(), &samples),
        ];
        let prediction = self.predictor.decider.predict(&self.predictor.transform.matrix(&table));
        Ok(Predictions {
            samples,
            classes: self.about.classes.clone(),
            labels: prediction.labels,
            probabilities: self.calibration.apply(prediction.probabilities.view()),
            drift,
            filled,
            warnings: warnings.into_iter().flatten().collect(),
        })
    }
}
