//! From a grid and its schema to a data set for training.

use fs_core::Remedy;
use fs_core::wording::{count, listed, quoted};
use fs_formats::lists::{numbered, remove_where};
use fs_formats::{Declared, Grid, Note};

use super::error::Result;
use super::infer::{Inferred, Target};
use super::{ReadOptions, Reading, candidates, counts, names, probes, target, values};
use crate::related::Likeness;
use crate::{Dataset, Grouping, Kind, Normalization, Origin, Outcome, Reason, Role, Schema, Survival, Table};

pub(super) fn apply(
    mut grid: Grid,
    inferred: Inferred,
    layout: Vec<String>,
    options: &ReadOptions,
) -> Result<Reading> {
    let _span = tracing::info_span!("apply").entered();
    let Inferred { mut schema, target, names, mut patients, notes } = inferred;
    let mut notes: Vec<Note> = grid.notes.drain(..).chain(notes).collect();
    notes.extend(notes_on_columns(&grid, &schema));
    let (outcome, classes, is_known) = read_outcome(&grid, target, options, &mut schema, &mut notes)?;

    let mut ids = names.map(|index| names::of_samples(&grid, index, patients.as_deref()));
    if is_known.contains(&false) {
        let is_unknown = |row: usize| !is_known[row];
        let dropped = remove_where(ids.get_or_insert_with(|| numbered(is_known.len())), is_unknown);
        remove_where(&mut grid.rows, is_unknown);
        patients.iter_mut().for_each(|patients| drop(remove_where(patients, is_unknown)));
        notes.push(
            format!("left out {} with no label: {}", count(dropped.len(), "sample"), listed(&dropped)).into(),
        );
    }
    let id = names.filter(|_| !grid.is_numbered).map(|index| grid.columns[index].name.clone());
    let label = grid.columns[target.label()].name.clone();
    let (format, checksum) = (grid.format, std::mem::take(&mut grid.checksum));
    let batches = batches(&grid, &schema);
    let annotations = values::annotations(&grid, &schema, || ids.clone())?;
    let covariates: Vec<String> =
        schema.with_role(Role::Covariate).map(|column| column.name.clone()).collect();

    let mut table = values::into_table(grid, &schema, ids, &mut notes)?;
    let mut origin = Origin::new(schema, id, layout);
    if let Some(path) = &options.annotation {
        let spared = Vec::from_iter(covariates.iter().chain(&options.as_feature));
        (table, origin.probes) = probes::to_genes(&table, path, &spared, &mut notes)?;
    }
    *table.origin_mut() = origin;
    if let Some(path) = &options.candidates {
        notes.push(candidates::restrict(&mut table, path, options.annotation.as_deref())?);
    }
    let note = if options.literal {
        counts::normalize_literally(&mut table, outcome.labels(), options)?
    } else {
        counts::normalize(&mut table, options)?
    };
    notes.extend(note);
    table.origin_mut().schema.normalization = normalization(&table);
    if patients.is_none() && !options.literal {
        patients = near_twins(&mut table);
    }
    notes.extend(patients.as_deref().and_then(|patients| note_on_patients(&table, patients, options)));

    let mut data = Dataset::with_class_names(table, outcome, classes)?.with_covariates(&covariates)?;
    if let Some(patients) = patients {
        data = data.with_groups(&Vec::from_iter(patients.iter().map(usize::to_string)))?;
    }
    if let Some(batches) = batches {
        data = data.with_batches(&batches)?;
    }
    if let (Some(positive), Target::Classes(_)) = (&options.positive, target) {
        data = data.with_positive(positive)?;
    }
    Ok(Reading { data, label, annotations, format, checksum, notes })
}

/// The outcome of the rows that have one, the names of its classes, and which rows those are.
fn read_outcome(
    grid: &Grid,
    target: Target,
    options: &ReadOptions,
    schema: &mut Schema,
    notes: &mut Vec<Note>,
) -> Result<(Outcome, Vec<String>, Vec<bool>)> {
    let label = &grid.columns[target.label()];
    Ok(match target {
        Target::Classes(_) => {
            let coded = target::classes(grid, label, notes);
            target::check_classes(grid, label, &coded)?;
            let labels = coded.codes.iter().flatten().map(|&code| code as usize).collect();
            let outcome = Outcome::Classes { labels, n_classes: coded.levels.len() };
            (outcome, coded.levels, coded.codes.iter().map(Option::is_some).collect())
        }
        Target::Number(_) => {
            let numbers = target::numbers(grid, label)?;
            let is_known = numbers.iter().map(Option::is_some).collect();
            (Outcome::Numbers(numbers.into_iter().flatten().collect()), Vec::new(), is_known)
        }
        Target::Survival { time, .. } => {
            let times = target::numbers(grid, &grid.columns[time])?;
            let (events, event) = target::events(grid, label, options, None, notes)?;
            schema.event = Some(event);
            let pairs = || times.iter().zip(&events).map(|(time, event)| time.zip(*event));
            let (time, event) = pairs().flatten().unzip();
            (
                Outcome::Survival(Survival { time, event }),
                Vec::new(),
                pairs().map(|pair| pair.is_some()).collect(),
            )
        }
    })
}

