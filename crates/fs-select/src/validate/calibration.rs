//! Whether predictions can be taken at their word in a new cohort.

use fs_data::{Outcome, Survival};
use fs_eval::survival::KaplanMeier;
use fs_eval::{CalibrationLine, Interval, NetBenefit, Rate, decision_curve};
use serde::Serialize;

use super::Cases;
use crate::Prognosis;
use crate::answer::calibration_bins;
use crate::answer::survival::curves;
use crate::endpoint::estimate::Z_95;

/// Predictions beside what came about: for a class its probability, for survival that of the event by the horizon,
/// and for a number the number.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Calibration {
    /// The class, if it is about one.
    pub class: Option<String>,
    /// The mean prediction.
    pub predicted: f64,
    /// The share or mean that was observed; for survival, by Kaplan and Meier.
    pub observed: f64,
    /// 0 if predictions are right on average, and above 0 if they are too low. It is in log odds for a class, the
    /// logarithm of observed over expected events for survival, and the mean error for a number.
    pub intercept: Option<Rate>,
    /// 1 if predictions are as sure as they should be, and below 1 if they are too extreme.
    pub slope: Option<Rate>,
    /// Patients with like predictions: the mean of those, the share observed, and its interval. None for a number.
    pub bins: Vec<(f64, f64, Interval)>,
    /// The decision curve; empty for a number.
    pub net_benefit: Vec<NetBenefit>,
}

/// Empty if nobody was followed until the horizon.
pub(super) fn of(cases: &Cases<'_>) -> Vec<Calibration> {
    match (&cases.truth, &cases.predictions.prognosis) {
        (Outcome::Numbers(truth), _) => vec![of_numbers(cases, truth)],
        (_, Some(prognosis)) => Vec::from_iter(of_survival(cases, prognosis)),
        _ => cases.classes_of_interest().map(|class| of_class(cases, class)).collect(),
    }
}

fn of_class(cases: &Cases<'_>, class: usize) -> Calibration {
    let (labels, weights) = (cases.truth.labels(), cases.weights());
    let risks = Vec::from_iter(cases.rows.iter().map(|&row| cases.predictions.probabilities[[row, class]]));
    let happened = Vec::from_iter(labels.iter().map(|&label| label == class));
    let share = |places: &[usize]| mean(places.iter().map(|&at| (happened[at].into(), weights[at])));
    let CalibrationLine { intercept, slope } = CalibrationLine::fit(&risks, &happened, &weights);
    let patients: f64 = weights.iter().sum();
    let bins = fs_eval::calibration_curve(
        labels,
        cases.probabilities().view(),
        Some(class),
        calibration_bins(patients as usize),
    );
    let with_interval = |bin: fs_eval::CalibrationBin| {
        (
            bin.predicted,
            bin.observed,
            Interval::wilson(bin.observed, bin.count as f64 * patients / labels.len() as f64),
        )
    };
    Calibration {
        class: Some(cases.predictions.classes[class].clone()),
        predicted: mean(risks.iter().copied().zip(weights.iter().copied())),
        observed: share(&Vec::from_iter(0..labels.len())),
        intercept,
        slope,
        bins: bins.into_iter().map(with_interval).collect(),
        net_benefit: decision_curve(&risks, &weights, share),
    }
}

/// The intercept and slope are those of Crowson, Atkinson and Therneau (2016), with follow-up cut at the horizon.
fn of_survival(
    cases: &Cases<'_>,
    Prognosis { horizon, survival, calibration, .. }: &Prognosis,
) -> Option<Calibration> {
    let (rows, whole) = cases.followed();
    let curve = KaplanMeier::new(&whole);
    if curve.at_risk(*horizon) == 0 && curve.at(*horizon) > 0.0 {
        return None;
    }
    let cut = |(&time, &event): (&f64, &bool)| (time.min(*horizon), event && time <= *horizon);
    let (time, event) = whole.time.iter().zip(&whole.event).map(cut).unzip();
    let (truth, values) = (Survival { time, event }, &cases.predictions.values);
    let survival = Vec::from_iter(rows.iter().map(|&row| survival[row]));
    let risks = Vec::from_iter(survival.iter().map(|survival| 1.0 - survival));

    let hazard = |(&row, &time): (&usize, &f64)| -libm::log(calibration.survival(values[row], time));
    let (events, expected) = (truth.n_events() as f64, rows.iter().zip(&truth.time).map(hazard).sum::<f64>());
    let log_hazards = Vec::from_iter(rows.iter().map(|&row| calibration.slope() * values[row]));
    let slope = curves::hazard_ratio(&truth, &log_hazards, None)
        .filter(|_| events > 0.0 && calibration.slope() > 0.0);
    let of_event = |bin: curves::SurvivalBin| {
        (
            1.0 - bin.predicted,
            1.0 - bin.observed,
            Interval { low: 1.0 - bin.interval.high, high: 1.0 - bin.interval.low },
        )
    };
    let share = |places: &[usize]| 1.0 - KaplanMeier::new(&truth.select(places)).at(*horizon);
    Some(Calibration {
        class: None,
        predicted: fs_eval::stats::mean(&risks)?,
        observed: 1.0 - curve.at(*horizon),
        intercept: normal(libm::log(events / expected), events.recip()),
        slope: slope.map(|(ratio, ends)| Rate {
            value: libm::log(ratio),
            interval: [ends.low, ends.high].map(libm::log).into(),
        }),
        bins: curves::calibration(&whole, &survival, *horizon).into_iter().rev().map(of_event).collect(),
        net_benefit: decision_curve(&risks, &vec![1.0; risks.len()], share),
    })
}

/// By least squares.
fn of_numbers(cases: &Cases<'_>, truth: &[f64]) -> Calibration {
    let (weights, values) = (cases.weights(), &cases.predictions.values);
    let average = |term: &dyn Fn(f64, f64) -> f64| {
        mean(cases.rows.iter().zip(truth).map(|(&row, &y)| term(values[row], y)).zip(weights.iter().copied()))
    };
    let (predicted, observed, patients) =
        (average(&|x, _| x), average(&|_, y| y), weights.iter().sum::<f64>());
    let spread = average(&|x, _| (x - predicted).powi(2));
    let slope = average(&|x, y| (x - predicted) * (y - observed)) / spread;
    let unexplained = |slope: f64| average(&|x, y| (y - observed - slope * (x - predicted)).powi(2));
    Calibration {
        class: None,
        predicted,
        observed,
        intercept: normal(observed - predicted, unexplained(1.0) / (patients - 1.0)),
        slope: normal(slope, unexplained(slope) / spread / (patients - 2.0)),
        bins: Vec::new(),
        net_benefit: Vec::new(),
    }
}

/// The mean of values that come with their weights.
fn mean(values: impl Iterator<Item = (f64, f64)>) -> f64 {
    let (sum, total) =
        values.fold((0.0, 0.0), |(sum, total), (value, weight)| (sum + weight * value, total + weight));
    sum / total
}

/// An estimate with its normal interval, if both are defined.
fn normal(value: f64, variance: f64) -> Option<Rate> {
    let reach = Z_95 * variance.sqrt();
    (value + reach)
        .is_finite()
        .then_some(Rate { value, interval: Interval { low: value - reach, high: value + reach } })
}
