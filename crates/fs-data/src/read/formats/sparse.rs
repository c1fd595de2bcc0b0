//! Rows that list only some of their cells.

use crate::read::cell::Cell;
use crate::read::error::{ReadError, Result};
use crate::read::limits;

#[derive(Default)]
pub(super) struct SparseRows {
    /// The row, column and value of each listed cell.
    entries: Vec<(usize, usize, Cell)>,
    pub lines: Vec<usize>,
}

impl SparseRows {
    pub fn start_row(&mut self, line: usize) {
        self.lines.push(line);
    }

    pub fn push(&mut self, column: usize, cell: Cell) {
        self.entries.push((self.lines.len() - 1, column, cell));
    }

    /// All cells, row after row, with each column's default where none is listed.
    pub fn fill(&self, defaults: &[Cell], stored_bytes: u64) -> Result<Vec<Cell>> {
        limits::check_sparse(stored_bytes, self.lines.len(), defaults.len())?;
        let mut cells = defaults.repeat(self.lines.len());
        let mut last_row_of = vec![usize::MAX; defaults.len()];
        for &(row, column, cell) in &self.entries {
            if std::mem::replace(&mut last_row_of[column], row) == row {
                return Err(ReadError::new("the row lists an index twice")
                    .at(self.lines[row])
                    .help("keep one"));
            }
            cells[row * defaults.len() + column] = cell;
        }
        Ok(cells)
    }
}
