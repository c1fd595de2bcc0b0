//! R's own matrices, and the general ones of the Matrix package, dense or sparse.

use super::object::Object;
use crate::ParseOptions;
use crate::cell::Cell;
use crate::error::{FormatError, Result};
use crate::formats::variables;
use crate::grid::Grid;
use crate::limits;
use crate::number::Decimal;
use crate::words::Words;

/// The rows and columns of a matrix that can be read.
pub(super) fn shape(object: &Object) -> Option<(usize, usize)> {
    let sides = if storage(object).is_some() {
        object.attribute("Dim")
    } else {
        object.attribute("dim").filter(|_| object.length() > 0)
    };
    if let &[n_rows, n_columns] = sides?.numbers() {
        Some((n_rows as usize, n_columns as usize))
    } else {
        None
    }
}

/// The letter for the storage in a class name like `dgCMatrix`: by `C`olumns, `R`ows or `T`riplets, or `e` for dense.
fn storage(object: &Object) -> Option<u8> {
    match object.strings("class").first()?.strip_suffix("Matrix")?.as_bytes() {
        &[b'd' | b'l' | b'n', b'g', storage] => Some(storage),
        _ => None,
    }
}

/// The matrix as a grid. The given `names` of its rows and columns outrank its own.
pub(super) fn grid(
    object: &Object,
    names: [Option<Vec<String>>; 2],
    stored_bytes: u64,
    options: &ParseOptions<'_>,
) -> Result<Grid> {
    let (shape, mut cells, mut words) = (shape(object).unwrap_or_default(), Vec::new(), Words::default());
    match storage(object) {
        None => object.push_cells(&mut cells, &mut words),
        Some(b'e') => cells.extend(slot(object, "x").iter().copied().map(Cell::number)),
        Some(storage) => {
            limits::check_sparse(stored_bytes, shape.0, shape.1)?;
            cells = filled(object, storage, shape)
                .ok_or_else(|| FormatError::damaged("a sparse matrix does not fit its shape"))?;
        }
    }
    let own = |side: usize| {
        object.attribute("dimnames").or(object.attribute("Dimnames"))?.items().get(side)?.texts()
    };
    let [rows, columns] = names;
    let names = [rows.or_else(|| own(0)), columns.or_else(|| own(1))];
    variables::matrix(cells, shape, names, words.interpret(Decimal::Point, options.missing))
}

fn slot<'a>(object: &'a Object, name: &str) -> &'a [f64] {
    object.attribute(name).map_or(&[], Object::numbers)
}

/// All cells of a sparse matrix, column after column.
fn filled(object: &Object, storage: u8, (n_rows, n_columns): (usize, usize)) -> Option<Vec<Cell>> {
    let ([rows, columns, starts], values) =
        (["i", "j", "p"].map(|name| slot(object, name)), slot(object, "x"));
    let (mut cells, mut line) = (vec![Cell::number(0.0); n_rows * n_columns], 0);
    for entry in 0..rows.len().max(columns.len()) {
        // The compressed side lists where each of its lines starts.
        while storage != b'T' && *starts.get(line + 1)? as usize <= entry {
            line += 1;
        }
        let row = if storage == b'R' { line } else { *rows.get(entry)? as usize };
        let column = if storage == b'C' { line } else { *columns.get(entry)? as usize };
        let cell = (row < n_rows && column < n_columns).then(|| &mut cells[column * n_rows + row])?;
        // Repeated triplets add up, and a matrix of a pattern lists no values.
        *cell = Cell::number(cell.value() + if values.is_empty() { 1.0 } else { *values.get(entry)? });
    }
    Some(cells)
}
