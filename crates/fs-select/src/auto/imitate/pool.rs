//! The candidates beside one outcome, and their ranking.

use fs_core::numeric::{dot, dot_in_lanes};
use fs_core::vectorized;
use fs_data::{Preparation, Samples, Scale, View};

use super::dense::Dense;
use super::{Candidates, LIGHT_PENALTY};
use crate::Task;
use crate::auto::algebra::padded;
use crate::auto::design::Design;
use crate::auto::forward::Forward;
use crate::auto::plan::is_wide;
use crate::auto::screen::SHORTLIST;
use crate::auto::trust;
use crate::error::Result;

/// The relative ridge penalty of a typical gene in a wide table. It makes a second, similar gene worth having. With
/// fewer features than rows it falls in proportion.
const HEAVY_PENALTY: f32 = 1.5;

/// Features are known by their place in [`features`](Self::features).
pub struct Pool<'a> {
    rows: &'a View<'a>,
    pub features: &'a [usize],
    samples: &'a Samples,
    trust: &'a [f32],
    dense: &'a Dense,
    /// What a model of the covariates leaves of the outcome, less the mean of each batch, at unit length.
    pub outcome: Vec<f32>,
    pub forced: Vec<usize>,
    pub n_patients: f32,
}

impl<'a> Pool<'a> {
    pub fn new(
        task: &Task<'a>,
        Candidates { features, samples, trust, dense }: &'a Candidates,
    ) -> Result<Self> {
        let (rows, soft) = (task.train, Preparation { scale: Scale::Soft, ..task.preparation() });
        let is_forced = |place: &usize| task.limits.forced.binary_search(&features[*place]).is_ok();
        let forced = (0..features.len()).filter(is_forced).collect();
        let residuals = fs_models::residuals(&soft.samples(&rows.evened(), &rows.after_covariates(&[])))?;
        let outcome = centred(residuals, rows.batches());
        Ok(Self {
            rows,
            features,
            samples,
            outcome,
            forced,
            n_patients: rows.n_patients() as f32,
            trust,
            dense,
        })
    }

    /// The padded columns of these features.
    pub fn columns(&self, places: &[usize]) -> impl Iterator<Item = &[f32]> {
        let columns = places.iter().flat_map(|&place| self.samples.columns_of(place));
        columns.map(|column| self.samples.matrix().padded_column(column))
    }

    /// The ridge penalty that is `relative` times the summed squares of a standardised column.
    pub fn penalty(&self, relative: f32) -> f32 {
        relative * self.samples.n_rows() as f32
    }

    /// What the dense model predicts of each left-out patient, centred as the outcome is.
    pub fn dense_predictions(&self) -> Vec<f32> {
        let predictions = self.dense.left_out(&self.outcome, self.samples.n_rows(), self.rows.groups());
        centred(predictions.into_iter().map(f64::from).collect(), self.rows.batches())
    }

    /// The feature that is not `taken` and follows `target` best, and its column that does.
    pub fn closest_to(&self, target: &[f32], taken: &[usize]) -> Option<(usize, &[f32])> {
        let merits = self.squared_products(target);
        let open = (0..merits.len()).rev().filter(|place| !taken.contains(place));
        let place = open.max_by(|&a, &b| merits[a].total_cmp(&merits[b]))?;
        let columns =
            self.samples.columns_of(place).map(|column| self.samples.matrix().padded_column(column));
        Some((place, columns.max_by(|a, b| dot(a, target).abs().total_cmp(&dot(b, target).abs()))?))
    }

    /// The `size` features that together follow `target` best, in the order chosen, with the `leading` ones first.
    pub fn rank(&self, target: &[f32], leading: &[usize], size: usize) -> Vec<usize> {
        let leading = &leading[..leading.len().min(size)];
        let shortlist = self.shortlist(target, leading, size);
        let design = Design::of_target(self.samples.select_features(&shortlist), target.to_vec());
        let trust = match is_wide(self.rows) {
            true => {
                trust::by_sharing(&design, &Vec::from_iter(shortlist.iter().map(|&place| self.trust[place])))
            }
            false => vec![1.0; design.n_columns()],
        };
        let width = self.rows.features().len() as f32 / self.samples.n_rows() as f32;
        let typical = (HEAVY_PENALTY * width).clamp(LIGHT_PENALTY, HEAVY_PENALTY);
        let mut penalties = Vec::from_iter(trust.iter().map(|trust| typical / (trust * trust)));
        let leading = Vec::from_iter(leading.iter().flat_map(|place| shortlist.binary_search(place)));
        leading.iter().for_each(|&place| penalties[design.samples.columns_of(place)].fill(LIGHT_PENALTY));
        Forward::run(&design, &penalties, &leading, size)
            .chosen
            .iter()
            .map(|&chosen| shortlist[chosen])
            .collect()
    }

    /// The `leading` features and `at_least` so many that follow `target` best alone, ascending.
    fn shortlist(&self, target: &[f32], leading: &[usize], at_least: usize) -> Vec<usize> {
        let (mut places, length) = (Vec::from_iter(0..self.features.len()), SHORTLIST.max(at_least));
        if places.len() > length {
            let products = self.squared_products(target);
            let merit = |place: usize| products[place] * self.trust[place].max(trust::LEAST);
            places.select_nth_unstable_by(length, |&a, &b| merit(b).total_cmp(&merit(a)).then(a.cmp(&b)));
            places.truncate(length);
            places.extend(leading);
            places.sort_unstable();
            places.dedup();
        }
        places
    }

    /// For each feature, the greatest squared product of one of its columns with `target`.
    fn squared_products(&self, target: &[f32]) -> Vec<f32> {
        let mut squares = vec![0.0_f32; self.features.len()];
        vectorized!(simd => for (place, square) in squares.iter_mut().enumerate() {
            for column in self.samples.columns_of(place) {
                let product = dot_in_lanes(simd, self.samples.matrix().padded_column(column), target);
                *square = square.max(product * product);
            }
        });
        squares
    }
}

/// The `values` less their batch's mean, at unit length and padded.
fn centred(mut values: Vec<f64>, batches: Option<&[usize]>) -> Vec<f32> {
    let batch = |row: usize| batches.map_or(0, |batches| batches[row]);
    let mut totals = vec![(0.0, 0.0); (0..values.len()).map(|row| batch(row) + 1).max().unwrap_or(0)];
    for (row, value) in values.iter().enumerate() {
        let (sum, count) = &mut totals[batch(row)];
        (*sum, *count) = (*sum + value, *count + 1.0);
    }
    values
        .iter_mut()
        .enumerate()
        .for_each(|(row, value)| *value -= totals[batch(row)].0 / totals[batch(row)].1);
    let length = values.iter().map(|value| value * value).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
    padded(values.iter().map(|value| (value / length) as f32))
}
