//! What can be measured of a run, and how runs are summed up.

use std::fmt;

use fs_core::OutcomeKind;
use fs_eval::Metric;
use fs_eval::stats::{Better, Summary, mean};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use crate::document::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Measure {
    Accuracy,
    BalancedAccuracy,
    Error,
    Recall,
    Precision,
    F1,
    Mcc,
    Auc,
    Fpr,
    Fnr,
    /// Harrell's C.
    Concordance,
    R2,
    /// Accuracy gained, relative to a baseline's.
    Improvement,
    Size,
    /// Size over the table's width.
    Share,
    Stability,
    Fitness,
    /// The best fitness so far, averaged over a search's evaluations.
    Convergence,
    Evaluations,
    Time,
}

impl Measure {
    /// What methods are ranked by, unless an experiment says otherwise.
    pub fn usual(outcome: OutcomeKind) -> Self {
        match outcome {
            OutcomeKind::Classes => Self::BalancedAccuracy,
            OutcomeKind::Number => Self::R2,
            OutcomeKind::Survival => Self::Concordance,
        }
    }

    /// The kind of outcome whose predictions it scores; `None` if it suits any.
    pub fn outcome(self) -> Option<OutcomeKind> {
        match self {
            Self::Concordance => Some(OutcomeKind::Survival),
            Self::R2 => Some(OutcomeKind::Number),
            _ => (self.is_pooled() || matches!(self, Self::Auc | Self::Improvement))
                .then_some(OutcomeKind::Classes),
        }
    }

    /// Its name in a published file.
    pub fn published_name(self) -> String {
        if self == Self::Size { "n_features".to_owned() } else { keyword(self).replace('-', "_") }
    }

    pub fn better(self) -> Better {
        use Measure::*;
        match self {
            Error | Fpr | Fnr | Size | Share | Fitness | Convergence | Evaluations | Time => Better::Lower,
            _ => Better::Higher,
        }
    }

    /// The value with its sign set so that more is better.
    pub fn merit(self, value: f64) -> f64 {
        if self.better() == Better::Higher { value } else { -value }
    }

    /// Whether it counts right and wrong predictions, so that the folds of a repeat are pooled.
    pub fn is_pooled(self) -> bool {
        use Measure::*;
        matches!(self, Accuracy | BalancedAccuracy | Error | Recall | Precision | F1 | Mcc | Fpr | Fnr)
    }

    pub fn is_percentage(self) -> bool {
        (self.is_pooled() && self != Self::Mcc) || matches!(self, Self::Improvement | Self::Share)
    }

    /// What turns a value into the unit shown.
    pub fn scale(self) -> f64 {
        match self {
            Self::Time => 1000.0,
            _ if self.is_percentage() => 100.0,
            _ => 1.0,
        }
    }

    /// A cell for a value that is already in the unit shown.
    pub fn cell(self, value: impl Into<Option<f64>>) -> Value {
        Value::number(value, self.decimals())
    }

    fn decimals(self) -> usize {
        match self {
            Self::Evaluations => 0,
            Self::Stability => 2,
            Self::Mcc | Self::Auc | Self::Concordance | Self::R2 => 3,
            Self::Fitness | Self::Convergence => 4,
            _ => 1,
        }
    }

    /// A positive difference between two values, in words; never rounded to nothing.
    pub fn gap(self, difference: f64) -> String {
        let (decimals, unit) = if self.is_percentage() { (2, " points") } else { (self.decimals(), "") };
        let least = 0.1_f64.powi(decimals as i32);
        let under = if difference < least / 2.0 { "under " } else { "" };
        format!("{under}{:.decimals$}{unit}", difference.max(least))
    }

    /// Its name in a sentence.
    pub fn in_words(self) -> String {
        match self {
            Self::F1 | Self::Mcc | Self::Auc | Self::Fpr | Self::Fnr => keyword(self).to_uppercase(),
            Self::R2 => "R²".to_owned(),
            Self::Share => "share kept".to_owned(),
            _ => keyword(self).replace('-', " "),
        }
    }

