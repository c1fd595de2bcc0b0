//! Histograms. Several are stacked in rows on one scale, because overlaid they hide each other.

use crate::document::BarSeries;

use super::axis::Axis;
use super::bands::Bands;
use super::bars::present;
use super::chart::Chart;
use super::drawing::{Drawing, NARROW};
use super::ink::{GREY, Ink};
use super::shapes::{Anchor, Point, label, line, rectangle};
use crate::element::Element;

pub(super) fn draw(edges: &[f64], series: &[BarSeries], x: Axis, y_label: &str, ink: Ink) -> Drawing {
    match series {
        [only] => single(edges, only, x, y_label, ink),
        _ => stacked(edges, series, x, y_label, ink),
    }
}

/// The ends and count of each bin that holds anything.
fn bins(edges: &[f64], series: &BarSeries) -> impl Iterator<Item = (f64, f64, f64)> {
    let filled = present(series, edges.len().saturating_sub(1)).filter(|&(_, count)| count > 0.0);
    filled.map(|(bin, count)| (edges[bin], edges[bin + 1], count))
}

fn column([left, base]: Point, [right, top]: Point, ink: Ink) -> Element {
    rectangle([left + 0.5, base], [right - 0.5, top], ink.colour)
}

fn single(edges: &[f64], series: &BarSeries, x: Axis, y_label: &str, ink: Ink) -> Drawing {
    let y = Axis::covering(y_label, bins(edges, series).map(|(.., count)| count).chain([0.0]));
    let mut chart = Chart::new(x, y, NARROW, 220.0);
    for (from, to, count) in bins(edges, series) {
        chart.drawing.add(column(chart.at([from, 0.0]), chart.at([to, count]), ink));
    }
    chart.drawing
}

fn stacked(edges: &[f64], series: &[BarSeries], x: Axis, y_label: &str, ink: Ink) -> Drawing {
    const PITCH: f64 = 28.0;
    let names: Vec<&str> = series.iter().map(|series| series.name.as_str()).collect();
    let tallest = series.iter().flat_map(|series| bins(edges, series)).fold(0.0, |most, bin| bin.2.max(most));
    let mut bands = Bands::new(&names, x, NARROW, PITCH);
    let [left, right] = bands.x.ends;
    for (row, series) in series.iter().enumerate() {
        let base = bands.middle(row) + PITCH / 2.0;
        bands.drawing.add(line([left, base], [right, base], GREY).attr("stroke-width", 0.5));
        for (from, to, count) in bins(edges, series) {
            let top = base - (PITCH - 4.0) * count / tallest;
            bands.drawing.add(column([bands.x.at(from), base], [bands.x.at(to), top], ink));
        }
    }
    let scale =
        format!("{} in the tallest bar: {tallest}", if y_label.is_empty() { "count" } else { y_label });
    bands.drawing.add(label([right, bands.drawing.height + 4.0], &scale, Anchor::End).attr("fill", GREY));
    bands.drawing.height += 14.0;
    bands.drawing
}
