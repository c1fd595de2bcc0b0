//! A worksheet written out as text, so that it is read just as its CSV export would be.

use std::fmt::{self, Write};
use std::iter::repeat_n;

use calamine::Data;

use crate::error::{FormatError, Result};
use crate::limits::{self, Budget};

pub(super) struct Worksheet {
    /// Each row as tab-separated text, and the column that this reaches.
    rows: Vec<(String, usize)>,
    first_column: usize,
    last_column: usize,
    n_cells: usize,
    stored_bytes: u64,
    budget: Budget,
}

impl Worksheet {
    /// An empty sheet of a file of this size.
    pub fn new(stored_bytes: u64) -> Self {
        let budget = Budget::new(stored_bytes);
        Self { rows: Vec::new(), first_column: usize::MAX, last_column: 0, n_cells: 0, stored_bytes, budget }
    }

    pub fn n_cells(&self) -> usize {
        self.n_cells
    }

    /// Adds a cell to the right of those in its row.
    pub fn push(&mut self, row: usize, column: usize, value: &Data) -> Result<()> {
        self.first_column = self.first_column.min(column);
        self.last_column = self.last_column.max(column);
        self.n_cells += 1;
        let height = self.rows.len().max(row + 1);
        limits::check_sparse(self.stored_bytes, height, self.last_column + 1)?;
        self.rows.resize(height, (String::new(), 0));

        let (text, reached) = &mut self.rows[row];
        if !text.is_empty() && column <= *reached {
            return Err(FormatError::damaged("its cells are out of order").at(row + 1));
        }
        let before = text.len();
        text.extend(repeat_n('\t', column - *reached));
        *reached = column;
        write_cell(text, value).map_err(FormatError::damaged)?;
        self.budget.spend(text.len() - before)
    }

    /// One line for each row, without the empty columns on the left.
    pub fn into_text(self) -> String {
        let mut whole = String::new();
        for (text, reached) in self.rows {
            if !text.is_empty() {
                whole.push_str(&text[self.first_column..]);
                whole.extend(repeat_n('\t', self.last_column - reached));
            }
            whole.push('\n');
        }
        whole
    }
}

fn write_cell(text: &mut String, value: &Data) -> fmt::Result {
    match value {
        Data::String(words) | Data::DateTimeIso(words) | Data::DurationIso(words) => {
            write!(text, "\"{}\"", words.replace('"', "\"\"").replace(['\r', '\n'], " "))
        }
        Data::Int(number) => write!(text, "{number}"),
        Data::Float(number) => write!(text, "{number}"),
        Data::Bool(flag) => text.write_str(if *flag { "TRUE" } else { "FALSE" }),
        // Beyond the year 9999 it is no date.
        Data::DateTime(date) if date.is_datetime() && (1.0..3e6).contains(&date.as_f64()) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            write!(text, "{year}-{month:02}-{day:02}")
        }
        Data::DateTime(duration) => write!(text, "{}", duration.as_f64()),
        Data::Error(_) | Data::Empty => text.write_str("#N/A"),
    }
}
