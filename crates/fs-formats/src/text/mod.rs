//! Text as records of fields, shared by all text formats.
//!
//! A [`Body`] is read in batches. [`Records`] cuts each into fields, and a [`Layout`] turns those into cells.

mod body;
mod layout;
mod loose;
mod records;

use crate::error::{FormatError, Result};
use crate::limits;
use crate::source::Source;
use crate::spelling::decode;
pub(crate) use body::Body;
pub(crate) use layout::Layout;
pub(crate) use loose::Loose;
pub(crate) use records::{Dialect, Fields, Records};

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
            let (mut records, mut fields) = (Records::new(self.lines(), dialect), Fields::default());
            if records.read(&mut fields).is_some() {
                let (line, (n_bytes, n_lines)) = (self.line(), records.passed());
                limits::check_shape(0, fields.len())?;
                let fields = fields.iter().map(|field| decode(field).into_owned()).collect();
                self.consume(n_bytes, n_lines)?;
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

/// The length of the first line, with its LF, CR or CRLF.
pub(crate) fn line_length(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text)
        .map_or(text.len(), |at| at + 1 + usize::from(text[at..].starts_with(b"\r\n")))
}
