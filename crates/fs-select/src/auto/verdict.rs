//! Choosing a size and an approach from their inner predictions.

use ndarray::ArrayView1;

use super::algebra::order_statistic;
use crate::Assessment;

/// The width of the step in [`smooth_errors`], as a share of the typical margin. It is narrower between
/// classifiers, whose margins differ in shape, than between the sizes of one.
const SOFTNESS_FOR_SIZES: f64 = 0.2;
const SOFTNESS_FOR_APPROACHES: f64 = 0.1;
/// A panel may lose this much to the best size.
const TOLERANCE: f64 = 0.005;
/// It may lose this much to the largest size, even allowing one standard error for luck. So when the patients
/// are too few to show that features can be spared, they are kept.
const NON_INFERIORITY: f64 = 0.01;
/// By how many standard errors an approach must lead to displace the favourite. On wide tables the inner folds
/// are noisier, and the favourite is more often right.
const LEAD_IF_WIDE: f64 = 1.5;
const LEAD_IF_NARROW: f64 = 0.5;
/// By how many standard errors a panel beyond the usual sizes must lead.
const LEAD_TO_GROW: f64 = 0.5;
/// An approach is judged by the mean over this many sizes from its chosen one, since one alone may be lucky.
const SIZES_AVERAGED: usize = 4;
/// Keeps the margins of very confident predictions finite.
const LEAST_PROBABILITY: f32 = 1e-3;

/// Weighs inner predictions, which all concern the same rows.
pub struct Referee {
    /// Each held-out row's weight; they add up to 1.
    shares: Vec<f64>,
    /// Each one's patient. Further samples of one patient are not independent evidence.
    patients: Vec<usize>,
    is_wide: bool,
}

impl Referee {
    /// For trials like this one. If `is_balanced`, every class counts the same.
    pub fn new(trial: &Assessment, is_balanced: bool, is_wide: bool) -> Self {
        let weights = trial.means_by_row(trial.fitting_weights(is_balanced).into_iter());
        let total: f64 = weights.clone().map(|(_, weight)| weight).sum();
        let (shares, patients) = weights.map(|(row, weight)| (weight / total, trial.patient(row))).unzip();
        Self { shares, patients, is_wide }
    }

    /// The place of the winner in `trials`, which are approaches by sizes, with the favourite first.
    pub fn winner(&self, trials: &[Vec<Assessment>]) -> (usize, usize) {
        let standard_errors = if self.is_wide { LEAD_IF_WIDE } else { LEAD_IF_NARROW };
        let finalists = trials.iter().enumerate().map(|(approach, by_size)| {
            let size = self.smallest_good_size(by_size);
            let neighbours = &by_size[size..by_size.len().min(size + SIZES_AVERAGED)];
            ((approach, size), self.mean_errors(neighbours))
        });
        let winner = finalists.reduce(|holder, challenger| {
            if self.cautious_excess(&challenger.1, &holder.1, standard_errors) < 0.0 {
                challenger
            } else {
                holder
            }
        });
        winner.map_or((0, 0), |(place, _)| place)
    }

    /// The place of the best of these ascending sizes, where a larger one must earn its place.
    pub fn clearly_best(&self, by_size: &[Assessment]) -> usize {
        let errors = by_size.iter().map(|trial| smooth_errors(trial, SOFTNESS_FOR_SIZES)).enumerate();
        let best = errors.reduce(|holder, larger| {
            if self.cautious_excess(&larger.1, &holder.1, LEAD_TO_GROW) < -TOLERANCE {
                larger
            } else {
                holder
            }
        });
        best.map_or(0, |(place, _)| place)
    }

    fn smallest_good_size(&self, by_size: &[Assessment]) -> usize {
        let errors: Vec<_> = by_size.iter().map(|trial| smooth_errors(trial, SOFTNESS_FOR_SIZES)).collect();
        let largest = errors.len() - 1;
        let least = errors.iter().map(|errors| self.mean(errors)).fold(f64::INFINITY, f64::min);
        let is_near_best = |&size: &usize| self.mean(&errors[size]) <= least + TOLERANCE;
        let is_safe =
            |&size: &usize| self.cautious_excess(&errors[size], &errors[largest], 1.0) <= NON_INFERIORITY;
        // A small panel that passes while a larger one fails may be lucky. Only among genes, where a short
        // panel is the point, is that worth the risk.
        let last_failure = (0..largest).rfind(|size| !is_safe(size)).filter(|_| !self.is_wide);
        let safe = (last_failure.map_or(0, |size| size + 1)..=largest).filter(is_safe);
        safe.clone().find(is_near_best).or(safe.min()).unwrap_or(largest)
    }

    /// Each row's error, averaged over `trials`.
    fn mean_errors(&self, trials: &[Assessment]) -> Vec<f64> {
        let mut means = vec![0.0; self.shares.len()];
        for errors in trials.iter().map(|trial| smooth_errors(trial, SOFTNESS_FOR_APPROACHES)) {
            means.iter_mut().zip(errors).for_each(|(mean, error)| *mean += error / trials.len() as f64);
        }
        means
    }

    fn mean(&self, errors: &[f64]) -> f64 {
        errors.iter().zip(&self.shares).map(|(error, share)| error * share).sum()
    }

    /// By how much `errors` exceed `others`, plus so many standard errors of that paired difference.
    fn cautious_excess(&self, errors: &[f64], others: &[f64], standard_errors: f64) -> f64 {
        let excess = self.mean(errors) - self.mean(others);
        let mut by_patient = vec![0.0; self.patients.iter().max().map_or(0, |last| last + 1)];
        for (index, &patient) in self.patients.iter().enumerate() {
            by_patient[patient] += (errors[index] - others[index] - excess) * self.shares[index];
        }
        let variance: f64 = by_patient.iter().map(|deviation| deviation * deviation).sum();
        excess + standard_errors * variance.sqrt()
    }
}

/// For each held-out row, from 0 for clearly right to 1 for clearly wrong. Near misses and narrow escapes count
/// as part errors, which among a few dozen patients is far less noisy than counting mistakes.
///
/// The error is what a sharpened softmax gives the wrong classes, so a guess among many classes earns no more
/// than chance. It is as soft as `softness` times the typical log odds of the true class against the best other,
/// so that a classifier gains nothing by being sure of itself.
fn smooth_errors(trial: &Assessment, softness: f64) -> Vec<f64> {
    let (logs, truth) = ((trial.evidence() + LEAST_PROBABILITY).mapv_into(libm::logf), trial.truth());
    let rows = || logs.rows().into_iter().zip(&truth).map(|(row, &truth)| log_odds_against(row, truth));
    let margins = rows().map(|against| f64::from(against.fold(f32::MIN, f32::max).abs()));
    let width = ((softness * order_statistic(margins, 0.5)) as f32).max(f32::MIN_POSITIVE);
    let odds_against = rows().map(|against| against.map(|log| libm::expf(log / width)).sum::<f32>());
    let errors = odds_against.map(|odds| 1.0 - 1.0 / (1.0 + f64::from(odds)));
    trial.means_by_row(errors).map(|(_, error)| error).collect()
}

/// The log odds of each other class against the true one.
fn log_odds_against(logs: ArrayView1<'_, f32>, truth: usize) -> impl Iterator<Item = f32> {
    (0..logs.len()).filter(move |&class| class != truth).map(move |class| logs[class] - logs[truth])
}
