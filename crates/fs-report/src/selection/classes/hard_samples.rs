//! The samples that were misclassified whenever they were held out.

use crate::document::{Table, Value};
use fs_select::answer::SampleResult;

use super::class_name;
use crate::page::{Caption, Page};
use crate::words::{count, grouped};

const MOST_SHOWN: usize = 20;

/// A sample with its row in `predictions.csv`, which tells apart the samples of one name.
type Numbered<'a> = (usize, &'a SampleResult);

/// Lists them, the most confident mistakes first.
pub(super) fn table(page: &mut Page, classes: &[String], samples: &[SampleResult]) {
    let mut hard: Vec<Numbered<'_>> =
        (1..).zip(samples).filter(|(_, sample)| sample.wrong == sample.held_out).collect();
    if hard.is_empty() {
        if !samples.is_empty() {
            page.paragraph("No sample was misclassified every time that it was held out.");
        }
        return;
    }
    hard.sort_by(|(_, a), (_, b)| belief(a).total_cmp(&belief(b)));
    let columns = ["Sample", "Row", "Label", "Predicted", "Probability of its label (%)", "Times held out"];
    let table = Table::of(columns, hard.iter().take(MOST_SHOWN).map(|&numbered| row(classes, numbered)));
    let title = "Samples misclassified whenever they were held out";
    page.table("hard-samples", Caption::new(title, caption(&hard, samples.len())), &table);
}

/// The probability that a sample was given of its own label.
fn belief(sample: &SampleResult) -> f64 {
    sample.probabilities.get(sample.class).copied().unwrap_or_default()
}

fn row(classes: &[String], (number, sample): Numbered<'_>) -> Vec<Value> {
    vec![
        Value::text(&sample.id),
        Value::Count(number),
        Value::text(class_name(classes, sample.class)),
        Value::text(class_name(classes, sample.predicted)),
        Value::number(100.0 * belief(sample), 1),
        Value::Count(sample.held_out),
    ]
}

fn caption(hard: &[Numbered<'_>], n_samples: usize) -> String {
    let mut text = format!(
        "That is {} of {}; rows count the samples of predictions.csv from 1. Check their labels and quality, but \
         do not drop samples for being hard: that would inflate the estimate.",
        grouped(hard.len()),
        count(n_samples, "sample")
    );
    if hard.iter().take(MOST_SHOWN).any(|(_, sample)| belief(sample) > 0.5) {
        text += " A wrong call can come with a probability above 50%, because the probability is calibrated to \
                 how common each class is, and the call is not.";
    }
    if hard.len() > MOST_SHOWN {
        text += &format!(" These are the {MOST_SHOWN} most confident mistakes; predictions.csv has all.");
    }
    text
}
