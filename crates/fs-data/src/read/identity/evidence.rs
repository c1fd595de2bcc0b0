//! Whether a column's values bear out its heading, or show it to hold ids by themselves.

use foldhash::HashSet;

use super::Naming;
use super::heading::{may_head_record_number, may_head_serial, naming_by};
use crate::dates::is_date;
use fs_formats::Coded;
use fs_formats::Meaning;
use fs_formats::{Column, Declared, Grid};

/// What a column identifies, judged by its heading and its values; `None` for a feature.
pub(in crate::read) fn naming(grid: &Grid, column: &Column) -> Option<Naming> {
    if matches!(column.declared, Declared::Numbers | Declared::Label) {
        return None;
    }
    let promised = naming_by(&column.name)
        .filter(|_| !may_head_record_number(&column.name) || has_few_rows_to_a_value(&grid.coded(column)));
    if counts_rows(grid, column) {
        return Some(promised.filter(|&naming| naming <= Naming::Patient).unwrap_or(Naming::RowNumber));
    }
    if column.declared == Declared::RowNames {
        return Some(Naming::Sample);
    }
    if is_serial(grid, column) {
        return promised.or(Some(Naming::Other));
    }
    let is_first = column.stored() == Some(0);
    if is_first && promised.is_none() && is_zero_padded(grid, column) {
        return Some(Naming::Sample);
    }
    if grid.is_text(column) {
        if promised.is_none() && holds_dates(grid, column) {
            return Some(Naming::Date);
        }
        if promised.is_none() && !is_first && is_clearly_a_category(grid, column) {
            return None;
        }
        // Measurements may start with a run of words like `<LOD`.
        let n_words = grid.meanings(column).filter(|&meaning| meaning == Meaning::Text).count();
        if 2 * n_words > grid.meanings(column).count() {
            return naming_of_words(&grid.coded(column), promised, is_first);
        }
    }
    let may_be_record_numbers = is_first && grid.is_numbered;
    if promised.is_some() || may_be_record_numbers { naming_of_numbers(grid, column, promised) } else { None }
}

fn holds_dates(grid: &Grid, column: &Column) -> bool {
    let words = grid.rows.iter().filter(|&&row| grid.meaning(row, column) == Meaning::Text);
    words.take(9).map(|&row| if is_date(&grid.text(row, column)) { 1 } else { -1 }).sum::<i32>() > 0
}

/// Whether the values are as many as patients would be, and sites or grades would not.
fn has_few_rows_to_a_value(coded: &Coded) -> bool {
    !coded.has_repeats() || coded.levels.len() >= (coded.codes.len() / 20).max(12)
}

/// Whether the values alone show patients: long whole numbers or codes, which come a few times each, and with
/// one class each far more often than by chance.
pub(super) fn holds_repeated_records(grid: &Grid, column: &Column, classes: &Coded) -> bool {
    if !holds_long_numbers(grid, column) && !holds_codes(grid, column) {
        return false;
    }
    let coded = grid.coded(column);
    let mut first_classes = vec![None; coded.levels.len()];
    let (mut n_repeats, mut n_changes) = (0, 0);
    for (code, class) in coded.codes.iter().zip(&classes.codes).filter_map(|(code, class)| code.zip(*class)) {
        let first = &mut first_classes[code as usize];
        n_repeats += usize::from(first.is_some());
        n_changes += u32::from(*first.get_or_insert(class) != class);
    }
    let n_labelled = classes.n_present();
    let agreement: f64 =
        classes.counts().iter().map(|&count| (count as f64 / n_labelled as f64).powi(2)).sum();
    let changes_by_chance = n_repeats as f64 * (1.0 - agreement);
    // With no heading to go by, fewer values are more likely a diagnosis code or a variant.
    coded.levels.len() >= (n_labelled / 6).max(20)
        && 4 * n_repeats >= n_labelled
        && changes_by_chance >= f64::from(10 * n_changes).max(5.0)
}

/// Counts and prices can be as long as record numbers, but are then rounded.
fn holds_long_numbers(grid: &Grid, column: &Column) -> bool {
    let is_long = |value: f64| value >= 10_000.0 && value.fract() == 0.0;
    grid.meanings(column).all(|meaning| meaning.number().is_some_and(is_long))
        && grid.meanings(column).filter_map(Meaning::number).any(|value| value % 10.0 != 0.0)
}

/// Whether the values are like `K0412` or `943 476 5919`.
fn holds_codes(grid: &Grid, column: &Column) -> bool {
    let is_code = |text: &str| {
        let is_phrase = text.contains(' ') && text.contains(char::is_alphabetic);
        text.contains(|c: char| c.is_ascii_digit()) && !is_phrase && !text.contains('/') && !is_date(text)
    };
    let mut present = grid.rows.iter().filter(|&&row| grid.meaning(row, column) != Meaning::Gap);
    grid.meanings(column).next() == Some(Meaning::Text)
        && !is_clearly_a_category(grid, column)
        && present.all(|&row| is_code(&grid.text(row, column)))
}

