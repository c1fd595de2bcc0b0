//! Which of a file's first rows names the columns, if any does.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::sniff::{Sampled, usual_width};
use crate::read::number::{self, Decimal};
use crate::read::spelling::decode;
use crate::read::{ReadOptions, identity, label, orient};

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
    pub fn find(records: &[Sampled<'_>], options: &ReadOptions) -> Option<Self> {
        let width = usual_width(records).map_or(1, |(width, _)| width);
        let top = top_row(records, width, options.no_header)?;
        let below = &records[top + 1..];
        if options.no_header || is_data(&records[top], below, options) {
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
        Some(Self {
            width: names.len(),
            names: Some(names),
            titles: top,
            first_row: top + 1,
            omits_row_names,
        })
    }

    /// The bytes and lines before the first row of data.
    pub fn extent(&self, records: &[Sampled<'_>]) -> (usize, usize) {
        if self.names.is_some() { records[self.titles].end } else { records[self.titles].start }
    }
}

/// The width of the rows without the field that a separator at the end of each one adds.
fn filled_width(rows: &[Sampled<'_>], width: usize) -> usize {
    let mut last_fields =
        rows.iter().filter(|row| row.fields.len() == width).map(|row| &row.fields[width - 1]);
    width - usize::from(last_fields.all(|field| field.is_empty()))
}

/// The first row of the table: of the rows above the numbers, the one with the most distinct names, since
/// titles have few and rows of units or groups repeat theirs. If there is none, the first row of numbers.
fn top_row(records: &[Sampled<'_>], width: usize, no_header: bool) -> Option<usize> {
    const MOST_TITLES: usize = 100;
    let n_filled = |record: &Sampled| record.fields.iter().filter(|field| !field.is_empty()).count();
    let is_row = |record: &Sampled| !record.is_comment() && record.fields.len() + 1 >= width;
    let rows = || records.iter().filter(|record| is_row(record)).take(MOST_TITLES);
    let most_filled = rows().map(n_filled).max().unwrap_or(0).min(width);
    let most_numbers = rows().map(Sampled::n_numbers).max().unwrap_or(0);
    let is_full = |record: &Sampled| is_row(record) && 2 * n_filled(record) > most_filled;
    let Some(body) =
        records.iter().position(|record| is_full(record) && 2 * record.n_numbers() >= most_numbers)
    else {
        return records.iter().position(|record| !record.is_comment()).or(records.len().checked_sub(1));
    };
    let rank = |index: usize| {
        let record = &records[index];
        let names = &record.fields[usize::from(record.fields.len() >= width)..];
        let distinct = names.iter().filter(|name| !name.is_empty()).collect::<HashSet<_>>().len();
        let fits = record.fields.len().abs_diff(width) <= 1;
        let is_header =
            if fits { 2 * distinct + 1 >= most_filled } else { 2 * distinct > width && !record.is_comment() };
        is_header.then_some((
            !record.is_comment(),
            fits,
            distinct,
            record.fields.len() == width,
            Reverse(index),
        ))
    };
    // A row of data with many gaps may precede the first full one.
    let first_row =
        (0..body).find(|&index| is_row(&records[index]) && records[index].n_numbers() > 1).unwrap_or(body);
    let is_above_words = most_numbers == 0;
    let header = (0..body)
        .filter(|_| !no_header && !is_above_words)
        .filter_map(|index| Some((rank(index)?, index)))
        .max();
    Some(header.map_or(first_row, |(_, index)| index))
}

/// Whether the table's first row is like those below it. Names can be numbers too: sample or Entrez ids,
/// which are whole and distinct, or masses and wavelengths, which are in order.
fn is_data(first: &Sampled<'_>, below: &[Sampled<'_>], options: &ReadOptions) -> bool {
    let recurs = |column: usize| {
        below
            .iter()
            .any(|row| row.fields.get(column) == Some(&first.fields[column]) && row.fields != first.fields)
    };
    let (numbers, words): (Vec<_>, Vec<_>) =
        first.weighed().filter(|(_, text)| !text.is_empty()).partition(|(_, text)| number::is_number(text));
    let is_heading = |(column, word): &(usize, std::borrow::Cow<str>)| {
        let is_known = identity::may_name_samples(word, options)
            || label::is_named_so(word, options)
            || orient::names_features(word);
        is_known && !recurs(*column)
    };
    if words.iter().any(is_heading) {
        return false;
    }
    let n_recurring = words.iter().filter(|(column, _)| recurs(*column)).count();
    if numbers.len() < words.len() {
        return 2 * n_recurring > words.len();
    }
    let parse =
        |text: &str| number::parse(text, Decimal::Point).or_else(|| number::parse(text, Decimal::Comma));
    let values: Vec<f64> = numbers.iter().filter_map(|(_, text)| parse(text)).collect();
    let are_ids = values.iter().all(|value| *value >= 0.0 && value.fract() == 0.0)
        && values.iter().map(|value| value.to_bits()).collect::<HashSet<_>>().len() == values.len();
    let counts_up =
        are_ids && values.len() > 2 && values[..3].windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    let is_ordered =
        values.len() >= 10 && (values.is_sorted_by(|a, b| a < b) || values.is_sorted_by(|a, b| a > b));
    let repeats_below = numbers.iter().any(|(column, _)| recurs(*column));
    n_recurring > 0
        || !(is_ordered || are_ids && values.is_sorted() && counts_up || are_ids && !repeats_below)
}
