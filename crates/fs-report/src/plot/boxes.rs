//! Box plots. kuva's own work their quartiles out again and leave the outliers out, where a failed run could hide.

use super::ink::BLACK;
use super::{Axis, Chart, Drawing, HALF, Ink};
use crate::document::BoxSummary;

/// Half the height of a box, in rows.
const REACH: f64 = 0.32;

pub(super) fn draw(boxes: &[BoxSummary], axis: Axis, ink: Ink) -> Drawing {
    let mut chart = Chart::of_rows(&Vec::from_iter(boxes.iter().map(|item| &item.name)), axis, HALF, 22.0);
    for (row, item) in boxes.iter().enumerate() {
        let (y, [low, high], [lower, median, upper]) = (chart.row(row), item.whiskers, item.quartiles);
        let (bottom, top) = (y - REACH, y + REACH);
        for (end, edge) in [(low, lower), (high, upper)] {
            chart.line([[edge, y], [end, y], [end, y - REACH / 2.0], [end, y + REACH / 2.0]], ink, 1.0);
        }
        chart.block([lower, bottom], [upper, top], ink.with_opacity(0.2));
        chart.line([[lower, bottom], [upper, bottom], [upper, top], [lower, top], [lower, bottom]], ink, 1.0);
        chart.line([[median, bottom], [median, top]], Ink::solid(BLACK), 2.0);
        chart.dots(item.outliers.iter().map(|&outlier| [outlier, y]), ink.with_opacity(0.0), 2.5);
    }
    chart.draw()
}
