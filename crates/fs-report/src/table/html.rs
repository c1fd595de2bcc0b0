//! Tables for a page.

use crate::document::{Table, Value};

use super::{Column, Grouping, columns, groupings, headings};
use crate::element::{Element, tag};

/// Beyond this many columns a table is set in smaller type, to fit the page.
const MOST_ROOMY_COLUMNS: usize = 9;

pub(crate) fn render(table: &Table) -> Element {
    let (kinds, (spans, headings)) = (columns(table), headings(table));
    let upper = spans.iter().map(|span| {
        let cell = tag("th").attr("colspan", span.width);
        if span.name.is_empty() { cell } else { cell.child(tag("span").text(span.name)) }
    });
    let upper = (!spans.is_empty()).then(|| tag("tr").class("spans").children(upper));
    let lower = headings.iter().zip(&kinds).map(|(heading, &kind)| {
        tag("th").class(if kind == Column::Numbers { "number" } else { "" }).text(heading)
    });
    let rows = groupings(table).into_iter().zip(0..table.rows.len());
    let body = tag("tbody").children(rows.map(|(grouping, row)| body_row(table, &kinds, row, grouping)));
    tag("table")
        .class(if kinds.len() > MOST_ROOMY_COLUMNS { "dense many-columns" } else { "" })
        .child(tag("thead").children(upper).child(tag("tr").children(lower)))
        .child(body)
}

/// A table from its heading cells and its rows.
pub(crate) fn assemble(
    headings: impl IntoIterator<Item = Element>,
    rows: impl IntoIterator<Item = Element>,
) -> Element {
    tag("table").child(tag("thead").child(tag("tr").children(headings))).child(tag("tbody").children(rows))
}

/// Puts a value in a cell, with a true minus sign, and a dash for a gap.
pub(crate) fn fill(cell: Element, value: &Value) -> Element {
    match value {
        Value::Missing => cell.child(tag("span").class("faint").text("–")),
        Value::Text(text) => cell.text(text),
        number => cell.text(number.to_string().replace('-', "−")),
    }
}

fn body_row(table: &Table, kinds: &[Column], row: usize, grouping: Grouping) -> Element {
    let cells = table.rows[row].iter().zip(kinds).enumerate().map(|(column, (value, kind))| {
        let cell = tag(if column < table.key_columns { "th" } else { "td" });
        let setting = match kind {
            Column::Numbers => "number",
            Column::Words => "short",
            Column::Sentences => "",
        };
        let weight = if table.best.contains(&(row, column)) { "best" } else { "" };
        if column < grouping.blank { cell } else { fill(cell.class(&format!("{setting} {weight}")), value) }
    });
    tag("tr").class(if grouping.starts_group { "group" } else { "" }).children(cells)
}
