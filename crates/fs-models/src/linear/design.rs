//! What a solver needs of the columns: centred ones, and last one of ones for the intercept.

use super::algebra::{Vectors, dot};
use super::gram::Columns;
use super::preconditioner::ScaledRows;
use super::products::{combine, project};

pub(super) trait Design {
    /// The numbers of rows and of columns.
    fn shape(&self) -> (usize, usize);

    /// Sets each of the first `count` of `out` to the sum of the columns, times its own of `weights`.
    fn combine(&self, weights: &Vectors, count: usize, out: &mut Vectors);

    /// Sets each of the first `count` of `out` to the dot products of its own of `by_row` with the columns.
    fn project(&self, by_row: &Vectors, count: usize, out: &mut Vectors);

    /// Each column's sum of squares, after each row is multiplied by its entry in `roots`.
    fn weighted_squares(&self, roots: &Vectors) -> Vec<f64>;
}

impl Design for Vectors {
    fn shape(&self) -> (usize, usize) {
        (self.len(), self.count())
    }

    fn combine(&self, weights: &Vectors, count: usize, out: &mut Vectors) {
        combine(self, weights, count, out);
    }

    fn project(&self, by_row: &Vectors, count: usize, out: &mut Vectors) {
        project(self, by_row, count, out);
    }

    fn weighted_squares(&self, roots: &Vectors) -> Vec<f64> {
        let mut squares = Vec::with_capacity(self.count());
        ScaledRows { design: self, roots }.each(|_, values| squares.push(dot(values, values)));
        squares
    }
}
