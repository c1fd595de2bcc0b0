//! The exports of assays, read as their makers define them.
//!
//! Each of the [`profiles`] is recognised by its headings. A [`wide`] export has features in rows, and a [`long`]
//! one has a row for each measurement. Both come out with samples in rows.

mod controls;
mod long;
mod non_detect;
mod profile;
mod profiles;
mod wide;

use foldhash::HashMap;

use crate::ParseOptions;
use crate::column::{Column, Declared};
use crate::error::Result;
use crate::grid::Grid;
use crate::lexicon::Meaning;
pub use non_detect::NonDetect;
use profile::{Headings, Profile, Shape};

/// Reads a table as the export that it is. Any other table stays as it is, unless it is long.
pub(crate) fn read(mut grid: Grid, stored_bytes: u64, options: &ParseOptions<'_>) -> Result<Grid> {
    if grid.is_oriented || grid.is_numbered {
        return Ok(grid);
    }
    for profile in profiles::ALL {
        let Some(headings) = profile.recognise(&grid) else { continue };
        grid = match &profile.shape {
            Shape::Wide(prefixes) => match wide::Samples::find(&grid, &headings, profile, prefixes) {
                Some(samples) => samples.turn(grid, &headings, profile),
                None => continue,
            },
            Shape::Long(layout) => match long::Pivot::find(&grid, &headings, profile, layout) {
                Some(pivot) => pivot.apply(grid, &headings, stored_bytes)?,
                None => continue,
            },
        };
        let is_measured = |column: &Column| {
            column.stored().is_some()
                && column.declared != Declared::Nothing
                && options.label != Some(&column.name)
        };
        let measured: Vec<usize> =
            (0..grid.columns.len()).filter(|&index| is_measured(&grid.columns[index])).collect();
        profile.non_detects.iter().for_each(|rule| rule.apply(&mut grid, &measured));
        return Ok(grid);
    }
    if !options.has_repeated_samples {
        long::refuse_unknown(&grid)?;
    }
    non_detect::fill_cycles(&mut grid);
    Ok(grid)
}

/// The names of the features whose facts are in the stored `rows`. A name that is missing gives way to the next id,
/// and one that repeats is joined with it, so that no name depends on the order of the rows.
fn feature_names(grid: &Grid, ids: &[usize], rows: &[usize]) -> Vec<String> {
    let given = |row: usize| {
        let columns = ids.iter().map(|&index| &grid.columns[index]);
        columns
            .filter(move |column| grid.meaning(row, column) != Meaning::Gap)
            .map(move |column| grid.text(row, column))
    };
    let mut uses = HashMap::default();
    rows.iter().for_each(|&row| *uses.entry(given(row).next()).or_insert(0) += 1);
    let name = |&row: &usize| {
        Vec::from_iter(given(row).take(if uses[&given(row).next()] > 1 { 2 } else { 1 })).join("_")
    };
    rows.iter().map(name).collect()
}

/// What a profile declares about the features whose facts are in the stored `rows`.
fn declarations(grid: &Grid, headings: &Headings, profile: &Profile, rows: &[usize]) -> Vec<Declared> {
    let reasons = profile::reasons(profile.controls, grid, headings, rows);
    reasons.into_iter().map(|reason| reason.map_or(Declared::Numbers, Declared::Ignored)).collect()
}
