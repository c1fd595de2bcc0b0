//! Putting new samples on the scale that a panel's model reads.

use std::collections::HashSet;

use fs_core::OutcomeKind;
use fs_eval::MIN_COHORT;

use super::Panel;
use crate::error::Result;
use crate::{Align, SelectError};

/// To change more than this share of the calls is worth a warning.
const MANY_CALLS: f64 = 0.1;

impl Panel {
    /// The panel's `columns` for these `samples`, as its model reads them.
    pub(super) fn on_training_scale(
        &self,
        columns: Vec<Vec<f64>>,
        samples: &[String],
        align: Align,
    ) -> Result<Vec<Vec<f64>>> {
        let Some(scales) = &self.about.scales else {
            let is_older = align == Align::Cohort && !self.transform.reads_ranks();
            return if is_older { Err(SelectError::NoScales) } else { Ok(columns) };
        };
        let model = |columns: &[Vec<f64>]| self.rule.calls(&self.transform.matrix_of_columns(columns));
        if align == Align::Cohort {
            return match samples.len() {
                MIN_COHORT.. => Ok(scales.align(&columns, &model)),
                samples => Err(SelectError::TooFewToAlign(samples)),
            };
        }
        let shift = scales.shift(&columns, HashSet::<_>::from_iter(samples).len());
        if align == Align::Check && shift.is_evident && shift.could_change_calls(scales, &columns, &model) {
            let features = scales.measured.iter().map(|&place| &self.features()[place].name);
            let (feature, &deviations) = (features.zip(&shift.unexplained))
                .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
                .expect("a shift needs a feature");
            return Err(SelectError::OtherScale {
                feature: feature.clone(),
                deviations,
                samples: samples.len(),
            });
        }
        Ok(scales.as_measured_in(shift.cohort, columns))
    }

    /// How many calls or risk groups differ once the `measured` columns are `aligned`, if they are many although no
    /// other scale was evident.
    pub(super) fn changed_needlessly(
        &self,
        measured: &[Vec<f64>],
        samples: &[String],
        aligned: &[Vec<f64>],
    ) -> Option<usize> {
        let as_given = self.on_training_scale(measured.to_vec(), samples, Align::Check).ok()?;
        let [before, after] = [&as_given[..], aligned]
            .map(|columns| self.rule.calls(&self.transform.matrix_of_columns(columns)).calls);
        let changed = before.iter().zip(after).filter(|&(&before, after)| before != after).count();
        (self.outcome() != OutcomeKind::Number && changed as f64 > MANY_CALLS * samples.len() as f64)
            .then_some(changed)
    }
}
