//! What the report shows of classes.

pub(crate) mod confusion;
pub(crate) mod curves;
mod genes;
mod hard_samples;

use fs_eval::Cv;
use fs_select::answer::ClassDetails;
use fs_select::validate::TestedClasses;
use fs_select::{Aim, Answer, Classes, Performance};

use super::Shown;
use super::sheets::{class_headings, probability};
use crate::page::Page;
use crate::scores;
use crate::table::csv::Csv;
use crate::words::{percent, significant};

impl Shown for Classes {
    const MEASURE: &str =
        "Balanced accuracy is the share of each class that is recognised, averaged over the classes.";
    const INTERVAL: &str = "is Wilson's, with the sample size reduced to allow for class imbalance and for the overlap between folds";

    fn other_scores(answer: &Answer, scores: &Performance) -> String {
        let (accuracy, majority) = (percent(scores.accuracy), percent(answer.data.majority_accuracy));
        let scores = &tested(answer, scores);
        let auc = scores::auc_in_words(scores).map(|auc| format!("; {auc}")).unwrap_or_default();
        let sentences = [
            Some(format!("Accuracy is {accuracy}, against {majority} for the majority class{auc}.")),
            scores::rates_in_words(scores),
            answer.resolved.aim.map(|aim| format!("The threshold was set for a {}.", aim_in_words(aim))),
            answer.predictive_values.as_ref().map(scores::predictive_values_in_words),
        ];
        Vec::from_iter(sentences.into_iter().flatten()).join(" ")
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
        if let Some((aim, threshold)) = answer.resolved.aim.zip(answer.resolved.threshold) {
            page.paragraph(&format!(
                "A sample is called “{}” if its score is above {}. That threshold aims at a {} in new patients, and \
                 comes from cross-validated scores of the training samples. Each outer fold set its own, so the rates \
                 below are held out too.",
                class_name(&data.classes, threshold.positive),
                significant(threshold.score, 4),
                aim_in_words(aim)
            ));
        }
        if scores.intervals != fs_select::Intervals::default() {
            let caveat = ", at half their number to allow for the overlap between folds; that of AUC reaches further up, as folds train on fewer";
            scores::table(page, &tested(answer, scores), answer.predictive_values.as_ref(), caveat);
        }
        let pooled = match answer.batches.is_some() || data.patients.is_some() {
            true => {
                " This table and the next count every sample alike, so they can differ from the scores, which allow for patients and batches."
            }
            false => "",
        };
        confusion::matrix(
            page,
            &data.classes,
            &scores.confusion,
            &format!("held-out predictions; shading is the share of the row.{repeats}{pooled}"),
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

fn tested(answer: &Answer, scores: &Performance) -> TestedClasses {
    TestedClasses::new(scores.clone(), &answer.data.classes, answer.data.positive)
}

pub(crate) fn aim_in_words(aim: Aim) -> String {
    let (rate, share) = match aim {
        Aim::Sensitivity(share) => ("sensitivity", share),
        Aim::Specificity(share) => ("specificity", share),
    };
    format!("{rate} of {}%", significant(100.0 * share, 4))
}

/// A stored answer may have been edited, so its class numbers are not trusted.
pub(crate) fn class_name(classes: &[String], class: usize) -> &str {
    classes.get(class).map_or("?", String::as_str)
}
