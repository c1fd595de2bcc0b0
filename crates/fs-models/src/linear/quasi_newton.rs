//! L-BFGS (Liu and Nocedal 1989), for tables on which one Newton step costs more than all of its steps.
//!
//! A step takes two passes over the table. Its length comes from the exact curvature along it, which takes none.

use std::collections::VecDeque;

use fs_core::numeric::add_scaled;

use super::algebra::{Vectors, dot};
use super::design::Design;
use super::loss::Loss;
use super::preconditioner::Preconditioner;
use super::problem::{Problem, precondition};

const MAX_STEPS: usize = 200;
/// Steps that are remembered.
const MEMORY: usize = 6;
/// Steps after which the columns' curvatures are measured again.
const STEPS_PER_DIAGONAL: usize = 10;
/// The last step lowers the objective by less than this share of what all did. Further ones no longer change how well
/// new rows are predicted.
const TOLERANCE: f64 = 1e-4;

/// One step, and how the gradient changed along it.
struct Lesson {
    step: Vectors,
    change: Vectors,
    /// The inner product of the two.
    curvature: f64,
}

/// Weights that predict as the best ones would.
pub(super) fn minimise<D: Design, L: Loss>(problem: &Problem<'_, D, L>) -> Vectors {
    let (loss, mut point) = (problem.loss, problem.origin());
    let (mut gradient, mut lessons) = (problem.gradient(&point), VecDeque::new());
    let mut diagonal = problem.diagonal(&loss.root_curvatures(&point.state));
    let first = point.objective;
    for done in 1..=MAX_STEPS {
        let step = direction(&gradient, &lessons, &diagonal);
        let (slope, scores) = (dot(gradient.flat(), step.flat()), problem.scores(&step));
        let curvature = dot(scores.flat(), loss.hessian_times(&point.state, scores.clone()).flat());
        let length = slope / (curvature + problem.penalised_squares(&step));
        let next = (slope > 0.0).then(|| problem.line_search(&point, (&step, &scores), slope, length));
        let Some(next) = next.flatten() else { break };
        let last = std::mem::replace(&mut point, next);
        if last.objective - point.objective <= TOLERANCE * (first - point.objective) {
            break;
        }
        let (mut step, mut change) =
            (last.weights, std::mem::replace(&mut gradient, problem.gradient(&point)));
        add_scaled(step.flat_mut(), -1.0, point.weights.flat());
        add_scaled(change.flat_mut(), -1.0, gradient.flat());
        let curvature = dot(step.flat(), change.flat());
        if curvature > 0.0 {
            lessons.truncate(MEMORY - 1);
            lessons.push_front(Lesson { step, change, curvature });
        }
        if done % STEPS_PER_DIAGONAL == 0 {
            diagonal = problem.diagonal(&loss.root_curvatures(&point.state));
        }
    }
    point.weights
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
