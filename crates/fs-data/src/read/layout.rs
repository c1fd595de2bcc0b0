//! Which side of a table holds the samples, and which column names the features.

use std::borrow::Cow;
use std::cmp::Reverse;

use foldhash::HashSet;
use fs_core::Remedy;
use fs_core::wording::{count, listed, quoted};
use fs_formats::spelling::{is_in, is_named};
use fs_formats::{Column, Declared, Grid, Meaning, Note};

use super::ReadOptions;
use super::error::ReadErrorKind::NoSuchColumn;
use super::error::Result;
use super::infer::contents::{self, counts_rows};
use super::infer::heading::{Says, names_features};
use crate::find_name;

/// Numeric facts about genes that featureCounts and others put beside the samples.
const FEATURE_FACTS: &str = "chr chrom chromosome start end strand length genelength gweight";
/// The rows in which HTSeq and STAR count the reads that belong to no gene.
const TALLIES: &str = "__no_feature __ambiguous __too_low_aQual __not_aligned __alignment_not_unique \
                       N_unmapped N_multimapping N_noFeature N_ambiguous";
/// The features' names are sought among this many of the columns that describe them.
pub(super) const MOST_FACTS: usize = 20;
/// Rows of labels and other words may come first, so a sample has numbers in a quarter of this many first rows.
const FIRST_ROWS: usize = 100;

/// Whether a heading is the one that the user gave the outcome or, if there is none, a usual one.
pub(super) fn names_outcome(heading: &str, options: &ReadOptions) -> bool {
    match options.label.as_ref().or(options.event.as_ref()) {
        Some(name) => name.trim().eq_ignore_ascii_case(heading),
        None => !heading.contains(|c: char| c.is_ascii_digit()) && Says::of(heading).names_label(),
    }
}

/// Whether the outcome is a row of the table, and not a column.
pub(super) fn has_label_row(grid: &Grid, options: &ReadOptions) -> bool {
    let is_named = options.label.is_some() || options.event.is_some();
    let mut headings = grid.columns.iter().skip(usize::from(!is_named)).map(|column| &column.name);
    // A word like `disease` that starts many rows is a class.
    let names_one_row = |column| {
        let names = Vec::from_iter(grid.texts(column).filter(|name| names_outcome(name, options)));
        names.iter().take(MOST_FACTS).any(|name| names.iter().filter(|other| *other == name).count() == 1)
    };
    let declared = grid.columns.iter().filter(|column| column.declared == Declared::RowNames);
    let leading =
        grid.columns.iter().enumerate().take_while(|&(index, column)| index == 0 || grid.is_text(column));
    !headings.any(|name| names_outcome(name, options))
        && declared.chain(leading.take(MOST_FACTS).map(|(_, column)| column)).any(names_one_row)
}

/// The stored columns that would describe the features, and be no samples, if the features are in rows.
pub(super) fn facts(grid: &Grid, options: &ReadOptions) -> Vec<usize> {
    let has_numbers = |column: &Column| {
        let meanings = grid.meanings(column).take(FIRST_ROWS);
        4 * meanings.clone().filter(|&meaning| meaning == Meaning::Text).count() <= 3 * meanings.count()
    };
    let has_numeric_samples = grid.stored_columns().skip(1).any(has_numbers);
    let has_row_names = grid.columns.iter().any(|column| column.declared == Declared::RowNames);
    let leads = |column: &Column| {
        let holds_ids = || {
            (contents::of(grid, column).1 || !grid.is_numbered && column.name.is_empty())
                && 2 * grid.coded(column).levels.len() > grid.rows.len()
        };
        !has_row_names && (grid.is_text(column) || !grid.is_numbered && holds_ids())
    };
    let chosen = options.feature_id.as_deref().and_then(|name| grid.find(name));
    let is_fact = |&(index, column): &(usize, &Column)| {
        column.declared == Declared::RowNames
            || Some(index) == chosen
            || index == 0 && (leads(column) || counts_rows(grid, column) && !grid.is_numbered)
            || column.name.is_empty() && grid.is_empty(column)
            || names_features(&column.name)
            || is_named(FEATURE_FACTS, &column.name)
            || has_numeric_samples && !has_numbers(column)
    };
    grid.columns.iter().enumerate().filter(is_fact).map(|(index, _)| index).collect()
}

