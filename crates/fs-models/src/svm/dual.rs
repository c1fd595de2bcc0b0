//! Sequential minimal optimisation with second-order selection (Fan, Chen and Lin 2005).
//!
//! Each row has a signed coefficient in a box, and the coefficients add up to zero. The machine is
//! `f(x) = bias - Σ coefficient · gap(row, x)`, and a row's residual is its ±1 target less that sum. A
//! step moves weight to the row with the highest residual from one with a lower. A held-out row has a box
//! of zero width; its residual is kept all the same, and gives its decision value.

use fs_core::simd::*;
use fs_core::{Aligned, vectorized};

use super::kernel::{Gram, Kernel, Rows};
use crate::panels::Lanes;

/// The largest violation of optimality at which a fit stops, as in libsvm.
pub(super) const TOLERANCE: f32 = 1e-3;
/// The largest term of a residual that single precision carries to well within the tolerance.
const LARGEST_TERM: f64 = 1e3;
const BARRED: f32 = f32::NEG_INFINITY;

/// The solver ran out of steps, or of precision.
pub(super) struct Unsolved;

/// A row's coefficient and its box.
#[derive(Clone, Copy, Default)]
pub(super) struct Weight {
    pub value: f64,
    low: f64,
    high: f64,
}

/// The state of a panel of rows.
type Panel = [Lanes; 3];
const RESIDUAL: usize = 0;
/// Zero if the coefficient may rise, or [`BARRED`].
const RISE: usize = 1;
/// Zero if the coefficient may fall, or [`BARRED`].
const FALL: usize = 2;

/// A feasible point of one two-class problem.
#[derive(Default)]
pub(super) struct Dual {
    weights: Vec<Weight>,
    panels: Aligned<Panel>,
    n_positive: usize,
}

/// A solved machine: `bias - Σ coefficient · gap(row, x)`.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Expansion {
    pub bias: f64,
    /// Rows and their coefficients.
    pub terms: Vec<(usize, f64)>,
}

impl Expansion {
    /// The decision values of one panel of `gaps`. The two classes' terms nearly cancel, hence `f64`.
    #[inline(always)]
    pub fn decide<S: Simd>(&self, simd: S, gaps: Rows<'_>, panel: usize) -> Lanes {
        let (mut low, mut high) = (f64x8::splat(simd, self.bias), f64x8::splat(simd, self.bias));
        for &(row, coefficient) in &self.terms {
            let wide = f32x16::load_array_ref(simd, &gaps.values[row * gaps.n_panels + panel]).widen();
            (low, high) = (wide.0.mul_add(-coefficient, low), wide.1.mul_add(-coefficient, high));
        }
        low.narrow(high).to_array()
    }
}

impl Dual {
    /// Starts from zero, for a positive and then a negative class of these sizes and costs.
    pub fn start(&mut self, sizes: [usize; 2], costs: [f64; 2]) {
        let positive = (Weight { value: 0.0, low: 0.0, high: costs[0] }, 1.0);
        let negative = (Weight { value: 0.0, low: -costs[1], high: 0.0 }, -1.0);
        self.n_positive = sizes[0];
        self.set_rows((0..sizes[0] + sizes[1]).map(|row| if row < sizes[0] { positive } else { negative }));
    }

    /// Starts from these weights and residuals.
    pub fn set_rows(&mut self, rows: impl ExactSizeIterator<Item = (Weight, f32)>) {
        self.panels.resize(rows.len().div_ceil(LANES));
        self.weights.clear();
        let panels = &mut *self.panels;
        panels.fill([[0.0; LANES], [BARRED; LANES], [BARRED; LANES]]);
        self.weights.extend(rows.enumerate().map(|(row, (weight, residual))| {
            let (panel, lane) = (&mut panels[row / LANES], row % LANES);
            panel[RESIDUAL][lane] = residual;
            [panel[RISE][lane], panel[FALL][lane]] = weight.bars();
            weight
        }));
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.n_positive = other.n_positive;
        self.weights.clone_from(&other.weights);
        self.panels.resize(other.panels.len());
        self.panels.copy_from_slice(&other.panels);
    }

    pub fn weights(&self) -> &[Weight] {
        &self.weights
    }

    pub fn residual(&self, row: usize) -> f32 {
        self.panels[row / LANES][RESIDUAL][row % LANES]
    }

    /// A row's ±1 target.
    pub fn target(&self, row: usize) -> f32 {
        if row < self.n_positive { 1.0 } else { -1.0 }
    }

    /// A row's decision value.
    pub fn decision(&self, row: usize, bias: f32) -> f32 {
        self.target(row) - self.residual(row) + bias
    }

