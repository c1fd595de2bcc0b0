//! An experiment's tables on the terminal.

use anyhow::Result;
use fs_study::document::{Claim, Document, Table, Value};

use crate::output::{self, print};

/// Prints the first section's tables and the claims.
pub fn print_findings(document: &Document) -> Result<()> {
    print(format_args!("{} (profile {})", document.title, document.profile))?;
    document.sections.iter().take(1).flat_map(|section| &section.tables).try_for_each(print_table)?;
    if document.claims.is_empty() {
        return Ok(());
    }
    let row = |claim: &Claim| {
        let figures =
            [&claim.published, &claim.as_published, &claim.nested, &claim.shuffled].map(Value::to_string);
        let text = [claim.text.as_str(), &claim.remark].join("\n  ").trim_end().to_owned();
        figures.into_iter().chain([claim.verdict.label().to_owned(), text]).collect()
    };
    let header = ["published", "as published", "nested", "shuffled", "verdict", "claim"];
    print(format_args!("\nClaims\n{}", output::table(&header, document.claims.iter().map(row))))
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
