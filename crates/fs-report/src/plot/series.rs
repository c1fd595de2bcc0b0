//! Line and scatter plots of named series.

use super::{Axis, Chart, Drawing, HALF, Ink, Point, Swatch};
use crate::document::Series;

pub(crate) fn lines(series: &[Series], x_label: &str, y_label: &str) -> Drawing {
    let mut chart = chart_of(series, x_label, y_label, Swatch::Line);
    // The first series is the one of interest, so it is drawn last, on top.
    for (index, series) in series.iter().enumerate().rev() {
        match series.points.len() {
            1 => chart.dots(points(series), Ink::nth_other(index), 3.0),
            _ => chart.curve(points(series), Ink::nth_other(index)),
        }
    }
    chart.draw()
}

pub(super) fn scatter(
    series: &[Series],
    reference: Option<(f64, f64)>,
    own_ink: Ink,
    x_label: &str,
    y_label: &str,
) -> Drawing {
    let mut chart = chart_of(series, x_label, y_label, Swatch::Circle);
    if let Some((intercept, slope)) = reference {
        chart.guide(intercept, slope);
    }
    for (index, one) in series.iter().enumerate() {
        let ink = if series.len() == 1 { own_ink } else { Ink::nth_other(index) };
        chart.dots(points(one), ink.with_opacity(0.75 * ink.opacity), 2.6);
    }
    chart.draw()
}

/// The corners of a line that stays level from each point to the next.
pub(crate) fn staircase(points: impl IntoIterator<Item = Point>) -> Vec<Point> {
    let mut corners: Vec<Point> = Vec::new();
    for [x, y] in points {
        corners.extend(corners.last().map(|&[_, before]| [x, before]));
        corners.push([x, y]);
    }
    corners
}

fn points(series: &Series) -> impl Iterator<Item = Point> {
    series.points.iter().map(|&(x, y)| [x, y]).filter(|point| point.iter().all(|value| value.is_finite()))
}

fn chart_of(series: &[Series], x_label: &str, y_label: &str, swatch: Swatch) -> Chart {
    let all = || series.iter().flat_map(points);
    let x = Axis::covering(x_label, all().map(|[x, _]| x));
    let mut chart = Chart::new(x, Axis::covering(y_label, all().map(|[_, y]| y)), HALF);
    series
        .iter()
        .enumerate()
        .for_each(|(index, series)| chart.key(&series.name, Ink::nth_other(index), swatch));
    chart
}
