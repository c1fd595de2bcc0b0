//! One pass over the whole table, which shortlists features for every inner training set at once.
//!
//! Only a few columns are ever prepared at a time, so memory does not grow with the table.

use std::cmp::Reverse;
use std::ops::Range;

use fs_core::numeric::{add_scaled, dot_in_lanes};
use fs_core::vectorized;
use fs_data::{Encode, Impute, Magnitude, Matrix, Preparation, Scale, View};
use rayon::prelude::*;

use super::design::contrasts;
use super::trust;
use crate::adjust::Adjustment;

/// About this many features go on to the search.
pub const SHORTLIST: usize = 800;
/// Cells for one thread to prepare at a time.
const CELLS_PER_BATCH: usize = 1 << 15;
/// Adding and subtracting this rounds a value to a grid, on which sums are exact in any order of columns.
const GRID: f32 = 4096.0;

/// The mean is quicker to find than the median.
const QUICK: Preparation = Preparation { scale: Scale::Soft, impute: Impute::Mean, encode: Encode::OneHot };

/// What the pass found. Features are numbered by their place in the pool.
pub struct Screening {
    /// How far each feature's [spread](trust::from_spread) vouches for it.
    pub trust: Vec<f32>,
    /// The share of variance that comparable features have in common, as when libraries differ in depth.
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
    row_sums: Vec<f64>,
}

impl Screening {
    /// Scores the features of `pool` on each of `training_sets`, which index into `rows`. Unless features are
    /// `comparable`, their spreads are ignored.
    pub fn new(rows: &View<'_>, pool: &[usize], training_sets: &[Vec<usize>], comparable: bool) -> Self {
        let (contrasts, sets) = contrast_weights(rows, training_sets);
        let batches = pool.par_chunks(CELLS_PER_BATCH.div_ceil(rows.n_samples()));
        let batches: Vec<Batch> =
            batches.map(|features| Batch::new(rows, features, &contrasts, comparable)).collect();

        let mut row_sums = vec![0.0; rows.n_samples()];
        batches.iter().for_each(|batch| add_scaled(&mut row_sums, 1.0, &batch.row_sums));
        let common_variation: f64 = row_sums.iter().map(|sum| (sum / pool.len() as f64).powi(2)).sum();
        let magnitudes: Vec<_> = batches.iter().flat_map(|batch| batch.magnitudes.iter().copied()).collect();
        Self {
            trust: if comparable { trust::from_spread(&magnitudes) } else { vec![1.0; pool.len()] },
            common_share: common_variation / rows.n_samples() as f64,
            sets,
            scores: batches.into_iter().flat_map(|batch| batch.scores).collect(),
        }
    }

    /// The features that best mark each class in one training set, ascending, and `at_least` so many. Ties go by
    /// the rank of each one's `name`.
    pub fn shortlist(&self, set: usize, at_least: usize, name: impl Fn(usize) -> usize) -> Vec<usize> {
        let quotas =
            std::iter::successors(Some(quota(self.sets[set].len(), at_least)), |quota| Some(2 * quota));
        let mut lists = quotas.map(|quota| self.best_of_each_class(set, quota, &name));
        lists.find(|list| list.len() >= at_least.min(self.trust.len())).unwrap_or_default()
    }

    fn best_of_each_class(&self, set: usize, quota: usize, name: &impl Fn(usize) -> usize) -> Vec<usize> {
        let n_features = self.trust.len();
        if n_features <= SHORTLIST.max(quota) || self.sets[set].is_empty() {
            return (0..n_features).collect();
        }
        let mut shortlist = Vec::new();
        for contrast in self.sets[set].clone() {
            let scores = self.scores[contrast..].iter().step_by(self.scores.len() / n_features);
            // The bits of non-negative floats are in the same order as their values, and compare faster.
            let bits = |(&score, &trust): (&f32, &f32)| merit(score, trust).to_bits();
            let merits = Vec::from_iter(scores.zip(&self.trust).map(bits));
            let bar = *merits.clone().select_nth_unstable(n_features - quota).1;
            let mut best = Vec::from_iter((0..n_features).filter(|&place| merits[place] >= bar));
            if best.len() > quota {
                best.select_nth_unstable_by_key(quota, |&place| (Reverse(merits[place]), name(place)));
            }
            shortlist.extend(&best[..quota]);
        }
        shortlist.sort_unstable();
        shortlist.dedup();
        shortlist
    }
}

/// How many features each of the contrasts puts on a shortlist from which `size` are to be chosen.
fn quota(n_contrasts: usize, size: usize) -> usize {
    SHORTLIST.max(2 * size).div_ceil(n_contrasts.max(1))
}

/// What a shortlist goes by, given how far a class lies from the others and what the feature's spread earned it.
#[inline(always)]
pub fn merit(score: f32, trust: f32) -> f32 {
    score * score * trust.max(trust::LEAST)
}

impl Batch {
    fn new(rows: &View<'_>, features: &[usize], contrasts: &Matrix, comparable: bool) -> Self {
        let (transform, samples) = QUICK.fit_with_samples(rows, features);
        let mut scores = Vec::with_capacity(features.len() * contrasts.n_columns());
        let mut row_sums = vec![0.0; if comparable { contrasts.stride() } else { 0 }];
        vectorized!(simd => for (place, &feature) in features.iter().enumerate() {
            let columns = samples.columns_of(place).map(|column| samples.matrix().padded_column(column));
            for contrast in contrasts.padded().chunks_exact(contrasts.stride()) {
                let mut score = 0.0;
                for column in columns.clone() {
                    score = dot_in_lanes(simd, column, contrast).abs().max(score);
                }
                scores.push(score);
            }
            if !rows.features()[feature].is_category() {
                for (sum, value) in row_sums.iter_mut().zip(samples.matrix().padded_column(samples.columns_of(place).start)) {
                    *sum += f64::from(value + GRID - GRID);
                }
            }
        });
        Self { scores, magnitudes: transform.magnitudes().collect(), row_sums }
    }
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
        let n_classes = counts.iter().filter(|&&count| count > 0).count() as f64;
        let adjustment = Adjustment::new(view, QUICK);
        for (class, column) in contrasts(&counts).into_iter().zip(&mut columns) {
            let weight =
                |(&label, share): (&usize, &f64)| (f64::from(label == class) * n_classes - 1.0) * share;
            let mut contrast = Vec::from_iter(view.labels().iter().zip(&shares).map(weight));
            adjustment.iter().for_each(|adjustment| adjustment.apply_to_contrast(&mut contrast));
            set.iter().zip(contrast).for_each(|(&row, weight)| column[row] = weight as f32);
        }
    }
    drop(columns);
    (weights, sets)
}
