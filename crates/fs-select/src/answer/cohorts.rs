//! How each cohort fared when it was held out.

use fs_data::Folds;
use fs_eval::Interval;
use serde::{Deserialize, Serialize};

use super::Run;
use crate::{Assessment, Endpoint, Summary};

/// One of several cohorts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CohortResult {
    /// Its name.
    pub name: String,
    /// The number of its samples.
    pub samples: usize,
    /// The number of them in each class.
    pub class_counts: Vec<usize>,
    /// The headline score of a panel from the other cohorts, if this one was held out whole.
    pub score: Option<f64>,
    /// The 95% interval of that score.
    pub interval: Option<Interval>,
}

pub fn results<E: Endpoint>(run: &Run<'_, E>) -> Vec<CohortResult> {
    let rows = run.rows();
    let headline = |own: &[usize]| {
        let all = run.assessment?;
        let fold = (0..all.folds.n_folds()).find(|&fold| all.folds.test(fold) == own)?;
        let alone = Folds::new(rows.n_samples(), vec![vec![own.to_vec()]]).ok()?;
        let assessment = Assessment::new(rows, &alone, vec![all.results[fold].clone()]);
        Some(E::summary(&assessment, run.task.recipe).ok()?.headline())
    };
    let describe = |(name, own): (&str, &[usize])| {
        let (score, interval) = headline(own).map(|headline| (headline.value, headline.interval)).unzip();
        let class_counts = rows.outcome().select(own).class_counts();
        CohortResult { name: name.to_owned(), samples: own.len(), class_counts, score, interval }
    };
    if rows.has_cohorts() { rows.cohorts().members().map(describe).collect() } else { Vec::new() }
}
