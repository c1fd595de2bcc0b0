//! Simpler procedures, and other panel sizes, on the same outer folds.

use fs_data::Folds;
use fs_eval::Confusion;

use super::Baseline;
use crate::error::Result;
use crate::fold::{Fold, both, each_fold, each_rival};
use crate::stage::size::ladder;
use crate::{Assessment, Endpoint, OutcomeKind, Recipe, SelectError, Selection, Summary, Task};

/// Points of the size curve beyond this many would cost more than they show.
const MAX_SIZES: usize = 12;
/// One fold that holds out this many rows is precise enough for a comparison.
const ROWS_FOR_ONE_FOLD: usize = 3000;

type SizeCurve = Vec<(usize, f64)>;

/// The baselines, and the held-out headline score by panel size.
pub fn compare<E: Endpoint>(
    task: &Task<'_>,
    assessment: &Assessment<E::Prediction>,
) -> Result<(Vec<Baseline>, SizeCurve)> {
    let (Task { train, recipe, toolbox, seed, .. }, folds) = (*task, &assessment.folds);
    let folds = match folds.test(0) {
        first if first.len() >= ROWS_FOR_ONE_FOLD && !train.has_cohorts() => {
            &Folds::new(folds.n_rows(), vec![vec![first.to_vec()]])?
        }
        _ => folds,
    };
    toolbox.watcher.planned(2 * folds.n_folds());
    let dense = Recipe { model: Some(recipe.dense_model()), impute: recipe.impute, ..Recipe::default() };
    let dense = dense.resolve(toolbox, E::KIND)?;
    let all = || dense.evaluate::<E>(&dense.fixed(train.candidates()), train, folds, toolbox, seed);
    let filtered = || {
        each_fold(train, folds, toolbox, |index| {
            let (fold, chosen) = (fold(task, folds, index), &assessment.results[index].selection);
            fold.result::<E>(chosen.with_features(best_alone(
                task,
                &fold,
                &fold.train.candidates(),
                chosen.features.len(),
            )?))
        })
    };
    let (all, (filtered, curve)) =
        both(train, all, || both(train, filtered, || size_curve::<E>(task, assessment, folds)));
    let names = match E::KIND {
        OutcomeKind::Classes => {
            ["all features, logistic regression", "ANOVA filter, same size and classifier"]
        }
        OutcomeKind::Number => ["all features, ridge regression", "correlation filter, same size and model"],
        OutcomeKind::Survival => {
            ["all features, ridge Cox regression", "Cox score filter, same size and model"]
        }
    };
    let mut baselines = Vec::from_iter(majority(assessment));
    for (name, rival) in names.into_iter().zip([all, filtered]) {
        if let Some(rival) = if_fitted(rival)? {
            let (headline, confusion) = (E::summary(&rival, recipe)?.headline(), E::confusion(&rival));
            baselines.push(baseline(name, headline.value, Some(headline.interval), &confusion));
        }
    }
    Ok((baselines, if_fitted(curve)?.unwrap_or_default()))
}

/// A comparison that cannot be fitted is left out; it must not cost the user the result itself.
fn if_fitted<T>(outcome: Result<T>) -> Result<Option<T>> {
    if matches!(outcome, Err(SelectError::Fit(_))) { Ok(None) } else { outcome.map(Some) }
}

fn fold<'a>(task: &Task<'a>, folds: &Folds, index: usize) -> Fold<'a> {
    Fold::outer(task.train, (folds, index), task.recipe, task.toolbox, task.seed)
}

/// The best features of `pool`, each taken on its own.
fn best_alone(task: &Task<'_>, fold: &Fold<'_>, pool: &[usize], keep: usize) -> Result<Vec<usize>> {
    let filter = task.toolbox.filters.build(&task.recipe.plain_filter())?;
    Ok(task.recipe.best(filter.as_ref(), &fold.train, pool, keep))
}

fn size_curve<E: Endpoint>(
    task: &Task<'_>,
    assessment: &Assessment<E::Prediction>,
    folds: &Folds,
) -> Result<SizeCurve> {
    let sizes = common_sizes(assessment);
    let by_size = each_rival(task.train, folds, |index| {
        let (fold, chosen) = (fold(task, folds, index), &assessment.results[index].selection);
        let ranking = best_alone(task, &fold, &chosen.features, usize::MAX)?;
        let panel = |&size: &usize| {
            let known = other_sizes(chosen).iter().find(|panel| panel.len() == size);
            chosen.with_features(known.map_or_else(|| ranking[..size].to_vec(), Vec::clone))
        };
        fold.results::<E>(sizes.iter().map(panel).collect())
    })?;
    Ok(sizes.into_iter().zip(by_size.iter().map(|resized| E::estimate(resized).value)).collect())
}

fn other_sizes(selection: &Selection) -> &[Vec<usize>] {
    selection.stages.last().map_or(&[], |stage| &stage.other_sizes)
}

/// The sizes at which every fold has a panel: one that its method offers, or else the best part of its own.
fn common_sizes<P>(assessment: &Assessment<P>) -> Vec<usize> {
    let selections = || assessment.results.iter().map(|result| &result.selection);
    let smallest = selections().map(|selection| selection.features.len()).min().unwrap_or(1);
    let mut sizes: Vec<usize> = selections().flat_map(other_sizes).map(Vec::len).collect();
    sizes.retain(|&size| selections().all(|own| other_sizes(own).iter().any(|panel| panel.len() == size)));
    sizes.sort_unstable();
    sizes.dedup();
    if sizes.len() < 2 {
        sizes = ladder(1, smallest);
    }
    let step = sizes.len().div_ceil(MAX_SIZES);
    sizes.rchunks(step).rev().filter_map(|chunk| chunk.last().copied()).collect()
}

/// Always naming the commonest class; `None` for other outcomes.
fn majority<P>(assessment: &Assessment<P>) -> Option<Baseline> {
    let counts = assessment.outcome.class_counts();
    let commonest = (0..counts.len()).max_by_key(|&class| counts[class])?;
    let truth = Vec::from_iter(assessment.folds.held_out().map(|row| assessment.outcome.labels()[row]));
    let confusion = Confusion::from_labels(counts.len(), &truth, &vec![commonest; truth.len()]);
    Some(baseline("majority class", confusion.balanced_accuracy(), None, &confusion))
}

fn baseline(name: &str, score: f64, interval: Option<fs_eval::Interval>, confusion: &Confusion) -> Baseline {
    let has_classes = confusion.n_classes() > 0;
    let (accuracy, balanced_accuracy) =
        (has_classes.then(|| confusion.accuracy()), has_classes.then_some(score));
    Baseline { name: name.to_owned(), score, accuracy, balanced_accuracy, interval }
}
