//! One pass over the whole table, which shortlists features for every inner training set at once.
//!
//! Only a few columns are ever prepared at a time, so memory does not grow with the table.

use std::ops::Range;

use fs_data::{Encode, Impute, Magnitude, Matrix, Preparation, Scale, View};
use rayon::prelude::*;

use super::algebra::{add_scaled, dot};
use super::design::contrasts;
use super::trust;

/// About this many features go on to the search.
const SHORTLIST: usize = 800;
/// Cells for one thread to prepare at a time.
const CELLS_PER_BATCH: usize = 1 << 16;

/// What the pass found. Features are numbered by their place in the pool.
pub struct Screening {
    /// How far each feature's [spread](trust::from_spread) vouches for it.
    pub trust: Vec<f32>,
    /// The share of variance that all features have in common, as when libraries differ in depth.
    pub common_share: f64,
    /// For each training set, which rows of `scores` are its own.
    sets: Vec<Range<usize>>,
    /// Feature after feature: how far each class of each training set lies from the others.
    scores: Vec<f32>,
}

/// The part of a [`Screening`] that some features contribute.
struct Batch {
    scores: Vec<f32>,
    magnitudes: Vec<Option<Magnitude>>,
    row_sums: Vec<f32>,
}

impl Screening {
    /// Scores the features of `pool` on each of `training_sets`, which index into `rows`. Unless features are
    /// `comparable`, their spreads are ignored.
    pub fn new(rows: &View<'_>, pool: &[usize], training_sets: &[Vec<usize>], comparable: bool) -> Self {
        let (contrasts, sets) = contrast_weights(rows, training_sets);
        let batches = pool.par_chunks(CELLS_PER_BATCH.div_ceil(rows.n_samples()));
        let batches: Vec<Batch> = batches.map(|features| Batch::new(rows, features, &contrasts)).collect();

        let mut row_means = vec![0.0; contrasts.stride()];
        batches.iter().for_each(|batch| add_scaled(&mut row_means, 1.0 / pool.len() as f32, &batch.row_sums));
        let magnitudes: Vec<_> = batches.iter().flat_map(|batch| batch.magnitudes.iter().copied()).collect();
        Self {
            trust: if comparable { trust::from_spread(&magnitudes) } else { vec![1.0; pool.len()] },
            common_share: f64::from(dot(&row_means, &row_means)) / rows.n_samples() as f64,
            sets,
            scores: batches.into_iter().flat_map(|batch| batch.scores).collect(),
        }
    }

    /// The features that best mark each class in one training set, ascending; `at_least` so many in all.
    pub fn shortlist(&self, set: usize, at_least: usize) -> Vec<usize> {
        let n_features = self.trust.len();
        let quota = SHORTLIST.div_ceil(self.sets[set].len()).max(at_least);
        if n_features <= SHORTLIST.max(quota) {
            return (0..n_features).collect();
        }
        let mut shortlist = Vec::new();
        for contrast in self.sets[set].clone() {
            let scores = self.scores[contrast..].iter().step_by(self.scores.len() / n_features);
            let merits =
                scores.zip(&self.trust).map(|(score, trust)| score * score * trust.max(trust::LEAST));
            // The bits of non-negative floats are in the same order as their values.
            let mut keys: Vec<u64> =
                merits.zip(0..).map(|(merit, place)| u64::from(!merit.to_bits()) << 32 | place).collect();
            shortlist.extend(keys.select_nth_unstable(quota).0.iter().map(|&key| key as u32 as usize));
        }
        shortlist.sort_unstable();
        shortlist.dedup();
        shortlist
    }
}

impl Batch {
    fn new(rows: &View<'_>, features: &[usize], contrasts: &Matrix) -> Self {
        let quick = Preparation { scale: Scale::Soft, impute: Impute::Mean, encode: Encode::OneHot };
        let (transform, samples) = quick.fit_with_samples(rows, features);
        let mut scores = Vec::with_capacity(features.len() * contrasts.n_columns());
        let mut row_sums = vec![0.0; contrasts.stride()];
        for (place, &feature) in features.iter().enumerate() {
            let columns = || samples.columns_of(place).map(|column| samples.matrix().padded_column(column));
            columns().for_each(|column| add_scaled(&mut row_sums, 1.0, column));
            let is_category = rows.features()[feature].is_category();
            let unit = |column: &[f32]| if is_category { per_indicator_deviation(column, rows) } else { 1.0 };
            scores.extend(contrasts.padded().chunks_exact(contrasts.stride()).map(|contrast| {
                columns().map(|column| dot(column, contrast).abs() * unit(column)).fold(0.0, f32::max)
            }));
        }
        Self { scores, magnitudes: transform.magnitudes().collect(), row_sums }
    }
}

/// Numbers come standardised, but the indicators of a category do not.
fn per_indicator_deviation(indicator: &[f32], rows: &View<'_>) -> f32 {
    let share = dot(indicator, indicator) / rows.n_samples() as f32;
    (share * (1.0 - share)).max(f32::EPSILON).sqrt().recip()
}

/// Weights whose inner product with a column is one class's mean less the mean of all class means, within one
/// training set; and which of them belong to each set.
fn contrast_weights(rows: &View<'_>, training_sets: &[Vec<usize>]) -> (Matrix, Vec<Range<usize>>) {
    let views: Vec<View<'_>> = training_sets.iter().map(|set| rows.rows(set)).collect();
    let mut sets: Vec<Range<usize>> = Vec::new();
    for view in &views {
        let start = sets.last().map_or(0, |last| last.end);
        sets.push(start..start + contrasts(&view.class_counts()).len());
    }
    let mut weights = Matrix::zeros(rows.n_samples(), sets.last().map_or(0, |last| last.end));
    let mut columns = weights.columns_mut();
    for (view, set) in views.iter().zip(training_sets) {
        let (counts, shares) = (view.class_counts(), view.balanced_shares());
        for (class, column) in contrasts(&counts).into_iter().zip(&mut columns) {
            for ((&row, &label), share) in set.iter().zip(view.labels()).zip(&shares) {
                column[row] = (f64::from(label == class) / counts[class] as f64 - share) as f32;
            }
        }
    }
    drop(columns);
    (weights, sets)
}
