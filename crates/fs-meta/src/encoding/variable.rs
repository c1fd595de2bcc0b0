//! The encoding of a continuous problem: each coordinate is a real variable.

use std::ops::RangeInclusive;

use crate::Bounds;

/// A real variable, and the linear map from the box onto its range.
pub(super) struct Variable {
    range: RangeInclusive<f64>,
    offset: f64,
    scale: f64,
}

impl Variable {
    pub fn new(range: &RangeInclusive<f64>, bounds: Bounds) -> Self {
        let scale = (range.end() - range.start()) / (f64::from(bounds.upper) - f64::from(bounds.lower));
        Self { range: range.clone(), offset: range.start() - scale * f64::from(bounds.lower), scale }
    }

    pub fn value(&self, coordinate: f32) -> f64 {
        (self.offset + self.scale * f64::from(coordinate)).clamp(*self.range.start(), *self.range.end())
    }
}
