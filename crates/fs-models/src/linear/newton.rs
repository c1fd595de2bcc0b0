//! Newton's method, whose steps do not depend on the columns' units. Conjugate gradients find each step.

use fs_core::numeric::add_scaled;

use super::algebra::{Vectors, dot};
use super::design::Design;
use super::loss::Loss;
use super::preconditioner::{Preconditioner, ScaledRows};
use super::problem::{Point, Problem, precondition};

const MAX_STEPS: usize = 200;
const MAX_PRODUCTS: usize = 250;
/// A step that promises less than this share of the objective is the last.
const TOLERANCE: f64 = 1e-8;
/// Conjugate gradients stop once the squared residual has shrunk by this factor.
const STEP_TOLERANCE: f64 = 1e-2;
/// A full preconditioner costs about as much as one product for one class for every so many columns.
const COLUMNS_PER_PRODUCT: usize = 4;

/// The best weights; `None` if they are not found.
pub(super) fn minimise<L: Loss>(problem: &Problem<'_, Vectors, L>) -> Option<Vectors> {
    let (&Problem { design, loss, penalties }, mut point) = (problem, problem.origin());
    let (mut full, mut products) = (None, 0);
    for _ in 0..MAX_STEPS {
        let roots = loss.root_curvatures(&point.state);
        // A full preconditioner is computed once the products since the last one have cost as much as it would.
        let is_due = (products + 1) * loss.n_scores() * COLUMNS_PER_PRODUCT >= penalties.len();
        if is_due {
            let rows = ScaledRows { design, roots: &roots };
            (full, products) = (Some(Preconditioner::full(&rows, |column| problem.penalty_on(column))), 0);
        }
        let preconditioner = match &full {
            Some(full) => full,
            None => &Preconditioner::diagonal(design.weighted_squares(&roots), |column| {
                problem.penalty_on(column)
            }),
        };
        let gradient = problem.gradient(&point);
        let (step, spent) = if loss.is_diagonal() && is_due {
            (precondition(preconditioner, &gradient), 1)
        } else {
            conjugate_gradients(problem, &point, preconditioner, &gradient)
        };
        products += spent;
        let slope = dot(gradient.flat(), step.flat());
        if slope <= TOLERANCE * point.objective {
            add_scaled(point.weights.flat_mut(), -1.0, step.flat());
            return Some(point.weights);
        }
        let Some(next) = problem.line_search(&point, (&step, &problem.scores(&step)), slope, 1.0) else {
            break;
        };
        point = next;
    }
    loss.is_saturated(&point.state).then_some(point.weights)
}

/// Roughly `Hessian⁻¹ gradient`, and the number of products that it took.
fn conjugate_gradients<L: Loss>(
    problem: &Problem<'_, Vectors, L>,
    point: &Point<L>,
    preconditioner: &Preconditioner,
    gradient: &Vectors,
) -> (Vectors, usize) {
    let (mut step, mut residual) = (problem.zero_weights(), gradient.clone());
    let mut direction = precondition(preconditioner, &residual);
    let mut size = dot(residual.flat(), direction.flat());
    let (target, mut products) = (STEP_TOLERANCE * size, 0);
    while size > target && products < MAX_PRODUCTS {
        let by_row = problem.loss.hessian_times(&point.state, problem.scores(&direction));
        let product = problem.pull_back(&by_row, &direction);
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
