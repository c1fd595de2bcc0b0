//! The dual of a tall table, one block of rows at a time (Joachims 1999).
//!
//! Each round optimises the rows that violate optimality most, on their own small kernel matrix, and then
//! brings the other residuals up to date on all threads. A gap costs about as much to compute as to fetch
//! from memory, so none is kept between rounds. Rows that have settled are set aside until the end.

use fs_data::Matrix;

use super::coefficient::Weight;
use super::dual::{Dual, TOLERANCE, Unsolved};
use super::expansion::{Expansion, decisions};
use super::kernel::{Gram, Kernel};
use crate::strips::Strips;

/// The rows that join a block in each round, from each side. As many stay on from the round before.
const NEWCOMERS: usize = 256;
/// A block is solved until this share of the whole problem's violation is left.
const BLOCK_PROGRESS: f32 = 0.1;
/// Rounds between two looks for rows that have settled.
const ROUNDS_A_SHRINK: usize = 4;

pub(super) fn solve(
    dual: &mut Dual,
    kernel: Kernel,
    rows: &Matrix,
    n_columns: usize,
) -> Result<(), Unsolved> {
    let state = dual.weights().iter().enumerate().map(|(row, &weight)| (weight, dual.residual(row)));
    let mut solver = Solver {
        kernel,
        rows,
        columns: (0..n_columns).collect(),
        state: state.collect(),
        budget: kernel.budget(rows.n_rows(), n_columns),
        gram: Gram::default(),
    };
    let everyone = Vec::from_iter(0..rows.n_rows());
    while solver.extremes(&everyone).violation() > TOLERANCE {
        solver.optimise(everyone.clone())?;
    }
    dual.set_rows(solver.state.into_iter());
    Ok(())
}

struct Solver<'a> {
    kernel: Kernel,
    rows: &'a Matrix,
    columns: Vec<usize>,
    /// Each row's weight and residual.
    state: Vec<(Weight, f32)>,
    budget: usize,
    gram: Gram,
}

/// The highest residual that may rise and the lowest that may fall.
#[derive(Clone, Copy)]
struct Extremes {
    top: f32,
    bottom: f32,
}

impl Extremes {
    fn violation(self) -> f32 {
        self.top - self.bottom
    }

    /// Whether a row could be part of a step now.
    fn involve(self, (weight, residual): (Weight, f32)) -> bool {
        (weight.may_rise() && residual >= self.bottom) || (weight.may_fall() && residual <= self.top)
    }
}

impl Solver<'_> {
    /// Optimises `active`, which shrinks on the way, and leaves every residual up to date.
    fn optimise(&mut self, mut active: Vec<usize>) -> Result<(), Unsolved> {
        let (mut strips, mut previous) = (self.strips(&active), Vec::new());
        // Rows set aside, and every coefficient at that time.
        let mut settled: Vec<(Vec<usize>, Vec<f64>)> = Vec::new();
        for round in 1.. {
            let extremes = self.extremes(&active);
            if extremes.violation() <= TOLERANCE {
                break;
            }
            if round % ROUNDS_A_SHRINK == 0 {
                let (kept, idle): (Vec<_>, Vec<_>) =
                    active.iter().partition(|&&row| extremes.involve(self.state[row]));
                if 4 * idle.len() > active.len() {
                    settled.push((idle, self.state.iter().map(|(weight, _)| weight.value).collect()));
                    (strips, active) = (self.strips(&kept), kept);
                }
            }
            let newcomers = self.worst(&active);
            let mut block = [previous.as_slice(), &newcomers].concat();
            block.sort_unstable();
            block.dedup();
            block.retain(|row| active.binary_search(row).is_ok());
            let changes =
                self.solve_block(&block, (BLOCK_PROGRESS * extremes.violation()).max(0.5 * TOLERANCE))?;
            self.update(&active, &strips, changes);
            previous = newcomers;
        }
        for (idle, then) in settled {
            let changes = self.state.iter().zip(then).map(|((weight, _), then)| weight.value - then);
            self.update(&idle, &self.strips(&idle), changes.enumerate().collect());
        }
        Ok(())
    }

    fn strips(&self, rows: &[usize]) -> Strips {
        Strips::of(&self.rows.select(rows, &self.columns))
    }

    fn extremes(&self, rows: &[usize]) -> Extremes {
        let (mut top, mut bottom) = (f32::NEG_INFINITY, f32::INFINITY);
        for &(weight, residual) in rows.iter().map(|&row| &self.state[row]) {
            top = top.max(if weight.may_rise() { residual } else { f32::NEG_INFINITY });
            bottom = bottom.min(if weight.may_fall() { residual } else { f32::INFINITY });
        }
        Extremes { top, bottom }
    }

    /// The rows with the highest residuals that may rise, and with the lowest that may fall.
    fn worst(&self, active: &[usize]) -> Vec<usize> {
        let side = |may_move: fn(Weight) -> bool, sign: f32| {
            let movable = active.iter().filter(|&&row| may_move(self.state[row].0));
            let mut ranked = Vec::from_iter(movable.map(|&row| (sign * self.state[row].1, row)));
            if ranked.len() > NEWCOMERS {
                ranked.select_nth_unstable_by(NEWCOMERS, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            }
            ranked.into_iter().take(NEWCOMERS).map(|(_, row)| row)
        };
        side(Weight::may_rise, -1.0).chain(side(Weight::may_fall, 1.0)).collect()
    }

    /// Returns the change in each row's coefficient.
    fn solve_block(&mut self, block: &[usize], tolerance: f32) -> Result<Vec<(usize, f64)>, Unsolved> {
        self.gram.fill(self.kernel, &self.rows.select(block, &self.columns), &self.columns);
        let mut dual = Dual::default();
        dual.set_rows(block.iter().map(|&row| self.state[row]));
        let steps = dual.solve(&self.gram, tolerance, self.budget)?;
        // A round is charged even if it takes few steps, so that the rounds are bounded too.
        self.budget = self.budget.checked_sub(steps.max(NEWCOMERS)).ok_or(Unsolved)?;
        let change = |(&row, &weight): (&usize, &Weight)| {
            (row, weight.value - std::mem::replace(&mut self.state[row].0, weight).value)
        };
        Ok(block.iter().zip(dual.weights()).map(change).collect())
    }

    /// Adds the effect of changed coefficients to the residuals of `targets`, whose `strips` these are.
    fn update(&mut self, targets: &[usize], strips: &Strips, changes: Vec<(usize, f64)>) {
        let (changed, amounts): (Vec<usize>, Vec<f64>) =
            changes.into_iter().filter(|change| change.1 != 0.0).unzip();
        let machine = Expansion { bias: 0.0, terms: amounts.into_iter().enumerate().collect() };
        let effects = decisions(self.kernel, &self.strips(&changed), &[machine], strips);
        for (&row, effect) in targets.iter().zip(effects.as_flattened()) {
            self.state[row].1 -= effect;
        }
    }
}
