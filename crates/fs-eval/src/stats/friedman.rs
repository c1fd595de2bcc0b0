//! Friedman's test and Nemenyi's critical difference, for comparing methods over data sets.
//!
//! Demšar (2006), Journal of Machine Learning Research 7, 1-30.

use std::f64::consts::SQRT_2;

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::noise::Rounded;
use super::ranks::MidRanks;
use super::{Better, Undefined, normal};

/// The outcome of Friedman's test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Friedman {
    /// The chi-squared statistic, corrected for ties.
    pub statistic: f64,
    /// The chance of so large a statistic if all methods are alike.
    pub p_value: f64,
    /// Each method's mean rank; 1 is best.
    pub mean_ranks: Vec<f64>,
    /// The number of data sets.
    pub n_sets: usize,
}

impl Friedman {
    /// The methods by mean rank, best first; ties keep their order.
    pub fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.mean_ranks.len()).collect();
        order.sort_by(|&a, &b| self.mean_ranks[a].total_cmp(&self.mean_ranks[b]));
        order
    }

    /// Kendall's W: how far the data sets agree on the ranking, from 0 to 1.
    pub fn concordance(&self) -> f64 {
        self.statistic / (self.n_sets as f64 * (self.mean_ranks.len() as f64 - 1.0))
    }

    /// Nemenyi's p-value for two methods, already adjusted for comparing all pairs.
    ///
    /// # Panics
    /// If either is not a method's index.
    pub fn nemenyi_p(&self, first: usize, second: usize) -> f64 {
        let n_methods = self.mean_ranks.len();
        let gap = (self.mean_ranks[first] - self.mean_ranks[second]).abs();
        range_exceeds(SQRT_2 * gap / rank_error(n_methods, self.n_sets), n_methods)
    }
}

/// Tests whether methods (columns) rank alike over independent data sets (rows).
pub fn friedman(scores: ArrayView2<'_, f64>, better: Better) -> Result<Friedman, Undefined> {
    if scores.nrows() < 2 || scores.ncols() < 2 {
        return Err(Undefined::TooFew);
    }
    let (sets, methods) = (scores.nrows() as f64, scores.ncols() as f64);
    let (mut rank_sums, mut ties) = (vec![0.0; scores.ncols()], 0.0);
    for row in scores.rows() {
        let ranks = MidRanks::new(&Rounded::each(row)?);
        rank_sums.iter_mut().zip(ranks.best_first(better)).for_each(|(sum, rank)| *sum += rank);
        ties += ranks.ties;
    }
    let untied = 1.0 - ties / (sets * methods * (methods * methods - 1.0));
    if untied <= 0.0 {
        return Err(Undefined::AllTied);
    }
    let expected = sets * (methods + 1.0) / 2.0;
    let squares: f64 = rank_sums.iter().map(|sum| (sum - expected) * (sum - expected)).sum();
    let statistic = 12.0 * squares / (sets * methods * (methods + 1.0)) / untied;
    Ok(Friedman {
        statistic,
        p_value: ChiSquared::new(methods - 1.0).map_err(|_| Undefined::TooFew)?.sf(statistic),
        mean_ranks: rank_sums.iter().map(|sum| sum / sets).collect(),
        n_sets: scores.nrows(),
    })
}

/// The gap in mean rank beyond which Nemenyi's test tells two methods apart at level `alpha`.
///
/// ```
/// // Demšar's worked example: four methods on 14 data sets.
/// let gap = fs_eval::stats::critical_difference(4, 14, 0.05)?;
/// assert!((gap - 1.25).abs() < 0.005);
/// # Ok::<(), fs_eval::stats::Undefined>(())
/// ```
pub fn critical_difference(n_methods: usize, n_sets: usize, alpha: f64) -> Result<f64, Undefined> {
    if n_methods < 2 || n_sets == 0 {
        return Err(Undefined::TooFew);
    }
    if !(0.0 < alpha && alpha < 1.0) {
        return Err(Undefined::OutOfRange);
    }
    let (mut low, mut high) = (0.0, 20.0);
    while high - low > 1e-10 {
        let middle = f64::midpoint(low, high);
        if range_exceeds(middle, n_methods) > alpha {
            low = middle;
        } else {
            high = middle;
        }
    }
    Ok(high / SQRT_2 * rank_error(n_methods, n_sets))
}

/// The standard error of the difference of two mean ranks.
fn rank_error(n_methods: usize, n_sets: usize) -> f64 {
    (n_methods as f64 * (n_methods as f64 + 1.0) / (6.0 * n_sets as f64)).sqrt()
}

/// The chance that the range of `count` standard normal values exceeds `range`.
///
/// It integrates over the largest value. The integrand is smooth and vanishes at both ends, so equal steps
/// converge very fast.
fn range_exceeds(range: f64, count: usize) -> f64 {
    const STEP: f64 = 0.05;
    let others = count as f64 - 1.0;
    let not_all_in_range = |largest: f64| {
        let (below, too_far) = (normal::cdf(largest), normal::cdf(largest - range));
        normal::density(largest) * (libm::pow(below, others) - libm::pow(below - too_far, others))
    };
    let integral: f64 = (-200..=200).map(|step| not_all_in_range(f64::from(step) * STEP)).sum();
    (count as f64 * integral * STEP).min(1.0)
}
