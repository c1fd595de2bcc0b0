//! Line and scatter plots of named series.

use std::collections::BTreeSet;

use crate::document::Series;

use super::axis::Axis;
use super::chart::Chart;
use super::drawing::{Drawing, NARROW, Swatch};
use super::ink::Ink;
use super::shapes::{Point, dot};

pub(crate) fn lines(series: &[Series], x_label: &str, y_label: &str) -> Drawing {
    let mut chart = chart_of(series, x_label, y_label);
    // The first series is the one of interest, so it is drawn last, on top.
    for (index, series) in series.iter().enumerate().rev() {
        chart.curve(points(series), Ink::nth_other(index));
        if let [(x, y)] = series.points[..] {
            chart.drawing.add(dot(chart.at([x, y]), 3.0, Ink::nth_other(index).colour));
        }
    }
    with_legend(chart, series, Swatch::Line)
}

pub(super) fn scatter(
    series: &[Series],
    reference: Option<(f64, f64)>,
    own_ink: Ink,
    x_label: &str,
    y_label: &str,
) -> Drawing {
    let mut chart = chart_of(series, x_label, y_label);
    if let Some((intercept, slope)) = reference {
        chart.guide(intercept, slope);
    }
    let alone = series.len() == 1;
    for (index, series) in series.iter().enumerate() {
        let ink = if alone { own_ink } else { Ink::nth_other(index) };
        // One dot for each pixel is all that can be seen.
        let pixels: BTreeSet<[i32; 2]> =
            points(series).map(|point| chart.at(point).map(|pixel| pixel.round() as i32)).collect();
        for pixel in pixels {
            chart
                .drawing
                .add(dot(pixel.map(f64::from), 2.6, ink.colour).attr("fill-opacity", 0.75 * ink.opacity));
        }
    }
    with_legend(chart, series, Swatch::Area)
}

fn points(series: &Series) -> impl Iterator<Item = Point> {
    series.points.iter().map(|&(x, y)| [x, y]).filter(|point| point.iter().all(|value| value.is_finite()))
}

fn chart_of(series: &[Series], x_label: &str, y_label: &str) -> Chart {
    let all = || series.iter().flat_map(points);
    let x = Axis::covering(x_label, all().map(|[x, _]| x));
    Chart::new(x, Axis::covering(y_label, all().map(|[_, y]| y)), NARROW, 220.0)
}

fn with_legend(mut chart: Chart, series: &[Series], swatch: Swatch) -> Drawing {
    let names: Vec<&str> = series.iter().map(|series| series.name.as_str()).collect();
    chart.drawing.legend_in(Ink::nth_other, &names, swatch, chart.x.ends[0]);
    chart.drawing
}
