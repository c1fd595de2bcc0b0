//! Any optimiser on the caller's own function.

use fs_core::Seed;
use fs_meta::{Budget, ContinuousProblem, Improvement, SearchError, SubsetProblem};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::wording::explained;

/// The best argument, its value, the evaluations used, and each improvement.
type Found<T> = (Vec<T>, f64, usize, Vec<(usize, f64)>);

const USUAL_EVALUATIONS: usize = 1000;

/// A Python function. The first exception that it raises ends the search, and is passed on.
struct Callback<'py> {
    function: Bound<'py, PyAny>,
    raised: Option<PyErr>,
}

impl Callback<'_> {
    fn call<T: numpy::Element>(&mut self, argument: impl Iterator<Item = T>) -> Option<f64> {
        let py = self.function.py();
        let value = py
            .check_signals()
            .and_then(|()| self.function.call1((PyArray1::from_iter(py, argument),))?.extract());
        value.map_err(|error| self.raised = Some(error)).ok()
    }

    fn finish<T>(self, outcome: Result<T, SearchError>) -> PyResult<T> {
        self.raised.map_or_else(|| outcome.map_err(explained), Err)
    }
}

fn steps(trace: &[Improvement]) -> Vec<(usize, f64)> {
    trace.iter().map(|step| (step.evaluation, step.fitness)).collect()
}

/// Minimises a function of a subset. `sizes` are the number of features, and the least and greatest size.
#[pyfunction]
pub fn minimize_subset(
    function: Bound<'_, PyAny>,
    sizes: (usize, usize, usize),
    forced: Vec<usize>,
    optimizer: &str,
    evaluations: Option<usize>,
    seed: u64,
) -> PyResult<Found<usize>> {
    let optimizer = fs_meta::registry().parse(optimizer).map_err(explained)?;
    let (n_features, min_size, max_size) = sizes;
    let problem = SubsetProblem { min_size, max_size, forced, ..SubsetProblem::new(n_features) };
    let budget = evaluations.or_else(|| optimizer.natural_budget(&problem)).unwrap_or(USUAL_EVALUATIONS);
    let mut callback = Callback { function, raised: None };
    let objective =
        |features: &[usize], _: &[usize]| callback.call(features.iter().map(|&feature| feature as isize));
    let outcome =
        problem.minimize_serial(optimizer.as_ref(), objective, Budget::Evaluations(budget), Seed(seed));
    let best = callback.finish(outcome)?;
    Ok((best.features, best.fitness, best.evaluations, steps(&best.trace)))
}

/// Minimises a function of a point within `bounds`.
#[pyfunction]
pub fn minimize_point(
    function: Bound<'_, PyAny>,
    bounds: Vec<(f64, f64)>,
    optimizer: &str,
    evaluations: Option<usize>,
    seed: u64,
) -> PyResult<Found<f64>> {
    let optimizer = fs_meta::registry().parse(optimizer).map_err(explained)?;
    let problem = ContinuousProblem::new(bounds.into_iter().map(|(low, high)| low..=high));
    let budget = Budget::Evaluations(evaluations.unwrap_or(USUAL_EVALUATIONS));
    let mut callback = Callback { function, raised: None };
    let objective = |point: &[f64]| callback.call(point.iter().copied());
    let outcome = problem.minimize_serial(optimizer.as_ref(), objective, budget, Seed(seed));
    let best = callback.finish(outcome)?;
    Ok((best.point, best.fitness, best.evaluations, steps(&best.trace)))
}
