//! Cheap stand-ins for the inverse Hessian.
//!
//! In logistic regression, a row's curvature is a matrix over classes. Replacing it by its mean eigenvalue gives one small matrix
//! that serves every class, and is the exact Hessian for two.

use std::ops::Range;

use fs_core::vectorized;

use super::algebra::Vectors;
use super::cholesky::Cholesky;
use super::gram::Columns;

pub(super) enum Preconditioner {
    /// Undoes the columns' units, for the price of one pass.
    Diagonal(Vec<f64>),
    /// Undoes their correlations too, for a pass for each column.
    Full(Cholesky),
}

impl Preconditioner {
    pub fn diagonal(mut squares: Vec<f64>, penalty_on: impl Fn(usize) -> f64) -> Self {
        for (column, squares) in squares.iter_mut().enumerate() {
            *squares = (*squares + penalty_on(column)).max(1e-100);
        }
        Self::Diagonal(squares)
    }

    pub fn full(rows: &ScaledRows<'_>, penalty_on: impl Fn(usize) -> f64) -> Self {
        Self::Full(Cholesky::new(rows.column_gram(), penalty_on))
    }

    pub fn solve<'a>(&self, vectors: impl Iterator<Item = &'a mut [f64]>) {
        match self {
            Self::Diagonal(curvatures) => vectorized!(_ => for vector in vectors {
                vector.iter_mut().zip(curvatures).for_each(|(value, curvature)| *value /= curvature);
            }),
            Self::Full(factor) => factor.solve(vectors),
        }
    }
}

/// The design with each row multiplied by the root of its curvature.
pub(super) struct ScaledRows<'a> {
    pub design: &'a Vectors,
    pub roots: &'a Vectors,
}

impl Columns for ScaledRows<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.design.len(), self.design.count())
    }

    fn read(&self, column: usize, rows: Range<usize>, out: &mut [f64]) {
        let values = self.design.get(column)[rows.clone()].iter().zip(&self.roots.get(0)[rows]);
        vectorized!(_ => for (out, (value, root)) in out.iter_mut().zip(values) {
            *out = value * root;
        });
    }
}
