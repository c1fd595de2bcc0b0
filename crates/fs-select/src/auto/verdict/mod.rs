//! Choosing an approach, and its [size], from their inner predictions.

mod size;

use ndarray::ArrayView1;

use super::algebra::order_statistic;
use crate::Assessment;

/// The width of the step in [`smooth_errors`], as a share of the typical margin. It is narrower between
/// classifiers, whose margins differ in shape, than between the sizes of one.
const SOFTNESS_FOR_SIZES: f64 = 0.2;
const SOFTNESS_FOR_APPROACHES: f64 = 0.1;
/// The error that a panel must save to be worth making `e` times as large.
const PRICE_OF_SIZE: f64 = 0.005;
/// By how many standard errors an approach must lead to displace the favourite. On wide tables a smaller lead is
/// mostly luck, and following it predicts new patients worse.
const LEAD_IF_WIDE: f64 = 2.5;
const LEAD_IF_NARROW: f64 = 0.5;
/// By how many standard errors a panel beyond the usual sizes must lead.
const LEAD_TO_GROW: f64 = 1.0;
/// By how many standard errors a heat must trail, if it saw few of the rows, for the rest not to be run.
const LAG_TO_DROP: f64 = 1.0;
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
    /// Which rows those are, ascending.
    rows: Vec<usize>,
    is_balanced: bool,
    is_wide: bool,
    /// How many features mark the classes better than luck could.
    n_clear: usize,
}

/// The places of the chosen approach and size.
pub struct Verdict {
    pub approach: usize,
    pub size: usize,
    /// Whether any approach did best near its largest size.
    pub is_improving: bool,
}

impl Referee {
    /// For trials like this one. If `is_balanced`, every class counts the same.
    pub fn new(trial: &Assessment, is_balanced: bool, is_wide: bool, n_clear: usize) -> Self {
        let weights = trial.means_by_row(trial.fitting_weights(is_balanced).into_iter());
        let total: f64 = weights.clone().map(|(_, weight)| weight).sum();
        let rows = weights.clone().map(|(row, _)| row).collect();
        let (shares, patients) = weights.map(|(row, weight)| (weight / total, trial.patient(row))).unzip();
        Self { shares, patients, rows, is_balanced, is_wide, n_clear }
    }

    /// The winner among `trials`, which are approaches by ascending `sizes`, with the favourite first.
    pub fn winner(&self, trials: &[Vec<Assessment>], sizes: &[usize]) -> Verdict {
        let mut is_improving = false;
        let finalists = trials.iter().enumerate().map(|(approach, by_size)| {
            let (size, is_near_largest) = size::choose(self, by_size, sizes);
            is_improving |= is_near_largest;
            let neighbours = &by_size[size..by_size.len().min(size + SIZES_AVERAGED)];
            ((approach, size), self.mean_errors(neighbours, SOFTNESS_FOR_APPROACHES))
        });
        let lead = if self.is_wide { LEAD_IF_WIDE } else { LEAD_IF_NARROW };
        let winner = finalists.reduce(|holder, challenger| {
            if self.cautious_excess(&challenger.1, &holder.1, lead) < 0.0 { challenger } else { holder }
        });
        let (approach, size) = winner.map_or((0, 0), |(places, _)| places);
        Verdict { approach, size, is_improving }
    }

    /// Whether a `heat`, which predicted only some of the rows, does so badly that it would not catch the `holder`.
    pub fn is_behind(&self, heat: &Assessment, holder: &Assessment) -> bool {
        let own = Self::new(heat, self.is_balanced, self.is_wide, self.n_clear);
        let of_holder = self.rows.iter().zip(smooth_errors(holder, SOFTNESS_FOR_APPROACHES));
        let of_holder = Vec::from_iter(
            of_holder.filter_map(|(row, error)| own.rows.binary_search(row).is_ok().then_some(error)),
        );
        let unseen = 1.0 - own.rows.len() as f64 / self.rows.len() as f64;
        let errors = smooth_errors(heat, SOFTNESS_FOR_APPROACHES);
        own.cautious_excess(&errors, &of_holder, -LAG_TO_DROP * unseen.sqrt()) > 0.0
    }

    /// The place of the best of these ascending sizes, where a larger one must earn its place.
    pub fn clearly_best<'a>(&self, by_size: impl Iterator<Item = &'a Assessment>) -> usize {
        let errors = by_size.map(|trial| smooth_errors(trial, SOFTNESS_FOR_SIZES)).enumerate();
        let best = errors.reduce(|holder, larger| {
            if self.cautious_excess(&larger.1, &holder.1, LEAD_TO_GROW) < -PRICE_OF_SIZE {
                larger
            } else {
                holder
            }
        });
        best.map_or(0, |(place, _)| place)
    }

    /// Whether a panel that makes no error would be [clearly better](Self::clearly_best) than this one.
    pub fn can_be_beaten(&self, trial: &Assessment) -> bool {
        let errors = smooth_errors(trial, SOFTNESS_FOR_SIZES);
        self.cautious_excess(&vec![0.0; errors.len()], &errors, LEAD_TO_GROW) < -PRICE_OF_SIZE
    }

    /// Each row's error, averaged over `trials`.
    fn mean_errors(&self, trials: &[Assessment], softness: f64) -> Vec<f64> {
        let mut means = vec![0.0; self.shares.len()];
        for errors in trials.iter().map(|trial| smooth_errors(trial, softness)) {
            means.iter_mut().zip(errors).for_each(|(mean, error)| *mean += error / trials.len() as f64);
        }
        means
    }

    fn mean(&self, errors: &[f64]) -> f64 {
        errors.iter().zip(&self.shares).map(|(error, share)| error * share).sum()
    }

    /// By how much `errors` exceed `others`, plus so many standard errors of that paired difference.
    fn cautious_excess(&self, errors: &[f64], others: &[f64], standard_errors: f64) -> f64 {
        let differences = Vec::from_iter(errors.iter().zip(others).map(|(error, other)| error - other));
        self.mean(&differences) + standard_errors * self.standard_error(&differences)
    }

    fn standard_error(&self, errors: &[f64]) -> f64 {
        let mean = self.mean(errors);
        let mut by_patient = vec![0.0; self.patients.iter().max().map_or(0, |last| last + 1)];
        for ((&patient, error), share) in self.patients.iter().zip(errors).zip(&self.shares) {
            by_patient[patient] += (error - mean) * share;
        }
        by_patient.iter().map(|deviation| deviation * deviation).sum::<f64>().sqrt()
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
