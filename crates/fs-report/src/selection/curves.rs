//! ROC, precision-recall and calibration curves, as three panels of one figure.

use fs_select::Performance;
use fs_select::answer::{ClassCurves, DataSummary, Details};

use super::class_name;
use crate::page::{Caption, Page};
use crate::svg::Drawing;
use crate::svg::axis::Axis;
use crate::svg::chart::Chart;
use crate::svg::drawing::{Swatch, WIDE};
use crate::svg::ink::Ink;
use crate::svg::shapes::{Point, dot};

const GAP: f64 = 8.0;

pub(super) fn figure(page: &mut Page, data: &DataSummary, scores: &Performance, details: &Details) {
    let curves = details.curves.as_slice();
    let auc = scores.auc.map(|auc| format!("{auc:.2}")).unwrap_or_else(|| "undefined".to_owned());
    let (subject, auc, precision) = match curves {
        [] => return,
        [only] => (
            format!("the class “{}”", class_name(data, only.class)),
            format!("AUC {auc}"),
            format!(" (average precision {:.2})", only.average_precision),
        ),
        _ => ("each class against the rest".to_owned(), format!("mean AUC {auc}"), String::new()),
    };
    let text = format!(
        "Left: the ROC curve ({auc}); guessing follows the diagonal. Middle: precision against sensitivity\
         {precision}. Right: calibration, with samples grouped by their predicted probability; probabilities \
         that mean what they say follow the diagonal."
    );
    let mut drawing =
        Drawing::side_by_side([roc(curves), precision_recall(curves), calibration(curves)], GAP);
    let names: Vec<&str> = curves.iter().map(|curves| class_name(data, curves.class)).collect();
    if names.len() <= Ink::DISTINCT {
        drawing.legend(&names, Swatch::Line, 50.0);
    }
    page.figure(&Caption::new(format!("Held-out curves for {subject}"), text), &drawing);
}

fn square(x_title: &str, y_title: &str) -> Chart {
    Chart::new(Axis::percentages(x_title), Axis::percentages(y_title), (WIDE - 2.0 * GAP) / 3.0, 220.0)
}

/// Each class's curves and ink. More classes than colours are drawn alike, to show their spread.
fn inked(curves: &[ClassCurves]) -> impl Iterator<Item = (&ClassCurves, Ink)> {
    let ink = |index| {
        if curves.len() <= Ink::DISTINCT { Ink::nth(index) } else { Ink { opacity: 0.35, ..Ink::nth(0) } }
    };
    curves.iter().enumerate().map(move |(index, curves)| (curves, ink(index)))
}

fn roc(curves: &[ClassCurves]) -> Drawing {
    let mut chart = square("False positive rate", "Sensitivity");
    chart.guide(0.0, 1.0);
    inked(curves).for_each(|(curves, ink)| chart.curve(curves.roc.iter().copied(), ink));
    chart.drawing
}

fn precision_recall(curves: &[ClassCurves]) -> Drawing {
    let mut chart = square("Sensitivity", "Precision");
    // Calling every sample positive is the last point, and what guessing achieves throughout.
    if let [only] = curves
        && let Some(&[_, prevalence]) = only.precision_recall.last()
    {
        chart.guide(prevalence, 0.0);
    }
    inked(curves).for_each(|(curves, ink)| chart.curve(steps(&curves.precision_recall), ink));
    chart.drawing
}

/// Joining the points directly would overstate the precision between them.
fn steps(points: &[Point]) -> impl Iterator<Item = Point> {
    let earlier_recalls = [0.0].into_iter().chain(points.iter().map(|[recall, _]| *recall));
    points
        .iter()
        .zip(earlier_recalls)
        .flat_map(|(&[recall, precision], from)| [[from, precision], [recall, precision]])
}

fn calibration(curves: &[ClassCurves]) -> Drawing {
    let mut chart = square("Predicted probability", "Observed frequency");
    chart.guide(0.0, 1.0);
    for (curves, ink) in inked(curves) {
        let points = curves.calibration.iter().map(|bin| [bin.predicted, bin.observed]);
        chart.curve(points.clone(), ink);
        points.for_each(|point| {
            chart.drawing.add(dot(chart.at(point), 3.0, ink.colour).attr("opacity", ink.opacity))
        });
    }
    chart.drawing
}
