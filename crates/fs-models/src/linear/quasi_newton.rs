//! L-BFGS (Liu and Nocedal 1989), for tables on which one Newton step costs more than all of its steps.
//!
//! A step takes two passes over the table. Its length comes from the exact curvature along it, which takes none.

use std::collections::VecDeque;

use fs_core::numeric::add_scaled;

use super::algebra::{Vectors, dot};
use super::design::Design;
use super::loss::Loss;
use super::preconditioner::Preconditioner;
use super::problem::{Point, Problem, precondition};

const MAX_STEPS: usize = 500;
/// Steps that are remembered.
const MEMORY: usize = 6;
/// Steps after which the columns' curvatures are measured again.
const STEPS_PER_DIAGONAL: usize = 10;
/// The most that may be left to gain, as a share of what was gained, or of the objective if that is less.
const TOLERANCE: f64 = 0.003;
/// Along a mixture of columns, the curvature is taken to be at least this share of their own.
const FLATTEST: f64 = 1e-4;
/// Below this, the residuals would vanish in single precision.
const LEAST_OBJECTIVE: f64 = 1e-25;

/// One step, and how the gradient changed along it.
struct Lesson {
    step: Vectors,
    change: Vectors,
    /// The inner product of the two.
    curvature: f64,
}

/// Weights that are nearly the best; `None` if that cannot be shown.
pub(super) fn minimise<D: Design, L: Loss>(problem: &Problem<'_, D, L>) -> Option<Vectors> {
    let (loss, mut point) = (problem.loss, problem.origin());
    let (mut gradient, mut lessons) = (problem.gradient(&point), VecDeque::new());
    let [mut diagonal, mut flattest] = curvatures(problem, &point);
    let first = Some(point.objective).filter(|&first| first > LEAST_OBJECTIVE)?;
    for done in 1..=MAX_STEPS {
        let step = direction(&gradient, &lessons, &diagonal);
        let (slope, scores) = (dot(gradient.flat(), step.flat()), problem.scores(&step));
        let curvature = dot(scores.flat(), loss.hessian_times(&point.state, scores.clone()).flat());
        let length = slope / (curvature + problem.penalised_squares(&step));
        let next = (slope > 0.0).then(|| problem.line_search(&point, (&step, &scores), slope, length));
        let last = std::mem::replace(&mut point, next.flatten()?);
        let (mut step, mut change) =
            (last.weights, std::mem::replace(&mut gradient, problem.gradient(&point)));
        // A small step proves nothing, as progress stalls for a while among correlated columns. This is a bound.
        let most_left = 0.5 * dot(gradient.flat(), precondition(&flattest, &gradient).flat());
        if most_left <= TOLERANCE * point.objective.min(first - point.objective) {
            return Some(point.weights);
        }
        add_scaled(step.flat_mut(), -1.0, point.weights.flat());
        add_scaled(change.flat_mut(), -1.0, gradient.flat());
        let curvature = dot(step.flat(), change.flat());
        if curvature > 0.0 {
            lessons.truncate(MEMORY - 1);
            lessons.push_front(Lesson { step, change, curvature });
        }
        if done % STEPS_PER_DIAGONAL == 0 {
            [diagonal, flattest] = curvatures(problem, &point);
        }
    }
    None
}

/// For each column, the curvature along it alone, and the least along any mixture with others.
fn curvatures<D: Design, L: Loss>(problem: &Problem<'_, D, L>, point: &Point<L>) -> [Preconditioner; 2] {
    let own = problem.design.weighted_squares(&problem.loss.root_curvatures(&point.state));
    // The columns are centred, so the intercept, which comes last, mixes with none.
    let mut least = own.clone();
    least[..problem.penalties.len()].iter_mut().for_each(|squares| *squares *= FLATTEST);
    [own, least].map(|squares| Preconditioner::diagonal(squares, |column| problem.penalty_on(column)))
}

/// Roughly `Hessian⁻¹ gradient`, by the two-loop recursion over `lessons`, of which the latest is first.
fn direction(gradient: &Vectors, lessons: &VecDeque<Lesson>, diagonal: &Preconditioner) -> Vectors {
    let mut rest = gradient.clone();
    let share = |lesson: &Lesson| {
        let share = dot(lesson.step.flat(), rest.flat()) / lesson.curvature;
        add_scaled(rest.flat_mut(), -share, lesson.change.flat());
        share
    };
    let shares = Vec::from_iter(lessons.iter().map(share));
    let mut direction = precondition(diagonal, &rest);
    if let Some(Lesson { change, curvature, .. }) = lessons.front() {
        let scale = curvature / dot(change.flat(), precondition(diagonal, change).flat());
        direction.flat_mut().iter_mut().for_each(|value| *value *= scale);
    }
    for (lesson, share) in lessons.iter().zip(shares).rev() {
        let overlap = dot(lesson.change.flat(), direction.flat()) / lesson.curvature;
        add_scaled(direction.flat_mut(), share - overlap, lesson.step.flat());
    }
    direction
}
