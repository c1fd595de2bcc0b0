//! The Brier score of predicted survival, weighted for censoring (Graf et al. 1999) as in scikit-survival.

use fs_data::Survival;
use ndarray::{ArrayView1, ArrayView2};

use super::KaplanMeier;
use crate::ROW_FOR_EACH;

/// The mean squared error of each `test` patient's `predicted` chance to be free of the event at `time`.
/// Censoring is estimated from `train`. `None` if there are no test patients.
///
/// # Panics
/// If there is not one prediction for each test patient.
pub fn brier_score(train: &Survival, test: &Survival, predicted: &[f64], time: f64) -> Option<f64> {
    Weighted::new(train, test).map(|weighted| weighted.score(predicted.into(), time))
}

/// The mean [`brier_score`] over the span of the ascending `times`, by the trapezoid rule. `predicted` is
/// patients by times. `None` unless there are test patients and the times span an interval.
///
/// # Panics
/// If `predicted` has another shape.
pub fn integrated_brier_score(
    train: &Survival,
    test: &Survival,
    predicted: ArrayView2<'_, f64>,
    times: &[f64],
) -> Option<f64> {
    let (weighted, span) = (Weighted::new(train, test)?, times.last()? - times.first()?);
    let scores = Vec::from_iter((0..times.len()).map(|at| weighted.score(predicted.column(at), times[at])));
    let area = |at: usize| (times[at] - times[at - 1]) * scores[at].midpoint(scores[at - 1]);
    (span > 0.0).then(|| (1..times.len()).map(area).sum::<f64>() / span)
}

struct Weighted<'a> {
    times: &'a [f64],
    censoring: KaplanMeier,
    /// Each patient's weight once their follow-up has ended; 0 if it ended in censoring.
    final_weights: Vec<f64>,
}

impl<'a> Weighted<'a> {
    fn new(train: &Survival, test: &'a Survival) -> Option<Self> {
        let censoring = KaplanMeier::of_censoring(train);
        let weight = |(&time, &event): (&f64, &bool)| if event { censoring.inverse_at(time) } else { 0.0 };
        let final_weights = test.time.iter().zip(&test.event).map(weight).collect();
        (!test.time.is_empty()).then_some(Self { times: &test.time, censoring, final_weights })
    }

    fn score(&self, predicted: ArrayView1<'_, f64>, time: f64) -> f64 {
        assert_eq!(predicted.len(), self.times.len(), "{ROW_FOR_EACH}");
        let survivors_weight = self.censoring.inverse_at(time);
        let error = |((&chance, &followed), weight): ((&f64, &f64), &f64)| match followed > time {
            true => survivors_weight * (1.0 - chance) * (1.0 - chance),
            false => weight * chance * chance,
        };
        predicted.iter().zip(self.times).zip(&self.final_weights).map(error).sum::<f64>()
            / self.times.len() as f64
    }
}
