//! Cells that are merged down several rows. The file has their value in the first row only, but it holds for
//! all. Cells merged across are titles and footnotes, and are left alone.

use std::collections::BTreeMap;

use calamine::{Data, Dimensions};

use super::worksheet::Worksheet;
use crate::error::Result;

/// A row and a column.
type Position = (u32, u32);

/// A worksheet that is being filled in reading order.
pub(super) struct Unmerger {
    sheet: Worksheet,
    /// The last row of each merged range, by its first cell.
    last_rows: BTreeMap<Position, u32>,
    /// The next cell of each range that has begun, with its value and last row.
    due: BTreeMap<Position, (Data, u32)>,
}

impl Unmerger {
    pub fn new(sheet: Worksheet, ranges: &[Dimensions]) -> Self {
        let last_rows = ranges.iter().map(|range| (range.start, range.end.0)).collect();
        Self { sheet, last_rows, due: BTreeMap::new() }
    }

    pub fn push(&mut self, position: Position, value: Data) -> Result<()> {
        let is_covered = self.catch_up(position)?;
        if is_covered || value == Data::Empty {
            return Ok(());
        }
        self.place(position, value, self.last_rows.get(&position).copied().unwrap_or(0))
    }

    pub fn finish(mut self) -> Result<Worksheet> {
        self.catch_up((u32::MAX, u32::MAX))?;
        Ok(self.sheet)
    }

    /// Writes the cells that are due up to `position`, and tells whether that is one of them.
    fn catch_up(&mut self, position: Position) -> Result<bool> {
        let mut is_covered = false;
        while let Some(next) = self.due.first_entry().filter(|next| *next.key() <= position) {
            let (at, (value, last_row)) = next.remove_entry();
            is_covered = at == position;
            self.place(at, value, last_row)?;
        }
        Ok(is_covered)
    }

    fn place(&mut self, (row, column): Position, value: Data, last_row: u32) -> Result<()> {
        self.sheet.push(row as usize, column as usize, &value)?;
        if row < last_row {
            self.due.insert((row + 1, column), (value, last_row));
        }
        Ok(())
    }
}
