//! `genesift report`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use fs_report::{ResultFolder, ResultKind};
use fs_select::Toolbox;
use fs_study::Results;

use crate::output::print_json;
use crate::{selection, study};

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
        if ResultKind::Selection.is_in(&self.dir) {
            ensure!(
                !ResultKind::Experiment.is_in(&self.dir),
                "{} holds both a selection and an experiment, and one report would replace the other\n\
                 help: move plan.json and cells/ to a folder of their own",
                self.dir.display()
            );
            let folder = ResultFolder::claim(&self.dir, ResultKind::Selection, true)?;
            return selection::show(&folder.redraw_selection(toolbox)?, self.json);
        }
        let results = Results::read(&self.dir)?;
        let document = results.document();
        study::write_report(&document, &self.dir)?;
        if self.json { print_json(&document) } else { study::print_findings(&document) }?;
        study::check_complete(&results)
    }
}
