//! Half the summed squared error, as a function of the rows' scores.

use fs_core::numeric::add_scaled;

use super::algebra::{Vectors, dot};
use super::loss::Loss;

/// Scores are measured from the mean of the numbers.
pub(super) struct SquaredError {
    pub mean: f64,
    deviations: Vec<f64>,
}

impl SquaredError {
    pub fn new(numbers: &[f64]) -> Self {
        // Summing differences makes the mean of a constant exact.
        let first = numbers.first().copied().unwrap_or_default();
        let mean = first + numbers.iter().map(|number| number - first).sum::<f64>() / numbers.len() as f64;
        Self { mean, deviations: numbers.iter().map(|number| number - mean).collect() }
    }
}

impl Loss for SquaredError {
    /// Each score less its target.
    type State = Vectors;

    fn n_scores(&self) -> usize {
        1
    }

    fn is_diagonal(&self) -> bool {
        true
    }

    fn evaluate(&self, scores: &Vectors) -> (f64, Vectors) {
        let mut errors = scores.clone();
        add_scaled(errors.get_mut(0), -1.0, &self.deviations);
        (0.5 * dot(errors.flat(), errors.flat()), errors)
    }

    fn gradient(&self, errors: &Vectors) -> Vectors {
        errors.clone()
    }

    fn hessian_times(&self, _: &Vectors, changes: Vectors) -> Vectors {
        changes
    }

    fn curvatures(&self, _: &Vectors, _: usize) -> Option<Vec<f64>> {
        None
    }

    fn root_curvatures(&self, errors: &Vectors) -> Vectors {
        Vectors::one(std::iter::repeat_n(1.0, errors.len()))
    }
}
