//! Counts of reads or molecules, whose depth must never pass for signal.
//!
//! A table is recognised by its [noise], and its [clinical] columns are set aside. Bulk counts are then divided
//! by each sample's depth, and a panel measures that depth from a few [reference] genes. Sparse counts are
//! [thinned](thin), because their zeros would still tell the depth after dividing.

mod by_class;
mod clinical;
mod noise;
mod reference;
mod thin;
mod view;

pub(crate) use by_class::follows_classes;
pub(crate) use clinical::is_named_clinical;
use fs_core::vectorized;
use rayon::prelude::*;
pub(crate) use reference::{Reference, Referenced};
use serde::{Deserialize, Serialize};

use crate::{DataError, Table};

/// Depth and noise are measured on up to about this many columns, spread over the table.
const MAX_PROBES: usize = 2000;
/// Counts are bulk if this share of the genes that are seen at all often have at least this mean and few zeros.
const BULK_SHARE: f64 = 0.15;
const BULK_MEAN: f64 = 8.0;
const RARELY: f64 = 0.1;
/// A gene is faint if its counting noise, as a squared relative error, differs by more than this between shallow
/// and deep samples. A classifier could read the depth from that noise.
const MAX_NOISE_GAP: f64 = 0.1;
/// A sample below this share of the usual depth has failed, and has no say in which genes are well measured.
const FAILED_DEPTH: f64 = 0.1;
/// Depths and reference genes come from genes that have this count in every sample: from at most this many of the
/// best, and at least from this share of all genes.
const PLENTY: f64 = 15.0;
const MAX_PLENTIFUL: usize = 500;
const MIN_PLENTIFUL_SHARE: f64 = 0.1;

/// How a panel frees new counts of their depth.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "by", rename_all = "kebab-case")]
pub(crate) enum Depth {
    /// Its genes are divided by the level of a few others.
    Reference(Reference),
    /// Each sample is thinned to the same total over the [profile](crate::Origin::profile).
    Thinning {
        /// That total.
        total: u64,
    },
}

/// What is known of a table of bulk counts, whose genes have been divided by each sample's depth.
#[derive(Clone, Debug)]
pub(crate) struct Counts {
    /// For each feature.
    pub kinds: Vec<Kind>,
    /// The genes that are well measured in every sample.
    pub plentiful: Vec<usize>,
}

impl Counts {
    /// Those of a join of `parts`, where `places` has each feature's place in every part. `None` if no gene is
    /// plentiful in all of them.
    pub fn joined(parts: &[&Self], places: &[Vec<usize>]) -> Option<Self> {
        let kind = |places: &Vec<usize>| {
            let has = |kind| parts.iter().zip(places).any(|(part, &place)| part.kinds[place] == kind);
            [Kind::Clinical, Kind::Faint].into_iter().find(|&kind| has(kind)).unwrap_or(Kind::Gene)
        };
        let is_plentiful = |&gene: &usize| {
            parts.iter().zip(&places[gene]).all(|(part, place)| part.plentiful.contains(place))
        };
        let plentiful = Vec::from_iter((0..places.len()).filter(is_plentiful));
        (!plentiful.is_empty()).then(|| Self { kinds: places.iter().map(kind).collect(), plentiful })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// No count, and never divided.
    Clinical,
    Gene,
    /// A gene with so few counts that it tells the depth even after dividing.
    Faint,
}

/// A table's columns of counts, and those that stand among them but are none.
pub(crate) struct Found {
    pub genes: Vec<usize>,
    pub clinical: Vec<usize>,
}

/// What was done about the depth.
pub(crate) enum Done {
    Divided { n_faint: usize },
    Thinned { total: u64 },
}

/// Sorts these numeric columns into counts and others, if they are counts on the whole.
pub(crate) fn find(table: &Table, numbers: &[usize]) -> Option<Found> {
    let depths = noise::depths_if_counts(&probes(table, numbers))?;
    let (clinical, genes) = clinical::partition(table, numbers, &depths);
    (genes.len() > clinical.len()).then_some(Found { genes, clinical })
}

/// Brings these `genes` to a common depth.
pub(crate) fn remove(table: &mut Table, genes: &[usize]) -> Done {
    let _span = tracing::debug_span!("depth", genes = genes.len()).entered();
    if is_bulk(&probes(table, genes)) {
        return Done::Divided { n_faint: divide(table, genes) };
    }
    let total = thin::common_total(table, genes);
    thin::to_total(table, genes, total);
    table.record_profile(genes, Some(Depth::Thinning { total }));
    Done::Thinned { total }
}

impl Depth {
    /// New samples, treated as those of training were. `profile` holds their columns that make up the total.
    pub(crate) fn apply(&self, new: &mut Table, profile: &[usize]) -> Result<(), DataError> {
        match self {
            Self::Reference(reference) => reference.divide(new)?,
            Self::Thinning { total } => thin::to_total(new, profile, *total),
        }
        Ok(())
    }
}

fn probes<'a>(table: &'a Table, genes: &[usize]) -> Vec<&'a [f64]> {
    genes.iter().step_by((genes.len() / MAX_PROBES).max(1)).map(|&gene| table.column(gene)).collect()
}

