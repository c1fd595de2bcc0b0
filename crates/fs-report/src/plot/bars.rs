//! Bar charts and histograms. Bars always start at zero.

use super::ink::GREY;
use super::{Anchor, Axis, Chart, Drawing, HALF, Ink, Swatch, WIDE};
use crate::document::BarSeries;

/// The share of a category's place that its bars take.
const FILLED: f64 = 0.8;
/// A chart with more bars and gaps than this, or longer names, takes the page's whole width.
const MOST_NARROW_BARS: usize = 44;
const LONGEST_NARROW_NAME: usize = 14;

pub(super) fn draw(categories: &[String], series: &[BarSeries], x_label: &str, axis: Axis) -> Drawing {
    let ink = |index: usize| series[index].origin.map_or(Ink::nth_other(index), Ink::of);
    if let [only] = series {
        let mut chart = Chart::of_rows(categories, axis, HALF, 20.0);
        for (row, value) in present(only, categories.len()) {
            let y = chart.row(row);
            chart.block([0.0, y - FILLED / 2.0], [value, y + FILLED / 2.0], ink(0));
        }
        return chart.draw();
    }
    let is_crowded = categories.len() * (series.len() + 1) > MOST_NARROW_BARS
        || categories.iter().any(|name| name.chars().count() > LONGEST_NARROW_NAME);
    let mut chart = Chart::new(Axis::names(x_label, categories), axis, if is_crowded { WIDE } else { HALF });
    let thickness = FILLED / series.len() as f64;
    for (index, series) in series.iter().enumerate() {
        for (category, value) in present(series, categories.len()) {
            let left = (category + 1) as f64 - FILLED / 2.0 + thickness * index as f64;
            chart.block([left, 0.0], [left + 0.9 * thickness, value], ink(index));
        }
        chart.key(&series.name, ink(index), Swatch::Rect);
    }
    chart.draw()
}

/// Several histograms are stacked in rows on one scale, because overlaid they hide each other.
pub(super) fn histogram(edges: &[f64], series: &[BarSeries], x: Axis, y_label: &str, ink: Ink) -> Drawing {
    let bins = |series| present(series, edges.len().saturating_sub(1)).filter(|&(_, count)| count > 0.0);
    let tallest = series.iter().flat_map(bins).map(|(_, count)| count).fold(0.0, f64::max);
    let add = |chart: &mut Chart, series, base: f64, unit: f64| {
        for (bin, count) in bins(series) {
            let gap = 0.03 * (edges[bin + 1] - edges[bin]);
            chart.block([edges[bin] + gap, base], [edges[bin + 1] - gap, base + unit * count], ink);
        }
    };
    if let [only] = series {
        let mut chart = Chart::new(x, Axis::covering(y_label, [0.0, tallest]), HALF);
        add(&mut chart, only, 0.0, 1.0);
        return chart.draw();
    }
    let mut chart = Chart::of_rows(&Vec::from_iter(series.iter().map(|series| &series.name)), x, HALF, 28.0);
    for (row, series) in series.iter().enumerate() {
        let base = chart.row(row) - 0.5;
        chart.line([[chart.x.low, base], [chart.x.high, base]], Ink::solid(GREY), 0.5);
        add(&mut chart, series, base, FILLED / tallest);
    }
    let mut drawing = chart.draw();
    let scale =
        format!("{} in the tallest bar: {tallest}", if y_label.is_empty() { "count" } else { y_label });
    let y = drawing.new_line();
    drawing.label([HALF - 12.0, y], &scale, Anchor::End, GREY);
    drawing
}

/// The values that a series has, each with its category or bin.
fn present(series: &BarSeries, places: usize) -> impl Iterator<Item = (usize, f64)> {
    (0..places).zip(&series.values).filter_map(|(place, &value)| Some((place, value?)))
}
