//! Probes to genes. A gene is the mean of its probes, which reads no label and no other sample.

use std::borrow::Cow;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use fs_core::Remedy;
use fs_core::wording::{count, listed};
use fs_formats::spelling::key;
use fs_formats::{Grid, Meaning, Note, ParseOptions, Source};
use indexmap::IndexMap;
use ndarray::{Array2, ShapeBuilder};
use serde::{Deserialize, Serialize};

use super::ReadOptions;
use super::candidates::names_in;
use super::error::ReadErrorKind::{NoSuchColumn, Unmatched};
use super::error::{ReadError, Result};
use crate::{Feature, Table};

/// What the heading of the gene symbols holds, as its [`key`], from the surest to the least sure.
const SYMBOL_HEADINGS: [&str; 3] = ["symbol", "gene_assignment", "gene"];
/// GEO parts a probe's genes with the first, and the fields of a `gene_assignment` with the second.
const BETWEEN_GENES: &str = "///";
const BETWEEN_FIELDS: &str = "//";

/// The probes of each gene.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Probes(Vec<(String, Vec<String>)>);

impl Probes {
    /// Reads a two-column table or a GEO platform table, for data that have these `names`. Probes of no gene or of
    /// several are left out.
    pub(super) fn read<'a>(path: &Path, names: impl Iterator<Item = &'a str>) -> Result<Self> {
        let in_file = |error: ReadError| error.in_file(&path.to_string_lossy());
        let grid = words_of(path).map_err(in_file)?;
        let columns = Vec::from_iter(grid.columns.iter().map(|column| {
            let text =
                |&row: &usize| (grid.meaning(row, column) != Meaning::Gap).then(|| grid.text(row, column));
            // Two columns may have no header, and one that they do have is only a pair that nothing matches.
            let heading = Some(Cow::from(&column.name)).filter(|_| !grid.is_numbered);
            Vec::from_iter([heading].into_iter().chain(grid.rows.iter().map(text)))
        }));
        let headed = |word: &&str| {
            let heading =
                |column: &Vec<Option<Cow<'_, str>>>| column.iter().flatten().next().map(|name| key(name));
            columns.iter().position(|column| heading(column).is_some_and(|heading| heading.contains(word)))
        };
        let names = HashSet::from_iter(names);
        let n_named =
            |&place: &usize| columns[place].iter().flatten().filter(|text| names.contains(&text[..])).count();
        let symbols = SYMBOL_HEADINGS.iter().find_map(headed).or((columns.len() == 2).then_some(1));
        let others = (0..columns.len()).rev().filter(|&place| Some(place) != symbols);
        let Some((symbols, ids)) = symbols.zip(others.max_by_key(n_named)) else {
            let headings = listed(grid.columns.iter().map(|column| &column.name));
            let error = NoSuchColumn.because(format!("no column of {headings} is headed like gene symbols"));
            return Err(in_file(error.help("keep two columns: the probe, and then its gene")));
        };
        let mut genes: IndexMap<&str, Option<&str>> = IndexMap::new();
        for (probe, symbols) in columns[ids].iter().zip(&columns[symbols]) {
            if let Some((probe, gene)) = probe.as_deref().zip(symbols.as_deref().map(only_gene)) {
                let known = genes.entry(probe).or_insert(gene);
                *known = known.filter(|_| *known == gene);
            }
        }
        let mut probes: IndexMap<String, Vec<String>> = IndexMap::new();
        for (probe, gene) in genes.into_iter().filter_map(|(probe, gene)| Some((probe, gene?))) {
            probes.entry(gene.to_owned()).or_default().push(probe.to_owned());
        }
        Ok(Self(probes.into_iter().collect()))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those of the genes that pass `is_wanted`.
    pub(crate) fn narrowed(&self, is_wanted: impl Fn(&str) -> bool) -> Self {
        Self(self.0.iter().filter(|(gene, _)| is_wanted(gene)).cloned().collect())
    }

    /// Each probe, with its gene.
    pub(crate) fn genes(&self) -> HashMap<&str, &str> {
        self.0
            .iter()
            .flat_map(|(gene, probes)| probes.iter().map(move |probe| (&probe[..], &gene[..])))
            .collect()
    }

    /// The probes by which a file of new samples has each gene: those that the options' annotation finds in it, or
    /// else all of those of `training`. A mean of only some would be on another scale.
    pub(super) fn for_new_samples(grid: &Grid, options: &ReadOptions, training: &Self) -> Result<Self> {
        if options.annotation.is_none() && training.is_empty() {
            return Ok(Self::default());
        }
        let names = names_in(grid);
        let names = HashSet::from_iter(names.iter().map(String::as_str));
        let is_given = |probe: &String| names.contains(&probe[..]);
        let Some(path) = &options.annotation else {
            return Ok(Self(
                training.0.iter().filter(|(_, probes)| probes.iter().all(is_given)).cloned().collect(),
            ));
        };
        let mut found = Self::read(path, names.iter().copied())?;
        found.0.retain_mut(|(_, probes)| {
            probes.retain(is_given);
            !probes.is_empty()
        });
        Ok(found)
    }

    /// These `features`, with each gene replaced by its probes.
    pub(super) fn expand(&self, features: &[Feature]) -> Vec<Feature> {
        let probes = HashMap::from_iter(self.0.iter().map(|(gene, probes)| (gene, probes)));
        let expanded = |feature: &Feature| match probes.get(&feature.name) {
            Some(probes) => probes.iter().map(Feature::numeric).collect(),
            None => vec![feature.clone()],
        };
        features.iter().flat_map(expanded).collect()
    }

    /// The table with each gene in place of its probes, and the probes that were used. Any other feature stays if it
    /// passes `stays`.
    pub(super) fn collapse(&self, table: &Table, stays: impl Fn(&Feature) -> bool) -> Result<(Table, Self)> {
        let (genes, mut members) = (self.genes(), IndexMap::<&str, Vec<usize>>::new());
        for (place, feature) in table.features().iter().enumerate() {
            let gene = genes.get(&feature.name[..]).copied().filter(|_| !feature.is_category());
            if let Some(name) = gene.or_else(|| stays(feature).then_some(&feature.name)) {
                members.entry(name).or_default().push(place);
            }
        }
        let (mut features, mut values, mut used) = (Vec::new(), Vec::new(), Vec::new());
        for (name, places) in members {
            let mean = |row: usize| {
                let present =
                    places.iter().map(|&place| table.column(place)[row]).filter(|value| !value.is_nan());
                present.clone().sum::<f64>() / present.count() as f64
            };
            values.extend((0..table.n_samples()).map(mean));
            features.push(Feature { name: name.to_owned(), ..table.features()[places[0]].clone() });
            let probes = Vec::from_iter(places.iter().map(|&place| table.features()[place].name.clone()));
            used.extend((probes != [name]).then(|| (name.to_owned(), probes)));
        }
        let values = Array2::from_shape_vec((table.n_samples(), features.len()).f(), values)
            .expect("a value for each cell");
        Ok((Table::new(features, table.sample_ids().to_vec(), values)?, Self(used)))
    }
}

