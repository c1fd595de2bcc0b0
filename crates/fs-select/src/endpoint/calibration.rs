//! Making probabilities mean what they say, without changing which class is predicted.

use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Assessment;

/// Voting models report exact zeros, which need a high floor; others need next to none.
const FLOORS: [f64; 4] = [1e-30, 1e-6, 1e-2, 1e-1];
const POWER_RANGE: (f64, f64) = (1e-3, 20.0);
const NEWTON_STEPS: usize = 30;

/// `p ∝ prior × (evidence + floor)^power`: temperature scaling (Guo et al. 2017) with a floor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// For each class.
    pub prior: Vec<f64>,
    /// Keeps a class with no evidence possible.
    pub floor: f64,
    /// Below 1, it makes the model less sure.
    pub power: f64,
}

impl Calibration {
    /// Minimises the log loss of out-of-fold `evidence`. As in Platt (1999) the targets stop short of
    /// certainty, by how many `patients` each class has, so that a perfect record on few proves little.
    fn fit(evidence: ArrayView2<'_, f32>, truth: &[usize], prior: &[f64], patients: &[usize]) -> Self {
        let doubts: Vec<f64> = patients.iter().map(|&count| 1.0 / (count as f64 + 2.0)).collect();
        let fits = FLOORS.into_par_iter().map(|floor| {
            let logs = evidence.mapv(|value| libm::log(f64::from(value) + floor));
            let (mut power, mut loss, (mut low, mut high)) = (1.0, 0.0, POWER_RANGE);
            for _ in 0..NEWTON_STEPS {
                let (slope, curvature);
                (loss, slope, curvature) = log_loss(logs.view(), truth, (prior, &doubts), power);
                *(if slope > 0.0 { &mut high } else { &mut low }) = power;
                let step = slope / curvature;
                if step.is_nan() || step.abs() < 1e-3 * power || high < 1.01 * low {
                    break;
                }
                // The loss is convex, so the bracket catches a step that overshoots.
                power =
                    if (low..high).contains(&(power - step)) { power - step } else { (low * high).sqrt() };
            }
            (loss, Self { prior: prior.to_vec(), floor, power })
        });
        fits.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are floors").1
    }

    pub(crate) fn n_classes(&self) -> usize {
        self.prior.len()
    }

    /// Calibrated probabilities, rows by classes.
    pub fn apply(&self, evidence: ArrayView2<'_, f32>) -> Array2<f64> {
        let mut probabilities = evidence.mapv(|value| libm::pow(f64::from(value) + self.floor, self.power));
        for mut row in probabilities.rows_mut() {
            row.iter_mut().zip(&self.prior).for_each(|(value, prior)| *value *= prior);
            row /= row.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        }
        probabilities
    }
}

/// The loss at this power, with its first and second derivative.
fn log_loss(
    logs: ArrayView2<'_, f64>,
    truth: &[usize],
    (prior, doubts): (&[f64], &[f64]),
    power: f64,
) -> (f64, f64, f64) {
    let (mut loss, mut slope, mut curvature) = (0.0, 0.0, 0.0);
    for (row, &label) in logs.rows().into_iter().zip(truth) {
        let (mut total, mut first, mut second) = (f64::MIN_POSITIVE, 0.0, 0.0);
        for (&log, prior) in row.iter().zip(prior) {
            let weight = prior * libm::exp(power * log);
            (total, first, second) = (total + weight, first + weight * log, second + weight * log * log);
        }
        let others = (row.iter().sum::<f64>() - row[label]) / (row.len() - 1) as f64;
        let target = row[label] + doubts[label] * (others - row[label]);
        loss += libm::log(total) - power * target;
        slope += first / total - target;
        curvature += second / total - (first / total) * (first / total);
    }
    (loss, slope, curvature)
}

impl Assessment {
    /// The calibration of all out-of-fold evidence, for a model whose evidence leaves out `prior`.
    pub(crate) fn calibration(&self, prior: &[f64]) -> Calibration {
        Calibration::fit(self.evidence().view(), &self.truth(), prior, &self.patients())
    }

    /// The probabilities of the held-out rows, each calibrated on other patients alone.
    pub(crate) fn cross_calibrated(&self, prior: &[f64]) -> Array2<f64> {
        let (evidence, truth, patients) = (self.evidence(), self.truth(), self.patients());
        let mut probabilities = Array2::zeros(evidence.raw_dim());
        for (own, others) in self.calibration_blocks() {
            let known: Vec<usize> = others.iter().map(|&at| truth[at]).collect();
            let calibration =
                Calibration::fit(evidence.select(Axis(0), &others).view(), &known, prior, &patients);
            let calibrated = calibration.apply(evidence.select(Axis(0), &own).view());
            own.iter().zip(calibrated.rows()).for_each(|(&at, row)| probabilities.row_mut(at).assign(&row));
        }
        probabilities
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn overconfident_evidence_is_brought_down_to_its_hit_rate() {
        // The model always claims 99.9%, and is right four times in five.
        let evidence =
            Array2::from_shape_fn((1000, 2), |(row, class)| if row % 2 == class { 0.999 } else { 0.001 });
        let truth: Vec<usize> = (0..1000).map(|row| if row < 800 { row % 2 } else { 1 - row % 2 }).collect();
        let calibration = Calibration::fit(evidence.view(), &truth, &[0.5, 0.5], &[500, 500]);
        assert_abs_diff_eq!(calibration.apply(evidence.view())[[0, 0]], 0.8, epsilon = 0.005);
    }

    #[test]
    fn useless_evidence_gives_the_prevalence() {
        let evidence =
            Array2::from_shape_fn((1000, 2), |(row, class)| if row % 2 == class { 0.9 } else { 0.1 });
        let truth: Vec<usize> = (0..1000).map(|row| usize::from(row < 100)).collect();
        let calibration = Calibration::fit(evidence.view(), &truth, &[0.9, 0.1], &[900, 100]);
        assert_abs_diff_eq!(calibration.apply(evidence.view())[[1, 1]], 0.1, epsilon = 0.005);
    }
}
