//! An experiment's tables on the terminal.

use anyhow::Result;
use fs_study::document::{Claim, Document, Plot, Table, Value};

use crate::output::{self, print};

/// Prints the overview and each claim's verdict or, with no claims, the first section's tables.
pub fn print_findings(document: &Document) -> Result<()> {
    print_overview(document)?;
    if document.claims.is_empty() {
        return document
            .sections
            .iter()
            .take(1)
            .flat_map(|section| &section.tables)
            .try_for_each(print_table);
    }
    let row = |claim: &Claim| vec![claim.verdict.label().to_owned(), claim.text.clone()];
    print(format_args!("\n{}", output::table(&["verdict", "claim"], document.claims.iter().map(row))))
}

/// Prints the title, the sentences that sum up the claims, and the headline figures.
pub fn print_overview(document: &Document) -> Result<()> {
    print(format_args!("{} (profile {})", document.title, document.profile))?;
    document.overview.iter().try_for_each(print)?;
    let Some(figure) = &document.headline else { return Ok(()) };
    let Plot::Bars { categories, series } = &figure.plot else { return Ok(()) };
    let header = Vec::from_iter(
        [&figure.y_label].into_iter().chain(series.iter().map(|bars| &bars.name)).map(String::as_str),
    );
    let row = |(place, category): (usize, &String)| {
        let values = series.iter().map(|bars| Value::number(bars.values[place], 1).to_string());
        [category.clone()].into_iter().chain(values).collect()
    };
    print(format_args!("\n{}", output::table(&header, categories.iter().enumerate().map(row))))
}

/// Headings break at their commas, to keep the columns narrow.
fn print_table(table: &Table) -> Result<()> {
    let header = Vec::from_iter(table.columns.iter().map(|heading| heading.replace(", ", "\n")));
    let rows = table.rows.iter().map(|row| row.iter().map(Value::to_string).collect());
    let body = output::table(&Vec::from_iter(header.iter().map(String::as_str)), rows);
    print(format_args!("\n{}\n{body}\n{}", table.title, table.caption))
}

/// Files keep timings apart so that the rest repeats exactly; on screen they go beside the scores.
pub fn print_rankings(document: &Document) -> Result<()> {
    let named = |prefix: &'static str| document.tables().filter(move |table| table.id.starts_with(prefix));
    let mut rankings = named("ranking").zip(named("time"));
    rankings.try_for_each(|(ranking, times)| print_table(&beside(ranking, times)))?;
    named("friedman").try_for_each(print_table)
}

/// `ranking` with the last column of `times`, whose first names the method.
fn beside(ranking: &Table, times: &Table) -> Table {
    let mut table = ranking.clone();
    table.columns.push("ms a run".to_owned());
    for row in &mut table.rows {
        let timed = times.rows.iter().find(|timed| row[..ranking.key_columns].contains(&timed[0]));
        row.push(timed.and_then(|timed| timed.last()).cloned().unwrap_or_default());
    }
    table
}
