//! The dual problem of two classes.
//!
//! Each row has a signed coefficient in a box, and the coefficients add up to zero. The machine is
//! `f(x) = bias - Σ coefficient · gap(row, x)`, and a row's residual is its ±1 target less that sum. At
//! the optimum no row that may rise has a higher residual than one that may fall. A held-out row has a box
//! of zero width; its residual is kept all the same, and gives its decision value.

use fs_core::simd::*;
use fs_core::{Aligned, vectorized};

use super::coefficient::{BARRED, FALL, RESIDUAL, RISE, StripState, Weight};
use super::expansion::Expansion;
use super::face::Face;
use super::kernel::{Gram, Kernel};
use super::smo::{State, Stop, load};

/// The largest violation of optimality at which a fit stops, as in libsvm.
pub(super) const TOLERANCE: f32 = 1e-3;
/// The largest term of a residual that single precision carries to well within the tolerance.
const LARGEST_TERM: f64 = 1e3;

/// The solver ran out of steps, or of precision.
pub(super) struct Unsolved;

/// A feasible point of one two-class problem.
#[derive(Default)]
pub(super) struct Dual {
    weights: Vec<Weight>,
    strips: Aligned<StripState>,
    n_positive: usize,
    face: Face,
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
        self.strips.resize(rows.len().div_ceil(LANES));
        self.weights.clear();
        let strips = &mut *self.strips;
        strips.fill([[0.0; LANES], [BARRED; LANES], [BARRED; LANES]]);
        self.weights.extend(rows.enumerate().map(|(row, (weight, residual))| {
            let (strip, lane) = (&mut strips[row / LANES], row % LANES);
            strip[RESIDUAL][lane] = residual;
            [strip[RISE][lane], strip[FALL][lane]] = weight.bars();
            weight
        }));
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.n_positive = other.n_positive;
        self.weights.clone_from(&other.weights);
        self.strips.resize(other.strips.len());
        self.strips.copy_from_slice(&other.strips);
    }

    pub fn weights(&self) -> &[Weight] {
        &self.weights
    }

    pub fn residual(&self, row: usize) -> f32 {
        self.strips[row / LANES][RESIDUAL][row % LANES]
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
        vectorized!(simd => bias(simd, &self.strips))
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

    /// Holds a row out of a solution whose `face` is inverted: the rest of the face makes up for it at once.
    pub fn release(&mut self, gram: &Gram, face: &mut Face, row: usize) {
        vectorized!(simd => {
            let mut state = self.state(simd, gram);
            if face.release(simd, state.weights, row) {
                state.jump(face.moves());
            }
            state.withdraw(row);
        });
    }

    /// Steps until optimality is violated by no more than `tolerance`, and returns the number of steps.
    ///
    /// Pairs are quick to find the rows on the margin, but slow to balance them. Whenever they have spent
    /// as long on that as a Newton step would take, one is taken.
    pub fn improve(&mut self, gram: &Gram, tolerance: f32, budget: usize) -> Result<usize, Unsolved> {
        let (mut left, mut spent, mut patience) = (budget, 0, Face::LEAST_COST);
        loop {
            match vectorized!(simd => self.state(simd, gram).improve(tolerance, patience, &mut left)) {
                Stop::Optimal => return Ok(budget - left),
                Stop::OutOfSteps => return Err(Unsolved),
                Stop::Balancing => spent += patience,
            }
            self.face.gather(&self.weights);
            if spent >= self.face.cost() {
                self.newton_step(gram);
                spent = 0;
            }
            patience = self.face.cost() - spent;
        }
    }

    fn newton_step(&mut self, gram: &Gram) {
        self.face.invert(gram.rows());
        vectorized!(simd => {
            let mut state = State { simd, weights: &mut self.weights, strips: &mut self.strips, gaps: gram.rows() };
            if self.face.balance(simd, state.weights, state.strips) {
                state.jump(self.face.moves());
            }
        });
    }

    /// Like [`improve`](Self::improve), but refuses a result that rounding may have spoilt.
    pub fn solve(&mut self, gram: &Gram, tolerance: f32, budget: usize) -> Result<usize, Unsolved> {
        let steps = self.improve(gram, tolerance, budget)?;
        self.check_precision(gram).map(|()| steps)
    }

    /// Linear gaps have no bound, so the terms of a residual can be far larger than their sum.
    fn check_precision(&self, gram: &Gram) -> Result<(), Unsolved> {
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
        State { simd, weights: &mut self.weights, strips: &mut self.strips, gaps: gram.rows() }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Bias {
    pub value: f32,
    /// Whether some row lies on the margin, and so fixes the value.
    pub is_unique: bool,
}

#[inline(always)]
fn bias<S: Simd>(simd: S, strips: &[StripState]) -> Bias {
    let (zero, barred) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, BARRED));
    let (mut sum, mut count, mut floor, mut negated_ceiling) = (zero, zero, barred, barred);
    for strip in strips {
        let residual = load(simd, &strip[RESIDUAL]);
        let (rise, fall) = (load(simd, &strip[RISE]), load(simd, &strip[FALL]));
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
