//! Tables for a page.

use askama::Template;

use super::{Grouping, Typesetting, groupings, headings, typesettings};
use crate::document::{Table, Value};

/// Beyond this many columns a table is set in smaller type, to fit the page.
const MOST_ROOMY_COLUMNS: usize = 9;

/// A table with its styles. Its template escapes all text.
#[derive(Template)]
#[template(path = "table.html")]
pub(crate) struct HtmlTable {
    pub(crate) class: &'static str,
    pub(crate) head: Vec<Row>,
    pub(crate) body: Vec<Row>,
}

pub(crate) struct Row {
    pub(crate) class: &'static str,
    pub(crate) cells: Vec<Cell>,
}

#[derive(Default)]
pub(crate) struct Cell {
    tag: &'static str,
    classes: Vec<&'static str>,
    columns: usize,
    pub(crate) text: String,
    /// Smaller words below the text.
    pub(crate) remark: String,
    /// The opacity of a blue background.
    pub(crate) shade: Option<f64>,
    /// The length of a small bar beside the text, in per cent.
    pub(crate) meter: Option<f64>,
}

impl Cell {
    pub(crate) fn heading(text: impl Into<String>) -> Self {
        Self { tag: "th", text: text.into(), ..Self::default() }
    }

    /// A value, with a true minus sign, and a dash for a gap.
    pub(crate) fn of(value: &Value) -> Self {
        let cell = |text: String| Self { tag: "td", text, ..Self::default() };
        match value {
            Value::Missing => cell("–".to_owned()).class("faint"),
            Value::Text(text) => cell(text.clone()),
            number => cell(number.to_string().replace('-', "−")),
        }
    }

    pub(crate) fn class(mut self, class: &'static str) -> Self {
        self.classes.extend((!class.is_empty()).then_some(class));
        self
    }
}

impl HtmlTable {
    /// A table from its heading cells and the cells of its rows.
    pub(crate) fn new(
        class: &'static str,
        headings: impl IntoIterator<Item = Cell>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        let row = |cells| Row { class: "", cells };
        Self {
            class,
            head: vec![row(headings.into_iter().collect())],
            body: rows.into_iter().map(row).collect(),
        }
    }

    pub(crate) fn of(table: &Table) -> Self {
        let (kinds, (spans, headings)) = (typesettings(table), headings(table));
        let headings = headings.iter().zip(&kinds).map(|(&heading, &kind)| {
            Cell::heading(heading).class(if kind == Typesetting::Numbers { "number" } else { "" })
        });
        let class = if kinds.len() > MOST_ROOMY_COLUMNS { "dense many-columns" } else { "" };
        let mut html = Self::new(class, headings, []);
        if !spans.is_empty() {
            let cells = spans.iter().map(|span| Cell { columns: span.width, ..Cell::heading(span.name) });
            html.head.insert(0, Row { class: "spans", cells: cells.collect() });
        }
        let rows = groupings(table).into_iter().zip(0..table.rows.len());
        html.body = rows.map(|(grouping, row)| body_row(table, &kinds, row, grouping)).collect();
        html
    }
}

impl askama::filters::HtmlSafe for HtmlTable {}

fn body_row(table: &Table, kinds: &[Typesetting], row: usize, grouping: Grouping) -> Row {
    let cells = table.rows[row].iter().zip(kinds).enumerate().map(|(column, (value, kind))| {
        if column < grouping.blank {
            return Cell::heading("");
        }
        let setting = match kind {
            Typesetting::Numbers => "number",
            Typesetting::Words => "short",
            Typesetting::Sentences => "",
        };
        let cell = Cell { tag: if column < table.key_columns { "th" } else { "td" }, ..Cell::of(value) };
        cell.class(setting).class(if table.best.contains(&(row, column)) { "best" } else { "" })
    });
    Row { class: if grouping.starts_group { "group" } else { "" }, cells: cells.collect() }
}
