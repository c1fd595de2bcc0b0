//! New samples for a fitted panel. They are read by the schema of training, and nothing about a feature is inferred
//! again.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use fs_core::Remedy;
use fs_core::wording::{listed, quoted};
use fs_formats::{Cell, Coded, Column, Declared, Grid, Meaning, Note, Source, spelling};

use super::error::ReadErrorKind::Conflict;
use super::error::Result;
use super::matching::{self, Wanted};
use super::names::{self, require};
use super::{
    Arranged, Memory, Normalize, Probes, Purpose, ReadOptions, arrange, infer, layout, parse, target, values,
};
use crate::{Feature, Kind, Origin, Reason, Role, Schema, Table};

/// Samples to predict, and what the file says came of them.
#[derive(Clone, Debug)]
pub struct NewSamples {
    /// The wanted features, in their order and with their levels; any other level is a gap. If training measured each
    /// sample's depth, the features that give it follow, for [`Origin::conform`].
    pub table: Table,
    /// Each sample's class, where the outcome is classes and the file gives one.
    pub labels: Vec<Option<String>>,
    /// Each sample's number or follow-up time, where the outcome has those and the file gives one.
    pub numbers: Vec<Option<f64>>,
    /// Whether each sample had the event, where the outcome is survival and the file says.
    pub events: Vec<Option<bool>>,
    /// Each sample's patient, if the options name their column or the file has that of training.
    pub groups: Option<Vec<String>>,
    /// Each sample's value in the column that [`read_for_validation`] was asked for.
    pub subgroups: Option<Vec<Option<String>>>,
    /// Each decision that was taken for the user.
    pub notes: Vec<Note>,
}

/// Reads the `wanted` features of new samples, matched by name in columns or rows of any order; whatever else
/// the file holds is ignored. `label_hint` names the column that held the label in training, and `origin`
/// is that of the training table.
pub fn read_for_prediction(
    path: impl AsRef<Path>,
    options: &ReadOptions,
    wanted: &[Feature],
    label_hint: Option<&str>,
    origin: &Origin,
) -> Result<NewSamples> {
    read_for_validation(path, options, wanted, label_hint, origin, None)
}

/// As [`read_for_prediction`], and also reads the column that a validation is broken down `by`.
pub fn read_for_validation(
    path: impl AsRef<Path>,
    options: &ReadOptions,
    wanted: &[Feature],
    label_hint: Option<&str>,
    origin: &Origin,
    by: Option<&str>,
) -> Result<NewSamples> {
    let path = path.as_ref();
    let read = || {
        let _span = tracing::info_span!("read").entered();
        let grid = parse(Source::open(path)?, options, Purpose::NewSamples(&origin.schema))?;
        replay((grid, path), options, wanted, label_hint, origin, by)
    };
    read().map_err(|error| error.in_file(&path.to_string_lossy()))
}

/// As [`read_for_validation`], for a table in memory.
pub fn read_memory_for_validation(
    memory: Memory<'_>,
    options: &ReadOptions,
    wanted: &[Feature],
    label_hint: Option<&str>,
    origin: &Origin,
    by: Option<&str>,
) -> Result<NewSamples> {
    let mut grid = memory.into_named_grid(&[&options.missing[..], &origin.schema.missing].concat())?;
    grid.non_detect.clone_from(&origin.schema.non_detect);
    replay((grid, Path::new("FILE")), options, wanted, label_hint, origin, by)
}

fn replay(
    (grid, file): (Grid, &Path),
    options: &ReadOptions,
    wanted: &[Feature],
    label_hint: Option<&str>,
    origin: &Origin,
    by: Option<&str>,
) -> Result<NewSamples> {
    check_normalize(options.normalize, origin)?;
    let own = HashSet::from_iter(wanted.iter().map(|feature| feature.name.as_str()));
    let profile = Vec::from_iter(origin.profile().filter(|name| !own.contains(name)).map(Feature::numeric));
    let probes = Probes::for_new_samples(&grid, options, &origin.probes)?;
    let [wanted, profile] = &[wanted, &profile].map(|genes| probes.expand(genes));
    let names = Wanted::new(wanted, &origin.schema);
    let Arranged { grid, layout, .. } =
        arrange(grid, options, |grid| names.are_in_rows(grid), |grid, fact| names.merit(grid, fact))?;
    origin.check_repeats(&layout, wanted)?;
    let by = by.map(|name| require(&grid, name, "by")).transpose()?;
    let subgroups = by.map(|index| spelled_out(&grid.coded(&grid.columns[index]).tidy().0));
    let mut new = new_samples((grid, file), options, (wanted, profile), label_hint, origin)?;
    if !probes.is_empty() {
        new.table = probes.collapse(&new.table, |_| true)?.0;
    }
    Ok(NewSamples { subgroups, ..new })
}