    /// The bias: the mean residual of the rows strictly inside their boxes. With none, a whole interval is
    /// optimal, and this is its middle.
    pub fn bias(&self) -> Bias {
        vectorized!(simd => bias(simd, &self.panels))
    }

    /// Writes the machine, with each of its rows renumbered.
    pub fn expand(&self, renumber: impl Fn(usize) -> usize, expansion: &mut Expansion) {
        let support = self.weights.iter().enumerate().filter(|(_, weight)| weight.value != 0.0);
        expansion.bias = self.bias().value.into();
        expansion.terms.clear();
        expansion.terms.extend(support.map(|(row, weight)| (renumber(row), weight.value)));
    }

    /// Holds a row out. Its weight goes to the rows that take it at the least loss.
    pub fn withdraw(&mut self, gram: &Gram, row: usize) {
        vectorized!(simd => self.state(simd, gram).withdraw(row));
    }

    /// Steps until optimality is violated by no more than `tolerance`, and returns the number of steps.
    pub fn improve(&mut self, gram: &Gram, tolerance: f32, budget: usize) -> Result<usize, Unsolved> {
        vectorized!(simd => self.state(simd, gram).improve(tolerance, budget))
    }

    /// Like [`improve`](Self::improve), but refuses a result that rounding may have spoilt.
    pub fn solve(&mut self, gram: &Gram, tolerance: f32, budget: usize) -> Result<usize, Unsolved> {
        let steps = self.improve(gram, tolerance, budget)?;
        self.check_precision(gram).map(|()| steps)
    }

    /// Linear gaps have no bound, so the terms of a residual can be far larger than their sum.
    pub fn check_precision(&self, gram: &Gram) -> Result<(), Unsolved> {
        if gram.kernel() != Kernel::Linear {
            return Ok(());
        }
        let support = || self.weights.iter().enumerate().filter(|(_, weight)| weight.value != 0.0);
        let Some((first, _)) = support().next() else { return Ok(()) };
        let gaps = gram.rows().get(first).as_flattened();
        let is_small = |(row, weight): (usize, &Weight)| {
            let largest = weight.value.abs().max(self.weights[first].value.abs());
            largest * f64::from(gaps[row]) <= LARGEST_TERM
        };
        if support().all(is_small) { Ok(()) } else { Err(Unsolved) }
    }

    #[inline(always)]
    fn state<'a, S: Simd>(&'a mut self, simd: S, gram: &'a Gram) -> State<'a, S> {
        State { simd, weights: &mut self.weights, panels: &mut self.panels, gaps: gram.rows() }
    }
}

impl Weight {
    pub fn may_rise(self) -> bool {
        self.value < self.high
    }

    pub fn may_fall(self) -> bool {
        self.value > self.low
    }

    #[inline(always)]
    fn bars(self) -> [f32; 2] {
        [if self.may_rise() { 0.0 } else { BARRED }, if self.may_fall() { 0.0 } else { BARRED }]
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Bias {
    pub value: f32,
    /// Whether some row lies on the margin, and so fixes the value.
    pub is_unique: bool,
}

#[inline(always)]
fn bias<S: Simd>(simd: S, panels: &[Panel]) -> Bias {
    let (zero, barred) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, BARRED));
    let (mut sum, mut count, mut floor, mut negated_ceiling) = (zero, zero, barred, barred);
    for panel in panels {
        let residual = load(simd, &panel[RESIDUAL]);
        let (rise, fall) = (load(simd, &panel[RISE]), load(simd, &panel[FALL]));
        let is_free = (rise + fall).simd_eq(zero);
        (sum, count) = (is_free.select(sum + residual, sum), is_free.select(count + 1.0, count));
        (floor, negated_ceiling) = (floor.max(rise + residual), negated_ceiling.max(fall - residual));
    }
    let count = count.reduce_sum();
    if count > 0.0 {
        return Bias { value: sum.reduce_sum() / count, is_unique: true };
    }
    Bias { value: 0.5 * (floor.reduce_max() - negated_ceiling.reduce_max()), is_unique: false }
}

/// A problem in the middle of being solved.
struct State<'a, S: Simd> {
    simd: S,
    weights: &'a mut [Weight],
    panels: &'a mut [Panel],
    gaps: Rows<'a>,
}

