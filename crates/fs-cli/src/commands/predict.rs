//! `genesift predict`.

use anyhow::Result;
use fs_select::validate::{Question, Tested, Validation};
use fs_select::{Drift, Panel, Predictions, Prognosis, Toolbox};
use serde::Serialize;
use serde_json::{Value, json};

use crate::flags::{NewSampleFlags, Predicted};
use crate::output::{print, print_json, remark};
use crate::scores;

const NOTES: &str = "\
Prints CSV: sample,predicted,p_<class>...,score. The probabilities assume the training prevalence. The
score is the model's own log odds of the positive class, or with none of the class predicted; a threshold
applies to it. A panel that weighs the classes equally, as the default does, or that was given a sensitivity
or specificity, need not predict the class with the highest p.

For a number it prints sample,predicted. For survival it prints sample,risk,risk_group,survival: the log
hazard ratio against the average training sample, its third of the training risks, and the probability of
having no event by the horizon.

If the file has labels, an external validation goes to stderr; --group and --positive apply to it.
Only the panel's features are read, so there is no need for --drop, --categorical or --as-feature.

Example:
  genesift predict panel/panel.json new.csv > predictions.csv";

#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Predict {
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    samples: NewSampleFlags,
}

#[derive(Serialize)]
struct Document<'a> {
    predictions: Vec<Row<'a>>,
    validation: Option<&'a Tested>,
    drift: &'a [Drift],
    warnings: &'a [String],
}

#[derive(Serialize)]
struct Row<'a> {
    sample: &'a str,
    #[serde(flatten)]
    prediction: Value,
    /// The features that were imputed for this sample.
    filled: Vec<&'a str>,
}

impl Predict {
    pub fn run(self, toolbox: &Toolbox) -> Result<()> {
        let Predicted { panel, new, predictions, question } = self.samples.predict(None, toolbox)?;
        let validation = panel.validate(&new, &predictions, &Question { keeps_known: true, ..question })?;
        let warnings = validation.as_ref().map_or(&predictions.warnings, |validation| &validation.warnings);
        warnings.iter().for_each(|warning| remark("warning", warning));
        explain_calls(&predictions, &panel);

        let options = self.samples.reading.options()?;
        if validation.is_none() && new.labels.iter().any(Option::is_some) {
            remark("warning", panel.no_outcomes(&new));
        } else if validation.is_none() && (options.group.is_some() || options.positive.is_some()) {
            remark(
                "note",
                "--group and --positive have no effect here: there are no labels to validate against",
            );
        }
        if self.json {
            let (drift, warnings) = (&predictions.drift, &predictions.warnings);
            let validation = validation.as_ref().map(|validation| &validation.tested);
            return print_json(&Document { predictions: rows(&predictions), validation, drift, warnings });
        }
        validation.iter().for_each(show);
        print(fs_report::predictions_csv(&predictions))
    }
}

/// The scores against the file's own outcomes, on stderr.
fn show(validation: &Validation) {
    let Tested { samples, patients, scores } = &validation.tested;
    let from = if patients < samples { format!(", patients = {patients}") } else { String::new() };
    let calibration =
        fs_report::calibration_in_words(validation).map(|line| format!("\n{line}")).unwrap_or_default();
    let text =
        format!("against the file's labels (n = {samples}{from})\n{}{calibration}", scores::text(scores));
    let has_known = validation.in_training.as_ref().is_some_and(|overlap| !overlap.same_values.is_empty());
    remark(if has_known { "scores" } else { "external validation" }, text);
    match &validation.in_training {
        Some(overlap) => overlap.warnings().iter().for_each(|found| remark("note", found)),
        None => remark("note", "this holds only if none of these patients were in the training table"),
    }
    remark("note", "`genesift validate` writes a whole report");
}

fn explain_calls(predictions: &Predictions, panel: &Panel) {
    if let Some(Prognosis { horizon, .. }) = &predictions.prognosis {
        remark(
            "note",
            format_args!(
                "`survival` is the probability of no event by time {horizon}; --horizon changes that"
            ),
        );
    }
    let (surprising, all) = (predictions.n_not_most_probable(), predictions.samples.len());
    if let Some(threshold) = panel.threshold() {
        let class = &panel.classes()[threshold.positive];
        remark("note", format_args!("`{class}` is predicted where `score` is above {:.4}", threshold.score));
    } else if surprising > 0 && panel.weighs_classes_equally() {
        let note = format!(
            "for {surprising} of {all}, `predicted` is not the class with the highest p: the panel weighs the \
             classes equally, while p assumes their training prevalence"
        );
        remark("note", note);
    }
}

fn rows(predictions: &Predictions) -> Vec<Row<'_>> {
    let Predictions { samples, classes, labels, probabilities, scores, values, prognosis, filled, .. } =
        predictions;
    let prediction = |sample: usize| match (prognosis, values.get(sample)) {
        (Some(Prognosis { horizon, groups, survival, .. }), risk) => {
            json!({ "risk": risk, "risk_group": groups[sample], "survival": survival[sample], "horizon": horizon })
        }
        (None, Some(number)) => json!({ "predicted": number }),
        (None, None) => {
            let probabilities: Value =
                classes.iter().cloned().zip(probabilities.row(sample).to_vec()).collect();
            json!({ "predicted": classes[labels[sample]], "probabilities": probabilities, "score": scores[sample] })
        }
    };
    let row =
        |sample: usize| Row { sample: &samples[sample], prediction: prediction(sample), filled: Vec::new() };
    let mut rows: Vec<Row<'_>> = (0..samples.len()).map(row).collect();
    for gaps in filled {
        gaps.samples.iter().for_each(|&sample| rows[sample].filled.push(&gaps.feature));
    }
    rows
}
