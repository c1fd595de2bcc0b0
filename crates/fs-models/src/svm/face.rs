//! Newton steps on the face of the box where the free rows lie.
//!
//! With the other rows fixed the dual is a small quadratic, and one inverse answers two questions: how to
//! balance the free rows, and how they make up for one that is held out. Either answer is only a feasible
//! head start; pairwise steps have the last word on optimality.

use fs_core::simd::*;
use fs_core::{Aligned, vectorized};

use super::coefficient::{RESIDUAL, StripState, Weight};
use super::expansion::Expansion;
use super::kernel::Rows;

const WIDTH: usize = 8;
type Line = [f64; WIDTH];

/// The most free rows whose curvature is inverted.
const MAX_ROWS: usize = 160;
/// Added to the curvature, relative to its largest entry. Where the free rows are linearly dependent, a
/// step then runs along the flat direction until some row meets its bound.
const RIDGE: f64 = 1e-6;

#[derive(Default)]
pub(super) struct Face {
    /// The free rows, ascending.
    rows: Vec<usize>,
    is_inverted: bool,
    /// The inverse of the curvature, among moves that add up to zero.
    inverse: Aligned<Line>,
    /// Columns of the inverse, each as it was when its row was pinned, and their pivots.
    pinned: Aligned<Line>,
    pivots: Vec<f64>,
    /// One for a row that may still move, or zero.
    open: Aligned<Line>,
    direction: Aligned<Line>,
    moves: Expansion,
}

impl Face {
    pub const LEAST_COST: usize = 8;

    pub fn gather(&mut self, weights: &[Weight]) {
        self.rows.resize(weights.len(), 0);
        let mut count = 0;
        for (row, weight) in weights.iter().enumerate() {
            self.rows[count] = row;
            count += usize::from(weight.is_free());
        }
        self.rows.truncate(count);
    }

    /// About how many pairwise steps take as long as a Newton step.
    pub fn cost(&self) -> usize {
        let count = self.rows.len().min(MAX_ROWS);
        Self::LEAST_COST + count * count * (count + 120) / 1500
    }

    /// What the last step added to each coefficient.
    pub fn moves(&self) -> &Expansion {
        &self.moves
    }

    fn width(&self) -> usize {
        self.rows.len().div_ceil(WIDTH)
    }

    pub fn invert(&mut self, gaps: Rows<'_>) {
        let (count, width) = (self.rows.len(), self.width());
        self.is_inverted = (2..=MAX_ROWS).contains(&count) && {
            self.inverse.resize(count * width);
            self.pinned.resize(count * width);
            self.open.resize(width);
            self.direction.resize(width);
            vectorized!(simd => invert(simd, &self.rows, gaps, &mut self.inverse, &mut self.direction))
        };
    }

    /// Moves the weights to level the residuals of the face, if it has an inverse.
    #[inline(always)]
    pub fn balance<S: Simd>(&mut self, simd: S, weights: &mut [Weight], strips: &[StripState]) -> bool {
        if !self.is_inverted {
            return false;
        }
        self.begin(weights);
        let residual = |row: usize| f64::from(strips[row / LANES][RESIDUAL][row % LANES]);
        let (level, width) = (residual(self.rows[0]), self.width());
        for (&row, column) in self.rows.iter().zip(self.inverse.chunks_exact(width)) {
            mul_add_lines(simd, &mut self.direction, residual(row) - level, column);
        }
        confine(simd, &mut self.direction, &self.open);
        self.follow(simd, weights);
        true
    }

    /// Moves the weights to bring `row` towards zero with the others' residuals level, if it is on the face.
    #[inline(always)]
    pub fn release<S: Simd>(&mut self, simd: S, weights: &mut [Weight], row: usize) -> bool {
        let (true, Ok(member)) = (self.is_inverted, self.rows.binary_search(&row)) else { return false };
        self.begin(weights);
        self.pin(simd, member, -weights[row].value);
        self.follow(simd, weights);
        true
    }

    #[inline(always)]
    fn begin(&mut self, weights: &[Weight]) {
        self.pivots.clear();
        self.direction.fill([0.0; WIDTH]);
        self.open.fill([1.0; WIDTH]);
        self.open.as_flattened_mut()[self.rows.len()..].fill(0.0);
        self.moves.terms.clear();
        self.moves.terms.extend(self.rows.iter().map(|&row| (row, weights[row].value)));
    }

