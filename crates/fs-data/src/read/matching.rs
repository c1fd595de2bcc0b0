//! Finding the features of training in a new file.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use fs_core::Remedy;
use fs_core::wording::{count, listed, quoted};
use fs_formats::{Column, Declared, Grid, spelling};

use super::error::ReadError;
use super::error::ReadErrorKind::NoSuchColumn;
use super::layout::MOST_FACTS;
use crate::{Feature, Orientation, Schema};

/// The features that a panel wants, and the schema by which they were first read.
pub(super) struct Wanted<'a> {
    roots: HashSet<String>,
    training: &'a Schema,
}

impl<'a> Wanted<'a> {
    pub fn new(features: &[Feature], training: &'a Schema) -> Self {
        Self { roots: features.iter().map(|feature| root(&feature.name)).collect(), training }
    }

    /// Whether a column names more of them than the header does. Where both name as many, as when features and
    /// samples are numbered, the file is laid out as that of training was.
    pub fn are_in_rows(&self, grid: &Grid) -> bool {
        let were_in_rows = self.training.orientation == Orientation::FeaturesInRows;
        let in_header = self.count_in(grid.columns.iter().map(|column| &column.name));
        if in_header == self.roots.len() && !were_in_rows {
            return false;
        }
        let may_name = |&(index, column): &(usize, &Column)| {
            index == 0
                || column.declared == Declared::RowNames
                || self.named_them(column)
                || grid.is_text(column)
        };
        let columns = grid.columns.iter().enumerate().filter(may_name).take(MOST_FACTS);
        let in_column = columns.map(|(_, column)| self.count_in(grid.texts(column))).max().unwrap_or(0);
        in_column > in_header || in_column == in_header && in_column > 0 && were_in_rows
    }

    /// How fit one of a turned grid's facts is to name the features: by how many it names, and then by whether it
    /// named them in training. A table of genes often has both ids and symbols.
    pub fn merit(&self, grid: &Grid, fact: &Column) -> usize {
        2 * self.count_in(grid.fact_texts(fact)) + usize::from(self.named_them(fact))
    }

    fn named_them(&self, column: &Column) -> bool {
        self.training.feature_id.as_ref() == Some(&column.name)
    }

    fn count_in(&self, names: impl Iterator<Item = impl AsRef<str>>) -> usize {
        names.filter_map(|name| self.roots.get(&root(name.as_ref()))).collect::<HashSet<_>>().len()
    }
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
pub(super) fn lacking(grid: &Grid, absent: &[&str], file: &Path) -> ReadError {
    let roots: HashMap<String, &str> = stored(grid).map(|(_, name)| (root(name), name)).collect();
    let near = absent.iter().find_map(|ours| {
        Some(format!("; the file has {} for {}", quoted(roots.get(&root(ours))?), quoted(ours)))
    });
    let features = count(absent.len(), "feature");
    let by_name = format!(
        "features are matched by name, so name them as in the training data{}",
        near.unwrap_or_default()
    );
    let remedy = Remedy::new(format!("{by_name}. If this file did not measure them, select again with "))
        .set("candidates", file.display())
        .text("; if it names probes, pass ")
        .setting("annotation");
    NoSuchColumn.because(format!("the file lacks {features} of the panel: {}", listed(absent))).help(remedy)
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