fn check_normalize(asked: Normalize, origin: &Origin) -> Result<()> {
    let unless_per_million = if origin.depth.is_some() { Normalize::Auto } else { Normalize::None };
    let used = if origin.is_per_million() { Normalize::Cpm } else { unless_per_million };
    if asked == Normalize::Auto || asked == used {
        return Ok(());
    }
    let remedy = Remedy::new("leave out ").set("normalize", asked).text("; the panel was selected with ");
    Err(Conflict
        .because("a panel normalises new samples as it did its own")
        .help(remedy.set("normalize", used)))
}

fn new_samples(
    (mut grid, file): (Grid, &Path),
    options: &ReadOptions,
    (wanted, profile): (&[Feature], &[Feature]),
    label_hint: Option<&str>,
    origin: &Origin,
) -> Result<NewSamples> {
    let (features, columns) = take_features(&mut grid, wanted, profile, origin, file)?;
    let (n_rows, mut notes) = (grid.rows.len(), std::mem::take(&mut grid.notes));
    let Truth { labels, numbers, events, label } =
        Truth::read(&grid, options, label_hint, &origin.schema, &mut notes)?;
    let groups = patients(&grid, options, label, &origin.schema, &mut notes)?;
    let names = match named(&grid, &options.id, "id", origin.id.as_deref())? {
        None => infer::sample_names(&grid, options)?.filter(|&index| Some(index) != label),
        known => known,
    };
    let ids = names.map(|index| names::of_samples(&grid, index, None));

    let (mut cells, mut with_limits) = (Vec::with_capacity(n_rows * features.len()), Vec::new());
    for (feature, column) in features.iter().zip(columns) {
        let start = cells.len();
        match column {
            None => cells.resize(start + n_rows, Cell::number(0.0)),
            Some(column) if feature.is_category() => {
                notes.extend(push_codes(&grid, &column, feature, &mut cells))
            }
            Some(column) => {
                cells.extend(column.stored().into_iter().flat_map(|index| grid.cells(index)));
                let has_limits =
                    values::make_numbers(&mut cells[start..], &column, &grid, ids.as_deref(), false)?;
                with_limits.extend(has_limits.then_some(column.name));
            }
        }
    }
    notes.extend(values::note_on_limits(&with_limits));
    Ok(NewSamples {
        table: values::table(features, ids, n_rows, cells)?,
        labels,
        numbers,
        events,
        groups,
        subgroups: None,
        notes,
    })
}

/// The column that the user named in a `setting` or else, if the file has it, the `usual` one.
fn named(grid: &Grid, asked: &Option<String>, setting: &str, usual: Option<&str>) -> Result<Option<usize>> {
    asked.as_deref().map_or_else(
        || Ok(usual.and_then(|name| grid.find(name))),
        |name| require(grid, name, setting).map(Some),
    )
}

fn spelled_out(coded: &Coded) -> Vec<Option<String>> {
    coded.codes.iter().map(|code| code.map(|code| coded.levels[code as usize].clone())).collect()
}

/// The true outcomes, as far as the file has them.
struct Truth {
    labels: Vec<Option<String>>,
    numbers: Vec<Option<f64>>,
    events: Vec<Option<bool>>,
    /// The column of the label or of the event.
    label: Option<usize>,
}

