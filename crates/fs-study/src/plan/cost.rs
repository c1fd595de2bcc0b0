//! A rough cost of a run, to order cells, balance shards and answer `--dry-run`.
//!
//! It uses only arithmetic that rounds alike everywhere, so every machine cuts the same shards. Constants are
//! nanoseconds on one AVX-512 core.

use fs_core::Spec;
use fs_data::Dataset;
use fs_eval::{Cv, Protocol};
use fs_models::Workload;
use fs_select::{ResolvedRecipe, ResolvedStage, Toolbox};

use crate::procedure::Procedure;

/// A selector takes no budget; it is taken to score this many subsets.
const SELECTOR_EVALUATIONS: f64 = 20.0;

#[derive(Clone, Copy)]
struct Shape {
    rows: f64,
    features: f64,
    classes: f64,
}

pub(super) fn seconds_per_run(procedure: &Procedure, data: &Dataset, toolbox: &Toolbox) -> f64 {
    // A recipe that does not suit the data fails at once.
    let Ok(recipe) = &procedure.recipe.resolve(toolbox, data.outcome().kind()) else { return 0.0 };
    let table = data.table();
    let nested = procedure.protocol == Protocol::Nested;
    let outer = Cv::HoldOut { fraction: 1.0 / procedure.per_repeat as f64 };
    let rows = table.n_samples() as f64 * if nested { 1.0 - 1.0 / procedure.per_repeat as f64 } else { 1.0 };
    let mut shape =
        Shape { rows, features: table.n_features() as f64, classes: data.classes().len().max(1) as f64 };
    let mut cost = 0.0;
    for stage in &recipe.stages {
        cost += filter(stage, &mut shape, toolbox) + search(recipe, stage, &mut shape, toolbox);
    }
    if let Some(cv) = nested.then_some(outer).or(procedure.rescore) {
        cost += split(cv, rows).0 * prepare(shape) + validate(&recipe.model, cv, shape, toolbox);
    }
    cost * 1e-9
}

fn prepare(shape: Shape) -> f64 {
    20_000.0 + 5.0 * shape.rows * shape.features
}

fn filter(stage: &ResolvedStage, shape: &mut Shape, toolbox: &Toolbox) -> f64 {
    let Some(filter) = &stage.filter else { return 0.0 };
    let per_value = toolbox.filters.build(filter).map_or(0.0, |filter| filter.cost_per_value(shape.rows));
    let cost = prepare(*shape) + per_value * shape.rows * shape.features;
    let kept = stage.keep.map_or(100, |keep| keep.of(shape.features as usize));
    shape.features = shape.features.min(kept as f64);
    cost
}

fn search(recipe: &ResolvedRecipe, stage: &ResolvedStage, shape: &mut Shape, toolbox: &Toolbox) -> f64 {
    let Some(search) = &stage.search else { return 0.0 };
    let by_iterations = stage.iterations.map(|count| count as f64 * number(search, "population", 20.0));
    let mut evaluations = stage.evaluations.map(|count| count as f64).or(by_iterations).unwrap_or(1000.0);
    let pool = *shape;
    let cap = recipe.size.or(recipe.max_size).map_or(f64::INFINITY, |size| size as f64);
    shape.features = (pool.features / 2.0).min(cap).min(number(search, "slots", f64::INFINITY));
    if !toolbox.is_optimizer(search) {
        evaluations = SELECTOR_EVALUATIONS;
    }
    // A subset is scored once, however often it is asked for.
    let subsets = if pool.features < 30.0 { f64::from(1_u32 << pool.features as u32) } else { f64::INFINITY };
    let scored = if stage.tune.is_empty() { evaluations.min(subsets) } else { evaluations };
    let scoring = validate(&stage.model, stage.inner.unwrap_or(Cv::k_fold(5)), *shape, toolbox);
    prepare(pool) + evaluations * (300.0 + 2.0 * pool.features) + scored * scoring
}

/// One subset over all folds.
fn validate(model: &Spec, cv: Cv, Shape { rows, features, classes }: Shape, toolbox: &Toolbox) -> f64 {
    let (fits, held_out) = split(cv, rows);
    let workload = Workload { fits, held_out, rows, columns: features, classes };
    toolbox.models.build(model).map_or(0.0, |model| model.cost(workload))
}

/// The number of fits, and of rows that they predict in all.
fn split(cv: Cv, rows: f64) -> (f64, f64) {
    match cv {
        Cv::KFold { folds, repeats } => ((folds * repeats) as f64, rows * repeats as f64),
        Cv::LeaveOneOut => (rows, rows),
        Cv::Cohorts => split(Cv::k_fold(5), rows),
        Cv::HoldOut { fraction } => (1.0, fraction * rows),
    }
}

fn number(spec: &Spec, param: &str, default: f64) -> f64 {
    spec.param(param).and_then(|value| value.parse().ok()).unwrap_or(default)
}
