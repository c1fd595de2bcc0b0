//! The CSV files of a selection.

use fs_select::answer::{DataSummary, Details, SampleResult};
use fs_select::{Answer, Predictions, Prognosis};

use super::class_name;
use super::panel::direction;
use crate::table::csv::Csv;

/// Predictions for new samples, as `sample,predicted,p_<class>...`. A number has no probabilities, and survival
/// is `sample,risk,risk_group,survival`.
pub fn predictions_csv(predictions: &Predictions) -> String {
    let Predictions { samples, classes, labels, probabilities, values, prognosis, .. } = predictions;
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
    let mut file = Csv::new(headings(&["sample", "predicted"], classes, &[]));
    samples.iter().zip(values).for_each(|(sample, &number)| file.row([sample, &(number as f32).to_string()]));
    for ((sample, &label), row) in samples.iter().zip(labels).zip(probabilities.rows()) {
        file.cell(sample);
        file.cell(&classes[label]);
        file.row(row.iter().map(probability));
    }
    file.finish()
}

pub(super) fn held_out_predictions(data: &DataSummary, samples: &[SampleResult]) -> String {
    let mut file =
        Csv::new(headings(&["sample", "class", "predicted"], &data.classes, &["held_out", "wrong"]));
    for sample in samples {
        for name in [&sample.id, class_name(data, sample.class), class_name(data, sample.predicted)] {
            file.cell(name);
        }
        let counts = [sample.held_out, sample.wrong].map(|count| count.to_string());
        file.row(sample.probabilities.iter().map(probability).chain(counts));
    }
    file.finish()
}

pub(super) fn features(answer: &Answer, details: &Details) -> String {
    if details.own.genes.is_empty() {
        let mut file = Csv::new(["feature"]);
        answer.features.iter().for_each(|name| file.row([name]));
        return file.finish();
    }
    let columns = "feature,frequency,class,level,direction,effect,mean_in_class,mean_in_rest,substitutes";
    let mut file = Csv::new(columns.split(','));
    // Single precision is ample, and spares the reader seventeen digits.
    let number = |value: Option<f64>| value.map(|value| (value as f32).to_string()).unwrap_or_default();
    for gene in &details.own.genes {
        let substitutes: Vec<&str> = gene.substitutes.iter().map(|(name, _)| name.as_str()).collect();
        file.row([
            &gene.name,
            &number(gene.frequency),
            class_name(&answer.data, gene.class),
            gene.level.as_deref().unwrap_or_default(),
            direction(gene),
            &number(gene.effect),
            &number(Some(gene.mean_in_class)),
            &number(Some(gene.mean_in_rest)),
            &substitutes.join(" | "),
        ]);
    }
    file.finish()
}

fn headings(before: &[&str], classes: &[String], after: &[&str]) -> Vec<String> {
    let probabilities = classes.iter().map(|class| format!("p_{class}"));
    before
        .iter()
        .map(ToString::to_string)
        .chain(probabilities)
        .chain(after.iter().map(ToString::to_string))
        .collect()
}

fn probability(value: &f64) -> String {
    format!("{value:.8}")
}