/// Puts samples in rows.
pub(super) fn turn(mut grid: Grid, options: &ReadOptions) -> Grid {
    grid.note("read the rows as features and the columns as samples");
    let facts = facts(&grid, options);
    grid.turned(&facts)
}

/// Names the features of a grid that was turned, and gives the heading of their names. Unless the options choose,
/// `merit` does, and then how well each column identifies the features. A format's own choice has some merit.
pub(super) fn name_features(
    grid: &mut Grid,
    options: &ReadOptions,
    merit: impl Fn(&Grid, &Column) -> usize,
) -> Result<Option<String>> {
    let facts = &grid.feature_facts;
    let chosen = options.feature_id.as_deref().map(|name| {
        find_name(facts.iter().map(|fact| &fact.name), name).ok_or_else(|| no_such_fact(name, facts))
    });
    let mut ranked = Vec::from_iter(0..facts.len().min(MOST_FACTS));
    if ranked.len() > 1 {
        ranked.sort_by_cached_key(|&fact| {
            Reverse((merit(grid, &facts[fact]), Identifies::of(grid, &facts[fact])))
        });
    }
    let Some(best) = chosen.transpose()?.or(ranked.first().copied()) else { return Ok(None) };
    let heading = facts[best].name.clone();
    if best != 0 {
        grid.name_features(best);
    }
    // A gene with no symbol still has an accession, and a row of labels may be headed in another column.
    for &spare in ranked.iter().filter(|&&fact| fact != best) {
        if grid.stored_columns().any(|column| column.name.is_empty()) {
            let names: Vec<String> =
                grid.fact_texts(&grid.feature_facts[spare]).map(Cow::into_owned).collect();
            let features = grid.columns.iter_mut().filter(|column| column.stored().is_some()).zip(names);
            features
                .filter(|(column, _)| column.name.is_empty())
                .for_each(|(column, name)| column.name = name);
        }
    }
    let others =
        grid.feature_facts.iter().map(|fact| &fact.name).filter(|name| !name.is_empty() && **name != heading);
    let others: Vec<&String> = others.collect();
    if !others.is_empty() {
        let (heading, columns) = (quoted(&heading), count(others.len(), "column"));
        let text = format!("{heading} names the features; left out {columns} about them: {}", listed(others));
        grid.note(Note::new(text, Remedy::default().setting("feature-id").text(" chooses another")));
    }
    let tallies =
        grid.remove_columns(|_, column| column.name.starts_with(['_', 'N']) && is_in(TALLIES, &column.name));
    if !tallies.is_empty() {
        grid.note(format!("left out the counts of reads that belong to no gene: {}", listed(tallies)));
    }
    Ok(Some(heading))
}

/// How well a column identifies the features, by these signs in turn.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Identifies {
    is_mostly_distinct: bool,
    is_no_row_number: bool,
    is_declared: bool,
    is_no_prose: bool,
    has_words: bool,
    n_distinct: usize,
}

impl Identifies {
    fn of(grid: &Grid, fact: &Column) -> Self {
        let texts: Vec<Cow<'_, str>> = grid.fact_texts(fact).collect();
        let most =
            |test: &dyn Fn(&str) -> bool| 2 * texts.iter().filter(|text| test(text)).count() > texts.len();
        let n_distinct = texts.iter().filter(|text| !text.is_empty()).collect::<HashSet<_>>().len();
        let counts_from = |first: usize| texts.iter().zip(first..).all(|(text, row)| text.parse() == Ok(row));
        Self {
            is_mostly_distinct: 2 * n_distinct > texts.len(),
            // A file's own ids may count up too, but they have a heading.
            is_no_row_number: !(counts_from(0) || counts_from(1))
                || fact.declared == Declared::RowNames && Says::of(&fact.name).names_rows()
                || names_features(&fact.name),
            is_declared: fact.declared == Declared::RowNames,
            is_no_prose: !most(&|text| text.contains(' ')),
            has_words: most(&|text| text.contains(char::is_alphabetic)),
            n_distinct,
        }
    }
}

fn no_such_fact(name: &str, facts: &[Column]) -> super::ReadError {
    let error =
        NoSuchColumn.because(format!("there is no column {} that describes the features", quoted(name)));
    if facts.is_empty() {
        return error.help(
            Remedy::default().setting("feature-id").text(" is for a file that has its features in rows"),
        );
    }
    error.help(
        Remedy::new("set ")
            .setting("feature-id")
            .text(format!(" to one of {}", listed(facts.iter().map(|fact| &fact.name)))),
    )
}
