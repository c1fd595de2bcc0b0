//! The default method: chooses features, their number and a classifier, all inside the training rows.
//!
//! One pass [screens](screen) the table. Each [approach] then builds a panel of every size in every inner
//! fold, and the [verdict] goes to the smallest panel that predicts about as well as the best.

mod algebra;
mod approach;
mod design;
mod forward;
mod interactions;
mod plan;
mod screen;
#[cfg(test)]
mod tests;
mod trust;
mod verdict;

pub use algebra::dot_in_lanes;
use approach::Approach;
use fs_core::Entry;
use fs_data::Folds;
pub use plan::usual_cv;
use plan::{Plan, is_balanced};
use verdict::Judge;

use crate::error::Result;
use crate::fold::Fold;
use crate::{Assessment, Choice, FoldResult, SearchScore, Selection, Selector, Task};

pub const ENTRY: Entry<dyn Selector> = Entry {
    name: "auto",
    summary: "Ridge forward selection or a forest's ranking; inner folds choose the size and the classifier",
    citation: "",
    reconstruction: false,
    params: &[],
    build: |_| Ok(Box::new(Auto)),
};

/// A wide table needs this many rows before a forest is worth trying.
const ROWS_FOR_A_WIDE_FOREST: usize = 300;

struct Auto;

impl Selector for Auto {
    fn select(&self, task: &Task<'_>) -> Result<Choice> {
        let rows = plan::thinned(task);
        let plan = Plan::new(Task { train: &rows, ..*task })?;
        let Winner { approach, size, score } = match &plan.folds {
            Some(folds) => compete(&plan, folds)?,
            None => Winner { approach: Approach::Cautious, size: 0, score: None },
        };
        let panels = approach.panels(&plan, &plan.shortlist(None), task.seed.named("ranking"))?;
        Ok(Choice {
            features: panels[size].clone(),
            model: Some(approach.model(&plan, task.train.n_samples(), false)),
            preparation: Some(plan.preparation()),
            search: score,
            other_sizes: panels,
        })
    }
}

struct Winner {
    approach: Approach,
    /// A place among the plan's sizes.
    size: usize,
    score: Option<SearchScore>,
}

/// The approaches worth trying, with the favourite first.
fn entrants(plan: &Plan<'_>) -> &'static [Approach] {
    match (plan.is_wide, plan.task.train.n_samples()) {
        (false, _) => &[Approach::Close, Approach::Cautious, Approach::Flexible],
        (true, ROWS_FOR_A_WIDE_FOREST..) => &[Approach::Cautious, Approach::Close, Approach::Flexible],
        (true, _) => &[Approach::Cautious, Approach::Close],
    }
}

fn compete(plan: &Plan<'_>, folds: &Folds) -> Result<Winner> {
    let trials = Assessment::of_rivals(plan.task.train, folds, |fold| try_fold(plan, folds, fold))?;
    let trials = Vec::from_iter(trials.chunks(plan.sizes.len()));
    let (approach, size) = Judge::new(&trials[0][0], is_balanced(&plan.task), plan.is_wide).winner(&trials);
    let loss = trials[approach][size].loss(plan.task.recipe.metric());
    let score = SearchScore {
        confusion: trials[approach][size].confusion(),
        loss,
        fitness: loss,
        evaluations: trials.len() * plan.sizes.len(),
        trace: Vec::new(),
    };
    Ok(Winner { approach: entrants(plan)[approach], size, score: Some(score) })
}

/// One fold's predictions from every size of each approach in turn.
fn try_fold(plan: &Plan<'_>, folds: &Folds, index: usize) -> Result<Vec<FoldResult>> {
    let Task { train, recipe, toolbox, seed, .. } = plan.task;
    let fold = Fold::new(train, (folds, index), recipe, toolbox, seed);
    let (shortlist, preparation) = (plan.shortlist(Some(index)), plan.preparation());
    let mut panels = Vec::new();
    for approach in entrants(plan) {
        let model = approach.model(plan, shortlist.design.n_rows(), true);
        for features in approach.panels(plan, &shortlist, fold.seed.named("ranking"))? {
            panels.push(Selection { features, model: model.clone(), preparation, stages: Vec::new() });
        }
    }
    fold.results(panels)
}
