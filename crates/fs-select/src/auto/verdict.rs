//! Choosing a size and an approach from their inner predictions.

use super::trust::quantile;
use crate::Assessment;

/// The width of the step in a [`SmoothError`], as a share of the typical margin.
const SOFTNESS: f64 = 0.2;
/// A smaller panel is preferred if its smooth error is no more than this above the best.
const TOLERANCE: f64 = 0.005;
/// Keeps the margins of very confident predictions finite, and comparable between classifiers.
const LEAST_PROBABILITY: f32 = 1e-3;

/// The places in `trials`, which are approaches by sizes, of the one to use.
pub fn winner(trials: &[Vec<Assessment>], is_balanced: bool) -> (usize, usize) {
    let shares = shares(&trials[0][0], is_balanced);
    let finalists = trials.iter().enumerate().map(|(approach, by_size)| {
        let size = smallest_good_size(by_size, &shares);
        (approach, size, SmoothError::new(&by_size[size], &shares, SOFTNESS))
    });
    let winner =
        finalists.reduce(
            |holder, challenger| {
                if challenger.2.clearly_below(&holder.2, 1.0) { challenger } else { holder }
            },
        );
    winner.map_or((0, 0), |(approach, size, _)| (approach, size))
}

/// The first that is about as good as the best.
fn smallest_good_size(by_size: &[Assessment], shares: &[f64]) -> usize {
    let errors: Vec<f64> =
        by_size.iter().map(|trial| SmoothError::new(trial, shares, SOFTNESS).mean()).collect();
    let least = errors.iter().copied().fold(f64::INFINITY, f64::min);
    errors.iter().position(|&error| error <= least + TOLERANCE).unwrap_or(0)
}

/// The weight of each held-out row.
fn shares(trial: &Assessment, is_balanced: bool) -> Vec<f64> {
    let (truth, confusion) = (trial.truth(), trial.confusion());
    let weight = |&label: &usize| if is_balanced { 1.0 / confusion.support(label) as f64 } else { 1.0 };
    let total: f64 = truth.iter().map(weight).sum();
    truth.iter().map(|label| weight(label) / total).collect()
}

/// An error rate that counts near misses and narrow escapes as part errors. Among a few dozen patients it is
/// far less noisy than the count of errors.
struct SmoothError<'a> {
    /// For each prediction, from 0 for clearly right to 1 for clearly wrong.
    errors: Vec<f64>,
    /// Each prediction's weight; they add up to 1.
    shares: &'a [f64],
}

impl<'a> SmoothError<'a> {
    /// A prediction's margin is the log odds of its true class against the best other. Its error is a logistic
    /// step in that margin, whose width is `softness` times the typical margin, so that a classifier gains
    /// nothing by being sure of itself.
    fn new(assessment: &Assessment, shares: &'a [f64], softness: f64) -> Self {
        let margin = |(row, truth): (ndarray::ArrayView1<'_, f32>, usize)| {
            let others = row.indexed_iter().filter(|&(class, _)| class != truth);
            let rival = others.fold(0.0, |best, (_, &probability)| probability.max(best));
            libm::log(f64::from((row[truth] + LEAST_PROBABILITY) / (rival + LEAST_PROBABILITY)))
        };
        let margins: Vec<f64> =
            assessment.evidence().rows().into_iter().zip(assessment.truth()).map(margin).collect();
        let width =
            (softness * quantile(margins.iter().map(|margin| margin.abs()), 0.5)).max(f64::MIN_POSITIVE);
        Self {
            errors: margins.iter().map(|margin| 1.0 / (1.0 + libm::exp(margin / width))).collect(),
            shares,
        }
    }

    fn mean(&self) -> f64 {
        self.errors.iter().zip(self.shares).map(|(error, share)| error * share).sum()
    }

    /// Whether this is lower than `other` by so many standard errors of their paired difference.
    fn clearly_below(&self, other: &Self, standard_errors: f64) -> bool {
        let gain = other.mean() - self.mean();
        let differences = other.errors.iter().zip(&self.errors).map(|(other, own)| other - own - gain);
        let variance: f64 =
            differences.zip(self.shares).map(|(difference, share)| (difference * share).powi(2)).sum();
        gain > standard_errors * variance.sqrt()
    }
}
