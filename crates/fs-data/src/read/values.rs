//! From cells to the numbers and categories of a [`Table`].

use foldhash::HashSet;
use ndarray::{Array2, ShapeBuilder};
use rayon::prelude::*;

use super::error::{ReadError, Result};
use crate::{Feature, Table};
use fs_core::wording::{listed, quoted};
use fs_formats::Cell;
use fs_formats::Coded;
use fs_formats::{Column, Declared, Grid};
use fs_formats::{Lexicon, Meaning};

/// Turns the grid's remaining stored columns into a table, in place.
pub(super) fn into_table(mut grid: Grid, ids: Option<Vec<String>>) -> Result<(Table, Vec<String>)> {
    grid.columns.retain(|column| column.stored().is_some());
    let (mut cells, n_rows) = (grid.take_cells(), grid.rows.len());
    let columns = cells.par_chunks_mut(n_rows.max(1)).zip(&grid.columns);
    let settled: Vec<_> =
        columns.map(|(cells, column)| settle(cells, column, &grid, ids.as_deref())).collect();
    let (mut features, mut given_up, mut with_limits) =
        (Vec::with_capacity(settled.len()), Vec::new(), Vec::new());
    for (column, settled) in std::mem::take(&mut grid.columns).into_iter().zip(settled) {
        let Settled { levels, spellings, has_limits } = settled?;
        with_limits.extend(has_limits.then(|| column.name.clone()));
        features.push(Feature { name: column.name, levels });
        given_up.extend(spellings);
    }
    grid.notes.extend(note_on_limits(&with_limits).into_iter().map(Into::into));
    if !given_up.is_empty() {
        grid.note(format!(
            "merged categories that differ from another only in case or spacing: {}",
            listed(given_up)
        ));
    }
    Ok((table(features, ids, n_rows, cells)?, grid.notes.iter().map(ToString::to_string).collect()))
}

pub(super) fn note_on_limits(columns: &[String]) -> Option<String> {
    (!columns.is_empty())
        .then(|| format!("read each value with a `<` or `>` as that limit itself, in {}", listed(columns)))
}

/// A table of `cells`, which lie column after column and hold no words.
pub(super) fn table(
    features: Vec<Feature>,
    ids: Option<Vec<String>>,
    n_rows: usize,
    cells: Vec<Cell>,
) -> Result<Table> {
    let values = cells.into_iter().map(Cell::value).collect();
    let values = Array2::from_shape_vec((n_rows, features.len()).f(), values).map_err(ReadError::damaged)?;
    Ok(Table::with_any_ids(features, ids, values)?)
}

/// What a column turned out to hold.
#[derive(Default)]
struct Settled {
    levels: Vec<String>,
    /// Those that were merged into a level.
    spellings: Vec<String>,
    has_limits: bool,
}

/// Replaces one column's words by numbers or by codes.
fn settle(cells: &mut [Cell], column: &Column, grid: &Grid, ids: Option<&[String]>) -> Result<Settled> {
    let is_category = match column.declared {
        Declared::Categories => true,
        _ if are_final(cells, &grid.lexicon) => return Ok(Settled::default()),
        Declared::Numbers => false,
        _ => are_categories(cells, &grid.lexicon),
    };
    if !is_category {
        return Ok(Settled { has_limits: make_numbers(cells, column, grid, ids)?, ..Settled::default() });
    }
    let (coded, spellings) = Coded::of_cells(cells.iter().copied(), &grid.lexicon).tidy();
    for (cell, code) in cells.iter_mut().zip(coded.codes) {
        *cell = code.map_or(Cell::GAP, Cell::code);
    }
    Ok(Settled { levels: coded.levels, spellings, has_limits: false })
}

/// Whether there are only gaps and numbers in range, of which none can mark a gap.
fn are_final(cells: &[Cell], lexicon: &Lexicon) -> bool {
    let is_final = |cell: Cell| (cell.value().abs() <= Table::MAX_MAGNITUDE) | (cell == Cell::GAP);
    // A fold with no early exit compiles to vector code.
    let are_final = |cells: &[Cell]| fs_core::vectorized!(_ => cells.iter().fold(true, |all, &cell| all & is_final(cell)));
    !lexicon.has_missing_numbers() && cells.chunks(1024).all(are_final)
}

