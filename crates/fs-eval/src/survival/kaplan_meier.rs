//! The product-limit estimate of survival (Kaplan and Meier 1958).

use fs_data::Survival;
use serde::{Deserialize, Serialize};

/// What happened at one time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The time.
    pub time: f64,
    /// The patients who were followed at least this long.
    pub at_risk: usize,
    /// Those who had the event now.
    pub events: usize,
    /// Those who were last seen now, without it.
    pub censored: usize,
    /// The estimated share who are free of the event just after this time.
    pub survival: f64,
}

/// A survival curve.
///
/// ```
/// use fs_eval::survival::{KaplanMeier, Survival};
///
/// let patients = Survival { time: vec![1.0, 2.0, 3.0, 4.0], event: vec![true, false, true, false] };
/// assert_eq!(KaplanMeier::new(&patients).at(3.5), 3.0 / 4.0 * 1.0 / 2.0);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KaplanMeier {
    steps: Vec<Step>,
}

impl KaplanMeier {
    /// The share of patients who are free of the event, over time.
    pub fn new(patients: &Survival) -> Self {
        Self::falling_by(patients, |step| (step.events, step.at_risk))
    }

    /// The share of patients who would still be followed, over time, if none had the event.
    pub fn of_censoring(patients: &Survival) -> Self {
        Self::falling_by(patients, |step| (step.censored, step.at_risk - step.events))
    }

    /// `lost` tells how many patients the curve loses at a step, and out of how many.
    fn falling_by(patients: &Survival, lost: impl Fn(&Step) -> (usize, usize)) -> Self {
        let mut rows = Vec::from_iter(patients.time.iter().copied().zip(patients.event.iter().copied()));
        rows.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut at_risk, mut survival) = (rows.len(), 1.0);
        let step = |tied: &[(f64, bool)]| {
            let events = tied.iter().filter(|(_, event)| *event).count();
            let step = Step { time: tied[0].0, at_risk, events, censored: tied.len() - events, survival };
            let (gone, out_of) = lost(&step);
            survival *= 1.0 - gone as f64 / out_of.max(1) as f64;
            at_risk -= tied.len();
            Step { survival, ..step }
        };
        Self { steps: rows.chunk_by(|a, b| a.0 == b.0).map(step).collect() }
    }

    /// One step for each distinct time, ascending.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The curve just after `time`. Beyond the last follow-up it stays level.
    pub fn at(&self, time: f64) -> f64 {
        let passed = self.steps.partition_point(|step| step.time <= time);
        self.steps[..passed].last().map_or(1.0, |step| step.survival)
    }

    /// The number of patients who were followed until `time` or longer.
    pub fn at_risk(&self, time: f64) -> usize {
        self.steps.get(self.steps.partition_point(|step| step.time < time)).map_or(0, |step| step.at_risk)
    }

    /// The first time at which the curve is down to one half, if it gets there.
    pub fn median(&self) -> Option<f64> {
        /// A product of fractions that is exactly one half may round to just above it.
        const HALF: f64 = 0.5 + 1e-12;
        self.steps.iter().find(|step| step.survival <= HALF).map(|step| step.time)
    }

    /// One over the curve at `time`, or 0 where nobody is left: the weight that makes up for censoring.
    pub(super) fn inverse_at(&self, time: f64) -> f64 {
        let share = self.at(time);
        if share > 0.0 { share.recip() } else { 0.0 }
    }
}
