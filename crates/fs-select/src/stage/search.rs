//! A wrapper search: an optimiser minimises the out-of-fold loss of a model.

use fs_core::Spec;
use fs_meta::{Budget, Objective, Optimizer, SubsetProblem, Worker};
use fs_models::Validator;

use super::fitness::Splits;
use super::{Choice, SearchScore, Task};
use crate::error::Result;

const USUAL_EVALUATIONS: usize = 1000;
/// The loss of a model that could not be fitted.
const FAILED: f64 = 1.0;

pub fn choose(task: &Task<'_>, optimizer: &dyn Optimizer) -> Result<Choice> {
    let Task { pool, limits, stage, toolbox, .. } = *task;
    let splits = Splits::new(task, task.preparation().samples(task.train, pool), &task.model())?;
    let model = toolbox.models.build(&task.model())?;
    let shared = stage.tune.is_empty().then(|| splits.validators(model.as_ref()));
    let fitness = Fitness { task, splits: &splits, shared };

    let problem = SubsetProblem {
        min_size: limits.min,
        max_size: limits.max_of(pool.len()),
        forced: (0..pool.len()).filter(|&place| limits.forced.binary_search(&pool[place]).is_ok()).collect(),
        choices: stage.tune.values().map(Vec::len).collect(),
        stop_at: stage.stop_at,
        ..SubsetProblem::new(pool.len())
    };
    let evaluations =
        stage.evaluations.or_else(|| optimizer.natural_budget(&problem)).unwrap_or(USUAL_EVALUATIONS);
    let budget = stage.iterations.map_or(Budget::Evaluations(evaluations), Budget::Iterations);
    let solution = problem.minimize(optimizer, &fitness, budget, task.seed.named("search").child(task.index));
    toolbox.check_interrupt()?;
    let solution = solution?;

    let model = fitness.tuned(&solution.choices);
    let (loss, confusion) = match &fitness.shared {
        Some(validators) => splits.scorer(validators).verdict(&solution.features)?,
        None => splits.verdict(toolbox.models.build(&model)?.as_ref(), &solution.features)?,
    };
    Ok(Choice {
        features: solution.features.iter().map(|&place| pool[place]).collect(),
        model: Some(model),
        budget: stage.iterations.is_none().then_some(evaluations),
        search: Some(SearchScore {
            confusion,
            loss,
            fitness: solution.fitness,
            evaluations: solution.evaluations,
            trace: solution.trace.iter().map(|step| (step.evaluation, step.fitness)).collect(),
        }),
        ..Choice::default()
    })
}

struct Fitness<'a> {
    task: &'a Task<'a>,
    splits: &'a Splits,
    /// The work that all subsets share, unless each candidate has a model of its own.
    shared: Option<Vec<Box<dyn Validator + 'a>>>,
}

impl Fitness<'_> {
    fn tuned(&self, choices: &[usize]) -> Spec {
        let settings = self.task.stage.tune.iter().zip(choices);
        settings
            .fold(self.task.model(), |model, ((param, values), &choice)| model.with(param, &values[choice]))
    }

    fn tuned_loss(&self, features: &[usize], choices: &[usize]) -> Option<f64> {
        let model = self.task.toolbox.models.build(&self.tuned(choices)).ok()?;
        Some(self.splits.verdict(model.as_ref(), features).ok()?.0)
    }
}

impl Objective for Fitness<'_> {
    fn worker(&self) -> Worker<'_> {
        let weight = self.task.stage.size_weight;
        let per_feature = weight / self.task.pool.len() as f64;
        let mut scorer = self.shared.as_ref().map(|validators| self.splits.scorer(validators));
        Box::new(move |features, choices| {
            let loss = match &mut scorer {
                Some(scorer) => scorer.loss(features).ok(),
                None => self.tuned_loss(features, choices),
            };
            (1.0 - weight) * loss.unwrap_or(FAILED) + per_feature * features.len() as f64
        })
    }

    fn aborted(&self) -> bool {
        self.task.toolbox.watcher.interrupted()
    }
}
