//! Weka's ARFF, with dense and sparse rows, and KEEL's variant of it.

mod header;

use foldhash::HashSet;

use super::sparse::{SparseRows, split_index};
use super::{Format, first_statement};
use crate::ParseOptions;
use crate::cell::Cell;
use crate::error::{FormatError, Result};
use crate::grid::Grid;
use crate::lexicon::Meaning;
use crate::number::{self, Decimal};
use crate::source::Source;
use crate::text::{Body, Dialect, Layout, Loose};
use crate::words::Words;
use fs_core::wording::{listed, quoted};
use header::Attribute;

pub(super) const FORMAT: Format = Format { name: "ARFF", has_sheets: false, recognises, parse };

fn recognises(head: &[u8]) -> bool {
    let first = first_statement(head, b'%');
    first.starts_with(b"@relation") || first.starts_with(b"@attribute")
}

fn parse(source: &mut Source<'_>, options: &ParseOptions<'_>) -> Result<Grid> {
    let attributes = header::attributes(source)?;
    // Dense rows are parsed on all threads, up to the first sparse one.
    let mut body = Body::read(
        source,
        &Layout { terminator: Some(b"{"), ..Layout::new(Dialect::Arff, attributes.len()) },
    )?;
    if body.is_terminated {
        add_mixed_rows(source, &attributes, &mut body)?;
    }
    let names = attributes.iter().map(|attribute| attribute.name.clone()).collect();
    let mut grid = body.into_grid(names, Decimal::Point, options.missing);
    grid.lexicon.declare_gaps(|word| word == "<null>");
    for (index, Attribute { declared, levels, .. }) in attributes.into_iter().enumerate() {
        grid.columns[index].declared = declared;
        grid.declare_levels(index, levels);
        check_levels(&grid, index)?;
    }
    grid.is_oriented = true;
    Ok(grid)
}

/// Adds the remaining rows, sparse or dense. A cell that is not listed is 0, or the first declared value.
fn add_mixed_rows(source: &mut Source<'_>, attributes: &[Attribute], body: &mut Body) -> Result<()> {
    let (mut rows, width) = (SparseRows::default(), attributes.len());
    while let Some((line, text)) = source.next_line()? {
        if !text.starts_with('%') {
            rows.start_row(line);
            let add = if text.starts_with('{') { add_sparse } else { add_dense };
            add(text.as_bytes(), width, &mut body.words, &mut rows).ok_or_else(|| {
                FormatError::malformed(format!("cannot read the row {}", quoted(&text))).at(line).help(format!(
                    "write {width} values, or {{index value, ...}} with indices from 0 to {}; rows can have no weight",
                    width - 1
                ))
            })?;
        }
    }
    let defaults = attributes.iter().map(|attribute| attribute.levels.first().map_or("0", String::as_str));
    let defaults: Vec<Cell> = defaults.map(|text| cell(text.as_bytes(), &mut body.words)).collect();
    // The few dense rows move, and not the many sparse ones.
    let dense = std::mem::replace(&mut body.cells, rows.fill(&defaults, source.stored_bytes())?);
    body.cells.splice(..0, dense);
    body.lines.extend(rows.lines);
    Ok(())
}

fn add_dense(text: &[u8], width: usize, words: &mut Words, rows: &mut SparseRows) -> Option<()> {
    let mut cursor = Loose::new(text, Dialect::Arff);
    for column in 0..width {
        (!cursor.has_ended_record()).then_some(())?;
        rows.push(column, cell(&cursor.field()?, words));
    }
    cursor.has_ended_record().then_some(())
}

fn add_sparse(text: &[u8], width: usize, words: &mut Words, rows: &mut SparseRows) -> Option<()> {
    let ends_row = |&brace: &usize| matches!(text[brace + 1..].trim_ascii_start(), [] | [b'%', ..]);
    let entries = &text[1..memchr::memchr_iter(b'}', text).find(ends_row)?];
    let mut cursor = Loose::new(entries.trim_ascii(), Dialect::Arff).between_commas();
    while !cursor.rest().trim_ascii().is_empty() {
        let (index, after) = split_index(cursor.rest().trim_ascii_start())?;
        if index >= width || !after.first()?.is_ascii_whitespace() {
            return None;
        }
        cursor.continue_at(after);
        rows.push(index, cell(&cursor.field()?, words));
    }
    Some(())
}

fn cell(text: &[u8], words: &mut Words) -> Cell {
    number::parse_plain(text, Decimal::Point).map_or_else(|| words.cell(text), Cell::number)
}

/// Fails on a nominal value that was not declared, which is a typing error or the end of a cut file.
fn check_levels(grid: &Grid, index: usize) -> Result<()> {
    let column = &grid.columns[index];
    if column.levels.is_empty() {
        return Ok(());
    }
    let texts: HashSet<&str> = column.levels.iter().map(String::as_str).collect();
    let numbers: HashSet<Cell> =
        texts.iter().filter_map(|text| number::parse(text, Decimal::Point)).map(Cell::number).collect();
    let is_declared = |cell: Cell| match grid.lexicon.meaning(cell) {
        Meaning::Gap => true,
        Meaning::Number(value) => numbers.contains(&Cell::number(value)),
        _ => texts.contains(&*grid.lexicon.text(cell)),
    };
    let Some((row, cell)) = grid.rows.iter().zip(grid.cells(index)).find(|&(_, cell)| !is_declared(cell))
    else {
        return Ok(());
    };
    let (name, text) = (quoted(&column.name), quoted(&grid.lexicon.text(cell)));
    Err(FormatError::malformed(format!("column {name} holds {text}, which it does not declare"))
        .at(grid.line(*row))
        .help(format!("its values are {}, or ? for a gap", listed(&column.levels))))
}
