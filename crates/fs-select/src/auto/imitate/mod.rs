//! The default method for survival and for numbers: a small panel that imitates a model of every gene.
//!
//! With a few hundred patients, ridge regression on all genes predicts better than any panel chosen against the
//! noisy outcome. So genes are chosen to follow that [dense model](dense) instead (Paul et al. 2008). When a few
//! genes carry the whole signal the dense model misses them, so a choice against the outcome itself competes.
//!
//! All of it is least squares, on what the covariates leave of the outcome and of the genes.

mod dense;
mod pool;
mod trial;

use fs_core::{OutcomeKind, Spec};
use fs_data::Scale;
use rayon::prelude::*;

use self::pool::{Aim, Pool};
use self::trial::Trial;
use super::plan::sizes;
use crate::error::Result;
use crate::{Choice, Task};

/// Survival times say little about each patient, so the dense model alone is followed.
const FOR_SURVIVAL: Aim = Aim { dense_share: 1.0, penalty: 1.5 };
/// Measured numbers say more, and count as much as the dense model.
const FOR_NUMBERS: Aim = Aim { dense_share: 0.5, penalty: 0.5 };
const DIRECT_IF_WIDE: Aim = Aim { dense_share: 0.0, penalty: 0.3 };
const DIRECT_IF_NARROW: Aim = Aim { dense_share: 0.0, penalty: 0.02 };

pub fn select(task: &Task<'_>) -> Result<Choice> {
    let pool = Pool::new(task)?;
    let aims: &[Aim] = match (pool.has_dense_model(), task.recipe.outcome) {
        (true, OutcomeKind::Survival) => &[FOR_SURVIVAL, DIRECT_IF_WIDE],
        (true, _) => &[FOR_NUMBERS, DIRECT_IF_WIDE],
        (false, _) if pool.is_wide => &[DIRECT_IF_WIDE],
        (false, _) => &[DIRECT_IF_NARROW],
    };
    let sizes = sizes(task, pool.features.len());
    let largest = sizes[sizes.len() - 1];
    // With too few patients to split, there is no evidence, and the verdict takes the middle of each range.
    let folds = if task.stage.inner.is_some() { Some(task.folds()?) } else { task.folds().ok() };
    let tests =
        Vec::from_iter(folds.iter().flat_map(|folds| (0..folds.n_folds()).map(|fold| folds.test(fold))));
    let try_fold = |fold: usize| {
        let held_out = tests[fold];
        task.toolbox.check_interrupt()?;
        let training = pool.training(held_out);
        let try_aim = |&aim| Trial::new(&pool, held_out, &pool.rank(&training, aim, largest), &sizes);
        Ok(Vec::from_iter(aims.iter().map(try_aim)))
    };
    let trials = (0..tests.len()).into_par_iter().map(try_fold).collect::<Result<Vec<_>>>()?;
    let verdict = trial::judge(&trials, sizes.len(), task.train);

    let ranking = pool.rank(&pool.training(&[]), aims[verdict.aim], largest);
    let panel = |&size: &usize| Vec::from_iter(ranking[..size].iter().map(|&place| pool.features[place]));
    Ok(Choice {
        features: panel(&sizes[verdict.size]),
        model: Some(model(task, verdict.penalty)),
        preparation: Some(task.preparation()),
        other_sizes: sizes.iter().map(panel).collect(),
        ..Choice::default()
    })
}

/// The final model, whose penalty is `relative_penalty` times what the rows tell about one standardised column.
fn model(task: &Task<'_>, relative_penalty: f64) -> Spec {
    if !task.stage.chooses_model || !matches!(task.preparation().scale, Scale::Soft | Scale::Standard) {
        return task.model();
    }
    let outcome = task.train.outcome();
    let information = outcome.survival().map_or(outcome.n_rows(), |survival| survival.n_events());
    let penalty = relative_penalty * information.max(1) as f64;
    task.model().with("penalty", format!("{penalty:.1e}").parse().unwrap_or(penalty))
}
