//! Columns that say who a sample is. They must never be features: rows are often sorted by class, so an id
//! predicts it well.

use foldhash::HashSet;
use rayon::prelude::*;

use super::ReadOptions;
use super::coded::Coded;
use super::error::Result;
use super::grid::{Column, Grid, Role};
use super::lexicon::Meaning;
use super::lists::remove_where;
use super::spelling::{is_in, words};
use crate::wording::{count, listed, quoted};

const PATIENTS: &str = "patient pat pt subject subj participant donor individual person animal mouse case";
const SAMPLES: &str = "sample specimen record";
const SUFFIXES: &str = "id no nr num number code name barcode identifier codenumber";
/// What tools call a column with no name, with or without a number; and last words that may announce an id.
const PLACEHOLDERS: &str = "x v var column unnamed level index";
const SERIALS: &str = "no nr number sno slno serial pid eid rid sid uid seqn";
const REMARKS: &str = "remark remarks comment comments notes";

/// What a column identifies, from the best source of sample names to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    Sample,
    Patient,
    /// Something else, like a hospital; or it is free text.
    Other,
    RowNumber,
}

/// The samples' names and patients.
pub(super) struct Identity {
    /// `None` if nothing names them.
    pub ids: Option<Vec<String>>,
    pub groups: Option<Vec<String>>,
}

/// What a heading promises. `ID1` and `PID` are genes.
fn naming_by(heading: &str) -> Option<Naming> {
    if heading.bytes().any(|byte| byte.is_ascii_digit()) && !heading.ends_with(['d', 'D']) {
        if heading.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("unnamed")) {
            return Some(Naming::RowNumber);
        }
        // `patient_id_1` is what a merge of two tables leaves, but `patient_1` is one patient.
        let stem = without_number(heading);
        let is_id = stem.len() > 2 && stem.len() < heading.len() && stem.ends_with(['d', 'D']);
        return is_id.then(|| naming_by(stem)).flatten();
    }
    let words = words(heading);
    let joined = words.concat();
    let names = |nouns: &str| {
        let mut rests = nouns.split(' ').filter_map(|noun| joined.strip_prefix(noun));
        rests.any(|rest| rest.is_empty() || is_in(SUFFIXES, rest))
    };
    let has_word = |list| words.iter().any(|word| is_in(list, word));
    let is_of_patient = has_word(PATIENTS) && !has_word(SAMPLES);
    // By themselves, `PT` and `PAT` are clinical tests.
    if names(PATIENTS) && !is_in("pt pat", &joined) || is_in("mrn subjid usubjid patientnbr", &joined) {
        Some(Naming::Patient)
    } else if names(SAMPLES) || is_in("id ids identifier name barcode accession geoaccession", &joined) {
        Some(Naming::Sample)
    } else if is_in("index idx no nr row rowid rownumber rownames obs", &joined) || heading == "#" {
        Some(Naming::RowNumber)
    } else if words.len() > 1 && words.last().is_some_and(|last| is_in("id barcode", last)) {
        Some(if is_of_patient { Naming::Patient } else { Naming::Other })
    } else {
        is_in(REMARKS, &joined).then_some(Naming::Other)
    }
}

fn without_number(heading: &str) -> &str {
    heading.trim_end_matches(|c: char| !c.is_alphabetic())
}

fn may_head_serial(heading: &str) -> bool {
    heading.starts_with("...")
        || is_in(PLACEHOLDERS, without_number(heading))
        || words(heading).last().is_some_and(|last| is_in(SERIALS, last))
}

/// Whether a heading that could be a measurement's, like `X`, `...1` or `Lab No`, stands over whole numbers that
/// rise with every row, as row numbers still do once some rows are removed.
fn is_serial(grid: &Grid, column: &Column) -> bool {
    const LEAST_ROWS: usize = 8;
    let rises = |pair| matches!(pair, (Meaning::Number(above), Meaning::Number(below)) if above < below);
    grid.meanings(column).zip(grid.meanings(column).skip(1)).all(rises)
        && grid.meanings(column).count() >= LEAST_ROWS
        && holds_no_measurements(grid, column)
        && may_head_serial(&column.name)
}

