//! Several files as one data set, each a cohort on its own scale.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use fs_core::Remedy;
use fs_core::wording::{count, listed, quoted};
use fs_formats::spelling::key;
use indexmap::IndexMap;
use ndarray::{Array2, ShapeBuilder};
use rayon::prelude::*;

use super::error::ReadErrorKind::Unmatched;
use super::error::Result;
use super::{Note, ReadOptions, Reading, checksum, overlap, read};
use crate::outcome::pick;
use crate::{Dataset, Feature, Outcome, Table, natural_order, other_units, quartiles};

/// Reads one table or, from several, [their join](Reading::join). Each has its own options, as it may have its own
/// sample sheet and annotation. Cohorts are named after their files.
pub fn read_cohorts(files: &[(PathBuf, ReadOptions)]) -> Result<Reading> {
    let stem = |path: &Path| path.file_prefix().unwrap_or_default().to_string_lossy().into_owned();
    let are_distinct = HashSet::from_iter(files.iter().map(|(path, _)| stem(path))).len() == files.len();
    let name = |path: &Path| if are_distinct { stem(path) } else { path.display().to_string() };
    let named = |(path, options): &(PathBuf, ReadOptions)| Ok((name(path), read(path, options)?));
    // All are read before any error is chosen, so that it is the same on any number of threads.
    Reading::join(files.par_iter().map(named).collect::<Vec<_>>().into_iter().collect::<Result<_>>()?)
}

impl Reading {
    /// Joins named cohorts on the features that they all have. Their order changes nothing, and a single one stays as
    /// it is.
    pub fn join(mut cohorts: Vec<(String, Reading)>) -> Result<Self> {
        if cohorts.len() < 2 {
            return cohorts
                .pop()
                .map(|(_, only)| only)
                .ok_or_else(|| Unmatched.because("there is no table to read"));
        }
        cohorts.sort_by(|a, b| natural_order(&a.0, &b.0));
        if let Some(pair) = cohorts.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Unmatched.because(format!("the cohort {} is given twice", quoted(&pair[0].0))));
        }
        let of_rows = Vec::from_iter(
            cohorts.iter().flat_map(|(name, part)| vec![&name[..]; part.data.table().n_samples()]),
        );
        let table = joined_table(&cohorts, &of_rows)?;
        overlap::refuse(&table, &of_rows)?;

        let (first, mut notes) = (&cohorts[0].1, Vec::new());
        for (name, part) in &cohorts {
            notes.extend(
                part.notes.iter().map(|note| Note { text: format!("{name}: {}", note.text), ..note.clone() }),
            );
        }
        let sizes =
            cohorts.iter().map(|(name, part)| format!("{name} has {}", part.data.table().n_features()));
        let (shared, sizes) = (count(table.n_features(), "feature"), Vec::from_iter(sizes).join(", "));
        notes.push(
            format!("joined {} cohorts on the {shared} that they share ({sizes})", cohorts.len()).into(),
        );

        let covariates =
            first.data.covariates().iter().map(|&place| &first.data.table().features()[place].name);
        if let Some(name) = covariates.clone().find(|name| table.position(name).is_none()) {
            let problem = format!(
                "the covariate {} is not coded alike in every file, or is empty in one",
                quoted(name)
            );
            return Err(Unmatched
                .because(problem)
                .help("write it as words in all of them, or as numbers in all"));
        }
        let mut data = with_outcomes(table, &cohorts)?
            .with_cohorts(&of_rows)?
            .with_covariates(&Vec::from_iter(covariates))?;
        notes.extend(notes_on_units(&data, &first.label));
        if cohorts.iter().any(|(_, part)| part.data.groups().is_some()) {
            let patients = cohorts.iter().enumerate().flat_map(|(cohort, (_, part))| {
                let patient =
                    move |row| format!("{cohort} {}", part.data.groups().map_or(row, |groups| groups[row]));
                (0..part.data.table().n_samples()).map(patient)
            });
            data = data.with_groups(&Vec::from_iter(patients))?;
        }
        // Where no class is named like a disease, the rarer one is positive, and files may differ in that.
        let positives =
            cohorts.iter().map(|(_, part)| Some(key(&part.data.classes()[part.data.positive()?])));
        if let Some(positive) = first.data.positive().filter(|_| HashSet::from_iter(positives).len() == 1) {
            data = data.with_positive(&first.data.classes()[positive])?;
        }
        let checksum =
            checksum(String::from_iter(cohorts.iter().map(|(_, part)| &part.checksum[..])).as_bytes());
        Ok(Self {
            data,
            label: first.label.clone(),
            annotations: None,
            format: first.format,
            checksum,
            notes,
        })
    }
}

/// For the numbers that are joined as they stand: the outcome or its times, and the covariates.
fn notes_on_units(data: &Dataset, label: &str) -> Vec<Note> {
    let (table, outcome, cohorts) = (data.table(), data.outcome(), data.all_rows().cohorts());
    let times = outcome.survival().map(|survival| ("follow-up time", &survival.time[..]));
    let covariates = data.covariates().iter().filter(|&&place| !table.features()[place].is_category());
    let quantities = (outcome.numbers().map(|numbers| (label, numbers)).or(times).into_iter())
        .chain(covariates.map(|&place| (&table.features()[place].name[..], table.column(place))));
    let note = |(quantity, values): (&str, &[f64])| {
        let spreads =
            cohorts.members().filter_map(|(name, rows)| Some((name, quartiles(&pick(values, rows))?)));
        other_units(quantity, &Vec::from_iter(spreads))
    };
    quantities.filter_map(note).collect()
}

