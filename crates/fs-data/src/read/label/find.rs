//! Which column is the label, if the user did not say.

use super::{PLAIN_NAMES, has_too_many_values, is_named_so};
use crate::read::error::{ReadError, Result};
use crate::read::names::require;
use crate::read::{ReadOptions, orient};
use fs_core::wording::{listed, quoted};
use fs_formats::Meaning;
use fs_formats::lists::only;
use fs_formats::spelling::is_named;
use fs_formats::{Column, Declared, Grid};

/// Columns that have few values in most studies, and are seldom what is to be predicted.
const COVARIATES: &str = "sex gender age race ethnicity batch site centre center plate smoker smoking";

/// A column that holds classes.
struct Candidate {
    index: usize,
    has_usual_name: bool,
    /// It is where labels usually are, or holds words, and is no covariate.
    stands_out: bool,
}

/// The index of the label's column.
pub(in crate::read) fn find(grid: &mut Grid, options: &ReadOptions) -> Result<usize> {
    if let Some(name) = &options.label {
        return require(grid, name, "--label");
    }
    let eligible = eligible(grid, options);
    let those = |test: fn(&Column) -> bool| {
        let columns = &grid.columns;
        eligible.iter().copied().filter(move |&index| test(&columns[index]))
    };
    let declared = those(|column| column.declared == Declared::Label).next();
    if let Some(index) = declared.or_else(|| only(those(|column| is_named(PLAIN_NAMES, &column.name)))) {
        return Ok(index);
    }

    let candidates: Vec<Candidate> =
        eligible.iter().filter_map(|&index| candidate(grid, index, options)).collect();
    let named = only(candidates.iter().filter(|candidate| candidate.has_usual_name));
    let sole = only(candidates.iter()).filter(|candidate| candidate.stands_out);
    let Some(&Candidate { index, .. }) = named.or(sole) else { return Err(not_plain(grid, candidates)) };
    grid.note(format!("took {} as the label; --label chooses another", quoted(&grid.columns[index].name)));
    Ok(index)
}

/// The columns that no option gives another job. Where samples come with annotations, the cells are all
/// measurements.
fn eligible(grid: &Grid, options: &ReadOptions) -> Vec<usize> {
    let reserved = [&options.id, &options.group].map(|name| grid.find(name.as_deref()?));
    let is_annotated = grid.columns.iter().any(is_annotation);
    let free = (0..grid.columns.len()).filter(|&index| !reserved.contains(&Some(index)));
    free.filter(|&index| !is_annotated || is_annotation(&grid.columns[index])).collect()
}

fn is_annotation(column: &Column) -> bool {
    column.stored().is_none() && column.declared != Declared::RowNames
}

fn candidate(grid: &Grid, index: usize, options: &ReadOptions) -> Option<Candidate> {
    let column = &grid.columns[index];
    let is_at_edge = index == 0 || index + 1 == grid.columns.len();
    holds_classes(grid, column).then(|| Candidate {
        index,
        has_usual_name: is_named_so(&column.name, options),
        stands_out: (is_annotation(column) || is_at_edge || grid.is_text(column))
            && !is_named(COVARIATES, &column.name),
    })
}

fn holds_classes(grid: &Grid, column: &Column) -> bool {
    if column.declared == Declared::RowNames
        || grid.meanings(column).filter_map(Meaning::number).any(|value| value.fract() != 0.0)
    {
        return false;
    }
    let coded = grid.coded(column);
    coded.levels.len() > 1 && coded.has_repeats() && !has_too_many_values(grid, &coded)
}

/// The error that lists the candidates, the likeliest first.
fn not_plain(grid: &Grid, mut candidates: Vec<Candidate>) -> ReadError {
    let has_genes_in_rows = grid.columns.first().is_some_and(|first| orient::names_features(&first.name));
    if candidates.is_empty() || has_genes_in_rows {
        return ReadError::new("no column looks like a label").help(
            "name it with --label; if the classes are in another file, as when genes are in rows, give that with --labels",
        );
    }
    candidates.sort_by_key(|candidate| (!candidate.has_usual_name, !candidate.stands_out));
    let names = listed(candidates.iter().map(|candidate| &grid.columns[candidate.index].name));
    ReadError::new("it is not plain which column is the label")
        .help(format!("choose with --label among {names}"))
}
