//! The C index: of two patients, how often the one who had the event first was given the higher risk.

use fs_data::{Folds, Survival};

use super::KaplanMeier;
use super::pairs::{Pairs, Timeline};

/// Folds that hold out fewer rows than this have too few pairs of their own, and are pooled.
const FEWEST_ROWS_A_FOLD: usize = 5;
const RISK_FOR_EACH: &str = "every held-out row needs one risk";

/// Harrell's C, with equal risks as halves; `None` if no pair is comparable. It takes `n log n` time.
///
/// ```
/// use fs_eval::survival::{Survival, harrell_c};
///
/// // The second patient was censored, so cannot be compared with the third.
/// let patients = Survival { time: vec![1.0, 2.0, 3.0], event: vec![true, false, true] };
/// assert_eq!(harrell_c(&patients, &[0.5, 0.1, 0.9]), Some(0.5));
/// ```
///
/// # Panics
/// If there is not one risk for each patient.
pub fn harrell_c(patients: &Survival, risks: &[f64]) -> Option<f64> {
    Concordance::new(patients).of(risks)
}

/// Uno's C for the events before `horizon` (Uno et al. 2011). Pairs are weighted by the censoring in `train`,
/// so that the result does not depend on how long a study followed its patients.
///
/// # Panics
/// If there is not one risk for each test patient.
pub fn uno_c(train: &Survival, test: &Survival, risks: &[f64], horizon: f64) -> Option<f64> {
    assert_eq!(risks.len(), test.time.len(), "{RISK_FOR_EACH}");
    let (censoring, timeline) = (KaplanMeier::of_censoring(train), of_everyone(test));
    let weighted = |(pairs, &row): (Pairs, &usize)| {
        let weight =
            if test.time[row] < horizon { censoring.inverse_at(test.time[row]).powi(2) } else { 0.0 };
        Pairs { comparable: weight * pairs.comparable, concordant: weight * pairs.concordant }
    };
    timeline
        .as_earlier(risks, |_| 1.0)
        .into_iter()
        .zip(&timeline.positions)
        .map(weighted)
        .sum::<Pairs>()
        .concordance()
}

/// Harrell's C for many sets of risks of the same patients, whose times are sorted once.
#[derive(Clone, Debug)]
pub struct Concordance {
    timelines: Vec<Timeline>,
    n_risks: usize,
}

impl Concordance {
    /// Compares every patient with every other.
    pub fn new(patients: &Survival) -> Self {
        Self { timelines: vec![of_everyone(patients)], n_risks: patients.time.len() }
    }

    /// For risks that follow [`Folds::held_out`]. Only patients of one fold are compared, since each fold's
    /// model has a scale of its own. Folds of under five rows, as in leave-one-out, are pooled by repeat.
    pub fn within_folds(patients: &Survival, folds: &Folds) -> Self {
        let sets: Vec<Vec<usize>> = if folds.n_held_out() < FEWEST_ROWS_A_FOLD * folds.n_folds() {
            folds.repeats().map(|repeat| repeat.concat()).collect()
        } else {
            folds.repeats().flatten().cloned().collect()
        };
        let mut n_risks = 0;
        let timeline = |rows: &Vec<usize>| {
            n_risks += rows.len();
            Timeline::new(patients, rows, n_risks - rows.len())
        };
        Self { timelines: sets.iter().map(timeline).collect(), n_risks }
    }

    /// The C of these risks; `None` if no pair is comparable.
    ///
    /// # Panics
    /// If their number is wrong.
    pub fn of(&self, risks: &[f64]) -> Option<f64> {
        assert_eq!(risks.len(), self.n_risks, "{RISK_FOR_EACH}");
        self.timelines.iter().map(|timeline| timeline.total(risks)).sum::<Pairs>().concordance()
    }
}

/// For each patient, the concordant and the comparable pairs that the patient is in. A pair counts for both of
/// its members, as the product of their `weights`. It takes `n log n` time.
///
/// # Panics
/// If there is not one risk and one weight for each patient.
pub fn pair_counts(patients: &Survival, risks: &[f64], weights: &[f64]) -> Vec<[f64; 2]> {
    assert_eq!([risks.len(), weights.len()], [patients.time.len(); 2], "{RISK_FOR_EACH}, and one weight");
    let (timeline, mut counts) = (of_everyone(patients), vec![[0.0; 2]; risks.len()]);
    let weight = |row: usize| weights[row];
    let both = timeline.as_earlier(risks, weight).into_iter().zip(timeline.as_later(risks, weight));
    for (pairs, &row) in both.map(|(earlier, later)| earlier + later).zip(&timeline.positions) {
        counts[row] = [weights[row] * pairs.concordant, weights[row] * pairs.comparable];
    }
    counts
}

fn of_everyone(patients: &Survival) -> Timeline {
    Timeline::new(patients, &Vec::from_iter(0..patients.time.len()), 0)
}
