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

use approach::Approach;
use fs_core::Entry;
use fs_data::Folds;
pub use plan::usual_cv;
use plan::{Plan, is_balanced};
use rayon::prelude::*;
use verdict::Judge;

use crate::error::Result;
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
/// By how many standard errors an approach must lead to displace the favourite. On wide tables the inner folds
/// are noisier, and the favourite is more often right.
const LEAD_IF_WIDE: f64 = 1.5;
const LEAD_IF_NARROW: f64 = 0.5;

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
    // Collecting every outcome first makes the error reported that of the first fold, on any thread.
    let outcomes: Vec<_> =
        (0..folds.n_folds()).into_par_iter().map(|fold| try_fold(plan, folds, fold)).collect();
    let mut by_fold =
        outcomes.into_iter().map(|results| Ok(results?.into_iter())).collect::<Result<Vec<_>>>()?;
    let mut next_trial =
        |_| Assessment::new(plan.task.train, folds, by_fold.iter_mut().flat_map(Iterator::next).collect());
    let trials: Vec<Vec<Assessment>> =
        entrants(plan).iter().map(|_| plan.sizes.iter().map(&mut next_trial).collect()).collect();

    let lead = if plan.is_wide { LEAD_IF_WIDE } else { LEAD_IF_NARROW };
    let (approach, size) = Judge::new(&trials[0][0], is_balanced(&plan.task)).winner(&trials, lead);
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
fn try_fold(plan: &Plan<'_>, folds: &Folds, fold: usize) -> Result<Vec<FoldResult>> {
    let Task { train, recipe, toolbox, seed, .. } = plan.task;
    let (shortlist, seed, preparation) = (plan.shortlist(Some(fold)), seed.child(fold), plan.preparation());
    let mut results = Vec::new();
    for approach in entrants(plan) {
        let model = approach.model(plan, shortlist.design.n_rows(), true);
        for features in approach.panels(plan, &shortlist, seed.named("ranking"))? {
            let panel = Selection { features, model: model.clone(), preparation, stages: Vec::new() };
            results.push(FoldResult::of(panel, train, (folds, fold), recipe, toolbox, seed)?);
        }
    }
    Ok(results)
}
