//! Newton's method for the penalised cross-entropy. Its steps do not depend on the columns' units.
//!
//! Conjugate gradients find each step. All vectors over classes add up to zero, so the last class is derived
//! from the others.

use fs_core::numeric::add_scaled;

use super::algebra::{Vectors, dot};
use super::gram::Columns;
use super::loss::CrossEntropy;
use super::preconditioner::{Preconditioner, ScaledRows};
use super::products::{combine, project};
use super::softmax::Softmax;
use crate::present::Present;

const MAX_STEPS: usize = 200;
const MAX_PRODUCTS: usize = 250;
/// A step that promises less than this share of the objective is the last.
const TOLERANCE: f64 = 1e-8;
/// Conjugate gradients stop once the squared residual has shrunk by this factor.
const STEP_TOLERANCE: f64 = 1e-2;
/// A full preconditioner costs about as much as one product for one class for every so many columns.
const COLUMNS_PER_PRODUCT: usize = 4;

/// The weights and the intercept of each class that minimise `Σ weight · cross-entropy + ½ penalty |W|²`.
pub(super) fn minimise(
    columns: &impl Columns,
    present: &Present,
    penalty: f64,
) -> Option<(Vectors, Vec<f64>)> {
    let (n_rows, n_columns) = columns.shape();
    let mut design = Vectors::zeros(n_columns + 1, n_rows);
    (0..n_columns).for_each(|column| columns.read(column, 0..n_rows, design.get_mut(column)));
    design.get_mut(n_columns).fill(1.0);
    let problem = Problem {
        design,
        loss: CrossEntropy::new(present),
        penalty,
        n_columns,
        n_classes: present.classes.len(),
    };
    let weights = problem.solve()?;
    let intercepts = weights.iter().map(|weights| weights[n_columns]).collect();
    Some((weights, intercepts))
}

struct Problem {
    /// The columns, and then one of ones for the intercept.
    design: Vectors,
    loss: CrossEntropy,
    penalty: f64,
    n_columns: usize,
    n_classes: usize,
}

/// Weights for each class, and what follows from them.
struct Point {
    weights: Vectors,
    scores: Vectors,
    softmax: Softmax,
    objective: f64,
}

impl Problem {
    fn solve(&self) -> Option<Vectors> {
        if self.n_classes < 2 {
            return Some(self.zero_weights());
        }
        let mut point = self.evaluate(self.zero_weights(), self.loss.zero_scores());
        let (mut full, mut products) = (None, 0);
        for _ in 0..MAX_STEPS {
            let rows = || ScaledRows {
                design: &self.design,
                roots: self.loss.root_curvatures(&point.softmax.probabilities),
            };
            // A full preconditioner is bought once the products without a fresh one have cost as much.
            let is_due = (products + 1) * self.n_classes * COLUMNS_PER_PRODUCT >= self.n_columns;
            if is_due {
                (full, products) = (Some(Preconditioner::full(&rows(), |column| self.penalty_on(column))), 0);
            }
            let preconditioner = match &full {
                Some(full) => full,
                None => &Preconditioner::diagonal(&rows(), |column| self.penalty_on(column)),
            };
            let gradient = self.gradient(&point);
            let (step, spent) = if self.n_classes == 2 && is_due {
                (precondition(preconditioner, &gradient), 1)
            } else {
                self.conjugate_gradients(&point, preconditioner, &gradient)
            };
            products += spent;
            let slope = dot(gradient.flat(), step.flat());
            if slope <= TOLERANCE * point.objective {
                add_scaled(point.weights.flat_mut(), -1.0, step.flat());
                return Some(point.weights);
            }
            point = self.line_search(&point, &step, slope)?;
        }
        None
    }

    fn zero_weights(&self) -> Vectors {
        Vectors::zeros(self.n_classes, self.n_columns + 1)
    }

    fn evaluate(&self, weights: Vectors, scores: Vectors) -> Point {
        let softmax = Softmax::of(&scores);
        let squares: f64 = weights.iter().map(|weights| dot(&weights[..self.n_columns], weights)).sum();
        let objective = self.loss.value(&scores, &softmax) + 0.5 * self.penalty * squares;
        Point { weights, scores, softmax, objective }
    }