fn joined_table(cohorts: &[(String, Reading)], of_rows: &[&str]) -> Result<Table> {
    let tables = Vec::from_iter(cohorts.iter().map(|(_, part)| part.data.table()));
    let places = common_features(&tables);
    if places.len() <= cohorts[0].1.data.covariates().len() {
        let first = |(name, part): &(String, Reading)| {
            format!(
                "{name} starts with {}",
                listed(part.data.table().features().iter().take(2).map(|own| &own.name))
            )
        };
        let firsts = Vec::from_iter(cohorts.iter().map(first)).join("; ");
        let remedy =
            Remedy::new("name the features alike, or map probes to genes with ").setting("annotation");
        return Err(Unmatched.because(format!("the files have no feature in common: {firsts}")).help(remedy));
    }
    let (mut features, mut values) = (Vec::new(), Vec::with_capacity(places.len() * of_rows.len()));
    for places in &places {
        let parts = || {
            tables.iter().zip(places).map(|(table, &place)| (&table.features()[place], table.column(place)))
        };
        let levels = union(parts().map(|(feature, _)| &feature.levels[..]));
        for (feature, column) in parts() {
            let codes = Vec::from_iter(
                feature.levels.iter().map(|level| levels.get_index_of(&key(level)).unwrap_or(0)),
            );
            let recoded = |&value: &f64| {
                if codes.is_empty() || value.is_nan() { value } else { codes[value as usize] as f64 }
            };
            values.extend(column.iter().map(recoded));
        }
        features.push(Feature {
            name: tables[0].features()[places[0]].name.clone(),
            levels: levels.into_values().collect(),
        });
    }
    let mut ids = Vec::from_iter(tables.iter().flat_map(|table| table.sample_ids()).cloned());
    let mut owners = HashMap::default();
    if ids.iter().zip(of_rows).any(|(id, cohort)| *owners.entry(id).or_insert(cohort) != cohort) {
        ids = ids.iter().zip(of_rows).map(|(id, cohort)| format!("{cohort}:{id}")).collect();
    }
    let values =
        Array2::from_shape_vec((ids.len(), features.len()).f(), values).expect("a value for each cell");
    let mut table = Table::new(features, ids, values)?;
    table.inherit(&tables, &places);
    Ok(table)
}

/// The place in every table of each feature that all of them measured.
fn common_features(tables: &[&Table]) -> Vec<Vec<usize>> {
    let same_layout = tables.iter().all(|table| table.origin().layout == tables[0].origin().layout);
    let index = |table: &&Table| {
        // Repeated names are told apart by their order, which another layout does not keep.
        let layout = if same_layout { &[] } else { &table.origin().layout[..] };
        let repeats = HashSet::from_iter(crate::origin::repeated(layout, table.features()));
        let (mut exact, mut loose) = (HashMap::default(), HashMap::default());
        for (place, Feature { name, .. }) in table.features().iter().enumerate() {
            if !repeats.contains(&name[..]) && table.column(place).iter().any(|value| !value.is_nan()) {
                exact.insert(name.clone(), place);
                loose.entry(key(name)).and_modify(|ambiguous| *ambiguous = None).or_insert(Some(place));
            }
        }
        (exact, loose)
    };
    let indices: Vec<_> = tables.par_iter().map(index).collect();
    let places = |feature: &Feature| {
        let key = key(&feature.name);
        let is_unique = matches!(indices[0].1.get(&key), Some(Some(_)));
        let place = |table: usize| {
            let (exact, loose) = &indices[table];
            let place = exact
                .get(&feature.name)
                .copied()
                .or_else(|| loose.get(&key).copied().flatten().filter(|_| is_unique))?;
            (tables[table].features()[place].is_category() == feature.is_category()).then_some(place)
        };
        (0..tables.len()).map(place).collect()
    };
    tables[0].features().iter().filter_map(places).collect()
}

/// The first spelling of each word, by its key, in natural order.
fn union<'a>(lists: impl Iterator<Item = &'a [String]>) -> IndexMap<String, String> {
    let mut words = IndexMap::new();
    lists.flatten().for_each(|word| _ = words.entry(key(word)).or_insert_with(|| word.clone()));
    words.sort_by(|_, a, _, b| natural_order(a, b));
    words
}

fn with_outcomes(table: Table, cohorts: &[(String, Reading)]) -> Result<Dataset> {
    let parts = || cohorts.iter().map(|(_, part)| &part.data);
    let classes = union(parts().map(Dataset::classes));
    let n_cohorts_with =
        |class: &String| parts().filter(|data| data.classes().iter().any(|own| key(own) == *class)).count();
    // A class of one file alone is more likely another name for a class of the rest, unless some file has them all.
    let are_named_alike = parts().any(|data| data.classes().len() == classes.len())
        || classes.keys().all(|class| n_cohorts_with(class) > 1);
    if !are_named_alike || parts().any(|data| data.outcome().kind() != cohorts[0].1.data.outcome().kind()) {
        let describe = |(name, part): &(String, Reading)| match part.data.classes() {
            [] => format!("{name} has the outcome `{}`", part.data.outcome().kind()),
            classes => format!("{name} has {}", listed(classes)),
        };
        let outcomes = Vec::from_iter(cohorts.iter().map(describe)).join("; ");
        return Err(Unmatched
            .because(format!("the files' outcomes differ: {outcomes}"))
            .help("write them alike in every file"));
    }
    if classes.is_empty() {
        let outcome = parts().map(|data| data.outcome().clone()).reduce(|top, below| top.followed_by(&below));
        return Ok(Dataset::with_outcome(table, outcome.unwrap_or(Outcome::Numbers(Vec::new())))?);
    }
    let labels =
        parts().flat_map(|data| data.labels().iter().map(|&label| &classes[&key(&data.classes()[label])]));
    Ok(Dataset::new(table, &Vec::from_iter(labels))?)
}
