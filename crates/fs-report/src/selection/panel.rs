//! The section on the panel itself, and the cells that every table of features has.

use fs_select::Answer;
use fs_select::answer::Details;

use super::{Shown, heat_map, verdict};
use crate::document::Value;
use crate::page::{Caption, Page};
use crate::table::html::Cell;
use crate::words::{count, grouped, listed, whole_percent};

/// A larger panel is cut short on the page; `features.csv` always has all of it.
pub(super) const MOST_SHOWN: usize = 50;

pub(super) fn section<E: Shown>(page: &mut Page, answer: &Answer<E>) {
    page.section("The panel");
    match &answer.details {
        Some(details) => E::features(page, answer, &details.own),
        None => page.paragraph(&format!(
            "{}.{}",
            listed(answer.features.iter().take(MOST_SHOWN).cloned()),
            cut(answer.features.len())
        )),
    }
    answer.rule.iter().for_each(|rule| page.styled("prose", rule));
    companions(answer).iter().for_each(|line| page.paragraph(line));
    let in_folds = answer
        .stability
        .map(verdict::stability)
        .into_iter()
        .chain(answer.details.as_ref().and_then(across_folds));
    page.paragraph(&Vec::from_iter(in_folds).join(" "));
    if let Some(details) = &answer.details {
        heat_map::figure(page, &answer.data, answer.features.len(), &details.heat_map);
    }
}

/// What a prediction needs beside the panel's features.
pub(super) fn companions<E: Shown>(answer: &Answer<E>) -> Vec<String> {
    let covariates = (!answer.covariates.is_empty())
        .then(|| format!("Always in the model: {}.", listed(answer.covariates.clone())));
    let reference = (!answer.reference.is_empty()).then(|| {
        format!(
            "Reference genes, which a new sample needs too, to measure its depth: {}.",
            listed(answer.reference.clone())
        )
    });
    covariates.into_iter().chain(reference).collect()
}

/// The caption of a table of so many rows, whose column of effects `meaning` explains.
pub(super) fn caption(is_assessed: bool, n_rows: usize, meaning: &str) -> Caption {
    let chosen =
        if is_assessed { "Chosen is the share of folds whose own panel had the feature. " } else { "" };
    let text = format!(
        "{chosen}{meaning}; it is measured on the samples that chose the feature, so expect less in new ones. \
         Substitutes correlate closely with the feature (Pearson's r).{}",
        cut(n_rows)
    );
    Caption::new("The features of the panel", text).linking("CSV", "features.csv")
}

fn cut(n_rows: usize) -> String {
    let cut = (n_rows > MOST_SHOWN)
        .then(|| format!(" These are the first {MOST_SHOWN}; features.csv has all {}.", grouped(n_rows)));
    cut.unwrap_or_default()
}

/// Short texts stay on one line; long ones may break anywhere, so that the table fits the page.
pub(super) fn fitted(cell: Cell) -> Cell {
    const LONGEST_UNBROKEN: usize = 36;
    let is_short = cell.text.chars().count() <= LONGEST_UNBROKEN;
    cell.class(if is_short { "short" } else { "long" })
}

pub(super) fn substitutes_cell(substitutes: &[(String, f64)]) -> Cell {
    if substitutes.is_empty() {
        return Cell::of(&Value::Missing);
    }
    let names = substitutes.iter().map(|(name, r)| format!("{name}\u{a0}({r:.2})"));
    Cell::of(&Value::Text(Vec::from_iter(names).join(", "))).class("long")
}

pub(super) fn frequency_cell(frequency: Option<f64>) -> Cell {
    let mut cell = Cell::of(&frequency.map(whole_percent).map_or(Value::Missing, Value::Text));
    cell.meter = frequency.map(|share| 100.0 * share);
    cell.class("number")
}

fn across_folds<E: Shown>(details: &Details<E>) -> Option<String> {
    let (&least, &most) = details.fold_sizes.iter().min().zip(details.fold_sizes.iter().max())?;
    let from = if least < most { format!("{} to ", grouped(least)) } else { String::new() };
    let mut text = format!("Panels chosen within the folds had {from}{}.", count(most, "feature"));
    if !details.runners_up.is_empty() {
        let names =
            details.runners_up.iter().map(|(name, share)| format!("{name}\u{a0}({})", whole_percent(*share)));
        text += &format!(" Outside the final panel, they most often chose {}.", listed(names));
    }
    Some(text)
}
