//! Text as records of fields, shared by all text formats.
//!
//! A [`Body`] is read in batches, whose records a [`Layout`] turns into cells. It takes plain fields from the
//! fast [`scan`] and all others from [`Fields`].

mod block;
mod body;
mod digits;
mod fields;
mod layout;
mod scan;

use crate::error::{FormatError, Result};
use crate::limits;
use crate::source::Source;
use crate::spelling::decode;
pub(crate) use body::Body;
pub(crate) use fields::{Dialect, Fields, line_length};
pub(crate) use layout::Layout;

/// The fields of one record, and the line on which it starts.
pub(crate) struct Record {
    pub line: usize,
    pub fields: Vec<String>,
}

impl Source<'_> {
    /// The next line that is not blank, trimmed, and its number.
    pub(crate) fn next_line(&mut self) -> Result<Option<(usize, String)>> {
        while !(self.lines().is_empty() && self.is_exhausted()) {
            if self.lines().is_empty() {
                self.fill()?;
                continue;
            }
            let (number, length) = (self.line(), line_length(self.lines()));
            let text = decode(&self.lines()[..length]).into_owned();
            self.consume(length, 1)?;
            if !text.is_empty() {
                return Ok(Some((number, text)));
            }
        }
        Ok(None)
    }

    /// The next record, which may span lines.
    pub(crate) fn next_record(&mut self, dialect: Dialect) -> Result<Option<Record>> {
        loop {
            let mut cursor = Fields::new(self.lines(), dialect);
            if let Some(fields) = cursor.record() {
                let line = self.line();
                limits::check_shape(0, fields.len())?;
                let fields = fields.iter().map(|field| decode(field).into_owned()).collect();
                self.consume(cursor.position(), cursor.lines())?;
                return Ok(Some(Record { line, fields }));
            }
            if self.is_exhausted() && self.lines().is_empty() {
                return Ok(None);
            }
            self.check_unfinished_record(self.is_exhausted())?;
            self.fill()?;
        }
    }

    /// Fails if a record whose quote is open can no longer be completed.
    fn check_unfinished_record(&self, is_at_end: bool) -> Result<()> {
        if is_at_end || limits::check_line(self.lines().len()).is_err() {
            return Err(unclosed_quote().at(self.line()));
        }
        Ok(())
    }
}

fn unclosed_quote() -> FormatError {
    FormatError::malformed("a quote opens a field and does not close it")
        .help("close or remove the quote; if the file was cut short, copy it again")
}
