//! A distinct name for each column.

use foldhash::{HashMap, HashSet, HashSetExt};

use super::error::{ReadError, Result};
use fs_core::wording::{count, listed, quoted};
use fs_formats::Meaning;
use fs_formats::{Column, Grid};

/// Drops columns with neither name nor value, names the other nameless ones `unnamed_<number>`, and appends
/// `__2`, `__3` and so on to a name from its second use on. If any repeat, gives the names as they were.
pub(super) fn settle(grid: &mut Grid) -> Vec<String> {
    let has_no_value =
        |grid: &Grid, column: &Column| grid.meanings(column).all(|meaning| meaning == Meaning::Nothing);
    grid.remove_columns(|grid, column| column.name.is_empty() && has_no_value(grid, column));
    for column in grid.columns.iter_mut().filter(|column| column.name.is_empty()) {
        column.name = format!("unnamed_{}", column.stored().map_or(0, |index| index + 1));
    }
    let renamed = number_repeats(&grid.columns);
    let mut layout = Vec::new();
    if !renamed.is_empty() {
        let names = listed(renamed.iter().map(|(_, name)| name));
        grid.note(format!("numbered {}: {names}", count(renamed.len(), "repeated name")));
        layout = grid.stored_columns().map(|column| column.name.clone()).collect();
    }
    for (index, name) in renamed {
        grid.columns[index].name = name;
    }
    layout
}

/// The index of each column whose name an earlier one has, and a name that no column has.
fn number_repeats(columns: &[Column]) -> Vec<(usize, String)> {
    let mut taken = HashSet::with_capacity(columns.len());
    let repeats: Vec<usize> =
        (0..columns.len()).filter(|&index| !taken.insert(&columns[index].name)).collect();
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

/// The column that the user named with `flag`.
pub(super) fn require(grid: &Grid, name: &str, flag: &str) -> Result<usize> {
    grid.find(name).ok_or_else(|| {
        // What the user meant is more likely an annotation or text than one of many numbers.
        let mut columns: Vec<&Column> = grid.columns.iter().collect();
        columns.sort_by_cached_key(|column| column.stored().map(|_| !grid.is_text(column)));
        let names = listed(columns.iter().map(|column| &column.name));
        let hint = if name.parse::<usize>().is_ok() { "; --no-header names them by number" } else { "" };
        ReadError::new(format!("there is no column {} for {flag}", quoted(name)))
            .help(format!("the columns are {names}{hint}"))
    })
}
