//! The rows' coefficients in the dual problem, and what its solvers track for each row.

use crate::strips::Lanes;

/// Added to a residual, this keeps its row from being picked.
pub(super) const BARRED: f32 = f32::NEG_INFINITY;

/// The state of a strip of rows.
pub(super) type StripState = [Lanes; 3];
pub(super) const RESIDUAL: usize = 0;
/// Zero if the coefficient may rise, or [`BARRED`].
pub(super) const RISE: usize = 1;
/// Zero if the coefficient may fall, or [`BARRED`].
pub(super) const FALL: usize = 2;

/// A row's coefficient and its box.
#[derive(Clone, Copy, Default)]
pub(super) struct Weight {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Weight {
    pub fn may_rise(self) -> bool {
        self.value < self.high
    }

    pub fn may_fall(self) -> bool {
        self.value > self.low
    }

    pub fn is_free(self) -> bool {
        self.may_rise() & self.may_fall()
    }

    /// Adds `step`. A row that would stop a rounding error short of its bound must not pass for a free one.
    #[inline(always)]
    pub fn moved(self, step: f64) -> Self {
        let reach = self.value + step * (1.0 + 1e-9);
        let inside = if reach <= self.low { self.low } else { self.value + step };
        Self { value: if reach >= self.high { self.high } else { inside }, ..self }
    }

    #[inline(always)]
    pub fn bars(self) -> [f32; 2] {
        [if self.may_rise() { 0.0 } else { BARRED }, if self.may_fall() { 0.0 } else { BARRED }]
    }
}
