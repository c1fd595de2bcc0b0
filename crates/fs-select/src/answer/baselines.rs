//! Simpler procedures, and other panel sizes, on the same outer folds.

use fs_core::Spec;
use fs_data::Folds;
use fs_eval::Confusion;

use super::Baseline;
use crate::assess::both;
use crate::error::Result;
use crate::fold::Fold;
use crate::stage::size::ladder;
use crate::{Assessment, Recipe, SelectError, Selection, Task};

/// Points of the size curve beyond this many would cost more than they show.
const MAX_SIZES: usize = 12;
/// One fold that holds out this many rows is precise enough for the size curve.
const ROWS_FOR_ONE_FOLD: usize = 5000;

type SizeCurve = Vec<(usize, f64)>;

/// The baselines, and held-out balanced accuracy by panel size.
pub fn compare(task: &Task<'_>, assessment: &Assessment) -> Result<(Vec<Baseline>, SizeCurve)> {
    task.toolbox.watcher.planned(2 * assessment.folds.n_folds());
    let every_feature = Vec::from_iter(0..task.train.features().len());
    let dense = Recipe {
        model: Some(Spec::new("logistic").with("weights", "balanced")),
        impute: task.recipe.impute,
        ..Recipe::default()
    };
    let all = || {
        let selection = dense.fixed(every_feature.clone());
        dense.evaluate(&selection, task.train, &assessment.folds, task.toolbox, task.seed)
    };
    let anova = || {
        Assessment::run(task.train, &assessment.folds, task.toolbox, |index| {
            let (fold, chosen) = (fold(task, &assessment.folds, index), &assessment.results[index].selection);
            fold.result(chosen.with_features(best_by_anova(
                task,
                &fold,
                &every_feature,
                chosen.features.len(),
            )?))
        })
    };
    let (all, (anova, curve)) =
        both(task.train, all, || both(task.train, anova, || size_curve(task, assessment)));
    let mut baselines = vec![majority(assessment)];
    baselines.extend(if_fitted(all)?.map(|all| baseline("all features, logistic regression", &all)));
    baselines
        .extend(if_fitted(anova)?.map(|anova| baseline("ANOVA filter, same size and classifier", &anova)));
    Ok((baselines, if_fitted(curve)?.unwrap_or_default()))
}

/// A comparison that cannot be fitted is left out; it must not cost the user the result itself.
fn if_fitted<T>(outcome: Result<T>) -> Result<Option<T>> {
    if matches!(outcome, Err(SelectError::Fit(_))) { Ok(None) } else { outcome.map(Some) }
}

fn fold<'a>(task: &Task<'a>, folds: &Folds, index: usize) -> Fold<'a> {
    Fold::new(task.train, (folds, index), task.recipe, task.toolbox, task.seed)
}

fn best_by_anova(task: &Task<'_>, fold: &Fold<'_>, pool: &[usize], keep: usize) -> Result<Vec<usize>> {
    let samples = task.recipe.filter_preparation().samples(&fold.train, pool);
    let ranking = task.toolbox.filters.parse("anova")?.rank(&samples, keep);
    Ok(ranking.iter().map(|ranked| pool[ranked.feature]).collect())
}

fn size_curve(task: &Task<'_>, assessment: &Assessment) -> Result<SizeCurve> {
    let (sizes, folds) = (common_sizes(assessment), &assessment.folds);
    let folds = match folds.test(0) {
        first if first.len() >= ROWS_FOR_ONE_FOLD => &Folds::new(folds.n_rows(), vec![vec![first.to_vec()]])?,
        _ => folds,
    };
    let by_size = Assessment::of_rivals(task.train, folds, |index| {
        let (fold, chosen) = (fold(task, folds, index), &assessment.results[index].selection);
        let ranking = best_by_anova(task, &fold, &chosen.features, usize::MAX)?;
        let panel = |&size: &usize| {
            let known = other_sizes(chosen).iter().find(|panel| panel.len() == size);
            chosen.with_features(known.map_or_else(|| ranking[..size].to_vec(), Vec::clone))
        };
        fold.results(sizes.iter().map(panel).collect())
    })?;
    Ok(sizes.into_iter().zip(by_size.iter().map(|resized| resized.confusion().balanced_accuracy())).collect())
}

fn other_sizes(selection: &Selection) -> &[Vec<usize>] {
    selection.stages.last().map_or(&[], |stage| &stage.other_sizes)
}

/// The sizes at which every fold has a panel: one that its method offers, or else the best part of its own.
fn common_sizes(assessment: &Assessment) -> Vec<usize> {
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

fn majority(assessment: &Assessment) -> Baseline {
    let (truth, classes) = (assessment.truth(), assessment.n_classes);
    let count = |class: &usize| assessment.labels.iter().filter(|&label| label == class).count();
    let commonest = (0..classes).max_by_key(count).unwrap_or(0);
    let confusion = Confusion::from_labels(classes, &truth, &vec![commonest; truth.len()]);
    Baseline {
        name: "majority class".to_owned(),
        accuracy: confusion.accuracy(),
        balanced_accuracy: confusion.balanced_accuracy(),
        interval: None,
    }
}

fn baseline(name: &str, assessment: &Assessment) -> Baseline {
    let scores = assessment.performance();
    Baseline {
        name: name.to_owned(),
        accuracy: scores.accuracy,
        balanced_accuracy: scores.balanced_accuracy,
        interval: Some(scores.interval),
    }
}
