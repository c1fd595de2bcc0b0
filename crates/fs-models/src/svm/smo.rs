//! Sequential minimal optimisation with second-order selection (Fan, Chen and Lin 2005).
//!
//! A step moves weight to the row with the highest residual, from a row with a lower one.

use fs_core::simd::*;

use super::coefficient::{BARRED, FALL, RESIDUAL, RISE, StripState, Weight};
use super::expansion::Expansion;
use super::kernel::{MAX_GRAM_ROWS, Rows};
use crate::strips::Lanes;

pub(super) enum Stop {
    Optimal,
    /// The steps merely trade weight among free rows.
    Balancing,
    OutOfSteps,
}

/// A problem in the middle of being solved.
pub(super) struct State<'a, S: Simd> {
    pub simd: S,
    pub weights: &'a mut [Weight],
    pub strips: &'a mut [StripState],
    pub gaps: Rows<'a>,
}

impl<S: Simd> State<'_, S> {
    /// Takes steps out of `budget`, of which `patience` may be between rows that are both free.
    #[inline(always)]
    pub fn improve(&mut self, tolerance: f32, mut patience: usize, budget: &mut usize) -> Stop {
        let mut highest = Highest::new(self.simd);
        for strip in &*self.strips {
            highest.offer(load(self.simd, &strip[RESIDUAL]) + load(self.simd, &strip[RISE]));
        }
        while *budget > 0 {
            let (up, top) = highest.winner();
            let Some(down) = self.partner(up, top, tolerance) else { return Stop::Optimal };
            if patience == 0 {
                return Stop::Balancing;
            }
            patience -= usize::from(self.weights[up].may_fall() & self.weights[down].may_rise());
            *budget -= 1;
            let excess = top - self.strips[down / LANES][RESIDUAL][down % LANES];
            let curvature = 2.0 * self.gaps.get(up)[down / LANES][down % LANES];
            highest = self.shift(up, down, (excess / curvature).into());
        }
        Stop::OutOfSteps
    }

    /// Catches up with `moves` that were made to the weights.
    #[inline(always)]
    pub fn jump(&mut self, moves: &Expansion) {
        for (index, strip) in self.strips.iter_mut().enumerate() {
            let effect = moves.decide(self.simd, self.gaps, index);
            (load(self.simd, &strip[RESIDUAL]) - load(self.simd, &effect)).store_array(&mut strip[RESIDUAL]);
        }
        for &(row, _) in &moves.terms {
            if !self.weights[row].is_free() {
                self.set(row, self.weights[row].value);
            }
        }
    }

    /// The row from which `up` gains most, `excess² / gap`, unless no excess is above the tolerance.
    #[inline(always)]
    fn partner(&self, up: usize, top: f32, tolerance: f32) -> Option<usize> {
        // The bits of a float are nearly its logarithm, so subtracting bits ranks the gains without a
        // division. The low bits are replaced by the row's number, so that one maximum also finds the row.
        const ROW_BITS: i32 = MAX_GRAM_ROWS as i32 - 1;
        let (simd, none) = (self.simd, i32x16::splat(self.simd, i32::MIN));
        let (mut best, mut worst, mut rows) = (none, f32x16::splat(simd, 0.0), lane_numbers(simd));
        for (strip, gaps) in self.strips.iter().zip(self.gaps.get(up)) {
            let excess = load(simd, &strip[FALL]) - load(simd, &strip[RESIDUAL]) + top;
            let gain = excess.bitcast::<i32x16<S>>() - (load(simd, gaps).bitcast::<i32x16<S>>() >> 1);
            best = excess.simd_gt(0.0).select(best.max(gain & !ROW_BITS | rows), best);
            worst = worst.max(excess);
            rows += LANES as i32;
        }
        if worst.simd_gt(tolerance).any_true() { Some((best.reduce_max() & ROW_BITS) as usize) } else { None }
    }

    /// Moves `wanted` from `down` to `up`, or as much as their boxes allow.
    #[inline(always)]
    fn shift(&mut self, up: usize, down: usize, wanted: f64) -> Highest<S> {
        let (rising, falling) = (self.weights[up], self.weights[down]);
        let (headroom, legroom) = (rising.high - rising.value, falling.value - falling.low);
        let step = least(wanted, least(headroom, legroom));
        self.set(up, rising.moved(step).value);
        self.set(down, falling.moved(-step).value);

        let (simd, mut highest) = (self.simd, Highest::new(self.simd));
        for ((strip, up), down) in self.strips.iter_mut().zip(self.gaps.get(up)).zip(self.gaps.get(down)) {
            let residual =
                (load(simd, up) - load(simd, down)).mul_add(step as f32, load(simd, &strip[RESIDUAL]));
            residual.store_array(&mut strip[RESIDUAL]);
            highest.offer(residual + load(simd, &strip[RISE]));
        }
        highest
    }

    /// Rewrites whole vectors: a load that follows the store of one lane would stall.
    #[inline(always)]
    fn set(&mut self, row: usize, value: f64) {
        self.weights[row].value = value;
        let (strip, [rise, fall]) = (&mut self.strips[row / LANES], self.weights[row].bars());
        let is_row = lane_numbers(self.simd).simd_eq((row % LANES) as i32);
        for (field, bar) in [(RISE, rise), (FALL, fall)] {
            let lanes = is_row.select(f32x16::splat(self.simd, bar), load(self.simd, &strip[field]));
            lanes.store_array(&mut strip[field]);
        }
    }

    /// Brings a row's coefficient to zero and keeps it there.
    #[inline(always)]
    pub fn withdraw(&mut self, row: usize) {
        let simd = self.simd;
        while self.weights[row].value != 0.0 {
            // Ending the row's box at its value keeps it from being picked to take over its own weight.
            let value = self.weights[row].value;
            (self.weights[row].low, self.weights[row].high) = (value.min(0.0), value.max(0.0));
            self.set(row, value);
            let (field, sign) = if value > 0.0 { (RISE, 1.0) } else { (FALL, -1.0) };
            let mut highest = Highest::new(simd);
            for (strip, gaps) in self.strips.iter().zip(self.gaps.get(row)) {
                let slope = load(simd, &strip[RESIDUAL]).mul_add(sign, load(simd, &strip[field]));
                highest.offer(load(simd, gaps).mul_add(-value.abs() as f32, slope));
            }
            match highest.winner() {
                (_, BARRED) => break,
                (heir, _) if value > 0.0 => self.shift(heir, row, value),
                (heir, _) => self.shift(row, heir, -value),
            };
        }
        self.weights[row] = Weight::default();
        self.set(row, 0.0);
    }
}

/// The highest of the values offered so far, strip by strip.
struct Highest<S: Simd> {
    values: f32x16<S>,
    strips: i32x16<S>,
    next: i32x16<S>,
}

impl<S: Simd> Highest<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = i32x16::splat(simd, 0);
        Self { values: f32x16::splat(simd, BARRED), strips: zero, next: zero }
    }

    #[inline(always)]
    fn offer(&mut self, values: f32x16<S>) {
        self.strips = values.simd_gt(self.values).select(self.next, self.strips);
        self.values = values.max(self.values);
        self.next += 1;
    }

    /// The row and its value. Of equals, the lowest lane wins, and then the lowest strip.
    #[inline(always)]
    fn winner(&self) -> (usize, f32) {
        let top = self.values.reduce_max();
        let lane = self.values.simd_eq(top).to_bitmask().trailing_zeros() as usize % LANES;
        (self.strips[lane] as usize * LANES + lane, top)
    }
}

/// The minimum in one instruction; `f64::min` spends more on NaN.
#[inline(always)]
fn least(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x16<S> {
    f32x16::load_array_ref(simd, lanes)
}

#[inline(always)]
fn lane_numbers<S: Simd>(simd: S) -> i32x16<S> {
    i32x16::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}
