//! Log-probabilities of each class for many rows, laid out to be added up.

use std::ops::Range;

use fs_core::simd::*;
use fs_core::{Aligned, math, vectorized};

use super::gaussian::Gaussian;
use crate::OutOfFold;
use crate::strips::Lanes;

/// The most that one column can count for or against a class, so that no sum overflows.
const STRONGEST: f64 = 1e30;
/// Rows whose log-densities are held in double precision at once.
const BATCH: usize = 64;

/// A score for each class and row, class after class. Of two classes only the second's lead is stored,
/// which halves the memory to read; with more, a hopeless first class would drown the others' differences.
#[derive(Clone, Default)]
pub(super) struct Scores {
    values: Aligned<Lanes>,
    n_strips: usize,
    n_classes: usize,
    /// One for two classes, else zero.
    first_stored: usize,
}

impl Scores {
    pub fn new(n_rows: usize, n_classes: usize) -> Self {
        let (n_strips, first_stored) = (n_rows.div_ceil(LANES), usize::from(n_classes == 2));
        Self {
            values: Aligned::zeroed(n_strips * (n_classes - first_stored)),
            n_strips,
            n_classes,
            first_stored,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.values)
    }

    #[inline(always)]
    fn class_mut(&mut self, class: usize) -> &mut [f32] {
        self.values[(class - self.first_stored) * self.n_strips..][..self.n_strips].as_flattened_mut()
    }

    /// Gives these rows the log-priors of training classes of these sizes.
    pub fn set_priors(&mut self, rows: Range<usize>, class_counts: &[usize]) {
        let unit = if self.first_stored == 1 { class_counts[0] } else { 1 };
        for (class, &count) in class_counts.iter().enumerate().skip(self.first_stored) {
            self.class_mut(class)[rows.clone()].fill(libm::log(count as f64 / unit as f64) as f32);
        }
    }

    /// Gives the rows from `first` on the log-densities of `values`, less those of the likeliest class (of
    /// two, the first): single precision is then spent only on what tells the classes apart.
    pub fn set_evidence(&mut self, first: usize, values: &[f32], classes: &[Option<Gaussian>]) {
        vectorized!(_ => {
            for (start, values) in (first..).step_by(BATCH).zip(values.chunks(BATCH)) {
                let mut baseline = [f64::NEG_INFINITY; BATCH];
                for gaussian in classes[..classes.len() - self.first_stored].iter().flatten() {
                    for (best, &value) in baseline.iter_mut().zip(values) {
                        *best = best.max(gaussian.log_density(value));
                    }
                }
                for (class, gaussian) in classes.iter().enumerate().skip(self.first_stored) {
                    let scores = &mut self.class_mut(class)[start..][..values.len()];
                    let Some(gaussian) = gaussian else {
                        scores.fill(0.0);
                        continue;
                    };
                    for ((score, &value), best) in scores.iter_mut().zip(values).zip(&baseline) {
                        *score = (gaussian.log_density(value) - best).clamp(-STRONGEST, STRONGEST) as f32;
                    }
                }
            }
        });
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.values.copy_from_slice(&other.values);
    }

    /// Adds each of `terms` in turn, in one pass.
    #[inline(always)]
    pub fn add<const N: usize>(&mut self, terms: [&Self; N]) {
        let totals = &mut *self.values;
        vectorized!(simd => {
            let mut slices: [&[Lanes]; N] = [&[]; N];
            for (slice, term) in slices.iter_mut().zip(terms) {
                *slice = &term.values[..totals.len()];
            }
            for (index, total) in totals.iter_mut().enumerate() {
                let mut sum = f32x16::load_array_ref(simd, total);
                for slice in slices {
                    sum += f32x16::load_array_ref(simd, &slice[index]);
                }
                sum.store_array(total);
            }
        });
    }

    /// Writes each row's best class and, if asked, its posterior.
    pub fn decide(&self, out: OutOfFold<'_>) {
        vectorized!(simd => {
            let (whole, rest) = out.labels.as_chunks_mut::<LANES>();
            for (strip, labels) in whole.iter_mut().enumerate() {
                *labels = self.best(simd, strip).0;
            }
            if !rest.is_empty() {
                rest.copy_from_slice(&self.best(simd, whole.len()).0[..rest.len()]);
            }
            if let Some(probabilities) = out.probabilities {
                for (strip, rows) in probabilities.chunks_mut(LANES * self.n_classes).enumerate() {
                    self.posteriors(simd, strip, rows);
                }
            }
        });
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, class: usize, strip: usize) -> f32x16<S> {
        match class.checked_sub(self.first_stored) {
            Some(stored) => f32x16::load_array_ref(simd, &self.values[stored * self.n_strips + strip]),
            None => f32x16::splat(simd, 0.0),
        }
    }

    /// The best class of each row in a strip, and its score.
    #[inline(always)]
    fn best<S: Simd>(&self, simd: S, strip: usize) -> ([usize; LANES], f32x16<S>) {
        let (mut winner, mut best) = (u32x16::splat(simd, 0), self.load(simd, 0, strip));
        for class in 1..self.n_classes {
            let score = self.load(simd, class, strip);
            winner = score.simd_gt(best).select(u32x16::splat(simd, class as u32), winner);
            best = best.max(score);
        }
        let mut labels = [0; LANES];
        for (label, &class) in labels.iter_mut().zip(winner.as_slice()) {
            *label = class as usize;
        }
        (labels, best)
    }

    #[inline(always)]
    fn posteriors<S: Simd>(&self, simd: S, strip: usize, rows: &mut [f32]) {
        let (best, zero) = (self.best(simd, strip).1, f32x16::splat(simd, 0.0));
        let (one, mut total) = (zero + 1.0, zero);
        for class in 0..self.n_classes {
            let score = self.load(simd, class, strip);
            // A class without training rows is infinitely far behind.
            let odds = (score - best).simd_gt(f32::NEG_INFINITY).select(math::exp(score - best), zero);
            let odds = score.simd_eq(best).select(one, odds);
            total += odds;
            for (row, &odds) in rows.chunks_exact_mut(self.n_classes).zip(odds.as_slice()) {
                row[class] = odds;
            }
        }
        for (row, total) in rows.chunks_exact_mut(self.n_classes).zip(total.as_slice()) {
            for odds in row {
                *odds /= total;
            }
        }
    }
}
