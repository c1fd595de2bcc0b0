//! Weka's ARFF, dense or sparse. The last attribute is the label.

use foldhash::HashSet;

use super::sparse::{SparseRows, split_index};
use super::{Format, first_statement};
use crate::cell::Cell;
use crate::column::Declared;
use crate::error::{FormatError, Result};
use crate::grid::{Grid, Order};
use crate::lexicon::Meaning;
use crate::number::{self, Decimal};
use crate::source::Source;
use crate::spelling::{decode, is_in};
use crate::text::{Body, Dialect, Fields, Layout, line_length};
use crate::words::Words;
use crate::{ParseOptions, limits};
use fs_core::wording::{listed, quoted};

pub(super) const FORMAT: Format = Format { name: "ARFF", has_sheets: false, recognises, parse };

fn recognises(head: &[u8]) -> bool {
    let first = first_statement(head, b'%');
    first.starts_with(b"@relation") || first.starts_with(b"@attribute")
}

struct Attribute {
    name: String,
    declared: Declared,
    /// The declared values, if it is nominal.
    values: Vec<String>,
}

fn parse(source: &mut Source<'_>, options: &ParseOptions<'_>) -> Result<Grid> {
    let attributes = attributes(source)?;
    let names = attributes.iter().map(|attribute| attribute.name.clone()).collect();
    let mut grid = if is_sparse(source)? {
        sparse_grid(source, &attributes, names, options)?
    } else {
        let body = Body::read(source, &Layout::new(Dialect::ARFF, attributes.len()))?;
        body.into_grid(names, Decimal::Point, options.missing)
    };
    for (index, attribute) in attributes.iter().enumerate() {
        check_declared(&grid, index, attribute)?;
        grid.columns[index].declared =
            if index + 1 == attributes.len() { Declared::Label } else { attribute.declared };
        grid.columns[index].levels.clone_from(&attribute.values);
    }
    grid.is_oriented = true;
    Ok(grid)
}

/// Reads the declarations, up to `@data`.
fn attributes(source: &mut Source<'_>) -> Result<Vec<Attribute>> {
    let mut attributes = Vec::new();
    while let Some((line, text)) = source.next_line()? {
        let (keyword, rest) = text.split_once([' ', '\t']).unwrap_or((&text, ""));
        match keyword.to_ascii_lowercase().as_str() {
            "@data" if !attributes.is_empty() => return Ok(attributes),
            "@attribute" => attributes.push(attribute(rest.trim()).ok_or_else(|| {
                FormatError::malformed(format!("cannot read the declaration {}", quoted(&text))).at(line).help(
                    "write @attribute NAME, then numeric, string, date or {a,b,c}; quote a name with spaces",
                )
            })?),
            // KEEL adds `@inputs` and `@outputs`.
            other if other.starts_with('%') || is_in("@relation @inputs @outputs @output", other) => {}
            _ => {
                return Err(FormatError::malformed(format!("{} is not a declaration", quoted(&text)))
                    .at(line)
                    .help("@attribute lines come first, then @data, then the rows"));
            }
        }
        limits::check_shape(0, attributes.len())?;
    }
    Err(FormatError::damaged("it has no @data line"))
}

fn attribute(declaration: &str) -> Option<Attribute> {
    let (name, kind) = if declaration.starts_with(['\'', '"']) {
        let mut fields = Fields::new(declaration.as_bytes(), Dialect::ARFF);
        (decode(&fields.quoted()?).into_owned(), declaration.get(fields.position()..)?.trim())
    } else {
        let (name, kind) = declaration.split_at(declaration.find([' ', '\t', '{'])?);
        (name.to_owned(), kind.trim())
    };
    if let Some(list) = kind.strip_prefix('{') {
        let values = Fields::new(&list.as_bytes()[..list.rfind('}')?], Dialect::ARFF).record()?;
        let values: Vec<String> = values.iter().map(|value| decode(value).into_owned()).collect();
        // Two numbers carry the same information as two categories, and are what the table's CSV would give.
        let is_flag = values.len() <= 2 && values.iter().all(|value| value.parse::<f64>().is_ok());
        return Some(Attribute {
            name,
            declared: if is_flag { Declared::Numbers } else { Declared::Categories },
            values,
        });
    }
    let kind = kind.split(|c: char| !c.is_alphabetic()).next()?;
    is_in("numeric real integer string date", kind).then_some(Attribute {
        name,
        declared: Declared::Nothing,
        values: Vec::new(),
    })
}

