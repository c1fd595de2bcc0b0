//! The default method: chooses features, their number and a classifier, all inside the training rows.
//!
//! One pass [screens](screen) the table. Each [approach] then builds a panel of every size without each
//! [patient](left_out) in turn, or in every inner fold, and the [verdict] weighs their predictions.

mod algebra;
mod approach;
mod consistency;
mod design;
mod forward;
mod imitate;
mod interactions;
mod left_out;
mod plan;
mod screen;
#[cfg(test)]
mod tests;
mod trust;
mod verdict;

use std::iter::once;

pub use algebra::dot_in_lanes;
use approach::Approach;
use fs_core::Entry;
use fs_data::{Folds, Scale, View};
use fs_eval::{Cv, Metric};
use plan::{Plan, Shortlist, is_balanced};
use verdict::{Referee, Verdict};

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

struct Auto;

impl Selector for Auto {
    fn select(&self, task: &Task<'_>) -> Result<Choice> {
        if task.recipe.outcome != Classes::KIND {
            return imitate::select(task);
        }
        let rows = plan::thinned(task);
        let plan = Plan::new(Task { train: &rows, ..*task })?;
        let shortlist = plan.shortlist(None, &[&plan.sizes[..], &plan.larger_sizes].concat());
        let Winner { approach, mut sizes, size, score } = match plan.folds.as_ref().or(plan.patients.as_ref())
        {
            Some(_) => compete(&plan, &shortlist)?,
            None => Winner { approach: Approach::Cautious, sizes: plan.sizes.clone(), size: 0, score: None },
        };
        sizes.truncate(plan.sizes.len().max(size + 1));
        let panels =
            approach.panels(&plan, (&shortlist, &shortlist.design), &sizes, task.seed.named("ranking"))?;
        let panels = Vec::from_iter(panels.iter().map(|places| shortlist.in_table(places)));
        Ok(Choice {
            features: panels[size].clone(),
            model: Some(approach.model(&plan, task.train.n_samples(), false)),
            preparation: Some(plan.task.preparation()),
            search: score,
            inner: plan.patients.as_ref().map(|_| Cv::LeaveOneOut),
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
fn entrants(plan: &Plan<'_>) -> Vec<Approach> {
    let linear: &[Approach] = match plan.is_wide {
        _ if plan::is_cautious_only(plan.task.train) => &[Approach::Cautious],
        true => &[Approach::Cautious, Approach::Close],
        false => &[Approach::Close, Approach::Cautious],
    };
    linear.iter().copied().chain(plan::tries_forest(&plan.task).then_some(Approach::Flexible)).collect()
}

fn compete(plan: &Plan<'_>, shortlist: &Shortlist) -> Result<Winner> {
    let entrants = entrants(plan);
    let mut trials = try_out(plan, shortlist, &entrants, &plan.sizes)?;
    let n_clear =
        trust::certainties(&shortlist.design, plan.pool.len()).filter(|&certainty| certainty > 0.0).count();
    let referee = Referee::new(&trials[0][0], is_balanced(&plan.task), plan.is_wide, n_clear);
    let Verdict { approach: mut place, mut size, is_improving } = referee.winner(&trials, &plan.sizes);
    let mut sizes = plan.sizes.clone();
    if is_improving && !plan.larger_sizes.is_empty() {
        // A close fit cannot use many weak genes, so it is the favourite that grows in its place.
        let grower = if entrants[place] == Approach::Close { 0 } else { place };
        let larger = try_out(plan, shortlist, &[entrants[grower]], &plan.larger_sizes)?;
        trials[grower].extend(larger.into_iter().flatten());
        if let steps @ 1.. =
            referee.clearly_best(once(&trials[place][size]).chain(&trials[grower][size + 1..]))
        {
            (place, size) = (grower, size + steps);
        }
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
    Ok(Winner { approach: entrants[place], sizes, size, score: Some(score) })
}

/// The inner predictions of each approach, at each size. The `shortlist` is that of all rows.
fn try_out(
    plan: &Plan<'_>,
    shortlist: &Shortlist,
    approaches: &[Approach],
    sizes: &[usize],
) -> Result<Vec<Vec<Assessment>>> {
    let is_solved = |approach: &Approach| plan.patients.is_some() && *approach != Approach::Flexible;
    let (solved, refitted) = approaches.split_at(approaches.partition_point(is_solved));
    let mut trials = Vec::new();
    if let Some(patients) = plan.patients.as_ref().filter(|_| !solved.is_empty()) {
        trials.extend(left_out::trials(plan, shortlist, patients, solved, sizes)?);
    }
    if let Some(folds) = plan.folds.as_ref().filter(|_| !refitted.is_empty()) {
        trials.extend(refit(plan, folds, refitted, sizes)?);
    }
    let mut trials = trials.into_iter();
    Ok(approaches.iter().map(|_| trials.by_ref().take(sizes.len()).collect()).collect())
}

/// Each approach at each size in turn, from a fresh start in each of the `folds`.
fn refit(
    plan: &Plan<'_>,
    folds: &Folds,
    approaches: &[Approach],
    sizes: &[usize],
) -> Result<Vec<Assessment>> {
    let Task { train, recipe, toolbox, seed, .. } = plan.task;
    each_rival(train, folds, |index: usize| {
        let fold = Fold::new(train, (folds, index), recipe, toolbox, seed);
        let (shortlist, preparation) = (plan.shortlist(Some(index), sizes), plan.task.preparation());
        let mut panels = Vec::new();
        for approach in approaches {
            let model = approach.model(plan, shortlist.design.n_rows(), true);
            for places in
                approach.panels(plan, (&shortlist, &shortlist.design), sizes, fold.seed.named("ranking"))?
            {
                let features = shortlist.in_table(&places);
                panels.push(Selection { features, model: model.clone(), preparation, stages: Vec::new() });
            }
        }
        fold.results::<Classes>(panels)
    })
}
