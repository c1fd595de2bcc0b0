//! Forward selection for ridge regression onto the class indicators.
//!
//! Each step adds the feature that lowers the penalised squared error most, and costs one pass over the
//! matrix. A heavy penalty makes a second, similar gene worth having, since it averages out noise; a light
//! one asks only what a feature adds to those already chosen.

use fs_core::vectorized;

use super::algebra::{RidgeBasis, add_scaled, dot, first_greatest};
use super::design::Design;

/// A column that correlates this well with a chosen one is a copy, and is taken only when nothing else is left.
const COPY_CORRELATION: f32 = 0.9999;

/// A panel that grows one feature at a time.
pub struct Forward<'a> {
    design: &'a Design,
    penalties: &'a [f32],
    basis: RidgeBasis,
    /// The chosen features, in order.
    pub chosen: Vec<usize>,
    chosen_columns: Vec<Vec<f32>>,
    /// Features that have turned out to repeat a chosen one.
    copies: Vec<usize>,
    /// What the chosen features leave unexplained of each target.
    pub residuals: Vec<Vec<f32>>,
    /// Each column's inner product with each residual.
    covariances: Vec<Vec<f32>>,
    /// The share of each column that the chosen ones do not explain.
    novelties: Vec<f32>,
}

impl<'a> Forward<'a> {
    /// The panel of `size` features that starts with those `forced`. There is a penalty for each column. Ties
    /// go to the earlier feature.
    pub fn run(design: &'a Design, penalties: &'a [f32], forced: &[usize], size: usize) -> Self {
        let mut panel = Self {
            design,
            penalties,
            basis: RidgeBasis::default(),
            chosen: Vec::new(),
            chosen_columns: Vec::new(),
            copies: Vec::new(),
            residuals: design.targets.clone(),
            covariances: design.targets.iter().map(|target| design.project(target)).collect(),
            novelties: vec![1.0; design.n_columns()],
        };
        forced.iter().for_each(|&feature| panel.add(feature));
        while panel.chosen.len() < size
            && let Some(best) = panel.best()
        {
            if !panel.copies.contains(&best) && panel.is_copy(best) {
                panel.copies.push(best);
            } else {
                panel.add(best);
            }
        }
        panel
    }

    fn best(&self) -> Option<usize> {
        let mut gains = vectorized!(_ => self.column_gains());
        if gains.len() > self.design.samples.n_features() {
            let chance_gain = self.residuals.iter().map(|residual| dot(residual, residual)).sum::<f32>()
                / self.design.effective_rows;
            gains =
                self.design.features().map(|columns| feature_gain(&gains[columns], chance_gain)).collect();
        }
        self.copies.iter().for_each(|&copy| gains[copy] = f32::MIN);
        self.chosen.iter().for_each(|&chosen| gains[chosen] = f32::NEG_INFINITY);
        vectorized!(simd => first_greatest(simd, &gains))
    }

    /// By how much each column would lower the penalised squared error.
    #[inline(always)]
    fn column_gains(&self) -> Vec<f32> {
        let mut gains = vec![0.0; self.novelties.len()];
        for covariances in &self.covariances {
            gains.iter_mut().zip(covariances).for_each(|(gain, covariance)| *gain += covariance * covariance);
        }
        for ((gain, novelty), penalty) in gains.iter_mut().zip(&self.novelties).zip(self.penalties) {
            *gain /= novelty.max(0.0) + penalty;
        }
        gains
    }

    fn is_copy(&self, feature: usize) -> bool {
        self.design.samples.columns_of(feature).all(|column| {
            let values = self.design.column(column);
            self.chosen_columns.iter().any(|chosen| dot(chosen, &values).abs() > COPY_CORRELATION)
        })
    }

    fn add(&mut self, feature: usize) {
        self.chosen.push(feature);
        for column in self.design.samples.columns_of(feature) {
            let values = self.design.column(column);
            let direction = self.basis.push(&values, self.penalties[column]);
            let overlaps = self.design.project(direction);
            let fits = self.residuals.iter_mut().zip(&mut self.covariances).zip(&self.design.targets);
            vectorized!(_ => for ((residual, covariances), target) in fits {
                let explained = dot(direction, target);
                add_scaled(residual, -explained, direction);
                add_scaled(covariances, -explained, &overlaps);
            });
            vectorized!(_ => for (novelty, overlap) in self.novelties.iter_mut().zip(&overlaps) {
                *novelty -= overlap * overlap;
            });
            self.chosen_columns.push(values);
        }
    }
}

/// The gain of one column, or the joint gain of a category's indicators, one of which is redundant, less what its further degrees of
/// freedom would gain by chance. Otherwise a column with many categories would win on noise.
fn feature_gain(gains: &[f32], chance_gain: f32) -> f32 {
    if let &[gain] = gains {
        return gain;
    }
    let levels = gains.len() as f32;
    gains.iter().sum::<f32>() * (levels - 1.0) / levels - (levels - 2.0) * chance_gain
}
