//! One table in each of several formats.

pub(crate) mod csv;
pub(crate) mod html;
pub(crate) mod latex;

use fs_study::document::{Table, Value};

/// What all formats need to know to set a column.
#[derive(Clone, Copy, PartialEq)]
enum Column {
    /// Aligned right.
    Numbers,
    /// Aligned left, and kept on one line.
    Words,
    /// Aligned left, and wrapped.
    Sentences,
}

fn columns(table: &Table) -> Vec<Column> {
    const LONGEST_UNWRAPPED: usize = 32;
    let is_long =
        |value: &Value| matches!(value, Value::Text(text) if text.chars().count() > LONGEST_UNWRAPPED);
    let kind = |column: usize| {
        let cells = || table.rows.iter().filter_map(|row| row.get(column));
        if cells().any(is_long) {
            Column::Sentences
        } else if column >= table.key_columns && (cells().any(Value::is_numeric) || cells().all(is_missing)) {
            Column::Numbers
        } else {
            Column::Words
        }
    };
    (0..table.columns.len()).map(kind).collect()
}

fn is_missing(value: &Value) -> bool {
    *value == Value::Missing
}

/// How many of a row's first cells repeat the row above, and can be left blank. The last key always shows.
fn repeated_keys(table: &Table, row: usize) -> usize {
    let Some(above) = row.checked_sub(1) else { return 0 };
    let pairs = table.rows[row].iter().zip(&table.rows[above]).take(table.key_columns.saturating_sub(1));
    pairs.take_while(|(cell, above)| cell == above).count()
}

/// Whether a rule belongs above this row, because its first key starts a new group.
fn starts_group(table: &Table, row: usize) -> bool {
    table.key_columns > 1 && row > 0 && repeated_keys(table, row) == 0
}
