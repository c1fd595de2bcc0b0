//! Newton's method for a loss with a ridge penalty. Its steps do not depend on the columns' units.
//!
//! Conjugate gradients find each step. Vectors over classes add up to zero, so the last class is derived from
//! the others.

use fs_core::numeric::add_scaled;

use super::algebra::{Vectors, dot};
use super::design::Design;
use super::loss::Loss;
use super::preconditioner::{Preconditioner, ScaledRows};

const MAX_STEPS: usize = 200;
const MAX_PRODUCTS: usize = 250;
/// A step that promises less than this share of the objective is the last.
const TOLERANCE: f64 = 1e-8;
/// The same for a design of more than so many values, where further digits cost seconds and change no prediction.
const LARGE: usize = 1 << 22;
const TOLERANCE_IF_LARGE: f64 = 1e-4;
/// Conjugate gradients stop once the squared residual has shrunk by this factor.
const STEP_TOLERANCE: f64 = 1e-2;
/// A full preconditioner costs about as much as one product for one class for every so many columns.
const COLUMNS_PER_PRODUCT: usize = 4;

/// For each score, the weights that minimise `loss + ½ Σ penalty · weight²`. The `design` has a column for each
/// of the `penalties`, and then one of ones for the intercept.
pub(super) fn minimise(design: &dyn Design, penalties: &[f64], loss: &impl Loss) -> Option<Vectors> {
    Problem { design, loss, penalties, n_scores: loss.n_scores() }.solve()
}

struct Problem<'a, L> {
    design: &'a dyn Design,
    loss: &'a L,
    penalties: &'a [f64],
    n_scores: usize,
}

/// Weights for each score, and what follows from them.
struct Point<L: Loss> {
    weights: Vectors,
    scores: Vectors,
    state: L::State,
    objective: f64,
}