/// Passes over blank lines and comments, and tells whether the first row is in braces.
fn is_sparse(source: &mut Source<'_>) -> Result<bool> {
    loop {
        let length = line_length(source.lines());
        match source.lines()[..length].trim_ascii().first() {
            None if length == 0 && source.is_exhausted() => return Ok(false),
            None if length == 0 => source.fill()?,
            None | Some(b'%') => source.consume(length, 1)?,
            Some(&first) => return Ok(first == b'{'),
        }
    }
}

/// A cell that is not listed is 0, or the first declared value.
fn sparse_grid(
    source: &mut Source<'_>,
    attributes: &[Attribute],
    names: Vec<String>,
    options: &ParseOptions<'_>,
) -> Result<Grid> {
    let mut words = Words::default();
    let rows = sparse_rows(source, attributes.len(), &mut words)?;
    let defaults = attributes.iter().map(|attribute| attribute.values.first().map_or("0", String::as_str));
    let defaults: Vec<Cell> = defaults.map(|text| cell(text.as_bytes(), &mut words)).collect();
    let cells = rows.fill(&defaults, source.stored_bytes())?;
    let lexicon = words.interpret(Decimal::Point, options.missing);
    Ok(Grid::new(names, cells, Order::ByRows, lexicon).with_lines(rows.lines))
}

fn sparse_rows(source: &mut Source<'_>, width: usize, words: &mut Words) -> Result<SparseRows> {
    let mut rows = SparseRows::default();
    while let Some((line, text)) = source.next_line()? {
        if !text.starts_with('%') {
            rows.start_row(line);
            sparse_row(&text, width, words, &mut rows).ok_or_else(|| {
                FormatError::malformed(format!("cannot read the sparse row {}", quoted(&text)))
                    .at(line)
                    .help(format!("write {{index value, ...}}, with indices from 0 to {}", width - 1))
            })?;
        }
    }
    Ok(rows)
}

fn sparse_row(text: &str, width: usize, words: &mut Words, rows: &mut SparseRows) -> Option<()> {
    let mut rest = text.strip_prefix('{')?.strip_suffix('}')?.trim().as_bytes();
    while !rest.is_empty() {
        let (index, after) = split_index(rest)?;
        if index >= width || !after.first()?.is_ascii_whitespace() {
            return None;
        }
        let mut fields = Fields::new(after, Dialect::ARFF);
        rows.push(index, cell(&fields.field()?, words));
        rest = fields.rest().trim_ascii();
    }
    Some(())
}

fn cell(text: &[u8], words: &mut Words) -> Cell {
    number::parse_plain(text, Decimal::Point).map_or_else(|| words.cell(text), Cell::number)
}

/// Fails on a nominal value that was not declared, which is a typing error or the end of a cut file.
fn check_declared(grid: &Grid, index: usize, attribute: &Attribute) -> Result<()> {
    if attribute.values.is_empty() {
        return Ok(());
    }
    let texts: HashSet<&str> = attribute.values.iter().map(String::as_str).collect();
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
    let (name, text) = (quoted(&attribute.name), quoted(&grid.lexicon.text(cell)));
    Err(FormatError::malformed(format!("column {name} holds {text}, which it does not declare"))
        .at(grid.line(*row))
        .help(format!("its values are {}, or ? for a gap", listed(&attribute.values))))
}
