//! The features of a panel for classes, one by one.

use fs_select::Answer;
use fs_select::answer::Gene;

use super::class_name;
use crate::document::Value;
use crate::page::Page;
use crate::selection::panel::{self, MOST_SHOWN, fitted, frequency_cell, substitutes_cell};
use crate::selection::sheets::{single, substitutes};
use crate::table::csv::Csv;
use crate::table::html::{Cell, HtmlTable};
use crate::words::whole_percent;

pub(super) fn table(page: &mut Page, answer: &Answer, genes: &[Gene]) {
    let meaning = "The effect is the difference between the named class and the rest, in standard deviations (Hedges' g)";
    let caption = panel::caption(answer.held_out.is_some(), genes.len(), meaning);
    page.html_table(caption, html(&answer.data.classes, &genes[..genes.len().min(MOST_SHOWN)]));
}

pub(super) fn csv(classes: &[String], genes: &[Gene]) -> String {
    let columns = "feature,frequency,class,level,direction,effect,mean_in_class,mean_in_rest,substitutes";
    let mut file = Csv::new(columns.split(','));
    for gene in genes {
        file.row([
            &gene.name,
            &single(gene.frequency),
            class_name(classes, gene.class),
            gene.level.as_deref().unwrap_or_default(),
            direction(gene),
            &single(gene.effect),
            &single(Some(gene.mean_in_class)),
            &single(Some(gene.mean_in_rest)),
            &substitutes(&gene.substitutes),
        ]);
    }
    file.finish()
}

/// Which way a feature differs in its class.
fn direction(gene: &Gene) -> &'static str {
    match gene.mean_in_class.partial_cmp(&gene.mean_in_rest) {
        Some(std::cmp::Ordering::Greater) => "higher",
        Some(std::cmp::Ordering::Less) => "lower",
        _ => "same",
    }
}

fn html(classes: &[String], genes: &[Gene]) -> HtmlTable {
    let has_substitutes = genes.iter().any(|gene| !gene.substitutes.is_empty());
    let number = |heading: &str| Cell::heading(heading).class("number");
    let headings = [Cell::heading("Feature"), number("Chosen"), Cell::heading("Direction")]
        .into_iter()
        .chain(["Effect", "Mean in class", "Mean in rest"].map(number))
        .chain(has_substitutes.then(|| Cell::heading("Close substitutes (r)")));
    let rows = genes.iter().map(|gene| {
        let direction =
            Value::Text(direction_in_words(gene, &class_in_words(class_name(classes, gene.class))));
        let numbers = [Value::number(gene.effect, 2)].into_iter().chain(means(gene));
        [fitted(Cell::heading(&gene.name)), frequency_cell(gene.frequency), fitted(Cell::of(&direction))]
            .into_iter()
            .chain(numbers.map(|value| Cell::of(&value).class("number")))
            .chain(has_substitutes.then(|| substitutes_cell(&gene.substitutes)))
            .collect()
    });
    HtmlTable::new(if has_substitutes { "genes dense" } else { "genes" }, headings, rows)
}

/// A class within a phrase: "higher in tumor", but "higher in class 1".
fn class_in_words(name: &str) -> String {
    if name.chars().filter(|symbol| symbol.is_alphabetic()).count() > 1 {
        name.to_owned()
    } else {
        format!("class {name}")
    }
}

fn direction_in_words(gene: &Gene, class: &str) -> String {
    match (direction(gene), &gene.level) {
        ("same", _) => "no difference".to_owned(),
        ("higher", Some(level)) => format!("↑ “{level}” commoner in {class}"),
        (_, Some(level)) => format!("↓ “{level}” rarer in {class}"),
        ("higher", None) => format!("↑ higher in {class}"),
        (_, None) => format!("↓ lower in {class}"),
    }
}

/// The two means, to three significant digits of the larger; for a category, as percentages.
fn means(gene: &Gene) -> [Value; 2] {
    let means = [gene.mean_in_class, gene.mean_in_rest];
    if gene.level.is_some() {
        return means.map(|share| Value::Text(whole_percent(share)));
    }
    let size = means[0].abs().max(means[1].abs());
    if size == 0.0 || (1e-4..1e9).contains(&size) {
        let decimals = if size == 0.0 { 0.0 } else { 2.0 - size.log10().floor() };
        return means.map(|mean| Value::number(mean, decimals as usize));
    }
    means.map(|mean| Value::Text(format!("{mean:.2e}")))
}