    /// Its name and unit.
    pub fn heading(self) -> String {
        match self {
            Self::Time => "time (ms)".to_owned(),
            _ if self.is_percentage() => format!("{} %", self.in_words()),
            _ => self.in_words(),
        }
    }
}

impl From<Metric> for Measure {
    fn from(metric: Metric) -> Self {
        match metric {
            Metric::Accuracy => Self::Accuracy,
            Metric::Error => Self::Error,
            Metric::BalancedAccuracy => Self::BalancedAccuracy,
            Metric::F1 => Self::F1,
            Metric::Mcc => Self::Mcc,
            Metric::Auc => Self::Auc,
        }
    }
}

/// How recall, precision, F1, FPR and FNR treat the classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Averaging {
    /// The positive class where there is one, else the macro average.
    #[default]
    Positive,
    Macro,
    Weighted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Statistic {
    Mean,
    Best,
    Worst,
    Sd,
    Q1,
    Median,
    Q3,
}

/// A statistic of a measure, written as `best accuracy`; a measure alone means its mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Aggregate {
    pub statistic: Statistic,
    pub measure: Measure,
}

impl Aggregate {
    pub fn mean(measure: Measure) -> Self {
        Self { statistic: Statistic::Mean, measure }
    }

    /// The statistic of these values.
    pub fn of(self, values: &[f64]) -> Option<f64> {
        let by_merit = |a: &f64, b: &f64| self.measure.merit(*a).total_cmp(&self.measure.merit(*b));
        let spread = || Summary::of(values).ok();
        match self.statistic {
            Statistic::Mean => mean(values),
            Statistic::Best => values.iter().copied().max_by(by_merit),
            Statistic::Worst => values.iter().copied().min_by(by_merit),
            Statistic::Sd => spread()?.sd,
            Statistic::Q1 => Some(spread()?.lower_quartile),
            Statistic::Median => Some(spread()?.median),
            Statistic::Q3 => Some(spread()?.upper_quartile),
        }
    }

    /// The value with its sign set so that more is better; a spread is better small.
    pub fn merit(self, value: f64) -> f64 {
        if self.statistic == Statistic::Sd { -value } else { self.measure.merit(value) }
    }

    pub fn heading(self) -> String {
        match self.statistic {
            Statistic::Mean => self.measure.heading(),
            Statistic::Sd | Statistic::Q1 | Statistic::Q3 => {
                format!("{} of {}", keyword(self.statistic).to_uppercase(), self.measure.heading())
            }
            _ => format!("{} {}", keyword(self.statistic), self.measure.heading()),
        }
    }

    /// The names that it may have in a published file, less any unit.
    pub fn published_names(self) -> Vec<String> {
        let name = self.measure.published_name();
        let mut names = vec![format!("{name}_{}", keyword(self.statistic))];
        if self.statistic == Statistic::Mean {
            names.extend([format!("{name}:average"), name]);
        }
        names
    }
}

impl TryFrom<String> for Aggregate {
    type Error = serde::de::value::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let (statistic, measure) = text.split_once(' ').unwrap_or(("mean", &text));
        let statistic = Statistic::deserialize(statistic.into_deserializer())?;
        Ok(Self { statistic, measure: Measure::deserialize(measure.into_deserializer())? })
    }
}

impl From<Aggregate> for String {
    fn from(column: Aggregate) -> Self {
        format!("{} {}", keyword(column.statistic), keyword(column.measure))
    }
}

/// The word for a variant in an experiment file.
pub(crate) fn keyword(variant: impl Serialize) -> String {
    struct Written<T>(T);
    impl<T: Serialize> fmt::Display for Written<T> {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            self.0.serialize(f)
        }
    }
    Written(variant).to_string()
}
