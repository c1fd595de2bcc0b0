//! A loss with a ridge penalty, as a function of the weights.
//!
//! Vectors over classes add up to zero, so the last class is derived from the others.

use fs_core::numeric::add_scaled;

use super::algebra::{Vectors, dot};
use super::design::Design;
use super::loss::Loss;
use super::preconditioner::Preconditioner;

/// For each score, to minimise `loss + ½ Σ penalty · weight²`. The `design` has a column for each of the
/// `penalties`, and then one of ones for the intercept.
pub(super) struct Problem<'a, D, L> {
    pub design: &'a D,
    pub loss: &'a L,
    pub penalties: &'a [f64],
}

/// Weights for each score, and what follows from them.
pub(super) struct Point<L: Loss> {
    pub weights: Vectors,
    scores: Vectors,
    pub state: L::State,
    pub objective: f64,
}

impl<D: Design, L: Loss> Problem<'_, D, L> {
    /// The point at which every weight is zero.
    pub fn origin(&self) -> Point<L> {
        self.evaluate(self.zero_weights(), self.zero_scores())
    }

    pub fn zero_weights(&self) -> Vectors {
        Vectors::zeros(self.loss.n_scores(), self.design.shape().1)
    }

    fn zero_scores(&self) -> Vectors {
        Vectors::zeros(self.loss.n_scores(), self.design.shape().0)
    }

    fn evaluate(&self, weights: Vectors, scores: Vectors) -> Point<L> {
        let (loss, state) = self.loss.evaluate(&scores);
        Point { objective: loss + 0.5 * self.penalised_squares(&weights), weights, scores, state }
    }

    /// `Σ penalty · weight²`.
    pub fn penalised_squares(&self, weights: &Vectors) -> f64 {
        let mut pull = vec![0.0; self.penalties.len()];
        let of_score = |weights: &[f64]| {
            pull.iter_mut().zip(weights).zip(self.penalties).for_each(|((to, weight), by)| *to = by * weight);
            dot(&pull, weights)
        };
        weights.iter().map(of_score).sum()
    }

    pub fn scores(&self, weights: &Vectors) -> Vectors {
        let mut scores = self.zero_scores();
        self.design.combine(weights, n_independent(weights), &mut scores);
        with_last_class(scores)
    }

    /// `Xᵀ by_row + penalties · weights`, the form of the gradient and of a product with the Hessian.
    pub fn pull_back(&self, by_row: &Vectors, weights: &Vectors) -> Vectors {
        let mut result = self.zero_weights();
        self.design.project(by_row, n_independent(by_row), &mut result);
        for (targets, weights) in result.iter_mut().zip(weights.iter()) {
            for ((target, weight), penalty) in targets.iter_mut().zip(weights).zip(self.penalties) {
                *target += penalty * weight;
            }
        }
        with_last_class(result)
    }

    pub fn gradient(&self, point: &Point<L>) -> Vectors {
        self.pull_back(&self.loss.gradient(&point.state), &point.weights)
    }

    pub fn penalty_on(&self, column: usize) -> f64 {
        self.penalties.get(column).copied().unwrap_or_default()
    }

    /// Moves against a `step` of the weights and of their scores, along which the objective starts to fall at the
    /// rate `slope`. A step of `length` is tried first.
    pub fn line_search(
        &self,
        from: &Point<L>,
        (step, score_step): (&Vectors, &Vectors),
        slope: f64,
        length: f64,
    ) -> Option<Point<L>> {
        const MAX_HALVINGS: usize = 60;
        let moved = |length: f64| {
            let (mut weights, mut scores) = (from.weights.clone(), from.scores.clone());
            add_scaled(weights.flat_mut(), -length, step.flat());
            add_scaled(scores.flat_mut(), -length, score_step.flat());
            (length, self.evaluate(weights, scores))
        };
        let gain = |(length, point): &(f64, Point<L>)| (from.objective - point.objective) / (slope * length);
        let lengths = std::iter::successors(Some(length), |length| Some(length / 2.0));
        let best = lengths.take(MAX_HALVINGS).map(moved).find(|trial| gain(trial) >= 1e-4)?;
        // On a quadratic the gain would be one half. Much more means that the loss falls off exponentially
        // here, so that a Newton step is too short, and a double one is tried.
        let further = (best.0 == length && gain(&best) > 0.58).then(|| moved(2.0 * length).1);
        Some(further.filter(|further| further.objective < best.1.objective).unwrap_or(best.1))
    }
}

pub(super) fn precondition(preconditioner: &Preconditioner, vectors: &Vectors) -> Vectors {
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
