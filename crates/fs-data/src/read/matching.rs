//! Finding the features of training in a new file.

use foldhash::{HashMap, HashSet};

use super::error::ReadError;
use super::orient;
use crate::Feature;
use fs_core::wording::{count, listed, quoted};
use fs_formats::spelling;
use fs_formats::{Declared, Grid};

/// Whether a column names more of the wanted features than the header does. It then becomes the row names,
/// since a table of genes often has both ids and symbols.
pub(super) fn find_names_in_rows(grid: &mut Grid, wanted: &[Feature]) -> bool {
    let wanted: HashSet<String> = wanted.iter().map(|feature| root(&feature.name)).collect();
    let n_wanted = |keys: HashSet<String>| keys.intersection(&wanted).count();
    let in_header = n_wanted(grid.columns.iter().map(|column| root(&column.name)).collect());
    if in_header == wanted.len() {
        return false;
    }
    let in_column =
        |index: usize| n_wanted(grid.texts(&grid.columns[index]).map(|name| root(&name)).collect());
    let others = (0..grid.columns.len()).filter(|&index| grid.is_text(&grid.columns[index]));
    // The last of the best wins, which is the usual column.
    let best = others.chain(orient::name_column(grid)).max_by_key(|&index| in_column(index));
    let Some(names) = best.filter(|&index| in_column(index) > in_header) else { return false };
    for column in grid.columns.iter_mut().filter(|column| column.declared == Declared::RowNames) {
        column.declared = Declared::Nothing;
    }
    grid.columns[names].declared = Declared::RowNames;
    true
}

/// The stored column of each wanted feature: the one of its name, or else the only free one that differs from
/// it in case or spacing, or else in a version like the `.12` of `ENSG00000141510.12`.
pub(super) fn columns(grid: &mut Grid, wanted: &[Feature]) -> Vec<Option<usize>> {
    let exact: HashMap<&str, usize> = stored(grid).map(|(index, name)| (name, index)).collect();
    let mut indices: Vec<_> =
        wanted.iter().map(|feature| exact.get(feature.name.as_str()).copied()).collect();
    match_rest(grid, wanted, &mut indices, spelling::key, spelling::key);

    // Elsewhere such an ending tells genes apart, as in `Cav1.2`.
    let all_have_versions =
        10 * stored(grid).filter(|&(_, name)| unversioned(name) != name).count() > 9 * exact.len();
    let key = |name: &str, has_version: bool| {
        spelling::key(if has_version || name.starts_with("ENS") { unversioned(name) } else { name })
    };
    let example =
        match_rest(grid, wanted, &mut indices, |name| key(name, false), |name| key(name, all_have_versions));
    grid.notes.extend(
        example
            .map(|pair| format!("matched names without their versions: {pair}, and so on"))
            .into_iter()
            .map(Into::into),
    );
    indices
}

/// Gives each feature that has no column the only free one with its key, and describes the first such match.
fn match_rest(
    grid: &Grid,
    wanted: &[Feature],
    indices: &mut [Option<usize>],
    our_key: impl Fn(&str) -> String,
    their_key: impl Fn(&str) -> String,
) -> Option<String> {
    if !indices.contains(&None) {
        return None;
    }
    let claimed: HashSet<usize> = indices.iter().flatten().copied().collect();
    let mut free: HashMap<String, Option<usize>> = HashMap::default();
    for (index, name) in stored(grid).filter(|(index, _)| !claimed.contains(index)) {
        free.entry(their_key(name)).and_modify(|ambiguous| *ambiguous = None).or_insert(Some(index));
    }
    let mut first = None;
    for (index, feature) in indices.iter_mut().zip(wanted).filter(|(index, _)| index.is_none()) {
        *index = free.remove(&our_key(&feature.name)).flatten();
        first = first.or(index.map(|index| (&grid.columns[index].name, &feature.name)));
    }
    first.map(|(theirs, ours)| format!("{} is {}", quoted(theirs), quoted(ours)))
}

/// The error for features that have no column, with a near match if there is one.
pub(super) fn lacking(grid: &Grid, absent: &[&str]) -> ReadError {
    let roots: HashMap<String, &str> = stored(grid).map(|(_, name)| (root(name), name)).collect();
    let near = absent.iter().find_map(|ours| {
        Some(format!("; the file has {} for {}", quoted(roots.get(&root(ours))?), quoted(ours)))
    });
    let features = count(absent.len(), "feature");
    ReadError::new(format!("the file lacks {features} of the panel: {}", listed(absent))).help(format!(
        "features are matched by name, so name them as in the training data{}",
        near.unwrap_or_default()
    ))
}

/// The index and name of each stored column.
fn stored(grid: &Grid) -> impl Iterator<Item = (usize, &str)> {
    let columns = grid.columns.iter().enumerate().filter(|(_, column)| column.stored().is_some());
    columns.map(|(index, column)| (index, column.name.as_str()))
}

fn unversioned(name: &str) -> &str {
    let is_version = |&(stem, version): &(&str, &str)| {
        stem.starts_with(char::is_alphabetic) && version.parse::<u8>().is_ok()
    };
    name.rsplit_once('.').filter(is_version).map_or(name, |(stem, _)| stem)
}

/// What is left of a name without its version, punctuation and letter case.
fn root(name: &str) -> String {
    spelling::key(unversioned(name)).replace(|c: char| !c.is_alphanumeric(), "")
}
