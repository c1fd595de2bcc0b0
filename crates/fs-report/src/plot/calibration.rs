//! Predicted against observed shares, with the intervals of the observed ones.

use fs_select::Interval;

use super::{Axis, Chart, HALF, Ink};
use crate::document::{Table, Value};
use crate::page::{Caption, Page};

/// Each of the `bins` has a predicted share of some `event`, the observed share, and its interval.
pub(crate) fn figure(page: &mut Page, caption: Caption, event: &str, bins: &[(f64, f64, Interval)]) {
    figure_as(page, "calibration", caption, event, bins);
}

/// As [`figure`], for a page that has several.
pub(crate) fn figure_as(
    page: &mut Page,
    id: &str,
    caption: Caption,
    event: &str,
    bins: &[(f64, f64, Interval)],
) {
    let bins = Vec::from_iter(
        bins.iter().map(|&(x, y, ends)| [x, y, ends.low, ends.high].map(|share| 100.0 * share)),
    );
    let axis = |side: &str| Axis::percentages(&format!("{side} {event}"));
    let mut chart = Chart::new(axis("Predicted"), axis("Observed"), HALF).with_height(274.0);
    chart.guide(0.0, 1.0);
    bins.iter().for_each(|&[x, _, low, high]| chart.line([[x, low], [x, high]], Ink::nth(0), 1.0));
    chart.dots(bins.iter().map(|&[x, y, ..]| [x, y]), Ink::nth(0), 3.5);
    let rows = bins.iter().map(|bin| bin.map(|percent| Value::number(percent, 1)).into());
    let table = Table::of(["predicted (%)", "observed (%)", "95% low", "95% high"], rows);
    let caption = page.with_csv(id, caption, &table);
    page.figure(id, caption, chart.draw());
}
