//! Whether predicted risks can be taken at their word, and whether acting on them would do any good.

use serde::{Deserialize, Serialize};

use crate::interval::Z_95;
use crate::{Interval, Rate};

/// Risks are kept this far from 0 and 1, whose log odds are infinite.
const LEAST_RISK: f64 = 1e-12;
const NEWTON_STEPS: usize = 100;
const SETTLED: f64 = 1e-9;

/// How predicted risks would have to be corrected, on the scale of log odds (Cox 1958).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CalibrationLine {
    /// The shift that makes the mean risk right, with the slope held at 1. It is above 0 if risks are too low.
    pub intercept: Option<Rate>,
    /// Below 1 if risks are too extreme. `None` if they do not vary, or separate the outcomes perfectly.
    pub slope: Option<Rate>,
}

impl CalibrationLine {
    /// By logistic regression of what `happened` on the log odds of the `risks`, with Wald intervals. Each row has a
    /// weight, so that a patient with several samples can count once.
    pub fn fit(risks: &[f64], happened: &[bool], weights: &[f64]) -> Self {
        let log_odds = |risk: &f64| {
            let risk = risk.clamp(LEAST_RISK, 1.0 - LEAST_RISK);
            libm::log(risk / (1.0 - risk))
        };
        let rows = risks.iter().map(log_odds).zip(happened).zip(weights);
        let rows = Vec::from_iter(rows.map(|((x, &y), &weight)| (x, f64::from(y), weight)));
        Self { intercept: logistic_line(&rows, false), slope: logistic_line(&rows, true) }
    }
}

/// The slope if it `is_free`, or else the intercept beside a slope of 1. `None` if the likelihood has no maximum.
fn logistic_line(rows: &[(f64, f64, f64)], is_free: bool) -> Option<Rate> {
    let (mut intercept, mut slope) = (0.0, if is_free { 0.0 } else { 1.0 });
    for _ in 0..NEWTON_STEPS {
        let (mut miss, mut miss_x, mut spread, mut spread_x, mut spread_xx) = (0.0, 0.0, 0.0, 0.0, 0.0);
        for &(x, y, weight) in rows {
            let risk = 1.0 / (1.0 + libm::exp(-intercept - slope * x));
            let (residual, variance) = (weight * (y - risk), weight * risk * (1.0 - risk));
            (miss, miss_x) = (miss + residual, miss_x + residual * x);
            (spread, spread_x, spread_xx) =
                (spread + variance, spread_x + variance * x, spread_xx + variance * x * x);
        }
        let information = spread_xx - spread_x * spread_x / spread;
        let slope_step = if is_free { (miss_x - miss * spread_x / spread) / information } else { 0.0 };
        let intercept_step = (miss - slope_step * spread_x) / spread;
        if intercept_step.abs() + slope_step.abs() < SETTLED {
            let (value, information) = if is_free { (slope, information) } else { (intercept, spread) };
            let reach = Z_95 / information.sqrt();
            let interval = Interval { low: value - reach, high: value + reach };
            return (information > SETTLED).then_some(Rate { value, interval });
        }
        // Far from the maximum the curve is nearly flat, and a whole step would overshoot.
        let caution = if is_free { 1.0 } else { intercept_step.abs().max(1.0) };
        (intercept, slope) = (intercept + intercept_step / caution, slope + slope_step);
    }
    None
}

/// One point of a decision curve (Vickers and Elkin 2006). Net benefit is the share of patients that is rightly
/// treated, less the share that is wrongly treated times the odds of the threshold. Treating nobody has none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NetBenefit {
    /// The risk from which a patient is treated.
    pub threshold: f64,
    /// Of treating by the predicted risks.
    pub panel: f64,
    /// Of treating everybody.
    pub everybody: f64,
}

/// The net benefit at each whole per cent. `observed` gives the share of some rows in whom the outcome came about,
/// which may allow for censoring.
///
/// ```
/// let (risks, ill) = ([0.1, 0.3, 0.6, 0.9], [0.0, 0.0, 1.0, 1.0]);
/// let observed = |rows: &[usize]| rows.iter().map(|&row| ill[row]).sum::<f64>() / rows.len() as f64;
/// // At 20%, two are treated rightly and one wrongly: 2/4 - 1/4 x 20/80.
/// assert!((fs_eval::decision_curve(&risks, &[1.0; 4], observed)[19].panel - 0.4375).abs() < 1e-12);
/// ```
pub fn decision_curve(risks: &[f64], weights: &[f64], observed: impl Fn(&[usize]) -> f64) -> Vec<NetBenefit> {
    let (all, total) = (Vec::from_iter(0..risks.len()), weights.iter().sum::<f64>());
    let overall = observed(&all);
    let at = |percent: u8| {
        let threshold = f64::from(percent) / 100.0;
        let benefit = |share: f64| share - (1.0 - share) * threshold / (1.0 - threshold);
        let treated = Vec::from_iter(all.iter().copied().filter(|&row| risks[row] >= threshold));
        let share_treated = treated.iter().map(|&row| weights[row]).sum::<f64>() / total;
        let panel = if treated.is_empty() { 0.0 } else { share_treated * benefit(observed(&treated)) };
        NetBenefit { threshold, panel, everybody: benefit(overall) }
    };
    (1..100).map(at).collect()
}