fn naming_of_numbers(grid: &Grid, column: &Column, promised: Option<Naming>) -> Option<Naming> {
    if !holds_no_measurements(grid, column) {
        return None;
    }
    let coded = grid.coded(column);
    match promised {
        None => dwarfs_the_rest(grid, column, &coded).then_some(Naming::Sample),
        Some(Naming::RowNumber) => promised.filter(|_| column.stored() < Some(2) && !coded.has_repeats()),
        Some(Naming::Other) => promised,
        // `patient` may be 0 or 1.
        Some(_) => promised.filter(|_| coded.levels.len() > 2 || !coded.has_repeats()),
    }
}

/// Whether a heading that allows it stands over whole numbers that rise with every row, as row numbers still
/// do once some rows are removed.
fn is_serial(grid: &Grid, column: &Column) -> bool {
    const LEAST_ROWS: usize = 8;
    let rises = |pair| matches!(pair, (Meaning::Number(above), Meaning::Number(below)) if above < below);
    grid.meanings(column).zip(grid.meanings(column).skip(1)).all(rises)
        && grid.meanings(column).count() >= LEAST_ROWS
        && holds_no_measurements(grid, column)
        && may_head_serial(&column.name)
}

/// Whether a column is free of fractions and negative numbers, as ids are.
pub(in crate::read) fn holds_no_measurements(grid: &Grid, column: &Column) -> bool {
    !grid.meanings(column).filter_map(Meaning::number).any(|value| value < 0.0 || value.fract() != 0.0)
}

/// Whether a column counts up in steps of one, for longer than a measurement would by chance.
pub(in crate::read) fn counts_rows(grid: &Grid, column: &Column) -> bool {
    let Some(Meaning::Number(first)) = grid.meanings(column).next() else { return false };
    let steps = grid
        .meanings(column)
        .zip(0..)
        .take_while(|&(meaning, row)| meaning == Meaning::Number(first + f64::from(row)));
    let least = match (first == 0.0 || first == 1.0, column.stored()) {
        (true, None | Some(0)) => 4,
        (true, _) => 8,
        (false, _) => 20,
    };
    let length = steps.count();
    length >= least && first.fract() == 0.0 && length == grid.meanings(column).count()
}

/// Whether a column holds distinct whole numbers, some written like `007`, as no measurement is.
fn is_zero_padded(grid: &Grid, column: &Column) -> bool {
    let is_whole = |meaning: Meaning| meaning.number().is_some_and(|value| value.fract() == 0.0);
    grid.meanings(column).all(is_whole)
        && !grid.has_repeats(column)
        && grid.texts(column).any(|text| matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]))
}

/// Whether rows spread over a long table hold only a few words, which spares a pass over all of them.
fn is_clearly_a_category(grid: &Grid, column: &Column) -> bool {
    const PROBES: usize = 500;
    grid.rows.len() > PROBES && {
        let probes = grid.rows.iter().step_by(grid.rows.len() / PROBES);
        probes.map(|&row| grid.text(row, column)).collect::<HashSet<_>>().len() < PROBES / 10
    }
}

fn naming_of_words(coded: &Coded, promised: Option<Naming>, is_first: bool) -> Option<Naming> {
    let (distinct, n_rows) = (coded.levels.len(), coded.codes.len());
    let is_unique = !coded.has_repeats() && 2 * distinct > n_rows;
    let are_codes = || {
        let is_code = |text: &String| {
            text.starts_with(char::is_alphabetic) && text.ends_with(|c: char| c.is_ascii_digit())
        };
        coded.levels.iter().all(is_code)
    };
    let are_initials_or_numbered =
        || coded.levels.iter().all(|id| id.len() <= 2 || id.contains(char::is_numeric));
    // `donor` may be `living`, `deceased` or `related`, and `sample` may be `tumour` or `normal`.
    let may_be_patients = || is_unique || distinct > 5 || distinct > 2 && are_initials_or_numbered();
    let may_be_samples = || is_unique || distinct > 2 && (4 * distinct >= n_rows || are_codes());
    match promised {
        Some(Naming::Patient) if may_be_patients() => promised,
        Some(Naming::Sample | Naming::RowNumber) if may_be_samples() => Some(Naming::Sample),
        Some(Naming::Other) => promised,
        _ if is_unique && is_first => Some(Naming::Sample),
        _ if is_first && distinct >= 8 && 10 * distinct >= n_rows && are_codes() => Some(Naming::Patient),
        _ => (is_unique && distinct >= 5 || distinct > 20 && 2 * distinct > n_rows).then_some(Naming::Other),
    }
}

/// Whether a first column with no heading holds record numbers, as in the UCI repository's files: nearly all
/// distinct, long, and mostly far larger than anything beside them.
fn dwarfs_the_rest(grid: &Grid, first: &Column, coded: &Coded) -> bool {
    let numbers = |column| grid.meanings(column).filter_map(Meaning::number).map(f64::abs);
    let largest = grid.columns.iter().skip(1).take(100).flat_map(numbers).fold(1000.0, f64::max);
    let n_rows = coded.codes.len();
    10 * coded.levels.len() >= 8 * n_rows
        && 2 * numbers(first).filter(|&value| value > 10.0 * largest).count() > n_rows
}
