//! Formulas whose results a workbook does not hold, because a script wrote it and no spreadsheet computed them.

use std::collections::BTreeMap;

use calamine::Data;

use crate::error::{FormatError, Result};

/// What is known about the formulas of one worksheet.
pub(super) struct Formulas {
    /// What the writer may have stored in place of each result.
    placeholder: Option<Data>,
    /// For each column with formulas, the first one's row, and whether any has another result than that.
    columns: BTreeMap<u32, (u32, bool)>,
    first_without_result: Option<u32>,
}

impl Formulas {
    pub fn new(placeholder: Option<Data>) -> Self {
        Self { placeholder, columns: BTreeMap::new(), first_without_result: None }
    }

    pub fn add(&mut self, (row, column): (u32, u32), result: &Data) {
        if *result == Data::Empty {
            self.first_without_result.get_or_insert(row);
        }
        self.columns.entry(column).or_insert((row, false)).1 |= Some(result) != self.placeholder.as_ref();
    }

    /// Fails on a formula with no result, and on a column whose formulas all hold the placeholder.
    pub fn check(&self) -> Result<()> {
        let uncomputed = self.columns.values().filter(|(_, is_computed)| !is_computed).map(|&(row, _)| row);
        let Some(row) = uncomputed.chain(self.first_without_result).min() else { return Ok(()) };
        Err(FormatError::absent("a formula was never computed, as when a script wrote the workbook")
            .at(row as usize + 1)
            .help("open the workbook in a spreadsheet program, recalculate it and save it"))
    }
}
