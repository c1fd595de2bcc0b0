//! Tells real differences from rounding noise.

use super::Undefined;

/// A number, and how far rounding may have moved it.
#[derive(Clone, Copy)]
pub(super) struct Rounded {
    pub(super) value: f64,
    pub(super) noise: f64,
}

impl Rounded {
    /// The noise is some thousands of units in the last place: enough for long sums, and far below any
    /// difference that a count of patients can make.
    pub(super) fn new(value: f64) -> Result<Self, Undefined> {
        if value.is_finite() {
            Ok(Self { value, noise: value.abs() * 1e-12 })
        } else {
            Err(Undefined::NotFinite)
        }
    }

    pub(super) fn each<'a>(values: impl IntoIterator<Item = &'a f64>) -> Result<Vec<Self>, Undefined> {
        values.into_iter().map(|&value| Self::new(value)).collect()
    }

    /// The difference, which is exactly 0 if the two tie.
    pub(super) fn minus(self, other: Self) -> Self {
        let noise = self.noise.max(other.noise);
        Self { value: denoised(self.value - other.value, noise), noise }
    }
}

/// Checks that all values are finite, and returns the noise of the largest, which their sum inherits.
pub(super) fn noise_floor<'a>(values: impl IntoIterator<Item = &'a f64>) -> Result<f64, Undefined> {
    values.into_iter().try_fold(0.0, |floor: f64, &value| Ok(floor.max(Rounded::new(value)?.noise)))
}

/// The differences of paired samples.
pub(super) fn differences(first: &[f64], second: &[f64]) -> Result<Vec<Rounded>, Undefined> {
    if first.len() != second.len() {
        return Err(Undefined::Unpaired);
    }
    if first.is_empty() {
        return Err(Undefined::TooFew);
    }
    first.iter().zip(second).map(|(&a, &b)| Ok(Rounded::new(a)?.minus(Rounded::new(b)?))).collect()
}

/// Zero, if `value` is no more than `noise` from it.
pub(super) fn denoised(value: f64, noise: f64) -> f64 {
    if value.abs() <= noise { 0.0 } else { value }
}
