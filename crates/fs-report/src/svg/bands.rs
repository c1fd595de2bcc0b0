//! A plot area with one named row for each item, so that names read across.

use super::axis::Axis;
use super::chart::{AXIS_DEPTH, RIGHT_MARGIN, TOP, draw_bottom_axis};
use super::drawing::Drawing;
use super::ink::GRID;
use super::shapes::{Anchor, label, line, shortened, widest};

/// A drawing with names down its left side and values along the bottom.
pub(crate) struct Bands {
    pub(crate) drawing: Drawing,
    pub(crate) x: Axis,
    pitch: f64,
}

impl Bands {
    /// Rows that are `pitch` apart, on a sheet of this `width`.
    pub(crate) fn new(names: &[impl AsRef<str>], x: Axis, width: f64, pitch: f64) -> Self {
        let names: Vec<String> = names.iter().map(|name| shortened(name.as_ref(), width * 0.42)).collect();
        let (left, bottom) = (widest(&names) + 12.0, TOP + pitch * names.len() as f64);
        let x = x.between(left, width - RIGHT_MARGIN);
        let mut bands = Self { drawing: Drawing::new(width, bottom + AXIS_DEPTH), x, pitch };
        for (value, _) in &bands.x.ticks {
            bands.drawing.add(line([bands.x.at(*value), TOP], [bands.x.at(*value), bottom], GRID));
        }
        for (row, name) in names.iter().enumerate() {
            bands.drawing.add(label([left - 10.0, bands.middle(row)], name, Anchor::End));
        }
        draw_bottom_axis(&mut bands.drawing, &bands.x, bottom);
        bands
    }

    /// The height at which a row is drawn.
    pub(crate) fn middle(&self, row: usize) -> f64 {
        TOP + self.pitch * (row as f64 + 0.5)
    }
}
