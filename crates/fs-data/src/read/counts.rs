//! What the reader does about counts, in which a class that was sequenced deeper would pass for signal.

use fs_core::Remedy;
use fs_core::wording::{count, listed};

use super::error::Result;
use super::{Normalize, Note, ReadOptions};
use crate::Table;
use crate::depth::{self, Done, Found};

/// Frees counts of their depth as the options ask, and gives a note on that. It reads no outcome.
pub(super) fn normalize(table: &mut Table, options: &ReadOptions) -> Result<Option<Note>> {
    if options.normalize == Normalize::None {
        return Ok(None);
    }
    let numbers = numbers(table, options);
    let found = depth::find(table, &numbers);
    if options.normalize == Normalize::Cpm {
        let by_headings = || {
            let (clinical, genes) = numbers
                .iter()
                .partition(|&&feature| depth::is_named_clinical(&table.features()[feature].name));
            Found { genes, clinical }
        };
        let found = found.unwrap_or_else(by_headings);
        return per_million(table, &found).map(Some);
    }
    let Some(found) = found else { return Ok(None) };
    let done = match depth::remove(table, &found.genes) {
        Done::Divided { n_faint: 0 } => "divided each sample by its depth".to_owned(),
        Done::Divided { n_faint } => format!(
            "divided each sample by its depth, and will not choose the {} too faint to hide it",
            count(n_faint, "gene")
        ),
        Done::Thinned { total } => {
            format!("thinned each sample to a total of {total}, so new samples need the whole profile")
        }
    };
    let remedy = Remedy::default().set("normalize", Normalize::None).text(" keeps them raw");
    Ok(Some(Note::new(format!("the values are counts: {done}{}", spared(table, &found)), remedy)))
}

/// The reading of version 1 experiment files, which divides wide tables of whole counts by their totals if their
/// depth differs between the classes.
pub(super) fn normalize_literally(
    table: &mut Table,
    labels: &[usize],
    options: &ReadOptions,
) -> Result<Option<Note>> {
    if options.normalize != Normalize::Auto {
        return normalize(table, options);
    }
    let found = depth::find(table, &numbers(table, options));
    let found = found.filter(|found| depth::follows_classes(table, &found.genes, labels));
    found.map(|found| per_million(table, &found)).transpose()
}

/// The numeric features, but for those that the user has named as something else.
fn numbers(table: &Table, options: &ReadOptions) -> Vec<usize> {
    let named = Vec::from_iter(
        options.as_feature.iter().chain(&options.covariates).filter_map(|name| table.position(name)),
    );
    let is_open = |feature: &usize| !table.features()[*feature].is_category() && !named.contains(feature);
    (0..table.n_features()).filter(is_open).collect()
}

fn per_million(table: &mut Table, found: &Found) -> Result<Note> {
    table.make_per_million(&found.genes)?;
    Ok(Note::from(format!(
        "divided each sample by its total, to counts per million, so new samples need the whole profile{}",
        spared(table, found)
    )))
}

fn spared(table: &Table, found: &Found) -> String {
    let names = listed(found.clinical.iter().map(|&feature| &table.features()[feature].name));
    if names.is_empty() { names } else { format!("; not taken for counts: {names}") }
}
