//! Figures, drawn by kuva as SVG. They use no style sheet, id or embedded font, so each looks the same inside a page,
//! as a file, and in a drawing program.

mod axis;
mod bars;
mod boxes;
pub(crate) mod calibration;
mod chart;
mod drawing;
pub(crate) mod forest;
pub(crate) mod ink;
mod ranks;
pub(crate) mod series;

pub(crate) use axis::{Axis, shortened};
pub(crate) use chart::{Chart, HALF, Point, Swatch, THIRD, WIDE};
pub(crate) use drawing::{Anchor, Drawing};
pub(crate) use ink::Ink;

use crate::document::{Figure, Plot};

/// Draws a figure of an experiment.
pub(crate) fn draw(figure: &Figure) -> Drawing {
    let (x_label, y_label) = (figure.x_label.as_str(), figure.y_label.as_str());
    let ink = figure.origin.map_or(Ink::nth_other(0), Ink::of);
    let scale = |title| {
        Axis::covering(title, figure.plot.extent().into_iter().chain(figure.range.into_iter().flatten()))
    };
    match &figure.plot {
        Plot::Lines(series) => series::lines(series, x_label, y_label),
        Plot::Scatter { series, reference } => series::scatter(series, *reference, ink, x_label, y_label),
        Plot::Boxes(boxes) => boxes::draw(boxes, scale(y_label), ink),
        Plot::Bars { categories, series } => bars::draw(categories, series, x_label, scale(y_label)),
        Plot::Histogram { edges, series } => bars::histogram(edges, series, scale(x_label), y_label, ink),
        Plot::CriticalDifference { methods, critical_difference, cliques } => {
            ranks::draw(methods, *critical_difference, cliques, ink)
        }
    }
}
