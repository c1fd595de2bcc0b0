//! A held-out score with each patient's share in its error.

use fs_eval::Interval;

/// The normal quantile that leaves 2.5% in each tail.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;
/// Folds share training rows, so their errors are correlated, and the variance among patients is too small by
/// up to this factor. The interval of balanced accuracy makes the same allowance.
const CROSS_VALIDATION_INFLATION: f64 = 2.0;

/// The one score that leads a report.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Headline {
    /// Its name in a sentence.
    pub name: &'static str,
    /// The score.
    pub value: f64,
    /// Its 95% interval.
    pub interval: Interval,
    /// What guessing would score.
    pub chance: f64,
}

/// A score of held-out predictions.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// The score.
    pub value: f64,
    /// By how much each patient moves it, to first order. These add up to 0.
    influences: Vec<f64>,
    /// By how much the variance exceeds the sum of their squares.
    inflation: f64,
}

impl Estimate {
    /// A cross-validated `value`, and the patient and influence of each prediction behind it.
    pub(crate) fn new(value: f64, predictions: impl Iterator<Item = (usize, f64)>) -> Self {
        let mut influences = Vec::new();
        for (patient, influence) in predictions {
            influences.resize(influences.len().max(patient + 1), 0.0);
            influences[patient] += influence;
        }
        Self { value, influences, inflation: CROSS_VALIDATION_INFLATION }
    }

    /// The ratio of two sums, from the patient and the two terms of each prediction; `undefined` if the second
    /// sum is 0.
    pub(crate) fn ratio(
        parts: impl Iterator<Item = (usize, f64, f64)> + Clone,
        undefined: f64,
        is_cross_validated: bool,
    ) -> Self {
        let (above, below) =
            parts.clone().fold((0.0, 0.0), |sums, (_, above, below)| (sums.0 + above, sums.1 + below));
        let (value, per_unit) = if below > 0.0 { (above / below, below.recip()) } else { (undefined, 0.0) };
        let estimate = Self::new(
            value,
            parts.map(|(patient, above, below)| (patient, (above - value * below) * per_unit)),
        );
        if is_cross_validated { estimate } else { Self { inflation: 1.0, ..estimate } }
    }

    pub(crate) fn with_influences_times(mut self, factor: f64) -> Self {
        self.influences.iter_mut().for_each(|influence| *influence *= factor);
        self
    }

    /// One less this estimate.
    pub(crate) fn complement(self) -> Self {
        Self { value: 1.0 - self.value, ..self.with_influences_times(-1.0) }
    }

    /// Its excess over a `baseline` that was scored on the same folds.
    #[must_use]
    pub fn minus(&self, baseline: &Self) -> Self {
        let influences = self.influences.iter().zip(&baseline.influences).map(|(own, other)| own - other);
        Self {
            value: self.value - baseline.value,
            influences: influences.collect(),
            inflation: self.inflation,
        }
    }

    /// Its excess over a fixed `level`.
    pub(crate) fn less(&self, level: f64) -> Self {
        Self { value: self.value - level, ..self.clone() }
    }

    fn variance(&self) -> f64 {
        self.inflation * self.influences.iter().map(|influence| influence * influence).sum::<f64>()
    }

    /// The normal 95% interval.
    pub fn interval(&self) -> Interval {
        let reach = Z_95 * self.variance().sqrt();
        Interval { low: self.value - reach, high: self.value + reach }
    }

    /// The 95% interval of a positive value, which is normal on a log scale and has `further` variance there.
    pub(crate) fn log_interval(&self, further: f64) -> Interval {
        let own = if self.value > 0.0 { self.variance() / self.value.powi(2) } else { 0.0 };
        let factor = libm::exp(Z_95 * (own + further).sqrt());
        Interval { low: self.value / factor, high: self.value * factor }
    }

    /// Wilson's interval for as many trials as would have this variance. A perfect record has no variance, so
    /// they are at `most` so many.
    pub(crate) fn proportion_interval(&self, most: f64) -> Interval {
        let (value, variance) = (self.value.clamp(0.0, 1.0), self.variance());
        let trials = if variance > 0.0 { value * (1.0 - value) / variance } else { f64::INFINITY };
        Interval::wilson(value, trials.min(most / self.inflation))
    }
}
