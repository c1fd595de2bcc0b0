//! Choosing how many of a ranking to keep. The ranking is made again inside each inner fold.

use fs_data::View;

use super::{Choice, SearchScore, Task};
use crate::error::Result;
use crate::fold::{Fold, each_rival};
use crate::{Endpoint, Selection, with_endpoint};

/// The largest panel tried when the user sets no limit.
const USUAL_MAX: usize = 50;

/// Panel sizes from `min` to `max`, both included, each about half as large again as the last.
pub fn ladder(min: usize, max: usize) -> Vec<usize> {
    let decades = std::iter::successors(Some(1_usize), |decade| decade.checked_mul(10));
    let rungs =
        decades.flat_map(|decade| [10, 15, 20, 30, 50, 70].map(|tenths| decade.saturating_mul(tenths) / 10));
    let mut sizes = vec![min];
    sizes.extend(rungs.skip_while(|&size| size <= min).take_while(|&size| size < max));
    sizes.push(max);
    sizes.dedup();
    sizes
}

/// The best-scoring size, the smallest on ties. `rank` gives at least the best so many features of some rows.
pub fn choose(
    task: &Task<'_>,
    rank: impl Fn(&View<'_>, usize) -> Result<Vec<usize>> + Sync,
) -> Result<Choice> {
    with_endpoint!(task.recipe.outcome, E => choose_for::<E>(task, &rank))
}

fn choose_for<E: Endpoint>(
    task: &Task<'_>,
    rank: &(dyn Fn(&View<'_>, usize) -> Result<Vec<usize>> + Sync),
) -> Result<Choice> {
    let Task { train, limits, recipe, toolbox, .. } = *task;
    let most = limits.max.unwrap_or(USUAL_MAX.max(limits.min)).min(task.pool.len());
    let (sizes, folds) = (ladder(limits.min, most), task.folds()?);
    let template =
        Selection { model: task.model(), preparation: task.preparation(), ..recipe.fixed(Vec::new()) };

    let trials = each_rival(train, &folds, |fold| {
        let fold = Fold::new(train, (&folds, fold), recipe, toolbox, task.seed);
        let ranking = rank(&fold.train, most)?;
        fold.results::<E>(
            sizes.iter().map(|&size| template.with_features(limits.top(&ranking, size))).collect(),
        )
    })?;
    let by_size =
        sizes.iter().zip(trials).map(|(&size, trial)| (size, E::loss(&trial, recipe), E::confusion(&trial)));
    let (size, loss, confusion) = by_size.min_by(|a, b| a.1.total_cmp(&b.1)).expect("at least one size");

    let ranking = rank(train, most)?;
    Ok(Choice {
        features: limits.top(&ranking, size),
        search: Some(SearchScore {
            confusion,
            loss,
            fitness: loss,
            evaluations: sizes.len(),
            trace: Vec::new(),
        }),
        other_sizes: sizes.iter().map(|&size| limits.top(&ranking, size)).collect(),
        ..Choice::default()
    })
}
