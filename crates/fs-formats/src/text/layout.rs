//! From the fields of one record to cells.

use super::body::{Body, Stop};
use super::{Dialect, Fields, Records, line_length, unclosed_quote};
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

    /// Adds the next record to `body`, unless it is blank or a comment.
    pub(super) fn parse_record(
        &self,
        records: &mut Records<'_>,
        fields: &mut Fields,
        body: &mut Body,
    ) -> Result<(), Stop> {
        let (text, (_, line), first_cell) = (records.rest(), records.passed(), body.cells.len());
        if text.is_empty() {
            return Err(Stop::AtEnd);
        }
        if self
            .terminator
            .is_some_and(|terminator| text[..line_length(text)].trim_ascii_start().starts_with(terminator))
        {
            return Err(Stop::AtTerminator);
        }
        let first_line = &text[..line_length(text)];
        let found = if self.parse_simple_line(first_line, body).is_some() {
            records.skip_line(first_line.len());
            self.width()
        } else {
            body.cells.truncate(first_cell);
            let n_lines = records.read(fields).ok_or(Stop::InQuotes)?;
            if n_lines > 1 && fields.iter().any(|field| self.holds_rows(field)) {
                return Err(Stop::AtError(unclosed_quote()));
            }
            self.parse_cells(fields, body)
        };
        let is_blank =
            found <= self.width() && body.cells[first_cell..].iter().all(|&cell| cell == Cell::GAP);
        if found == self.width() && !is_blank && !text.starts_with(b"# ") {
            body.lines.push(line);
            return Ok(());
        }
        if !is_blank {
            if !is_comment(first_line.trim_ascii(), found) {
                return Err(Stop::AtError(self.ragged(found)));
            }
            body.skipped.push(line);
        }
        body.cells.truncate(first_cell);
        Ok(())
    }

    /// Adds the cells of a line that has no quotes and fits the table; `None` for any other. A number shows where it
    /// ends, so most fields need no search for their separator.
    fn parse_simple_line(&self, line: &[u8], Body { cells, words, .. }: &mut Body) -> Option<()> {
        let Dialect::Separated(separator @ (b',' | b'\t' | b';')) = self.dialect else { return None };
        if self.decimal == Decimal::Comma || memchr::memchr(b'"', line).is_some() {
            return None;
        }
        let (&last_may_be_name, others) = self.may_hold_names.split_last()?;
        let mut rest = line;
        for &may_be_name in others {
            cells.push(match number::parse_start(rest) {
                Some((value, [next, after @ ..])) if *next == separator && !may_be_name => {
                    rest = after;
                    Cell::number(value)
                }
                _ => {
                    let (text, after) = rest.split_at(rest.iter().position(|&byte| byte == separator)?);
                    rest = &after[1..];
                    self.cell(text.trim_ascii(), may_be_name, words)
                }
            });
        }
        let mut fields = rest.split(|&byte| byte == separator).map(<[u8]>::trim_ascii);
        cells.push(self.cell(fields.next()?, last_may_be_name, words));
        fields.next().is_none_or(|extra| extra.is_empty() && fields.next().is_none()).then_some(())
    }

    #[inline(always)]
    fn cell(&self, text: &[u8], may_be_name: bool, words: &mut Words) -> Cell {
        match number::parse_plain(text, self.decimal) {
            Some(value) if !may_be_name || number::is_shortest_form(text) => Cell::number(value),
            _ => words.cell(text),
        }
    }

    /// Adds a record's cells and gives their number, not counting empty ones beyond the table's width.
    fn parse_cells(&self, fields: &Fields, Body { cells, words, .. }: &mut Body) -> usize {
        let mut texts = fields.iter();
        let n_fields = texts.len();
        let columns = self.may_hold_names.iter().zip(&mut texts);
        cells.extend(columns.map(|(&may_be_name, text)| self.cell(text, may_be_name, words)));
        let last_filled =
            texts.zip(self.width() + 1..).filter(|(text, _)| !text.is_empty() || fields.is_cut_off()).last();
        last_filled.map_or(n_fields.min(self.width()), |(_, count)| count)
    }

    /// Whether a field is really whole rows, swallowed by a stray quote.
    fn holds_rows(&self, field: &[u8]) -> bool {
        let separators = memchr::memchr_iter(self.dialect.separator(), field).count();
        line_length(field) < field.len()
            && self.width() > 2
            && separators > 0
            && separators.is_multiple_of(self.width() - 1)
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
