//! The weighted cross-entropy as a function of the rows' scores, with its first two derivatives.
//!
//! Nothing here subtracts a probability from 1, which would cancel once a row is classified with confidence.

use fs_core::simd::*;
use fs_core::vectorized;

use super::algebra::Vectors;
use super::loss::Loss;
use super::softmax::Softmax;
use crate::present::Present;

pub(super) struct CrossEntropy {
    /// For each class, 1 in its rows.
    members: Vectors,
    /// One vector, of each row's weight.
    weights: Vectors,
}

impl CrossEntropy {
    pub fn new(present: &Present) -> Self {
        let n_rows = present.labels.len();
        let (mut members, mut weights) =
            (Vectors::zeros(present.classes.len(), n_rows), Vectors::zeros(1, n_rows));
        for (row, &label) in present.labels.iter().enumerate() {
            members.get_mut(label)[row] = 1.0;
            weights.get_mut(0)[row] = present.weights[label];
        }
        Self { members, weights }
    }

    #[inline(always)]
    fn of_true_class<S: Simd>(&self, simd: S, values: &Vectors, line: usize) -> f64x8<S> {
        let mut own = f64x8::splat(simd, 0.0);
        for class in 0..values.count() {
            own = self.members.line(simd, class, line).mul_add(values.line(simd, class, line), own);
        }
        own
    }
}

impl Loss for CrossEntropy {
    /// For each class, each row's probability.
    type State = Vectors;

    fn n_scores(&self) -> usize {
        self.members.count()
    }

    fn is_diagonal(&self) -> bool {
        self.n_scores() == 2
    }

    fn evaluate(&self, scores: &Vectors) -> (f64, Vectors) {
        let softmax = Softmax::of(scores);
        let value = vectorized!(simd => {
            let mut total = f64x8::splat(simd, 0.0);
            for line in 0..scores.n_lines() {
                let losses = softmax.loss(self.of_true_class(simd, scores, line), line);
                total = losses.mul_add(self.weights.line(simd, 0, line), total);
            }
            total.reduce_sum()
        });
        (value, softmax.probabilities)
    }

    fn gradient(&self, probabilities: &Vectors) -> Vectors {
        let mut gradient = Vectors::zeros(probabilities.count(), probabilities.len());
        vectorized!(simd => for line in 0..gradient.n_lines() {
            let (weight, mut wrong) = (self.weights.line(simd, 0, line), f64x8::splat(simd, 0.0));
            for class in 0..gradient.count() {
                let is_other = self.members.line(simd, class, line).simd_eq(0.0);
                wrong = is_other.select(wrong + probabilities.line(simd, class, line), wrong);
            }
            for class in 0..gradient.count() {
                let is_other = self.members.line(simd, class, line).simd_eq(0.0);
                let error = is_other.select(probabilities.line(simd, class, line), -wrong);
                gradient.set_line(class, line, error * weight);
            }
        });
        gradient
    }

    fn hessian_times(&self, probabilities: &Vectors, mut changes: Vectors) -> Vectors {
        vectorized!(simd => for line in 0..changes.n_lines() {
            let (own, mut mean) = (self.of_true_class(simd, &changes, line), f64x8::splat(simd, 0.0));
            for class in 0..changes.count() {
                mean = probabilities.line(simd, class, line).mul_add(changes.line(simd, class, line) - own, mean);
            }
            for class in 0..changes.count() {
                let weight = self.weights.line(simd, 0, line) * probabilities.line(simd, class, line);
                changes.set_line(class, line, weight * (changes.line(simd, class, line) - own - mean));
            }
        });
        changes
    }

    fn curvatures(&self, probabilities: &Vectors, score: usize) -> Option<Vec<f64>> {
        /// Keeps a step finite where every row is classified with confidence.
        const LEAST: f64 = 1e-6;
        let rows = probabilities.get(score).iter().zip(self.weights.get(0));
        Some(
            rows.map(|(probability, weight)| weight * (probability * (1.0 - probability)).max(LEAST))
                .collect(),
        )
    }

    /// A row's typical curvature is the mean non-zero eigenvalue of its Hessian.
    fn root_curvatures(&self, probabilities: &Vectors) -> Vectors {
        let (mut roots, per_pair) = (self.weights.clone(), 2.0 / (probabilities.count() - 1) as f64);
        vectorized!(simd => for line in 0..roots.n_lines() {
            let (mut pairs, mut earlier) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 0.0));
            for class in 0..probabilities.count() {
                let probability = probabilities.line(simd, class, line);
                (pairs, earlier) = (probability.mul_add(earlier, pairs), earlier + probability);
            }
            roots.set_line(0, line, (roots.line(simd, 0, line) * per_pair * pairs).sqrt());
        });
        roots
    }
}
