//! What a column holds, judged by its values alone.

use foldhash::HashSet;
use fs_formats::{Cell, Coded, Column, Declared, Grid, Meaning};

use crate::Kind;
use crate::dates::{is_date, is_day_and_month};

/// This many numbers in a row, with fractions, show a measurement: any later word is a stray.
const GLANCE: usize = 16;
/// A long column is a category if this many rows, spread over it, hold under a tenth as many different words.
const PROBES: usize = 500;
/// Words are text, and no categories, if this many are all different, or if more than that many fill half the rows.
const LEAST_NAMES: usize = 5;
const MOST_CATEGORIES: usize = 20;
/// Beside words, up to this many different numbers are codes, given that many words and one for every ten numbers.
const MOST_CODES: usize = 10;
const LEAST_WORDS_AMONG_CODES: usize = 3;
/// Whole numbers rise or fall by chance in one table of 20,000 with this many rows. Counting from 0 or 1 in the first
/// column takes fewer to be plain.
const LEAST_SERIALS: usize = 8;
const LEAST_ROW_NUMBERS: usize = 4;
/// Whole numbers are no measurement if chance would have made this many ties among them, and there is none. That
/// happens to one measurement in 3,000. The chance of a tie is judged by the pairs that lie up to `NEAR` apart.
const LEAST_MISSING_TIES: usize = 8;
const NEAR: usize = 3;
/// Up to this many different numbers are always classes, and more than that many never are.
const FEW_NUMBERS: usize = 10;
const MANY_NUMBERS: usize = 30;
/// So few different values are classes, however few the samples.
const FEW_CLASSES: usize = 3;

/// A column's kind, and whether it holds only whole numbers from 0 up.
pub(in crate::read) fn of(grid: &Grid, column: &Column) -> (Kind, bool) {
    match column.declared {
        Declared::Dates => return (Kind::Dates, false),
        Declared::Categories => return (words_kind(grid, column), false),
        _ => {}
    }
    let is_whole = |value: f64| value == (value as u64) as f64;
    let mut start = grid.meanings(column).take(GLANCE).map(Meaning::number);
    let Some(first) = start.clone().next() else { return (Kind::Empty, false) };
    let varies = start.clone().any(|value| value != first);
    if varies && start.clone().all(|value| value.is_some()) && !start.all(|value| value.is_some_and(is_whole))
    {
        return (Kind::Numbers, false);
    }
    // With no early exit, this is one quick pass over a column of counts.
    let is_count = |all: bool, cell: Cell| all & (is_whole(cell.value()) | (cell == Cell::GAP));
    if column.stored().is_some_and(|stored| grid.cells(stored).fold(true, is_count)) {
        (Kind::Numbers, true)
    } else if column.declared != Declared::Numbers && are_words(grid, column) {
        (words_kind(grid, column), false)
    } else {
        (Kind::Numbers, numbers(grid, column).all(is_whole) && !grid.is_text(column))
    }
}

pub(in crate::read) fn numbers<'a>(grid: &'a Grid, column: &'a Column) -> impl Iterator<Item = f64> + Clone {
    grid.meanings(column).filter_map(Meaning::number)
}

/// Whether the words in a column are its substance, as in stages `0`, `I`, `II` or counts `0`, `1`, `2+`, rather than
/// strays among measurements. Beside numbers, a limit such as `<5` is a number.
fn are_words(grid: &Grid, column: &Column) -> bool {
    let is_number = |meaning| matches!(meaning, Meaning::Number(_) | Meaning::Misspelt);
    let has_words = grid.meanings(column).any(|meaning| meaning == Meaning::Text);
    if !has_words || !grid.meanings(column).any(is_number) {
        return has_words;
    }
    let coded = grid.coded(column);
    let (mut numbers, mut words) = (Vec::new(), Vec::new());
    for (level, count) in coded.levels.iter().zip(coded.counts()) {
        let bound = level.trim_start_matches(['<', '>', '\u{2264}', '\u{2265}', '=', ' ']);
        match grid.lexicon.meaning_of(bound) {
            meaning if is_number(meaning) => numbers.push(count),
            Meaning::Text => words.push(count),
            _ => {}
        }
    }
    let (n_numbers, n_words): (usize, usize) = (numbers.iter().sum(), words.iter().sum());
    let are_codes = numbers.len() <= MOST_CODES && 2 * numbers.len() <= n_numbers;
    are_codes && n_words >= LEAST_WORDS_AMONG_CODES.max(n_numbers.div_ceil(10))
        || n_words > n_numbers && words.len() >= numbers.len()
}

