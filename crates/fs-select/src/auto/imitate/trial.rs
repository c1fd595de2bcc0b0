//! How well each panel predicts in the inner folds, and what follows for the aim, the size and the penalty.
//!
//! The best cell of a noisy table of errors changes with every shuffle of the folds. So each cell is weighted by
//! its likelihood, and the size and the penalty are taken from the middle of that weight.

use std::collections::BTreeMap;

use fs_core::numeric::add_scaled;
use fs_data::View;
use fs_eval::stats::Summary;
use ndarray::{Array2, Array3, Axis};

use super::pool::Pool;
use crate::auto::algebra::dot;

/// The final model's penalties that are tried, relative to the summed squares of a standardised column.
const PENALTIES: [f64; 5] = [0.01, 0.05, 0.25, 1.25, 6.25];
/// A later aim must beat the first by this many standard errors.
const CLEAR_LEAD: f64 = 1.5;

/// The squared errors of one ranking on the rows that one fold holds out.
pub struct Trial<'a> {
    held_out: &'a [usize],
    /// By size, penalty and row.
    errors: Array3<f32>,
}

impl<'a> Trial<'a> {
    /// Fits ridge regressions on ever more of `ranking`, by Gram-Schmidt on the training rows. The held-out rows
    /// take part in no product, and only follow along.
    pub fn new(pool: &Pool<'_>, held_out: &'a [usize], ranking: &[usize], sizes: &[usize]) -> Self {
        let (matrix, n_rows) = (pool.samples.matrix(), pool.samples.n_rows());
        let n_trained = (n_rows - held_out.len()) as f32;
        let mut is_trained = vec![0.0; matrix.stride()];
        is_trained[..n_rows].fill(1.0);
        held_out.iter().for_each(|&row| is_trained[row] = 0.0);
        // All rows less the training mean, and the same with 0 in the held-out ones.
        let centred = |values: &[f32]| {
            let mut all = values.to_vec();
            let mean = dot(values, &is_trained) / n_trained;
            all[..n_rows].iter_mut().for_each(|value| *value -= mean);
            let trained = Vec::from_iter(all.iter().zip(&is_trained).map(|(value, mask)| value * mask));
            (all, trained)
        };
        let (outcome, trained_outcome) = centred(&pool.residuals);
        let mut errors = Array3::zeros((sizes.len(), PENALTIES.len(), held_out.len()));
        for (which, penalty) in PENALTIES.into_iter().enumerate() {
            let (mut directions, mut left) = (Vec::<Vec<f32>>::new(), outcome.clone());
            for (size, &place) in (1..).zip(ranking) {
                for column in pool.samples.columns_of(place) {
                    let (mut direction, trained) = centred(matrix.padded_column(column));
                    let mut unexplained = dot(&trained, &trained);
                    for earlier in &directions {
                        let overlap = dot(&trained, earlier);
                        add_scaled(&mut direction, -overlap, earlier);
                        unexplained -= overlap * overlap;
                    }
                    let per_length = (unexplained.max(0.0) + penalty as f32 * n_trained).sqrt().recip();
                    direction.iter_mut().for_each(|value| *value *= per_length);
                    add_scaled(&mut left, -dot(&direction, &trained_outcome), &direction);
                    directions.push(direction);
                }
                if let Ok(rung) = sizes.binary_search(&size) {
                    held_out
                        .iter()
                        .enumerate()
                        .for_each(|(at, &row)| errors[[rung, which, at]] = left[row].powi(2));
                }
            }
        }
        Self { held_out, errors }
    }
}

/// The places of the winning aim and size, and the relative penalty.
pub struct Verdict {
    pub aim: usize,
    pub size: usize,
    pub penalty: f64,
}

/// `trials` holds each aim of each fold.
pub fn judge(trials: &[Vec<Trial<'_>>], n_sizes: usize, rows: &View<'_>) -> Verdict {
    let patient = |row: usize| rows.groups().map_or(row, |groups| groups[row]);
    let of_aim = |aim: usize| Evidence::new(trials.iter().map(|fold| &fold[aim]), n_sizes, patient);
    let (mut aim, mut best) = (0, of_aim(0));
    for (rival, evidence) in (1..trials.first().map_or(0, Vec::len)).map(|aim| (aim, of_aim(aim))) {
        let gains =
            Vec::from_iter(best.by_patient.iter().zip(&evidence.by_patient).map(|(old, new)| old - new));
        let is_clear =
            |gain: Summary| gain.standard_error().is_some_and(|error| gain.mean > CLEAR_LEAD * error);
        if Summary::of(&gains).is_ok_and(is_clear) {
            (aim, best) = (rival, evidence);
        }
    }
    let mut below = 0.0;
    let passes_half = |weight: &f64| {
        below += weight;
        below >= 0.5
    };
    let size = best.weights.sum_axis(Axis(1)).iter().position(passes_half).unwrap_or(0);
    let weights = best.weights.row(size);
    let logarithms = weights.iter().zip(PENALTIES).map(|(weight, penalty)| weight * libm::log(penalty));
    Verdict { aim, size, penalty: libm::exp(logarithms.sum::<f64>() / weights.sum()) }
}

/// What the folds say of one aim.
struct Evidence {
    /// By size and penalty; they add up to 1.
    weights: Array2<f64>,
    /// Each patient's error, averaged under those weights.
    by_patient: Vec<f64>,
}

impl Evidence {
    fn new<'a>(
        trials: impl Iterator<Item = &'a Trial<'a>> + Clone,
        n_sizes: usize,
        patient: impl Fn(usize) -> usize,
    ) -> Self {
        let mut totals = Array2::<f64>::zeros((n_sizes, PENALTIES.len()));
        let mut by_patient = BTreeMap::new();
        for trial in trials.clone() {
            totals += &trial.errors.fold_axis(Axis(2), 0.0, |sum, &error| sum + f64::from(error));
            by_patient.extend(trial.held_out.iter().map(|&row| (patient(row), 0.0)));
        }
        totals.mapv_inplace(|total| total.max(f64::MIN_POSITIVE));
        let least = totals.fold(f64::MAX, |least, &total| least.min(total));
        let mut weights = totals.mapv(|total| libm::pow(least / total, by_patient.len() as f64 / 2.0));
        weights /= weights.sum();
        for trial in trials {
            for (errors, &row) in trial.errors.axis_iter(Axis(2)).zip(trial.held_out) {
                let error: f64 =
                    errors.iter().zip(&weights).map(|(&error, weight)| f64::from(error) * weight).sum();
                by_patient.entry(patient(row)).and_modify(|sum| *sum += error);
            }
        }
        Self { weights, by_patient: by_patient.into_values().collect() }
    }
}
