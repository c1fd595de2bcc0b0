//! Columns that say who a sample is. They must never be features: rows are often sorted by class, so an id
//! predicts it well.

mod evidence;
mod heading;

use rayon::prelude::*;

use super::ReadOptions;
use super::error::Result;
use super::grid::{Column, Grid, Role};
use super::lexicon::Meaning;
use super::lists::remove_where;
use crate::wording::{count, listed, quoted};
pub(super) use evidence::{counts_rows, holds_no_measurements, naming};
pub(super) use heading::may_name_samples;

/// What a column identifies, from the best source of sample names to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    Sample,
    Patient,
    /// Something else, like a hospital; or it is free text.
    Other,
    RowNumber,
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
pub(super) fn take(grid: &mut Grid, options: &ReadOptions) -> Result<Identity> {
    let chosen =
        |name: &Option<String>, flag| name.as_deref().map(|name| grid.require(name, flag)).transpose();
    let (id, group) = (chosen(&options.id, "--id")?, chosen(&options.group, "--group")?);
    let kept = options.as_feature.iter().chain(&options.categorical).filter_map(|name| grid.find(name));
    let guesses = guess(grid, &kept.chain(id).chain(group).collect::<Vec<_>>());

    let named_by = id.or_else(|| best_names(grid, &guesses));
    let grouped_by = group.or_else(|| repeating_patients(grid, &guesses, id));
    let identity = Identity {
        ids: named_by.map(|index| texts_or_numbers(grid, &grid.columns[index], "")),
        // No id starts with a NUL, so a sample with no patient is a group of its own.
        groups: grouped_by.map(|index| texts_or_numbers(grid, &grid.columns[index], "\0")),
    };
    if let Some(index) = grouped_by.filter(|_| group.is_none()) {
        grid.notes.push(note_on_patients(grid, &grid.columns[index]));
    }
    grid.notes.extend(note_on_guesses(grid, &guesses));

    let mut is_taken = vec![false; grid.columns.len()];
    for index in guesses.iter().map(|guess| guess.index).chain(id).chain(group) {
        is_taken[index] = true;
    }
    remove_where(&mut grid.columns, |index| is_taken[index]);
    Ok(identity)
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
        let is_declared = grid.columns[guess.index].role == Role::RowNames;
        (guess.naming == Naming::RowNumber, guess.has_repeats, !is_declared, guess.naming)
    };
    let best = guesses.iter().min_by_key(faults)?;
    (best.naming != Naming::Other || !best.has_repeats).then_some(best.index)
}

/// The column of ids, guessed or chosen as `id`, whose repeats show several samples of one patient.
fn repeating_patients(grid: &Grid, guesses: &[Guess], id: Option<usize>) -> Option<usize> {
    let repeating = |naming| {
        let mut guesses = guesses.iter().filter(|guess| guess.has_repeats);
        guesses.find(|guess| guess.naming == naming).map(|guess| guess.index)
    };
    // With no better id, a leading `Study ID` that has only a few rows to a value names patients.
    let stands_in = |&index: &usize| {
        let column = &grid.columns[index];
        guesses.iter().all(|guess| guess.naming > Naming::Patient)
            && column.stored() == Some(0)
            && grid.coded(column).levels.len() >= (grid.rows.len() / 10).max(8)
    };
    repeating(Naming::Patient)
        .or_else(|| id.filter(|&index| grid.has_repeats(&grid.columns[index])))
        .or_else(|| repeating(Naming::Sample))
        .or_else(|| repeating(Naming::Other).filter(stands_in))
}

fn note_on_patients(grid: &Grid, column: &Column) -> String {
    let (name, patients) = (quoted(&column.name), count(grid.coded(column).levels.len(), "patient"));
    format!("the ids in {name} repeat, so each of its {patients} is kept whole in every split")
}

/// Names the guesses that would otherwise have been features.
fn note_on_guesses(grid: &Grid, guesses: &[Guess]) -> Option<String> {
    let columns = guesses.iter().map(|guess| &grid.columns[guess.index]);
    let withheld = columns.filter(|column| column.stored().is_some() && column.role != Role::RowNames);
    let names = listed(withheld.map(|column| &column.name));
    (!names.is_empty())
        .then(|| format!("ids, row numbers and free text are not features: {names}; --as-feature keeps one"))
}

/// A column's texts, with `prefix` and the row's number where it has none.
fn texts_or_numbers(grid: &Grid, column: &Column, prefix: &str) -> Vec<String> {
    let text = |(position, &row): (usize, &usize)| match grid.meaning(row, column) {
        Meaning::Gap => format!("{prefix}{}", position + 1),
        _ => grid.text(row, column).into_owned(),
    };
    grid.rows.par_iter().with_min_len(4096).enumerate().map(text).collect()
}
