//! A fitted panel: all that is needed to predict new samples.

mod columns;
mod drift;
mod file;
pub mod formula;
#[cfg(test)]
mod fuzz;
mod gaps;
mod predictions;
mod rule;
mod scale;
mod warnings;

pub use drift::Drift;
use fs_core::{OutcomeKind, Spec};
use fs_data::{Feature, Origin, Table, Transform, View};
pub use gaps::Filled;
pub use predictions::{Predictions, Prognosis};
pub(crate) use rule::{Rule, SurvivalRule};
use serde::{Deserialize, Serialize};

use crate::cohort::Scales;
use crate::endpoint::decider::Decision;
use crate::endpoint::prognosis::check_horizon;
use crate::validate::Training;
use crate::{Aim, Align, Scores, SelectError, Summary, Threshold};

/// Named features with their preparation, model and calibration.
pub struct Panel {
    about: About,
    model: Spec,
    transform: Transform,
    rule: Rule,
}

/// What a panel knows of its training table.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct About {
    label: String,
    classes: Vec<String>,
    positive: Option<usize>,
    features: Vec<Feature>,
    /// How many of the first features are covariates.
    #[serde(default)]
    covariates: usize,
    /// The least and greatest training value of each numeric feature that had any.
    ranges: Vec<Option<[f64; 2]>>,
    /// How the procedure that made the panel did on outer folds, if it was assessed.
    held_out: Option<Scores>,
    /// The verdict on that. Older panels have none, and go by the interval.
    #[serde(default)]
    signal: Option<bool>,
    #[serde(default)]
    origin: Origin,
    /// The scales of the training cohorts. Older panels have none, and a panel of ranks needs none.
    #[serde(default)]
    scales: Option<Scales>,
    /// What a validation compares a new cohort with. Older panels have none.
    #[serde(default)]
    training: Option<Training>,
    /// What its threshold was set for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    aim: Option<Aim>,
}

