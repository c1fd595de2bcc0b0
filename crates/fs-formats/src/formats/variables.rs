//! The choice of a table among the variables of a MATLAB or R workspace.

use crate::cell::Cell;
use crate::column::{Column, Declared};
use crate::error::{FormatError, Result};
use crate::grid::{Grid, Order};
use crate::lexicon::Lexicon;
use crate::lists::numbered;
use crate::{Note, ParseOptions, limits};
use fs_core::Remedy;
use fs_core::wording::{listed, quoted};

/// A variable that holds a table, or may.
pub(super) struct Variable<'a> {
    pub name: &'a str,
    /// Its cells or, if it cannot be read, as many as its bytes could hold.
    pub size: usize,
    /// If it cannot be read, what it is, such as `a MATLAB object`.
    pub unreadable: Option<String>,
}

/// The index of the table that the user named or else of the largest, with a note on the others. If that one
/// cannot be read, a smaller one is not read in its place: the error tells how to `export` it.
pub(super) fn choose(
    variables: &[Variable<'_>],
    options: &ParseOptions<'_>,
    export: &str,
) -> Result<(usize, Option<Note>)> {
    let readable = || variables.iter().filter(|variable| variable.unreadable.is_none());
    let names = listed(readable().map(|table| table.name));
    let index = match options.sheet {
        Some(wanted) => variables.iter().position(|variable| variable.name == wanted).ok_or_else(|| {
            FormatError::absent(format!("there is no table {}", quoted(wanted)))
                .help(format!("the tables are {names}"))
        })?,
        None => (0..variables.len())
            .rev()
            .max_by_key(|&index| variables[index].size)
            .ok_or_else(|| FormatError::absent("the file holds no table").help(export))?,
    };
    let name = quoted(variables[index].name);
    if let Some(what) = &variables[index].unreadable {
        let mut remedy = Remedy::new(export);
        if let Some(smaller) = readable().max_by_key(|table| table.size) {
            remedy = remedy.text("; or read another table, with ").set("sheet", smaller.name);
        }
        return Err(FormatError::unsupported(format!("{name} is {what}, which cannot be read")).help(remedy));
    }
    let note = Note::new(format!("read {name}, the largest of {names}"), super::another_sheet());
    Ok((index, (options.sheet.is_none() && readable().count() > 1).then_some(note)))
}

/// A grid of `cells`, which lie column after column, with the names that the matrix has.
pub(super) fn matrix(
    cells: Vec<Cell>,
    (n_rows, n_columns): (usize, usize),
    [row_names, column_names]: [Option<Vec<String>>; 2],
    lexicon: Lexicon,
) -> Result<Grid> {
    limits::check_shape(n_rows, n_columns)?;
    let fits = |names: &Option<Vec<String>>, count| names.as_ref().is_none_or(|names| names.len() == count);
    if cells.len() != n_rows * n_columns
        || cells.is_empty()
        || !fits(&row_names, n_rows)
        || !fits(&column_names, n_columns)
    {
        return Err(FormatError::damaged(format!(
            "a matrix of {n_rows} x {n_columns} does not fit its values or names"
        )));
    }
    let is_numbered = column_names.is_none();
    let mut grid =
        Grid::new(column_names.unwrap_or_else(|| numbered(n_columns)), cells, Order::ByColumns, lexicon);
    grid.is_numbered = is_numbered;
    grid.columns.extend(row_names.map(|names| Column::annotation("row names", Declared::RowNames, names)));
    Ok(grid)
}
