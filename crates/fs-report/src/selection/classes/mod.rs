//! What the report shows of classes.

pub(crate) mod confusion;
pub(crate) mod curves;
mod genes;
mod hard_samples;

use fs_eval::Cv;
use fs_select::answer::ClassDetails;
use fs_select::{Answer, Classes, Performance};

use super::Shown;
use super::sheets::{class_headings, probability};
use crate::page::Page;
use crate::table::csv::Csv;
use crate::words::percent;

impl Shown for Classes {
    const MEASURE: &str =
        "Balanced accuracy is the share of each class that is recognised, averaged over the classes.";
    const INTERVAL: &str = "is Wilson's, with the sample size reduced to allow for class imbalance and for the overlap between folds";

    fn other_scores(answer: &Answer, scores: &Performance) -> String {
        let (accuracy, majority) = (percent(scores.accuracy), percent(answer.data.majority_accuracy));
        let auc = scores.auc.map(|auc| format!("; AUC is {auc:.2}")).unwrap_or_default();
        let rates = answer
            .data
            .positive
            .map(|positive| rates_in_words(class_name(&answer.data.classes, positive), scores));
        format!(
            "Accuracy is {accuracy}, against {majority} for the majority class{auc}.{}",
            rates.unwrap_or_default()
        )
    }

    fn features(page: &mut Page, answer: &Answer, own: &ClassDetails) {
        genes::table(page, answer, &own.genes);
    }

    fn predictions(page: &mut Page, answer: &Answer, scores: &Performance, own: Option<&ClassDetails>) {
        let data = &answer.data;
        let repeats = match answer.held_out.as_ref().map(|held_out| held_out.cv) {
            Some(Cv::KFold { repeats: repeats @ 2.., .. }) => {
                format!(" A sample counts once in each of the {repeats} repeats.")
            }
            _ => String::new(),
        };
        confusion::matrix(
            page,
            &data.classes,
            &scores.confusion,
            &format!("held-out predictions; shading is the share of the row.{repeats}"),
        );
        confusion::rates(
            page,
            (&data.classes, &data.class_counts),
            data.positive,
            scores,
            own.and_then(|own| own.brier),
        );
        if let Some(own) = own {
            curves::discrimination(page, &data.classes, scores.auc, &own.curves);
            curves::calibration(page, &data.classes, &own.curves);
            hard_samples::table(page, &data.classes, &own.samples);
        }
    }

    fn features_csv(answer: &Answer, own: &ClassDetails) -> String {
        genes::csv(&answer.data.classes, &own.genes)
    }

    fn predictions_csv(answer: &Answer, own: Option<&ClassDetails>) -> String {
        let classes = &answer.data.classes;
        let mut file =
            Csv::new(class_headings(&["sample", "class", "predicted"], classes, &["held_out", "wrong"]));
        for sample in own.iter().flat_map(|own| &own.samples) {
            for name in [&sample.id, class_name(classes, sample.class), class_name(classes, sample.predicted)]
            {
                file.cell(name);
            }
            let counts = [sample.held_out, sample.wrong].map(|count| count.to_string());
            file.row(sample.probabilities.iter().map(probability).chain(counts));
        }
        file.finish()
    }
}

/// A sentence, with a space before it.
pub(crate) fn rates_in_words(positive: &str, scores: &Performance) -> String {
    let [sensitivity, specificity] = [scores.sensitivity, scores.specificity].map(percent);
    format!(
        " With “{positive}” as the positive class, sensitivity is {sensitivity} and specificity {specificity}."
    )
}

/// A stored answer may have been edited, so its class numbers are not trusted.
pub(crate) fn class_name(classes: &[String], class: usize) -> &str {
    classes.get(class).map_or("?", String::as_str)
}
