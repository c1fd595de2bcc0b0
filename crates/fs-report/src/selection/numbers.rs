//! What the report shows of a continuous outcome.

use fs_select::answer::NumberDetails;
use fs_select::{Answer, NumberScores, Numbers};

use super::sheets::single;
use super::{Shown, effects};
use crate::page::{Caption, Page};
use crate::plot::{Axis, Chart, HALF, Ink, Point};
use crate::table::csv::Csv;
use crate::words::significant;

/// More dots than this would make the page large, and show nothing more.
const MOST_DOTS: usize = 2000;

impl Shown for Numbers {
    const MEASURE: &str = "R² is the share of the outcome's variance that the predictions explain; always predicting the mean scores 0.";
    const INTERVAL: &str =
        "comes from each patient's influence on the score, widened to allow for the overlap between folds";

    fn other_scores(_: &Answer<Self>, scores: &NumberScores) -> String {
        error_in_words(scores)
    }

    fn features(page: &mut Page, answer: &Answer<Self>, own: &NumberDetails) {
        let meaning = "The correlation is that with the outcome (Pearson's r)";
        effects::table(page, &own.genes, answer.held_out.is_some(), "Correlation", meaning);
    }

    fn predictions(
        page: &mut Page,
        answer: &Answer<Self>,
        scores: &NumberScores,
        own: Option<&NumberDetails>,
    ) {
        page.paragraph(&error_in_words(scores));
        if let Some(own) = own {
            let caption = Caption::new(
                "Held-out predictions against the outcome",
                "Each dot is a sample, and perfect predictions follow the diagonal.",
            );
            let points = Vec::from_iter(own.samples.iter().map(|sample| [sample.predicted, sample.observed]));
            scatter(page, caption.linking("CSV", "predictions.csv"), &answer.data.source.label, &points);
        }
    }

    fn features_csv(_: &Answer<Self>, own: &NumberDetails) -> String {
        effects::csv(&own.genes, "correlation")
    }

    fn predictions_csv(_: &Answer<Self>, own: Option<&NumberDetails>) -> String {
        let mut file = Csv::new(["sample", "observed", "predicted"]);
        for sample in own.iter().flat_map(|own| &own.samples) {
            file.row([&sample.id, &sample.observed.to_string(), &single(Some(sample.predicted))]);
        }
        file.finish()
    }
}

pub(crate) fn error_in_words(scores: &NumberScores) -> String {
    let [error, low, high] =
        [scores.rmse, scores.rmse_interval.low, scores.rmse_interval.high].map(|value| significant(value, 3));
    format!("The typical error (RMSE) is {error} ({low} to {high}), in the outcome's units.")
}

/// Observed against predicted values of the outcome `label`, on one scale.
pub(crate) fn scatter(page: &mut Page, caption: Caption, label: &str, points: &[Point]) {
    let axis = |side: &str| Axis::covering(&format!("{side} {label}"), points.iter().flatten().copied());
    let mut chart = Chart::new(axis("Predicted"), axis("Observed"), HALF).with_height(340.0);
    chart.guide(0.0, 1.0);
    let shown = points.iter().copied().step_by(points.len().div_ceil(MOST_DOTS).max(1));
    chart.dots(shown, Ink::nth(0).with_opacity(0.6), 2.6);
    page.figure("predicted-observed", caption, chart.draw());
}
