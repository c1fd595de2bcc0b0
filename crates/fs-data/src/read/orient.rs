//! Tables with features in rows.

use super::{ReadOptions, identity, label};
use fs_core::wording::{count, listed};
use fs_formats::Meaning;
use fs_formats::spelling::{is_in, is_named};
use fs_formats::{Column, Declared, Grid};

const FEATURE_NAMES: &str = "gene genes geneid genename genesymbol symbol probe probeid probeset probesetid idref \
                             feature featureid ensembl ensemblid ensemblgeneid entrez entrezid entrezgeneid \
                             hugosymbol protein transcript transcriptid otu otuid";
/// Numeric facts about genes that featureCounts and others put beside the samples.
const FEATURE_FACTS: &str = "chr chrom chromosome start end strand length genelength gweight";
/// The rows in which HTSeq and STAR count the reads that belong to no gene.
const TALLIES: &str = "__no_feature __ambiguous __too_low_aQual __not_aligned __alignment_not_unique \
                       N_unmapped N_multimapping N_noFeature N_ambiguous";

/// Whether a heading says that its column names features.
pub(super) fn names_features(heading: &str) -> bool {
    is_named(FEATURE_NAMES, heading)
}

/// The column that would name the features if they are in rows: the row names, the first column or
/// else one headed like `gene`, but not a row number that has words beside it.
pub(super) fn name_column(grid: &Grid) -> Option<usize> {
    let declared = grid.columns.iter().position(|column| column.declared == Declared::RowNames);
    let headed = || grid.columns.iter().position(|column| names_features(&column.name));
    let named = declared.or_else(|| headed().filter(|_| !grid.is_text(&grid.columns[0])));
    let first = named.or_else(|| grid.columns.iter().position(|column| !grid.is_empty(column)))?;
    let next = if grid.columns[first].stored().is_some() { first + 1 } else { 0 };
    let has_words_next = grid.columns.get(next).is_some_and(|column| grid.is_text(column));
    if identity::counts_rows(grid, &grid.columns[first]) && has_words_next {
        return Some(next);
    }
    let column = &grid.columns[first];
    let is_bare_matrix = grid.is_numbered && named.is_none() && !grid.is_text(column);
    (!is_bare_matrix && (grid.is_text(column) || identity::holds_no_measurements(grid, column)))
        .then_some(first)
}

/// Whether the label is a row of the table, and not a column.
pub(super) fn has_label_row(grid: &Grid, options: &ReadOptions) -> bool {
    let has_label_column = match &options.label {
        Some(name) => grid.find(name).is_some(),
        None => grid.columns.iter().skip(1).any(|column| label::is_named_so(&column.name, options)),
    };
    let Some(names) = (!has_label_column).then(|| name_column(grid)).flatten() else { return false };
    // A word like `disease` that starts many rows is a class.
    grid.texts(&grid.columns[names]).filter(|name| label::is_named_so(name, options)).take(2).count() == 1
}

/// Puts samples in rows, leaving out the columns that describe the features.
pub(super) fn transpose(mut grid: Grid) -> Grid {
    grid.note("read the rows as features and the columns as samples".to_owned());
    let Some(names) = name_column(&grid) else { return grid.turned(&[]) };
    let name = grid.columns.remove(names);
    drop_facts(&mut grid);
    grid.columns.push(name);
    let names = grid.columns.len() - 1;
    let mut grid = grid.turned(&[names]);
    let tallies =
        grid.remove_columns(|_, column| column.name.starts_with(['_', 'N']) && is_in(TALLIES, &column.name));
    if !tallies.is_empty() {
        grid.note(format!("left out the counts of reads that belong to no gene: {}", listed(tallies)));
    }
    grid
}

/// Drops the columns that describe the features and are no samples.
fn drop_facts(grid: &mut Grid) {
    let has_numeric_samples = grid.columns.iter().any(|column| has_numbers(grid, column));
    let mut facts = grid.remove_columns(|grid, column| {
        let is_counter = column.stored() == Some(0) && identity::counts_rows(grid, column);
        let is_empty = column.name.is_empty() && grid.is_empty(column);
        let is_named_fact = names_features(&column.name) || is_named(FEATURE_FACTS, &column.name);
        is_counter || is_empty || is_named_fact || has_numeric_samples && !has_numbers(grid, column)
    });
    facts.retain(|name| !name.is_empty());
    if !facts.is_empty() {
        let columns = count(facts.len(), "column");
        grid.note(format!("left out {columns} about the features: {}", listed(facts)));
    }
}

/// Rows of labels and other words may come first, so a quarter of the first values are enough.
fn has_numbers(grid: &Grid, column: &Column) -> bool {
    let meanings = grid.meanings(column).take(100);
    let n_words = meanings.clone().filter(|&meaning| meaning == Meaning::Text).count();
    4 * n_words <= 3 * meanings.count()
}