impl Panel {
    pub(crate) fn new(
        (train, ids, label): (&View<'_>, &[String], &str),
        features: &[usize],
        (model, transform, rule): (Spec, Transform, Rule),
        (held_out, signal, aim): (Option<Scores>, Option<bool>, Option<Aim>),
    ) -> Self {
        let features = train.after_covariates(features);
        let measured = train.on_own_scales();
        let range = |&feature: &usize| {
            drift::range(measured.values(feature)).filter(|_| !train.features()[feature].is_category())
        };
        let own: Vec<Feature> = features.iter().map(|&feature| train.features()[feature].clone()).collect();
        let about = About {
            label: label.to_owned(),
            classes: train.classes().to_vec(),
            positive: train.positive(),
            origin: train.origin_for(&features),
            features: own,
            covariates: train.covariates().len(),
            ranges: features.iter().map(range).collect(),
            held_out,
            signal,
            aim,
            training: Some(Training::of(&measured, &features, ids)),
            scales: (!transform.reads_ranks()).then(|| Scales::learn(train, &features)),
        };
        Self { about, model, transform, rule }
    }

    /// What it predicts.
    pub fn outcome(&self) -> OutcomeKind {
        self.rule.outcome()
    }

    /// Those of its [features](Self::features) that were covariates. They come first.
    pub fn covariates(&self) -> &[Feature] {
        &self.about.features[..self.about.covariates]
    }

    /// For a number or a risk, its equation on the prepared features.
    pub fn equation(&self) -> Option<&fs_models::Equation> {
        self.rule.equation()
    }

    /// The same panel, predicting survival to another time.
    pub fn with_horizon(mut self, horizon: f64) -> Result<Self, SelectError> {
        let outcome = self.outcome();
        let Rule::Survival(rule) = &mut self.rule else {
            return Err(SelectError::WrongOutcome { part: "a horizon".to_owned(), outcome });
        };
        rule.horizon = check_horizon(horizon, rule.last_time)?;
        Ok(self)
    }

    /// The features that new samples must have.
    pub fn features(&self) -> &[Feature] {
        &self.about.features
    }

    /// The class names; none for other outcomes.
    pub fn classes(&self) -> &[String] {
        &self.about.classes
    }

    /// The class that sensitivity refers to.
    pub fn positive(&self) -> Option<&str> {
        self.about.positive.map(|class| self.about.classes[class].as_str())
    }

    /// The name of the column that held the outcome in training.
    pub fn label(&self) -> &str {
        &self.about.label
    }

    /// How the training table was made from its file.
    pub fn origin(&self) -> &Origin {
        &self.about.origin
    }

    /// The model.
    pub fn model(&self) -> &Spec {
        &self.model
    }

    /// The threshold that a wanted sensitivity or specificity set.
    pub fn threshold(&self) -> Option<Threshold> {
        if let Rule::Classes(decider, _) = &self.rule { decider.threshold } else { None }
    }

    /// The sensitivity or specificity that the [threshold](Self::threshold) was set for.
    pub fn aim(&self) -> Option<Aim> {
        self.about.aim
    }

    pub(crate) fn transform(&self) -> &Transform {
        &self.transform
    }

    /// How the procedure that made it did on outer folds, if it was assessed.
    pub fn held_out(&self) -> Option<&Scores> {
        self.about.held_out.as_ref()
    }

    pub(crate) fn training(&self) -> Option<&Training> {
        self.about.training.as_ref()
    }

    /// Its rule in words, if that can be applied by hand.
    pub fn in_words(&self) -> Option<String> {
        let Rule::Classes(decider, _) = &self.rule else { return None };
        let names = Vec::from_iter(self.features().iter().map(|feature| feature.name.clone()));
        decider.classifier.in_words(&names, self.classes()).filter(|_| self.transform.reads_ranks())
    }

    /// Whether a sample gets the class whose probability is highest relative to its prevalence, which
    /// maximises balanced accuracy. A rare class can then be predicted although another is more probable.
    pub fn weighs_classes_equally(&self) -> bool {
        matches!(&self.rule, Rule::Classes(decider, _) if decider.decision != Decision::MostProbable)
    }

    /// Predicts every sample of `table`. Features and their categories are [found by name](fs_data::find_name).
    /// A gap, or a category that training never saw, is imputed as in training; but it is an error if a feature
    /// is absent, or if all of several samples lack it.
    ///
    /// If training was on counts, `table` must also hold the [genes that give the depth](Origin::profile).
    /// Samples that are plainly on another scale are an error too; see [`predict_aligned`](Self::predict_aligned).
    pub fn predict(&self, table: &Table) -> Result<Predictions, SelectError> {
        self.predict_aligned(table, Align::Check)
    }

    /// As [`predict`](Self::predict), with a choice of what is done about the scale of the samples.
    pub fn predict_aligned(&self, table: &Table, align: Align) -> Result<Predictions, SelectError> {
        let aligned = align == Align::Cohort && !self.transform.reads_ranks();
        let conform = if aligned { Origin::conform_cohort } else { Origin::conform };
        let table = conform(self.origin(), table, self.features())?;
        let table = columns::take(&table, self.features())?;
        let filled = gaps::find(&table, &self.about.ranges)?;
        let measured = Vec::from_iter((0..table.n_features()).map(|feature| table.column(feature).to_vec()));
        let values = self.on_training_scale(measured.clone(), table.sample_ids(), align)?;
        // Covariates are taken as they are, even where the genes' own scale does not matter.
        let mut ranges = self.about.ranges.clone();
        if aligned || self.transform.reads_ranks() {
            ranges[self.about.covariates..].fill(None);
        }
        let drift = drift::find(&table, &ranges);
        let samples = table.sample_ids().to_vec();
        let warnings = [
            self.about
                .held_out
                .as_ref()
                .and_then(|scores| warnings::no_signal(scores.headline(), self.about.signal, self.outcome())),
            aligned.then(|| warnings::aligned(self.outcome())),
            aligned
                .then(|| self.changed_needlessly(&measured, &samples, &values))
                .flatten()
                .map(|changed| warnings::needless(changed, samples.len())),
            warnings::drift(&drift, &samples),
            warnings::filled(&filled, &samples),
            warnings::blank(&filled, table.n_features(), &samples),
        ];
        Ok(Predictions {
            samples,
            classes: self.about.classes.clone(),
            drift,
            filled,
            warnings: warnings.into_iter().flatten().collect(),
            is_aligned: aligned,
            measured: predictions::Measured(measured),
            ..self.rule.predict(&self.transform.matrix_of_columns(&values), self.about.positive)
        })
    }
}