    /// Takes a whole step, bending it round each bound that it meets.
    #[inline(always)]
    fn follow<S: Simd>(&mut self, simd: S, weights: &mut [Weight]) {
        loop {
            let (direction, open) = (self.direction.as_flattened_mut(), self.open.as_flattened());
            let (mut length, mut blocker) = (1.0, None);
            for (member, (&row, &change)) in self.rows.iter().zip(&*direction).enumerate() {
                let Weight { value, low, high } = weights[row];
                let reach = value + length * change;
                if (reach < low) | (reach > high) && open[member] != 0.0 {
                    (length, blocker) = ((reach.clamp(low, high) - value) / change, Some(member));
                }
            }
            for (&row, change) in self.rows.iter().zip(direction) {
                weights[row] = weights[row].moved(length * *change);
                *change *= 1.0 - length;
            }
            // A closure here would be compiled without the vector instructions.
            let Some(member) = blocker else { break };
            if !self.pin(simd, member, 0.0) {
                break;
            }
        }
        self.moves.terms.iter_mut().for_each(|(row, before)| *before = weights[*row].value - *before);
    }

    /// Fixes one member's part of the direction at `change`, and has the open members adapt, if any can.
    #[inline(always)]
    fn pin<S: Simd>(&mut self, simd: S, member: usize, change: f64) -> bool {
        if self.pivots.len() + 1 >= self.rows.len() {
            return false;
        }
        let width = self.width();
        let (earlier, rest) = self.pinned.split_at_mut(self.pivots.len() * width);
        let column = &mut rest[..width];
        column.copy_from_slice(&self.inverse[member * width..][..width]);
        for (earlier, pivot) in earlier.chunks_exact(width).zip(&self.pivots) {
            mul_add_lines(simd, column, -earlier.as_flattened()[member] / pivot, earlier);
        }
        confine(simd, column, &self.open);
        let (pivot, planned) = (column.as_flattened()[member], self.direction.as_flattened()[member]);
        if pivot <= 0.0 {
            return false;
        }
        mul_add_lines(simd, &mut self.direction, (change - planned) / pivot, column);
        self.direction.as_flattened_mut()[member] = change;
        self.open.as_flattened_mut()[member] = 0.0;
        self.pivots.push(pivot);
        true
    }
}

/// Inverts the inner products of the rows about the last of them, which takes up the others' sum.
#[inline(always)]
fn invert<S: Simd>(simd: S, rows: &[usize], gaps: Rows<'_>, matrix: &mut [Line], spare: &mut [Line]) -> bool {
    let (width, last) = (spare.len(), rows.len() - 1);
    let to_last = gaps.get(rows[last]).as_flattened();
    let largest = rows.iter().fold(0.0, |largest: f32, &row| largest.max(to_last[row]));
    let scale = 0.5 / f64::from(largest);
    matrix.fill([0.0; WIDTH]);
    let (others, last_line) = matrix.split_at_mut(last * width);
    for (member, (line, &row)) in others.chunks_exact_mut(width).zip(rows).enumerate() {
        let (line, to_row) = (line.as_flattened_mut(), gaps.get(row).as_flattened());
        for (entry, &other) in line.iter_mut().zip(&rows[..last]) {
            *entry = scale * (f64::from(to_last[row]) + f64::from(to_last[other]) - f64::from(to_row[other]));
        }
        line[member] += RIDGE;
    }
    // Goodnight's sweep, as one update of rank one. It leaves minus the inverse, plus two on the diagonal.
    for member in 0..last {
        spare.copy_from_slice(&others[member * width..][..width]);
        let pivot = spare.as_flattened()[member];
        if pivot.is_nan() || pivot < 0.1 * RIDGE {
            return false;
        }
        spare.as_flattened_mut()[member] -= 1.0;
        let factor = -pivot.recip();
        for (line, &entry) in others.chunks_exact_mut(width).zip(spare.as_flattened()) {
            mul_add_lines(simd, line, factor * entry, spare);
        }
    }
    for (member, line) in others.chunks_exact_mut(width).enumerate() {
        line.as_flattened_mut()[member] -= 2.0;
        line.as_flattened_mut().iter_mut().for_each(|entry| *entry *= -scale);
        line.as_flattened_mut()[last] = -total(simd, line);
        mul_add_lines(simd, last_line, -1.0, line);
    }
    true
}

/// Clears what rounding left: afterwards only open members move, and by a sum of zero.
#[inline(always)]
fn confine<S: Simd>(simd: S, moves: &mut [Line], open: &[Line]) {
    for (moves, open) in moves.iter_mut().zip(open) {
        (f64x8::load_array_ref(simd, moves) * f64x8::load_array_ref(simd, open)).store_array(moves);
    }
    mul_add_lines(simd, moves, -total(simd, moves) / total(simd, open), open);
}

#[inline(always)]
fn total<S: Simd>(simd: S, lines: &[Line]) -> f64 {
    let mut sum = f64x8::splat(simd, 0.0);
    for line in lines {
        sum += f64x8::load_array_ref(simd, line);
    }
    sum.reduce_sum()
}

/// `target += factor * source`, with one rounding for each value.
#[inline(always)]
fn mul_add_lines<S: Simd>(simd: S, target: &mut [Line], factor: f64, source: &[Line]) {
    for (target, source) in target.iter_mut().zip(source) {
        f64x8::load_array_ref(simd, source)
            .mul_add(factor, f64x8::load_array_ref(simd, target))
            .store_array(target);
    }
}