/// Whether the words in a column are its substance, as in stages `0`, `I`, `II` or counts `0`, `1`, `2+`,
/// rather than strays among measurements.
fn are_categories(cells: &[Cell], lexicon: &Lexicon) -> bool {
    let with = |wanted: fn(Meaning) -> bool| {
        cells.iter().copied().filter(move |&cell| wanted(lexicon.meaning(cell)))
    };
    let numbers = || with(|meaning| matches!(meaning, Meaning::Number(_) | Meaning::Misspelt));
    let words = || with(|meaning| meaning == Meaning::Text);
    if words().next().is_none() || numbers().next().is_none() {
        return words().next().is_some();
    }
    let (n_numbers, n_words) = (numbers().count(), words().count());
    let (distinct_numbers, distinct_words) =
        (numbers().collect::<HashSet<_>>().len(), words().collect::<HashSet<_>>().len());
    let are_few_codes = distinct_numbers <= 10 && 2 * distinct_numbers <= n_numbers;
    are_few_codes && n_words >= 3 && 10 * n_words >= n_numbers
        || n_words > n_numbers && distinct_words >= distinct_numbers
}

/// Replaces a column's words by the numbers or gaps that they stand for, and fails on any other. Tells
/// whether some were limits of detection.
pub(super) fn make_numbers(
    cells: &mut [Cell],
    column: &Column,
    grid: &Grid,
    ids: Option<&[String]>,
) -> Result<bool> {
    let mut has_limits = false;
    for (row, cell) in cells.iter_mut().enumerate() {
        let mut meaning = grid.lexicon.meaning(*cell);
        if meaning == Meaning::Text
            && let Some(limit) = grid.lexicon.limit(*cell)
        {
            (meaning, has_limits) = (Meaning::Number(limit), true);
        }
        *cell = match meaning {
            Meaning::Gap | Meaning::Nothing => Cell::GAP,
            Meaning::Number(value) if value.abs() <= Table::MAX_MAGNITUDE => Cell::number(value),
            meaning => {
                let sample = ids.map_or_else(|| (row + 1).to_string(), |ids| ids[row].clone());
                let error = unusable(&grid.lexicon.text(*cell), meaning, column, &sample);
                return Err(error.at(grid.line(grid.rows[row]).or(column.line)));
            }
        };
    }
    Ok(has_limits)
}

fn unusable(text: &str, meaning: Meaning, column: &Column, sample: &str) -> ReadError {
    let must_be_numbers = column.declared == Declared::Numbers;
    let (text, column, sample) = (quoted(text), quoted(&column.name), quoted(sample));
    let (what, help) = match meaning {
        Meaning::Number(value) if value.is_infinite() => (
            "is infinite",
            format!(
                "if it is the logarithm of zero, add a small constant first; --missing {text} makes it a gap"
            ),
        ),
        Meaning::Number(_) => (
            "is out of range",
            format!("rescale the column to within {:e}, or leave it out with --drop", Table::MAX_MAGNITUDE),
        ),
        Meaning::Misspelt => (
            "is a different number under each decimal mark, or has another than the rest",
            "name the mark, with --decimal . or --decimal ,".to_owned(),
        ),
        _ if text == column => {
            ("repeats the header", "remove that row, as left by joining two files".to_owned())
        }
        _ if must_be_numbers => {
            ("is not a number", format!("correct it; or pass --missing {text} if it marks a gap"))
        }
        _ => (
            "is not a number",
            format!(
                "correct it; or pass --missing {text} if it marks a gap, or --categorical {column} if the column holds categories"
            ),
        ),
    };
    ReadError::new(format!("column {column} holds {text} for sample {sample}, which {what}"))
        .help(help.replace('`', "'"))
}
