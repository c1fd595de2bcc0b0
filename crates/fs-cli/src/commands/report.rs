//! `genesift report`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use fs_select::{Answer, Toolbox};
use fs_study::Results;

use super::{select, study};
use crate::input::read_text;
use crate::output::print_json;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  genesift report results")]
pub struct Report {
    /// A folder that `select`, `run` or `compare` wrote to
    pub(super) dir: PathBuf,
    /// Print every table and figure as one JSON document
    #[arg(long)]
    pub(super) json: bool,
}

impl Report {
    pub fn run(self, toolbox: &Toolbox) -> Result<()> {
        let summary = self.dir.join("summary.json");
        if summary.exists() && !self.dir.join("plan.json").exists() {
            let answer =
                Answer::from_json(&read_text(&summary)?).with_context(|| summary.display().to_string())?;
            select::write(&fs_report::selection_files(&answer, toolbox), &self.dir)?;
            return select::show(&answer, self.json);
        }
        let results = Results::read(&self.dir)?;
        let document = results.document();
        study::write_report(&document, &self.dir)?;
        if self.json { print_json(&document) } else { study::print_findings(&document) }?;
        study::check_complete(&results)
    }
}
