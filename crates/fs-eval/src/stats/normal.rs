//! The standard normal distribution, and how well a sample follows it.

use std::f64::consts::{SQRT_2, TAU};

use statrs::distribution::{ContinuousCDF, Normal};

use super::Undefined;
use super::describe::sorted;

pub(super) fn cdf(z: f64) -> f64 {
    libm::erfc(-z / SQRT_2) / 2.0
}

pub(super) fn density(z: f64) -> f64 {
    libm::exp(-z * z / 2.0) / TAU.sqrt()
}

pub(super) fn two_sided_p(z: f64) -> f64 {
    2.0 * cdf(-z.abs())
}

/// The points of a normal quantile plot, ascending: `[standard normal quantile, value]`.
///
/// Plotting positions are Filliben's (1975) medians of order statistics, as in SciPy's `probplot`.
pub fn normal_qq(values: &[f64]) -> Result<Vec<[f64; 2]>, Undefined> {
    let values = sorted(values)?;
    let count = values.len() as f64;
    let last = libm::pow(0.5, 1.0 / count);
    let position = |place: usize| match place {
        1 => 1.0 - last,
        _ if place == values.len() => last,
        _ => (place as f64 - 0.3175) / (count + 0.365),
    };
    let normal = Normal::standard();
    Ok(values.iter().zip(1..).map(|(&value, place)| [normal.inverse_cdf(position(place)), value]).collect())
}
