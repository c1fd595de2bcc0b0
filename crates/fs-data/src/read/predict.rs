//! New samples for a fitted panel, whose features are matched by name.

use crate::read::names::require;
use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::error::{ReadError, Result};
use super::{Normalize, ReadOptions, identity, label, load, matching, values};
use crate::{Feature, Origin, Table};
use fs_core::wording::{listed, quoted};
use fs_formats::Cell;
use fs_formats::Coded;
use fs_formats::Source;
use fs_formats::spelling;
use fs_formats::{Column, Declared, Grid};

/// Samples to classify.
#[derive(Clone, Debug)]
pub struct NewSamples {
    /// The wanted features, in their order and with their levels; any other level is a gap. If training divided
    /// by a total, the rest of its profile follows, for [`Origin::conform`].
    pub table: Table,
    /// Each sample's class, where the file gives one.
    pub labels: Vec<Option<String>>,
    /// Each sample's patient, if the options name their column.
    pub groups: Option<Vec<String>>,
    /// Each decision that was taken for the user, as a sentence.
    pub notes: Vec<String>,
}

/// Reads the `wanted` features of new samples, matched by name in columns or rows of any order; whatever else
/// the file holds is ignored. `label_hint` names the column that held the classes in training, and `origin`
/// is that of the training table.
pub fn read_for_prediction(
    path: impl AsRef<Path>,
    options: &ReadOptions,
    wanted: &[Feature],
    label_hint: Option<&str>,
    origin: &Origin,
) -> Result<NewSamples> {
    let path = path.as_ref();
    let read = || {
        check_normalize(options.normalize, origin)?;
        let loaded = load(Source::open(path)?, options, |grid| matching::find_names_in_rows(grid, wanted))?;
        origin.check_repeats(&loaded.origin, wanted)?;
        new_samples(loaded.grid, options, wanted, label_hint, origin)
    };
    read().map_err(|error| error.in_file(&path.to_string_lossy()))
}

fn check_normalize(asked: Normalize, origin: &Origin) -> Result<()> {
    let unless_per_million = if origin.depth.is_some() { Normalize::Auto } else { Normalize::None };
    let used = if origin.is_per_million() { Normalize::Cpm } else { unless_per_million };
    if asked == Normalize::Auto || asked == used {
        return Ok(());
    }
    Err(ReadError::new(format!(
        "the panel was selected with --normalize {used}, and treats new samples alike"
    ))
    .help(format!("leave out --normalize {asked}")))
}

fn new_samples(
    mut grid: Grid,
    options: &ReadOptions,
    wanted: &[Feature],
    label_hint: Option<&str>,
    origin: &Origin,
) -> Result<NewSamples> {
    let (features, columns) = take_features(&mut grid, wanted, origin)?;
    let classes = take_classes(&mut grid, options, label_hint)?;
    let labels =
        classes.codes.iter().map(|code| code.map(|code| classes.levels[code as usize].clone())).collect();
    let group = options.group.as_deref().map(|name| require(&grid, name, "--group")).transpose()?;
    let groups = group.map(|index| identity::patients::read(&mut grid, index, &classes)).transpose()?;
    let ids = identity::of_new_samples(&grid, options, origin.id.as_deref())?;
    let (n_rows, mut notes) = (grid.rows.len(), Vec::from_iter(grid.notes.iter().map(ToString::to_string)));
    let (mut cells, mut with_limits) = (Vec::with_capacity(n_rows * features.len()), Vec::new());
    for (feature, column) in features.iter().zip(columns) {
        let start = cells.len();
        match column {
            None => cells.resize(start + n_rows, Cell::number(0.0)),
            Some(column) if feature.is_category() => {
                notes.extend(push_codes(&grid, &column, feature, &mut cells))
            }
            Some(column) => {
                let column = Column { declared: Declared::Numbers, ..column };
                cells.extend(column.stored().into_iter().flat_map(|index| grid.cells(index)));
                let has_limits = values::make_numbers(&mut cells[start..], &column, &grid, ids.as_deref())?;
                with_limits.extend(has_limits.then_some(column.name));
            }
        }
    }
    notes.extend(values::note_on_limits(&with_limits));
    Ok(NewSamples { table: values::table(features, ids, n_rows, cells)?, labels, groups, notes })
}

/// Removes the column of true classes, if there is one, and gives each sample's.
fn take_classes(grid: &mut Grid, options: &ReadOptions, hint: Option<&str>) -> Result<Coded> {
    let declared = || grid.columns.iter().position(|column| column.declared == Declared::Label);
    let index = match &options.label {
        Some(name) => Some(require(grid, name, "--label")?),
        None => hint.and_then(|name| grid.find(name)).or_else(declared),
    };
    let Some(index) = index else {
        if let Some(likely) = grid.columns.iter().find(|column| label::is_named_so(&column.name, options)) {
            let name = quoted(&likely.name);
            grid.note(format!("if {name} holds the true classes, name it with --label for a validation"));
        }
        return Ok(Coded { levels: Vec::new(), codes: vec![None; grid.rows.len()] });
    };
    let column = grid.columns.remove(index);
    Ok(label::classes(grid, &column))
}

/// Removes from the grid the columns of the wanted features, and of as much of the profile as it has. `None`
/// stands for one that a sparse file omits, being all zeros.
fn take_features(
    grid: &mut Grid,
    wanted: &[Feature],
    origin: &Origin,
) -> Result<(Vec<Feature>, Vec<Option<Column>>)> {
    let names: HashSet<&str> = wanted.iter().map(|feature| feature.name.as_str()).collect();
    let annotations = grid
        .columns
        .iter()
        .filter(|column| column.stored().is_none() && names.contains(column.name.as_str()));
    for name in annotations.map(|column| column.name.clone()).collect::<Vec<_>>() {
        grid.store_annotation(&name);
    }
    let rest = origin.profile().filter(|name| !names.contains(name));
    let features: Vec<Feature> = wanted.iter().cloned().chain(rest.map(Feature::numeric)).collect();
    let indices = matching::columns(grid, &features);

    let is_given = |feature: &Feature, index: Option<usize>| {
        index.is_some() || grid.omits_zeros && feature.name.parse::<usize>().is_ok()
    };
    let absent = wanted.iter().zip(&indices).filter(|&(feature, &index)| !is_given(feature, index));
    let absent: Vec<&str> = absent.map(|(feature, _)| feature.name.as_str()).collect();
    if !absent.is_empty() {
        return Err(matching::lacking(grid, &absent));
    }
    let given: Vec<_> =
        features.into_iter().zip(indices).filter(|(feature, index)| is_given(feature, *index)).collect();
    let mut columns: Vec<Option<Column>> = grid.columns.drain(..).map(Some).collect();
    let taken = given
        .into_iter()
        .map(|(feature, index)| (feature, index.and_then(|index| columns[index].take())))
        .unzip();
    grid.columns.extend(columns.into_iter().flatten());
    Ok(taken)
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
