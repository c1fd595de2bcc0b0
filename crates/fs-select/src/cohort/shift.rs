//! Telling whether new samples were measured as a training cohort was.
//!
//! New samples may be of any classes, so their means are compared with the nearest mixture of the training
//! classes. What is left over is the shift.

use fs_core::numeric::add_scaled;

use super::Reader;
use super::scales::{CohortScale, Scales, clipped};

/// The shift of a typical feature, in standard deviations, that is put down to ordinary differences between
/// patients; and the standard errors that are allowed on top of it.
const TYPICAL_ALLOWANCE: Allowance = Allowance { shift: 0.2, standard_errors: 2.0 };
/// The same for the feature that moved most.
const LARGEST_ALLOWANCE: Allowance = Allowance { shift: 1.0, standard_errors: 4.0 };
/// A shift towards one class looks like more patients of that class. It is taken to be at most this many times the
/// typical shift that can be seen.
const UNSEEN_SHIFT: f64 = 2.0;
/// A shift matters if it could change this share of the calls.
const CALLS_THAT_MATTER: f64 = 0.05;
/// Steps towards the nearest mixture; two classes need one.
const MIXTURE_STEPS: usize = 50;

struct Allowance {
    shift: f64,
    standard_errors: f64,
}

impl Allowance {
    fn is_exceeded(&self, shift: f64, variance: f64) -> bool {
        shift.abs() > self.shift + self.standard_errors * variance.sqrt()
    }
}

/// How new samples lie beside one training cohort.
pub(crate) struct Shift<'a> {
    pub cohort: &'a CohortScale,
    /// The samples' standard scores by that cohort's rulers, clipped.
    scores: Vec<Vec<f64>>,
    /// What no mixture of the cohort's classes explains of each feature's mean.
    pub unexplained: Vec<f64>,
    /// Their root mean square.
    typical: f64,
    /// Whether that is more than sampling accounts for.
    pub is_evident: bool,
}

impl Scales {
    /// The shift of the panel's `columns` from the training cohort that they resemble most. They come from so many
    /// `patients`.
    pub(crate) fn shift(&self, columns: &[Vec<f64>], patients: usize) -> Shift<'_> {
        let shifts = self
            .cohorts
            .iter()
            .map(|cohort| Shift::new(cohort, self.scores(columns, &cohort.rulers), patients));
        let nearer = |a: &Shift<'_>, b: &Shift<'_>| {
            a.is_evident.cmp(&b.is_evident).then(a.typical.total_cmp(&b.typical))
        };
        shifts.min_by(nearer).expect("a panel has a training cohort")
    }
}

impl<'a> Shift<'a> {
    fn new(cohort: &'a CohortScale, mut scores: Vec<Vec<f64>>, patients: usize) -> Self {
        // One outlying value is more likely a slip than another scale, so the farthest is left out.
        let cells = scores.iter_mut().flatten().filter(|score| !score.is_nan());
        if let Some(farthest) = cells.max_by(|a, b| a.abs().total_cmp(&b.abs())) {
            *farthest = f64::NAN;
        }
        scores.iter_mut().flatten().for_each(|score| *score = clipped(*score));

        let (mut places, mut means, mut variances) = (Vec::new(), Vec::new(), Vec::new());
        for (place, scores) in scores.iter().enumerate() {
            let present = Vec::from_iter(scores.iter().filter(|score| !score.is_nan()));
            if !present.is_empty() {
                places.push(place);
                means.push(present.iter().copied().sum::<f64>() / present.len() as f64);
                variances
                    .push((present.len().min(patients) as f64).recip() + cohort.patients_per_stratum.recip());
            }
        }
        let classes = Vec::from_iter(
            cohort.means.iter().map(|of_class| places.iter().map(|&place| of_class[place]).collect()),
        );
        let left = beyond_mixtures(&means, &classes);
        let count = left.len().max(1) as f64;
        let typical = (dot(&left, &left) / count).sqrt();
        let is_evident = TYPICAL_ALLOWANCE.is_exceeded(typical, variances.iter().sum::<f64>() / count)
            || left
                .iter()
                .zip(&variances)
                .any(|(&shift, &variance)| LARGEST_ALLOWANCE.is_exceeded(shift, variance));
        let mut unexplained = vec![0.0; scores.len()];
        places.iter().zip(left).for_each(|(&place, shift)| unexplained[place] = shift);
        Self { cohort, scores, unexplained, typical, is_evident }
    }

    /// Whether the `model` might call the samples otherwise, were the shift undone.
    pub(crate) fn could_change_calls(
        &self,
        scales: &Scales,
        columns: &[Vec<f64>],
        model: &Reader<'_>,
    ) -> bool {
        let as_given = model(&scales.as_measured_in(self.cohort, columns.to_vec())).calls;
        self.cohort.means.iter().any(|towards| {
            let step = UNSEEN_SHIFT * self.typical / dot(towards, towards).sqrt().max(f64::EPSILON);
            let mut scores = self.scores.clone();
            for ((scores, seen), towards) in scores.iter_mut().zip(&self.unexplained).zip(towards) {
                scores.iter_mut().for_each(|score| *score += step * towards - seen);
            }
            let calls = model(&scales.for_model(columns, scores)).calls;
            let changed = calls.iter().zip(&as_given).filter(|(a, b)| a != b).count();
            changed as f64 >= CALLS_THAT_MATTER * calls.len() as f64
        })
    }
}

/// `point` less the nearest mixture of `corners`, found by the method of Frank and Wolfe.
fn beyond_mixtures(point: &[f64], corners: &[Vec<f64>]) -> Vec<f64> {
    let offset =
        |corner: &Vec<f64>| Vec::from_iter(point.iter().zip(corner).map(|(point, corner)| point - corner));
    let offsets = Vec::from_iter(corners.iter().map(offset));
    let mut left = offsets[0].clone();
    for _ in 0..MIXTURE_STEPS {
        let best = offsets.iter().min_by(|a, b| dot(a, &left).total_cmp(&dot(b, &left))).expect("a corner");
        let mut step = best.clone();
        add_scaled(&mut step, -1.0, &left);
        let length = -dot(&left, &step) / dot(&step, &step).max(f64::MIN_POSITIVE);
        add_scaled(&mut left, length.clamp(0.0, 1.0), &step);
    }
    left
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::beyond_mixtures;

    #[test]
    fn what_is_left_is_the_way_from_the_nearest_mixture() {
        let classes = [vec![-1.0, 0.0], vec![1.0, 0.0]];
        assert_eq!(beyond_mixtures(&[0.5, 2.0], &classes), [0.0, 2.0]);
        // No mixture lies beyond a class.
        assert_eq!(beyond_mixtures(&[3.0, 0.0], &classes), [2.0, 0.0]);
    }
}