impl<L: Loss> Problem<'_, L> {
    fn solve(&self) -> Option<Vectors> {
        let mut point = self.evaluate(self.zero_weights(), self.zero_scores());
        let (mut full, mut products) = (None, 0);
        let (n_rows, n_columns) = self.design.shape();
        let tolerance = if n_rows * n_columns > LARGE { TOLERANCE_IF_LARGE } else { TOLERANCE };
        for _ in 0..MAX_STEPS {
            let roots = self.loss.root_curvatures(&point.state);
            // A full preconditioner is computed once the products since the last one have cost as much as it would.
            let is_due = (products + 1) * self.n_scores * COLUMNS_PER_PRODUCT >= self.penalties.len();
            let dense = self.design.as_dense().filter(|_| is_due);
            if let Some(design) = dense {
                let rows = ScaledRows { design, roots: &roots };
                (full, products) = (Some(Preconditioner::full(&rows, |column| self.penalty_on(column))), 0);
            }
            let preconditioner = match &full {
                Some(full) => full,
                None => &Preconditioner::diagonal(self.design.weighted_squares(&roots), |column| {
                    self.penalty_on(column)
                }),
            };
            let gradient = self.gradient(&point);
            let (step, spent) = if self.loss.is_diagonal() && dense.is_some() {
                (precondition(preconditioner, &gradient), 1)
            } else {
                self.conjugate_gradients(&point, preconditioner, &gradient)
            };
            products += spent;
            let slope = dot(gradient.flat(), step.flat());
            if slope <= tolerance * point.objective {
                add_scaled(point.weights.flat_mut(), -1.0, step.flat());
                return Some(point.weights);
            }
            let Some(next) = self.line_search(&point, &step, slope) else { break };
            point = next;
        }
        self.loss.is_saturated(&point.state).then_some(point.weights)
    }

    fn zero_weights(&self) -> Vectors {
        Vectors::zeros(self.n_scores, self.design.shape().1)
    }

    fn zero_scores(&self) -> Vectors {
        Vectors::zeros(self.n_scores, self.design.shape().0)
    }

    fn evaluate(&self, weights: Vectors, scores: Vectors) -> Point<L> {
        let (loss, state) = self.loss.evaluate(&scores);
        let mut pull = self.zero_weights();
        self.add_penalties(&mut pull, &weights);
        Point { objective: loss + 0.5 * dot(pull.flat(), weights.flat()), weights, scores, state }
    }

    fn scores(&self, weights: &Vectors) -> Vectors {
        let mut scores = self.zero_scores();
        self.design.combine(weights, n_independent(weights), &mut scores);
        with_last_class(scores)
    }

    /// `Xᵀ by_row + penalties · weights`, the form of the gradient and of a product with the Hessian.
    fn pull_back(&self, by_row: &Vectors, weights: &Vectors) -> Vectors {
        let mut result = self.zero_weights();
        self.design.project(by_row, n_independent(by_row), &mut result);
        self.add_penalties(&mut result, weights);
        with_last_class(result)
    }

    fn add_penalties(&self, targets: &mut Vectors, weights: &Vectors) {
        for (targets, weights) in targets.iter_mut().zip(weights.iter()) {
            for ((target, weight), penalty) in targets.iter_mut().zip(weights).zip(self.penalties) {
                *target += penalty * weight;
            }
        }
    }

    fn penalty_on(&self, column: usize) -> f64 {
        self.penalties.get(column).copied().unwrap_or_default()
    }

    fn gradient(&self, point: &Point<L>) -> Vectors {
        self.pull_back(&self.loss.gradient(&point.state), &point.weights)
    }

    fn hessian_times(&self, point: &Point<L>, direction: &Vectors) -> Vectors {
        self.pull_back(&self.loss.hessian_times(&point.state, self.scores(direction)), direction)
    }

    /// Roughly `Hessian⁻¹ gradient`, and the number of products that it took.
    fn conjugate_gradients(
        &self,
        point: &Point<L>,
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
            let curvature = dot(direction.flat(), product.flat());
            // Cox's loss is level along the intercept, where only rounding gives it a gradient.
            if curvature <= 0.0 {
                break;
            }
            let length = size / curvature;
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
    fn line_search(&self, from: &Point<L>, step: &Vectors, slope: f64) -> Option<Point<L>> {
        const MAX_HALVINGS: usize = 60;
        let score_step = self.scores(step);
        let moved = |length: f64| {
            let (mut weights, mut scores) = (from.weights.clone(), from.scores.clone());
            add_scaled(weights.flat_mut(), -length, step.flat());
            add_scaled(scores.flat_mut(), -length, score_step.flat());
            (length, self.evaluate(weights, scores))
        };
        let gain = |point: &Point<L>| (from.objective - point.objective) / slope;
        let mut trials =
            std::iter::successors(Some(1.0), |length| Some(length / 2.0)).take(MAX_HALVINGS).map(moved);
        let (length, point) = trials.find(|(length, point)| gain(point) >= 1e-4 * length)?;
        // On a quadratic the gain would be one half. Much more means that the loss falls off exponentially
        // here, so that a Newton step is too short, and a double one is tried.
        let further = (gain(&point) > 0.58).then(|| moved(2.0 * length).1);
        Some(further.filter(|further| further.objective < point.objective).unwrap_or(point))
    }
}

fn precondition(preconditioner: &Preconditioner, vectors: &Vectors) -> Vectors {
    let mut solved = vectors.clone();
    preconditioner.solve(solved.iter_mut().take(n_independent(vectors)));
    with_last_class(solved)
}

fn n_independent(vectors: &Vectors) -> usize {
    (vectors.count() - 1).max(1)
}

/// Sets the last of several vectors to minus the sum of the others.
fn with_last_class(mut vectors: Vectors) -> Vectors {
    if vectors.count() == 1 {
        return vectors;
    }
    let (stride, last) = (vectors.stride(), vectors.count() - 1);
    let (others, last) = vectors.flat_mut().split_at_mut(last * stride);
    last.fill(0.0);
    others.chunks_exact(stride).for_each(|other| add_scaled(last, -1.0, other));
    vectors
}
