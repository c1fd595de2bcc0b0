//! Raw sequencing counts, in which a class that was sequenced deeper would pass for signal.

use super::error::Result;
use super::{Normalize, ReadOptions};
use crate::Table;

/// Divides each sample by its total if the options or the data call for it, and gives a note on that.
pub(super) fn normalize(
    table: &mut Table,
    labels: &[usize],
    options: &ReadOptions,
) -> Result<Option<String>> {
    const DONE: &str =
        "divided each sample by its total, to counts per million, so new samples need the whole profile";
    let covariates: Vec<usize> = options.as_feature.iter().filter_map(|name| table.position(name)).collect();
    let is_gene =
        |feature: &usize| !table.features()[*feature].is_category() && !covariates.contains(feature);
    let genes: Vec<usize> = (0..table.n_features()).filter(is_gene).collect();
    let note = match options.normalize {
        Normalize::Cpm => DONE.to_owned(),
        Normalize::Auto if are_raw_counts(table, &genes) => {
            let Some(ratio) = clear_ratio(&log_depths(table, &genes), labels) else {
                return Ok(Some(
                    "the values look like raw counts, and stay so; --normalize cpm divides each sample by its total"
                        .to_owned(),
                ));
            };
            format!(
                "the depth of these raw counts differs {ratio:.1}-fold between the classes: {DONE}; \
                 --normalize none keeps them raw"
            )
        }
        Normalize::Auto | Normalize::None => return Ok(None),
    };
    table.make_per_million(&genes)?;
    Ok(Some(note))
}

/// The columns of up to a few thousand genes, spread over the table.
fn probes<'a>(table: &'a Table, genes: &'a [usize]) -> impl Iterator<Item = &'a [f64]> {
    genes.iter().step_by((genes.len() / 2000).max(1)).map(|&gene| table.column(gene))
}

/// Whether there are many columns of whole numbers, which reach from about zero to far above their mean.
/// Genotypes and pixels have no such tail, and array intensities have a floor or negative values.
fn are_raw_counts(table: &Table, genes: &[usize]) -> bool {
    const LEAST_GENES: usize = 200;
    let are_whole =
        |column: &[f64]| column.iter().all(|&value| value == f64::from(value as u32) || value.is_nan());
    if genes.len() < LEAST_GENES || !probes(table, genes).all(are_whole) {
        return false;
    }
    let (mut least, mut most, mut sum, mut n_values) = (f64::INFINITY, 0.0, 0.0, 0.0);
    for &value in probes(table, genes).flatten().filter(|value| !value.is_nan()) {
        (least, most, sum, n_values) = (value.min(least), value.max(most), sum + value, n_values + 1.0);
    }
    least <= 5.0
        && most > 255.0
        && most > 20.0 * sum / n_values
        && genes.iter().all(|&gene| are_whole(table.column(gene)))
}

/// The logarithm of each sample's depth, up to a constant. Counts are taken relative to their gene's mean, so
/// that a strong gene weighs no more than any other.
fn log_depths(table: &Table, genes: &[usize]) -> Vec<f64> {
    // Starting from 1 gives an empty sample a logarithm.
    let mut depths = vec![1.0; table.n_samples()];
    for column in probes(table, genes) {
        let counts = || column.iter().map(|count| count.max(0.0));
        let mean = counts().sum::<f64>() / column.len() as f64;
        if mean >= 1.0 {
            depths.iter_mut().zip(counts()).for_each(|(depth, count)| *depth += count / mean);
        }
    }
    depths.into_iter().map(libm::log).collect()
}

/// The largest ratio of depths between a class and the rest, of those that are both sizeable and significant.
fn clear_ratio(log_depths: &[f64], labels: &[usize]) -> Option<f64> {
    const LEAST_T: f64 = 2.5;
    const LEAST_RATIO: f64 = 1.1;
    let n = labels.len() as f64;
    let mean = log_depths.iter().sum::<f64>() / n;
    let squares: f64 = log_depths.iter().map(|depth| (depth - mean).powi(2)).sum();
    let ratio = |class: usize| {
        let own = || log_depths.iter().zip(labels).filter(|&(_, &label)| label == class);
        let size = own().count() as f64;
        let weight = size * (n - size) / n;
        let difference = own().map(|(depth, _)| depth - mean).sum::<f64>() / weight;
        let between = weight * difference.powi(2);
        let is_significant = between * (n - 2.0) > LEAST_T.powi(2) * (squares - between);
        is_significant.then(|| libm::exp(difference.abs()))
    };
    (0..=*labels.iter().max()?).filter_map(ratio).filter(|&ratio| ratio >= LEAST_RATIO).reduce(f64::max)
}
