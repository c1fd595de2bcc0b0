//! The log-rank test (Mantel 1966).

use fs_data::Survival;
use ndarray::Array2;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ChiSquared, ContinuousCDF};

use crate::stats::Undefined;

/// A group whose variance the others explain to within this share adds no degree of freedom.
const DEPENDENT: f64 = 1e-9;

/// Whether groups of patients differ in survival.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogRank {
    /// The chi-squared statistic.
    pub statistic: f64,
    /// One less than the number of groups that had patients at risk at some event.
    pub degrees_of_freedom: usize,
    /// The p-value. It is too small for groups that a model fitted to the same outcomes has made, even in
    /// cross-validation: permute the outcomes instead.
    pub p_value: f64,
    /// The events in each group.
    pub observed: Vec<f64>,
    /// The events that each would have had if the groups did not differ.
    pub expected: Vec<f64>,
}

/// Compares the survival of `groups`, which are numbered from 0 and may be empty.
pub fn log_rank(patients: &Survival, groups: &[usize]) -> Result<LogRank, Undefined> {
    let Survival { time, event } = patients;
    if groups.len() != time.len() {
        return Err(Undefined::Unpaired);
    }
    let n_groups = groups.iter().max().map_or(0, |last| last + 1);
    let mut latest_first = Vec::from_iter(0..time.len());
    latest_first.sort_unstable_by(|&a, &b| time[b].total_cmp(&time[a]));
    let [mut at_risk, mut observed, mut expected] = [(); 3].map(|()| vec![0.0; n_groups]);
    let (mut covariance, mut total) = (Array2::<f64>::zeros((n_groups, n_groups)), 0.0);
    for tied in latest_first.chunk_by(|&a, &b| time[a] == time[b]) {
        let mut events = 0.0;
        for &row in tied {
            at_risk[groups[row]] += 1.0;
            observed[groups[row]] += f64::from(event[row]);
            events += f64::from(event[row]);
        }
        total += tied.len() as f64;
        expected.iter_mut().zip(&at_risk).for_each(|(sum, at_risk)| *sum += events * at_risk / total);
        // The events of each group at one time follow the hypergeometric distribution.
        let spread = events * (total - events) / (total * total * (total - 1.0).max(1.0));
        for ((a, b), entry) in covariance.indexed_iter_mut() {
            *entry += spread * at_risk[a] * (if a == b { total } else { 0.0 } - at_risk[b]);
        }
    }
    let excess = observed.iter().zip(&expected).map(|(observed, expected)| observed - expected).collect();
    let (statistic, degrees_of_freedom) = standardised_square(excess, covariance);
    let distribution = ChiSquared::new(degrees_of_freedom as f64).map_err(|_| Undefined::TooFew)?;
    Ok(LogRank { statistic, degrees_of_freedom, p_value: distribution.sf(statistic), observed, expected })
}

/// `excessᵀ covariance⁻ excess` and the rank of `covariance`, by eliminating one group at a time.
fn standardised_square(mut excess: Vec<f64>, mut covariance: Array2<f64>) -> (f64, usize) {
    let (variances, mut statistic, mut rank) = (covariance.diag().to_vec(), 0.0, 0);
    for (group, variance) in variances.into_iter().enumerate() {
        let pivot_row = covariance.row(group).to_owned();
        if pivot_row[group] <= DEPENDENT * variance {
            continue;
        }
        (statistic, rank) = (statistic + excess[group] * excess[group] / pivot_row[group], rank + 1);
        for later in group + 1..excess.len() {
            let factor = pivot_row[later] / pivot_row[group];
            excess[later] -= factor * excess[group];
            covariance.row_mut(later).scaled_add(-factor, &pivot_row);
        }
    }
    (statistic, rank)
}