/// Each row's batch. Where several columns name batches, it is their combination; a gap is a value like any other.
fn batches(grid: &Grid, schema: &Schema) -> Option<Vec<String>> {
    let columns = grid.columns.iter().zip(&schema.columns).filter(|(_, known)| known.role == Role::Batch);
    let names = columns.map(|(column, _)| {
        let coded = grid.coded(column).tidy().0;
        let name =
            |code: &Option<u32>| code.map_or("unknown", |code| &coded.levels[code as usize]).to_owned();
        coded.codes.iter().map(name).collect::<Vec<_>>()
    });
    names.reduce(|first, second| {
        first.iter().zip(second).map(|(first, second)| format!("{first}/{second}")).collect()
    })
}

fn normalization(table: &Table) -> Normalization {
    match table.origin() {
        origin if origin.is_per_million() => Normalization::PerMillion,
        origin if origin.thinned_to().is_some() => Normalization::Thinning,
        _ if table.counts().is_some() => Normalization::ReferenceGenes,
        _ => Normalization::None,
    }
}

fn near_twins(table: &mut Table) -> Option<Vec<usize>> {
    let twins = Likeness::of(table).near_twins()?;
    table.origin_mut().schema.grouped_by.push(Grouping::NearTwins);
    Some(twins)
}

/// Names the columns that the user may have expected among the features.
fn notes_on_columns(grid: &Grid, schema: &Schema) -> Vec<Note> {
    let withheld = grid.columns.iter().zip(&schema.columns).filter(|(column, known)| {
        let is_expected = column.stored().is_some() && column.declared != Declared::RowNames;
        known.reason != Reason::Asked && (known.role == Role::Batch || is_expected)
    });
    let mut kinds: indexmap::IndexMap<String, Vec<&str>> = indexmap::IndexMap::new();
    for (column, known) in withheld {
        let what = match (known.role, known.reason, column.declared) {
            (Role::Feature | Role::Outcome | Role::Covariate, ..) => continue,
            (Role::Batch, ..) => "batches, which can earn no credit, are not features".to_owned(),
            (_, _, Declared::Ignored(what)) => format!("{what} is not a feature"),
            (_, Reason::FollowUp, _) => {
                "follow-up times are known only afterwards, and are not features".to_owned()
            }
            (_, Reason::OtherOutcome, _) => {
                "other outcomes of the label's family are not features".to_owned()
            }
            _ if known.kind == Kind::Dates => "dates are not features".to_owned(),
            _ => "ids, row numbers and free text are not features".to_owned(),
        };
        kinds.entry(what).or_default().push(&known.name);
    }
    let remedy = Remedy::default().setting("as-feature").text(" keeps one");
    kinds
        .into_iter()
        .map(|(what, names)| Note::new(format!("{what}: {}", listed(names)), remedy.clone()))
        .collect()
}

fn note_on_patients(table: &Table, patients: &[usize], options: &ReadOptions) -> Option<Note> {
    let evidence = table.schema().grouped_by.iter().map(|grouping| match grouping {
        Grouping::Column(name) => format!("the ids in {} repeat", quoted(name)),
        Grouping::Stem(name) => {
            format!("samples whose ids in {} share a part are far more alike than others", quoted(name))
        }
        Grouping::NearTwins => {
            format!(
                "some samples are near-twins, as replicates would be ({})",
                pairs(table.sample_ids(), patients)
            )
        }
    });
    let n_patients = count(patients.iter().collect::<foldhash::HashSet<_>>().len(), "patient");
    let text = format!(
        "{}, so each of {n_patients} is kept whole in every split",
        Vec::from_iter(evidence).join(", and ")
    );
    options
        .group
        .is_none()
        .then(|| Note::new(text, Remedy::default().setting("group").text(" names the patients outright")))
}

/// The first few samples that share a patient with an earlier one, each with that one.
fn pairs(ids: &[String], patients: &[usize]) -> String {
    let mut firsts = foldhash::HashMap::default();
    listed(Vec::from_iter((0..ids.len()).filter_map(|row| {
        let first = *firsts.entry(patients[row]).or_insert(row);
        (first < row).then(|| format!("{} with {}", ids[first], ids[row]))
    })))
}
