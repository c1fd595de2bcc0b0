//! Labels from a second file. A sample sheet is joined by id and never by position; where its ids turn up
//! also tells whether the samples are rows or columns.

use std::borrow::Cow;
use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::error::{ReadError, Result};
use super::formats::{self, cls};
use super::grid::{Column, Grid, Role};
use super::identity::{self, Naming};
use super::likeness::Likeness;
use super::source::Source;
use super::spelling::decode;
use super::{ReadOptions, label, orient};
use crate::wording::{count, listed, quoted};

/// Annotates the samples from the file at `path`, and gives that file's checksum.
pub(super) fn attach(grid: Grid, path: &Path, options: &ReadOptions) -> Result<(Grid, String)> {
    let in_sheet = |error: ReadError| error.in_file(&path.to_string_lossy());
    let mut source = Source::open(path).map_err(in_sheet)?;
    let grid = if cls::recognises(source.peek()) {
        attach_by_position(grid, cls::parse(&mut source).map_err(in_sheet)?)
    } else {
        let (id, missing) = (options.id.clone(), options.missing.clone());
        let own = ReadOptions {
            id,
            missing,
            no_header: starts_with_sample(&source, &grid, options),
            ..ReadOptions::default()
        };
        formats::parse(&mut source, &own).and_then(|(sheet, _)| join(grid, sheet, options))
    };
    Ok((grid.map_err(in_sheet)?, source.checksum().map_err(in_sheet)?))
}

/// Whether the sheet's first field is a sample's id, so that it has no header.
fn starts_with_sample(sheet: &Source<'_>, grid: &Grid, options: &ReadOptions) -> bool {
    let first = sheet.peek().split(|byte| b",;\t \r\n".contains(byte)).next().unwrap_or_default();
    let first = decode(first);
    let first = first.trim_matches('"');
    let in_header = !grid.is_oriented && grid.columns.iter().skip(1).any(|column| column.name == first);
    let is_heading =
        first.is_empty() || identity::may_name_samples(first, options) || label::is_named_so(first, options);
    !is_heading
        && (in_header
            || id_columns(grid, options, false).iter().any(|ids| ids.texts.iter().any(|id| id == first)))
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
        .filter(|column| column.role == Role::Label)
        .for_each(|column| column.role = Role::Unknown);
    let column = annotation(&grid, "class", Role::Label, labels.into_iter());
    grid.columns.push(column);
    Ok(grid)
}

/// An annotation from one text for each remaining row.
fn annotation(grid: &Grid, name: &str, role: Role, texts: impl Iterator<Item = String>) -> Column {
    let mut stored = vec![String::new(); grid.rows.last().map_or(0, |row| row + 1)];
    grid.rows.iter().zip(texts).for_each(|(&row, text)| stored[row] = text);
    Column::annotation(name, role, stored)
}

/// A list of what may be ids, and the column that holds it; `None` stands for the header.
struct Ids {
    column: Option<usize>,
    texts: Vec<String>,
}

/// The columns that may name a grid's rows. Row numbers do not, since that would be a join by position.
fn id_columns(grid: &Grid, options: &ReadOptions, is_sheet: bool) -> Vec<Ids> {
    let chosen = options.id.as_deref().and_then(|name| grid.find(name));
    let may_hold_ids = |index: usize| match identity::naming(grid, &grid.columns[index]) {
        Some(naming) => naming != Naming::RowNumber,
        None if index == 0 => is_sheet || grid.is_text(&grid.columns[0]),
        None => is_sheet && grid.is_text(&grid.columns[index]),
    };
    let indices = (0..grid.columns.len())
        .filter(|&index| chosen.map_or_else(|| may_hold_ids(index), |chosen| chosen == index));
    indices
        .take(20)
        .map(|index| Ids {
            column: Some(index),
            texts: grid.texts(&grid.columns[index]).map(Cow::into_owned).collect(),
        })
        .collect()
}

fn join(mut grid: Grid, mut sheet: Grid, options: &ReadOptions) -> Result<Grid> {
    sheet.settle_names();
    let mut ours = id_columns(&grid, options, false);
    if !grid.is_oriented && !grid.is_numbered {
        ours.push(Ids {
            column: None,
            texts: grid.columns.iter().map(|column| column.name.clone()).collect(),
        });
    }
    let theirs = id_columns(&sheet, options, true);
    let best = Likeness::ALL.into_iter().flat_map(|likeness| {
        let pairs = ours.iter().flat_map(|ours| theirs.iter().map(move |theirs| (ours, theirs)));
        pairs.map(move |(ours, theirs)| {
            (likeness.rows(&ours.texts, &theirs.texts).iter().flatten().count(), likeness, ours, theirs)
        })
    });
    // The first of the best, so that the strictest likeness wins a tie.
    let best =
        best.min_by_key(|&(matched, ..)| std::cmp::Reverse(matched)).filter(|&(matched, ..)| matched > 0);
    let Some((_, likeness, ours, theirs)) = best else { return Err(no_match(&ours, &theirs)) };

    let ids = match ours.column {
        Some(index) => {
            grid.columns[index].role = Role::RowNames;
            grid.is_oriented = true;
            ours.texts.clone()
        }
        None => {
            grid = orient::transpose(grid);
            grid.columns.last().into_iter().flat_map(|ids| grid.texts(ids)).map(Cow::into_owned).collect()
        }
    };
    let rows = likeness.rows(&ids, &theirs.texts);
    check_repeats(&sheet, &theirs.texts, &rows)?;
    grid.notes.extend(join_notes(likeness, &ids, &theirs.texts, &rows));

    for (index, column) in sheet.columns.iter().enumerate() {
        let is_id = Some(index) == theirs.column;
        if is_id && grid.find(&column.name).is_some() {
            continue;
        }
        let text = |row: &Option<usize>| row.map(|row| sheet.text(sheet.rows[row], column).into_owned());
        let role = if is_id { Role::RowNames } else { Role::Unknown };
        let joined =
            annotation(&grid, &column.name, role, rows.iter().map(|row| text(row).unwrap_or_default()));
        let is_label = label::is_named_so(&column.name, options);
        match grid.columns.iter().position(|other| other.name == column.name) {
            // A second copy of the label would be a feature that tells it.
            Some(copy) if is_label => drop(grid.columns.remove(copy)),
            Some(_) => continue,
            None => {}
        }
        grid.columns.push(joined);
    }
    Ok(grid)
}

/// Fails if the sheet has two different rows for one of our samples.
fn check_repeats(sheet: &Grid, ids: &[String], matches: &[Option<usize>]) -> Result<()> {
    let first_rows: HashMap<&str, usize> =
        matches.iter().flatten().map(|&row| (ids[row].as_str(), row)).collect();
    for (&row, id) in sheet.rows.iter().zip(ids) {
        let Some(&first) = first_rows.get(id.as_str()) else { continue };
        if sheet.columns.iter().any(|column| sheet.text(row, column) != sheet.text(sheet.rows[first], column))
        {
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

fn no_match(ours: &[Ids], theirs: &[Ids]) -> ReadError {
    let examples = |lists: &[Ids]| match listed(lists.iter().take(3).flat_map(|ids| ids.texts.iter().take(3)))
    {
        none if none.is_empty() => "no ids".to_owned(),
        some => some,
    };
    ReadError::new(format!(
        "no id of the sample sheet is in the data: it has {}, and they have {}",
        examples(theirs),
        examples(ours)
    ))
    .help("samples are joined by id, never by position: make the ids equal, or name their column with --id")
}
