//! The best account of the outcome that does not repeat its noise, and what follows for a panel's size and penalty.
//!
//! It is a regression on the features forced in, on the [dense model](super::dense), and on any lone features that
//! add more to those than luck could. The dense model misses a few genes that carry the whole signal.

use fs_core::numeric::{add_scaled, dot};

use super::LIGHT_PENALTY;
use super::pool::Pool;
use crate::auto::algebra::RidgeBasis;

const MAX_LONE_FEATURES: usize = 30;
/// A dense model that predicts nothing still has this weight, so that the features have an order.
const LEAST_WEIGHT: f32 = 1e-3;
/// A panel is large enough if a larger one would add less than this many standard errors to its R².
const NEGLIGIBLE_GAIN: f32 = 0.25;
/// The final penalties that are tried, relative to the summed squares of a standardised column: from the first,
/// with three to each factor of ten.
const LEAST_PENALTY: f32 = 1e-3;
const N_PENALTIES: u8 = 13;

pub struct Teacher<'a> {
    pool: &'a Pool<'a>,
    /// The part of the pool's outcome that it explains.
    pub predictions: Vec<f32>,
    /// The places of the features forced in, and then of the lone ones.
    pub leading: Vec<usize>,
}

impl<'a> Teacher<'a> {
    pub fn new(pool: &'a Pool<'a>) -> Self {
        let (mut fit, dense) = (Fit::new(&pool.outcome), pool.dense_predictions());
        pool.columns(&pool.forced).for_each(|column| _ = fit.add(column, pool.penalty(LEAST_PENALTY)));
        if dot(&dense, &fit.residuals) > 0.0 {
            fit.add(&dense, LEAST_PENALTY);
        }
        let mut leading = pool.forced.clone();
        // The risk inflation criterion: the best of so many useless features would do as well (Foster and George 1994).
        let by_luck = 2.0 * libm::logf(pool.features.len() as f32 + 1.0);
        while leading.len() < pool.forced.len() + MAX_LONE_FEATURES
            && let Some((place, column)) = pool.closest_to(&fit.residuals, &leading)
        {
            let (before, error) = (fit.residuals.clone(), dot(&fit.residuals, &fit.residuals));
            fit.add(column, pool.penalty(LEAST_PENALTY));
            let freedom = pool.n_patients - (leading.len() + 3) as f32;
            let evidence = freedom * libm::logf(error / dot(&fit.residuals, &fit.residuals));
            if evidence.is_nan() || evidence < by_luck {
                fit.residuals = before;
                break;
            }
            leading.push(place);
        }
        let mut predictions = fit.fitted();
        add_scaled(&mut predictions, LEAST_WEIGHT, &dense);
        Self { pool, predictions, leading }
    }

    /// The predictions, plus about as much again of what they leave unexplained.
    pub fn with_residuals(&self) -> Vec<f32> {
        let share = self.r_squared().sqrt();
        let mixed = |(predicted, observed): (&f32, &f32)| predicted + share * (observed - predicted);
        self.predictions.iter().zip(&self.pool.outcome).map(mixed).collect()
    }

    /// The first of the ascending `sizes` at which `ranking` follows the predictions about as well as it ever does.
    pub fn size(&self, ranking: &[usize], sizes: &[usize]) -> usize {
        let (mut fit, penalty) = (Fit::new(&self.predictions), self.pool.penalty(LIGHT_PENALTY));
        let gain = |place: &usize| {
            self.pool.columns(std::slice::from_ref(place)).map(|column| fit.add(column, penalty)).sum()
        };
        let gains: Vec<f32> = ranking.iter().map(gain).collect();
        let explained = self.r_squared();
        let standard_error =
            2.0 * (1.0 - explained).max(LIGHT_PENALTY) * (explained / self.pool.n_patients).sqrt();
        let is_enough = |&size: &usize| gains[size..].iter().sum::<f32>() <= NEGLIGIBLE_GAIN * standard_error;
        sizes.iter().copied().find(is_enough).unwrap_or(ranking.len())
    }

    /// The relative penalty under which a regression of the outcome on `panel` comes closest to the predictions.
    pub fn penalty(&self, panel: &[usize]) -> f32 {
        let distance = |penalty: f32| {
            let mut fit = Fit::new(&self.pool.outcome);
            self.pool.columns(panel).for_each(|column| _ = fit.add(column, self.pool.penalty(penalty)));
            let mut errors = fit.fitted();
            add_scaled(&mut errors, -1.0, &self.predictions);
            (dot(&errors, &errors), penalty)
        };
        let penalties = (0..N_PENALTIES).map(|step| LEAST_PENALTY * libm::exp10f(f32::from(step) / 3.0));
        penalties.map(distance).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1.0, |(_, penalty)| penalty)
    }

    fn r_squared(&self) -> f32 {
        dot(&self.predictions, &self.predictions).min(1.0)
    }
}

/// A ridge regression that grows by one column at a time.
struct Fit<'a> {
    target: &'a [f32],
    basis: RidgeBasis,
    residuals: Vec<f32>,
}

impl<'a> Fit<'a> {
    fn new(target: &'a [f32]) -> Self {
        Self { target, basis: RidgeBasis::default(), residuals: target.to_vec() }
    }

    /// Returns by how much the penalised squared error fell.
    fn add(&mut self, column: &[f32], penalty: f32) -> f32 {
        let direction = self.basis.push(column, penalty);
        let overlap = dot(direction, self.target);
        add_scaled(&mut self.residuals, -overlap, direction);
        overlap * overlap
    }

    fn fitted(&self) -> Vec<f32> {
        self.target.iter().zip(&self.residuals).map(|(target, residual)| target - residual).collect()
    }
}
