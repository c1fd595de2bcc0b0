//! One table in each of several formats.

pub(crate) mod csv;
pub(crate) mod html;
pub(crate) mod latex;

use crate::document::{Table, Value};

/// What all formats need to know to set a column.
#[derive(Clone, Copy, PartialEq)]
enum Typesetting {
    /// Aligned right.
    Numbers,
    /// Aligned left, and kept on one line.
    Words,
    /// Aligned left, and wrapped.
    Sentences,
}

fn typesettings(table: &Table) -> Vec<Typesetting> {
    const LONGEST_UNWRAPPED: usize = 32;
    let is_long =
        |value: &Value| matches!(value, Value::Text(text) if text.chars().count() > LONGEST_UNWRAPPED);
    let kind = |column: usize| {
        let cells = || table.rows.iter().filter_map(|row| row.get(column));
        if cells().any(is_long) {
            Typesetting::Sentences
        } else if column >= table.key_columns && (cells().any(is_figure) || cells().all(is_missing)) {
            Typesetting::Numbers
        } else {
            Typesetting::Words
        }
    };
    (0..table.columns.len()).map(kind).collect()
}

/// A number, or a published bound such as `< 5`.
fn is_figure(value: &Value) -> bool {
    value.is_numeric()
        || matches!(value, Value::Text(text) if text.starts_with("< ") || text.starts_with("> "))
}

fn is_missing(value: &Value) -> bool {
    *value == Value::Missing
}

/// A heading over some neighbouring columns; a gap in the upper row if `name` is empty.
struct Span<'a> {
    name: &'a str,
    width: usize,
}

/// Splits headings such as "accuracy, nested" into two rows, so that "accuracy" is said once over all its
/// columns. There are no spans unless two neighbours share one.
fn headings(table: &Table) -> (Vec<Span<'_>>, Vec<&str>) {
    let parts: Vec<(&str, &str)> =
        table.columns.iter().map(|heading| heading.rsplit_once(", ").unwrap_or(("", heading))).collect();
    let spans: Vec<Span<'_>> =
        parts.chunk_by(|a, b| a.0 == b.0).map(|run| Span { name: run[0].0, width: run.len() }).collect();
    if spans.iter().any(|span| span.width > 1 && !span.name.is_empty()) {
        (spans, parts.into_iter().map(|(_, own)| own).collect())
    } else {
        (Vec::new(), table.columns.iter().map(String::as_str).collect())
    }
}

/// How a row stands to the one above it.
#[derive(Clone, Copy, Default)]
struct Grouping {
    /// How many of its first cells repeat those above, and can be left blank. The last key always shows.
    blank: usize,
    /// Whether it starts a group of rows that share their first key.
    starts_group: bool,
}

fn groupings(table: &Table) -> Vec<Grouping> {
    let repeated = |pair: &[Vec<Value>]| {
        let keys = pair[0].iter().zip(&pair[1]).take(table.key_columns.saturating_sub(1));
        keys.take_while(|(above, cell)| above == cell).count()
    };
    let blanks: Vec<usize> = table.rows.windows(2).map(repeated).collect();
    let has_groups = blanks.iter().any(|&blank| blank > 0);
    let later_rows =
        blanks.into_iter().map(|blank| Grouping { blank, starts_group: has_groups && blank == 0 });
    [Grouping::default()].into_iter().chain(later_rows).collect()
}
