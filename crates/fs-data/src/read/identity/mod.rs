//! Columns that say who a sample is. They must never be features: rows are often sorted by class, so an id
//! predicts it well.

mod evidence;
mod heading;
pub(super) mod patients;

use crate::read::names::require;
use rayon::prelude::*;

use super::ReadOptions;
use super::error::Result;
pub(super) use evidence::{counts_rows, holds_no_measurements, naming};
use fs_core::wording::{count, listed, quoted};
use fs_formats::Coded;
use fs_formats::Meaning;
use fs_formats::lists::remove_where;
use fs_formats::{Column, Declared, Grid};
pub(super) use heading::may_name_samples;

/// What a column identifies, from the best source of sample names to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    Sample,
    Patient,
    /// Something else, like a hospital; or it is free text.
    Other,
    RowNumber,
    Date,
}

/// The samples' names and patients.
pub(super) struct Identity {
    /// `None` if nothing names them.
    pub ids: Option<Vec<String>>,
    pub groups: Option<Vec<String>>,
}

/// A column that seems to identify rather than describe.
struct Guess {
    index: usize,
    naming: Naming,
    has_repeats: bool,
}

/// Removes the columns that identify rather than describe, and draws each row's name and patient from them.
pub(super) fn take(
    grid: &mut Grid,
    options: &ReadOptions,
    classes: &Coded,
    origin: &mut crate::Origin,
) -> Result<Identity> {
    let chosen =
        |name: &Option<String>, flag| name.as_deref().map(|name| require(grid, name, flag)).transpose();
    let (id, group) = (chosen(&options.id, "--id")?, chosen(&options.group, "--group")?);
    let kept = options.as_feature.iter().chain(&options.categorical).filter_map(|name| grid.find(name));
    let settled: Vec<usize> = kept.chain(id).chain(group).collect();
    let mut guesses = guess(grid, &settled);

    let grouped_by = group.or_else(|| patients::find(grid, &mut guesses, &settled, id, classes));
    let groups = grouped_by.map(|index| patients::read(grid, index, classes)).transpose()?;
    if let Some(index) = grouped_by.filter(|_| group.is_none()) {
        grid.note(note_on_patients(grid, &grid.columns[index]));
    }
    let named_by = id.or_else(|| best_names(grid, &guesses));
    let ids = if named_by == grouped_by { groups.clone() } else { named_by.map(|index| names(grid, index)) };
    origin.id =
        named_by.or(group).filter(|_| !grid.is_numbered).map(|index| grid.columns[index].name.clone());
    grid.notes.extend(notes_on_guesses(grid, &guesses).into_iter().map(Into::into));

    let mut is_taken = vec![false; grid.columns.len()];
    for index in guesses.iter().map(|guess| guess.index).chain(id).chain(group) {
        is_taken[index] = true;
    }
    remove_where(&mut grid.columns, |index| is_taken[index]);
    Ok(Identity { ids, groups })
}

/// The names of new samples: from the column that the user chose, the one that named them in `training`, or
/// else the best.
pub(super) fn of_new_samples(
    grid: &Grid,
    options: &ReadOptions,
    training: Option<&str>,
) -> Result<Option<Vec<String>>> {
    let chosen = options.id.as_deref().map(|name| require(grid, name, "--id")).transpose()?;
    let named_by = chosen.or_else(|| grid.find(training?)).or_else(|| best_names(grid, &guess(grid, &[])));
    Ok(named_by.map(|index| names(grid, index)))
}

/// Judges all columns but those that the user has `settled`.
fn guess(grid: &Grid, settled: &[usize]) -> Vec<Guess> {
    let open = grid.columns.par_iter().enumerate().filter(|(index, _)| !settled.contains(index));
    open.filter_map(|(index, column)| {
        Some(Guess { index, naming: naming(grid, column)?, has_repeats: grid.has_repeats(column) })
    })
    .collect()
}

/// The column that names the samples best.
fn best_names(grid: &Grid, guesses: &[Guess]) -> Option<usize> {
    let faults = |guess: &&Guess| {
        let is_declared = grid.columns[guess.index].declared == Declared::RowNames;
        (guess.naming == Naming::RowNumber, guess.has_repeats, !is_declared, guess.naming)
    };
    let best = guesses.iter().filter(|guess| guess.naming != Naming::Date).min_by_key(faults)?;
    (best.naming != Naming::Other || !best.has_repeats).then_some(best.index)
}

fn note_on_patients(grid: &Grid, column: &Column) -> String {
    let (name, patients) = (quoted(&column.name), count(grid.coded(column).levels.len(), "patient"));
    format!("the ids in {name} repeat, so each of its {patients} is kept whole in every split")
}

/// Names the guesses that would otherwise have been features.
fn notes_on_guesses(grid: &Grid, guesses: &[Guess]) -> Vec<String> {
    let note = |are_dates: bool, what: &str, remedy: &str| {
        let guesses = guesses.iter().filter(|guess| (guess.naming == Naming::Date) == are_dates);
        let columns = guesses.map(|guess| &grid.columns[guess.index]);
        let withheld =
            columns.filter(|column| column.stored().is_some() && column.declared != Declared::RowNames);
        let names = listed(withheld.map(|column| &column.name));
        (!names.is_empty()).then(|| format!("{what} are not features: {names}; {remedy}"))
    };
    let ids = note(false, "ids, row numbers and free text", "--as-feature keeps one");
    let dates = note(true, "dates", "to use one, turn it into a number, such as days since diagnosis");
    ids.into_iter().chain(dates).collect()
}

/// A column's texts, with the row's number where it has none.
fn names(grid: &Grid, index: usize) -> Vec<String> {
    let column = &grid.columns[index];
    let text = |(position, &row): (usize, &usize)| match grid.meaning(row, column) {
        Meaning::Gap => (position + 1).to_string(),
        _ => grid.text(row, column).into_owned(),
    };
    grid.rows.par_iter().with_min_len(4096).enumerate().map(text).collect()
}
