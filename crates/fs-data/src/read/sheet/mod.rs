//! Labels from a second file. A sample sheet is joined by id and never by position; where its ids turn up
//! also tells whether the samples are rows or columns.

mod likeness;
mod pairing;

use std::borrow::Cow;
use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::error::{ReadError, Result};
use super::{ReadOptions, identity, label, names, orient};
use fs_core::wording::{count, listed, quoted};
use fs_formats::Source;
use fs_formats::spelling::decode;
use fs_formats::{Column, Declared, Grid};
use likeness::Likeness;
use pairing::{Pairing, id_columns};

/// Annotates the samples from the file at `path`, whose checksum joins the grid's.
pub(super) fn attach(grid: Grid, path: &Path, options: &ReadOptions) -> Result<Grid> {
    annotate(grid, path, options).map_err(|error| error.in_file(&path.to_string_lossy()))
}

fn annotate(grid: Grid, path: &Path, options: &ReadOptions) -> Result<Grid> {
    let source = Source::open(path)?;
    let (mut grid, checksum) = if fs_formats::is_cls(&source) {
        let (labels, checksum) = fs_formats::parse_cls(source)?;
        (attach_by_position(grid, labels)?, checksum)
    } else {
        let (id, missing) = (options.id.clone(), options.missing.clone());
        let own = ReadOptions {
            id,
            missing,
            no_header: starts_with_sample(&source, &grid, options),
            ..ReadOptions::default()
        };
        let sheet = super::parse(source, &own)?;
        let checksum = sheet.checksum.clone();
        (join(grid, sheet, options)?, checksum)
    };
    grid.checksum = fs_formats::checksum((grid.checksum + &checksum).as_bytes());
    Ok(grid)
}

/// Whether the sheet's first field is a sample's id, so that it has no header.
fn starts_with_sample(sheet: &Source<'_>, grid: &Grid, options: &ReadOptions) -> bool {
    let first = sheet.peek().split(|byte| b",;\t \r\n".contains(byte)).next().unwrap_or_default();
    let first = decode(first);
    let first = first.trim_matches('"');
    let in_header = !grid.is_oriented && grid.columns.iter().skip(1).any(|column| column.name == first);
    let in_column =
        || id_columns(grid, options, false).iter().any(|ids| ids.texts.iter().any(|id| id == first));
    let is_heading =
        first.is_empty() || identity::may_name_samples(first, options) || label::is_named_so(first, options);
    !is_heading && (in_header || in_column())
}

/// CLS files have no ids; their format prescribes the order.
fn attach_by_position(mut grid: Grid, labels: Vec<String>) -> Result<Grid> {
    if !grid.is_oriented && grid.rows.len() != labels.len() {
        grid = orient::transpose(grid);
    }
    if grid.rows.len() != labels.len() {
        return Err(ReadError::new(format!(
            "there are {} for {}",
            count(labels.len(), "label"),
            count(grid.rows.len(), "sample")
        ))
        .help("a CLS file has one label for each sample, in the same order"));
    }
    grid.columns
        .iter_mut()
        .filter(|column| column.declared == Declared::Label)
        .for_each(|column| column.declared = Declared::Nothing);
    let column = annotation(&grid, "class", Declared::Label, labels.into_iter());
    grid.columns.push(column);
    Ok(grid)
}

/// An annotation from one text for each remaining row.
fn annotation(grid: &Grid, name: &str, role: Declared, texts: impl Iterator<Item = String>) -> Column {
    let mut stored = vec![String::new(); grid.rows.last().map_or(0, |row| row + 1)];
    grid.rows.iter().zip(texts).for_each(|(&row, text)| stored[row] = text);
    Column::annotation(name, role, stored)
}

fn join(mut grid: Grid, mut sheet: Grid, options: &ReadOptions) -> Result<Grid> {
    names::settle(&mut sheet);
    let Pairing { ours, theirs, likeness } = Pairing::find(&grid, &sheet, options)?;
    let ids = if let Some(index) = ours.column {
        grid.columns[index].declared = Declared::RowNames;
        grid.is_oriented = true;
        ours.texts
    } else {
        grid = orient::transpose(grid);
        // Transposing puts the samples' names last.
        grid.columns.last().into_iter().flat_map(|ids| grid.texts(ids)).map(Cow::into_owned).collect()
    };
    let matches = likeness.rows(&ids, &theirs.texts);
    check_repeats(&sheet, &theirs.texts, &matches)?;
    grid.notes.extend(join_notes(likeness, &ids, &theirs.texts, &matches).into_iter().map(Into::into));

    for (index, column) in sheet.columns.iter().enumerate() {
        let is_id = Some(index) == theirs.column;
        if is_id && grid.find(&column.name).is_some() {
            continue;
        }
        match grid.columns.iter().position(|other| other.name == column.name) {
            // A second copy of the label would be a feature that tells it.
            Some(copy) if label::is_named_so(&column.name, options) => drop(grid.columns.remove(copy)),
            Some(_) => continue,
            None => {}
        }
        let text = |row: &Option<usize>| {
            row.map_or_else(String::new, |row| sheet.text(sheet.rows[row], column).into_owned())
        };
        let role = if is_id { Declared::RowNames } else { Declared::Nothing };
        grid.columns.push(annotation(&grid, &column.name, role, matches.iter().map(text)));
    }
    Ok(grid)
}

/// Fails if the sheet has two different rows for one of our samples.
fn check_repeats(sheet: &Grid, ids: &[String], matches: &[Option<usize>]) -> Result<()> {
    let first_rows: HashMap<&str, usize> =
        matches.iter().flatten().map(|&row| (ids[row].as_str(), row)).collect();
    for (&row, id) in sheet.rows.iter().zip(ids) {
        let Some(&first) = first_rows.get(id.as_str()) else { continue };
        let differs = |column| sheet.text(row, column) != sheet.text(sheet.rows[first], column);
        if sheet.columns.iter().any(differs) {
            return Err(ReadError::new(format!(
                "sample {} has a second row, which differs from its first",
                quoted(id)
            ))
            .at(sheet.line(row))
            .help("keep one row for each sample"));
        }
    }
    Ok(())
}

fn join_notes(
    likeness: Likeness,
    ours: &[String],
    theirs: &[String],
    matches: &[Option<usize>],
) -> Vec<String> {
    let mut notes = Vec::new();
    let pairs = || ours.iter().zip(matches);
    let mut unlike =
        pairs().filter_map(|(id, row)| Some((id, &theirs[(*row)?]))).filter(|(ours, theirs)| ours != theirs);
    if let Some((ours, theirs)) = unlike.next().filter(|_| likeness != Likeness::Exact) {
        notes.push(format!(
            "the sample sheet spells the ids another way: {} is {}, and so on",
            quoted(theirs),
            quoted(ours)
        ));
    }
    let absent: Vec<_> = pairs().filter(|(_, row)| row.is_none()).map(|(id, _)| id).collect();
    if !absent.is_empty() {
        notes.push(format!("the sample sheet lacks {}: {}", count(absent.len(), "sample"), listed(absent)));
    }
    let used: HashSet<&String> = matches.iter().flatten().map(|&row| &theirs[row]).collect();
    let unused: Vec<_> = theirs.iter().filter(|id| !used.contains(id) && !id.is_empty()).collect();
    if !unused.is_empty() {
        notes.push(format!(
            "the data lack {} of the sample sheet: {}",
            count(unused.len(), "sample"),
            listed(unused)
        ));
    }
    notes
}
