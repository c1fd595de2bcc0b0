//! From the fields of one record to cells.

use std::borrow::Cow;

use super::body::{Body, Stop};
use super::fields::{Dialect, Fields, line_length};
use super::scan::Scanner;
use super::unclosed_quote;
use crate::cell::Cell;
use crate::error::FormatError;
use crate::number::{self, Decimal};
use crate::words::Words;
use fs_core::wording::count;

/// What the rows of a table look like.
pub(crate) struct Layout {
    pub dialect: Dialect,
    pub decimal: Decimal,
    /// For each column, whether it may hold names, in which `007`, `1.10` and `12E3` must keep their
    /// spelling.
    pub may_hold_names: Vec<bool>,
    /// The start of a line that ends the table.
    pub terminator: Option<&'static [u8]>,
}

impl Layout {
    /// A layout of `width` columns, of which the first may hold names.
    pub fn new(dialect: Dialect, width: usize) -> Self {
        let may_hold_names = (0..width).map(|column| column == 0).collect();
        Self { dialect, decimal: Decimal::Point, may_hold_names, terminator: None }
    }

    pub(super) fn width(&self) -> usize {
        self.may_hold_names.len()
    }

    pub(super) fn scanner<'a>(&self, text: &'a [u8]) -> Scanner<'a> {
        Scanner::new(text, self.dialect, if self.decimal == Decimal::Comma { b',' } else { b'.' })
    }

    /// Adds the next record to `body`, unless it is blank or a comment.
    pub(super) fn parse_record(
        &self,
        fields: &mut Fields<'_>,
        scanner: &mut Scanner<'_>,
        body: &mut Body,
    ) -> Result<(), Stop> {
        let (text, line, first_cell) = (fields.rest(), fields.lines(), body.cells.len());
        if text.is_empty() {
            return Err(Stop::AtEnd);
        }
        if self.terminator.is_some_and(|terminator| text.starts_with(terminator)) {
            return Err(Stop::AtTerminator);
        }
        let found = self.parse_cells(fields, scanner, body)?;
        let is_blank =
            found <= self.width() && body.cells[first_cell..].iter().all(|&cell| cell == Cell::GAP);
        if found == self.width() && !is_blank && !text.starts_with(b"# ") {
            body.lines.push(line);
            return Ok(());
        }
        if !is_blank {
            if !is_comment(text[..line_length(text)].trim_ascii(), found) {
                return Err(Stop::AtError(self.ragged(found)));
            }
            body.skipped.push(line);
        }
        body.cells.truncate(first_cell);
        Ok(())
    }

    /// Adds a record's cells and gives their number, not counting empty ones beyond the table's width.
    fn parse_cells(
        &self,
        fields: &mut Fields<'_>,
        scanner: &mut Scanner<'_>,
        body: &mut Body,
    ) -> Result<usize, Stop> {
        let Body { cells, words, .. } = body;
        let first_cell = cells.len();
        while cells.len() - first_cell < self.width() {
            let columns = &self.may_hold_names[cells.len() - first_cell..];
            let end = scanner.take_plain(
                fields.position(),
                columns,
                #[inline(always)]
                |may_be_name, text, value| cells.push(self.cell(text, value, may_be_name, words)),
            );
            match end {
                Some(end) => fields.pass_field_at(end),
                None => {
                    let field = self.checked_field(fields)?;
                    cells.push(self.cell(field.trim_ascii(), None, columns[0], words));
                }
            }
            if fields.has_ended_record() {
                return Ok(cells.len() - first_cell);
            }
        }
        let (mut found, mut passed) = (self.width(), self.width());
        // Under a header with no columns, the record has not begun.
        while passed == 0 || !fields.has_ended_record() {
            passed += 1;
            if !fields.field().ok_or(Stop::InQuotes)?.is_empty() {
                found = passed;
            }
        }
        Ok(found)
    }

    /// The cell for a field, whose `value` may be known already.
    #[inline(always)]
    fn cell(&self, text: &[u8], value: Option<f64>, may_be_name: bool, words: &mut Words) -> Cell {
        match value.or_else(|| number::parse_plain(text, self.decimal)) {
            Some(value) if !may_be_name || number::is_shortest_form(text) => Cell::number(value),
            _ => words.cell(text),
        }
    }

    /// The next field, however it is written.
    fn checked_field<'a>(&self, fields: &mut Fields<'a>) -> Result<Cow<'a, [u8]>, Stop> {
        let line = fields.lines();
        let field = fields.field().ok_or(Stop::InQuotes)?;
        let spans_lines = fields.lines() > line + usize::from(fields.has_ended_record());
        if spans_lines && self.holds_rows(&field) {
            return Err(Stop::AtError(unclosed_quote()));
        }
        Ok(field)
    }

    /// Whether a field of several lines is really whole rows, swallowed by a stray quote.
    fn holds_rows(&self, field: &[u8]) -> bool {
        let separators = memchr::memchr_iter(self.dialect.separator, field).count();
        self.width() > 2 && separators > 0 && separators.is_multiple_of(self.width() - 1)
    }

    fn ragged(&self, found: usize) -> FormatError {
        let width = self.width();
        let (column, help) = if found < width {
            (
                format!("column {} is absent", found + 1),
                "keep an empty field for each missing value; if this is the last line, the file may be cut short",
            )
        } else {
            (
                format!("column {} has no heading", width + 1),
                "put quotes around a text or number that holds the separator",
            )
        };
        FormatError::malformed(format!(
            "the row has {} where the table has {width}: {column}",
            count(found, "field")
        ))
        .help(help)
    }
}

/// Whether a line of `n_fields` fields that does not fit the table is a comment or prose, and no damaged row.
fn is_comment(line: &[u8], n_fields: usize) -> bool {
    let is_one_field = n_fields == 1 && !line.iter().any(|byte| b"\t;|".contains(byte));
    let is_prose = is_one_field && (line.contains(&b' ') || line.starts_with(b"```"));
    is_prose || line.starts_with(b"#") && !line.starts_with(b"#N/A")
}
