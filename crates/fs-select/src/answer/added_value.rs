//! What the chosen features add to those that had to be in the model.

use fs_core::{OutcomeKind, Spec};
use fs_eval::Interval;
use serde::{Deserialize, Serialize};

use super::run::Run;
use crate::error::Result;
use crate::fold::{Fold, each_rival};
use crate::{Assessment, Endpoint, Estimate, Headline, Selection, Summary, Task};

/// The whole panel against the covariates and included features alone, on the same rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddedValue {
    /// The covariates, and then the included features.
    pub baseline: Vec<String>,
    /// Their headline score with no other feature.
    pub alone: f64,
    /// Its 95% interval.
    pub alone_interval: Interval,
    /// The panel's headline score, less `alone`, or less chance if that is higher.
    pub difference: f64,
    /// The 95% interval of that paired difference.
    pub interval: Interval,
}

impl AddedValue {
    /// From the estimates of the `panel` and of its `baseline` on the same rows. To beat a baseline that happens to
    /// fall below chance proves nothing, so chance then takes its place.
    pub(crate) fn new(
        names: Vec<String>,
        panel: &Estimate,
        (baseline, alone): (&Estimate, Headline),
    ) -> Self {
        let gain = if alone.value < alone.chance { panel.less(alone.chance) } else { panel.minus(baseline) };
        Self {
            baseline: names,
            alone: alone.value,
            alone_interval: alone.interval,
            difference: gain.value,
            interval: gain.interval(),
        }
    }

    /// Whether the whole interval lies above 0.
    pub fn is_shown(&self) -> bool {
        self.interval.low > 0.0
    }
}

/// `None` if nothing had to be in the model.
///
/// The baseline is the better of a plain linear model and each fold's own model. Otherwise features could earn
/// credit for making up for a model that suits the covariates badly.
pub fn measure<E: Endpoint>(
    run: &Run<'_, E>,
    assessment: &Assessment<E::Prediction>,
) -> Result<Option<AddedValue>> {
    let Task { train, limits, recipe, toolbox, seed, .. } = run.task;
    let given = train.after_covariates(&limits.forced);
    if given.is_empty() {
        return Ok(None);
    }
    let plain = match E::KIND {
        OutcomeKind::Classes if recipe.metric() == fs_eval::Metric::BalancedAccuracy => {
            Spec::new("logistic").with("weights", "balanced")
        }
        OutcomeKind::Classes => Spec::new("logistic"),
        OutcomeKind::Number | OutcomeKind::Survival => recipe.dense_model().with("penalty", 1),
    };
    let rivals = each_rival(train, &assessment.folds, |index| {
        let own = assessment.results[index].selection.with_features(limits.forced.clone());
        let fold = Fold::outer(train, (&assessment.folds, index), recipe, toolbox, seed);
        Ok(vec![fold.result::<E>(Selection { model: plain.clone(), ..own.clone() })?, fold.result::<E>(own)?])
    })?;
    let estimates = rivals.iter().map(|rival| (rival, E::estimate(rival)));
    let (best, estimate) = estimates.max_by(|a, b| a.1.value.total_cmp(&b.1.value)).expect("there are two");
    let names = given.iter().map(|&feature| train.features()[feature].name.clone()).collect();
    Ok(Some(AddedValue::new(
        names,
        &E::estimate(assessment),
        (&estimate, E::summary(best, recipe)?.headline()),
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_baseline_below_chance_earns_the_panel_nothing() {
        let estimate = |value: f64| Estimate::new(value, [(0, 0.0)].into_iter());
        let difference = |alone: f64| {
            let headline = Headline { name: "", value: alone, interval: [0.0, 1.0].into(), chance: 0.5 };
            AddedValue::new(Vec::new(), &estimate(0.75), (&estimate(alone), headline)).difference
        };
        assert_eq!([0.25, 0.5, 0.625].map(difference), [0.25, 0.25, 0.125]);
    }
}
