//! Limiting selection to a list of names, or to the features that another data file has.

use std::path::Path;

use foldhash::HashSet;
use fs_core::wording::{count, listed};
use fs_formats::spelling::key;
use fs_formats::{Grid, Note};

use super::error::ReadErrorKind::Unmatched;
use super::error::Result;
use super::probes::{Probes, words_of};
use crate::Table;

/// Lets only those features of `table` be chosen that the file at `path` names, itself or through the `annotation`.
pub(super) fn restrict(table: &mut Table, path: &Path, annotation: Option<&Path>) -> Result<Note> {
    let in_file = |error: super::ReadError| error.in_file(&path.to_string_lossy());
    let mut names = names_in(&words_of(path).map_err(in_file)?);
    if let Some(annotation) = annotation {
        let probes = Probes::read(annotation, names.iter().map(String::as_str))?;
        let genes = probes.genes();
        names.extend(Vec::from_iter(names.iter().filter_map(|name| Some(genes.get(&name[..])?.to_string()))));
    }
    let keys = HashSet::from_iter(names.iter().map(|name| key(name)));
    let is_named = Vec::from_iter(table.features().iter().map(|feature| keys.contains(&key(&feature.name))));
    let n_named = is_named.iter().filter(|&&is_named| is_named).count();
    if n_named == 0 {
        let ours = listed(table.features().iter().take(3).map(|feature| &feature.name));
        let error =
            Unmatched.because(format!("this file of candidates names none of the features, such as {ours}"));
        return Err(in_file(error.help("name the features as the data do, one on each line")));
    }
    table.restrict(is_named);
    Ok(format!("{n_named} of {} are candidates for the panel", count(table.n_features(), "feature")).into())
}

/// Whatever could name a feature, whichever way the file lies: headings with values under them, and columns of words.
pub(super) fn names_in(grid: &Grid) -> Vec<String> {
    let mut names = Vec::new();
    for (index, column) in grid.columns.iter().enumerate() {
        if !grid.is_numbered && !grid.is_empty(column) {
            names.push(column.name.clone());
        }
        if index == 0 || grid.is_text(column) {
            names.extend(grid.texts(column).map(String::from));
        }
    }
    names.extend(grid.feature_facts.iter().flat_map(|fact| grid.fact_texts(fact)).map(String::from));
    names
}
