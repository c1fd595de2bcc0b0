//! Scores of a set of samples that may lack some classes.

use fs_eval::{Confusion, Interval, Intervals, PredictiveValues};
use serde::Serialize;

use crate::{Headline, NumberScores, Performance, Scores, Summary, SurvivalScores};

/// How a panel did on some samples.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tested {
    /// Their number.
    pub samples: usize,
    /// How many patients they come from. Each counts once in the scores.
    pub patients: usize,
    /// The scores.
    #[serde(flatten)]
    pub scores: TestedScores,
}

/// The scores of any kind of outcome.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum TestedScores {
    Classes(Box<TestedClasses>),
    Numbers(NumberScores),
    Survival(SurvivalScores),
}

/// A [`Performance`], less the scores that need a class of which no sample was tested.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[expect(missing_docs, reason = "the performance describes the fields")]
pub struct TestedClasses {
    pub accuracy: f64,
    pub balanced_accuracy: Option<f64>,
    pub interval: Option<Interval>,
    pub intervals: Intervals,
    pub auc: Option<f64>,
    pub f1: Option<f64>,
    pub sensitivity: Option<f64>,
    pub specificity: Option<f64>,
    pub precision: Option<f64>,
    pub mcc: Option<f64>,
    pub chance: Option<f64>,
    pub confusion: Confusion,
    pub classes: Vec<String>,
    pub positive: Option<String>,
}

impl TestedScores {
    /// `classes` and `positive` matter only to scores of classes.
    pub fn new(scores: Scores, classes: &[String], positive: Option<usize>) -> Self {
        match scores {
            Scores::Classes(all) => Self::Classes(Box::new(TestedClasses::new(all, classes, positive))),
            Scores::Numbers(scores) => Self::Numbers(scores),
            Scores::Survival(scores) => Self::Survival(scores),
        }
    }

    /// The scores, if they are of classes.
    pub fn classes(&self) -> Option<&TestedClasses> {
        if let Self::Classes(scores) = self { Some(scores) } else { None }
    }

    /// The score that leads a report; `None` if all samples had one class.
    pub fn headline(&self) -> Option<Headline> {
        match self {
            Self::Classes(own) => Some(Headline {
                name: fs_eval::Metric::BalancedAccuracy.in_words(),
                value: own.balanced_accuracy?,
                interval: own.interval?,
                chance: own.chance?,
            }),
            Self::Numbers(scores) => Some(scores.headline()),
            Self::Survival(scores) => Some(scores.headline()),
        }
    }
}

impl TestedClasses {
    /// What `all` has measured of these `classes`.
    pub fn new(all: Performance, classes: &[String], positive: Option<usize>) -> Self {
        let tested = Vec::from_iter((0..classes.len()).filter(|&class| all.confusion.support(class) > 0));
        let has_several = tested.len() > 1;
        let (has_positives, has_negatives) = match positive {
            Some(positive) => (tested.contains(&positive), tested != [positive]),
            // Each class is the positive one in turn.
            None => (tested.len() == classes.len(), has_several),
        };
        let has_both = has_positives && has_negatives;
        Self {
            accuracy: all.accuracy,
            balanced_accuracy: has_several.then_some(all.balanced_accuracy),
            interval: has_several.then_some(all.interval),
            intervals: all.intervals,
            auc: all.auc,
            f1: has_both.then_some(all.f1),
            sensitivity: has_positives.then_some(all.sensitivity),
            specificity: has_negatives.then_some(all.specificity),
            precision: has_both.then_some(all.precision),
            mcc: has_several.then_some(all.mcc),
            chance: has_several.then_some(all.chance),
            confusion: all.confusion,
            classes: classes.to_vec(),
            positive: positive.and_then(|class| classes.get(class).cloned()),
        }
    }

    /// The classes of which no sample was tested.
    pub fn untested(&self) -> Vec<&str> {
        let untested = (0..self.classes.len()).filter(|&class| self.confusion.support(class) == 0);
        untested.map(|class| self.classes[class].as_str()).collect()
    }

    /// How often each call would be right where the positive class has this `prevalence`.
    pub fn predictive_values(&self, prevalence: f64) -> Option<PredictiveValues> {
        let sensitivity = fs_eval::Rate::within(self.sensitivity?, self.intervals.sensitivity)?;
        let specificity = fs_eval::Rate::within(self.specificity?, self.intervals.specificity)?;
        Some(PredictiveValues::at(prevalence, sensitivity, specificity))
    }
}
