//! A ranking that sees what a linear model cannot: thresholds, U shapes and interactions.
//!
//! It is a forest's importance. A forest stumbles on a pair with no marginal effect only by luck, so every
//! pair is tested first, and the products of those that pass are offered to it as further columns.

use fs_core::{Seed, vectorized};
use fs_data::{Matrix, Samples};
use fs_models::Model;

use super::algebra::{AT_ONCE, combine_each, squared};
use super::design::Design;
use super::forward::Forward;
use crate::error::Result;

/// The most products offered to the forest.
const MAX_PAIRS: usize = 8;
/// The test of all pairs is skipped if it would take more multiplications than this.
const MAX_WORK: usize = 2_000_000_000;
/// Roughly how often a table with no interaction has a pair that passes.
const FALSE_ALARMS: f32 = 0.2;

/// Every feature of `design`, best first, with ties to the earlier.
pub fn rank(design: &Design, linear: &Forward<'_>, forest: &dyn Model, seed: Seed) -> Result<Vec<usize>> {
    let pairs = interacting_pairs(design, linear);
    let fitted = forest.fit(&with_products(design, &pairs), seed)?;
    let mut importances = fitted.importances().unwrap_or_default();
    importances.resize(design.n_columns() + pairs.len(), 0.0);
    for (index, pair) in pairs.iter().enumerate() {
        let of_product = importances[design.n_columns() + index];
        pair.iter().for_each(|&column| importances[column] += of_product);
    }
    let totals: Vec<f64> = design.features().map(|columns| importances[columns].iter().sum()).collect();
    let mut ranking = Vec::from_iter(0..totals.len());
    ranking.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
    Ok(ranking)
}

/// Pairs of columns whose product follows what a `linear` fit leaves, strongest first. The statistic is a squared
/// sum over its terms' sum of squares, which heavy tails cannot inflate.
fn interacting_pairs(design: &Design, linear: &Forward<'_>) -> Vec<[usize; 2]> {
    let tests = design.n_columns().pow(2) * design.targets.len();
    if tests.saturating_mul(design.n_rows()) > MAX_WORK {
        return Vec::new();
    }
    let threshold = 2.0 * libm::logf(tests as f32 / 2.0 / FALSE_ALARMS);
    let (squares, residuals) = (squared(&design.profiles), linear.residuals());
    // Each column, and the first after its own feature.
    let firsts = design.features().flat_map(|own| own.clone().map(move |column| (column, own.end)));
    let mut passed = Vec::new();
    for group in Vec::from_iter(firsts).chunks(AT_ONCE) {
        let columns = Vec::from_iter(group.iter().map(|&(first, _)| design.column(first)));
        let statistics = pair_statistics(design, &squares, &residuals, &columns, group[0].1);
        for (&(first, later), statistics) in group.iter().zip(statistics) {
            let partners = (later..design.n_columns()).filter(|&second| statistics[second] > threshold);
            passed.extend(partners.map(|second| (statistics[second], [first, second])));
        }
    }
    passed.sort_by(|a, b| b.0.total_cmp(&a.0));
    passed.into_iter().take(MAX_PAIRS).map(|(_, pair)| pair).collect()
}

/// For each of `columns`, its greatest statistic with every column of the design from `later` on.
fn pair_statistics(
    design: &Design,
    squares: &Matrix,
    residuals: &[Vec<f32>],
    columns: &[Vec<f32>],
    later: usize,
) -> Vec<Vec<f32>> {
    let mut statistics = vec![vec![0.0_f32; design.n_columns()]; columns.len()];
    for residual in residuals {
        let terms_of = |column: &Vec<f32>| {
            let factors = column.iter().zip(residual).zip(&design.root_shares);
            Vec::from_iter(factors.map(|((value, residual), root)| value * residual / root))
        };
        let mut terms = Vec::from_iter(columns.iter().map(terms_of));
        let sums = combine_each(&design.profiles, &terms, later);
        terms.iter_mut().flatten().for_each(|term| *term *= *term);
        let variances = combine_each(squares, &terms, later);
        vectorized!(_ => for ((statistics, sums), variances) in statistics.iter_mut().zip(&sums).zip(&variances) {
            for ((best, sum), variance) in statistics.iter_mut().zip(sums).zip(variances) {
                *best = best.max(sum * sum / variance.max(f32::MIN_POSITIVE));
            }
        });
    }
    statistics
}

/// The columns, and after them the product of each pair's centred values.
fn with_products(design: &Design, pairs: &[[usize; 2]]) -> Samples {
    let (samples, n_columns) = (&design.samples, design.n_columns());
    let mut matrix = Matrix::zeros(design.n_rows(), n_columns + pairs.len());
    matrix.padded_mut()[..samples.matrix().padded().len()].copy_from_slice(samples.matrix().padded());
    for (product, &[first, second]) in matrix.columns_mut().skip(n_columns).zip(pairs) {
        let (first, second) = (design.column(first), design.column(second));
        for (row, root) in design.root_shares.iter().enumerate() {
            product[row] = (first[row] / root) * (second[row] / root);
        }
    }
    Samples::new(matrix, samples.labels().to_vec(), samples.n_classes())
}
