//! Descriptions of one sample.

use fs_core::numeric::quantile;
use serde::{Deserialize, Serialize};

use super::Undefined;
use super::noise::{denoised, noise_floor};

/// The arithmetic mean; `None` if there are no values.
pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// The usual descriptive statistics.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The number of values.
    pub count: usize,
    /// Their mean.
    pub mean: f64,
    /// Their standard deviation, dividing by `count - 1`; `None` for one value.
    pub sd: Option<f64>,
    /// The smallest.
    pub min: f64,
    /// The 25th percentile.
    pub lower_quartile: f64,
    /// The 50th percentile.
    pub median: f64,
    /// The 75th percentile.
    pub upper_quartile: f64,
    /// The largest.
    pub max: f64,
}

impl Summary {
    /// Describes a sample.
    pub fn of(values: &[f64]) -> Result<Self, Undefined> {
        let mut values = sorted(values)?;
        let (mean, squares) = centre_and_squares(&values, noise_floor(&values)?)?;
        let count = values.len();
        let [min, lower_quartile, median, upper_quartile, max] =
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&mut values, share));
        let sd = (count > 1).then(|| (squares / (count - 1) as f64).sqrt());
        Ok(Self { count, mean, sd, min, lower_quartile, median, upper_quartile, max })
    }

    /// The standard error of the mean of independent values.
    pub fn standard_error(&self) -> Option<f64> {
        self.sd.map(|sd| sd / (self.count as f64).sqrt())
    }
}

/// What Tukey's box plot draws.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoxPlot {
    /// The quartiles that make the box, and the mean.
    pub summary: Summary,
    /// The lowest and highest values within 1.5 box lengths of the box.
    pub whiskers: [f64; 2],
    /// The values beyond the whiskers, ascending.
    pub outliers: Vec<f64>,
}

impl BoxPlot {
    /// The box plot of a sample.
    pub fn of(values: &[f64]) -> Result<Self, Undefined> {
        let summary = Summary::of(values)?;
        let (bottom, top) = (summary.lower_quartile, summary.upper_quartile);
        let reach = 1.5 * (top - bottom) + noise_floor(values)?;
        let (inside, outliers): (Vec<f64>, _) =
            sorted(values)?.into_iter().partition(|value| (bottom - reach..=top + reach).contains(value));
        let whiskers =
            inside.iter().fold([bottom, top], |[low, high], &value| [low.min(value), high.max(value)]);
        Ok(Self { summary, whiskers, outliers })
    }
}

/// The values in ascending order; there is at least one, and all are finite.
pub(super) fn sorted(values: &[f64]) -> Result<Vec<f64>, Undefined> {
    noise_floor(values)?;
    if values.is_empty() {
        return Err(Undefined::TooFew);
    }
    let mut values = values.to_vec();
    values.sort_unstable_by(f64::total_cmp);
    Ok(values)
}

/// The mean, and the sum of squared distances from it, which is exactly 0 if they are all `noise`.
pub(super) fn centre_and_squares(values: &[f64], noise: f64) -> Result<(f64, f64), Undefined> {
    let centre = mean(values).unwrap_or_default();
    let distances = values.iter().map(|value| denoised(value - centre, noise));
    let squares: f64 = distances.map(|distance| distance * distance).sum();
    if squares.is_finite() { Ok((centre, squares)) } else { Err(Undefined::NotFinite) }
}
