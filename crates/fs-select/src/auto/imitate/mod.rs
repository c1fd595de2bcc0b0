//! The default method for survival and for numbers: a small panel that imitates a model of every gene.
//!
//! With a few hundred patients, a model of all genes predicts better than any panel chosen against the noisy
//! outcome. So genes are chosen to follow that [teacher] instead (Paul et al. 2008). Its predictions are those for
//! left-out patients, so it also tells how many genes are worth having and how far to shrink them. No folds are
//! drawn, and no seed has a say.
//!
//! All of it is least squares, on what the covariates leave of the outcome and of the genes.

mod candidates;
mod dense;
mod pool;
mod teacher;

use fs_core::{OutcomeKind, Spec};
use fs_data::Scale;

pub use self::candidates::Candidates;
use self::pool::Pool;
use self::teacher::Teacher;
use super::plan::sizes;
use crate::error::Result;
use crate::{Choice, Task};

/// Next to no ridge penalty, relative to the summed squares of a standardised column.
const LIGHT_PENALTY: f32 = 0.02;

pub fn select(task: &Task<'_>) -> Result<Choice> {
    let candidates = match task.kept {
        Some(kept) => kept.get_or_init(|| Candidates::new(task)),
        None => &Candidates::new(task),
    };
    let pool = Pool::new(task, candidates)?;
    task.toolbox.check_interrupt()?;
    let teacher = Teacher::new(&pool);
    // A survival time says little about one patient, but a measured number is worth following too.
    let target = match task.recipe.outcome {
        OutcomeKind::Survival => teacher.predictions.clone(),
        _ => teacher.with_residuals(),
    };
    let sizes = sizes(task, pool.features.len());
    let ranking = pool.rank(&target, &teacher.leading, sizes[sizes.len() - 1]);
    let size = teacher.size(&ranking, &sizes);
    let panel = |&size: &usize| Vec::from_iter(ranking[..size].iter().map(|&place| pool.features[place]));
    Ok(Choice {
        features: panel(&size),
        model: Some(model(task, teacher.penalty(&ranking[..size]).into())),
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
