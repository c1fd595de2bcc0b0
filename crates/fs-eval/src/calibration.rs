//! Whether probabilities come true as often as they say. `probabilities` is always samples by classes.

use ndarray::{ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::ROW_FOR_EACH;

/// Predictions of about the same probability, and how often they came true.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CalibrationBin {
    /// The mean probability.
    pub predicted: f64,
    /// The share that came true.
    pub observed: f64,
    /// The number of predictions.
    pub count: usize,
}

struct Forecast {
    probability: f64,
    came_true: bool,
}

impl CalibrationBin {
    fn of(forecasts: &[Forecast]) -> Self {
        let count = forecasts.len();
        Self {
            predicted: forecasts.iter().map(|forecast| forecast.probability).sum::<f64>() / count as f64,
            observed: forecasts.iter().filter(|forecast| forecast.came_true).count() as f64 / count as f64,
            count,
        }
    }
}

/// Sorts predictions by probability into at most `bins` bins of about equal count; equal probabilities share
/// a bin. The probability is that of `class` or, with `None`, that of each sample's likeliest class.
///
/// # Panics
/// If there is not one row for each label, or no column for the class.
pub fn calibration_curve(
    truth: &[usize],
    probabilities: ArrayView2<'_, f32>,
    class: Option<usize>,
    bins: usize,
) -> Vec<CalibrationBin> {
    assert_eq!(truth.len(), probabilities.nrows(), "{ROW_FOR_EACH}");
    let forecast = |(&label, row): (&usize, ArrayView1<'_, f32>)| {
        let class = class.unwrap_or_else(|| likeliest(row));
        Forecast { probability: f64::from(row[class]), came_true: label == class }
    };
    let mut forecasts: Vec<_> = truth.iter().zip(probabilities.rows()).map(forecast).collect();
    forecasts.sort_unstable_by(|a, b| a.probability.total_cmp(&b.probability));

    let (mut curve, mut rest) = (Vec::new(), forecasts.as_slice());
    while !rest.is_empty() {
        let bins_left = bins.saturating_sub(curve.len()).max(1);
        let highest = rest[rest.len().div_ceil(bins_left) - 1].probability;
        let count = rest.partition_point(|forecast| forecast.probability.total_cmp(&highest).is_le());
        curve.push(CalibrationBin::of(&rest[..count]));
        rest = &rest[count..];
    }
    curve
}

/// The first of the classes with the highest probability.
fn likeliest(row: ArrayView1<'_, f32>) -> usize {
    (0..row.len()).rev().max_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap_or_default()
}

/// Brier's score: half the mean squared distance of the probabilities from the truth, so 0 is perfect and 1
/// the worst. With two classes it is the mean squared error of either's probability. `None` without samples.
///
/// # Panics
/// If there is not one row for each label.
pub fn brier_score(truth: &[usize], probabilities: ArrayView2<'_, f32>) -> Option<f64> {
    assert_eq!(truth.len(), probabilities.nrows(), "{ROW_FOR_EACH}");
    let mut squares = 0.0;
    for (&label, row) in truth.iter().zip(probabilities.rows()) {
        for (class, &probability) in row.iter().enumerate() {
            let miss = f64::from(probability) - f64::from(class == label);
            squares += miss * miss;
        }
    }
    (!truth.is_empty()).then(|| squares / (2 * truth.len()) as f64)
}