/// A training table as genes, by the annotation at `path`. Numbers of no gene are left out, unless they are `spared`.
pub(super) fn to_genes(
    table: &Table,
    path: &Path,
    spared: &[&String],
    notes: &mut Vec<Note>,
) -> Result<(Table, Probes)> {
    let names = || table.features().iter().map(|feature| &feature.name[..]);
    let probes = Probes::read(path, names())?;
    let (genes, symbols) = (probes.genes(), HashSet::from_iter(probes.0.iter().map(|(gene, _)| &gene[..])));
    let is_known = |name: &str| genes.contains_key(name) || symbols.contains(name);
    if !names().any(is_known) {
        let (ours, theirs) =
            (listed(names().take(3)), listed(probes.0.iter().map(|(_, probes)| &probes[0]).take(3)));
        let problem = format!(
            "the annotation has none of the features: they start with {ours}, and its probes with {theirs}"
        );
        return Err(Unmatched
            .because(problem)
            .help("give the annotation of the platform that measured the data"));
    }
    let spared =
        Vec::from_iter(spared.iter().filter_map(|name| Some(&table.features()[table.position(name)?])));
    let stays =
        |feature: &Feature| feature.is_category() || is_known(&feature.name) || spared.contains(&feature);
    let (collapsed, used) = probes.collapse(table, stays)?;
    let n_probes = count(used.0.iter().map(|(_, probes)| probes.len()).sum(), "probe");
    notes.extend(
        (!used.is_empty())
            .then(|| format!("averaged {n_probes} into {}", count(used.0.len(), "gene")).into()),
    );
    let left_out =
        listed(table.features().iter().filter(|feature| !stays(feature)).map(|feature| &feature.name));
    if !left_out.is_empty() {
        let remedy = Remedy::default().setting("as-feature").text(" keeps one");
        notes.push(Note::new(
            format!("left out what the annotation maps to no gene, or to several: {left_out}"),
            remedy,
        ));
    }
    Ok((collapsed, used))
}

/// A file of names, in which every cell keeps its spelling. A single row is data.
pub(super) fn words_of(path: &Path) -> Result<Grid> {
    let options = ParseOptions { as_sheet: true, holds_names: &|_| true, ..ParseOptions::default() };
    let parse = |options: &ParseOptions<'_>| fs_formats::parse(Source::open(path)?, options);
    Ok(parse(&options)
        .or_else(|error| parse(&ParseOptions { no_header: true, ..options }).map_err(|_| error))?)
}

/// The gene that a cell names, unless it names several, or none as `---` does.
fn only_gene(cell: &str) -> Option<&str> {
    let mut symbols = cell
        .split(BETWEEN_GENES)
        .map(|gene| gene.split(BETWEEN_FIELDS).take(2).last().unwrap_or(gene).trim());
    let first = symbols.next().filter(|symbol| symbol.contains(char::is_alphanumeric))?;
    symbols.all(|symbol| symbol == first).then_some(first)
}
