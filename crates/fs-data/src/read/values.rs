//! From cells to the numbers and categories of a [`Table`].

use fs_core::Remedy;
use fs_core::wording::{listed, quoted};
use fs_formats::lists::remove_where;
use fs_formats::{Cell, Coded, Column, Grid, Lexicon, Meaning, Note};
use ndarray::{Array2, ShapeBuilder};
use rayon::prelude::*;

use super::error::ReadErrorKind::{BadValue, Unusable};
use super::error::{ReadError, Result};
use crate::{Feature, Kind, Reason, Role, Schema, Table};

/// Turns the columns that the schema makes features or covariates into a table, in place.
pub(super) fn into_table(
    mut grid: Grid,
    schema: &Schema,
    ids: Option<Vec<String>>,
    notes: &mut Vec<Note>,
) -> Result<Table> {
    let is_kept = |index: usize| matches!(schema.columns[index].role, Role::Feature | Role::Covariate);
    let kept = (0..grid.columns.len()).filter(|&index| is_kept(index));
    // Annotations are stored behind all other columns.
    let (stored, annotations): (Vec<usize>, Vec<usize>) =
        kept.partition(|&index| grid.columns[index].stored().is_some());
    remove_where(&mut grid.columns, |index| !is_kept(index));
    annotations.iter().for_each(|&index| grid.store_annotation(&schema.columns[index].name));
    let are_categories = |&index: &usize| match schema.columns[index].kind {
        Kind::Dates => {
            grid.find(&schema.columns[index].name).is_some_and(|date| grid.is_text(&grid.columns[date]))
        }
        kind => matches!(kind, Kind::Categories | Kind::Text),
    };
    let are_categories: Vec<bool> = stored.iter().chain(&annotations).map(are_categories).collect();
    settle_all(grid, &are_categories, ids, notes)
}

/// Turns all columns into a table, in place. They are all stored.
pub(super) fn settle_all(
    mut grid: Grid,
    are_categories: &[bool],
    ids: Option<Vec<String>>,
    notes: &mut Vec<Note>,
) -> Result<Table> {
    let (mut cells, n_rows) = (grid.take_cells(), grid.rows.len());
    let columns = cells.par_chunks_mut(n_rows.max(1)).zip(&grid.columns).zip(are_categories);
    let settled: Vec<_> = columns
        .map(|((cells, column), &is_category)| settle(cells, column, is_category, &grid, ids.as_deref()))
        .collect();
    let (mut features, mut given_up, mut with_limits) =
        (Vec::with_capacity(settled.len()), Vec::new(), Vec::new());
    for (column, settled) in grid.columns.into_iter().zip(settled) {
        let Settled { levels, spellings, has_limits } = settled?;
        with_limits.extend(has_limits.then(|| column.name.clone()));
        features.push(Feature { name: column.name, levels });
        given_up.extend(spellings);
    }
    notes.extend(note_on_limits(&with_limits));
    if !given_up.is_empty() {
        notes.push(
            format!(
                "merged categories that differ from another only in case or spacing: {}",
                listed(given_up)
            )
            .into(),
        );
    }
    table(features, ids, n_rows, cells)
}

/// The columns that only describe the samples, if there are any. A value that cannot be used is a gap.
pub(super) fn annotations(
    grid: &Grid,
    schema: &Schema,
    ids: impl FnOnce() -> Option<Vec<String>>,
) -> Result<Option<Table>> {
    let (mut features, mut cells) = (Vec::new(), Vec::new());
    for (column, known) in grid.columns.iter().zip(&schema.columns) {
        let is_spare =
            matches!(known.reason, Reason::Annotation | Reason::Dates) && column.stored().is_none();
        if !is_spare || matches!(known.kind, Kind::Text | Kind::Empty) {
            continue;
        }
        let mut levels = Vec::new();
        if known.kind == Kind::Numbers {
            let number = |&row: &usize| {
                grid.meaning(row, column).number().filter(|value| value.abs() <= Table::MAX_MAGNITUDE)
            };
            cells.extend(grid.rows.iter().map(|row| number(row).map_or(Cell::GAP, Cell::number)));
        } else {
            let coded = grid.coded(column).tidy().0;
            cells.extend(coded.codes.iter().map(|code| code.map_or(Cell::GAP, Cell::code)));
            levels = coded.levels;
        }
        features.push(Feature { name: column.name.clone(), levels });
    }
    (!features.is_empty()).then(|| table(features, ids(), grid.rows.len(), cells)).transpose()
}

pub(super) fn note_on_limits(columns: &[String]) -> Option<Note> {
    (!columns.is_empty()).then(|| {
        format!("read each value with a `<` or `>` as that limit itself, in {}", listed(columns)).into()
    })
}

/// A table of `cells`, which lie column after column and hold no words.
pub(super) fn table(
    features: Vec<Feature>,
    ids: Option<Vec<String>>,
    n_rows: usize,
    cells: Vec<Cell>,
) -> Result<Table> {
    let values = cells.into_iter().map(Cell::value).collect();
    let values = Array2::from_shape_vec((n_rows, features.len()).f(), values);
    Ok(Table::with_any_ids(features, ids, values.map_err(|error| Unusable.because(error.to_string()))?)?)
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
fn settle(
    cells: &mut [Cell],
    column: &Column,
    is_category: bool,
    grid: &Grid,
    ids: Option<&[String]>,
) -> Result<Settled> {
    if !is_category {
        let has_limits = !are_final(cells, &grid.lexicon) && make_numbers(cells, column, grid, ids, true)?;
        return Ok(Settled { has_limits, ..Settled::default() });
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

/// Replaces a column's words by the numbers or gaps that they stand for, and fails on any other. Tells whether some
/// were limits of detection. In training, the column `may_be_categories` instead.
pub(super) fn make_numbers(
    cells: &mut [Cell],
    column: &Column,
    grid: &Grid,
    ids: Option<&[String]>,
    may_be_categories: bool,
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
                let error =
                    unusable(&grid.lexicon.text(*cell), meaning, &column.name, &sample, may_be_categories);
                return Err(error.at(grid.line(grid.rows[row]).or(column.line)));
            }
        };
    }
    Ok(has_limits)
}

fn unusable(text: &str, meaning: Meaning, column: &str, sample: &str, may_be_categories: bool) -> ReadError {
    let as_gap = Remedy::new("correct it; or pass ").set("missing", text).text(" if it marks a gap");
    let (what, help) = match meaning {
        Meaning::Number(value) if value.is_infinite() => {
            let remedy = Remedy::new("if it is the logarithm of zero, add a small constant first; ");
            ("is infinite", remedy.set("missing", text).text(" makes it a gap"))
        }
        Meaning::Number(_) => {
            let remedy =
                format!("rescale the column to within {:e}, or leave it out with ", Table::MAX_MAGNITUDE);
            ("is out of range", Remedy::new(remedy).setting("drop"))
        }
        Meaning::Misspelt => (
            "is a different number under each decimal mark, or has another than the rest",
            Remedy::new("name the mark, with ").set("decimal", '.').text(" or ").set("decimal", ','),
        ),
        _ if text == column => ("repeats the header", "remove that row, as left by joining two files".into()),
        _ if may_be_categories => (
            "is not a number",
            as_gap.text(", or ").set("categorical", column).text(" if the column holds categories"),
        ),
        _ => ("is not a number", as_gap),
    };
    let (text, column, sample) = (quoted(text), quoted(column), quoted(sample));
    BadValue.because(format!("column {column} holds {text} for sample {sample}, which {what}")).help(help)
}
