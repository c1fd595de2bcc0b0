//! New samples for a fitted panel, whose features are matched by name.

use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::cell::Cell;
use super::error::{ReadError, Result};
use super::grid::{Column, Grid, Role};
use super::source::Source;
use super::{ReadOptions, identity, label, load, orient, spelling, values};
use crate::wording::{count, listed, quoted};
use crate::{Feature, Table};

/// Samples to classify.
#[derive(Clone, Debug)]
pub struct NewSamples {
    /// Exactly the wanted features, in their order and with their levels. Any other level is a gap.
    pub table: Table,
    /// Each sample's class, where the file gives one.
    pub labels: Vec<Option<String>>,
    /// Each decision that was taken for the user, as a sentence.
    pub notes: Vec<String>,
}

/// Reads the `wanted` features of new samples, matched by name in columns or rows of any order; whatever else
/// the file holds is ignored. `label_hint` names the column that held the classes in training.
pub fn read_for_prediction(
    path: impl AsRef<Path>,
    options: &ReadOptions,
    wanted: &[Feature],
    label_hint: Option<&str>,
) -> Result<NewSamples> {
    let path = path.as_ref();
    let read = || {
        let loaded = load(Source::open(path)?, options, |grid| find_names_in_rows(grid, wanted))?;
        new_samples(loaded.grid, options, wanted, label_hint)
    };
    read().map_err(|error| error.in_file(&path.to_string_lossy()))
}

/// Whether a column names more of the wanted features than the header does. It then becomes the row names,
/// since a table of genes often has both ids and symbols.
fn find_names_in_rows(grid: &mut Grid, wanted: &[Feature]) -> bool {
    let wanted: HashSet<String> = wanted.iter().map(|feature| spelling::key(&feature.name)).collect();
    let n_wanted = |keys: HashSet<String>| keys.intersection(&wanted).count();
    let in_header = n_wanted(grid.columns.iter().map(|column| spelling::key(&column.name)).collect());
    if in_header == wanted.len() {
        return false;
    }
    let in_column =
        |index: usize| n_wanted(grid.texts(&grid.columns[index]).map(|name| spelling::key(&name)).collect());
    let others = (0..grid.columns.len()).filter(|&index| grid.is_text(&grid.columns[index]));
    // The last of the best wins, which is the usual column.
    let best = others.chain(orient::name_column(grid)).max_by_key(|&index| in_column(index));
    let Some(names) = best.filter(|&index| in_column(index) > in_header) else { return false };
    for column in grid.columns.iter_mut().filter(|column| column.role == Role::RowNames) {
        column.role = Role::Unknown;
    }
    grid.columns[names].role = Role::RowNames;
    true
}

fn new_samples(
    mut grid: Grid,
    options: &ReadOptions,
    wanted: &[Feature],
    label_hint: Option<&str>,
) -> Result<NewSamples> {
    let columns = take_wanted(&mut grid, wanted)?;
    let labels = take_labels(&mut grid, options, label_hint)?;
    // Notes on patients and on columns left out concern training only.
    let mut notes = std::mem::take(&mut grid.notes);
    let ids =
        identity::take(&mut grid, &ReadOptions { id: options.id.clone(), ..ReadOptions::default() })?.ids;
    let n_rows = grid.rows.len();
    let mut cells = Vec::with_capacity(n_rows * wanted.len());
    for (feature, column) in wanted.iter().zip(&columns) {
        let start = cells.len();
        match column {
            None => cells.resize(start + n_rows, Cell::number(0.0)),
            Some(column) if feature.is_category() => {
                notes.extend(push_codes(&grid, column, feature, &mut cells))
            }
            Some(column) => {
                cells.extend(column.stored().into_iter().flat_map(|index| grid.cells(index)));
                values::make_numbers(&mut cells[start..], column, &grid, ids.as_deref())?;
            }
        }
    }
    Ok(NewSamples { table: values::table(wanted.to_vec(), ids, n_rows, cells)?, labels, notes })
}

