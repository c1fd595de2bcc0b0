//! The scores that `evaluate` and `predict` print.

use fs_select::validate::TestedScores;
use fs_select::{Interval, NumberScores, SurvivalScores};

type Format = fn(f64) -> String;

const DECIMAL: Format = |score| format!("{score:.3}");
const PERCENT: Format = |score| format!("{:.1}%", 100.0 * score);

/// One score to a line.
pub fn text(scores: &TestedScores) -> String {
    let lines = match *scores {
        TestedScores::Classes(ref own) => {
            let of = own
                .positive
                .as_ref()
                .map_or("mean over classes".to_owned(), |class| format!("positive class: {class}"));
            let sensitivity = written(PERCENT, own.sensitivity, own.intervals.sensitivity);
            vec![
                ("accuracy", Some(PERCENT(own.accuracy))),
                ("balanced accuracy", written(PERCENT, own.balanced_accuracy, own.interval)),
                ("sensitivity", sensitivity.map(|score| format!("{score} ({of})"))),
                ("specificity", written(PERCENT, own.specificity, own.intervals.specificity)),
                ("F1", own.f1.map(DECIMAL)),
                ("MCC", own.mcc.map(DECIMAL)),
                ("AUC", written(DECIMAL, own.auc, own.intervals.auc)),
            ]
        }
        TestedScores::Numbers(NumberScores { r2, interval, rmse, rmse_interval }) => vec![
            ("R²", written(DECIMAL, Some(r2), Some(interval))),
            ("RMSE", written(DECIMAL, Some(rmse), Some(rmse_interval))),
        ],
        TestedScores::Survival(SurvivalScores { concordance, interval, horizon, uno, brier }) => {
            let to_horizon = |score: f64| format!("{score:.3} (up to time {horizon})");
            vec![
                ("Harrell's C", written(DECIMAL, Some(concordance), Some(interval))),
                ("Uno's C", uno.map(to_horizon)),
                ("integrated Brier", brier.map(to_horizon)),
            ]
        }
    };
    Vec::from_iter(lines.into_iter().filter_map(|(name, score)| Some(format!("{name:<19}{}", score?))))
        .join("\n")
}

fn written(format: Format, score: Option<f64>, interval: Option<Interval>) -> Option<String> {
    let interval =
        interval.map(|ends| format!(" (95% interval {} to {})", format(ends.low), format(ends.high)));
    Some(format(score?) + &interval.unwrap_or_default())
}
