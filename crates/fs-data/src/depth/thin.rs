//! Thinning sparse counts: keeping each read by lot, so that every sample is left with about as many.

use fs_core::{Seed, Stream};
use ndarray_rand::rand_distr::Binomial;
use rand::Rng;
use rayon::prelude::*;

use super::quantile;
use crate::Table;

/// The common total is that of the shallowest samples: this quantile. Failed samples must not drag it down, so it
/// is at least this share of the lower quartile.
const SHALLOWEST: f64 = 0.02;
const SHARE_OF_QUARTILE: f64 = 0.25;
const ROWS_PER_TASK: usize = 1024;
/// Up to this many reads, a lot for each is quicker than one binomial draw.
const FEW_READS: u64 = 16;

pub fn common_total(table: &Table, genes: &[usize]) -> u64 {
    let samples = samples(table, genes);
    let totals = samples.iter().map(|sample| sample.total).filter(|&total| total > 0.0);
    let at = |share| quantile(totals.clone(), share).unwrap_or(0.0);
    at(SHALLOWEST).max(SHARE_OF_QUARTILE * at(0.25)).ceil() as u64
}

/// Thins the deeper samples to `total`, and scales up the others.
pub fn to_total(table: &mut Table, genes: &[usize], total: u64) {
    let samples = samples(table, genes);
    let mut seeds = vec![None; table.n_features()];
    genes.iter().for_each(|&gene| seeds[gene] = Some(seed_of(table, gene)));
    table.par_columns_mut().zip(seeds).for_each(|(column, seed)| {
        let Some(seed) = seed else { return };
        for (count, sample) in column.iter_mut().zip(&samples).filter(|(count, _)| **count > 0.0) {
            let share = total as f64 / sample.total;
            let lots = || Seed(seed.0 ^ sample.fingerprint).stream();
            *count = if share < 1.0 { kept(*count, share, &mut lots()) } else { *count * share };
        }
    });
}

/// The reads of `count` that win their lot. The fraction of an estimated count is a read with a smaller chance.
fn kept(count: f64, share: f64, stream: &mut Stream) -> f64 {
    let reads = count as u64;
    let whole = match reads {
        ..=FEW_READS => (0..reads).filter(|_| stream.random_bool(share)).count() as u64,
        _ => stream.sample(Binomial::new(reads, share).expect("the share is a probability")),
    };
    whole as f64 + f64::from(stream.random_bool(share * (count - reads as f64)))
}

#[derive(Clone, Default)]
struct Sample {
    total: f64,
    /// Seeds the lots. It follows from the counts, so a sample is thinned alike in any file, in any order.
    fingerprint: u64,
}

fn samples(table: &Table, genes: &[usize]) -> Vec<Sample> {
    let mut samples = vec![Sample::default(); table.n_samples()];
    let factors = Vec::from_iter(genes.iter().map(|&gene| seed_of(table, gene).0));
    samples.par_chunks_mut(ROWS_PER_TASK).enumerate().for_each(|(task, samples)| {
        fs_core::vectorized!(_ => for (&gene, factor) in genes.iter().zip(&factors) {
            for (sample, count) in samples.iter_mut().zip(&table.column(gene)[task * ROWS_PER_TASK..]) {
                sample.total += count.max(0.0);
                sample.fingerprint = sample.fingerprint.wrapping_add(factor.wrapping_mul(count.ceil() as u64));
            }
        });
    });
    samples
}

fn seed_of(table: &Table, gene: usize) -> Seed {
    Seed(0).named(&table.features()[gene].name)
}
