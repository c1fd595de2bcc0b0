//! Taking out of features what the covariates already tell, so that they are judged by what they add.

use fs_core::numeric::add_scaled;
use fs_data::{Preparation, Samples, View};

/// A covariate's column with less than this share of its squares left repeats the earlier ones.
const REDUNDANT: f64 = 1e-6;

/// The constant and the covariates of some rows, made orthonormal under the rows' weights.
pub struct Adjustment {
    directions: Vec<Vec<f64>>,
    weights: Vec<f64>,
}

impl Adjustment {
    /// `None` if there are no covariates.
    pub fn new(rows: &View<'_>, preparation: Preparation) -> Option<Self> {
        rows.covariates().first()?;
        let covariates = preparation.samples(rows, rows.covariates());
        let mut adjustment =
            Self { directions: vec![vec![1.0; rows.n_samples()]], weights: rows.balanced_shares() };
        for column in 0..covariates.matrix().n_columns() {
            let mut values =
                Vec::from_iter(covariates.matrix().column(column).iter().map(|&value| f64::from(value)));
            let before = adjustment.product(&values, &values);
            adjustment.remove_from(&mut values, 0);
            let left = adjustment.product(&values, &values);
            if left > REDUNDANT * before {
                adjustment.directions.push(values.iter().map(|value| value / left.sqrt()).collect());
            }
        }
        Some(adjustment)
    }

    /// Replaces each feature of one column by what the covariates leave of it. Its mean stays.
    pub fn apply(&self, samples: Samples) -> Samples {
        let (mut matrix, mut values) = (samples.matrix().clone(), Vec::new());
        let widths = || (0..samples.n_features()).map(|feature| samples.columns_of(feature).len());
        let is_alone = widths().flat_map(|width| std::iter::repeat_n(width == 1, width));
        for (column, _) in matrix.columns_mut().zip(is_alone).filter(|(_, is_alone)| *is_alone) {
            values.clear();
            values.extend(column.iter().map(|&value| f64::from(value)));
            self.remove_from(&mut values, 1);
            column.iter_mut().zip(&values).for_each(|(cell, &value)| *cell = value as f32);
        }
        Samples::with_outcome(matrix, samples.outcome().clone()).with_feature_widths(widths())
    }

    /// Changes a `contrast` of the rows so that it scores a feature as it would score the adjusted one.
    pub fn apply_to_contrast(&self, contrast: &mut [f64]) {
        for direction in &self.directions[1..] {
            let overlap: f64 = contrast.iter().zip(direction).map(|(a, b)| a * b).sum();
            let parts = direction.iter().zip(&self.weights);
            contrast
                .iter_mut()
                .zip(parts)
                .for_each(|(value, (part, weight))| *value -= overlap * part * weight);
        }
    }

    fn remove_from(&self, values: &mut [f64], first_direction: usize) {
        for direction in &self.directions[first_direction..] {
            add_scaled(values, -self.product(values, direction), direction);
        }
    }

    fn product(&self, a: &[f64], b: &[f64]) -> f64 {
        a.iter().zip(b).zip(&self.weights).map(|((a, b), weight)| a * b * weight).sum()
    }
}
