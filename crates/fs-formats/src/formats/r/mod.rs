//! R's .rds and .RData: a data frame, a matrix or one of Bioconductor's containers, alone or in a list or
//! workspace.

mod bioconductor;
mod matrix;
mod object;
mod unserialize;

use foldhash::HashSet;

use super::Format;
use super::variables::{self, Variable};
use super::vectors::{self, Vector};
use crate::column::Declared;
use crate::error::{FormatError, Result};
use crate::grid::Grid;
use crate::number::Decimal;
use crate::source::Source;
use crate::words::Words;
use crate::{ParseOptions, limits};
use bioconductor::Container;
use fs_core::wording::quoted;
use object::{Object, Value};

pub(super) const FORMAT: Format =
    Format { name: "R data", has_sheets: true, recognises: |head| stream(head).is_some(), parse };

const EXPORT: &str =
    "save the values with saveRDS, as a data frame, a matrix or a SummarizedExperiment of matrices";

/// The serialised stream. In a workspace, it follows a line of its own.
fn stream(file: &[u8]) -> Option<&[u8]> {
    let file = if let [b'R', b'D', b'X', _, b'\n', rest @ ..] = file { rest } else { file };
    file.strip_prefix(b"X\n").filter(|stream| stream.starts_with(&[0]))
}

/// An object that holds a table, or may.
struct Candidate<'a> {
    name: &'a str,
    values: &'a Object,
    container: Option<Container<'a>>,
}

fn parse(source: &mut Source<'_>, options: &ParseOptions<'_>) -> Result<Grid> {
    let root = unserialize::unserialize(stream(&source.rest()?).unwrap_or_default())?;
    let (mut objects, mut candidates, mut vectors) = (Vec::new(), Vec::new(), Vec::new());
    collect("data", &root, &mut objects);
    for (name, object) in objects {
        match Container::of(object) {
            // The container's name stands for its first assay.
            Some(container) => {
                let others = container.assays.iter().copied().filter(|_| container.assays.len() > 1);
                let assays =
                    container.assays.first().map(|&(_, first)| (name, first)).into_iter().chain(others);
                candidates.extend(assays.map(|(name, values)| Candidate {
                    name,
                    values,
                    container: Some(container.clone()),
                }));
            }
            None if is_vector(object) => vectors.extend(object.vector(name)),
            None => candidates.push(Candidate { name, values: object, container: None }),
        }
    }
    let (chosen, note) =
        variables::choose(&Vec::from_iter(candidates.iter().map(Candidate::variable)), options, EXPORT)?;
    let Candidate { values, container, .. } = candidates.remove(chosen);
    let mut grid = match container {
        Some(container) => container.grid(values, source.stored_bytes(), options)?,
        None if values.is_frame() => data_frame(values, options)?,
        None => matrix::grid(values, [None, None], source.stored_bytes(), options)?,
    };
    // What stands beside a data frame is mostly made from it, unless that holds nothing but measurements.
    let is_heading = |name: &String| (options.is_heading)(name) || options.label == Some(name);
    if !values.is_frame()
        || grid.stored_columns().all(|column| !grid.is_text(column) && !is_heading(&column.name))
    {
        for frame in candidates.iter().filter(|other| other.values.is_frame()) {
            vectors.extend(keyed_columns(frame.values, &grid));
        }
        grid = vectors::annotate(grid, vectors, options)?;
    }
    grid.notes.extend(note);
    Ok(grid)
}

/// Gathers the data in a workspace, and in its plain lists, by name.
fn collect<'a>(name: &'a str, object: &'a Object, found: &mut Vec<(&'a str, &'a Object)>) {
    match &*object.value {
        Value::Pairs(pairs) => pairs.iter().for_each(|(name, object)| collect(name, object, found)),
        Value::List(_) if object.attribute("class").is_none() && object.attribute("dim").is_none() => {
            for (own, member) in object.members() {
                collect(if own.is_empty() { name } else { own }, member, found);
            }
        }
        // R's own bookkeeping has names that start with a dot.
        _ if name.starts_with('.') => {}
        Value::Code | Value::Symbol(_) => {}
        Value::Other if object.attribute("class").is_none() => {}
        _ => found.push((name, object)),
    }
}

