//! Keeping the features that a filter ranks highest.

use fs_core::Spec;
use fs_data::View;
use fs_filters::Filter;

use super::{Choice, Task, size};
use crate::error::Result;
use crate::{Keep, SelectError, Substitution};

/// The pool that the stage's search works on.
pub fn narrow(task: &Task<'_>) -> Result<Choice> {
    const LEAST_BY_DEFAULT: usize = 100;
    let Some(filter) = &task.stage.filter else {
        return Ok(Choice { features: task.pool.to_vec(), ..Choice::default() });
    };
    let usual = || Keep::Percent(5.0).of(task.pool.len()).max(LEAST_BY_DEFAULT).max(task.limits.min);
    let keep = asked_to_keep(task)?.unwrap_or_else(usual).min(task.pool.len());
    top(task, filter, keep)
}

/// A stage with no search.
pub fn choose(task: &Task<'_>) -> Result<Choice> {
    let named = task.stage.filter.as_ref().expect("a checked stage has a method");
    let filter = task.toolbox.filters.build(named)?;
    let most = task.limits.max_of(task.pool.len());
    let keep = match asked_to_keep(task)? {
        Some(keep) => keep.min(most),
        None if task.limits.min == most || filter.chooses_size() => most,
        None => return size::choose(task, |train, most| Ok(rank(task, filter.as_ref(), train, most))),
    };
    top(task, named, keep)
}

fn asked_to_keep(task: &Task<'_>) -> Result<Option<usize>> {
    let (available, least) = (task.pool.len(), task.limits.min);
    match task.stage.keep.map(|keep| keep.of(available)) {
        // After the first stage the pool's size is a result, which no recipe can foresee.
        Some(asked) if asked > task.train.features().len() && task.index == 0 => {
            Err(SelectError::TooFewFeatures { asked, available: task.train.features().len() })
        }
        Some(keep) if keep < least && matches!(task.stage.keep, Some(Keep::Count(_))) => {
            Err(SelectError::Inconsistent(format!(
                "{least} features were asked for, but the filter keeps only {keep}"
            )))
        }
        keep => Ok(keep.map(|keep| keep.clamp(least, available))),
    }
}

fn top(task: &Task<'_>, filter: &Spec, keep: usize) -> Result<Choice> {
    let best = |filter, keep| {
        Ok::<_, SelectError>(rank(task, task.toolbox.filters.build(filter)?.as_ref(), task.train, keep))
    };
    let (mut ranking, mut substitutions) = (best(filter, keep)?, Vec::new());
    let (kept, by) = (ranking.len(), task.recipe.plain_filter());
    if kept < task.limits.min {
        // A filter that chooses its own size fell short of the size asked for.
        let mut reserve = best(&by, task.limits.min)?;
        reserve.retain(|feature| !ranking.contains(feature));
        ranking.extend(reserve.into_iter().take(task.limits.min - kept));
        substitutions.push(Substitution::Padded { filter: filter.clone(), kept, by: by.clone() });
    }
    Ok(Choice { features: task.limits.top(&ranking, keep), substitutions, ..Choice::default() })
}

fn rank(task: &Task<'_>, filter: &dyn Filter, train: &View<'_>, keep: usize) -> Vec<usize> {
    task.recipe.best(filter, train, task.pool, keep)
}
