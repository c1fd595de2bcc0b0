//! The candidates, prepared once, and their ranking within any set of training rows.

use fs_core::vectorized;
use fs_data::{Preparation, Samples, Scale, View};

use super::dense::DenseModel;
use crate::Task;
use crate::adjust::Adjustment;
use crate::auto::algebra::{dot, dot_in_lanes, padded};
use crate::auto::design::Design;
use crate::auto::forward::Forward;
use crate::auto::plan::is_wide;
use crate::auto::screen::SHORTLIST;
use crate::auto::trust;
use crate::error::Result;

/// The dense model's cost grows with the cube of the rows, and beyond this many the outcome is guide enough.
const MAX_ROWS_FOR_DENSE_MODEL: usize = 1000;

/// What a forward selection tries to follow.
#[derive(Clone, Copy)]
pub struct Aim {
    /// The dense model's share of the target; the outcome has the rest.
    pub dense_share: f32,
    /// The ridge penalty of a typical gene. A heavy one makes a second, similar gene worth having.
    pub penalty: f32,
}

pub struct Pool<'a> {
    rows: &'a View<'a>,
    /// Indices into the table, by name, so that the order of columns breaks no tie.
    pub features: Vec<usize>,
    /// Those features, standardised, less what the covariates tell of them.
    pub samples: Samples,
    /// What a model of the covariates leaves of the outcome, less the mean of each batch.
    pub residuals: Vec<f32>,
    pub is_wide: bool,
    forced: Vec<usize>,
    trust: Vec<f32>,
    dense: Option<DenseModel>,
}

/// Some rows, and two targets of unit length that are 0 in all other rows.
pub struct Training {
    rows: Vec<usize>,
    outcome: Vec<f32>,
    dense: Vec<f32>,
}

impl<'a> Pool<'a> {
    pub fn new(task: &Task<'a>) -> Result<Self> {
        let (rows, is_wide) = (task.train, is_wide(task.train));
        let mut features = [task.pool, &task.limits.forced].concat();
        features.sort_unstable_by_key(|&feature| (&rows.features()[feature].name, feature));
        features.dedup();
        let soft = Preparation { scale: Scale::Soft, ..task.preparation() };
        let (transform, mut samples) = soft.fit_with_samples(rows, &features);
        if let Some(adjustment) = Adjustment::new(rows, soft) {
            samples = adjustment.apply(samples);
        }
        let trust = match is_wide {
            true => trust::from_spread(&Vec::from_iter(transform.magnitudes())),
            false => vec![1.0; features.len()],
        };
        let priors = (0..features.len()).flat_map(|place| {
            let columns = samples.columns_of(place);
            std::iter::repeat_n(trust[place].powi(2) / columns.len() as f32, columns.len())
        });
        let dense = (is_wide && rows.n_samples() <= MAX_ROWS_FOR_DENSE_MODEL)
            .then(|| DenseModel::new(samples.matrix(), &Vec::from_iter(priors)));
        let is_forced = |place: &usize| task.limits.forced.binary_search(&features[*place]).is_ok();
        let forced = (0..features.len()).filter(is_forced).collect();

        let residuals = fs_models::residuals(&soft.samples(rows, &rows.after_covariates(&[])))?;
        let largest =
            residuals.iter().fold(f64::MIN_POSITIVE, |largest, residual| residual.abs().max(largest));
        let residuals = padded(residuals.iter().map(|residual| (residual / largest) as f32));
        let residuals = centred(&residuals, &Vec::from_iter(0..rows.n_samples()), rows.batches());
        Ok(Self { rows, features, samples, residuals, is_wide, forced, trust, dense })
    }

    pub fn has_dense_model(&self) -> bool {
        self.dense.is_some()
    }

    /// All rows but those `held_out`, which are ascending.
    pub fn training(&self, held_out: &[usize]) -> Training {
        let rows =
            Vec::from_iter((0..self.rows.n_samples()).filter(|row| held_out.binary_search(row).is_err()));
        let outcome = centred(&self.residuals, &rows, self.rows.batches());
        let dense = match &self.dense {
            Some(model) => model.left_out(&outcome, &rows, held_out, self.rows.groups()),
            None => vec![0.0; outcome.len()],
        };
        Training { dense: centred(&dense, &rows, self.rows.batches()), outcome, rows }
    }

    /// The places of the best `size` features, in the order chosen, with those forced in first.
    pub fn rank(&self, training: &Training, aim: Aim, size: usize) -> Vec<usize> {
        let mixed =
            |(dense, outcome): (&f32, &f32)| aim.dense_share * dense + (1.0 - aim.dense_share) * outcome;
        let target = Vec::from_iter(training.dense.iter().zip(&training.outcome).map(mixed));
        let shortlist = self.shortlist(&target, size);
        let samples = self.samples.select(&training.rows, &shortlist);
        let design = Design::of_target(samples, padded(training.rows.iter().map(|&row| target[row])));
        let trust = match self.is_wide {
            true => {
                trust::by_sharing(&design, &Vec::from_iter(shortlist.iter().map(|&place| self.trust[place])))
            }
            false => vec![1.0; design.n_columns()],
        };
        let penalties = Vec::from_iter(trust.iter().map(|trust| aim.penalty / (trust * trust)));
        let forced = Vec::from_iter(self.forced.iter().flat_map(|place| shortlist.binary_search(place)));
        Forward::run(&design, &penalties, &forced, size)
            .chosen
            .iter()
            .map(|&chosen| shortlist[chosen])
            .collect()
    }

    /// The ascending places of the features that follow `target` best alone, `at_least` so many.
    fn shortlist(&self, target: &[f32], at_least: usize) -> Vec<usize> {
        let (mut places, length) = (Vec::from_iter(0..self.features.len()), SHORTLIST.max(at_least));
        if places.len() > length {
            let mut merits = vec![0.0_f32; places.len()];
            vectorized!(simd => for (place, merit) in merits.iter_mut().enumerate() {
                for column in self.samples.columns_of(place) {
                    let product = dot_in_lanes(simd, self.samples.matrix().padded_column(column), target);
                    *merit = merit.max(product * product * self.trust[place].max(trust::LEAST));
                }
            });
            places.select_nth_unstable_by(length, |&a, &b| merits[b].total_cmp(&merits[a]).then(a.cmp(&b)));
            places.truncate(length);
            places.extend(&self.forced);
            places.sort_unstable();
            places.dedup();
        }
        places
    }
}

/// The `values` of these `rows` less their batch's mean, at unit length; and 0 in the other rows.
fn centred(values: &[f32], rows: &[usize], batches: Option<&[usize]>) -> Vec<f32> {
    let batch = |row: usize| batches.map_or(0, |batches| batches[row]);
    let mut totals = vec![(0.0, 0.0); rows.iter().map(|&row| batch(row) + 1).max().unwrap_or(0)];
    for &row in rows {
        let (sum, count) = &mut totals[batch(row)];
        (*sum, *count) = (*sum + f64::from(values[row]), *count + 1.0);
    }
    let mut centred = vec![0.0; values.len()];
    for &row in rows {
        let (sum, count) = totals[batch(row)];
        centred[row] = values[row] - (sum / count) as f32;
    }
    let length = dot(&centred, &centred).sqrt().max(f32::MIN_POSITIVE);
    centred.iter_mut().for_each(|value| *value /= length);
    centred
}