/// A matrix of one column is a vector too.
fn is_vector(object: &Object) -> bool {
    let sides = object.attribute("dim").map_or(&[][..], Object::numbers);
    matches!(*object.value, Value::Numbers(_) | Value::Logicals(_) | Value::Strings(_))
        && sides.iter().skip(1).all(|&side| side == 1.0)
}

impl Candidate<'_> {
    fn variable(&self) -> Variable<'_> {
        let (name, values) = (self.name, self.values);
        let of_frame = || values.members().iter().map(|(_, column)| column.length()).sum();
        let of_matrix = || matrix::shape(values).map(|(n_rows, n_columns)| n_rows.saturating_mul(n_columns));
        if let Some(size) =
            of_matrix().or_else(|| (values.is_frame() && self.container.is_none()).then(of_frame))
        {
            return Variable { name, size, unreadable: None };
        }
        // An assay may be a mere pointer to a file, and large all the same.
        let size = if self.container.is_some() { usize::MAX } else { values.n_bytes / size_of::<i32>() };
        let what = match values.strings("class").first() {
            Some(class) if self.container.is_some() => format!("stored as a {}", quoted(class)),
            Some(class) => format!("an R object of class {}", quoted(class)),
            None => "an R array or environment".to_owned(),
        };
        Variable { name, size, unreadable: Some(what) }
    }
}

/// The columns of a data frame about the samples or features of `grid`, keyed by the row names or the column that
/// names most of those.
fn keyed_columns(frame: &Object, grid: &Grid) -> Vec<Vector> {
    let row_names = grid.columns.iter().filter(|column| column.declared == Declared::RowNames);
    let headings = grid.stored_columns().map(|column| column.name.as_str().into());
    let names: HashSet<_> = row_names.flat_map(|column| grid.texts(column)).chain(headings).collect();
    let columns: Vec<Vector> = frame.columns().collect();
    let n_known = |keys: &Vec<String>| {
        keys.iter().filter(|key| names.contains(key.as_str())).collect::<HashSet<_>>().len()
    };
    let keys = columns
        .iter()
        .map(|column| column.texts.clone())
        .chain(frame.row_names())
        .max_by_key(n_known)
        .unwrap_or_default();
    // A copy of the measurements, such as a scaled one, says nothing about them.
    let is_fact = |column: &Vector| column.texts != keys && !names.contains(column.name.as_str());
    columns
        .into_iter()
        .filter(is_fact)
        .map(|column| Vector { keys: keys.clone(), needs_keys: true, ..column })
        .collect()
}

fn data_frame(frame: &Object, options: &ParseOptions<'_>) -> Result<Grid> {
    let columns = frame.members();
    let n_rows = columns.first().map_or(0, |(_, column)| column.length());
    limits::check_shape(n_rows, columns.len())?;
    let (mut cells, mut words) = (Vec::new(), Words::default());
    for (name, column) in &columns {
        if column.length() != n_rows || !is_vector(column) {
            return Err(FormatError::unsupported(format!("column {} is not a plain vector", quoted(name)))
                .help("flatten the data frame, for instance with do.call(data.frame, x)"));
        }
        column.push_cells(&mut cells, &mut words);
    }
    let names = [frame.row_names(), Some(columns.iter().map(|&(name, _)| name.to_owned()).collect())];
    let mut grid = variables::matrix(
        cells,
        (n_rows, columns.len()),
        names,
        words.interpret(Decimal::Point, options.missing),
    )?;
    for (index, (_, column)) in columns.iter().enumerate() {
        let (declared, levels) = column.declared();
        grid.columns[index].declared = declared;
        grid.declare_levels(index, levels);
    }
    Ok(grid)
}