fn is_bulk(columns: &[&[f64]]) -> bool {
    let (mut n_seen, mut n_ample) = (0.0, 0.0);
    for column in columns {
        let counts = || column.iter().filter(|count| !count.is_nan());
        let n_counts = counts().count() as f64;
        let detected = counts().filter(|&&count| count > 0.0).count() as f64 / n_counts;
        n_seen += f64::from(detected > RARELY);
        n_ample += f64::from(detected > 1.0 - RARELY && counts().sum::<f64>() >= BULK_MEAN * n_counts);
    }
    n_ample > BULK_SHARE * n_seen
}

/// Divides `genes` by each sample's depth, and returns how many of them are faint.
fn divide(table: &mut Table, genes: &[usize]) -> usize {
    let rough = noise::rough_depths(&probes(table, genes));
    let plentiful = plentiful(table, genes, &rough);
    let depths = median_ratios(&Vec::from_iter(plentiful.iter().map(|&gene| table.column(gene))), &rough);
    let least_level = noise_gap(&depths) / MAX_NOISE_GAP;
    let mut kinds = vec![Kind::Clinical; table.n_features()];
    genes.iter().for_each(|&gene| kinds[gene] = Kind::Gene);
    table.par_columns_mut().zip(&mut kinds).filter(|(_, kind)| **kind == Kind::Gene).for_each(
        |(column, kind)| {
            if level_where_seen(column) < least_level {
                *kind = Kind::Faint;
            }
            vectorized!(_ => column.iter_mut().zip(&depths).for_each(|(count, depth)| *count /= depth));
        },
    );
    let n_faint = kinds.iter().filter(|&&kind| kind == Kind::Faint).count();
    table.record_counts(Counts { kinds, plentiful });
    n_faint
}

/// The genes whose least count, for its depth, is highest.
fn plentiful(table: &Table, genes: &[usize], depths: &[f64]) -> Vec<usize> {
    let level = |&gene: &usize| {
        let sound = table.column(gene).iter().zip(depths).filter(|&(_, &depth)| depth > FAILED_DEPTH);
        let levels = sound.map(|(count, depth)| count.max(0.0) / depth);
        (levels.fold((f64::INFINITY, 0.0), |(least, sum), level| (level.min(least), sum + level)), gene)
    };
    let mut levels: Vec<_> = genes.par_iter().map(level).collect();
    let with_plenty = levels.iter().filter(|((least, _), _)| *least >= PLENTY).count();
    let count =
        with_plenty.max((MIN_PLENTIFUL_SHARE * genes.len() as f64).ceil() as usize).min(MAX_PLENTIFUL);
    levels.select_nth_unstable_by(count - 1, |(a, _), (b, _)| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
    let mut best = Vec::from_iter(levels[..count].iter().map(|&(_, gene)| gene));
    best.sort_unstable();
    best
}

/// Each sample's median count relative to the gene's mean, which genes that the outcome moves cannot shift
/// (Anders and Huber 2010). A sample that is too empty to have one keeps its `rough` depth.
fn median_ratios(columns: &[&[f64]], rough: &[f64]) -> Vec<f64> {
    let rough_total: f64 = rough.iter().sum();
    let mean = |column: &&[f64]| column.iter().map(|count| count.max(0.0)).sum::<f64>() / rough_total;
    let means = Vec::from_iter(columns.iter().map(mean));
    let depth = |(row, &rough): (usize, &f64)| {
        let ratios = columns.iter().zip(&means).map(|(column, mean)| column[row] / mean);
        quantile(ratios, 0.5).filter(|&median| median > 0.0).unwrap_or(rough)
    };
    rough.par_iter().enumerate().map(depth).collect()
}

/// By how much the counting noise of a gene with a mean of 1 differs between shallow and deep samples.
fn noise_gap(depths: &[f64]) -> f64 {
    let noises = || depths.iter().map(|depth| depth.max(FAILED_DEPTH).recip());
    let mean = noises().sum::<f64>() / depths.len() as f64;
    2.0 * noises().map(|noise| (noise - mean).abs()).sum::<f64>() / depths.len() as f64
}

/// The mean count of the samples that hold the gene's reads. It is high for a gene that is off in most samples and
/// clearly on in the rest.
fn level_where_seen(column: &[f64]) -> f64 {
    let counts = column.iter().map(|count| count.max(0.0));
    let (sum, squares) =
        counts.fold((0.0, 0.0), |(sum, squares), count| (sum + count, squares + count * count));
    (squares / sum - 1.0).max(0.0)
}

/// The value with this share of the finite `values` below it.
fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values = Vec::from_iter(values.filter(|value| value.is_finite()));
    (!values.is_empty()).then(|| fs_core::numeric::quantile(&mut values, share))
}
