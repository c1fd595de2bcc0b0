//! Writing an experiment's report.

use std::path::{Component, Path};

use anyhow::{Context, Result};
use fs_study::document::Document;
use rayon::prelude::*;

use crate::output::remark;
use crate::progress::during;

/// Names the files of the last report, so that the next can tell them from the user's own.
const LIST: &str = ".report-files";

/// Writes the pages, tables and figures of `document` into `folder`, and removes those left from an earlier report.
pub fn write_report(document: &Document, folder: &Path) -> Result<()> {
    let files = during("drawing the report", || fs_report::study_files(document));
    files
        .par_iter()
        .try_for_each(|file| fs_files::write_regenerable(&folder.join(&file.name), &file.contents))?;
    let names: Vec<&str> = files.iter().map(|file| file.name.as_str()).collect();
    remove_earlier(folder, &names)?;
    fs_files::write_regenerable(&folder.join(LIST), names.join("\n"))?;
    remark("note", format_args!("the report is {}", folder.join("report.html").display()));
    Ok(())
}

fn remove_earlier(folder: &Path, current: &[&str]) -> Result<()> {
    let earlier = std::fs::read_to_string(folder.join(LIST)).unwrap_or_default();
    let is_inside =
        |name: &str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    let stale = earlier.lines().filter(|name| !current.contains(name) && is_inside(name));
    for path in stale.map(|name| folder.join(name)).filter(|path| path.is_file()) {
        std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    Ok(())
}
