//! Simpler procedures, and other panel sizes, on the same outer folds.

use fs_core::Spec;
use fs_data::Folds;
use fs_eval::Confusion;

use super::Baseline;
use crate::assess::FoldResult;
use crate::error::Result;
use crate::stage::size::ladder;
use crate::{Assessment, Recipe, Selection, Task};

/// Points of the size curve beyond this many would cost more than they show.
const MAX_SIZES: usize = 12;
/// One fold that holds out this many rows is precise enough for the size curve.
const ROWS_FOR_ONE_FOLD: usize = 5000;

type SizeCurve = Vec<(usize, f64)>;

/// The baselines, and held-out balanced accuracy by panel size.
pub fn compare(task: &Task<'_>, assessment: &Assessment) -> Result<(Vec<Baseline>, SizeCurve)> {
    let Task { train: rows, recipe, toolbox, seed, .. } = *task;
    let (folds, chosen) = (&assessment.folds, |fold: usize| &assessment.results[fold].selection);
    let refit =
        |folds: &Folds, recipe: &Recipe, selection_of: &(dyn Fn(usize) -> Result<Selection> + Sync)| {
            let fit = |fold| {
                FoldResult::of(selection_of(fold)?, rows, (folds, fold), recipe, toolbox, seed.child(fold))
            };
            match Assessment::run(rows, folds, toolbox, fit) {
                // A comparison that cannot be fitted is left out; it must not cost the user the result itself.
                Err(crate::SelectError::Fit(_)) => Ok(None),
                outcome => outcome.map(Some),
            }
        };
    let sizes = common_sizes(assessment);
    let curve_folds = match folds.test(0) {
        first if first.len() >= ROWS_FOR_ONE_FOLD => &Folds::new(folds.n_rows(), vec![vec![first.to_vec()]])?,
        _ => folds,
    };
    toolbox.watcher.planned(2 * folds.n_folds() + sizes.len() * curve_folds.n_folds());

    let dense = Recipe {
        model: Some(Spec::new("logistic").with("weights", "balanced")),
        impute: recipe.impute,
        ..Recipe::default()
    };
    let every_feature = Vec::from_iter(0..rows.features().len());
    let all = refit(folds, &dense, &|_| Ok(dense.fixed(every_feature.clone())))?;
    let best_by_anova = |fold: usize, pool: &[usize], keep: usize| -> Result<Vec<usize>> {
        let samples = recipe.filter_preparation().samples(&rows.rows(&folds.train(fold)), pool);
        let ranking = toolbox.filters.parse("anova")?.rank(&samples, keep);
        Ok(ranking.iter().map(|ranked| pool[ranked.feature]).collect())
    };
    let anova = refit(folds, recipe, &|fold| {
        Ok(chosen(fold).with_features(best_by_anova(fold, &every_feature, chosen(fold).features.len())?))
    })?;
    let mut baselines = vec![majority(assessment)];
    baselines.extend(all.map(|all| baseline("all features, logistic regression", &all)));
    baselines.extend(anova.map(|anova| baseline("ANOVA filter, same size and classifier", &anova)));

    let mut curve = Vec::new();
    for size in sizes {
        let resized = refit(curve_folds, recipe, &|fold| {
            let known = other_sizes(chosen(fold)).iter().find(|panel| panel.len() == size).cloned();
            let features = known.map_or_else(|| best_by_anova(fold, &chosen(fold).features, size), Ok)?;
            Ok(chosen(fold).with_features(features))
        })?;
        curve.extend(resized.map(|resized| (size, resized.confusion().balanced_accuracy())));
    }
    Ok((baselines, curve))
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
