//! A matrix with vectors beside it, as MATLAB and R workspaces hold a data set.

use foldhash::HashSet;

use crate::ParseOptions;
use crate::cell::Cell;
use crate::column::{Column, Declared};
use crate::error::{FormatError, Result};
use crate::grid::{Grid, Order};
use crate::lexicon::Lexicon;
use crate::lists::numbered;
use crate::lists::only;
use crate::spelling::{is_in, words};
use crate::{Note, limits};
use fs_core::wording::{listed, quoted};

/// A named vector, as text.
pub(super) struct Vector {
    pub name: String,
    pub texts: Vec<String>,
}

impl Vector {
    fn is_named_as_label(&self, options: &ParseOptions<'_>) -> bool {
        match options.label {
            Some(label) => self.name.eq_ignore_ascii_case(label),
            None => words(&self.name)
                .last()
                .is_some_and(|word| is_in("y gnd class classes label labels target", word)),
        }
    }

    /// Whether it holds words that mostly differ.
    fn holds_names(&self) -> bool {
        self.texts.iter().any(|text| text.parse::<f64>().is_err())
            && 3 * self.texts.iter().collect::<HashSet<_>>().len() > 2 * self.texts.len()
    }
}

/// Of `tables`, which are names with numbers of cells, the index of the one that the user named or the
/// largest.
pub(super) fn choose(tables: &[(&str, usize)], options: &ParseOptions<'_>) -> Result<(usize, Option<Note>)> {
    let names = listed(tables.iter().map(|(name, _)| name));
    if let Some(wanted) = options.sheet {
        let index = tables.iter().position(|(name, _)| *name == wanted).ok_or_else(|| {
            FormatError::absent(format!("there is no table {}", quoted(wanted)))
                .help(format!("the tables are {names}"))
        })?;
        return Ok((index, None));
    }
    let largest = (0..tables.len()).rev().max_by_key(|&index| tables[index].1).ok_or_else(|| {
        FormatError::absent("the file holds no table")
            .help("save a numeric matrix or, in R, a data frame or ExpressionSet")
    })?;
    let note = Note::new(
        format!("read {}, the largest of {names}", quoted(tables[largest].0)),
        super::another_sheet(),
    );
    Ok((largest, (tables.len() > 1).then_some(note)))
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

/// Finds the samples' side of the matrix by the length of a vector of classes, and annotates them with every
/// vector of that length. Features with no names take those of the first vector of names that fits them.
pub(super) fn annotate(mut grid: Grid, vectors: Vec<Vector>, options: &ParseOptions<'_>) -> Grid {
    let (height, width) = (grid.rows.len(), grid.stored_columns().count());
    let fitting = || vectors.iter().filter(|vector| [height, width].contains(&vector.texts.len()));
    let named = only(fitting().filter(|vector| vector.is_named_as_label(options)));
    let Some(label) = named.or_else(|| only(fitting().filter(|vector| !vector.holds_names()))) else {
        return name_sides(grid, &vectors);
    };
    if !grid.is_oriented && (label.texts.len() != height || height == width && options.transpose) {
        let has_words = grid.stored_columns().any(|column| grid.is_text(column));
        if named.is_none() && has_words {
            return grid;
        }
        let has_sample_names = !grid.is_numbered;
        grid = grid.turned(&[]);
        grid.columns.retain(|column| has_sample_names || column.declared != Declared::RowNames);
    }
    let label_name = named.map(|label| label.name.clone());
    let (of_samples, others): (Vec<_>, Vec<_>) =
        vectors.into_iter().partition(|vector| vector.texts.len() == grid.rows.len());
    name_columns(&mut grid, &others);
    for Vector { name, texts } in of_samples {
        let declared = if Some(&name) == label_name.as_ref() { Declared::Label } else { Declared::Nothing };
        grid.columns.push(Column::annotation(name, declared, texts));
    }
    grid.is_oriented = true;
    grid
}

/// Names the rows and the columns of a matrix with no classes, and leaves open which of them are samples.
fn name_sides(mut grid: Grid, vectors: &[Vector]) -> Grid {
    if grid.rows.len() == grid.stored_columns().count() {
        return grid;
    }
    name_columns(&mut grid, vectors);
    if !grid.columns.iter().any(|column| column.declared == Declared::RowNames)
        && let Some(Vector { name, texts }) = find_names(vectors, grid.rows.len())
    {
        grid.columns.push(Column::annotation(name, Declared::RowNames, texts.clone()));
    }
    grid
}

fn name_columns(grid: &mut Grid, vectors: &[Vector]) {
    if grid.is_numbered
        && let Some(names) = find_names(vectors, grid.stored_columns().count())
    {
        grid.columns.iter_mut().zip(&names.texts).for_each(|(column, name)| column.name.clone_from(name));
        grid.is_numbered = false;
    }
}

fn find_names(vectors: &[Vector], count: usize) -> Option<&Vector> {
    vectors.iter().find(|vector| vector.texts.len() == count && vector.holds_names())
}
