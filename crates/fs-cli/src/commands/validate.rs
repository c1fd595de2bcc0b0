//! `genesift validate`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use fs_report::{ResultFolder, ResultKind};
use fs_select::Toolbox;
use fs_select::validate::Question;

use crate::flags::{NewSampleFlags, Predicted, misuse};
use crate::output::{print, print_json, remark};
use crate::progress::during;

const NOTES: &str = "\
The file needs the panel's features and the true outcomes, which are found under their training names.
Samples that were in training are recognised and left out.

Examples:
  genesift validate panel new.csv --out validation
  genesift validate panel new.csv --align cohort --by sex --prevalence 0.05 --out validation";

#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Validate {
    /// Write the report, its figures and tables, and each sample's prediction here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace an earlier validation in that folder
    #[arg(long)]
    force: bool,
    /// Score each value of this column too; a measurement is cut into thirds
    #[arg(long, value_name = "COL")]
    by: Option<String>,
    /// Give the predictive values where this share of patients has the positive class, as in 0.05
    #[arg(long, value_name = "P")]
    prevalence: Option<f64>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    samples: NewSampleFlags,
}

impl Validate {
    pub fn run(self, toolbox: &Toolbox) -> Result<()> {
        fs_select::check_share("a prevalence", self.prevalence).map_err(misuse)?;
        let claim = |out| ResultFolder::claim(out, ResultKind::Validation, self.force);
        let out = self.out.as_deref().map(claim).transpose()?;
        let Predicted { panel, new, predictions, question } =
            self.samples.predict(self.by.as_deref(), toolbox)?;
        let question = Question { by: self.by, prevalence: self.prevalence, ..question };
        let validation = during("scoring", || panel.validate(&new, &predictions, &question))?
            .ok_or_else(|| panel.no_outcomes(&new));
        let mut validation = validation.with_context(|| question.name.clone())?;
        validation.notes = new.notes.iter().map(ToString::to_string).collect();
        fs_report::validation_warnings(&validation).iter().for_each(|warning| remark("warning", warning));

        // Whichever of printing and saving fails, the other still delivers the result.
        let printed =
            if self.json { print_json(&validation) } else { print(fs_report::validation_text(&validation)) };
        if let Some(out) = out {
            during("writing the report", || out.save_validation(&validation, &predictions))
                .context("the result was not saved")?;
            remark("note", format_args!("the report is {}", out.report().display()));
        }
        printed
    }
}