/// Removes the column of true classes, if there is one, and gives each sample's.
fn take_labels(grid: &mut Grid, options: &ReadOptions, hint: Option<&str>) -> Result<Vec<Option<String>>> {
    let declared = || grid.columns.iter().position(|column| column.role == Role::Label);
    let index = match &options.label {
        Some(name) => Some(grid.require(name, "--label")?),
        None => hint.and_then(|name| grid.find(name)).or_else(declared),
    };
    let Some(index) = index else {
        if let Some(likely) = grid.columns.iter().find(|column| label::is_named_so(&column.name, options)) {
            let name = quoted(&likely.name);
            grid.notes
                .push(format!("if {name} holds the true classes, name it with --label for a validation"));
        }
        return Ok(vec![None; grid.rows.len()]);
    };
    let column = grid.columns.remove(index);
    let classes = label::classes(grid, &column);
    Ok(classes.codes.iter().map(|code| code.map(|code| classes.levels[code as usize].clone())).collect())
}

/// Removes the wanted columns from the grid. `None` stands for one that a sparse file omits, being all zeros.
fn take_wanted(grid: &mut Grid, wanted: &[Feature]) -> Result<Vec<Option<Column>>> {
    let indices = match_names(grid, wanted);
    let is_omitted = |feature: &Feature| grid.omits_zeros && feature.name.parse::<usize>().is_ok();
    let absent: Vec<_> = wanted
        .iter()
        .zip(&indices)
        .filter(|(feature, index)| index.is_none() && !is_omitted(feature))
        .collect();
    if !absent.is_empty() {
        let names = listed(absent.iter().map(|(feature, _)| &feature.name));
        return Err(ReadError::new(format!(
            "the file lacks {} of the panel: {names}",
            count(absent.len(), "feature")
        ))
        .help("features are matched by name, so name them as in the training data"));
    }
    let mut columns: Vec<Option<Column>> = grid.columns.drain(..).map(Some).collect();
    let taken = indices.into_iter().map(|index| columns[index?].take()).collect();
    grid.columns.extend(columns.into_iter().flatten());
    Ok(taken)
}

/// The stored column of each wanted feature: the one of its name, or else the only free one that differs from
/// it in case or spacing.
fn match_names(grid: &Grid, wanted: &[Feature]) -> Vec<Option<usize>> {
    let stored = || grid.columns.iter().enumerate().filter(|(_, column)| column.stored().is_some());
    let exact: HashMap<&str, usize> = stored().map(|(index, column)| (column.name.as_str(), index)).collect();
    let mut indices: Vec<Option<usize>> =
        wanted.iter().map(|feature| exact.get(feature.name.as_str()).copied()).collect();
    if indices.contains(&None) {
        let claimed: HashSet<usize> = indices.iter().flatten().copied().collect();
        let mut loose: HashMap<String, Option<usize>> = HashMap::default();
        for (index, column) in stored().filter(|(index, _)| !claimed.contains(index)) {
            loose
                .entry(spelling::key(&column.name))
                .and_modify(|ambiguous| *ambiguous = None)
                .or_insert(Some(index));
        }
        for (index, feature) in indices.iter_mut().zip(wanted).filter(|(index, _)| index.is_none()) {
            *index = loose.remove(&spelling::key(&feature.name)).flatten();
        }
    }
    indices
}

/// Appends a column's codes among the feature's own levels, and notes the values that are none of them.
fn push_codes(grid: &Grid, column: &Column, feature: &Feature, cells: &mut Vec<Cell>) -> Option<String> {
    let known: HashMap<String, u32> =
        feature.levels.iter().map(|level| spelling::key(level)).zip(0..).collect();
    let coded = grid.coded(column);
    let codes: Vec<Option<u32>> =
        coded.levels.iter().map(|level| known.get(&spelling::key(level)).copied()).collect();
    cells.extend(
        coded
            .codes
            .iter()
            .map(|code| code.and_then(|code| codes[code as usize]).map_or(Cell::GAP, Cell::code)),
    );
    let unseen =
        listed(coded.levels.iter().zip(&codes).filter(|(_, code)| code.is_none()).map(|(level, _)| level));
    (!unseen.is_empty()).then(|| {
        format!("took values of {} that training never saw as missing: {unseen}", quoted(&feature.name))
    })
}
