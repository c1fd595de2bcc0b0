//! The names of columns and of samples.

use foldhash::{HashMap, HashSet, HashSetExt};
use fs_core::Remedy;
use fs_core::wording::{count, listed, quoted};
use fs_formats::{Column, Grid, Meaning};
use rayon::prelude::*;

use super::error::ReadErrorKind::NoSuchColumn;
use super::error::Result;

/// The column that the user named in a `setting`.
pub(super) fn require(grid: &Grid, name: &str, setting: &str) -> Result<usize> {
    grid.find(name).ok_or_else(|| {
        // What the user meant is more likely an annotation or text than one of many numbers.
        let mut columns: Vec<&Column> = grid.columns.iter().collect();
        columns.sort_by_cached_key(|column| column.stored().map(|_| !grid.is_text(column)));
        let names = listed(columns.iter().map(|column| &column.name));
        let mut remedy = Remedy::new("set ").setting(setting).text(format!(" to one of {names}"));
        if name.parse::<usize>().is_ok() {
            remedy = remedy.text("; ").switch("no-header").text(" names them by number");
        }
        NoSuchColumn.because(format!("there is no column {}", quoted(name))).help(remedy)
    })
}

/// The columns to drop: the one of this name or, if it ends in `*`, those that start so.
pub(super) fn matching(grid: &Grid, pattern: &str) -> Result<Vec<usize>> {
    let start = pattern.strip_suffix('*').filter(|_| grid.find(pattern).is_none());
    let starts_so = |&index: &usize| start.is_some_and(|start| grid.columns[index].name.starts_with(start));
    let indices: Vec<usize> = (0..grid.columns.len()).filter(starts_so).collect();
    if indices.is_empty() { Ok(vec![require(grid, pattern, "drop")?]) } else { Ok(indices) }
}

/// A column's texts. A row with none is named as the row above if both are of one patient, or else by its number.
pub(super) fn of_samples(grid: &Grid, index: usize, patients: Option<&[usize]>) -> Vec<String> {
    let column = &grid.columns[index];
    let text = |&row: &usize| {
        (grid.meaning(row, column) != Meaning::Gap).then(|| grid.text(row, column).into_owned())
    };
    let texts: Vec<Option<String>> = grid.rows.par_iter().with_min_len(4096).map(text).collect();
    let mut names: Vec<String> = Vec::with_capacity(texts.len());
    for (row, text) in texts.into_iter().enumerate() {
        let above =
            || names.last().filter(|_| patients.is_some_and(|patients| patients[row - 1] == patients[row]));
        names.push(text.or_else(|| above().cloned()).unwrap_or_else(|| (row + 1).to_string()));
    }
    names
}

/// Drops columns with neither name nor value, names the other nameless ones `unnamed_<number>`, and appends `__2`,
/// `__3` and so on to a name from its second use on. If it made up any name, it gives all stored columns' own names.
pub(super) fn settle(grid: &mut Grid) -> Vec<String> {
    let has_no_value =
        |grid: &Grid, column: &Column| grid.meanings(column).all(|meaning| meaning == Meaning::Nothing);
    grid.remove_columns(|grid, column| column.name.is_empty() && has_no_value(grid, column));
    let mut renamed = number_repeats(&grid.columns);
    if !renamed.is_empty() {
        let names = listed(renamed.iter().map(|(_, name)| name));
        grid.note(format!("numbered {}: {names}", count(renamed.len(), "repeated name")));
    }
    let nameless = grid.columns.iter().enumerate().filter(|(_, column)| column.name.is_empty());
    renamed.extend(
        nameless
            .map(|(index, column)| (index, format!("unnamed_{}", column.stored().map_or(0, |at| at + 1)))),
    );
    let layout =
        grid.stored_columns().filter(|_| !renamed.is_empty()).map(|column| column.name.clone()).collect();
    for (index, name) in renamed {
        grid.columns[index].name = name;
    }
    layout
}

/// The index of each column whose name an earlier one has, and a name that no column has.
fn number_repeats(columns: &[Column]) -> Vec<(usize, String)> {
    let mut taken = HashSet::with_capacity(columns.len());
    let is_repeat = |&index: &usize| !columns[index].name.is_empty() && !taken.insert(&columns[index].name);
    let repeats: Vec<usize> = (0..columns.len()).filter(is_repeat).collect();
    let mut uses = HashMap::default();
    let mut next_name = |name| loop {
        let number = uses.entry(name).or_insert(1);
        *number += 1;
        let candidate = format!("{name}__{number}");
        if !taken.contains(&candidate) {
            return candidate;
        }
    };
    repeats.into_iter().map(|index| (index, next_name(&columns[index].name))).collect()
}
