//! R's .rds and .RData: a data frame, a matrix or an ExpressionSet, alone or in a list or workspace.

mod unserialize;

use super::Format;
use super::variables::{self, Vector};
use crate::cell::Cell;
use crate::column::{Column, Declared};
use crate::error::{FormatError, Result};
use crate::grid::Grid;
use crate::number::Decimal;
use crate::source::Source;
use crate::words::Words;
use crate::{ParseOptions, limits};
use fs_core::wording::quoted;
use unserialize::{Object, Value, unserialize};

pub(super) const FORMAT: Format =
    Format { name: "R data", has_sheets: true, recognises: |head| stream(head).is_some(), parse };

/// The serialised stream. In a workspace, it follows a line of its own.
fn stream(file: &[u8]) -> Option<&[u8]> {
    let file = if let [b'R', b'D', b'X', _, b'\n', rest @ ..] = file { rest } else { file };
    file.strip_prefix(b"X\n").filter(|stream| stream.starts_with(&[0]))
}

fn parse(source: &mut Source<'_>, options: &ParseOptions<'_>) -> Result<Grid> {
    let root = unserialize(stream(&source.rest()?).unwrap_or_default())?;
    let mut objects = Vec::new();
    collect("data", &root, &mut objects);
    let (tables, others): (Vec<_>, Vec<_>) =
        objects.into_iter().partition(|(_, object)| n_cells(object).is_some());
    let sizes: Vec<_> = tables.iter().map(|(name, object)| (*name, n_cells(object).unwrap_or(0))).collect();
    let (chosen, note) = variables::choose(&sizes, options)?;
    let table = tables[chosen].1;

    let mut grid = if let Some(values) = expression_values(table) {
        expression_set(table, values, options)?
    } else if is_a(table, "data.frame") {
        data_frame(table, options)?
    } else {
        let vectors = others
            .iter()
            .filter_map(|(name, object)| Some(Vector { name: (*name).to_owned(), texts: texts(object)? }));
        variables::annotate(matrix(table, options)?, vectors.collect(), options)
    };
    grid.notes.extend(note);
    Ok(grid)
}

/// Gathers the objects in a workspace, and those in its plain lists, by name.
fn collect<'a>(name: &'a str, object: &'a Object, found: &mut Vec<(&'a str, &'a Object)>) {
    match &*object.value {
        Value::Pairs(pairs) => pairs.iter().for_each(|(name, object)| collect(name, object, found)),
        Value::List(items) if object.attribute("class").is_none() => {
            let names =
                strings(object.attribute("names")).iter().map(String::as_str).chain(std::iter::repeat(name));
            names.zip(items).for_each(|(name, item)| collect(name, item, found));
        }
        _ => found.push((name, object)),
    }
}

fn strings(object: Option<&Object>) -> &[String] {
    if let Some(Value::Strings(strings)) = object.map(|object| &*object.value) { strings } else { &[] }
}

fn is_a(object: &Object, class: &str) -> bool {
    strings(object.attribute("class")).iter().any(|name| name == class)
}

fn items(object: &Object) -> &[Object] {
    if let Value::List(items) = &*object.value { items } else { &[] }
}

fn length(object: &Object) -> usize {
    match &*object.value {
        Value::Numbers(values) | Value::Logicals(values) => values.len(),
        Value::Strings(values) => values.len(),
        _ => 0,
    }
}

fn shape(object: &Object) -> Option<(usize, usize)> {
    match &*object.attribute("dim")?.value {
        Value::Numbers(sides) if sides.len() == 2 => Some((sides[0] as usize, sides[1] as usize)),
        _ => None,
    }
}

/// The size of a table; `None` for anything else, such as a matrix of one column, which is a vector.
fn n_cells(object: &Object) -> Option<usize> {
    if is_a(object, "data.frame") {
        return Some(items(object).iter().map(length).sum());
    }
    expression_values(object).or(shape(object).filter(|shape| shape.1 > 1).map(|_| object)).map(length)
}