/// Whether a column with this heading may name samples or patients.
pub(super) fn may_name_samples(heading: &str, options: &ReadOptions) -> bool {
    let is_chosen =
        [&options.id, &options.group].into_iter().flatten().any(|name| name.eq_ignore_ascii_case(heading));
    is_chosen || naming_by(heading).is_some()
}

/// Whether a column is free of fractions and negative numbers, as ids are.
pub(super) fn holds_no_measurements(grid: &Grid, column: &Column) -> bool {
    grid.meanings(column)
        .all(|meaning| !matches!(meaning, Meaning::Number(value) if value < 0.0 || value.fract() != 0.0))
}

/// Whether a column counts up in steps of one, for longer than a measurement would by chance.
pub(super) fn counts_rows(grid: &Grid, column: &Column) -> bool {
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

/// What a column identifies, judged by its heading and its values; `None` for a feature.
pub(super) fn naming(grid: &Grid, column: &Column) -> Option<Naming> {
    if matches!(column.role, Role::Numbers | Role::Label) {
        return None;
    }
    let promised = naming_by(&column.name);
    if counts_rows(grid, column) {
        return Some(promised.filter(|&naming| naming <= Naming::Patient).unwrap_or(Naming::RowNumber));
    }
    if column.role == Role::RowNames {
        return Some(Naming::Sample);
    }
    if is_serial(grid, column) {
        return promised.or(Some(Naming::Other));
    }
    let is_first = column.stored() == Some(0);
    if grid.is_text(column) {
        if promised.is_none() && !is_first && is_clearly_a_category(grid, column) {
            return None;
        }
        // Measurements may start with a run of words like `<LOD`.
        let n_words = grid.meanings(column).filter(|&meaning| meaning == Meaning::Text).count();
        if 2 * n_words > grid.meanings(column).count() {
            return naming_of_words(&grid.coded(column), promised, is_first);
        }
    }
    if promised.is_none() && !(is_first && grid.is_numbered) || !holds_no_measurements(grid, column) {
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
    match promised {
        // `donor` may be `living`, `deceased` or `related`.
        Some(Naming::Patient)
            if is_unique
                || distinct > 5
                || distinct > 2
                    && coded.levels.iter().all(|id| id.len() <= 2 || id.contains(char::is_numeric)) =>
        {
            promised
        }
        // `sample` may be `tumour` or `normal`.
        Some(Naming::Sample | Naming::RowNumber)
            if is_unique || distinct > 2 && (4 * distinct >= n_rows || are_codes()) =>
        {
            Some(Naming::Sample)
        }
        Some(Naming::Other) => promised,
        _ if is_unique && is_first => Some(Naming::Sample),
        _ if is_first && distinct >= 8 && 10 * distinct >= n_rows && are_codes() => Some(Naming::Patient),
        _ => (is_unique && distinct >= 5 || distinct > 20 && 2 * distinct > n_rows).then_some(Naming::Other),
    }
}

/// Whether a first column with no heading holds record numbers, as in the UCI repository's files: nearly all
/// distinct, long, and mostly far larger than anything beside them.
fn dwarfs_the_rest(grid: &Grid, first: &Column, coded: &Coded) -> bool {
    let numbers = |column| {
        grid.meanings(column).filter_map(|meaning| match meaning {
            Meaning::Number(value) => Some(value.abs()),
            _ => None,
        })
    };
    let largest = grid.columns.iter().skip(1).take(100).flat_map(numbers).fold(1000.0, f64::max);
    let n_rows = coded.codes.len();
    10 * coded.levels.len() >= 8 * n_rows
        && 2 * numbers(first).filter(|&value| value > 10.0 * largest).count() > n_rows
}

/// Removes the columns that identify rather than describe, and draws each row's name and patient from them.
pub(super) fn take(grid: &mut Grid, options: &ReadOptions) -> Result<Identity> {
    let chosen =
        |name: &Option<String>, flag| name.as_deref().map(|name| grid.require(name, flag)).transpose();
    let (id, group) = (chosen(&options.id, "--id")?, chosen(&options.group, "--group")?);
    let spared: Vec<usize> =
        options.as_feature.iter().chain(&options.categorical).filter_map(|name| grid.find(name)).collect();
    let guessed: Vec<(usize, Naming)> = (0..grid.columns.len())
        .into_par_iter()
        .filter(|index| !spared.contains(index) && ![id, group].contains(&Some(*index)))
        .filter_map(|index| Some((index, naming(grid, &grid.columns[index])?)))
        .collect();
    let repeats = |index: usize| grid.has_repeats(&grid.columns[index]);

    let best_id = guessed.iter().min_by_key(|&&(index, naming)| {
        (naming == Naming::RowNumber, repeats(index), grid.columns[index].role != Role::RowNames, naming)
    });
    let named_by = id.or(best_id
        .filter(|&&(index, naming)| naming != Naming::Other || !repeats(index))
        .map(|best| best.0));
    let with_naming = |wanted| guessed.iter().filter(move |guess| guess.1 == wanted).map(|guess| guess.0);
    // With no better id, a leading `Study ID` that has only a few rows to a value names patients.
    let stands_in = |&index: &usize| {
        let (column, is_alone) =
            (&grid.columns[index], guessed.iter().all(|guess| guess.1 > Naming::Patient));
        let has_many_values = || grid.coded(column).levels.len() >= (grid.rows.len() / 10).max(8);
        is_alone && column.stored() == Some(0) && has_many_values()
    };
    let repeating = with_naming(Naming::Patient)
        .chain(id)
        .chain(with_naming(Naming::Sample))
        .chain(with_naming(Naming::Other).filter(stands_in))
        .find(|&index| repeats(index));
    let identity = Identity {
        ids: named_by.map(|index| texts_or_numbers(grid, &grid.columns[index], "")),
        groups: group.or(repeating).map(|index| texts_or_numbers(grid, &grid.columns[index], "\0")),
    };

    let mut notes = Vec::new();
    if let (None, Some(index)) = (group, repeating) {
        let (name, patients) =
            (quoted(&grid.columns[index].name), grid.coded(&grid.columns[index]).levels.len());
        notes.push(format!(
            "the ids in {name} repeat, so each of its {} is kept whole in every split",
            count(patients, "patient")
        ));
    }
    let columns = guessed.iter().map(|&(index, _)| &grid.columns[index]);
    let names: Vec<_> = columns
        .filter(|column| column.stored().is_some() && column.role != Role::RowNames)
        .map(|column| &column.name)
        .collect();
    if !names.is_empty() {
        notes.push(format!(
            "ids, row numbers and free text are not features: {}; --as-feature keeps one",
            listed(names)
        ));
    }
    grid.notes.extend(notes);
    let mut is_taken = vec![false; grid.columns.len()];
    guessed.iter().map(|guess| guess.0).chain(id).chain(group).for_each(|index| is_taken[index] = true);
    remove_where(&mut grid.columns, |index| is_taken[index]);
    Ok(identity)
}

/// A column's texts, with `prefix` and the row's number where it has none.
fn texts_or_numbers(grid: &Grid, column: &Column, prefix: &str) -> Vec<String> {
    let text = |(position, &row): (usize, &usize)| match grid.meaning(row, column) {
        Meaning::Gap => format!("{prefix}{}", position + 1),
        _ => grid.text(row, column).into_owned(),
    };
    grid.rows.par_iter().with_min_len(4096).enumerate().map(text).collect()
}
