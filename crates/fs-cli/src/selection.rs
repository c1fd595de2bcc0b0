//! Printing and saving a selection: the steps that `select`, `report` and the Python package share.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use fs_report::File;
use fs_select::{Answer, Panel, Toolbox};
use fs_study::Store;

use crate::output::{print, print_json, some_of};
use crate::text_file;

pub(crate) const PANEL: &str = "panel.json";
const SUMMARY: &str = "summary.json";
const ALL_FILES: [&str; 5] = [PANEL, SUMMARY, "features.csv", "predictions.csv", "report.html"];

/// The verdict, then the panel.
pub fn text(answer: &Answer) -> String {
    const SHOWN: usize = 100;
    let verdict = fs_report::verdict(answer).join("\n");
    let (size, names) = (answer.features.len(), some_of(&answer.features, SHOWN));
    format!("{verdict}\n\nPanel of {size}, classified by {}:\n{names}", answer.model)
}

pub(crate) fn show(answer: &Answer, json: bool) -> Result<()> {
    if json { print_json(&answer.without_details()) } else { print(text(answer)) }
}

/// Writes the five files of a selection into `folder`, replacing earlier ones only if `force` is set.
pub fn save(answer: &Answer, panel: &Panel, toolbox: &Toolbox, folder: &Path, force: bool) -> Result<()> {
    check_folder(folder, force)?;
    let mut files = vec![
        File { name: PANEL.to_owned(), contents: panel.to_json() },
        File { name: SUMMARY.to_owned(), contents: serde_json::to_string_pretty(answer)? + "\n" },
    ];
    files.extend(fs_report::selection_files(answer, toolbox));
    write(&files, folder)
}

/// Draws the report in `folder` again, from the summary there.
pub(crate) fn redraw(folder: &Path, toolbox: &Toolbox) -> Result<Answer> {
    let answer = text_file::open(&folder.join(SUMMARY), Answer::from_json)?;
    write(&fs_report::selection_files(&answer, toolbox), folder)?;
    Ok(answer)
}

/// Whether a selection was saved in `folder`.
pub(crate) fn is_in(folder: &Path) -> bool {
    folder.join(SUMMARY).exists()
}

/// Refuses a folder that cannot take a selection. An experiment's never can, as it has a `report.html` too.
pub(crate) fn check_folder(folder: &Path, force: bool) -> Result<()> {
    let shown = folder.display();
    ensure!(folder.is_dir() || !folder.exists(), "{shown} is a file\nhelp: name a folder");
    ensure!(
        !Store::at(folder).has_plan(),
        "{shown} holds an experiment\nhelp: give the selection a folder of its own"
    );
    match ALL_FILES.iter().find(|name| folder.join(name).exists()) {
        Some(name) if !force => {
            bail!("{shown} already holds {name}\nhelp: choose another folder, or replace it with --force")
        }
        _ => Ok(()),
    }
}

fn write(files: &[File], folder: &Path) -> Result<()> {
    let files = files.iter().map(|file| (folder.join(&file.name), &file.contents));
    fs_data::write_together(files).context("the result was not saved")
}
