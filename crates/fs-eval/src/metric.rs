//! The scores that a search can optimise.

use std::fmt;
use std::str::FromStr;

use fs_core::{Explain, Remedy};
use serde::{Deserialize, Serialize};

use crate::{Average, Confusion};

/// A score of a set of predictions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&'static str")]
pub enum Metric {
    /// The share of predictions that are right.
    Accuracy,
    /// The share that are wrong.
    Error,
    /// The mean of the per-class recalls.
    BalancedAccuracy,
    /// F1 of the positive class, or its macro average where no class is positive.
    F1,
    /// Matthews' correlation.
    Mcc,
    /// The area under the ROC curve.
    Auc,
}

/// A name that is not a [`Metric`]'s.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownMetric(pub String);

impl Explain for UnknownMetric {
    fn cause(&self) -> String {
        format!("unknown metric `{}`", self.0)
    }

    fn remedy(&self) -> Option<Remedy> {
        Some(format!("choose from {}", Metric::ALL.map(Metric::name).join(", ")).into())
    }
}

fs_core::explained_error!(UnknownMetric);

impl Metric {
    /// Every metric.
    pub const ALL: [Self; 6] =
        [Self::Accuracy, Self::Error, Self::BalancedAccuracy, Self::F1, Self::Mcc, Self::Auc];

    /// The name in flags and files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accuracy => "accuracy",
            Self::Error => "error",
            Self::BalancedAccuracy => "balanced-accuracy",
            Self::F1 => "f1",
            Self::Mcc => "mcc",
            Self::Auc => "auc",
        }
    }

    /// The name in a sentence.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Accuracy => "accuracy",
            Self::Error => "error rate",
            Self::BalancedAccuracy => "balanced accuracy",
            Self::F1 => "F1",
            Self::Mcc => "Matthews correlation",
            Self::Auc => "AUC",
        }
    }

    /// Whether predicted classes are not enough to compute it.
    pub fn needs_probabilities(self) -> bool {
        self == Self::Auc
    }

    /// The score of a confusion matrix; `None` if the metric [needs more](Self::needs_probabilities).
    #[inline]
    pub fn of(self, confusion: &Confusion, positive: Option<usize>) -> Option<f64> {
        match self {
            Self::Accuracy => Some(confusion.accuracy()),
            Self::Error => Some(confusion.error()),
            Self::BalancedAccuracy => Some(confusion.balanced_accuracy()),
            Self::F1 => Some(confusion.f1(positive.map_or(Average::Macro, Average::Class))),
            Self::Mcc => Some(confusion.mcc()),
            Self::Auc => None,
        }
    }

    /// A score as something to minimise: 0 is perfect and 1 the worst possible.
    #[inline]
    pub fn loss(self, score: f64) -> f64 {
        match self {
            Self::Error => score,
            Self::Mcc => (1.0 - score) / 2.0,
            _ => 1.0 - score,
        }
    }
}

impl FromStr for Metric {
    type Err = UnknownMetric;

    fn from_str(text: &str) -> Result<Self, UnknownMetric> {
        let name = text.trim().to_lowercase().replace('_', "-");
        Self::ALL
            .into_iter()
            .find(|metric| metric.name() == name)
            .ok_or_else(|| UnknownMetric(text.to_owned()))
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl TryFrom<String> for Metric {
    type Error = UnknownMetric;

    fn try_from(text: String) -> Result<Self, UnknownMetric> {
        text.parse()
    }
}

impl From<Metric> for &'static str {
    fn from(metric: Metric) -> Self {
        metric.name()
    }
}
