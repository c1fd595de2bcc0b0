//! The steps that `run`, `compare`, `report` and `cargo xtask reproduce` share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fs_study::document::{Claim, Document, Table, Value};
use fs_study::{Cell, Plan, Results, Shard, Store, Tally};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::output::{self, print, remark};

/// Parses `NAME=FILE`, a user's own file for one of an experiment's data sets.
pub fn named_file(text: &str) -> Result<(String, PathBuf)> {
    let (name, file) = text.split_once('=').context("write it as NAME=FILE")?;
    Ok((name.to_owned(), file.into()))
}

/// Lists `cells` with their estimated times, and returns the sum in seconds.
pub fn list_cells(cells: &[&Cell]) -> Result<f64> {
    let row = |cell: &&Cell| vec![format!("{:.2}", cell.estimated_seconds()), cell.label().to_owned()];
    print(output::table(&["seconds", "cell"], cells.iter().map(row)))?;
    Ok(cells.iter().map(|cell| cell.estimated_seconds()).sum())
}

/// Prints an estimate of `seconds` on one core, and what it comes to on all threads.
pub fn print_estimate(what: &str, seconds: f64) -> Result<()> {
    let threads = rayon::current_num_threads();
    let (alone, shared) = (duration(seconds), duration(seconds / threads as f64));
    print(format_args!("{what}: roughly {alone} on one core, or {shared} on {threads}"))
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..100.0 => format!("{:.0} s", seconds.ceil().abs()),
        ..6000.0 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}

/// Passes on which of a plan's data sets are absent or stand-ins.
pub fn warn_of_data(plan: &Plan) {
    plan.warnings().iter().for_each(|warning| remark("note", warning));
}

/// Runs the cells that `store` lacks, and says what was done.
pub fn execute(plan: &Plan, store: &Store, shard: Shard) -> Result<Tally> {
    let tally = with_progress(&plan.pending(store, shard), |finished| plan.run_into(store, shard, finished))?;
    remark("note", format_args!("{}: {} cells run, {} already stored", plan.name(), tally.run, tally.reused));
    Ok(tally)
}

/// Shows, on a terminal, how much of the estimated time of `cells` is behind.
pub(super) fn with_progress<T>(cells: &[&Cell], work: impl FnOnce(&(dyn Fn(&Cell) + Sync)) -> T) -> T {
    let microseconds = |cell: &Cell| (cell.estimated_seconds() * 1e6) as u64;
    let style =
        ProgressStyle::with_template("{bar:32} {percent}%, {elapsed} so far").expect("a valid template");
    let bar = ProgressBar::new(cells.iter().map(|cell| microseconds(cell)).sum()).with_style(style);
    bar.enable_steady_tick(std::time::Duration::from_millis(500));
    let outcome = work(&|cell| bar.inc(microseconds(cell)));
    bar.finish_and_clear();
    outcome
}

/// Writes the pages, tables and figures of `document` into `folder`.
pub fn write_report(document: &Document, folder: &Path) -> Result<()> {
    let files = fs_report::study_files(document);
    files.par_iter().try_for_each(|file| fs_data::write_whole(&folder.join(&file.name), &file.contents))?;
    remark("note", format_args!("the report is {}", folder.join("report.html").display()));
    Ok(())
}

/// Prints the first section's tables and the claims.
pub fn print_findings(document: &Document) -> Result<()> {
    print(format_args!("{} (profile {})", document.title, document.profile))?;
    document.sections.iter().take(1).flat_map(|section| &section.tables).try_for_each(print_table)?;
    if document.claims.is_empty() {
        return Ok(());
    }
    let row = |claim: &Claim| {
        let figures =
            [&claim.published, &claim.as_published, &claim.nested, &claim.shuffled].map(Value::to_string);
        let text = [claim.text.as_str(), &claim.remark].join("\n  ").trim_end().to_owned();
        figures.into_iter().chain([claim.verdict.label().to_owned(), text]).collect()
    };
    let header = ["published", "as published", "nested", "shuffled", "verdict", "claim"];
    print(format_args!("\nClaims\n{}", output::table(&header, document.claims.iter().map(row))))
}

/// Headings break at their commas, to keep the columns narrow.
pub(super) fn print_table(table: &Table) -> Result<()> {
    let header = Vec::from_iter(table.columns.iter().map(|heading| heading.replace(", ", "\n")));
    let rows = table.rows.iter().map(|row| row.iter().map(Value::to_string).collect());
    let body = output::table(&Vec::from_iter(header.iter().map(String::as_str)), rows);
    print(format_args!("\n{}\n{body}\n{}", table.title, table.caption))
}

/// Reports each failure, and is an error unless every cell has a result.
pub fn check_complete(results: &Results) -> Result<()> {
    check_failures(results.failures())?;
    let pending = results.n_pending();
    ensure!(
        pending == 0,
        "cells not yet run: {pending}\nhelp: the report leaves them out; run again to finish them"
    );
    Ok(())
}

pub(super) fn check_failures(failures: &[String]) -> Result<()> {
    failures.iter().for_each(|failure| remark("warning", failure));
    ensure!(failures.is_empty(), "not every cell succeeded; the results of the others stand");
    Ok(())
}
