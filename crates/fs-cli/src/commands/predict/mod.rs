//! `genesift predict`.

mod validation;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use fs_data::{ReadOptions, find_name};
use fs_select::{Align, Drift, Panel, Predictions, Prognosis, Toolbox};
use serde::Serialize;
use serde_json::{Value, json};

use self::validation::Validation;
use crate::flags::ReadFlags;
use crate::output::{print, print_json, remark};
use crate::text_file;

const NOTES: &str = "\
Prints CSV: sample,predicted,p_<class>... The probabilities assume the training prevalence. A panel that
weighs the classes equally, as the default does, predicts the class with the highest p relative to its
prevalence, which need not be the highest p.

For a number it prints sample,predicted. For survival it prints sample,risk,risk_group,survival: the log
hazard ratio against the average training sample, its third of the training risks, and the probability of
having no event by the horizon.

If the file has labels, an external validation goes to stderr; --group and --positive apply to it.
Only the panel's features are read, so there is no need for --drop, --categorical or --as-feature.

Example:
  genesift predict panel/panel.json new.csv > predictions.csv";

const GROUP: &str =
    "The column that names each sample's patient [default: samples of one name are one patient]";

#[derive(clap::Args)]
#[command(after_help = NOTES, mut_arg("group", |flag| flag.help(GROUP)))]
pub struct Predict {
    /// A panel.json written by `select --out`, or its folder
    panel: PathBuf,
    /// The new samples; the panel's features are found by name
    data: PathBuf,
    /// `cohort` maps ten or more samples onto the training scale, and assumes that several classes are present;
    /// `none` takes their values as they are [default: as they are, but stop if they are plainly on another scale]
    #[arg(long, value_name = "cohort|none")]
    align: Option<Align>,
    /// For survival, the time to predict it to [default: the panel's]
    #[arg(long, value_name = "T")]
    horizon: Option<f64>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadFlags,
}

#[derive(Serialize)]
struct Document<'a> {
    predictions: Vec<Row<'a>>,
    validation: Option<Validation<'a>>,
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
        let path =
            if self.panel.is_dir() { self.panel.join(fs_report::PANEL_FILE) } else { self.panel.clone() };
        let panel = text_file::open(&path, |text| Panel::from_json(text, toolbox))?;
        let panel = match self.horizon {
            Some(horizon) => panel.with_horizon(horizon)?,
            None => panel,
        };
        let options = self.reading.options()?;
        check_column_flags(&options, &panel)?;
        let positive = options.positive.as_deref().or(panel.positive());
        let positive = positive.map(|name| class_named(name, &panel)).transpose()?;

        let new = fs_data::read_for_prediction(
            &self.data,
            &options,
            panel.features(),
            Some(panel.label()),
            panel.origin(),
        )?;
        new.notes.iter().for_each(|note| remark("note", note));
        let patients = new.groups.as_deref().unwrap_or(new.table.sample_ids());
        let predictions = panel
            .predict_aligned(&new.table, self.align.unwrap_or_default())
            .with_context(|| self.data.display().to_string())?;
        predictions.warnings.iter().for_each(|warning| remark("warning", warning));
        explain_calls(&predictions, &panel);

        let validation = Validation::new(&predictions, &new, patients, positive);
        if validation.is_none() && (options.group.is_some() || options.positive.is_some()) {
            remark(
                "note",
                "--group and --positive have no effect here: there are no labels to validate against",
            );
        }
        if self.json {
            let (drift, warnings) = (&predictions.drift, &predictions.warnings);
            return print_json(&Document { predictions: rows(&predictions), validation, drift, warnings });
        }
        validation.iter().for_each(Validation::show);
        print(fs_report::predictions_csv(&predictions))
    }
}

/// A script may pass `predict` the reading flags that it gave `select`, so those that cannot matter get only a note.
fn check_column_flags(options: &ReadOptions, panel: &Panel) -> Result<()> {
    let names = panel.features().iter().map(|feature| &feature.name);
    for name in &options.drop {
        let by_prefix = || {
            names.clone().position(|own| name.strip_suffix('*').is_some_and(|start| own.starts_with(start)))
        };
        if let Some(feature) = find_name(names.clone(), name).or_else(by_prefix) {
            bail!("cannot drop `{}`, which the panel needs", panel.features()[feature].name);
        }
    }
    let flags = [
        ("--drop", &options.drop),
        ("--categorical", &options.categorical),
        ("--as-feature", &options.as_feature),
    ];
    for (flag, _) in flags.iter().filter(|(_, columns)| !columns.is_empty()) {
        remark("note", format_args!("{flag} has no effect here: only the panel's features are read"));
    }
    Ok(())
}

fn class_named(name: &str, panel: &Panel) -> Result<usize> {
    let classes = panel.classes();
    find_name(classes, name).with_context(|| {
        format!("the panel has no class `{name}`\nhelp: its classes are {}", classes.join(", "))
    })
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
    if surprising > 0 && panel.weighs_classes_equally() {
        let note = format!(
            "for {surprising} of {all}, `predicted` is not the class with the highest p: the panel weighs the \
             classes equally, while p assumes their training prevalence"
        );
        remark("note", note);
    }
}

fn rows(predictions: &Predictions) -> Vec<Row<'_>> {
    let Predictions { samples, classes, labels, probabilities, values, prognosis, filled, .. } = predictions;
    let prediction = |sample: usize| match (prognosis, values.get(sample)) {
        (Some(Prognosis { horizon, groups, survival, .. }), risk) => {
            json!({ "risk": risk, "risk_group": groups[sample], "survival": survival[sample], "horizon": horizon })
        }
        (None, Some(number)) => json!({ "predicted": number }),
        (None, None) => {
            let probabilities: Value =
                classes.iter().cloned().zip(probabilities.row(sample).to_vec()).collect();
            json!({ "predicted": classes[labels[sample]], "probabilities": probabilities })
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
