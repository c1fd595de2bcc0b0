//! The CSV files of a selection.

use fs_select::answer::SampleFolds;
use fs_select::{Predictions, Prognosis};

use crate::table::csv::Csv;

/// Predictions for new samples, as `sample,predicted,p_<class>...,score`. A number has only the first two, and survival
/// is `sample,risk,risk_group,survival`.
pub fn predictions_csv(predictions: &Predictions) -> String {
    let Predictions { samples, classes, labels, probabilities, scores, values, prognosis, .. } = predictions;
    if let Some(Prognosis { groups, survival, .. }) = prognosis {
        let mut file = Csv::new(["sample", "risk", "risk_group", "survival"]);
        for (row, sample) in samples.iter().enumerate() {
            file.row([
                sample,
                &format!("{:.6}", values[row]),
                &groups[row].to_string(),
                &probability(&survival[row]),
            ]);
        }
        return file.finish();
    }
    let mut file = Csv::new(class_headings(
        &["sample", "predicted"],
        classes,
        if classes.is_empty() { &[] } else { &["score"] },
    ));
    samples.iter().zip(values).for_each(|(sample, &number)| file.row([sample, &(number as f32).to_string()]));
    for (((sample, &label), row), score) in samples.iter().zip(labels).zip(probabilities.rows()).zip(scores) {
        file.cell(sample);
        file.cell(&classes[label]);
        file.row(row.iter().map(probability).chain([format!("{score:.6}")]));
    }
    file.finish()
}

pub(super) fn names(features: &[String]) -> String {
    let mut file = Csv::new(["feature"]);
    features.iter().for_each(|name| file.row([name]));
    file.finish()
}

/// The fold, from 1, that held each sample out in each repeat; empty where it only trained. `None` without folds.
pub(super) fn folds(samples: &[SampleFolds]) -> Option<String> {
    let repeats = (1..=samples.first()?.folds.len()).map(|repeat| format!("repeat_{repeat}"));
    let mut file = Csv::new(["sample".to_owned()].into_iter().chain(repeats));
    for sample in samples {
        file.cell(&sample.id);
        file.row(sample.folds.iter().map(|fold| fold.map(|fold| (fold + 1).to_string()).unwrap_or_default()));
    }
    Some(file.finish())
}

/// Single precision is ample, and spares the reader seventeen digits.
pub(super) fn single(value: Option<f64>) -> String {
    value.map(|value| (value as f32).to_string()).unwrap_or_default()
}

pub(super) fn substitutes(substitutes: &[(String, f64)]) -> String {
    Vec::from_iter(substitutes.iter().map(|(name, _)| name.as_str())).join(" | ")
}

pub(super) fn class_headings(before: &[&str], classes: &[String], after: &[&str]) -> Vec<String> {
    let probabilities = classes.iter().map(|class| format!("p_{class}"));
    before
        .iter()
        .map(ToString::to_string)
        .chain(probabilities)
        .chain(after.iter().map(ToString::to_string))
        .collect()
}

pub(super) fn probability(value: &f64) -> String {
    format!("{value:.8}")
}
