//! `genesift report`.

use std::path::PathBuf;

use anyhow::Result;
use fs_study::Results;

use super::study;
use crate::output::print_json;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  genesift report results")]
pub struct Report {
    /// A folder that `run` or `compare` wrote to
    pub(super) dir: PathBuf,
    /// Print every table and figure as one JSON document
    #[arg(long)]
    pub(super) json: bool,
}

impl Report {
    pub fn run(self) -> Result<()> {
        let results = Results::read(&self.dir)?;
        let document = results.document();
        study::write_report(&document, &self.dir)?;
        if self.json { print_json(&document) } else { study::print_findings(&document) }?;
        study::check_complete(&results)
    }
}