    fn scores(&self, weights: &Vectors) -> Vectors {
        let mut scores = self.loss.zero_scores();
        combine(&self.design, weights, self.n_classes - 1, &mut scores);
        with_last_class(scores)
    }

    /// `Xᵀ by_row + penalty · weights`, the form of the gradient and of a product with the Hessian.
    fn pull_back(&self, by_row: &Vectors, weights: &Vectors) -> Vectors {
        let mut result = self.zero_weights();
        project(&self.design, by_row, self.n_classes - 1, &mut result);
        for (result, weights) in result.iter_mut().zip(weights.iter()) {
            add_scaled(&mut result[..self.n_columns], self.penalty, weights);
        }
        with_last_class(result)
    }

    fn penalty_on(&self, column: usize) -> f64 {
        if column < self.n_columns { self.penalty } else { 0.0 }
    }

    fn gradient(&self, point: &Point) -> Vectors {
        self.pull_back(&self.loss.gradient(&point.softmax.probabilities), &point.weights)
    }

    fn hessian_times(&self, point: &Point, direction: &Vectors) -> Vectors {
        self.pull_back(
            &self.loss.hessian_times(&point.softmax.probabilities, self.scores(direction)),
            direction,
        )
    }

    /// Roughly `Hessian⁻¹ gradient`, and the number of products that it took.
    fn conjugate_gradients(
        &self,
        point: &Point,
        preconditioner: &Preconditioner,
        gradient: &Vectors,
    ) -> (Vectors, usize) {
        let (mut step, mut residual) = (self.zero_weights(), gradient.clone());
        let mut direction = precondition(preconditioner, &residual);
        let mut size = dot(residual.flat(), direction.flat());
        let (target, mut products) = (STEP_TOLERANCE * size, 0);
        while size > target && products < MAX_PRODUCTS {
            let product = self.hessian_times(point, &direction);
            products += 1;
            let length = size / dot(direction.flat(), product.flat());
            add_scaled(step.flat_mut(), length, direction.flat());
            add_scaled(residual.flat_mut(), -length, product.flat());
            let mut next = precondition(preconditioner, &residual);
            let next_size = dot(residual.flat(), next.flat());
            add_scaled(next.flat_mut(), next_size / size, direction.flat());
            (direction, size) = (next, next_size);
        }
        (step, products)
    }

    /// Moves against `step`, along which the objective starts to fall at the rate `slope`.
    fn line_search(&self, from: &Point, step: &Vectors, slope: f64) -> Option<Point> {
        const MAX_HALVINGS: usize = 60;
        let score_step = self.scores(step);
        let moved = |length: f64| {
            let (mut weights, mut scores) = (from.weights.clone(), from.scores.clone());
            add_scaled(weights.flat_mut(), -length, step.flat());
            add_scaled(scores.flat_mut(), -length, score_step.flat());
            (length, self.evaluate(weights, scores))
        };
        let gain = |point: &Point| (from.objective - point.objective) / slope;
        let mut trials =
            std::iter::successors(Some(1.0), |length| Some(length / 2.0)).take(MAX_HALVINGS).map(moved);
        let (length, point) = trials.find(|(length, point)| gain(point) >= 1e-4 * length)?;
        // A quadratic gains one half. Far more means an exponential tail, on which whole steps fall short.
        let further = (gain(&point) > 0.58).then(|| moved(2.0 * length).1);
        Some(further.filter(|further| further.objective < point.objective).unwrap_or(point))
    }
}

fn precondition(preconditioner: &Preconditioner, vectors: &Vectors) -> Vectors {
    let mut solved = vectors.clone();
    preconditioner.solve(solved.iter_mut().take(vectors.count() - 1));
    with_last_class(solved)
}

/// Sets the last vector to minus the sum of the others.
fn with_last_class(mut vectors: Vectors) -> Vectors {
    let (stride, last) = (vectors.stride(), vectors.count() - 1);
    let (others, last) = vectors.flat_mut().split_at_mut(last * stride);
    last.fill(0.0);
    others.chunks_exact(stride).for_each(|other| add_scaled(last, -1.0, other));
    vectors
}
