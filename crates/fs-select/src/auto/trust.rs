//! How far to trust each gene, among thousands measured alike.
//!
//! With few patients, many genes separate the classes by luck. Two signs tell a measurement from noise: it
//! varies a good deal, and other genes vary with it. A typical gene has a trust of 1, and a gene's ridge
//! penalty is divided by the square of its trust.

use fs_core::vectorized;
use fs_data::Magnitude;

use super::algebra::{RidgeBasis, order_statistic};
use super::design::Design;

/// No gene is written off altogether.
pub const LEAST: f32 = 0.4;
/// A pattern across samples counts as shared once it has this much of an average pattern's variance.
const SHARED_PATTERN: f32 = 0.3;
/// With more rows than this, luck matters little and shared patterns are slow to find.
const MAX_ROWS_FOR_PATTERNS: usize = 300;

/// `2s / (s + median s)` for each feature's spread `s`, and 1 for a category.
///
/// The spread of intensities is taken relative to their level, as on a log scale, but with the typical level
/// added as a noise floor. The floor rises as the table's signs become mixed, so that log ratios keep their
/// plain spread.
pub fn from_spread(magnitudes: &[Option<Magnitude>]) -> Vec<f32> {
    const LEAST_POSITIVITY: f64 = 1e-3;
    let varying = || magnitudes.iter().flatten().filter(|magnitude| magnitude.spread > 0.0);
    let signs: f64 = varying().map(|magnitude| magnitude.mean / magnitude.level).sum();
    let positivity = (signs / varying().count() as f64).max(LEAST_POSITIVITY);
    let floor = order_statistic(varying().map(|magnitude| magnitude.level), 0.5) / positivity;
    let spread = |magnitude: &Magnitude| magnitude.spread / (magnitude.level.powi(2) + floor * floor).sqrt();
    let typical = order_statistic(varying().map(spread), 0.5);
    let trust = |spread: f64| if spread > 0.0 { 2.0 / (1.0 + typical / spread) as f32 } else { 0.0 };
    magnitudes.iter().map(|magnitude| magnitude.as_ref().map(spread).map_or(1.0, trust)).collect()
}

/// The trust in each column of `design`, before the outcome is looked at. Its features earned `by_spread`.
pub fn by_sharing(design: &Design, by_spread: &[f32]) -> Vec<f32> {
    let mut trust = design.per_column(by_spread);
    if design.n_rows() <= MAX_ROWS_FOR_PATTERNS {
        let shared = communalities(design);
        let typical =
            order_statistic(shared.iter().map(|&shared| shared.into()), 0.5).max(f32::EPSILON.into()) as f32;
        trust.iter_mut().zip(shared).for_each(|(trust, shared)| *trust *= (shared / typical).powi(2));
    }
    trust.iter_mut().for_each(|trust| *trust = trust.max(LEAST));
    trust
}

/// The trust in each column of `design`. Its features earned `by_spread`, and were picked from `n_screened`.
pub fn of_columns(design: &Design, by_spread: &[f32], n_screened: usize) -> Vec<f32> {
    let mut trust = by_sharing(design, by_spread);
    // A gene that luck cannot explain needs no one to vouch for it.
    let high = order_statistic(trust.iter().map(|&trust| trust.into()), 0.75) as f32;
    for (trust, certainty) in trust.iter_mut().zip(certainties(design, n_screened)) {
        *trust += certainty * (high - *trust).max(0.0);
    }
    trust
}

/// The share of each column's variance that lies in patterns common to many columns: one less its scaled
/// ridge leverage, which comes from orthogonalising the samples.
pub fn communalities(design: &Design) -> Vec<f32> {
    let penalty = SHARED_PATTERN * design.n_columns() as f32 / design.n_rows() as f32;
    let (mut basis, mut shared) = (RidgeBasis::default(), vec![1.0; design.n_columns()]);
    for row in 0..design.n_rows() {
        let direction = basis.push(design.profiles.padded_column(row), penalty);
        vectorized!(_ => shared.iter_mut().zip(direction).for_each(|(shared, part)| *shared -= penalty * part * part));
    }
    shared
}

/// For each column, from 0 if its likelihood-ratio statistic is no more than the best of `n_screened` noise
/// columns would reach, to 1 at twice that. The reach is the chi-squared bound of Laurent and Massart (2000).
pub fn certainties(design: &Design, n_screened: usize) -> impl Iterator<Item = f32> {
    let mut between = vec![0.0; design.n_columns()];
    for covariances in &design.covariances {
        between
            .iter_mut()
            .zip(covariances)
            .for_each(|(between, covariance)| *between += covariance * covariance);
    }
    let (freedom, surprise) = ((design.n_classes - 1) as f32, libm::logf(n_screened as f32));
    let by_luck = freedom + 2.0 * (freedom * surprise).sqrt() + 2.0 * surprise;
    between.into_iter().map(move |between| {
        let statistic = -design.effective_rows * libm::logf((1.0 - between).max(f32::EPSILON));
        (statistic / by_luck - 1.0).clamp(0.0, 1.0)
    })
}
