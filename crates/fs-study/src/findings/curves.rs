//! Convergence and training curves, averaged over the runs.

use fs_eval::Protocol;
use fs_eval::stats::mean;

use super::exhibit::Exhibit;
use crate::document::{Figure, Plot, Series};
use crate::measure::Measure;
use crate::record::{Run, SearchRecord};

/// How many steps a convergence curve is drawn in.
const STEPS: usize = 100;

pub(super) fn convergence(exhibit: &Exhibit<'_>, protocol: Protocol) -> Option<Figure> {
    let series = curves(exhibit, protocol, |runs| {
        let searches: Vec<&SearchRecord> =
            runs.iter().map(|run| run.search.as_ref()).collect::<Option<_>>()?;
        let longest = searches.iter().map(|search| search.evaluations).max()?;
        let mut stops = Vec::from_iter((1..=STEPS).map(|step| (step * longest).div_ceil(STEPS)));
        stops.dedup();
        let point = |stop: usize| {
            let best: Vec<f64> =
                searches.iter().map(|search| search.best_after(stop)).collect::<Option<_>>()?;
            Some((stop as f64, mean(&best)?))
        };
        Some(stops.into_iter().filter_map(point).collect())
    })?;
    let caption =
        "The best fitness that the last search had seen, averaged over the runs. It is no held-out score.";
    Some(exhibit.figure(caption, "evaluations", "fitness", Plot::Lines(series)))
}

/// The final model's training accuracy if the measure is accuracy, or else its loss.
pub(super) fn training(exhibit: &Exhibit<'_>, protocol: Protocol) -> Option<Figure> {
    let wants_accuracy = exhibit.item.measure == Some(Measure::Accuracy);
    let value =
        |&(loss, accuracy): &(f32, f32)| f64::from(if wants_accuracy { 100.0 * accuracy } else { loss });
    let series = curves(exhibit, protocol, |runs| {
        let point = |epoch: usize| {
            let values: Vec<f64> =
                runs.iter().map(|run| run.history.get(epoch).map(value)).collect::<Option<_>>()?;
            Some(((epoch + 1) as f64, mean(&values)?))
        };
        Some((0..).map_while(point).collect())
    })?;
    let y_label = if wants_accuracy { "training accuracy %" } else { "training loss" };
    let caption = "The final model on the training rows of one fold, averaged over the runs.";
    Some(exhibit.figure(caption, "epoch", y_label, Plot::Lines(series)))
}

fn curves(
    exhibit: &Exhibit<'_>,
    protocol: Protocol,
    points: impl Fn(&[Run]) -> Option<Vec<(f64, f64)>>,
) -> Option<Vec<Series>> {
    let named = exhibit.named_runs(protocol).into_iter();
    let series = named.filter_map(|(name, runs)| Some(Series { name, points: points(runs.runs)? }));
    let series = Vec::from_iter(series.filter(|series| !series.points.is_empty()));
    (!series.is_empty()).then_some(series)
}
