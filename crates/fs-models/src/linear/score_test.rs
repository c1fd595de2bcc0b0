//! Rao's score test of each feature: what it would add to a model of the covariates alone.
//!
//! One fit serves every feature. A column's statistic is its squared product with that fit's residuals, over
//! the curvature along the part of the column that the covariates do not explain.

use fs_core::numeric::add_scaled;
use fs_core::simd::*;
use fs_core::{Aligned, OutcomeKind, vectorized};
use fs_data::Samples;
use rayon::prelude::*;

use super::algebra::{Vectors, WIDTH, dot};
use super::centred::Centred;
use super::gram::Columns;
use super::partial_likelihood::{Hazards, PartialLikelihood};
use super::single_score::OutcomeLoss;
use super::squared_error::SquaredError;
use crate::FitError;

/// A column with less than this share of its curvature left only repeats earlier ones.
const EXPLAINED: f64 = 1e-9;
/// The fewest values that are worth handing to another thread.
const VALUES_PER_TASK: usize = 1 << 16;

/// What one feature adds to the covariates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScoreTest {
    /// For survival, the score statistic; for numbers, the F statistic times its first degrees of freedom.
    /// Either is about chi-squared if the feature adds nothing.
    pub statistic: f64,
    /// The feature's columns that neither the covariates nor its other columns determine.
    pub degrees_of_freedom: usize,
}

/// The test of each feature, against survival or numbers. Covariates themselves get 0.
pub fn score_tests(samples: &Samples) -> Result<Vec<ScoreTest>, FitError> {
    if samples.outcome().kind() == OutcomeKind::Survival {
        return Ok(NullModel::<PartialLikelihood>::new(samples)?.tests());
    }
    let null = NullModel::<SquaredError>::new(samples)?;
    let (total, spare) =
        (dot(&null.residuals, &null.residuals), samples.n_rows().saturating_sub(1 + null.basis.len()));
    let as_f = |test: ScoreTest| {
        let left = (total - test.statistic).max(f64::EPSILON * total).max(f64::MIN_POSITIVE);
        ScoreTest {
            statistic: test.statistic / left * spare.saturating_sub(test.degrees_of_freedom).max(1) as f64,
            ..test
        }
    };
    Ok(null.tests().into_iter().map(as_f).collect())
}

/// What a model of the covariates alone leaves unexplained in each row: of its number, or of its count of
/// events, which is the martingale residual.
pub fn residuals(samples: &Samples) -> Result<Vec<f64>, FitError> {
    let gradient = match samples.outcome().kind() {
        OutcomeKind::Survival => NullModel::<PartialLikelihood>::new(samples)?.residuals,
        _ => NullModel::<SquaredError>::new(samples)?.residuals,
    };
    Ok(gradient.into_iter().map(|slope| -slope).collect())
}

/// A loss that can tell its curvature along eight vectors at once, one in each lane of `rows`.
trait Curved: OutcomeLoss {
    fn curvatures_along<S: Simd>(&self, simd: S, state: &Self::State, rows: &[[f64; WIDTH]]) -> f64x8<S>;
}

impl Curved for PartialLikelihood {
    #[inline(always)]
    fn curvatures_along<S: Simd>(&self, simd: S, state: &Hazards, rows: &[[f64; WIDTH]]) -> f64x8<S> {
        self.curvature_along(simd, state, rows)
    }
}

impl Curved for SquaredError {
    #[inline(always)]
    fn curvatures_along<S: Simd>(&self, simd: S, _: &Vectors, rows: &[[f64; WIDTH]]) -> f64x8<S> {
        let mut total = f64x8::splat(simd, 0.0);
        for row in rows {
            let values = f64x8::load_array_ref(simd, row);
            total = values.mul_add(values, total);
        }
        total
    }
}

/// A vector of unit curvature, and its product with the Hessian.
struct Direction {
    vector: Vec<f64>,
    product: Vec<f64>,
}

/// The fit of the covariates alone.
struct NullModel<'a, L: Curved> {
    samples: &'a Samples,
    columns: Centred<'a>,
    loss: L,
    state: L::State,
    residuals: Vec<f64>,
    /// The covariates, made orthogonal under the Hessian.
    basis: Vec<Direction>,
}

