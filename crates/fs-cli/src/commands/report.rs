//! `genesift report`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use fs_files::FolderLock;
use fs_report::{ResultFolder, ResultKind};
use fs_select::Toolbox;

use crate::{selection, study};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  genesift report results")]
pub struct Report {
    /// A folder that `select`, `run` or `compare` wrote to
    dir: PathBuf,
    /// Print every table and figure as one JSON document
    #[arg(long)]
    json: bool,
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
        let _held = FolderLock::exclusive(&self.dir)?;
        study::report(&self.dir, self.json)
    }
}