fn words_kind(grid: &Grid, column: &Column) -> Kind {
    let is_dated = |text: &str| is_date(text) || is_day_and_month(text);
    let words = grid.rows.iter().filter(|&&row| grid.meaning(row, column) == Meaning::Text).take(GLANCE);
    if words.map(|&row| if is_dated(&grid.text(row, column)) { 1 } else { -1 }).sum::<i32>() > 0 {
        return Kind::Dates;
    }
    let probes =
        grid.rows.iter().step_by((grid.rows.len() / PROBES).max(1)).map(|&row| grid.text(row, column));
    if grid.rows.len() > PROBES && probes.collect::<HashSet<_>>().len() < PROBES / 10 {
        return Kind::Categories;
    }
    let coded = grid.coded(column);
    let least = if coded.has_repeats() { MOST_CATEGORIES + 1 } else { LEAST_NAMES };
    if coded.levels.len() >= least && 2 * coded.levels.len() > grid.rows.len() {
        Kind::Text
    } else {
        Kind::Categories
    }
}

pub(super) fn holds_classes(grid: &Grid, column: &Column, kind: Kind) -> bool {
    (kind != Kind::Numbers || numbers(grid, column).all(|value| value.fract() == 0.0)) && {
        let coded = grid.coded(column);
        coded.levels.len() > 1 && coded.has_repeats() && !has_too_many_values(grid, &coded)
    }
}

/// Whether the values are measurements or names rather than classes.
pub(super) fn has_too_many_values(grid: &Grid, coded: &Coded) -> bool {
    let numbers: Vec<f64> =
        coded.levels.iter().filter_map(|level| grid.lexicon.meaning_of(level).number()).collect();
    let is_fine = numbers.iter().any(|value| value.fract() != 0.0) || 4 * numbers.len() > coded.n_present();
    are_mostly_distinct(coded) || numbers.len() > if is_fine { FEW_NUMBERS } else { MANY_NUMBERS }
}

/// Whether over half the rows have a value of their own.
pub(in crate::read) fn are_mostly_distinct(coded: &Coded) -> bool {
    coded.levels.len() > FEW_CLASSES && 2 * coded.levels.len() > coded.n_present()
}

/// Whether a column counts its rows from 0 or 1, as the index that a tool adds does.
pub(in crate::read) fn counts_rows(grid: &Grid, column: &Column) -> bool {
    let counts_from =
        |first| grid.meanings(column).zip(first..).all(|(at, row)| at == Meaning::Number(f64::from(row)));
    (counts_from(0) || counts_from(1)) && grid.meanings(column).count() >= LEAST_ROW_NUMBERS
}

/// Whether distinct whole numbers rise or fall from row to row. Beyond the first few rows, one step in as many may go
/// the other way, as where the numbers of a second group begin.
pub(super) fn are_in_order(grid: &Grid, column: &Column) -> bool {
    let steps = numbers(grid, column).zip(numbers(grid, column).skip(1));
    let Some(allowed) = (numbers(grid, column).count() / LEAST_SERIALS).checked_sub(1) else { return false };
    let keeps_to =
        |order: fn(&f64, &f64) -> bool| steps.clone().filter(|(a, b)| !order(a, b)).nth(allowed).is_none();
    (keeps_to(f64::lt) || keeps_to(f64::gt)) && !grid.has_repeats(column)
}

/// Whether whole numbers, in any order, are all different although they lie too close together for that to be chance.
pub(super) fn are_dealt_out(grid: &Grid, column: &Column) -> bool {
    if grid.has_repeats(column) {
        return false;
    }
    let mut sorted = Vec::from_iter(numbers(grid, column).map(|number| number as usize));
    sorted.sort_unstable();
    let near_pairs = |lag: usize| {
        sorted.iter().zip(sorted.iter().skip(lag)).filter(|(low, high)| *high - *low <= NEAR).count()
    };
    (1..=NEAR).map(near_pairs).sum::<usize>() >= 2 * NEAR * LEAST_MISSING_TIES
}
