//! Raw sequencing counts, in which a class that was sequenced deeper would pass for signal.

use super::error::Result;
use super::{Normalize, ReadOptions};
use crate::Table;
use fs_core::wording::listed;
use fs_formats::spelling::{is_in, words};

/// Words that head what is known of a patient, and no gene.
const COVARIATES: &str = "age sex gender male female bmi weight height stage grade smoker smoking batch rin";

/// Divides each sample by its total if the options or the data call for it, and gives a note on that.
pub(super) fn normalize(
    table: &mut Table,
    labels: &[usize],
    options: &ReadOptions,
) -> Result<Option<String>> {
    const DONE: &str =
        "divided each sample by its total, to counts per million, so new samples need the whole profile";
    let named: Vec<usize> = options.as_feature.iter().filter_map(|name| table.position(name)).collect();
    let is_open = |feature: &usize| !table.features()[*feature].is_category() && !named.contains(feature);
    let numbers: Vec<usize> = (0..table.n_features()).filter(is_open).collect();
    let depths = (options.normalize != Normalize::None && are_raw_counts(table, &numbers))
        .then(|| depths(table, &numbers));
    let mut note = match (options.normalize, &depths) {
        (Normalize::Cpm, _) => DONE.to_owned(),
        (_, None) => return Ok(None),
        (_, Some(depths)) => {
            let Some(ratio) = clear_ratio(depths, labels) else {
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
    };
    // Divided by the total, an age would come to measure the depth.
    let is_covariate = |&feature: &usize| {
        let column = table.column(feature);
        words(&table.features()[feature].name).iter().any(|word| is_in(COVARIATES, word))
            || depths.as_ref().is_some_and(|depths| !are_whole(column) || ignores_depth(column, depths))
    };
    let (covariates, genes): (Vec<usize>, Vec<usize>) = numbers.into_iter().partition(is_covariate);
    if !covariates.is_empty() {
        let names = listed(covariates.iter().map(|&feature| &table.features()[feature].name));
        note += &format!("; not taken for counts: {names}");
    }
    table.make_per_million(&genes)?;
    Ok(Some(note))
}

/// The columns of up to a few thousand genes, spread over the table.
fn probes<'a>(table: &'a Table, genes: &'a [usize]) -> impl Iterator<Item = &'a [f64]> {
    genes.iter().step_by((genes.len() / 2000).max(1)).map(|&gene| table.column(gene))
}

fn are_whole(column: &[f64]) -> bool {
    column.iter().all(|&value| value == f64::from(value as u32) || value.is_nan())
}

/// Whether there are many columns, nearly all of whole numbers, which reach from about zero to far above their
/// mean. Genotypes and pixels have no such tail, beside a few clinical columns, and array intensities have a floor
/// or negative values.
fn are_raw_counts(table: &Table, genes: &[usize]) -> bool {
    const LEAST_GENES: usize = 200;
    let (n_probes, whole) = (
        probes(table, genes).count(),
        Vec::from_iter(probes(table, genes).filter(|column| are_whole(column))),
    );
    if genes.len() < LEAST_GENES || 20 * whole.len() < 19 * n_probes {
        return false;
    }
    let (mut least, mut most, mut sum, mut n_values) = (f64::INFINITY, 0.0, 0.0, 0.0);
    for &value in whole.iter().copied().flatten().filter(|value| !value.is_nan()) {
        (least, most, sum, n_values) = (value.min(least), value.max(most), sum + value, n_values + 1.0);
    }
    let n_high = whole.iter().filter(|column| column.iter().any(|&value| value > 20.0)).count();
    least <= 5.0 && most > 255.0 && most > 20.0 * sum / n_values && 10 * n_high >= n_probes
}

/// Whether a column clearly fails to rise in proportion to the depth, as counts do.
fn ignores_depth(column: &[f64], depths: &[f64]) -> bool {
    const STANDARD_ERRORS: f64 = 4.0;
    let pairs = || depths.iter().copied().zip(column.iter().copied()).filter(|(_, value)| !value.is_nan());
    let mean = |term: &dyn Fn(f64, f64) -> f64| {
        pairs().map(|(depth, value)| term(depth, value)).sum::<f64>() / pairs().count() as f64
    };
    let (usual_depth, usual_value) = (mean(&|depth, _| depth), mean(&|_, value| value));
    let depth_variance = mean(&|depth, _| (depth / usual_depth - 1.0).powi(2));
    let variance = mean(&|_, value| (value / usual_value - 1.0).powi(2));
    // A count is at least as noisy as Poisson's, and has a slope of 1; one well below 0 is a gene that the classes move.
    let slope =
        mean(&|depth, value| (depth / usual_depth - 1.0) * (value / usual_value - 1.0)) / depth_variance;
    let error = (variance.max(usual_value.recip()) / depth_variance / pairs().count() as f64).sqrt();
    slope.abs() + STANDARD_ERRORS * error < 0.5
}

/// Each sample's depth, up to a factor. Counts are taken relative to their gene's mean, so that a strong gene
/// weighs no more than any other.
fn depths(table: &Table, genes: &[usize]) -> Vec<f64> {
    // Starting from 1 gives an empty sample a logarithm.
    let mut depths = vec![1.0; table.n_samples()];
    for column in probes(table, genes) {
        let counts = || column.iter().map(|count| count.max(0.0));
        let mean = counts().sum::<f64>() / column.len() as f64;
        if mean >= 1.0 {
            depths.iter_mut().zip(counts()).for_each(|(depth, count)| *depth += count / mean);
        }
    }
    depths
}

/// The largest ratio of depths between a class and the rest, of those that are both sizeable and significant.
fn clear_ratio(depths: &[f64], labels: &[usize]) -> Option<f64> {
    const LEAST_T: f64 = 2.5;
    const LEAST_RATIO: f64 = 1.1;
    let (n, log_depths) = (labels.len() as f64, Vec::from_iter(depths.iter().copied().map(libm::log)));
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
