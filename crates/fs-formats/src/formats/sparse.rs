//! Rows that list only some of their cells.

use crate::cell::Cell;
use crate::error::{FormatError, Result};
use crate::limits;

#[derive(Default)]
pub(super) struct SparseRows {
    /// The column of each listed cell. Kept apart from the cells, it takes four bytes and not eight.
    columns: Vec<u32>,
    cells: Vec<Cell>,
    /// The index of each row's first cell.
    starts: Vec<usize>,
    pub lines: Vec<usize>,
}

impl SparseRows {
    pub fn start_row(&mut self, line: usize) {
        self.starts.push(self.cells.len());
        self.lines.push(line);
    }

    /// Lists a cell, in a column that is within the limits.
    pub fn push(&mut self, column: usize, cell: Cell) {
        self.columns.push(column as u32);
        self.cells.push(cell);
    }

    /// All cells, row after row, with each column's default where none is listed.
    pub fn fill(&self, defaults: &[Cell], stored_bytes: u64) -> Result<Vec<Cell>> {
        limits::check_sparse(stored_bytes, self.lines.len(), defaults.len())?;
        let mut cells = defaults.repeat(self.lines.len());
        let mut last_row_of = vec![usize::MAX; defaults.len()];
        for (row, &start) in self.starts.iter().enumerate() {
            let end = self.starts.get(row + 1).copied().unwrap_or(self.cells.len());
            for index in start..end {
                let column = self.columns[index] as usize;
                if std::mem::replace(&mut last_row_of[column], row) == row {
                    return Err(FormatError::malformed("the row lists an index twice")
                        .at(self.lines[row])
                        .help("keep one"));
                }
                cells[row * defaults.len() + column] = self.cells[index];
            }
        }
        Ok(cells)
    }
}

/// The index that `text` starts with, and what follows it.
pub(super) fn split_index(text: &[u8]) -> Option<(usize, &[u8])> {
    let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let append =
        |index: usize, digit: &u8| index.saturating_mul(10).saturating_add(usize::from(digit - b'0'));
    (!digits.is_empty()).then(|| (digits.iter().fold(0, append), rest))
}
