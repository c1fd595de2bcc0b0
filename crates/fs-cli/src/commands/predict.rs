//! `genesift predict`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result};
use fs_select::{Panel, Performance, Predictions, Toolbox};
use serde_json::json;

use crate::input::{ReadFlags, read_text};
use crate::output::{self, print, print_json, remark, some_of};

const SHOWN: usize = 5;

#[derive(clap::Args)]
#[command(after_help = "\
Prints CSV: sample,predicted,p_<class>... The probabilities assume the training prevalence.
If the file has labels, an external validation goes to stderr.

Example:
  genesift predict panel/panel.json new.csv > predictions.csv")]
pub struct Predict {
    /// A panel.json written by `select --out`, or its folder
    panel: PathBuf,
    /// The new samples; the panel's features are found by name
    data: PathBuf,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Predict {
    pub fn run(self, toolbox: &Toolbox) -> Result<()> {
        let path = if self.panel.is_dir() { self.panel.join("panel.json") } else { self.panel };
        let panel =
            Panel::from_json(&read_text(&path)?, toolbox).with_context(|| path.display().to_string())?;
        let new = fs_data::read_for_prediction(
            &self.data,
            &self.reading.options(),
            panel.features(),
            Some(panel.label()),
        )?;
        new.notes.iter().for_each(|note| remark("note", note));
        let predictions = panel.predict(&new.table)?;
        predictions.warnings().iter().for_each(|warning| remark("warning", warning));
        let validation = validate(&predictions, &new.labels);
        if self.json {
            return print_json(&document(&predictions, validation.as_ref()));
        }
        if let Some(scores) = &validation {
            let heading = format!("against the file's labels (n = {})", scores.confusion.total());
            remark(
                "external validation",
                format_args!("{heading}\n{}", output::scores(scores, panel.positive())),
            );
            remark("note", "this holds only if none of these patients were in the training table");
        }
        print(fs_report::predictions_csv(&predictions))
    }
}

fn validate(predictions: &Predictions, labels: &[Option<String>]) -> Option<Performance> {
    let truth: Vec<_> = labels.iter().map(|label| predictions.class_named(label.as_ref()?)).collect();
    let unknown = labels
        .iter()
        .zip(&truth)
        .filter(|(_, class)| class.is_none())
        .filter_map(|(label, _)| label.as_ref());
    let unknown = Vec::from_iter(unknown.collect::<BTreeSet<_>>());
    if !unknown.is_empty() {
        let names = some_of(&unknown, SHOWN);
        remark(
            "warning",
            format_args!("the validation leaves out classes that the panel does not know: {names}"),
        );
    }
    let scores = predictions.validate(&truth)?;
    let absent =
        predictions.classes.iter().enumerate().filter(|&(class, _)| scores.confusion.support(class) == 0);
    let absent = Vec::from_iter(absent.map(|(_, name)| name));
    if !absent.is_empty() {
        let names = some_of(&absent, SHOWN);
        remark(
            "warning",
            format_args!("no sample is labelled {names}, so a score that needs such samples means nothing"),
        );
    }
    Some(scores)
}

fn document(predictions: &Predictions, validation: Option<&Performance>) -> serde_json::Value {
    let Predictions { samples, classes, labels, probabilities, drift, .. } = predictions;
    let rows = samples.iter().zip(labels).zip(probabilities.rows()).map(|((sample, &label), row)| {
        let by_class = serde_json::Map::from_iter(classes.iter().cloned().zip(row.iter().map(|&p| p.into())));
        json!({"sample": sample, "predicted": classes[label], "probabilities": by_class})
    });
    json!({"predictions": Vec::from_iter(rows), "validation": validation, "drift": drift})
}