impl<S: Simd> State<'_, S> {
    #[inline(always)]
    fn improve(&mut self, tolerance: f32, budget: usize) -> Result<usize, Unsolved> {
        let mut highest = Highest::new(self.simd);
        for panel in &*self.panels {
            highest.offer(load(self.simd, &panel[RESIDUAL]) + load(self.simd, &panel[RISE]));
        }
        for steps in 0..budget {
            let (up, top) = highest.winner();
            let Some(down) = self.partner(up, top, tolerance) else { return Ok(steps) };
            let excess = top - self.panels[down / LANES][RESIDUAL][down % LANES];
            let curvature = 2.0 * self.gaps.get(up)[down / LANES][down % LANES];
            highest = self.shift(up, down, (excess / curvature).into());
        }
        Err(Unsolved)
    }

    /// The row from which `up` gains most, `excess² / gap`, unless no excess is above the tolerance.
    #[inline(always)]
    fn partner(&self, up: usize, top: f32, tolerance: f32) -> Option<usize> {
        // The bits of a float are nearly its logarithm, so the gains are ranked with no division, and the
        // row rides in the low bits.
        const ROW_BITS: i32 = super::MAX_GRAM_ROWS as i32 - 1;
        let (simd, none) = (self.simd, i32x16::splat(self.simd, i32::MIN));
        let (mut best, mut worst, mut rows) = (none, f32x16::splat(simd, 0.0), lane_numbers(simd));
        for (panel, gaps) in self.panels.iter().zip(self.gaps.get(up)) {
            let excess = load(simd, &panel[FALL]) - load(simd, &panel[RESIDUAL]) + top;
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
        // A row that would stop a rounding error short of its bound must not pass for a free one.
        const NEARLY: f64 = 1.0 + 1e-9;
        let (rising, falling) = (self.weights[up], self.weights[down]);
        let (headroom, legroom) = (rising.high - rising.value, falling.value - falling.low);
        let step = least(wanted, least(headroom, legroom));
        self.set(up, if step * NEARLY < headroom { rising.value + step } else { rising.high });
        self.set(down, if step * NEARLY < legroom { falling.value - step } else { falling.low });

        let (simd, mut highest) = (self.simd, Highest::new(self.simd));
        for ((panel, up), down) in self.panels.iter_mut().zip(self.gaps.get(up)).zip(self.gaps.get(down)) {
            let residual =
                (load(simd, up) - load(simd, down)).mul_add(step as f32, load(simd, &panel[RESIDUAL]));
            residual.store_array(&mut panel[RESIDUAL]);
            highest.offer(residual + load(simd, &panel[RISE]));
        }
        highest
    }

    /// Rewrites whole vectors: a load that follows the store of one lane would stall.
    #[inline(always)]
    fn set(&mut self, row: usize, value: f64) {
        self.weights[row].value = value;
        let (panel, [rise, fall]) = (&mut self.panels[row / LANES], self.weights[row].bars());
        let is_row = lane_numbers(self.simd).simd_eq((row % LANES) as i32);
        for (field, bar) in [(RISE, rise), (FALL, fall)] {
            let lanes = is_row.select(f32x16::splat(self.simd, bar), load(self.simd, &panel[field]));
            lanes.store_array(&mut panel[field]);
        }
    }

    #[inline(always)]
    fn withdraw(&mut self, row: usize) {
        let simd = self.simd;
        while self.weights[row].value != 0.0 {
            // With its box ending at its value, the row cannot be its own heir.
            let value = self.weights[row].value;
            (self.weights[row].low, self.weights[row].high) = (value.min(0.0), value.max(0.0));
            self.set(row, value);
            let (field, sign) = if value > 0.0 { (RISE, 1.0) } else { (FALL, -1.0) };
            let mut highest = Highest::new(simd);
            for (panel, gaps) in self.panels.iter().zip(self.gaps.get(row)) {
                let slope = load(simd, &panel[RESIDUAL]).mul_add(sign, load(simd, &panel[field]));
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

/// The highest of the values offered so far, panel by panel.
struct Highest<S: Simd> {
    values: f32x16<S>,
    panels: i32x16<S>,
    next: i32x16<S>,
}

impl<S: Simd> Highest<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = i32x16::splat(simd, 0);
        Self { values: f32x16::splat(simd, BARRED), panels: zero, next: zero }
    }

    #[inline(always)]
    fn offer(&mut self, values: f32x16<S>) {
        self.panels = values.simd_gt(self.values).select(self.next, self.panels);
        self.values = values.max(self.values);
        self.next += 1;
    }

    /// The row and its value. Of equals, the lowest lane wins, and then the lowest panel.
    #[inline(always)]
    fn winner(&self) -> (usize, f32) {
        let top = self.values.reduce_max();
        let lane = self.values.simd_eq(top).to_bitmask().trailing_zeros() as usize % LANES;
        (self.panels[lane] as usize * LANES + lane, top)
    }
}

/// The minimum in one instruction; `f64::min` spends more on NaN.
#[inline(always)]
fn least(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x16<S> {
    f32x16::load_array_ref(simd, lanes)
}

#[inline(always)]
fn lane_numbers<S: Simd>(simd: S) -> i32x16<S> {
    i32x16::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}
