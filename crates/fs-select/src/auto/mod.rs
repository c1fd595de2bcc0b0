//! The default method: chooses features, their number and a classifier, all inside the training rows.
//!
//! One pass [screens](screen) the table. Each [approach] then builds a panel of every size in every inner
//! fold, and the [verdict] goes to the smallest panel that predicts about as well as the best.

mod algebra;
mod approach;
mod consistency;
mod design;
mod forward;
mod imitate;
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
use fs_data::{Folds, Scale, View};
use fs_eval::{Cv, Metric};
use plan::{Plan, is_balanced};
use verdict::Referee;

use crate::error::Result;
use crate::fold::{Fold, each_rival};
use crate::{Assessment, Choice, Classes, Defaults, Endpoint, SearchScore, Selection, Selector, Task};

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
        if task.recipe.outcome != Classes::KIND {
            return imitate::select(task);
        }
        let rows = plan::thinned(task);
        let plan = Plan::new(Task { train: &rows, ..*task })?;
        let Winner { approach, mut sizes, size, score } = match &plan.folds {
            Some(folds) => compete(&plan, folds)?,
            None => Winner { approach: Approach::Cautious, sizes: plan.sizes.clone(), size: 0, score: None },
        };
        sizes.truncate(plan.sizes.len().max(size + 1));
        let panels =
            approach.panels(&plan, &plan.shortlist(None, &sizes), &sizes, task.seed.named("ranking"))?;
        Ok(Choice {
            features: panels[size].clone(),
            model: Some(approach.model(&plan, task.train.n_samples(), false)),
            preparation: Some(plan.task.preparation()),
            search: score,
            other_sizes: panels,
            ..Choice::default()
        })
    }

    fn defaults(&self) -> Defaults {
        Defaults {
            scale: Some(Scale::Soft),
            metric: Some(Metric::BalancedAccuracy),
            chooses_model: true,
            ..Defaults::default()
        }
    }

    fn inner_cv(&self, rows: &View<'_>) -> Cv {
        plan::usual_cv(rows)
    }
}

struct Winner {
    approach: Approach,
    /// The sizes tried, and the place of the one chosen.
    sizes: Vec<usize>,
    size: usize,
    score: Option<SearchScore>,
}

/// The approaches worth trying, with the favourite first.
fn entrants(plan: &Plan<'_>) -> &'static [Approach] {
    match (plan.is_wide, plan.task.train.n_samples()) {
        // A forest would have to learn the covariates from few of its splits.
        (false, _) if !plan.task.train.covariates().is_empty() => &[Approach::Close, Approach::Cautious],
        (false, _) => &[Approach::Close, Approach::Cautious, Approach::Flexible],
        (true, ROWS_FOR_A_WIDE_FOREST..) if plan.task.train.covariates().is_empty() => {
            &[Approach::Cautious, Approach::Close, Approach::Flexible]
        }
        (true, _) => &[Approach::Cautious, Approach::Close],
    }
}

fn compete(plan: &Plan<'_>, folds: &Folds) -> Result<Winner> {
    let mut trials = try_out(plan, folds, entrants(plan), &plan.sizes)?;
    let referee = Referee::new(&trials[0][0], is_balanced(&plan.task), plan.is_wide);
    let (place, mut size) = referee.winner(&trials);
    let (approach, mut sizes) = (entrants(plan)[place], plan.sizes.clone());
    if size + 1 == sizes.len() && !plan.larger_sizes.is_empty() {
        trials[place].extend(try_out(plan, folds, &[approach], &plan.larger_sizes)?.into_iter().flatten());
        size += referee.clearly_best(&trials[place][size..]);
        sizes.extend(&plan.larger_sizes);
    }
    let loss = Classes::loss(&trials[place][size], plan.task.recipe);
    let score = SearchScore {
        confusion: trials[place][size].confusion(),
        loss,
        fitness: loss,
        evaluations: trials.iter().map(Vec::len).sum(),
        trace: Vec::new(),
    };
    Ok(Winner { approach, sizes, size, score: Some(score) })
}

/// The inner predictions of each approach, at each size.
fn try_out(
    plan: &Plan<'_>,
    folds: &Folds,
    approaches: &[Approach],
    sizes: &[usize],
) -> Result<Vec<Vec<Assessment>>> {
    let Task { train, recipe, toolbox, seed, .. } = plan.task;
    let try_fold = |index: usize| {
        let fold = Fold::new(train, (folds, index), recipe, toolbox, seed);
        let (shortlist, preparation) = (plan.shortlist(Some(index), sizes), plan.task.preparation());
        let mut panels = Vec::new();
        for approach in approaches {
            let model = approach.model(plan, shortlist.design.n_rows(), true);
            for features in approach.panels(plan, &shortlist, sizes, fold.seed.named("ranking"))? {
                panels.push(Selection { features, model: model.clone(), preparation, stages: Vec::new() });
            }
        }
        fold.results::<Classes>(panels)
    };
    let mut trials = each_rival(train, folds, try_fold)?.into_iter();
    Ok(approaches.iter().map(|_| trials.by_ref().take(sizes.len()).collect()).collect())
}
