//! ROC and precision-recall curves. `probabilities` is always samples by classes.

use ndarray::ArrayView2;

use crate::ranking::Ranking;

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
    // Called samples leave the ends of the two lists.
    let Ranking { mut inside, mut outside } = Ranking::new(truth, probabilities, class)?;
    let (members, others) = (inside.len(), outside.len());
    let mut by_threshold = Vec::new();
    while let Some(threshold) =
        inside.last().into_iter().chain(outside.last()).copied().max_by(f64::total_cmp)
    {
        while inside.pop_if(|odds| odds.total_cmp(&threshold).is_eq()).is_some() {}
        while outside.pop_if(|odds| odds.total_cmp(&threshold).is_eq()).is_some() {}
        by_threshold
            .push(Calls { right: (members - inside.len()) as f64, wrong: (others - outside.len()) as f64 });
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
