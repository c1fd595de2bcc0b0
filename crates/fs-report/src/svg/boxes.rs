//! Box plots. Every outlier is drawn, so a failed run cannot hide.

use fs_study::document::BoxSummary;

use super::axis::Axis;
use super::bands::Bands;
use super::drawing::{Drawing, NARROW};
use super::ink::{BLACK, BLUE, PALE_BLUE};
use super::shapes::{dot, line, rectangle};

pub(super) fn draw(boxes: &[BoxSummary], value_label: &str) -> Drawing {
    let extremes =
        boxes.iter().flat_map(|item| item.whiskers.iter().chain(&item.quartiles).chain(&item.outliers));
    let names: Vec<&str> = boxes.iter().map(|item| item.name.as_str()).collect();
    let mut bands = Bands::new(&names, Axis::covering(value_label, extremes.copied()), NARROW, 22.0);
    for (row, item) in boxes.iter().enumerate() {
        let y = bands.middle(row);
        let [low, high] = item.whiskers.map(|value| bands.x.at(value));
        let [lower, median, upper] = item.quartiles.map(|value| bands.x.at(value));
        let drawing = &mut bands.drawing;
        drawing.add(line([low, y], [high, y], BLUE));
        for end in [low, high] {
            drawing.add(line([end, y - 3.5], [end, y + 3.5], BLUE));
        }
        drawing.add(rectangle([lower, y - 7.0], [upper, y + 7.0], PALE_BLUE).attr("stroke", BLUE));
        drawing.add(line([median, y - 7.5], [median, y + 7.5], BLACK).attr("stroke-width", 2));
        for &outlier in &item.outliers {
            drawing.add(dot([bands.x.at(outlier), y], 2.5, "none").attr("stroke", BLUE));
        }
    }
    bands.drawing
}
