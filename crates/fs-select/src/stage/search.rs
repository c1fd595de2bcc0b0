//! A wrapper search: an optimiser minimises the out-of-fold loss of a model.

use fs_core::Spec;
use fs_meta::{Budget, Objective, Optimizer, SubsetProblem, Worker};

use super::{Choice, SearchScore, Task, validation};
use crate::error::Result;
use crate::subsets::{Splits, Validation};

const USUAL_EVALUATIONS: usize = 1000;
/// The loss of a model that could not be fitted.
const FAILED: f64 = 1.0;

pub fn choose(task: &Task<'_>, optimizer: &dyn Optimizer) -> Result<Choice> {
    // A systematic search gives ties to the earlier feature, which must not mean the earlier column.
    let mut pool = task.pool.to_vec();
    if pool.is_sorted() && optimizer.natural_budget(&SubsetProblem::new(pool.len())).is_some() {
        let name = |feature: usize| task.train.features()[feature].name.as_str();
        pool.sort_by(|&a, &b| fs_data::natural_order(name(a), name(b)));
    }
    let task = &Task { pool: &pool, ..*task };
    let Task { limits, stage, toolbox, .. } = *task;
    let splits = task.splits(task.preparation())?;
    let model = toolbox.models.build(&task.model())?;
    let shared = stage.tune.is_empty().then(|| validation(&splits, model.as_ref())).transpose()?;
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

    let (loss, confusion) = fitness.verdict(&solution.features, &solution.choices)?;
    Ok(Choice {
        features: solution.features.iter().map(|&place| pool[place]).collect(),
        model: Some(fitness.tuned(&solution.choices)),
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
    splits: &'a Splits<'a>,
    /// The work that all subsets share, unless each candidate has a model of its own.
    shared: Option<Box<dyn Validation + 'a>>,
}

impl Fitness<'_> {
    fn tuned(&self, choices: &[usize]) -> Spec {
        let settings = self.task.stage.tune.iter().zip(choices);
        settings
            .fold(self.task.model(), |model, ((param, values), &choice)| model.with(param, &values[choice]))
    }

    fn verdict(&self, features: &[usize], choices: &[usize]) -> Result<(f64, fs_eval::Confusion)> {
        if let Some(shared) = &self.shared {
            return self.splits.verdict(shared.as_ref(), features);
        }
        let model = self.task.toolbox.models.build(&self.tuned(choices))?;
        self.splits.verdict(validation(self.splits, model.as_ref())?.as_ref(), features)
    }
}

impl Objective for Fitness<'_> {
    fn worker(&self) -> Worker<'_> {
        let weight = self.task.stage.size_weight;
        let per_feature = weight / self.task.pool.len() as f64;
        let (mut scorer, mut columns) = (self.shared.as_ref().map(|shared| shared.scorer()), Vec::new());
        Box::new(move |features, choices| {
            let loss = match &mut scorer {
                Some(scorer) => scorer.loss(self.splits.columns(features, &mut columns)).ok(),
                None => self.verdict(features, choices).ok().map(|(loss, _)| loss),
            };
            (1.0 - weight) * loss.unwrap_or(FAILED) + per_feature * features.len() as f64
        })
    }

    fn aborted(&self) -> bool {
        self.task.toolbox.watcher.interrupted()
    }
}
