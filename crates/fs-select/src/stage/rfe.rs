//! Recursive feature elimination: fit, drop the least important features, and fit again.
//!
//! Guyon, Weston, Barnhill and Vapnik (2002), Machine Learning 46, 389-422.

use fs_core::{Entry, Param, Seed};
use fs_data::{Samples, View};
use fs_models::Model;

use super::{Choice, Selector, Task, size};
use crate::Keep;
use crate::error::Result;

pub const ENTRY: Entry<dyn Selector> = Entry {
    name: "rfe",
    summary: "recursive elimination by the model's importances, or a linear SVM's if it has none",
    citation: "Guyon, Weston, Barnhill and Vapnik 2002",
    reconstruction: false,
    params: &[Param::new(
        "step",
        "15%",
        "features dropped after each fit: a count, or a share of the survivors",
    )],
    build: |params| {
        let step =
            params.text("step").parse().map_err(|_| params.invalid("step", "a count or a percentage"))?;
        Ok(Box::new(Rfe { step }))
    },
};

struct Rfe {
    step: Keep,
}

impl Selector for Rfe {
    fn select(&self, task: &Task<'_>) -> Result<Choice> {
        let mut choice = if task.limits.min == task.limits.max_of(task.pool.len()) {
            Choice {
                features: task.limits.top(&self.rank(task, task.train)?, task.limits.min),
                ..Choice::default()
            }
        } else {
            size::choose(task, |train, _| self.rank(task, train))?
        };
        choice.model = Some(task.model());
        Ok(choice)
    }
}

impl Rfe {
    /// The pool in the reverse order of elimination.
    fn rank(&self, task: &Task<'_>, train: &View<'_>) -> Result<Vec<usize>> {
        let samples = task.recipe.preparation().samples(train, task.pool);
        let samples = task.recipe.balance.apply(&samples, task.seed.named("balance"));
        let mut model = task.toolbox.models.build(&task.model())?;
        let is_forced = |place: usize| task.limits.forced.binary_search(&task.pool[place]).is_ok();
        let mut order = Vec::from_iter(0..task.pool.len());
        let mut survivors = order.len();
        while survivors > task.limits.min {
            task.toolbox.check_interrupt()?;
            let left = samples.select_features(&order[..survivors]);
            let Some(weights) = importances(model.as_ref(), &left, task.seed)? else {
                model = task.toolbox.models.parse("svm:kernel=linear")?;
                continue;
            };
            let mut weighted: Vec<(f64, usize)> = (weights.into_iter().zip(&order))
                .map(|(weight, &place)| (if is_forced(place) { f64::INFINITY } else { weight }, place))
                .collect();
            weighted.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            order.iter_mut().zip(weighted).for_each(|(slot, (_, place))| *slot = place);
            survivors = survivors.saturating_sub(self.step.of(survivors)).max(task.limits.min);
        }
        Ok(order.into_iter().map(|place| task.pool[place]).collect())
    }
}

/// Each feature's importance: the sum over its columns.
fn importances(model: &dyn Model, samples: &Samples, seed: Seed) -> Result<Option<Vec<f64>>> {
    let by_column = model.fit(samples, seed.named("model"))?.importances();
    let features = 0..samples.n_features();
    Ok(by_column
        .map(|weights| features.map(|feature| weights[samples.columns_of(feature)].iter().sum()).collect()))
}
