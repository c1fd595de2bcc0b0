//! The default method: chooses features, their number and a classifier, all inside the training rows.
//!
//! One pass [screens](screen) the table. Each [approach] then builds a panel of every size without each
//! [patient](left_out) in turn, or in every inner [fold](refit), and the [verdict] weighs their predictions.

mod algebra;
mod approach;
mod consistency;
mod design;
mod forward;
mod imitate;
mod interactions;
mod left_out;
mod plan;
mod refit;
mod screen;
mod shortlist;
#[cfg(test)]
mod tests;
mod trust;
mod verdict;

use std::iter::once;

use approach::Approach;
use fs_core::Entry;
use fs_data::{Scale, View};
use fs_eval::{Cv, Metric};
pub(crate) use imitate::Candidates;
use plan::{Plan, is_balanced};
use shortlist::Shortlist;
use verdict::{Referee, Verdict};

use crate::error::Result;
use crate::{Assessment, Choice, Classes, Defaults, Endpoint, SearchScore, Selector, Task};

pub const ENTRY: Entry<dyn Selector> = Entry {
    name: "auto",
    summary: "Ridge forward selection or, for classes, a forest's ranking; the training rows choose the size and the model",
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
        let shortlist = Shortlist::new(&plan, None, &[&plan.sizes[..], &plan.larger_sizes].concat());
        let Winner { approach, mut sizes, size, score } = match plan.folds.as_ref().or(plan.patients.as_ref())
        {
            Some(_) => compete(&plan, &shortlist)?,
            None => Winner { approach: Approach::Cautious, sizes: plan.sizes.clone(), size: 0, score: None },
        };
        // A search serves several sizes, so the panel is found among the same ones as in its trial.
        if size < plan.sizes.len() {
            sizes.truncate(plan.sizes.len());
        }
        let panels =
            approach.panels(&plan, (&shortlist, &shortlist.design), &sizes, task.seed.named("ranking"))?;
        let panels = Vec::from_iter(
            panels[..plan.sizes.len().max(size + 1)].iter().map(|places| shortlist.in_table(places)),
        );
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

/// The linear approaches worth trying, with the favourite first.
fn entrants(plan: &Plan<'_>) -> Vec<Approach> {
    match plan.is_wide {
        _ if plan::is_cautious_only(plan.task.train) => vec![Approach::Cautious],
        true => vec![Approach::Cautious, Approach::Close],
        false => vec![Approach::Close, Approach::Cautious],
    }
}

fn compete(plan: &Plan<'_>, shortlist: &Shortlist) -> Result<Winner> {
    let mut entrants = entrants(plan);
    let mut trials = try_out(plan, shortlist, &entrants, &plan.sizes)?;
    let n_clear =
        trust::certainties(&shortlist.design, plan.pool.len()).filter(|&certainty| certainty > 0.0).count();
    let referee = Referee::new(&trials[0][0], is_balanced(&plan.task), plan.is_wide, n_clear);
    if let Some(folds) = plan.folds.as_ref().filter(|_| plan::tries_forest(&plan.task)) {
        let Verdict { approach, size, .. } = referee.winner(&trials, &plan.sizes);
        let is_behind = |heat: &Assessment| referee.is_behind(heat, &trials[approach][size]);
        if let Some(by_size) = refit::unless_behind(plan, folds, Approach::Flexible, is_behind)? {
            entrants.push(Approach::Flexible);
            trials.push(by_size);
        }
    }
    let Verdict { approach: mut place, mut size, is_improving } = referee.winner(&trials, &plan.sizes);
    let mut sizes = plan.sizes.clone();
    if is_improving && !plan.larger_sizes.is_empty() && referee.can_be_beaten(&trials[place][size]) {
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
    let trials = match (&plan.patients, &plan.folds) {
        (Some(patients), _) if !approaches.contains(&Approach::Flexible) => {
            left_out::trials(plan, shortlist, patients, approaches, sizes)?
        }
        (_, Some(folds)) => refit::trials(plan, folds, approaches, sizes)?,
        _ => Vec::new(),
    };
    let mut trials = trials.into_iter();
    Ok(approaches.iter().map(|_| trials.by_ref().take(sizes.len()).collect()).collect())
}