impl Truth {
    fn read(
        grid: &Grid,
        options: &ReadOptions,
        hint: Option<&str>,
        training: &Schema,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let n_rows = grid.rows.len();
        let mut truth = Self {
            labels: vec![None; n_rows],
            numbers: vec![None; n_rows],
            events: vec![None; n_rows],
            label: None,
        };
        let usual = |kind| {
            training
                .with_role(Role::Outcome)
                .find(|column| column.kind == kind)
                .map(|column| column.name.as_str())
        };
        if let Some(codes) = &training.event {
            let time = named(grid, &options.time, "time", usual(Kind::Numbers))?;
            if let Some((time, event)) =
                time.zip(named(grid, &options.event, "event", usual(Kind::Categories))?)
            {
                truth.numbers = target::numbers(grid, &grid.columns[time])?;
                truth.events = target::events(grid, &grid.columns[event], options, Some(codes), notes)?.0;
                truth.label = Some(event);
            }
            return Ok(truth);
        }
        let declared = || grid.columns.iter().position(|column| column.declared == Declared::Label);
        truth.label = named(grid, &options.label, "label", hint)?.or_else(declared);
        match truth.label.map(|index| &grid.columns[index]) {
            Some(column) if usual(Kind::Numbers).is_some() => truth.numbers = target::numbers(grid, column)?,
            Some(column) => truth.labels = spelled_out(&target::classes(grid, column, notes)),
            None => notes.extend(
                grid.columns.iter().find(|column| layout::names_outcome(&column.name, options)).map(
                    |likely| {
                        let remedy = Remedy::new("for a validation, pass ").set("label", &likely.name);
                        Note::new(format!("{} may hold the true outcomes", quoted(&likely.name)), remedy)
                    },
                ),
            ),
        }
        Ok(truth)
    }
}

/// Each sample's patient. They only serve a validation, so gaps in the column of training are no reason to stop.
fn patients(
    grid: &Grid,
    options: &ReadOptions,
    label: Option<usize>,
    training: &Schema,
    notes: &mut Vec<Note>,
) -> Result<Option<Vec<String>>> {
    let usual = training.with_role(Role::Patient).next().map(|column| column.name.as_str());
    let Some(index) = named(grid, &options.group, "group", usual)? else { return Ok(None) };
    let has_outcome =
        |row| label.is_some_and(|label| grid.meaning(row, &grid.columns[label]) != Meaning::Gap);
    match infer::patients_in(grid, &grid.columns[index], has_outcome, notes) {
        Ok(ids) => Ok(Some(spelled_out(&ids).into_iter().map(Option::unwrap_or_default).collect())),
        Err(error) => options.group.as_ref().map_or(Ok(None), |_| Err(error)),
    }
}

/// Removes from the grid the columns of the wanted features, and of as much of the profile as it has. `None`
/// stands for one that a sparse file omits, being all zeros.
fn take_features(
    grid: &mut Grid,
    wanted: &[Feature],
    profile: &[Feature],
    origin: &Origin,
    file: &Path,
) -> Result<(Vec<Feature>, Vec<Option<Column>>)> {
    let names: HashSet<&str> = wanted.iter().map(|feature| feature.name.as_str()).collect();
    let annotations = grid
        .columns
        .iter()
        .filter(|column| column.stored().is_none() && names.contains(column.name.as_str()));
    let from_sheet: Vec<String> = annotations.map(|column| column.name.clone()).collect();
    from_sheet.iter().for_each(|name| grid.store_annotation(name));
    let is_covariate = |feature: &Feature| {
        from_sheet.contains(&feature.name)
            || origin.schema.with_role(Role::Covariate).any(|column| column.name == feature.name)
    };
    let features = [wanted, profile].concat();
    let indices = matching::columns(grid, &features);
    for (feature, index) in features.iter().zip(&indices).filter(|(feature, _)| feature.is_category()) {
        index.inspect(|&index| grid.declare_levels(index, feature.levels.clone()));
    }
    let measured =
        features.iter().zip(&indices).filter(|(feature, _)| !feature.is_category() && !is_covariate(feature));
    grid.fill_non_detects(&Vec::from_iter(measured.filter_map(|(_, &index)| index)));

    let is_given = |feature: &Feature, index: Option<usize>| {
        index.is_some() || grid.omits_zeros && feature.name.parse::<usize>().is_ok()
    };
    let absent = wanted.iter().zip(&indices).filter(|&(feature, &index)| !is_given(feature, index));
    let absent: Vec<&str> = absent.map(|(feature, _)| feature.name.as_str()).collect();
    if !absent.is_empty() {
        let error = matching::lacking(grid, &absent, file);
        let was_asked = |name: &&str| {
            origin.schema.columns.iter().any(|column| column.name == *name && column.reason == Reason::Asked)
        };
        let by_sheet =
            Remedy::new("add those columns, or give a sample sheet that has them with ").setting("labels");
        return Err(if absent.iter().all(was_asked) { error.help(by_sheet) } else { error });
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
fn push_codes(grid: &Grid, column: &Column, feature: &Feature, cells: &mut Vec<Cell>) -> Option<Note> {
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
            .into()
    })
}
