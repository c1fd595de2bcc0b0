//! Which samples come from one patient.

use foldhash::HashSet;

use super::evidence::holds_repeated_records;
use super::{Guess, Naming};
use crate::read::error::{ReadError, Result};
use fs_core::wording::{count, quoted};
use fs_formats::Coded;
use fs_formats::Meaning;
use fs_formats::{Column, Grid};

/// The column that names the patients. If only its values show that, it joins the `guesses`.
pub(super) fn find(
    grid: &Grid,
    guesses: &mut Vec<Guess>,
    settled: &[usize],
    id: Option<usize>,
    classes: &Coded,
) -> Option<usize> {
    among_ids(grid, guesses, id, classes).or_else(|| {
        let index = by_values(grid, guesses, settled, classes)?;
        guesses.retain(|guess| guess.index != index);
        guesses.push(Guess { index, naming: Naming::Patient, has_repeats: true });
        Some(index)
    })
}

/// The column of ids, guessed or chosen as `id`, whose repeats or gaps show several samples of one patient.
fn among_ids(grid: &Grid, guesses: &[Guess], id: Option<usize>, classes: &Coded) -> Option<usize> {
    let is_whole = |index: usize| gaps(grid, &grid.columns[index], classes).next().is_none();
    // A second id is often filled in for some samples only.
    let is_needless = |guess: &Guess| {
        let mut peers =
            guesses.iter().filter(|other| [guess.naming, Naming::Patient].contains(&other.naming));
        grid.is_empty(&grid.columns[guess.index]) || peers.any(|peer| is_whole(peer.index))
    };
    let repeating = |naming| {
        let named = || guesses.iter().filter(move |guess| guess.naming == naming);
        let repeated = named().filter(|guess| guess.has_repeats).min_by_key(|guess| !is_whole(guess.index));
        repeated.or_else(|| named().find(|guess| !is_needless(guess))).map(|guess| guess.index)
    };
    // With no better id, a leading `Study ID` that has only a few rows to a value names patients.
    let stands_in = |&index: &usize| {
        let column = &grid.columns[index];
        guesses.iter().all(|guess| guess.naming > Naming::Patient)
            && column.stored() == Some(0)
            && grid.coded(column).levels.len() >= (grid.rows.len() / 10).max(8)
    };
    repeating(Naming::Patient)
        .or_else(|| id.filter(|&index| grid.has_repeats(&grid.columns[index]) || !is_whole(index)))
        .or_else(|| repeating(Naming::Sample))
        .or_else(|| repeating(Naming::Other).filter(stands_in))
        .or_else(|| repeating(Naming::RowNumber).filter(stands_in))
}

/// The column whose values show patients under any heading, if the user has not `settled` it.
fn by_values(grid: &Grid, guesses: &[Guess], settled: &[usize], classes: &Coded) -> Option<usize> {
    let unique = guesses.iter().filter(|guess| !guess.has_repeats).map(|guess| &guess.index);
    let closed: HashSet<&usize> = unique.chain(settled).collect();
    let mut open = (0..grid.columns.len()).filter(|index| !closed.contains(index));
    open.find(|&index| holds_repeated_records(grid, &grid.columns[index], classes))
}

/// Each row's patient. An id that is typed once holds for the rows below it; any other gap could belong to any
/// patient, and is an error.
pub fn read(grid: &mut Grid, index: usize, classes: &Coded) -> Result<Vec<String>> {
    let column = &grid.columns[index];
    let (name, n_gaps) = (quoted(&column.name), gaps(grid, column, classes).count());
    if n_gaps > 0 && !is_typed_once(&grid.coded(column)) {
        return Err(ReadError::new(format!("{name} names no patient for {}", count(n_gaps, "sample")))
            .at(gaps(grid, column, classes).next().and_then(|row| grid.line(row)))
            .help(
                "fill in the ids, so that no patient is on both sides of a split; if each sample has a \
                   patient of its own, leave the column out with --drop",
            ));
    }
    let mut patients: Vec<String> = Vec::with_capacity(grid.rows.len());
    for &row in &grid.rows {
        let above = patients.last().filter(|_| grid.meaning(row, column) == Meaning::Gap).cloned();
        patients.push(above.unwrap_or_else(|| grid.text(row, column).into_owned()));
    }
    grid.notes.extend(
        (n_gaps > 0)
            .then(|| format!("filled {} in {name} with the id above", count(n_gaps, "gap")))
            .into_iter()
            .map(Into::into),
    );
    Ok(patients)
}

/// The stored rows that have a class but no id.
fn gaps<'a>(grid: &'a Grid, column: &'a Column, classes: &'a Coded) -> impl Iterator<Item = usize> {
    let labelled = grid.rows.iter().zip(&classes.codes).filter(|(_, class)| class.is_some());
    labelled.map(|(&row, _)| row).filter(|&row| grid.meaning(row, column) == Meaning::Gap)
}

/// Whether each id heads a run of rows. A long run is rather a block of samples, such as controls, with no ids.
fn is_typed_once(ids: &Coded) -> bool {
    let longest_run = ids.codes.split(Option::is_some).map(<[_]>::len).max().unwrap_or(0);
    !ids.has_repeats() && ids.codes[0].is_some() && 4 * longest_run <= ids.codes.len()
}
