//! GEO series matrix: lines of facts about the samples, then a table with probes in rows.

use indexmap::IndexMap;

use super::{Format, first_statement};
use crate::column::{Column, Declared};
use crate::error::{FormatError, Result};
use crate::grid::Grid;
use crate::number::Decimal;
use crate::source::Source;
use crate::text::{Body, Dialect, Layout, Record};
use crate::{ParseOptions, limits};

pub(super) const FORMAT: Format = Format { name: "GEO series matrix", has_sheets: false, recognises, parse };

fn recognises(head: &[u8]) -> bool {
    let first = first_statement(head, b'#');
    let first = first.strip_prefix(b"\"").unwrap_or(&first);
    first.starts_with(b"!series_") || first.starts_with(b"!sample_")
}

fn parse(source: &mut Source<'_>, options: &ParseOptions<'_>) -> Result<Grid> {
    let mut next =
        || source.next_record(Dialect::TABS)?.ok_or_else(|| FormatError::damaged("it ends before its table"));
    let mut facts = Vec::new();
    loop {
        let record = next()?;
        match record.fields[0].as_str() {
            "!series_matrix_table_begin" => break,
            key if key.starts_with("!Sample_") => facts.push(record),
            _ => {}
        }
    }
    let header = next()?.fields;
    let layout =
        Layout { terminator: Some(b"!series_matrix_table_end"), ..Layout::new(Dialect::TABS, header.len()) };
    let body = Body::read(source, &layout)?;
    if !body.is_terminated {
        return Err(FormatError::damaged("it has no !series_matrix_table_end line"));
    }
    let annotations = annotations(&facts, header.len(), source.stored_bytes(), options.as_sheet)?;
    let grid = body.into_grid(header, Decimal::Point, options.missing);
    if grid.rows.is_empty() && !options.as_sheet {
        return Err(FormatError::absent("this series matrix describes the samples but holds no values")
            .help(
                fs_core::Remedy::new(
                    "GEO keeps sequencing counts in a series' supplementary files; read those, with ",
                )
                .setting("labels")
                .text(" and this file"),
            ));
    }
    let mut grid = grid.turned_after(1);
    grid.columns.retain(|column| column.stored().is_none() || !options.as_sheet);
    grid.columns.extend(annotations);
    Ok(grid)
}

/// The titles, sources and characteristics. A characteristic is found by its key, not by its line, because
/// GEO moves a sample's later characteristics up when it lacks one. A sheet also gives the descriptions, in
/// which authors often repeat the names that their table of counts has.
fn annotations(facts: &[Record], width: usize, stored_bytes: u64, as_sheet: bool) -> Result<Vec<Column>> {
    let mut columns: IndexMap<(&str, &str), Vec<String>> = IndexMap::new();
    for Record { line, fields } in facts {
        let kind = fields[0].trim_start_matches("!Sample_");
        let is_characteristic = kind.starts_with("characteristics");
        if !(is_characteristic
            || kind == "title"
            || kind.starts_with("source_name")
            || as_sheet && kind == "description")
        {
            continue;
        }
        let channel = if kind.ends_with("_ch2") { "ch2" } else { "ch1" };
        if fields.len() != width {
            let (found, expected) = (fields.len() - 1, width - 1);
            return Err(FormatError::damaged(format!("{found} values describe {expected} samples")).at(*line));
        }
        for (sample, text) in fields.iter().enumerate().skip(1).filter(|(_, text)| !text.is_empty()) {
            let (key, value) = text.split_once(':').filter(|_| is_characteristic).unwrap_or((kind, text));
            limits::check_sparse(stored_bytes, width, 3 * columns.len())?;
            let known = &mut columns
                .entry((key.trim(), channel))
                .or_insert_with(|| vec![String::new(); width])[sample];
            if known != value.trim() {
                known.extend([if known.is_empty() { "" } else { "; " }, value.trim()]);
            }
        }
    }
    let mut annotations = Vec::new();
    for (&(key, channel), texts) in &columns {
        let name = match columns.get(&(key, if channel == "ch1" { "ch2" } else { "ch1" })) {
            Some(other) if other != texts => format!("{key}:{channel}"),
            Some(_) if channel == "ch2" => continue,
            _ => key.to_owned(),
        };
        annotations.push(Column::annotation(name, Declared::Nothing, texts.clone()));
    }
    Ok(annotations)
}
