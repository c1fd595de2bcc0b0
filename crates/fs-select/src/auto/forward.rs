//! Forward selection for ridge regression onto the class indicators.
//!
//! Each step adds the feature that lowers the penalised squared error most. A heavy penalty makes a second,
//! similar gene worth having, since it averages out noise; a light one asks only what a feature adds to those
//! already chosen.
//!
//! The steps are those of a Cholesky factorisation. They need only a chosen column's correlations with the
//! others, which searches on one design share.

use fs_core::numeric::{add_scaled, dot};
use fs_core::simd::Simd;
use fs_core::vectorized;

use super::algebra::{RidgeBasis, eliminate, first_greatest};
use super::design::{Design, Moments};

/// A column that correlates this well with a chosen one is a copy, and is taken only when nothing else is left.
const COPY_CORRELATION: f32 = 0.9999;

/// A panel that grows one feature at a time.
pub struct Forward<'a> {
    design: &'a Design,
    moments: &'a dyn Moments,
    penalties: &'a [f32],
    /// The chosen features, in order.
    pub chosen: Vec<usize>,
    /// Features that have turned out to repeat a chosen one.
    copies: Vec<usize>,
    /// For the new direction that each chosen column brought, its inner product with every column, end to end.
    overlaps: Vec<f32>,
    /// Each column's inner product with what the chosen ones leave unexplained of each target.
    covariances: Vec<Vec<f32>>,
    /// The squared error that is left.
    error: f32,
    /// The share of each column that the chosen ones do not explain.
    novelties: Vec<f32>,
}

impl<'a> Forward<'a> {
    /// The panel of `size` features that starts with those `forced`. There is a penalty for each column. Ties
    /// go to the earlier feature.
    pub fn run(moments: &'a dyn Moments, penalties: &'a [f32], forced: &[usize], size: usize) -> Self {
        let design = moments.design();
        let mut panel = Self {
            design,
            moments,
            penalties,
            chosen: Vec::new(),
            copies: Vec::new(),
            overlaps: Vec::with_capacity(size * design.profiles.stride()),
            covariances: moments.covariances().to_vec(),
            error: design.targets.iter().map(|target| dot(target, target)).sum(),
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
            let chance_gain = self.error / self.design.effective_rows;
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
        let chosen = self.chosen.iter().flat_map(|&chosen| self.moments.correlations(chosen));
        let is_repeated = |column: usize| chosen.clone().any(|with| with[column].abs() > COPY_CORRELATION);
        self.design.samples.columns_of(feature).all(is_repeated)
    }

    fn add(&mut self, feature: usize) {
        self.chosen.push(feature);
        for (column, correlations) in
            self.design.samples.columns_of(feature).zip(self.moments.correlations(feature))
        {
            vectorized!(simd => self.add_column(simd, column, correlations));
        }
    }

    #[inline(always)]
    fn add_column<S: Simd>(&mut self, simd: S, column: usize, correlations: &[f32]) {
        let per_length = (self.novelties[column].max(0.0) + self.penalties[column]).sqrt().recip();
        let done = self.overlaps.len();
        self.overlaps.extend(correlations);
        let (earlier, overlaps) = self.overlaps.split_at_mut(done);
        eliminate(simd, overlaps, earlier, column);
        for (overlap, novelty) in overlaps.iter_mut().zip(&mut self.novelties) {
            *overlap *= per_length;
            *novelty -= *overlap * *overlap;
        }
        for covariances in &mut self.covariances {
            let explained = covariances[column] * per_length;
            add_scaled(covariances, -explained, overlaps);
            self.error -= explained * explained;
        }
    }

    /// What the chosen features leave unexplained of each target.
    pub fn residuals(&self) -> Vec<Vec<f32>> {
        let (mut basis, mut residuals) = (RidgeBasis::default(), self.design.targets.clone());
        for column in self.chosen.iter().flat_map(|&feature| self.design.samples.columns_of(feature)) {
            let direction = basis.push(&self.design.column(column), self.penalties[column]);
            for (residual, target) in residuals.iter_mut().zip(&self.design.targets) {
                add_scaled(residual, -dot(direction, target), direction);
            }
        }
        residuals
    }
}

/// The gain of one column, or the joint gain of a category's indicators, one of which is redundant. A category pays
/// what its further degrees of freedom would gain by chance, or one with many levels would win on noise.
fn feature_gain(gains: &[f32], chance_gain: f32) -> f32 {
    if let &[gain] = gains {
        return gain;
    }
    let levels = gains.len() as f32;
    gains.iter().sum::<f32>() * (levels - 1.0) / levels - (levels - 2.0) * chance_gain
}