/// A vector as text, with a factor's levels in place of its codes.
fn texts(object: &Object) -> Option<Vec<String>> {
    let levels = object.attribute("levels").filter(|_| is_a(object, "factor")).and_then(texts);
    let spell = |&value: &f64| match (&*object.value, &levels) {
        _ if value.is_nan() => String::new(),
        (Value::Logicals(_), _) => (if value == 0.0 { "FALSE" } else { "TRUE" }).to_owned(),
        (_, Some(levels)) => levels.get((value as usize).wrapping_sub(1)).cloned().unwrap_or_default(),
        _ => value.to_string(),
    };
    match &*object.value {
        Value::Numbers(values) | Value::Logicals(values) => Some(values.iter().map(spell).collect()),
        Value::Strings(strings) => Some(strings.clone()),
        _ => None,
    }
}

fn push_cells(object: &Object, cells: &mut Vec<Cell>, words: &mut Words) {
    match &*object.value {
        Value::Numbers(values) if !is_a(object, "factor") => {
            cells.extend(values.iter().copied().map(Cell::number))
        }
        _ => cells.extend(texts(object).iter().flatten().map(|text| words.cell(text.as_bytes()))),
    }
}

fn matrix(object: &Object, options: &ParseOptions<'_>) -> Result<Grid> {
    let (mut cells, mut words) = (Vec::new(), Words::default());
    push_cells(object, &mut cells, &mut words);
    let names = [0, 1].map(|side| items(object.attribute("dimnames")?).get(side).and_then(texts));
    variables::matrix(
        cells,
        shape(object).unwrap_or_default(),
        names,
        words.interpret(Decimal::Point, options.missing),
    )
}

/// Row names, unless they are the automatic ones, which R stores as `NA` and a count.
fn row_names(frame: &Object) -> Option<Vec<String>> {
    texts(frame.attribute("row.names")?).filter(|names| names.first().is_some_and(|first| !first.is_empty()))
}

fn data_frame(frame: &Object, options: &ParseOptions<'_>) -> Result<Grid> {
    let (columns, names) = (items(frame), strings(frame.attribute("names")));
    let n_rows = columns.first().map_or(0, length);
    limits::check_shape(n_rows, columns.len())?;
    let (mut cells, mut words) = (Vec::new(), Words::default());
    for (column, name) in columns.iter().zip(names) {
        if length(column) != n_rows || shape(column).is_some_and(|shape| shape.1 > 1) {
            return Err(FormatError::malformed(format!("column {} is not a plain vector", quoted(name)))
                .help("flatten the data frame, for instance with do.call(data.frame, x)"));
        }
        push_cells(column, &mut cells, &mut words);
    }
    let lexicon = words.interpret(Decimal::Point, options.missing);
    let mut grid =
        variables::matrix(cells, (n_rows, columns.len()), [row_names(frame), Some(names.to_vec())], lexicon)?;
    for (column, object) in grid.columns.iter_mut().zip(columns).filter(|(_, object)| is_a(object, "factor"))
    {
        // The codes of an ordered factor, such as a grade, keep their order if they are numbers.
        column.declared = if is_a(object, "ordered") { Declared::Nothing } else { Declared::Categories };
    }
    Ok(grid)
}

/// The `exprs` matrix, if this is an ExpressionSet.
fn expression_values(object: &Object) -> Option<&Object> {
    let assays = object.attribute("assayData")?;
    match &*assays.value {
        Value::Environment(bindings) => {
            bindings.iter().find(|(name, _)| &**name == "exprs").map(|(_, values)| values)
        }
        _ => items(assays).get(strings(assays.attribute("names")).iter().position(|name| name == "exprs")?),
    }
}

fn expression_set(set: &Object, values: &Object, options: &ParseOptions<'_>) -> Result<Grid> {
    let mut grid = matrix(values, options)?.turned(&[]);
    if let Some(phenotypes) = set.attribute("phenoData").and_then(|annotated| annotated.attribute("data")) {
        // Biobase keeps the rows of `pData` in the order of the matrix's columns.
        for (column, name) in items(phenotypes).iter().zip(strings(phenotypes.attribute("names"))) {
            let texts = texts(column).filter(|texts| texts.len() == grid.rows.len());
            grid.columns.extend(texts.map(|texts| Column::annotation(name, Declared::Nothing, texts)));
        }
    }
    Ok(grid)
}