impl<'a, L: Curved> NullModel<'a, L> {
    fn new(samples: &'a Samples) -> Result<Self, FitError> {
        let (loss, matrix, n_free) =
            (L::require(samples.outcome())?, samples.matrix(), samples.n_covariate_columns());
        let covariates = matrix.select(&Vec::from_iter(0..samples.n_rows()), &Vec::from_iter(0..n_free));
        let scores = loss.fit(&covariates, n_free, None)?.predict(&covariates);
        let (_, state) = loss.evaluate(&Vectors::one(scores.iter().map(|score| score - loss.at_mean(0.0))));
        let residuals = loss.gradient(&state).get(0).to_vec();
        let columns = Centred::new(matrix, 0..matrix.n_columns());
        let mut null = Self { samples, columns, loss, state, residuals, basis: Vec::new() };
        null.basis = null.new_directions(0..n_free);
        Ok(null)
    }

    fn tests(&self) -> Vec<ScoreTest> {
        let (n_rows, n_columns) = self.columns.shape();
        let blocks = (0..n_columns.div_ceil(WIDTH))
            .into_par_iter()
            .with_min_len(VALUES_PER_TASK / (WIDTH * n_rows.max(1)));
        let test_block = |rows: &mut Aligned<[f64; WIDTH]>, block: usize| vectorized!(simd => self.test_block(simd, block * WIDTH, rows));
        let by_column =
            blocks.map_init(|| Aligned::zeroed(n_rows), test_block).collect::<Vec<_>>().into_flattened();
        let test = |feature: usize| match self.samples.columns_of(feature) {
            columns if columns.len() == 1 => by_column[columns.start],
            columns => {
                let directions = self.new_directions(columns);
                let statistic = directions.iter().map(|new| dot(&new.vector, &self.residuals).powi(2)).sum();
                ScoreTest { statistic, degrees_of_freedom: directions.len() }
            }
        };
        (0..self.samples.n_features()).map(test).collect()
    }

    /// Tests eight columns from `first` on; past the end, the last one stands in.
    #[inline(always)]
    fn test_block<S: Simd>(&self, simd: S, first: usize, rows: &mut [[f64; WIDTH]]) -> [ScoreTest; WIDTH] {
        for lane in 0..WIDTH {
            let column = (first + lane).min(self.columns.means.len() - 1);
            let (values, mean) = (self.samples.matrix().column(column), self.columns.means[column]);
            rows.iter_mut().zip(values).for_each(|(row, &value)| row[lane] = f64::from(value) - mean);
        }
        let (score, whole) =
            (weighted_sum(simd, rows, &self.residuals), self.loss.curvatures_along(simd, &self.state, rows));
        let mut left = whole;
        for direction in &self.basis {
            let overlap = weighted_sum(simd, rows, &direction.product);
            left -= overlap * overlap;
        }
        std::array::from_fn(|lane| match left[lane] > EXPLAINED * whole[lane].abs() {
            true => ScoreTest { statistic: score[lane] * score[lane] / left[lane], degrees_of_freedom: 1 },
            false => ScoreTest::default(),
        })
    }

    /// What `columns` add to the basis, by Gram-Schmidt.
    fn new_directions(&self, columns: std::ops::Range<usize>) -> Vec<Direction> {
        let mut found: Vec<Direction> = Vec::new();
        for column in columns {
            let mut vector = vec![0.0; self.residuals.len()];
            self.columns.read(column, 0..vector.len(), &mut vector);
            let mut product =
                self.loss.hessian_times(&self.state, Vectors::one(vector.iter().copied())).get(0).to_vec();
            let whole = dot(&vector, &product);
            for earlier in self.basis.iter().chain(&found) {
                let overlap = dot(&vector, &earlier.product);
                add_scaled(&mut vector, -overlap, &earlier.vector);
                add_scaled(&mut product, -overlap, &earlier.product);
            }
            let left = dot(&vector, &product);
            if left > EXPLAINED * whole.abs() {
                vector.iter_mut().chain(&mut product).for_each(|value| *value /= left.sqrt());
                found.push(Direction { vector, product });
            }
        }
        found
    }
}

#[inline(always)]
fn weighted_sum<S: Simd>(simd: S, rows: &[[f64; WIDTH]], weights: &[f64]) -> f64x8<S> {
    let mut sum = f64x8::splat(simd, 0.0);
    for (row, &weight) in rows.iter().zip(weights) {
        sum = f64x8::load_array_ref(simd, row).mul_add(weight, sum);
    }
    sum
}
