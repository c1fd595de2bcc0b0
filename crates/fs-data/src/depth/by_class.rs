//! When version 1 experiment files divide counts by their totals. This is the one rule here that reads labels.

use super::{noise, probes};
use crate::Table;

const MIN_GENES: usize = 200;
const MIN_WHOLE_SHARE: f64 = 0.95;
const MIN_T: f64 = 2.5;
const MIN_RATIO: f64 = 1.1;

/// Whether `genes` are many whole counts whose depth differs, sizeably and significantly, between some class and
/// the rest.
pub(crate) fn follows_classes(table: &Table, genes: &[usize], labels: &[usize]) -> bool {
    let columns = probes(table, genes);
    if genes.len() < MIN_GENES || noise::whole_share(&columns) < MIN_WHOLE_SHARE {
        return false;
    }
    let (n, logs) =
        (labels.len() as f64, Vec::from_iter(noise::rough_depths(&columns).into_iter().map(libm::log)));
    let mean = logs.iter().sum::<f64>() / n;
    let squares: f64 = logs.iter().map(|log| (log - mean).powi(2)).sum();
    let differs = |class: usize| {
        let own = || logs.iter().zip(labels).filter(|&(_, &label)| label == class);
        let size = own().count() as f64;
        let weight = size * (n - size) / n;
        let difference = own().map(|(log, _)| log - mean).sum::<f64>() / weight;
        let between = weight * difference.powi(2);
        between * (n - 2.0) > MIN_T.powi(2) * (squares - between) && libm::exp(difference.abs()) >= MIN_RATIO
    };
    labels.iter().max().is_some_and(|&last| (0..=last).any(differs))
}
