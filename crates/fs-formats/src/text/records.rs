//! Text cut into records of fields, by the `csv-core` tokenizer wherever it is CSV with quotes.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

use super::line_length;
use super::loose::Loose;
use crate::limits::MAX_COLUMNS;

/// How fields are separated and quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// CSV and its kin, with this separator.
    Separated(u8),
    /// Runs of spaces and tabs, as R's `write.table` leaves them.
    Blanks,
    /// Commas or blanks. Single quotes work too, a backslash escapes, and `%` starts a comment.
    Arff,
}

impl Dialect {
    pub const TABS: Self = Self::Separated(b'\t');

    pub fn separated_by(separator: u8) -> Self {
        if separator == b' ' { Self::Blanks } else { Self::Separated(separator) }
    }

    pub fn separator(self) -> u8 {
        match self {
            Self::Separated(separator) => separator,
            Self::Blanks => b' ',
            Self::Arff => b',',
        }
    }
}

/// The fields of one record, in buffers that serve for the next one too.
#[derive(Clone, Default)]
pub(crate) struct Fields {
    bytes: Vec<u8>,
    /// Where each of the first `count` fields ends.
    ends: Vec<usize>,
    count: usize,
    /// The bytes between two fields.
    spacing: usize,
}

impl Fields {
    /// Each field without its quotes and padding.
    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        let mut start = 0;
        self.ends[..self.count]
            .iter()
            .map(move |&end| self.bytes[std::mem::replace(&mut start, end + self.spacing)..end].trim_ascii())
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn get(&self, index: usize) -> Option<&[u8]> {
        (index < self.count).then(|| &self[index])
    }

    /// Takes a line that has no quotes. The tokenizer would pass over a blank one without counting it.
    fn split(&mut self, line: &[u8], separator: u8) -> usize {
        line.clone_into(&mut self.bytes);
        self.ends.clear();
        self.ends.extend(memchr::memchr_iter(separator, line).take(MAX_COLUMNS));
        self.ends.push(line.len());
        (self.count, self.spacing) = (self.ends.len(), 1);
        line.len()
    }

    /// Whether the record was cut off for having too many fields.
    pub fn is_cut_off(&self) -> bool {
        self.count > MAX_COLUMNS
    }
}

impl std::ops::Index<usize> for Fields {
    type Output = [u8];

    fn index(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before] + self.spacing);
        self.bytes[start..self.ends[index]].trim_ascii()
    }
}

/// A cursor over the records of a text.
pub(crate) struct Records<'a> {
    text: &'a [u8],
    dialect: Dialect,
    position: usize,
    lines: usize,
    csv: Option<Reader>,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a [u8], dialect: Dialect) -> Self {
        Self { text, dialect, position: 0, lines: 0, csv: None }
    }

    /// The numbers of bytes and lines passed.
    pub fn passed(&self) -> (usize, usize) {
        (self.position, self.lines)
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.position..]
    }

    /// Passes a line of this `length` that was read by other means.
    pub fn skip_line(&mut self, length: usize) {
        (self.position, self.lines) = (self.position + length, self.lines + 1);
    }

    /// Reads the next record into `fields`, and gives its number of lines. `None` at the end of the text, or if
    /// a quote is still open there.
    pub fn read(&mut self, fields: &mut Fields) -> Option<usize> {
        let rest = self.rest();
        let line = rest.first().map(|_| &rest[..line_length(rest)])?;
        let mut length = match self.dialect {
            Dialect::Separated(separator) if memchr::memchr(b'"', line).is_none() => {
                fields.split(line, separator)
            }
            Dialect::Separated(separator) if is_csv(line, separator) => self.read_csv(separator, fields)?,
            _ => self.read_loose(fields)?,
        };
        length += usize::from(rest[length - 1..].starts_with(b"\r\n"));
        let n_lines = if length <= line.len() { 1 } else { count_lines(&rest[..length]) };
        (self.position, self.lines) = (self.position + length, self.lines + n_lines);
        Some(n_lines)
    }

    fn read_csv(&mut self, separator: u8, fields: &mut Fields) -> Option<usize> {
        const LEAST_ROOM: usize = 256;
        let text = self.rest();
        let reader = self.csv.get_or_insert_with(|| ReaderBuilder::new().delimiter(separator).build());
        let (mut length, mut n_bytes) = (0, 0);
        (fields.count, fields.spacing) = (0, 0);
        // A line end after the text completes its last record, unless that is within quotes.
        while length <= text.len() && !fields.is_cut_off() {
            let input = if length < text.len() { &text[length..] } else { b"\n" };
            let (result, read, written, ended) =
                reader.read_record(input, &mut fields.bytes[n_bytes..], &mut fields.ends[fields.count..]);
            (length, n_bytes, fields.count) = (length + read, n_bytes + written, fields.count + ended);
            match result {
                ReadRecordResult::Record | ReadRecordResult::End => return Some(length.min(text.len())),
                ReadRecordResult::OutputFull => fields.bytes.resize(2 * n_bytes + LEAST_ROOM, 0),
                ReadRecordResult::OutputEndsFull => fields.ends.resize(2 * fields.count + LEAST_ROOM, 0),
                ReadRecordResult::InputEmpty => {}
            }
        }
        reader.reset();
        fields.is_cut_off().then_some(length.min(text.len()))
    }

    fn read_loose(&self, fields: &mut Fields) -> Option<usize> {
        let mut cursor = Loose::new(self.rest(), self.dialect);
        fields.bytes.clear();
        fields.ends.clear();
        (fields.count, fields.spacing) = (0, 0);
        while !cursor.has_ended_record() && !fields.is_cut_off() {
            fields.bytes.extend_from_slice(&cursor.field()?);
            fields.ends.push(fields.bytes.len());
            fields.count += 1;
        }
        Some(self.rest().len() - cursor.rest().len())
    }
}

/// Whether the tokenizer reads a line as it is meant. It takes neither `a, "b"` nor R's `"5\" tube"` for quoted.
fn is_csv(line: &[u8], separator: u8) -> bool {
    let is_odd = |before: u8| before != separator && b" \t\\".contains(&before);
    !memchr::memchr_iter(b'"', &line[1..]).any(|before| is_odd(line[before]))
}

fn count_lines(mut text: &[u8]) -> usize {
    std::iter::from_fn(|| text.split_off(..line_length(text)).filter(|line| !line.is_empty())).count()
}
