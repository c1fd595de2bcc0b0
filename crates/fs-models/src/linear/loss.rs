//! What the solvers need to know of a likelihood.

use super::algebra::Vectors;

/// A convex function of the rows' scores, with its first two derivatives. Scores come as one vector for each
/// class, or as a single vector.
pub(super) trait Loss: Sync {
    /// What [`evaluate`](Self::evaluate) keeps for the derivatives.
    type State: Sync;

    /// The number of vectors of scores. Two or more add up to zero.
    fn n_scores(&self) -> usize;

    /// Whether [`root_curvatures`](Self::root_curvatures) tell the whole Hessian.
    fn is_diagonal(&self) -> bool;

    fn evaluate(&self, scores: &Vectors) -> (f64, Self::State);

    /// Whether the scores lie so far apart that the loss can no longer be followed downhill. That happens only
    /// when the columns order the outcomes perfectly, and such a fit is as good as any.
    fn is_saturated(&self, _state: &Self::State) -> bool {
        false
    }

    /// The derivative by each score.
    fn gradient(&self, state: &Self::State) -> Vectors;

    /// The change in the gradient that goes with these `changes` in the scores.
    fn hessian_times(&self, state: &Self::State, changes: Vectors) -> Vectors;

    /// A bound on each row's curvature along one `score`; `None` if that is always 1.
    fn curvatures(&self, state: &Self::State, score: usize) -> Option<Vec<f64>>;

    /// One vector, of the root of each row's typical curvature.
    fn root_curvatures(&self, state: &Self::State) -> Vectors;
}
