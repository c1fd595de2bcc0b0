//! Whether the held-out risk groups differ.

use fs_data::Outcome;
use serde::{Deserialize, Serialize};

use super::patient_groups;
use crate::answer::run::Run;
use crate::endpoint::prognosis::follow_up;
use crate::error::Result;
use crate::fold::each;
use crate::stage::Kept;
use crate::{Assessment, RiskGroup, Risks, Survival, Task};

/// Unless more are asked for, the curves are tested on this many shuffles: the fewest that can give p = 0.05.
const USUAL_SHUFFLES: usize = 19;

/// The log-rank statistic of held-out risk groups. Their curves are not independent, so its usual p-value would
/// be too small; this one repeats the whole procedure on shuffled outcomes (Simon et al. 2011).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogRank {
    /// The chi-squared statistic.
    pub statistic: f64,
    /// `(1 + shuffles that did as well) / (1 + shuffles)`.
    pub p_value: f64,
    /// The number of shuffles.
    pub permutations: usize,
}

pub(super) fn test(run: &Run<'_, Survival>, real: &Assessment<Risks>) -> Result<Option<LogRank>> {
    let (Task { train, recipe, toolbox, seed, .. }, folds) = (run.task, &real.folds);
    let (patients, groups) = patient_groups(real);
    let Some(observed) = statistic(&real.outcome, &patients, groups.into_iter()) else { return Ok(None) };
    let permutations = run.permutations.max(USUAL_SHUFFLES);
    toolbox.watcher.planned(permutations * folds.per_repeat());
    let shuffled = |shuffle: usize| run.data.with_shuffled_labels(seed.named("curves").child(shuffle));
    // A fold takes all its shuffles in turn, as they share most of their work.
    let of_fold = |index: usize| {
        let kept = Kept::new();
        let groups = |shuffle: usize| {
            let data = shuffled(shuffle);
            let result = recipe.assess_fold_again::<Survival>(
                &data.all_rows(),
                (folds, index),
                toolbox,
                seed,
                Some(&kept),
            )?;
            toolbox.watcher.fitted();
            Ok(result.prediction.groups)
        };
        // The first does the shared work, before any other thread could wait for it.
        Ok([vec![groups(0)?], each(train, 1..permutations, groups)?].concat())
    };
    let by_fold = each(train, 0..folds.per_repeat(), of_fold)?;
    let is_as_good = |&shuffle: &usize| {
        let mut group_of = vec![RiskGroup::Low; folds.n_rows()];
        let groups = by_fold.iter().flat_map(|by_shuffle| &by_shuffle[shuffle]);
        folds.held_out().zip(groups).for_each(|(row, &group)| group_of[row] = group);
        let groups = patients.iter().map(|&row| group_of[row]);
        statistic(shuffled(shuffle).outcome(), &patients, groups).is_some_and(|own| own >= observed)
    };
    let as_good = (0..permutations).filter(is_as_good).count();
    let p_value = (1 + as_good) as f64 / (1 + permutations) as f64;
    Ok(Some(LogRank { statistic: observed, p_value, permutations }))
}

fn statistic(outcome: &Outcome, rows: &[usize], groups: impl Iterator<Item = RiskGroup>) -> Option<f64> {
    let groups = Vec::from_iter(groups.map(|group| group as usize));
    Some(fs_eval::survival::log_rank(&follow_up(outcome).select(rows), &groups).ok()?.statistic)
}
