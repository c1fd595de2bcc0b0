//! The first records of a text table, from which its separator, header and decimal mark are judged.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::error::Result;
use crate::limits;
use crate::number;
use crate::source::Source;
use crate::spelling::decode;
use crate::text::{Dialect, Fields, Records, line_length};

/// The sample is this much text beside comments, and a few lines more in case they are long.
const SAMPLE_BYTES: usize = 32 << 10;
const EXTRA_LINES: usize = 4;
/// Of a wide record, only so many fields are weighed.
const WEIGHED_FIELDS: usize = 200;

/// A record of the sample that is not blank.
pub(super) struct Sampled {
    pub fields: Fields,
    /// The bytes and lines before it, and those up to its end.
    pub start: (usize, usize),
    pub end: (usize, usize),
}

impl Sampled {
    /// The fields at both ends, where ids and labels lie, with their columns.
    pub fn weighed(&self) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
        let first = self.fields.len().min(WEIGHED_FIELDS / 2);
        let last = self.fields.len().saturating_sub(WEIGHED_FIELDS / 2).max(first);
        (0..first).chain(last..self.fields.len()).map(|column| (column, decode(&self.fields[column])))
    }

    pub fn n_numbers(&self) -> usize {
        self.weighed().filter(|(_, text)| number::is_number(text)).count()
    }

    pub fn n_filled(&self) -> usize {
        self.fields.iter().filter(|field| !field.is_empty()).count()
    }

    pub fn is_comment(&self) -> bool {
        matches!(self.fields[0], [b'#'] | [b'#', b' ' | b'#' | b'A'..=b'Z' | b'a'..=b'z', ..])
            && !self.fields[0].starts_with(b"#N/A")
    }
}

/// Buffers the sample, and gives its length.
pub(super) fn buffer(source: &mut Source<'_>) -> Result<usize> {
    let (mut length, mut counted, mut extra) = (0, 0, 0);
    while extra < EXTRA_LINES {
        let rest = &source.lines()[length..];
        if rest.is_empty() {
            if source.is_exhausted() {
                break;
            }
            limits::check_line(length)?;
            source.fill()?;
            continue;
        }
        let line = line_length(rest);
        length += line;
        counted += if rest[0] == b'#' { line / 16 + 1 } else { line };
        extra += usize::from(counted > SAMPLE_BYTES);
    }
    Ok(length)
}

pub(super) fn records(sample: &[u8], dialect: Dialect) -> Vec<Sampled> {
    let (mut cursor, mut fields, mut records) =
        (Records::new(sample, dialect), Fields::default(), Vec::new());
    while let start = cursor.passed()
        && !fields.is_cut_off()
        && cursor.read(&mut fields).is_some()
    {
        if fields.is_cut_off() || fields.iter().any(|field| !field.is_empty()) {
            records.push(Sampled { fields: fields.clone(), start, end: cursor.passed() });
        }
    }
    records
}

/// The commonest number of fields above one, the larger of a tie, and how many records have it.
pub(super) fn usual_width(records: &[Sampled]) -> Option<(usize, usize)> {
    let mut counts = BTreeMap::new();
    for record in records.iter().filter(|record| record.fields.len() > 1 && !record.is_comment()) {
        *counts.entry(record.fields.len()).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count)
}
