//! ROC, precision-recall and calibration curves. `probabilities` is always samples by classes.

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use crate::auc::Ranking;

/// Curves keep a point at least this far from the last one kept, which is about a pixel in a figure.
const RESOLUTION: f64 = 1.0 / 400.0;

/// The ROC curve of one class against the rest, as `[false positive rate, sensitivity]` from (0, 0) to
/// (1, 1). On tall data it is thinned to at most about 800 points. `None` if either side has no sample.
///
/// # Panics
/// If there is not one row for each label, or no column for the class.
pub fn roc_curve(truth: &[usize], probabilities: ArrayView2<'_, f32>, class: usize) -> Option<Vec<[f64; 2]>> {
    let calls = calls_by_threshold(truth, probabilities, class)?;
    let all = *calls.last()?;
    let points = calls.iter().map(|calls| [calls.wrong / all.wrong, calls.right / all.right]);
    Some(thinned([[0.0, 0.0]].into_iter().chain(points)))
}

/// The precision-recall curve of one class against the rest, as `[recall, precision]` by falling threshold,
/// thinned like [`roc_curve`]. Each precision holds from the previous recall up to its own.
///
/// # Panics
/// If there is not one row for each label, or no column for the class.
pub fn precision_recall_curve(
    truth: &[usize],
    probabilities: ArrayView2<'_, f32>,
    class: usize,
) -> Option<Vec<[f64; 2]>> {
    let calls = calls_by_threshold(truth, probabilities, class)?;
    let members = calls.last()?.right;
    Some(thinned(calls.iter().map(|calls| [calls.right / members, calls.precision()])))
}

/// The area under the steps of the whole [`precision_recall_curve`].
///
/// # Panics
/// If there is not one row for each label, or no column for the class.
pub fn average_precision(truth: &[usize], probabilities: ArrayView2<'_, f32>, class: usize) -> Option<f64> {
    let (mut found, mut area) = (0.0, 0.0);
    for calls in calls_by_threshold(truth, probabilities, class)? {
        area += (calls.right - found) * calls.precision();
        found = calls.right;
    }
    Some(area / found)
}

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

/// Sorts predictions by probability into at most `bins` bins of about equal count; equal probabilities share
/// a bin. The probability is that of `class` or, with `None`, that of each sample's likeliest class.
///
/// # Panics
/// If there is no column for the class.
pub fn calibration_curve(
    truth: &[usize],
    probabilities: ArrayView2<'_, f32>,
    class: Option<usize>,
    bins: usize,
) -> Vec<CalibrationBin> {
    let forecasts = truth.iter().zip(probabilities.rows()).map(|(&label, row)| {
        let likeliest = || (0..row.len()).rev().max_by(|&a, &b| row[a].total_cmp(&row[b]));
        let class = class.or_else(likeliest).unwrap_or_default();
        (f64::from(row[class]), label == class)
    });
    let mut forecasts: Vec<(f64, bool)> = forecasts.collect();
    forecasts.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut curve, mut rest) = (Vec::new(), forecasts.as_slice());
    while !rest.is_empty() {
        let bins_left = bins.saturating_sub(curve.len()).max(1);
        let highest = rest[rest.len().div_ceil(bins_left) - 1].0;
        let bin;
        (bin, rest) = rest.split_at(rest.partition_point(|forecast| forecast.0.total_cmp(&highest).is_le()));
        curve.push(CalibrationBin {
            predicted: bin.iter().map(|forecast| forecast.0).sum::<f64>() / bin.len() as f64,
            observed: bin.iter().filter(|forecast| forecast.1).count() as f64 / bin.len() as f64,
            count: bin.len(),
        });
    }
    curve
}

/// Brier's score: half the mean squared distance of the probabilities from the truth, so 0 is perfect and 1
/// the worst. With two classes it is the mean squared error of either's probability. `None` without samples.
pub fn brier_score(truth: &[usize], probabilities: ArrayView2<'_, f32>) -> Option<f64> {
    let mut squares = 0.0;
    for (&label, row) in truth.iter().zip(probabilities.rows()) {
        for (class, &probability) in row.iter().enumerate() {
            let miss = f64::from(probability) - f64::from(class == label);
            squares += miss * miss;
        }
    }
    (!truth.is_empty()).then(|| squares / (2 * truth.len()) as f64)
}

/// The samples that a threshold assigns to a class.
#[derive(Clone, Copy)]
struct Calls {
    right: f64,
    wrong: f64,
}

impl Calls {
    fn precision(&self) -> f64 {
        self.right / (self.right + self.wrong)
    }
}

/// The calls at each distinct threshold, from the strictest to the one that calls every sample.
fn calls_by_threshold(
    truth: &[usize],
    probabilities: ArrayView2<'_, f32>,
    class: usize,
) -> Option<Vec<Calls>> {
    let Ranking { mut inside, mut outside } = Ranking::new(truth, probabilities, class)?;
    let (mut calls, mut by_threshold) = (Calls { right: 0.0, wrong: 0.0 }, Vec::new());
    while let Some(&threshold) = inside.last().into_iter().chain(outside.last()).max_by(|a, b| a.total_cmp(b))
    {
        for (odds, count) in [(&mut inside, &mut calls.right), (&mut outside, &mut calls.wrong)] {
            while odds.pop_if(|odds| odds.total_cmp(&threshold).is_eq()).is_some() {
                *count += 1.0;
            }
        }
        by_threshold.push(calls);
    }
    Some(by_threshold)
}

/// Keeps both ends, and drops the points that lie too near the last one kept to be seen.
fn thinned(points: impl Iterator<Item = [f64; 2]>) -> Vec<[f64; 2]> {
    let mut kept: Vec<[f64; 2]> = Vec::new();
    let mut points = points.peekable();
    while let Some([x, y]) = points.next() {
        let visible = |last: &[f64; 2]| (x - last[0]).abs() + (y - last[1]).abs() >= RESOLUTION;
        if kept.last().is_none_or(visible) || points.peek().is_none() {
            kept.push([x, y]);
        }
    }
    kept
}
