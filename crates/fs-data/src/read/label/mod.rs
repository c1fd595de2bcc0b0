//! The label's column, as classes.

mod find;

use super::ReadOptions;
use super::error::{ReadError, Result};
pub(super) use find::find;
use fs_core::wording::{listed, quoted};
use fs_formats::Coded;
use fs_formats::spelling::{is_in, is_named, words};
use fs_formats::{Column, Declared, Grid};

/// Names that can only mean the label, and names that usually do.
const PLAIN_NAMES: &str = "class classes classlabel label labels target";
const LIKELY_NAMES: &str = "y classification diagnosis dx outcome status condition group phenotype response \
                            disease diseasestate diseasestatus subtype selector";

/// Whether this is the name that the user gave the label or, if there is none, a usual one.
pub(super) fn is_named_so(name: &str, options: &ReadOptions) -> bool {
    match &options.label {
        Some(label) => label.trim().eq_ignore_ascii_case(name),
        None => is_named(PLAIN_NAMES, name) || is_named(LIKELY_NAMES, name),
    }
}

/// Whether the values are measurements or names rather than classes.
fn has_too_many_values(grid: &Grid, coded: &Coded) -> bool {
    let (distinct, n_rows) = (coded.levels.len(), coded.n_present());
    if distinct > 3 && 2 * distinct > n_rows {
        return true;
    }
    let numbers: Vec<f64> =
        coded.levels.iter().filter_map(|level| grid.lexicon.meaning_of(level).number()).collect();
    let has_fractions = numbers.iter().any(|value| value.fract() != 0.0);
    numbers.len() > 30 || numbers.len() > 10 && (has_fractions || 4 * distinct > n_rows)
}

/// A column as classes: `1.0` is `1`, and spellings that differ in case or spacing are one.
pub(super) fn classes(grid: &mut Grid, column: &Column) -> Coded {
    let mut coded = grid.coded(column);
    for level in coded.levels.iter_mut().filter(|level| level.ends_with(".0")) {
        *level = level.parse::<f64>().map_or_else(|_| level.clone(), |number| number.to_string());
    }
    // A dash is a class only beside a plus.
    let has_plus = coded.levels.iter().any(|level| level.starts_with('+'));
    let is_class = |level: &&String| has_plus || !is_in("- -- \u{2013} \u{2014}", level);
    let coded = Coded::new(coded.codes.iter().copied(), |code| {
        coded.levels.get(code? as usize).filter(is_class).cloned()
    });
    let (coded, mut given_up) = coded.tidy();
    given_up.retain(|spelling| !coded.levels.contains(spelling));
    if !given_up.is_empty() {
        grid.note(format!(
            "merged labels that differ from a class only in case or spacing: {}",
            listed(given_up)
        ));
    }
    coded
}

/// Removes the label's column, and gives its name and each row's class.
pub(super) fn take(grid: &mut Grid, index: usize) -> Result<(String, Coded)> {
    let column = grid.columns.remove(index);
    let coded = classes(grid, &column);
    if column.declared != Declared::Categories && has_too_many_values(grid, &coded) {
        let (name, distinct, n_rows) = (quoted(&column.name), coded.levels.len(), coded.n_present());
        return Err(ReadError::new(format!(
            "the label {name} has {distinct} different values in {n_rows} samples: it is continuous, or names them"
        ))
        .help("choose a column of classes with --label, or cut this one into classes first"));
    }
    check_last_label(grid, &coded)?;
    drop_sibling_labels(grid, &column.name);
    Ok((column.name, coded))
}

/// A file that is cut within its last label would otherwise gain a class.
fn check_last_label(grid: &Grid, coded: &Coded) -> Result<()> {
    let Some(&Some(code)) = coded.codes.last().filter(|_| grid.ends_abruptly) else { return Ok(()) };
    let last = &coded.levels[code as usize];
    let is_longer =
        |class: &String| class.len() > last.len() && class.starts_with(last) && class.parse::<f64>().is_err();
    if coded.counts()[code as usize] == 1 && coded.levels.iter().any(is_longer) {
        return Err(ReadError::damaged(format!("it ends within the label {}", quoted(last)))
            .at(grid.rows.last().and_then(|&row| grid.line(row))));
    }
    Ok(())
}

/// Multi-label and one-hot files have columns `Class-a`, `Class-b` and so on, which tell on each other.
fn drop_sibling_labels(grid: &mut Grid, label: &str) {
    let Some(end) = label.find(['-', '_', '.', ' ', '=']) else { return };
    if !words(&label[..end]).first().is_some_and(|word| is_in(PLAIN_NAMES, word)) {
        return;
    }
    let siblings = grid.remove_columns(|grid, column| {
        column.name.starts_with(&label[..=end]) && grid.coded(column).levels.len() <= 2
    });
    if !siblings.is_empty() {
        grid.note(format!("left out the other label columns: {}", listed(siblings)));
    }
}
