//! A plot area with two axes.

use super::axis::Axis;
use super::drawing::Drawing;
use super::ink::{GREY, GRID, Ink};
use super::shapes::{Anchor, Point, curve, label, line, shortened, turned_label, widest};

pub(super) const TOP: f64 = 10.0;
pub(super) const RIGHT_MARGIN: f64 = 16.0;
/// The room below a plot area for ticks and a title.
pub(super) const AXIS_DEPTH: f64 = 44.0;

/// A drawing whose axes are in place.
pub(crate) struct Chart {
    pub(crate) drawing: Drawing,
    pub(crate) x: Axis,
    pub(crate) y: Axis,
}

impl Chart {
    /// A chart on a sheet of this `width`, whose plot area has this `height`.
    pub(crate) fn new(x: Axis, y: Axis, width: f64, height: f64) -> Self {
        let left = 30.0 + widest(y.ticks.iter().map(|(_, text)| text));
        let (right, bottom) = (width - RIGHT_MARGIN, TOP + height);
        let (x, y) = (x.between(left, right), y.between(bottom, TOP));
        let mut drawing = Drawing::new(width, bottom + AXIS_DEPTH);
        for (value, text) in &y.ticks {
            drawing.add(line([left, y.at(*value)], [right, y.at(*value)], GRID));
            drawing.add(label([left - 6.0, y.at(*value)], text, Anchor::End));
        }
        drawing.add(line([left, TOP], [left, bottom], GREY));
        drawing.add(turned_label([9.0, y.middle()], &shortened(&y.title, height + 20.0), Anchor::Middle, 90));
        draw_bottom_axis(&mut drawing, &x, bottom);
        Self { drawing, x, y }
    }

    /// The pixel of a pair of values.
    pub(crate) fn at(&self, [x, y]: Point) -> Point {
        [self.x.at(x), self.y.at(y)]
    }

    /// Draws a series.
    pub(crate) fn curve(&mut self, values: impl IntoIterator<Item = Point>, ink: Ink) {
        self.drawing.add(curve(values.into_iter().map(|point| self.at(point)), ink, 1.8));
    }

    /// Draws the part of a straight guide line that is in view.
    pub(crate) fn guide(&mut self, intercept: f64, slope: f64) {
        let (mut from, mut to) = (self.x.low, self.x.high);
        if slope != 0.0 {
            let [first, second] = [self.y.low, self.y.high].map(|edge| (edge - intercept) / slope);
            (from, to) = (from.max(first.min(second)), to.min(first.max(second)));
        } else if !(self.y.low..=self.y.high).contains(&intercept) {
            return;
        }
        if from < to {
            self.drawing.add(curve([from, to].map(|x| self.at([x, intercept + slope * x])), Ink::GUIDE, 1.0));
        }
    }
}

pub(super) fn draw_bottom_axis(drawing: &mut Drawing, axis: &Axis, y: f64) {
    let [left, right] = axis.ends;
    drawing.add(line([left, y], [right, y], GREY));
    let mut free_from = f64::NEG_INFINITY;
    for (value, text) in &axis.ticks {
        let (x, reach) = (axis.at(*value), widest([text]) / 2.0);
        drawing.add(line([x, y], [x, y + 4.0], GREY));
        if x - reach >= free_from {
            drawing.add(label([x, y + 13.0], text, Anchor::Middle));
            free_from = x + reach + 5.0;
        }
    }
    let title = shortened(&axis.title, 2.0 * (drawing.width - axis.middle()));
    drawing.add(label([axis.middle(), y + 32.0], &title, Anchor::Middle));
}
