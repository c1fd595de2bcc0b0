//! A finished picture, and its legend.

use super::ink::{BLACK, Ink};
use super::shapes::{Anchor, FONT_SIZE, bar, curve, label, px, rectangle, shortened, text_width, widest};
use crate::element::{Element, tag};

/// The width of a figure that shares its row of the page with another.
pub(crate) const NARROW: f64 = 424.0;
/// The width of a figure that has the row to itself.
pub(crate) const WIDE: f64 = 880.0;

/// Marks on a white sheet.
pub(crate) struct Drawing {
    pub(crate) width: f64,
    pub(crate) height: f64,
    marks: Element,
}

/// The sample that stands for a series in a legend.
#[derive(Clone, Copy)]
pub(crate) enum Swatch {
    Line,
    Area,
}

impl Drawing {
    pub(crate) fn new(width: f64, height: f64) -> Self {
        let font = tag("g").attr("font-family", "Helvetica, Arial, 'Liberation Sans', sans-serif");
        Self { width, height, marks: font.attr("font-size", FONT_SIZE).attr("fill", BLACK) }
    }

    /// Drawings in a row, as the panels of one figure.
    pub(crate) fn side_by_side(panels: impl IntoIterator<Item = Self>, gap: f64) -> Self {
        let mut row = Self::new(-gap, 0.0);
        for panel in panels {
            let left = row.width + gap;
            row.add(panel.marks.attr("transform", format!("translate({} 0)", px(left))));
            (row.width, row.height) = (left + panel.width, row.height.max(panel.height));
        }
        row
    }

    pub(crate) fn add(&mut self, mark: Element) {
        self.marks.push(mark);
    }

    pub(crate) fn is_wide(&self) -> bool {
        self.width > NARROW
    }

    /// Lengthens the sheet by a legend that starts at `left`: one row if that fits, or else columns. A lone
    /// series needs none.
    pub(crate) fn legend(&mut self, names: &[impl AsRef<str>], swatch: Swatch, left: f64) {
        self.legend_in(Ink::nth, names, swatch, left);
    }

    /// A [legend](Self::legend) whose series have inks of their own.
    pub(super) fn legend_in(
        &mut self,
        ink: impl Fn(usize) -> Ink,
        names: &[impl AsRef<str>],
        swatch: Swatch,
        left: f64,
    ) {
        const ROW: f64 = 17.0;
        const GAP: f64 = 14.0;
        if names.len() < 2 {
            return;
        }
        let indent = match swatch {
            Swatch::Line => 27.0,
            Swatch::Area => 16.0,
        };
        let room = self.width - left;
        let names: Vec<String> = names.iter().map(|name| shortened(name.as_ref(), room - indent)).collect();
        let in_one_row = names.iter().map(|name| indent + text_width(name) + GAP).sum::<f64>() <= room + GAP;
        let column = widest(&names);
        let (mut x, mut y) = (left, self.height + ROW / 2.0);
        for (series, name) in names.iter().enumerate() {
            let width = indent + if in_one_row { text_width(name) } else { column };
            if x > left && x + width > self.width {
                (x, y) = (left, y + ROW);
            }
            self.add(match swatch {
                Swatch::Line => curve([[x, y], [x + 22.0, y]], ink(series), 2.0),
                Swatch::Area => bar([x, y - 5.5], [x + 11.0, y + 5.5], ink(series)),
            });
            self.add(label([x + indent, y], name, Anchor::Start));
            x += width + GAP;
        }
        self.height = y + ROW / 2.0 + 2.0;
    }

    /// The `svg` element, which is also a whole file. Screen readers speak the `title`.
    pub(crate) fn element(&self, title: &str) -> Element {
        let (width, height) = (px(self.width), px(self.height));
        tag("svg")
            .attr("xmlns", "http://www.w3.org/2000/svg")
            .attr("viewBox", format!("0 0 {width} {height}"))
            .attr("width", width)
            .attr("height", height)
            .attr("role", "img")
            .attr("aria-label", title)
            .child(rectangle([0.0, 0.0], [width, height], "#fff"))
            .child(self.marks.clone())
    }
}
