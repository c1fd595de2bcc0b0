//! Recursive feature elimination: fit, drop the least important features, and fit again.
//!
//! Guyon, Weston, Barnhill and Vapnik (2002), Machine Learning 46, 389-422.

use fs_core::{Entry, Param, Seed, Spec};
use fs_data::{Samples, View};
use fs_models::Model;

use super::{Choice, Selector, Task, size};
use crate::error::Result;
use crate::{Keep, Substitution};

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
        let (mut model, mut substitutions) = (task.toolbox.models.build(&task.model())?, Vec::new());
        if !model.abilities().has_importances && model.regression().is_none() {
            let by = Spec::new("svm").with("kernel", "linear");
            model = task.toolbox.models.build(&by)?;
            substitutions.push(Substitution::Importances { model: task.model(), by });
        }
        let rank = |train: &View<'_>| self.rank(task, model.as_ref(), train);
        let choice = if task.limits.min == task.limits.max_of(task.pool.len()) {
            Choice { features: task.limits.top(&rank(task.train)?, task.limits.min), ..Choice::default() }
        } else {
            size::choose(task, |train, _| rank(train))?
        };
        Ok(Choice { model: Some(task.model()), substitutions, ..choice })
    }
}

impl Rfe {
    /// The pool in the reverse order of elimination.
    fn rank(&self, task: &Task<'_>, model: &dyn Model, train: &View<'_>) -> Result<Vec<usize>> {
        let samples = task.preparation().samples(train, &train.after_covariates(task.pool));
        let samples = task.recipe.balance.apply(&samples, task.seed.named("balance"));
        let is_forced = |place: usize| task.limits.forced.binary_search(&task.pool[place]).is_ok();
        let mut order = Vec::from_iter(0..task.pool.len());
        let mut survivors = order.len();
        while survivors > task.limits.min {
            task.toolbox.check_interrupt()?;
            let first = samples.n_covariates();
            let left = samples.select_features(&Vec::from_iter(
                (0..first).chain(order[..survivors].iter().map(|place| first + place)),
            ));
            let weights = importances(model, &left, task.seed)?;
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

/// Each candidate's importance: the sum over its columns.
fn importances(model: &dyn Model, samples: &Samples, seed: Seed) -> Result<Vec<f64>> {
    let mut by_column = match model.regression() {
        Some(regression) => regression.fit(samples)?.weights.iter().map(|weight| weight * weight).collect(),
        None => model.fit(samples, seed.named("model"))?.importances().unwrap_or_default(),
    };
    by_column.resize(samples.matrix().n_columns(), 0.0);
    Ok((samples.n_covariates()..samples.n_features())
        .map(|feature| by_column[samples.columns_of(feature)].iter().sum())
        .collect())
}
