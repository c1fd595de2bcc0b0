//! Box plots. Every outlier is drawn, so a failed run cannot hide.

use crate::document::BoxSummary;

use super::axis::Axis;
use super::bands::Bands;
use super::drawing::{Drawing, NARROW};
use super::ink::{BLACK, Ink};
use super::shapes::{dot, line, rectangle};

pub(super) fn draw(boxes: &[BoxSummary], axis: Axis, Ink { colour, .. }: Ink) -> Drawing {
    let names: Vec<&str> = boxes.iter().map(|item| item.name.as_str()).collect();
    let mut bands = Bands::new(&names, axis, NARROW, 22.0);
    for (row, item) in boxes.iter().enumerate() {
        let y = bands.middle(row);
        let [low, high] = item.whiskers.map(|value| bands.x.at(value));
        let [lower, median, upper] = item.quartiles.map(|value| bands.x.at(value));
        let drawing = &mut bands.drawing;
        for (end, edge) in [(low, lower), (high, upper)] {
            drawing.add(line([end, y], [edge, y], colour));
            drawing.add(line([end, y - 3.5], [end, y + 3.5], colour));
        }
        drawing.add(
            rectangle([lower, y - 7.0], [upper, y + 7.0], colour)
                .attr("fill-opacity", 0.2)
                .attr("stroke", colour),
        );
        drawing.add(line([median, y - 7.5], [median, y + 7.5], BLACK).attr("stroke-width", 2));
        for &outlier in &item.outliers {
            drawing.add(dot([bands.x.at(outlier), y], 2.5, "none").attr("stroke", colour));
        }
    }
    bands.drawing
}
