//! Counts of values in bins of equal width.

use serde::{Deserialize, Serialize};

use super::Undefined;
use super::describe::sorted;
use super::noise::noise_floor;

/// Counts in bins of equal width. A value on an edge belongs to the bin above it, or to the last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    /// The edges of the bins, ascending: one more than there are bins.
    pub edges: Vec<f64>,
    /// The number of values in each bin.
    pub counts: Vec<usize>,
}

impl Histogram {
    /// Bins that span the values. If those all tie, there is one narrow bin around them.
    pub fn of(values: &[f64], bins: usize) -> Result<Self, Undefined> {
        Ok(Self::of_each(&[values], bins)?.swap_remove(0))
    }

    /// A histogram of each sample, all on the same bins.
    pub fn of_each(samples: &[impl AsRef<[f64]>], bins: usize) -> Result<Vec<Self>, Undefined> {
        let pooled = sorted(&samples.iter().flat_map(AsRef::as_ref).copied().collect::<Vec<_>>())?;
        let (low, high, noise) = (pooled[0], pooled[pooled.len() - 1], noise_floor(&pooled)?);
        let edges = if high - low <= noise {
            let reach = if low == 0.0 { 0.5 } else { low.abs() / 20.0 };
            vec![low - reach, low + reach]
        } else {
            let bins = bins.max(1);
            (0..=bins).map(|edge| low + (high - low) * edge as f64 / bins as f64).collect()
        };
        let inner_edges = &edges[1..edges.len() - 1];
        let count = |values: &[f64]| {
            let mut counts = vec![0; edges.len() - 1];
            for value in values {
                counts[inner_edges.partition_point(|&edge| edge <= value + noise)] += 1;
            }
            Self { edges: edges.clone(), counts }
        };
        Ok(samples.iter().map(|sample| count(sample.as_ref())).collect())
    }
}
