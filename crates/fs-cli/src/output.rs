//! Results go to stdout, and notes to stderr.

use std::fmt::Display;
use std::io::Write;

use anyhow::Result;
use comfy_table::{ContentArrangement, Table, presets};
pub use fs_report::some_of;

/// Writes a result. A closed pipe comes back as an error, which ends the command quietly.
pub fn print(text: impl Display) -> Result<()> {
    let text = text.to_string();
    Ok(writeln!(std::io::stdout().lock(), "{}", text.trim_end_matches('\n'))?)
}

pub fn print_json(document: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(document)?)
}

/// Writes a line such as `note: ...` to stderr.
pub fn remark(kind: &str, text: impl Display) {
    // With stderr gone there is no one to tell.
    let _ = writeln!(std::io::stderr(), "{kind}: {text}");
}

/// Aligned columns under a header, with no rules.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Disabled);
    table.set_header(header).add_rows(rows);
    table.column_iter_mut().for_each(|column| {
        column.set_padding((0, 2));
    });
    table.trim_fmt()
}
