//! Reference genes: a few steady genes that measure a sample's depth, so that a panel needs no others.

use std::sync::Arc;

use fs_core::wording::{listed, quoted};
use serde::{Deserialize, Serialize};

use super::{Counts, quantile};
use crate::{DataError, DataErrorKind, Table, View};

/// The most reference genes that a panel needs.
const MAX_GENES: usize = 5;
/// They are chosen on at most about this many training rows.
const MAX_ROWS: usize = 300;
/// Stands for a count of zero under a logarithm, relative to the sample's mean count.
const NEARLY_NONE: f64 = 1e-6;

/// The reference genes of a panel of counts. A sample's depth is the mean of their counts, each over its usual
/// level, so multiplying the sample changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Reference {
    /// Each gene with its usual level.
    pub genes: Vec<(String, u64)>,
    /// The features of the panel that are counts.
    pub divided: Vec<String>,
}

/// Reference genes of one table, and what they make of each of its rows.
#[derive(Debug)]
pub(crate) struct Referenced {
    /// Each gene's place in the table, with its usual level.
    pub genes: Vec<(usize, u64)>,
    pub depths: Vec<f64>,
}

impl Referenced {
    /// Chooses the plentiful genes that follow the others most closely in the rows of `train`.
    pub fn choose(table: &Table, counts: &Counts, train: &[usize]) -> Arc<Self> {
        let rows = Vec::from_iter(train.iter().copied().step_by(train.len().div_ceil(MAX_ROWS).max(1)));
        let profile = |&row: &usize| {
            let counts = || counts.plentiful.iter().map(move |&gene| table.column(gene)[row].max(0.0));
            let mean = counts().sum::<f64>() / counts().len() as f64;
            let logs = counts().map(|count| f64::from(libm::logf((count / mean).max(NEARLY_NONE) as f32)));
            (mean > 0.0).then(|| Vec::from_iter(logs))
        };
        let unsteadiness = unsteadiness(rows.iter().filter_map(profile).collect(), counts.plentiful.len());
        let mut ranked = Vec::from_iter(unsteadiness.into_iter().zip(counts.plentiful.iter().copied()));
        let name = |gene: usize| &table.features()[gene].name;
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| name(a.1).cmp(name(b.1))));
        let with_level = |&(_, gene): &(f64, usize)| {
            let level = quantile(train.iter().map(|&row| table.column(gene)[row]), 0.5).unwrap_or(0.0);
            (gene, level.round().max(1.0) as u64)
        };
        let genes = Vec::from_iter(ranked.iter().take(MAX_GENES).map(with_level));
        // The table is at a common depth already, which serves a sample that has none of these genes.
        let depths = (0..table.n_samples()).map(|row| depth(table, &genes, row).unwrap_or(1.0)).collect();
        Arc::new(Self { genes, depths })
    }
}

/// For each gene, the squared differences of its logarithm from the gene's mean and the sample's median.
fn unsteadiness(mut profiles: Vec<Vec<f64>>, n_genes: usize) -> Vec<f64> {
    let centre_genes = |profiles: &mut [Vec<f64>]| {
        let mut means = vec![0.0; n_genes];
        for profile in &*profiles {
            means.iter_mut().zip(profile).for_each(|(mean, log)| *mean += log / profiles.len() as f64);
        }
        for profile in profiles {
            profile.iter_mut().zip(&means).for_each(|(log, mean)| *log -= mean);
        }
    };
    centre_genes(&mut profiles);
    for profile in &mut profiles {
        let median = quantile(profile.iter().copied(), 0.5).unwrap_or(0.0);
        profile.iter_mut().for_each(|log| *log -= median);
    }
    centre_genes(&mut profiles);
    let mut squares = vec![0.0; n_genes];
    for profile in &profiles {
        squares.iter_mut().zip(profile).for_each(|(sum, log)| *sum += log * log);
    }
    squares
}

/// `None` if the row has no count of any of the `genes`.
fn depth(table: &Table, genes: &[(usize, u64)], row: usize) -> Option<f64> {
    let ratios = genes.iter().map(|&(gene, level)| table.column(gene)[row] / level as f64);
    let (sum, count) = ratios
        .filter(|ratio| !ratio.is_nan())
        .fold((0.0, 0.0), |(sum, count), ratio| (sum + ratio, count + 1.0));
    (sum > 0.0).then_some(sum / count)
}

impl Reference {
    /// What a panel of these `features` of `train` needs, if any of them is a count.
    pub(crate) fn of(train: &View<'_>, referenced: &Referenced, counts: &[usize]) -> Option<Self> {
        let name = |feature: usize| train.features()[feature].name.clone();
        (!counts.is_empty()).then(|| Self {
            genes: referenced.genes.iter().map(|&(gene, level)| (name(gene), level)).collect(),
            divided: counts.iter().copied().map(name).collect(),
        })
    }

    /// The names of the reference genes.
    pub fn genes(&self) -> impl Iterator<Item = &str> {
        self.genes.iter().map(|(name, _)| name.as_str())
    }

    pub(super) fn divide(&self, new: &mut Table) -> Result<(), DataError> {
        let absent = listed(self.genes().filter(|name| new.position(name).is_none()));
        if !absent.is_empty() {
            return Err(DataErrorKind::Scale.because(format!(
                "the data lack reference genes, by which the panel measures each sample's depth: {absent}"
            )));
        }
        let genes =
            Vec::from_iter(self.genes.iter().filter_map(|(name, level)| Some((new.position(name)?, *level))));
        let depth_of = |row: usize| {
            depth(new, &genes, row).ok_or_else(|| {
                DataErrorKind::Scale.because(format!(
                    "sample {} has no counts of the reference genes {}, so its depth is unknown",
                    quoted(&new.sample_ids()[row]),
                    listed(self.genes())
                ))
            })
        };
        let depths = (0..new.n_samples()).map(depth_of).collect::<Result<Vec<_>, _>>()?;
        for gene in Vec::from_iter(self.divided.iter().filter_map(|name| new.position(name))) {
            new.column_mut(gene).iter_mut().zip(&depths).for_each(|(count, depth)| *count /= depth);
        }
        Ok(())
    }
}
