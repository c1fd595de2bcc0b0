//! What a diagnostic test's paper must report: intervals of AUC, sensitivity and specificity, predictive values,
//! and the threshold that gives a wanted rate.

use fs_core::numeric::quantile;
use serde::{Deserialize, Serialize};

use crate::interval::{CROSS_VALIDATION_DISCOUNT, LEARNING_ALLOWANCE, Z_95};
use crate::{Average, Confusion, Interval, balanced_accuracy_interval, external_balanced_accuracy_interval};

/// The 95% intervals of a classifier's scores. Each is `None` if it needs a class of which nobody was tested.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Intervals {
    /// [Newcombe's](auc_interval).
    pub auc: Option<Interval>,
    /// Wilson's. With no positive class it is that of the mean over the classes, as is the next.
    pub sensitivity: Option<Interval>,
    /// Wilson's.
    pub specificity: Option<Interval>,
}

impl Intervals {
    /// For predictions of so many `patients` in each class. If they are `cross_validated`, half the patients count,
    /// as in [`balanced_accuracy_interval`].
    ///
    /// ```
    /// // Newcombe (1998) gives 25.53% to 36.62% for 81 of 263.
    /// let confusion = fs_eval::Confusion::from_rows(&[[10, 0], [182, 81]]);
    /// let found = fs_eval::Intervals::new(&confusion, None, &[10, 263], Some(1), false).sensitivity.unwrap();
    /// assert!((found.low - 0.2553).abs() < 1e-4 && (found.high - 0.3662).abs() < 1e-4);
    /// ```
    pub fn new(
        confusion: &Confusion,
        auc: Option<f64>,
        patients: &[usize],
        positive: Option<usize>,
        cross_validated: bool,
    ) -> Self {
        let share = if cross_validated { CROSS_VALIDATION_DISCOUNT } else { 1.0 };
        let tested =
            Vec::from_iter(patients.iter().filter(|&&count| count > 0).map(|&count| share * count as f64));
        let all: f64 = tested.iter().sum();
        let wilson = |rate: f64, trials: f64| (trials > 0.0).then(|| Interval::wilson(rate, trials));
        // Every patient has a part in a mean of several areas, but those of small classes have the most.
        let side = (tested.len() * tested.len()) as f64 / tested.iter().map(|count| 2.0 / count).sum::<f64>();
        let auc = auc.and_then(|auc| {
            let (inside, outside) = match tested[..] {
                [] | [_] => return None,
                [inside, outside] => (inside, outside),
                _ => (side, side),
            };
            // Folds train on fewer patients than the final panel, whose area is therefore often higher.
            let skill = if cross_validated { (2.0 * auc - 1.0).max(0.0) } else { 0.0 };
            let fewer = 1.0 + LEARNING_ALLOWANCE * skill;
            let high = auc_interval(auc, inside / fewer, outside / fewer).high;
            Some(Interval { high, ..auc_interval(auc, inside, outside) })
        });
        let Some(positive) = positive else {
            let mean = if cross_validated {
                balanced_accuracy_interval
            } else {
                external_balanced_accuracy_interval
            };
            return Self {
                auc,
                sensitivity: mean(&confusion.recalls(), patients).filter(|_| tested.len() == patients.len()),
                specificity: wilson(confusion.specificity(Average::Macro), all).filter(|_| tested.len() > 1),
            };
        };
        let (own, inside) = (Average::Class(positive), share * patients[positive] as f64);
        Self {
            auc,
            sensitivity: wilson(confusion.recall(own), inside),
            specificity: wilson(confusion.specificity(own), all - inside),
        }
    }
}

/// Newcombe's (2006) 95% score interval of an AUC between so many patients `inside` and `outside` a class. Unlike
/// DeLong's, it keeps a width when every pair is in the right order.
///
/// ```
/// let interval = fs_eval::auc_interval(1.0, 10.0, 10.0);
/// assert!(interval.high == 1.0 && (0.75..0.85).contains(&interval.low));
/// ```
pub fn auc_interval(auc: f64, inside: f64, outside: f64) -> Interval {
    const HALVINGS: usize = 50;
    let others = (inside.midpoint(outside) - 1.0).max(0.0);
    let is_plausible = |area: f64| {
        let shared = (1.0 - area) / (2.0 - area) + area / (1.0 + area);
        let variance = area * (1.0 - area) * (1.0 + others * shared) / (inside * outside);
        (area - auc).powi(2) <= Z_95 * Z_95 * variance
    };
    let end_towards = |limit: f64| {
        let (mut near, mut far) = (auc, limit);
        for _ in 0..HALVINGS {
            let middle = near.midpoint(far);
            *(if is_plausible(middle) { &mut near } else { &mut far }) = middle;
        }
        near
    };
    Interval { low: end_towards(0.0), high: end_towards(1.0) }
}

