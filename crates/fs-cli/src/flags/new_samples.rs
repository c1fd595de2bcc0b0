//! A saved panel and the samples to give it, for `predict` and `validate`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use fs_data::{NewSamples, ReadOptions, find_name};
use fs_select::validate::Question;
use fs_select::{Align, Panel, Predictions, Toolbox};

use super::ReadFlags;
use crate::output::remark;
use crate::progress::during;
use crate::text_file;

const GROUP: &str =
    "The column that names each sample's patient [default: samples of one name are one patient]";

#[derive(clap::Args)]
#[command(mut_arg("group", |flag| flag.help(GROUP)))]
pub struct NewSampleFlags {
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
    #[command(flatten)]
    pub reading: ReadFlags,
}

pub struct Predicted {
    pub panel: Panel,
    pub new: NewSamples,
    pub predictions: Predictions,
    /// As much of a validation's as these flags tell.
    pub question: Question,
}

impl NewSampleFlags {
    /// Reads the samples, with the column that a validation is broken down `by`, and predicts them.
    pub fn predict(&self, by: Option<&str>, toolbox: &Toolbox) -> Result<Predicted> {
        let path =
            if self.panel.is_dir() { self.panel.join(fs_report::PANEL_FILE) } else { self.panel.clone() };
        let panel = text_file::open(&path, |text| Panel::from_json(text, toolbox))?;
        let panel = match self.horizon {
            Some(horizon) => panel.with_horizon(horizon)?,
            None => panel,
        };
        let options = self.reading.options()?;
        check_column_flags(&options, &panel)?;
        let (features, label) = (panel.features(), Some(panel.label()));
        let read = || fs_data::read_for_validation(&self.data, &options, features, label, panel.origin(), by);
        let new = during("reading the data", read)?;
        new.notes.iter().for_each(|note| remark("note", note));
        let predictions =
            during("predicting", || panel.predict_aligned(&new.table, self.align.unwrap_or_default()))
                .with_context(|| self.data.display().to_string())?;
        let name = self.data.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let question = Question { name, positive: options.positive, ..Question::default() };
        Ok(Predicted { panel, new, predictions, question })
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
