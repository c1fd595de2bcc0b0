//! `genesift report`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use fs_files::FolderLock;
use fs_report::{ResultFolder, ResultKind};
use fs_select::Toolbox;

use crate::progress::during;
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
        ensure!(
            !ResultKind::Validation.is_in(&self.dir),
            "{} holds a validation\nhelp: to draw it again, repeat `genesift validate` with --force",
            self.dir.display()
        );
        ensure!(
            ResultKind::Selection.is_in(&self.dir) || ResultKind::Experiment.is_in(&self.dir),
            "{} holds no results: it has no summary.json and no plan.json\n\
             help: name a folder that `select`, `run` or `compare` wrote to",
            self.dir.display()
        );
        if ResultKind::Selection.is_in(&self.dir) {
            ensure!(
                !ResultKind::Experiment.is_in(&self.dir),
                "{} holds both a selection and an experiment, and one report would replace the other\n\
                 help: move plan.json and cells/ to a folder of their own",
                self.dir.display()
            );
            let folder = ResultFolder::claim(&self.dir, ResultKind::Selection, true)?;
            let answer = during("drawing the report", || folder.redraw_selection(toolbox))?;
            return selection::show(&answer, self.json);
        }
        let _held = FolderLock::exclusive(&self.dir)?;
        study::report(&self.dir, self.json)
    }
}