/// A rate with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rate {
    /// The estimate.
    pub value: f64,
    /// Its interval.
    pub interval: Interval,
}

impl Rate {
    /// The estimate, if it has an interval.
    pub fn within(value: f64, interval: Option<Interval>) -> Option<Self> {
        interval.map(|interval| Self { value, interval })
    }
}

/// How often a call is right, where the class has a given prevalence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PredictiveValues {
    /// The share of patients that have the positive class.
    pub prevalence: f64,
    /// The share of positive calls that are right; `None` if no call is positive.
    pub ppv: Option<Rate>,
    /// The share of negative calls that are right; `None` if no call is negative.
    pub npv: Option<Rate>,
}

impl PredictiveValues {
    /// By Bayes' rule. Each interval runs from the value at both rates' lower ends to that at both upper ends, so
    /// it errs on the wide side.
    ///
    /// ```
    /// # use fs_eval::{Interval, PredictiveValues, Rate};
    /// // Of 1,000 people, 9 of the 10 who are ill are found, and 99 of the 990 others are false alarms.
    /// let rate = Rate { value: 0.9, interval: Interval { low: 0.8, high: 0.95 } };
    /// let ppv = PredictiveValues::at(0.01, rate, rate).ppv.unwrap();
    /// assert!((ppv.value - 9.0 / 108.0).abs() < 1e-12);
    /// ```
    pub fn at(prevalence: f64, sensitivity: Rate, specificity: Rate) -> Self {
        let right_calls = |share: f64, own: Rate, other: Rate| {
            let at = |own: f64, other: f64| share * own / (share * own + (1.0 - share) * (1.0 - other));
            let (low, high) =
                (at(own.interval.low, other.interval.low), at(own.interval.high, other.interval.high));
            let rate = Rate { value: at(own.value, other.value), interval: Interval { low, high } };
            [rate.value, low, high].iter().all(|value| value.is_finite()).then_some(rate)
        };
        Self {
            prevalence,
            ppv: right_calls(prevalence, sensitivity, specificity),
            npv: right_calls(1.0 - prevalence, specificity, sensitivity),
        }
    }
}

/// The score below which, on average, this `share` of new patients falls, given the `scores` of so many earlier
/// `patients` like them. A patient may have several scores. `None` without any.
///
/// A new score is equally likely to fall in each of the `n + 1` gaps among `n` earlier ones, so the plain quantile
/// would be too near the middle. Where even the most extreme score is not far enough out, the tail is taken to fall
/// off exponentially.
pub fn score_with_share_below(scores: &[f64], patients: usize, share: f64) -> Option<f64> {
    /// The part of the scores that shows how fast the tail falls.
    const TAIL: f64 = 0.3;
    if scores.is_empty() {
        return None;
    }
    if share > 0.5 {
        let mirrored = Vec::from_iter(scores.iter().map(|score| -score));
        return score_with_share_below(&mirrored, patients, 1.0 - share).map(|score| -score);
    }
    let (mut scores, n) = (scores.to_vec(), patients.clamp(1, scores.len()) as f64);
    let (n_scores, first_gap) = (scores.len() as f64, 1.0 / (n + 1.0));
    let mut at = |share: f64| {
        let below = (share * (n + 1.0) - 0.5) / n * n_scores - 0.5;
        quantile(&mut scores, (below / (n_scores - 1.0).max(1.0)).clamp(0.0, 1.0))
    };
    if share >= first_gap || first_gap >= TAIL {
        return Some(at(share));
    }
    let (lowest, inner) = (at(first_gap), at(TAIL));
    Some(lowest - (inner - lowest) * libm::log(first_gap / share) / libm::log(TAIL / first_gap))
}
