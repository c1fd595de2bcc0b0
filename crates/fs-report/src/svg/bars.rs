//! Bar charts. Bars always start at zero.

use crate::document::BarSeries;

use super::axis::Axis;
use super::bands::Bands;
use super::chart::Chart;
use super::drawing::{Drawing, NARROW, Swatch, WIDE};
use super::ink::Ink;
use super::shapes::{Anchor, bar, label, shortened, turned_label, widest};

/// Names wider than this get a wide sheet.
const LONGEST_NAME: f64 = 90.0;

pub(super) fn draw(categories: &[String], series: &[BarSeries], x_label: &str, axis: Axis) -> Drawing {
    match series {
        [only] => across(categories, only, axis),
        _ => grouped(categories, series, x_label, axis),
    }
}

/// The values that a series has, each with its category or bin.
pub(super) fn present(series: &BarSeries, places: usize) -> impl Iterator<Item = (usize, f64)> {
    (0..places).zip(&series.values).filter_map(|(place, &value)| Some((place, value?)))
}

fn ink(series: &BarSeries, index: usize) -> Ink {
    series.origin.map_or(Ink::nth_other(index), Ink::of)
}

fn across(categories: &[String], series: &BarSeries, axis: Axis) -> Drawing {
    let mut bands = Bands::new(categories, axis, NARROW, 20.0);
    for (row, value) in present(series, categories.len()) {
        let y = bands.middle(row);
        bands.drawing.add(bar([bands.x.at(0.0), y - 6.5], [bands.x.at(value), y + 6.5], ink(series, 0)));
    }
    bands.drawing
}

fn grouped(categories: &[String], series: &[BarSeries], x_label: &str, y: Axis) -> Drawing {
    const FILLED: f64 = 0.8;
    let width = if categories.len() * (series.len() + 1) > 44 || widest(categories) > LONGEST_NAME {
        WIDE
    } else {
        NARROW
    };
    let mut chart =
        Chart::new(Axis::with_ticks("", 0.0, categories.len().max(1) as f64, Vec::new()), y, width, 220.0);
    let thickness = FILLED / series.len() as f64;
    for (index, series) in series.iter().enumerate() {
        for (category, value) in present(series, categories.len()) {
            let start = category as f64 + (1.0 - FILLED) / 2.0 + thickness * index as f64;
            let corners = [[start, 0.0], [start + thickness * 0.9, value]].map(|corner| chart.at(corner));
            chart.drawing.add(bar(corners[0], corners[1], ink(series, index)));
        }
    }
    name_categories(&mut chart, categories, x_label);
    let names: Vec<&str> = series.iter().map(|series| series.name.as_str()).collect();
    chart.drawing.legend_in(|index| ink(&series[index], index), &names, Swatch::Area, chart.x.ends[0]);
    chart.drawing
}

/// Writes the names below the bars, slanted if they would touch, and fits the sheet to them.
fn name_categories(chart: &mut Chart, categories: &[String], title: &str) {
    /// The sine of 45 degrees.
    const SLANT: f64 = std::f64::consts::FRAC_1_SQRT_2;
    let Chart { drawing, x, y } = chart;
    let (baseline, fits) = (y.ends[0] + 12.0, widest(categories) + 4.0 <= x.at(1.0) - x.at(0.0));
    drawing.height = baseline + 12.0;
    for (category, name) in categories.iter().enumerate() {
        let at = [x.at(category as f64 + 0.5), baseline];
        if fits {
            drawing.add(label(at, name, Anchor::Middle));
        } else {
            let name = shortened(name, (at[0] / SLANT).min(2.0 * LONGEST_NAME));
            drawing.add(turned_label([at[0] + 3.0, baseline - 3.0], &name, Anchor::End, 45));
            drawing.height = drawing.height.max(baseline + widest([name]) * SLANT + 6.0);
        }
    }
    if !title.is_empty() {
        drawing.add(label([x.middle(), drawing.height + 7.0], title, Anchor::Middle));
        drawing.height += 20.0;
    }
}
