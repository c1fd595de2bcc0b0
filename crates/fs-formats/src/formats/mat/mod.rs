//! MATLAB files of versions 5 to 7: a numeric matrix, with vectors of classes and names beside it.

mod elements;

use super::Format;
use super::variables::{self, Variable};
use super::vectors::{self, Vector};
use crate::ParseOptions;
use crate::cell::Cell;
use crate::column::Declared;
use crate::error::{FormatError, Result};
use crate::grid::Grid;
use crate::limits::{self, Budget};
use crate::number::Decimal;
use crate::source::Source;
use crate::words::Words;
use elements::{Array, Value};
use fs_core::wording::{listed, quoted};

pub(super) const FORMAT: Format =
    Format { name: "MATLAB", has_sheets: true, recognises: |head| head.starts_with(b"MATLAB 5"), parse };

const ABOUT_OBJECTS: &str =
    "save a matrix of numbers, a table with writetable, and strings or categories as cellstr(x)";

fn parse(source: &mut Source<'_>, options: &ParseOptions<'_>) -> Result<Grid> {
    let (arrays, mut budget) = {
        let file = source.rest()?;
        let mut budget = Budget::new(file.len() as u64);
        (elements::variables(&file, &mut budget)?, budget)
    };
    let object_bytes = arrays.iter().filter(|array| array.name.is_empty()).map(|array| array.n_bytes).sum();
    let arrays = flatten(arrays);
    let objects =
        listed(arrays.iter().filter(|array| matches!(array.value, Value::Object)).map(|array| &array.name));
    // With no matrix, a vector is a single new sample.
    let has_matrix = arrays.iter().any(|array| array.is_numeric() && !array.is_vector());
    let is_table = |array: &Array| match &array.value {
        Value::Object | Value::Other => true,
        Value::Cells(cells) => !array.is_vector() || cells.iter().any(|cell| !cell.is_vector()),
        _ => array.is_numeric() && !(has_matrix && array.is_vector()),
    };
    let (mut tables, others): (Vec<_>, Vec<_>) = arrays.into_iter().partition(is_table);
    let variables: Vec<_> = tables.iter().map(|array| array.variable(object_bytes)).collect();
    let (chosen, note) = variables::choose(&variables, options, ABOUT_OBJECTS)?;
    let table = tables.swap_remove(chosen);

    let shape = table.shape;
    let cells = table.into_numbers(&mut budget)?.into_iter().map(Cell::number).collect();
    let lexicon = Words::default().interpret(Decimal::Point, options.missing);
    let grid = variables::matrix(cells, shape, [None, None], lexicon)?;
    let vectors = others.into_iter().filter_map(|array| array.into_vector(shape, &mut budget));
    let mut grid = vectors::annotate(grid, vectors.collect(), options)?;
    if grid.is_oriented {
        for column in grid.columns.iter_mut().filter(|column| column.stored().is_some()) {
            column.declared = Declared::Numbers;
        }
    }
    grid.notes.extend(note);
    if !objects.is_empty() {
        grid.note(format!("passed over {objects}, since objects cannot be read; {ABOUT_OBJECTS}"));
    }
    Ok(grid)
}

/// Puts the fields of structures in their place. An array with no name is MATLAB's own bookkeeping.
fn flatten(arrays: Vec<Array>) -> Vec<Array> {
    let mut flat = Vec::new();
    for array in arrays {
        match array.value {
            Value::Fields(fields) => flat.extend(flatten(fields)),
            _ if array.name.is_empty() => {}
            _ => flat.push(array),
        }
    }
    flat
}

impl Array {
    /// All objects of a file share `object_bytes`, so any of them may be that large.
    fn variable(&self, object_bytes: usize) -> Variable<'_> {
        let (n_values, what) = match &self.value {
            Value::Object => (object_bytes / size_of::<f64>(), Some("a MATLAB object")),
            Value::Cells(cells) => {
                (cells.iter().map(Self::n_numbers).fold(0, usize::saturating_add), Some("a cell array"))
            }
            Value::Other => {
                (self.n_bytes / size_of::<f64>(), Some("an array of structures or of many dimensions"))
            }
            _ => (self.n_numbers(), None),
        };
        Variable { name: &self.name, size: n_values, unreadable: what.map(str::to_owned) }
    }

    fn n_numbers(&self) -> usize {
        if self.is_numeric() { self.shape.0 * self.shape.1 } else { 0 }
    }

    fn is_numeric(&self) -> bool {
        matches!(self.value, Value::Numbers(_) | Value::Sparse(_) | Value::Complex)
    }

    fn is_vector(&self) -> bool {
        self.shape.0 <= 1 || self.shape.1 <= 1
    }

    /// All values, column after column.
    fn into_numbers(self, budget: &mut Budget) -> Result<Vec<f64>> {
        let (n_rows, n_columns) = self.shape;
        match self.value {
            Value::Numbers(values) => Ok(values),
            Value::Sparse(entries) => {
                limits::check_shape(n_rows, n_columns)?;
                budget.spend(n_rows * n_columns * size_of::<f64>())?;
                let mut values = vec![0.0; n_rows * n_columns];
                for (row, column, value) in entries {
                    values[column * n_rows + row] = value;
                }
                Ok(values)
            }
            _ => Err(FormatError::malformed(format!("{} holds complex numbers", quoted(&self.name)))
                .help("save their real parts or magnitudes")),
        }
    }

    /// The array as a list of texts, if it could describe a side of a `matrix` of this shape.
    fn into_vector(mut self, matrix: (usize, usize), budget: &mut Budget) -> Option<Vector> {
        let name = std::mem::take(&mut self.name);
        let fits = [matrix.0, matrix.1].contains(&(self.shape.0 * self.shape.1)) && self.is_vector();
        let texts = match self.value {
            Value::Texts(rows) => rows,
            _ if !fits => return None,
            Value::Cells(cells) => cells.into_iter().map(Self::into_text).collect::<Option<_>>()?,
            _ => self.into_numbers(budget).ok()?.iter().map(f64::to_string).collect(),
        };
        Some(Vector { name, texts, ..Vector::default() })
    }

    /// The one text or number in a cell.
    fn into_text(self) -> Option<String> {
        match self.value {
            _ if self.shape.0 * self.shape.1 == 0 => Some(String::new()),
            Value::Texts(mut rows) if rows.len() == 1 => rows.pop(),
            Value::Numbers(values) if values.len() == 1 => Some(values[0].to_string()),
            Value::Cells(mut cells) if cells.len() == 1 => cells.pop()?.into_text(),
            _ => None,
        }
    }
}
