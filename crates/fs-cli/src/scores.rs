//! The scores that `evaluate` and an external validation print.

use fs_eval::{Confusion, Interval};
use fs_select::{NumberScores, Performance, SurvivalScores};

/// The scores of any kind of outcome.
#[derive(serde::Serialize)]
#[serde(untagged)]
pub enum AnyScores<'a> {
    Classes(Box<Scores<'a>>),
    Numbers(NumberScores),
    Survival(SurvivalScores),
}

impl<'a> AnyScores<'a> {
    pub fn new(scores: fs_select::Scores, classes: &'a [String], positive: Option<usize>) -> Self {
        match scores {
            fs_select::Scores::Classes(all) => Self::Classes(Box::new(Scores::new(all, classes, positive))),
            fs_select::Scores::Numbers(scores) => Self::Numbers(scores),
            fs_select::Scores::Survival(scores) => Self::Survival(scores),
        }
    }

    /// One score to a line.
    pub fn text(&self) -> String {
        let with_interval = |score: f64, Interval { low, high }| {
            Some(format!("{score:.3} (95% interval {low:.3} to {high:.3})"))
        };
        match *self {
            Self::Classes(ref scores) => scores.text(),
            Self::Numbers(NumberScores { r2, interval, rmse, rmse_interval }) => {
                lines([("R²", with_interval(r2, interval)), ("RMSE", with_interval(rmse, rmse_interval))])
            }
            Self::Survival(SurvivalScores { concordance, interval, horizon, uno, brier }) => {
                let to_horizon = |score: f64| format!("{score:.3} (up to time {horizon})");
                lines([
                    ("Harrell's C", with_interval(concordance, interval)),
                    ("Uno's C", uno.map(to_horizon)),
                    ("integrated Brier", brier.map(to_horizon)),
                ])
            }
        }
    }
}

/// A [`Performance`], less the scores that need a class of which no sample was tested.
#[derive(serde::Serialize)]
pub struct Scores<'a> {
    accuracy: f64,
    balanced_accuracy: Option<f64>,
    interval: Option<Interval>,
    auc: Option<f64>,
    f1: Option<f64>,
    sensitivity: Option<f64>,
    specificity: Option<f64>,
    precision: Option<f64>,
    mcc: Option<f64>,
    chance: Option<f64>,
    confusion: Confusion,
    classes: &'a [String],
    positive: Option<&'a str>,
}

impl<'a> Scores<'a> {
    pub fn new(all: Performance, classes: &'a [String], positive: Option<usize>) -> Self {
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
            auc: all.auc,
            f1: has_both.then_some(all.f1),
            sensitivity: has_positives.then_some(all.sensitivity),
            specificity: has_negatives.then_some(all.specificity),
            precision: has_both.then_some(all.precision),
            mcc: has_several.then_some(all.mcc),
            chance: has_several.then_some(all.chance),
            confusion: all.confusion,
            classes,
            positive: positive.map(|class| classes[class].as_str()),
        }
    }

    /// The classes of which no sample was tested.
    pub fn untested(&self) -> Vec<&str> {
        let untested = (0..self.classes.len()).filter(|&class| self.confusion.support(class) == 0);
        untested.map(|class| self.classes[class].as_str()).collect()
    }

    /// One score to a line.
    pub fn text(&self) -> String {
        let with_interval = |(score, Interval { low, high })| {
            format!("{} (95% interval {} to {})", percent(score), percent(low), percent(high))
        };
        let of =
            self.positive.map_or("mean over classes".to_owned(), |class| format!("positive class: {class}"));
        let of_class = |score| format!("{} ({of})", percent(score));
        let decimal = |score: f64| format!("{score:.3}");
        let scores = [
            ("accuracy", Some(percent(self.accuracy))),
            ("balanced accuracy", self.balanced_accuracy.zip(self.interval).map(with_interval)),
            ("sensitivity", self.sensitivity.map(of_class)),
            ("specificity", self.specificity.map(percent)),
            ("F1", self.f1.map(decimal)),
            ("MCC", self.mcc.map(decimal)),
            ("AUC", self.auc.map(decimal)),
        ];
        lines(scores)
    }
}

fn lines<const N: usize>(scores: [(&str, Option<String>); N]) -> String {
    Vec::from_iter(scores.into_iter().filter_map(|(name, score)| Some(format!("{name:<19}{}", score?))))
        .join("\n")
}

fn percent(fraction: f64) -> String {
    format!("{:.1}%", 100.0 * fraction)
}
