//! The separator and the decimal mark of a text table, judged from its first rows.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::read::ReadOptions;
use crate::read::error::{ReadError, Result};
use crate::read::limits;
use crate::read::number::{self, Decimal};
use crate::read::source::Source;
use crate::read::spelling::decode;
use crate::read::text::{Dialect, Fields, line_length};
use crate::wording::quoted;

/// The sample is this much text beside comments, and a few lines more in case they are long.
const SAMPLE_BYTES: usize = 32 << 10;
const EXTRA_LINES: usize = 4;
/// Of a wide record, only so many fields are weighed.
const WEIGHED_FIELDS: usize = 200;

/// A record of the sample that is not blank.
pub(super) struct Sampled<'a> {
    pub fields: Vec<Cow<'a, [u8]>>,
    /// The bytes and lines before it, and those up to its end.
    pub start: (usize, usize),
    pub end: (usize, usize),
}

impl Sampled<'_> {
    /// The fields at both ends, where ids and labels lie, with their columns.
    pub fn weighed(&self) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
        let first = self.fields.len().min(WEIGHED_FIELDS / 2);
        let last = self.fields.len().saturating_sub(WEIGHED_FIELDS / 2).max(first);
        (0..first).chain(last..self.fields.len()).map(|column| (column, decode(&self.fields[column])))
    }

    pub fn n_numbers(&self) -> usize {
        self.weighed().filter(|(_, text)| number::is_number(text)).count()
    }

    pub fn is_comment(&self) -> bool {
        matches!(*self.fields[0], [b'#'] | [b'#', b' ' | b'#' | b'A'..=b'Z' | b'a'..=b'z', ..])
            && !self.fields[0].starts_with(b"#N/A")
    }
}

/// Buffers the sample, and gives its length.
pub(super) fn buffer_sample(source: &mut Source<'_>) -> Result<usize> {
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

pub(super) fn records(sample: &[u8], dialect: Dialect) -> Vec<Sampled<'_>> {
    let mut cursor = Fields::new(sample, dialect);
    let mut records = Vec::new();
    loop {
        let start = (cursor.position(), cursor.lines());
        let Some(fields) = cursor.record() else { return records };
        let is_cut_off = !cursor.has_ended_record();
        if is_cut_off || fields.iter().any(|field| !field.is_empty()) {
            records.push(Sampled { fields, start, end: (cursor.position(), cursor.lines()) });
        }
        if is_cut_off {
            return records;
        }
    }
}

/// The commonest number of fields above one, the larger of a tie, and how many records have it.
pub(super) fn usual_width(records: &[Sampled<'_>]) -> Option<(usize, usize)> {
    let mut counts = BTreeMap::new();
    for record in records.iter().filter(|record| record.fields.len() > 1) {
        *counts.entry(record.fields.len()).or_insert(0) += if record.is_comment() { 0 } else { 1 };
    }
    counts.into_iter().max_by_key(|&(_, count)| count).filter(|&(_, count)| count > 0)
}

/// The separator that yields the most rows of one width and the most numbers in them, and the records under it.
pub(super) fn dialect(sample: &[u8]) -> (Dialect, Vec<Sampled<'_>>) {
    // From the likeliest to occur within a field to the least, which wins a tie.
    let present = b" ,|;\t".iter().filter(|&&separator| memchr::memchr(separator, sample).is_some());
    let scored = present.filter_map(|&separator| {
        let dialect = Dialect::separated_by(separator);
        let records = records(sample, dialect);
        Some((score(&records, dialect)?, (dialect, records)))
    });
    // A single column has no separator.
    let single_column = || (Dialect::TABS, records(sample, Dialect::TABS));
    scored.max_by_key(|&(score, _)| score).map_or_else(single_column, |(_, best)| best)
}

fn score(records: &[Sampled<'_>], dialect: Dialect) -> Option<usize> {
    let (width, n_rows) = usual_width(records)?;
    let (first, last) = (records.first()?, records.last()?);
    let n_single = records.iter().filter(|record| record.fields.len() == 1 && !record.is_comment()).count();
    let is_one_column = last.fields.len() == 1 && n_single >= n_rows;
    let has_decimal_commas = dialect.separator == b','
        && width == 2
        && records.iter().all(|record| {
            record.start == first.start && record.fields.len() == 1
                || record.n_numbers() == record.fields.len()
        })
        && first.fields.len() == 1;
    if is_one_column || has_decimal_commas {
        return None;
    }
    let rows = records.iter().filter(|record| record.fields.len() == width);
    // Spaces also split numbers off prose, and thousands off numbers.
    let weight = if dialect.separator == b' ' { 1 } else { 2 };
    Some(weight * rows.map(|record| 2 + record.n_numbers()).sum::<usize>())
}

/// The decimal mark that most of the numbers in `rows` call for.
pub(super) fn decimal(
    rows: &[Sampled<'_>],
    dialect: Dialect,
    options: &ReadOptions,
    first_line: usize,
) -> Result<Decimal> {
    match options.decimal {
        Some('.') => return Ok(Decimal::Point),
        Some(',') => return Ok(Decimal::Comma),
        Some(other) => return Err(ReadError::new(format!("the decimal mark is `.` or `,`, not `{other}`"))),
        None => {}
    }
    let (mut points, mut commas) = (0, 0);
    for (_, text) in rows.iter().flat_map(Sampled::weighed).filter(|(_, text)| text.contains(['.', ','])) {
        match (number::parse(&text, Decimal::Point), number::parse(&text, Decimal::Comma)) {
            (Some(_), None) => points += 1,
            (None, Some(_)) => commas += 1,
            _ => {}
        }
    }
    if commas > points {
        return Ok(Decimal::Comma);
    }
    if points > 0 {
        return Ok(Decimal::Point);
    }
    // Where semicolons separate, points often group thousands. It matters if the column also has numbers without.
    let has_whole_number = |column: usize| {
        rows.iter()
            .filter_map(|row| row.fields.get(column))
            .any(|field| decode(field).parse::<i64>().is_ok_and(|n| n != 0))
    };
    let mut checked = std::collections::BTreeSet::new();
    for row in rows.iter().filter(|_| dialect.separator == b';') {
        let mut grouped = row.weighed().filter(|(_, text)| number::is_grouped(text, '.'));
        if let Some((_, text)) =
            grouped.find(|&(column, _)| checked.insert(column) && has_whole_number(column))
        {
            return Err(ReadError::new(format!(
                "{} may have a decimal point or a thousands separator",
                quoted(&text)
            ))
            .at(first_line + row.start.1)
            .help("name the decimal mark, with --decimal . or --decimal ,"));
        }
    }
    Ok(Decimal::Unknown)
}
