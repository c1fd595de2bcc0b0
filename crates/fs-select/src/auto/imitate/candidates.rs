//! The candidates of some rows, prepared, and their dense model. No outcome has a part in them.

use fs_data::{Preparation, Samples, Scale};

use super::dense::Dense;
use crate::Task;
use crate::adjust::Adjustment;
use crate::auto::plan::is_wide;
use crate::auto::trust;

pub struct Candidates {
    /// Indices into the table, by name, so that the order of columns breaks no tie.
    pub(super) features: Vec<usize>,
    /// Those features, standardised, less what the covariates tell of them.
    pub(super) samples: Samples,
    pub(super) trust: Vec<f32>,
    pub(super) dense: Dense,
}

impl Candidates {
    pub(super) fn new(task: &Task<'_>) -> Self {
        let (rows, mut features) = (task.train, [task.pool, &task.limits.forced].concat());
        let name_ranks = rows.name_ranks();
        features.sort_unstable_by_key(|&feature| name_ranks[feature]);
        features.dedup();
        let soft = Preparation { scale: Scale::Soft, ..task.preparation() };
        let (mut samples, magnitudes) = soft.samples_with_magnitudes(rows, &features);
        if let Some(adjustment) = Adjustment::new(rows, soft) {
            samples = adjustment.apply(samples);
        }
        let trust = match is_wide(rows) {
            true => trust::from_spread(&magnitudes),
            false => vec![1.0; features.len()],
        };
        let priors = (0..features.len()).flat_map(|place| {
            let width = samples.columns_of(place).len();
            std::iter::repeat_n(trust[place].powi(2) / width as f32, width)
        });
        Self { dense: Dense::new(samples.matrix(), &Vec::from_iter(priors)), features, samples, trust }
    }
}
