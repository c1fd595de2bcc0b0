//! A row of units below the header.

use fs_formats::Meaning;
use fs_formats::{Column, Grid};

/// Drops a first row that has words, such as `years` or `-`, wherever the next rows have numbers.
pub(super) fn drop_row(grid: &mut Grid) {
    let [first, second, third, ..] = grid.rows[..] else { return };
    let is_number = |row: usize, column: &Column| grid.meaning(row, column).number().is_some();
    let measured: Vec<&Column> = (grid.stored_columns())
        .filter(|column| is_number(second, column) && is_number(third, column))
        .filter(|column| grid.meaning(first, column) != Meaning::Gap)
        .collect();
    let has_only_words = measured.len() > 1 && !measured.iter().any(|column| is_number(first, column));
    if has_only_words && !is_sample(grid, first, &measured) {
        grid.note("left out the first row, which holds units or other words above the numbers".to_owned());
        grid.rows.remove(0);
    }
}

/// Whether a first row with no numbers in its `measured` columns is a sample all the same: it shares a class
/// or category with another, or it has words such as an id but, for measurements, only dashes, limits like
/// `<0.1`, or one word throughout, like `ND`.
fn is_sample(grid: &Grid, first: usize, measured: &[&Column]) -> bool {
    let is_word = |column: &Column| grid.meaning(first, column) == Meaning::Text;
    let recurs = |column: &Column| grid.texts(column).skip(1).any(|text| text == grid.text(first, column));
    let is_unit = |column: &&Column| is_word(column) && !grid.text(first, column).starts_with(['<', '>']);
    let mut worded = grid.columns.iter().filter(|column| is_word(column)).peekable();
    let is_one_word = measured.iter().all(|column| grid.text(first, column) == grid.text(first, measured[0]));
    let has_id = worded.clone().count() > measured.len();
    worded.peek().is_some() && (!measured.iter().any(is_unit) || is_one_word && has_id || worded.any(recurs))
}
