//! The steps that `run`, `compare`, `report` and `cargo xtask reproduce` share.

mod estimate;
mod files;
mod findings;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
pub use estimate::{list_cells, print_estimate};
pub use files::write_report;
pub(crate) use findings::print_rankings;
pub use findings::{print_findings, print_overview};
use fs_select::Toolbox;
use fs_study::document::Document;
use fs_study::{Cell, Choices, Experiment, Plan, Results, Shard, Store, Tally};

use crate::output::{print_json, remark};
use crate::progress::{during, showing};

/// Parses `NAME=FILE`, a user's own file for one of an experiment's data sets.
pub fn named_file(text: &str) -> Result<(String, PathBuf)> {
    let (name, file) = text.split_once('=').context("write it as NAME=FILE")?;
    Ok((name.to_owned(), file.into()))
}

/// Reads an experiment's data and resolves it into cells, as [`Plan::new`] does.
pub fn plan(experiment: &Experiment, choices: &Choices, toolbox: &Toolbox) -> Result<Plan> {
    Ok(during("reading the data", || Plan::new(experiment, choices, toolbox))?)
}

/// The results that are stored in `folder`, and what they show.
pub fn sum_up(folder: &Path) -> Result<(Results, Document)> {
    during("summing up the results", || {
        let results = Results::read(folder)?;
        let document = results.document();
        Ok((results, document))
    })
}

/// Passes on which of a plan's data sets are absent or stand-ins.
pub fn warn_of_data(plan: &Plan) {
    plan.warnings().iter().for_each(|warning| remark("note", warning));
}

/// Claims `folder` for `plan`, as [`Store::create`] does; but never a selection's, which has a `report.html` too.
/// The caller holds the folder with a [`FolderLock`](fs_files::FolderLock).
pub fn claim(folder: &Path, plan: &Plan, force: bool) -> Result<Store> {
    fs_report::ResultKind::Experiment.check_alone_in(folder)?;
    Ok(Store::create(folder, plan, force)?)
}

/// Writes the report of the results in `folder`, which the caller holds, and prints its findings.
pub(crate) fn report(folder: &Path, json: bool) -> Result<()> {
    let (results, document) = sum_up(folder)?;
    write_report(&document, folder)?;
    if json { print_json(&document) } else { print_findings(&document) }?;
    check_complete(&results)
}

/// Runs the cells that `store` lacks, and says what was done.
pub fn execute(plan: &Plan, store: &Store, shard: Shard) -> Result<Tally> {
    let tally = with_progress(&plan.pending(store, shard), |finished| plan.run_into(store, shard, finished))?;
    remark("note", format_args!("{}: {} cells run, {} already stored", plan.name(), tally.run, tally.reused));
    Ok(tally)
}

/// Shows, on a terminal, how much of the estimated time of `cells` is behind.
pub(crate) fn with_progress<T>(cells: &[&Cell], work: impl FnOnce(&(dyn Fn(&Cell) + Sync)) -> T) -> T {
    let microseconds = |cell: &Cell| (cell.estimated_seconds() * 1e6) as u64;
    showing("{bar:32} {percent}%", |bar| {
        bar.set_length(cells.iter().map(|cell| microseconds(cell)).sum());
        work(&|cell| bar.inc(microseconds(cell)))
    })
}

/// Reports each failure, and is an error unless every cell has a result.
pub fn check_complete(results: &Results) -> Result<()> {
    check_failures(results.failures())?;
    let pending = results.n_pending();
    ensure!(
        pending == 0,
        "cells not yet run, or damaged: {pending}\nhelp: the report leaves them out; run again to finish them"
    );
    Ok(())
}

pub(crate) fn check_failures(failures: &[String]) -> Result<()> {
    failures.iter().for_each(|failure| remark("warning", failure));
    ensure!(failures.is_empty(), "not every cell succeeded; the results of the others stand");
    Ok(())
}
