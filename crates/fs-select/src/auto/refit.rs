//! Trying approaches from a fresh start in each inner fold.

use fs_data::Folds;

use super::approach::Approach;
use super::plan::Plan;
use super::shortlist::Shortlist;
use crate::error::Result;
use crate::fold::{Fold, each_rival};
use crate::{Assessment, Classes, Selection, Task};

/// A heat tries one size in this many.
const SIZES_PER_HEAT: usize = 3;

/// Each approach at each size in turn.
pub fn trials(
    plan: &Plan<'_>,
    folds: &Folds,
    approaches: &[Approach],
    sizes: &[usize],
) -> Result<Vec<Assessment>> {
    each_rival(plan.task.train, folds, |index| {
        let (fold, panels) = panels(plan, (folds, index), approaches, sizes)?;
        fold.results::<Classes>(panels)
    })
}

/// The trials of a costly `approach` at the usual sizes. It first runs a heat, at a few sizes on one fold, and gets no
/// further if it `is_behind` at each.
pub fn unless_behind(
    plan: &Plan<'_>,
    folds: &Folds,
    approach: Approach,
    is_behind: impl Fn(&Assessment) -> bool,
) -> Result<Option<Vec<Assessment>>> {
    let (rows, sizes) = (plan.task.train, &plan.sizes);
    let (first, of_first) = panels(plan, (folds, 0), &[approach], sizes)?;
    let is_in_heat = |place: usize| (sizes.len() - 1 - place).is_multiple_of(SIZES_PER_HEAT);
    let results = |in_heat: bool| {
        let places = (0..sizes.len()).filter(|&place| is_in_heat(place) == in_heat);
        first.results::<Classes>(places.map(|place| of_first[place].clone()).collect())
    };
    let (heat, alone) = (results(true)?, Folds::new(folds.n_rows(), vec![vec![folds.test(0).to_vec()]])?);
    if heat.iter().all(|result| is_behind(&Assessment::new(rows, &alone, vec![result.clone()]))) {
        return Ok(None);
    }
    let of_fold = |index: usize| {
        if index == 0 {
            let mut parts = [results(false)?.into_iter(), heat.clone().into_iter()];
            return Ok((0..sizes.len())
                .flat_map(|place| parts[usize::from(is_in_heat(place))].next())
                .collect());
        }
        let (fold, panels) = panels(plan, (folds, index), &[approach], sizes)?;
        fold.results::<Classes>(panels)
    };
    each_rival(rows, folds, of_fold).map(Some)
}

/// One fold, and what each approach chooses in it at each size.
fn panels<'a>(
    plan: &Plan<'a>,
    (folds, index): (&Folds, usize),
    approaches: &[Approach],
    sizes: &[usize],
) -> Result<(Fold<'a>, Vec<Selection>)> {
    let Task { train, recipe, toolbox, seed, .. } = plan.task;
    let fold = Fold::new(train, (folds, index), recipe, toolbox, seed);
    let (shortlist, preparation) = (Shortlist::new(plan, Some(index), sizes), plan.task.preparation());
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
    Ok((fold, panels))
}
