//! `genesift run`.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::{PathBuf, absolute};

use anyhow::Result;
use fs_files::FolderLock;
use fs_select::Toolbox;
use fs_study::{Choices, Experiment, Plan, Shard, Store, Submission};

use crate::output::{print, remark};
use crate::study;

const EXAMPLES: &str = "\
Examples:
  genesift run experiment.toml --out results
  genesift run experiment.toml --out results --profile full --dry-run
  genesift run experiment.toml --out results --slurm 64 --sbatch=--time=2:00:00";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// The experiment file
    experiment: PathBuf,
    /// Where results go; cells that are already there are not run again
    #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// One of the file's profiles [default: default]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Use your own file for one of the data sets; may be repeated
    #[arg(long, value_name = "NAME=FILE", value_parser = study::named_file)]
    data: Vec<(String, PathBuf)>,
    /// Run one of N parts of equal estimated cost, counted from 1, and make no report
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Submit an array of this many Slurm tasks [default: 16], and a job that makes the report
    #[arg(long, value_name = "TASKS", num_args = 0..=1, default_missing_value = "16", conflicts_with = "shard")]
    slurm: Option<NonZero<usize>>,
    /// An option for sbatch, as --sbatch=--partition=short; may be repeated
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// List the cells that remain and estimate their time; run and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Write into a folder that holds something else
    #[arg(long)]
    force: bool,
    /// Print every table and figure as one JSON document
    #[arg(long, conflicts_with_all = ["shard", "slurm", "dry_run"])]
    json: bool,
}

impl Run {
    pub fn run(self, toolbox: &Toolbox, launcher: &[OsString]) -> Result<()> {
        let choices = Choices { profile: self.profile.clone(), data: self.data.iter().cloned().collect() };
        let plan = study::plan(&Experiment::read(&self.experiment)?, &choices, toolbox)?;
        plan.reading_notes().iter().for_each(|note| remark("note", note));
        study::warn_of_data(&plan);
        let shard = self.shard.unwrap_or_default();
        let Some(out) = self.out.clone().filter(|_| !self.dry_run) else {
            let cells =
                self.out.map_or_else(|| plan.cells(shard), |out| plan.pending(&Store::at(out), shard));
            return study::print_estimate(&format!("{} cells", cells.len()), study::list_cells(&cells)?);
        };
        // The first tasks of an array may start before its submission has ended.
        let is_shared = self.shard.is_some() || self.slurm.is_some();
        let _held = if is_shared { FolderLock::shared(&out) } else { FolderLock::exclusive(&out) }?;
        let store = study::claim(&out, &plan, self.force)?;
        if let Some(tasks) = self.slurm {
            return self.submit(&plan, &store, tasks.get(), launcher);
        }
        let tally = study::execute(&plan, &store, shard)?;
        match self.shard {
            Some(_) => study::check_failures(&tally.failures),
            None => study::report(&out, self.json),
        }
    }

    fn submit(self, plan: &Plan, store: &Store, tasks: usize, launcher: &[OsString]) -> Result<()> {
        let out = absolute(store.folder())?;
        let mut task =
            [launcher, &["run".into(), absolute(&self.experiment)?.into(), flag("out", &out)]].concat();
        task.extend(self.profile.iter().map(|profile| flag("profile", profile)));
        for (name, file) in &self.data {
            task.push(flag(&format!("data={name}"), absolute(file)?));
        }
        let submission = Submission {
            name: plan.name().to_owned(),
            folder: out.join("slurm"),
            tasks: tasks.min(plan.cells(Shard::default()).len()),
            task,
            report: [launcher, &["report".into(), out.into()]].concat(),
            options: self.sbatch,
        };
        let jobs = submission.submit()?;
        let (tasks, logs) = (submission.tasks, submission.folder.display());
        print(format_args!(
            "array job {} ({tasks} tasks)\nreport job {}\nlogs in {logs}",
            jobs.array, jobs.report
        ))
    }
}

/// `--name=value` as one word, so that no value is taken for a flag.
fn flag(name: &str, value: impl Into<OsString>) -> OsString {
    OsString::from_iter([format!("--{name}=").into(), value.into()])
}
