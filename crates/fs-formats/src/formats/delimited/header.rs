//! Which of a file's first rows names the columns, if any does.

use std::borrow::Cow;
use std::cmp::Reverse;

use foldhash::{HashSet, HashSetExt};

use super::sample::{Sampled, usual_width};
use crate::ParseOptions;
use crate::number;
use crate::spelling::decode;

pub(super) struct Header {
    /// One name for each column, or `None` if the table starts with data.
    pub names: Option<Vec<String>>,
    pub width: usize,
    /// The number of records above the table.
    pub titles: usize,
    /// The index of the record after the header.
    pub first_row: usize,
    /// The header is one field short, as R writes it.
    pub omits_row_names: bool,
}

impl Header {
    /// Finds the header among the first records of a file. `None` if there are no records.
    pub fn find(records: &[Sampled], options: &ParseOptions<'_>) -> Option<Self> {
        let width = usual_width(records).map_or(1, |(width, _)| width);
        // TCGA's clinical tables have a second header, and then a row that gives each column's data element.
        let elements = records.iter().take(3).position(|record| record.fields[0].starts_with(b"CDE_ID:"));
        let top = if elements.is_some() { 0 } else { top_row(records, width, options.no_header)? };
        let first_row = elements.unwrap_or(top) + 1;
        let below = &records[first_row..];
        if options.no_header || elements.is_none() && is_data(&records[top], below, options) {
            let width = filled_width(&records[top..], width).max(1);
            return Some(Self { names: None, width, titles: top, first_row: top, omits_row_names: false });
        }
        let filled = filled_width(below, width);
        let mut names: Vec<String> =
            records[top].fields.iter().map(|name| decode(name).into_owned()).collect();
        if names.len() == filled + 1 && names[0] == "#" {
            names.remove(0);
        }
        let omits_row_names = names.len() + 1 == filled;
        if omits_row_names {
            names.insert(0, String::new());
        }
        while names.len() > width && names.last().is_some_and(String::is_empty) {
            names.pop();
        }
        Some(Self { width: names.len(), names: Some(names), titles: top, first_row, omits_row_names })
    }

    /// The bytes and lines before the first row of data.
    pub fn extent(&self, records: &[Sampled]) -> (usize, usize) {
        if self.names.is_some() { records[self.first_row - 1].end } else { records[self.titles].start }
    }
}

/// The width of the rows without the field that a separator at the end of each one adds.
fn filled_width(rows: &[Sampled], width: usize) -> usize {
    let mut last_fields =
        rows.iter().filter(|row| row.fields.len() == width).map(|row| &row.fields[width - 1]);
    width - usize::from(last_fields.all(|field| field.is_empty()))
}

/// The first row of the table: of the rows above the numbers, the one with the most distinct names, since
/// titles have few and rows of units or groups repeat theirs. If there is none, the first row of numbers.
fn top_row(records: &[Sampled], width: usize, no_header: bool) -> Option<usize> {
    const MOST_TITLES: usize = 100;
    let is_row = |record: &Sampled| !record.is_comment() && record.fields.len() + 1 >= width;
    let rows = || records.iter().filter(|record| is_row(record)).take(MOST_TITLES);
    let most_filled = rows().map(Sampled::n_filled).max().unwrap_or(0).min(width);
    let most_numbers = rows().map(Sampled::n_numbers).max().unwrap_or(0);
    let is_full = |record: &Sampled| is_row(record) && 2 * record.n_filled() > most_filled;
    let Some(body) =
        records.iter().position(|record| is_full(record) && 2 * record.n_numbers() >= most_numbers)
    else {
        return records.iter().position(|record| !record.is_comment()).or(records.len().checked_sub(1));
    };
    // A row of data with many gaps may precede the first full one.
    let first_row =
        (0..body).find(|&index| is_row(&records[index]) && records[index].n_numbers() > 1).unwrap_or(body);
    if no_header || most_numbers == 0 {
        return Some(first_row);
    }
    let ranked =
        (0..body).filter_map(|index| Some((Rank::of(&records[index], width, most_filled)?, Reverse(index))));
    Some(ranked.max().map_or(first_row, |(_, Reverse(index))| index))
}

/// How much a record looks like the header, by these signs in turn.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_no_comment: bool,
    nearly_fits: bool,
    n_distinct: usize,
    fits: bool,
}

impl Rank {
    /// `None` if it has too few names for a table of `width` columns, in which rows fill up to `most_filled`.
    fn of(record: &Sampled, width: usize, most_filled: usize) -> Option<Self> {
        // The row names may have no heading.
        let names = record.fields.iter().skip(usize::from(record.fields.len() >= width));
        let mut seen = HashSet::with_capacity(names.len());
        let n_distinct = names.filter(|name| !name.is_empty() && seen.insert(*name)).count();
        let (is_no_comment, nearly_fits) = (!record.is_comment(), record.fields.len().abs_diff(width) <= 1);
        let has_enough = if nearly_fits {
            2 * n_distinct + 1 >= most_filled
        } else {
            2 * n_distinct > width && is_no_comment
        };
        has_enough.then_some(Self {
            is_no_comment,
            nearly_fits,
            n_distinct,
            fits: record.fields.len() == width,
        })
    }
}

/// Whether the table's first row is like those below it.
fn is_data(first: &Sampled, below: &[Sampled], options: &ParseOptions<'_>) -> bool {
    let recurs = |column: usize| {
        below.iter().any(|row| {
            row.fields.get(column) == Some(&first.fields[column]) && row.fields.iter().ne(first.fields.iter())
        })
    };
    let (numbers, words): (Vec<_>, Vec<_>) =
        first.weighed().filter(|(_, text)| !text.is_empty()).partition(|(_, text)| number::is_number(text));
    let is_heading = |(column, word): &(usize, Cow<str>)| (options.is_heading)(word) && !recurs(*column);
    if words.iter().any(is_heading) {
        return false;
    }
    let n_recurring = words.iter().filter(|(column, _)| recurs(*column)).count();
    if numbers.len() < words.len() {
        return 2 * n_recurring > words.len();
    }
    let values: Vec<f64> = numbers.iter().filter_map(|(_, text)| number::parse_either(text)).collect();
    n_recurring > 0 || !are_names(&values, numbers.iter().any(|(column, _)| recurs(*column)))
}

/// Names can be numbers too: sample or Entrez ids, which are whole and distinct, or masses and wavelengths,
/// which are in order.
fn are_names(values: &[f64], recur_below: bool) -> bool {
    let are_whole = values.iter().all(|value| *value >= 0.0 && value.fract() == 0.0);
    let are_distinct =
        values.iter().map(|value| value.to_bits()).collect::<HashSet<_>>().len() == values.len();
    let count_up = values.is_sorted() && matches!(*values, [a, b, c, ..] if b == a + 1.0 && c == b + 1.0);
    let are_ordered =
        values.len() >= 10 && (values.is_sorted_by(|a, b| a < b) || values.is_sorted_by(|a, b| a > b));
    are_ordered || are_whole && are_distinct && (count_up || !recur_below)
}
