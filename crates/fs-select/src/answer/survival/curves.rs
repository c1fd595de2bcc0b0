//! Observed survival by risk group and by predicted survival.

use fs_data::{Matrix, Outcome, Samples, Survival};
use fs_eval::Interval;
use fs_eval::survival::KaplanMeier;
use serde::{Deserialize, Serialize};

use crate::RiskGroup;
use crate::endpoint::estimate::Z_95;
use crate::endpoint::prognosis::last_time;

/// Patients at risk are counted at no more times than this, after 0.
const MAX_TICKS: f64 = 7.0;
/// A calibration bin has about this many patients, and there are from two to ten bins.
const PATIENTS_PER_BIN: usize = 40;

/// The Kaplan-Meier curve of one risk group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupCurve {
    /// The group.
    pub name: RiskGroup,
    /// Its patients.
    pub patients: usize,
    /// How many of them had the event.
    pub events: usize,
    /// A time and the survival from then on: at 0, at each event and at the last follow-up.
    pub curve: Vec<[f64; 2]>,
    /// The time and the survival at which each censored patient left.
    pub censored: Vec<[f64; 2]>,
    /// The patients still followed at each of the report's times.
    pub at_risk: Vec<usize>,
    /// Against the lowest group, with its 95% interval; `None` if either has no event.
    pub hazard_ratio: Option<(f64, Interval)>,
}

/// Patients with like predictions of survival to the horizon.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SurvivalBin {
    /// The mean prediction.
    pub predicted: f64,
    /// The Kaplan-Meier estimate.
    pub observed: f64,
    /// Its 95% interval.
    pub interval: Interval,
    /// The number of patients.
    pub patients: usize,
}

/// Round times from 0 to the last follow-up.
pub(crate) fn ticks(truth: &Survival) -> Vec<f64> {
    let last = last_time(truth).max(f64::MIN_POSITIVE);
    let decade = libm::exp10(libm::log10(last / MAX_TICKS).floor());
    let step = [1.0, 2.0, 5.0]
        .map(|digit| digit * decade)
        .into_iter()
        .find(|step| last / step <= MAX_TICKS)
        .unwrap_or(10.0 * decade);
    // Printing and parsing turns 0.6000000000000001 into 0.6.
    let round = |time: f64| format!("{time:.3e}").parse().unwrap_or(time);
    (0..=(last / step) as usize).map(|tick| round(tick as f64 * step)).collect()
}

/// The curve of each group that has patients, with those at risk at `ticks`.
pub(crate) fn by_group(truth: &Survival, groups: &[RiskGroup], ticks: &[f64]) -> Vec<GroupCurve> {
    let members = |group: RiskGroup| Vec::from_iter((0..groups.len()).filter(|&row| groups[row] == group));
    let present = Vec::from_iter(
        RiskGroup::ALL.map(|name| (name, members(name))).into_iter().filter(|(_, rows)| !rows.is_empty()),
    );
    let curve = |(name, rows): &(RiskGroup, Vec<usize>)| {
        let (own, (lowest, reference)) = (truth.select(rows), &present[0]);
        let estimate = KaplanMeier::new(&own);
        let points = |is_event: bool| {
            let mut times = Vec::from_iter(
                (0..rows.len()).filter(|&row| own.event[row] == is_event).map(|row| own.time[row]),
            );
            times.extend(is_event.then(|| last_time(&own)));
            times.sort_by(f64::total_cmp);
            times.dedup();
            times.into_iter().map(|time| [time, estimate.at(time)])
        };
        let against_lowest = || {
            let is_own = [vec![0.0; reference.len()], vec![1.0; rows.len()]].concat();
            hazard_ratio(&truth.select(&[&reference[..], rows].concat()), &is_own, None)
        };
        let is_comparable = name != lowest && own.n_events() > 0 && truth.select(reference).n_events() > 0;
        GroupCurve {
            name: *name,
            patients: rows.len(),
            events: own.n_events(),
            curve: [[0.0, 1.0]].into_iter().chain(points(true)).collect(),
            censored: points(false).collect(),
            at_risk: ticks.iter().map(|&time| estimate.at_risk(time)).collect(),
            hazard_ratio: is_comparable.then(against_lowest).flatten(),
        }
    };
    present.iter().map(curve).collect()
}

/// Bins of equal size by `predicted` survival to the `horizon`. A bin in which nobody was followed that long
/// is left out, unless all had the event.
pub(crate) fn calibration(truth: &Survival, predicted: &[f64], horizon: f64) -> Vec<SurvivalBin> {
    let mut order = Vec::from_iter(0..predicted.len());
    order.sort_by(|&a, &b| predicted[a].total_cmp(&predicted[b]));
    let bin = |rows: &[usize]| {
        let estimate = KaplanMeier::new(&truth.select(rows));
        let (observed, at_risk) = (estimate.at(horizon), estimate.at_risk(horizon) as f64);
        // Peto's effective sample size.
        let trials = if observed > 0.0 { at_risk / observed } else { rows.len() as f64 };
        (trials > 0.0).then(|| SurvivalBin {
            predicted: rows.iter().map(|&row| predicted[row]).sum::<f64>() / rows.len() as f64,
            observed,
            interval: Interval::wilson(observed, trials),
            patients: rows.len(),
        })
    };
    order
        .chunks(order.len().div_ceil((order.len() / PATIENTS_PER_BIN).clamp(2, 10)).max(1))
        .filter_map(bin)
        .collect()
}

/// The hazard ratio of one unit of `values` with its 95% interval, adjusted for the columns of `others`.
pub(crate) fn hazard_ratio(
    truth: &Survival,
    values: &[f64],
    others: Option<&Matrix>,
) -> Option<(f64, Interval)> {
    let n_others = others.map_or(0, Matrix::n_columns);
    let mut matrix = Matrix::zeros(values.len(), n_others + 1);
    others.inspect(|others| matrix.padded_mut()[..others.padded().len()].copy_from_slice(others.padded()));
    matrix.columns_mut().last()?.iter_mut().zip(values).for_each(|(cell, &value)| *cell = value as f32);
    let samples = Samples::with_outcome(matrix, Outcome::Survival(truth.clone()));
    let fitted = fs_models::hazard_ratios(&samples).ok()?[n_others];
    let [low, ratio, high] =
        [-Z_95, 0.0, Z_95].map(|z| libm::exp(fitted.coefficient + z * fitted.standard_error));
    high.is_finite().then_some((ratio, Interval { low, high }))
}
