//! The panel's features, one by one.

use crate::document::Value;
use fs_select::Answer;
use fs_select::answer::{DataSummary, Details, Gene};

use super::{class_in_words, heat_map};
use crate::page::{Caption, Page};
use crate::table::html::{Cell, HtmlTable};
use crate::words::{count, grouped, listed};

/// A larger panel is cut short on the page; `features.csv` always has all of it.
const MOST_SHOWN: usize = 50;

pub(super) fn section(page: &mut Page, answer: &Answer, details: &Details) {
    page.section("The panel");
    let cut = (answer.features.len() > MOST_SHOWN).then(|| {
        format!(" These are the first {MOST_SHOWN}; features.csv has all {}.", grouped(answer.features.len()))
    });
    let cut = cut.unwrap_or_default();
    if details.own.genes.is_empty() {
        page.paragraph(&format!("{}.{cut}", listed(answer.features.iter().take(MOST_SHOWN).cloned())));
        return;
    }
    let shown = &details.own.genes[..details.own.genes.len().min(MOST_SHOWN)];
    let chosen = if answer.held_out.is_some() {
        "Chosen is the share of folds whose own panel had the feature. "
    } else {
        ""
    };
    let text = format!(
        "{chosen}The effect is the difference between the named class and the rest, in standard deviations \
         (Hedges' g); it is measured on the samples that chose the feature, so expect less in new ones. \
         Substitutes correlate closely with the feature (Pearson's r).{cut}"
    );
    let caption = Caption::new("The features of the panel", text).linking("CSV", "features.csv");
    page.html_table(caption, table(&answer.data, shown));
    page.paragraph(&across_folds(details));
    heat_map::figure(page, answer, &details.heat_map, &answer.data.classes);
}

/// Which way a feature differs in its class.
pub(super) fn direction(gene: &Gene) -> &'static str {
    match gene.mean_in_class.partial_cmp(&gene.mean_in_rest) {
        Some(std::cmp::Ordering::Greater) => "higher",
        Some(std::cmp::Ordering::Less) => "lower",
        _ => "same",
    }
}

fn table(data: &DataSummary, genes: &[Gene]) -> HtmlTable {
    let has_substitutes = genes.iter().any(|gene| !gene.substitutes.is_empty());
    let number = |heading: &str| Cell::heading(heading).class("number");
    let headings = [Cell::heading("Feature"), number("Chosen"), Cell::heading("Direction")]
        .into_iter()
        .chain(["Effect", "Mean in class", "Mean in rest"].map(number))
        .chain(has_substitutes.then(|| Cell::heading("Close substitutes (r)")));
    let rows = genes.iter().map(|gene| {
        let direction = Value::Text(direction_in_words(gene, &class_in_words(data, gene.class)));
        let numbers = [Value::number(gene.effect, 2)].into_iter().chain(means(gene));
        [fitted(Cell::heading(&gene.name)), frequency_cell(gene.frequency), fitted(Cell::of(&direction))]
            .into_iter()
            .chain(numbers.map(|value| Cell::of(&value).class("number")))
            .chain(has_substitutes.then(|| substitutes_cell(gene)))
            .collect()
    });
    HtmlTable::new(if has_substitutes { "genes dense" } else { "genes" }, headings, rows)
}

/// Short texts stay on one line; long ones may break anywhere, so that the table fits the page.
fn fitted(cell: Cell) -> Cell {
    const LONGEST_UNBROKEN: usize = 36;
    let is_short = cell.text.chars().count() <= LONGEST_UNBROKEN;
    cell.class(if is_short { "short" } else { "long" })
}

fn substitutes_cell(gene: &Gene) -> Cell {
    if gene.substitutes.is_empty() {
        return Cell::of(&Value::Missing);
    }
    let names = gene.substitutes.iter().map(|(name, r)| format!("{name}\u{a0}({r:.2})"));
    Cell::of(&Value::Text(Vec::from_iter(names).join(", "))).class("long")
}

fn frequency_cell(frequency: Option<f64>) -> Cell {
    let mut cell = Cell::of(&frequency.map(whole_percent).map_or(Value::Missing, Value::Text));
    cell.meter = frequency.map(|share| 100.0 * share);
    cell.class("number")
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

fn across_folds(details: &Details) -> String {
    let (Some(&least), Some(&most)) = (details.fold_sizes.iter().min(), details.fold_sizes.iter().max())
    else {
        return String::new();
    };
    let from = if least < most { format!("{} to ", grouped(least)) } else { String::new() };
    let mut text = format!("Panels chosen within the folds had {from}{}.", count(most, "feature"));
    if !details.runners_up.is_empty() {
        let names =
            details.runners_up.iter().map(|(name, share)| format!("{name}\u{a0}({})", whole_percent(*share)));
        text += &format!(" Outside the final panel, they most often chose {}.", listed(names));
    }
    text
}

fn whole_percent(fraction: f64) -> String {
    format!("{:.0}%", 100.0 * fraction)
}
