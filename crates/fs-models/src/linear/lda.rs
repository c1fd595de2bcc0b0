//! Linear discriminant analysis, with the pooled covariance `S` shrunk to `(1 - s) S + s diag(S)`.
//!
//! With `Z` the residuals from the class means, scaled to unit variance, that matrix is `(1 - s) ZᵀZ + s I`.
//! Wide data inverts it through the rows' Gram matrix `ZZᵀ`, by the Woodbury identity.

use std::ops::Range;

use fs_core::numeric::add_scaled;
use fs_core::{Entry, Seed, Settings};
use fs_data::{Matrix, Samples};

use super::Linear;
use super::algebra::{Vectors, dot};
use super::cholesky::Cholesky;
use super::gram::Columns;
use crate::model::require_classes;
use crate::present::Present;
use crate::weights::Weights;
use crate::{Abilities, Classifier, FitError, Model};

pub(crate) const ENTRY: Entry<dyn Model> = Entry {
    name: "lda",
    summary: "Linear discriminant analysis, with the covariance shrunk towards its diagonal",
    citation: "Fisher (1936), Annals of Eugenics 7(2), 179-188",
    reconstruction: false,
    params: Lda::PARAMS,
    build: |params| Ok(Box::new(Lda::from_params(params)?)),
};

/// Keeps the covariance invertible when columns repeat or outnumber the rows.
const LEAST_SHRINKAGE: f64 = 1e-9;
/// The least variance within classes, as a share of that between them, so that a perfect separator gets a
/// large but finite weight.
const VARIANCE_FLOOR: f64 = 1e-9;

fs_core::settings! {
    /// Linear discriminant analysis.
    pub struct Lda {
        /// from 0, the full covariance, to 1, its diagonal alone
        shrinkage: f64 = 0.5 => 0.0..=1.0,
        /// `balanced` makes every class count the same; or `none`
        weights: Weights = "none" => Weights::NAMES,
    }
}

impl Model for Lda {
    fn abilities(&self) -> Abilities {
        self.weights.abilities()
    }

    fn fit(&self, train: &Samples, _: Seed) -> Result<Box<dyn Classifier>, FitError> {
        require_classes(train)?;
        self.check()?;
        let present = Present::new(train, self.weights);
        let residuals = Residuals::new(train.matrix(), &present);
        let offsets = residuals.class_offsets();
        let mut weights = offsets.clone();
        self.solve(&residuals, &mut weights);
        let intercept = |class: usize| {
            libm::log(present.prior(class)) - 0.5 * dot(weights.get(class), offsets.get(class))
        };
        let intercepts: Vec<f64> = (0..weights.count()).map(intercept).collect();
        for weights in weights.iter_mut() {
            weights.iter_mut().zip(&residuals.scales).for_each(|(weight, scale)| *weight *= scale);
        }
        Linear::fitted(&present, &residuals.centre, &weights, &intercepts)
    }

    fn load(&self, saved: &serde_json::Value) -> Result<Box<dyn Classifier>, serde_json::Error> {
        Linear::load(saved)
    }
}

impl Lda {
    /// Multiplies each of `vectors` by the inverse of the shrunk correlation matrix.
    fn solve(&self, residuals: &Residuals<'_>, vectors: &mut Vectors) {
        let shrinkage = self.shrinkage.max(LEAST_SHRINKAGE);
        if shrinkage == 1.0 {
            return;
        }
        let (n_rows, n_columns) = residuals.shape();
        let ridge = shrinkage / (1.0 - shrinkage);
        let divisor = if n_columns <= n_rows {
            let factor = Cholesky::new(residuals.column_gram(), |_| ridge);
            factor.solve(vectors.iter_mut());
            1.0 - shrinkage
        } else {
            subtract_row_space_part(residuals, ridge, vectors);
            shrinkage
        };
        vectors.flat_mut().iter_mut().for_each(|value| *value /= divisor);
    }
}

/// `v -= Zᵀ (ZZᵀ + ridge I)⁻¹ Z v` for each of `vectors`.
fn subtract_row_space_part(residuals: &Residuals<'_>, ridge: f64, vectors: &mut Vectors) {
    let mut duals = Vectors::zeros(vectors.count(), residuals.shape().0);
    residuals.each(|column, values| {
        duals
            .iter_mut()
            .zip(vectors.iter())
            .for_each(|(dual, vector)| add_scaled(dual, vector[column], values));
    });
    let factor = Cholesky::new(residuals.row_gram(), |_| ridge);
    factor.solve(duals.iter_mut());
    residuals.each(|column, values| {
        vectors.iter_mut().zip(duals.iter()).for_each(|(vector, dual)| vector[column] -= dot(dual, values));
    });
}

/// Each value less its class's mean, weighted and scaled so that the squares of a column add up to 1.
struct Residuals<'a> {
    matrix: &'a Matrix,
    present: &'a Present,
    /// The root of each row's share of the total weight.
    root_shares: Vec<f64>,
    /// For each column in turn, the mean of each class.
    means: Vec<f64>,
    /// Each column's weighted mean.
    centre: Vec<f64>,
    /// One over each column's pooled standard deviation, or zero if it is constant.
    scales: Vec<f64>,
}

impl<'a> Residuals<'a> {
    fn new(matrix: &'a Matrix, present: &'a Present) -> Self {
        let (n_rows, n_columns) = (matrix.n_rows(), matrix.n_columns());
        let roots: Vec<f64> = present.weights.iter().map(|weight| (weight / n_rows as f64).sqrt()).collect();
        let priors: Vec<f64> = (0..roots.len()).map(|class| present.prior(class)).collect();
        let mut residuals = Self {
            matrix,
            present,
            root_shares: present.labels.iter().map(|&label| roots[label]).collect(),
            means: class_means(matrix, present),
            centre: vec![0.0; n_columns],
            scales: vec![1.0; n_columns],
        };
        let mut values = vec![0.0; n_rows];
        for column in 0..n_columns {
            residuals.read(column, 0..n_rows, &mut values);
            let means = residuals.means_of(column);
            let classes = || means.iter().zip(&priors);
            // Summing differences makes the centre of a constant column exact.
            let centre = classes().fold(0.0, |sum, (mean, prior)| sum + prior * (mean - means[0]))
                + means.first().unwrap_or(&0.0);
            let between: f64 = classes().map(|(mean, prior)| prior * (mean - centre).powi(2)).sum();
            let variance = dot(&values, &values).max(VARIANCE_FLOOR * between);
            residuals.centre[column] = centre;
            residuals.scales[column] = if variance > 0.0 { variance.sqrt().recip() } else { 0.0 };
        }
        residuals
    }

    fn means_of(&self, column: usize) -> &[f64] {
        let n_classes = self.present.classes.len();
        &self.means[column * n_classes..][..n_classes]
    }

    /// Each class's mean less the centre, in standard deviations.
    fn class_offsets(&self) -> Vectors {
        let mut offsets = Vectors::zeros(self.present.classes.len(), self.centre.len());
        for (class, offsets) in offsets.iter_mut().enumerate() {
            for (column, offset) in offsets.iter_mut().enumerate() {
                *offset = (self.means_of(column)[class] - self.centre[column]) * self.scales[column];
            }
        }
        offsets
    }
}

impl Columns for Residuals<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.matrix.n_rows(), self.matrix.n_columns())
    }

    fn read(&self, column: usize, rows: Range<usize>, out: &mut [f64]) {
        let (means, scale) = (self.means_of(column), self.scales[column]);
        let values = self.matrix.column(column)[rows.clone()].iter().zip(&self.present.labels[rows.clone()]);
        for ((out, (&value, &label)), root_share) in out.iter_mut().zip(values).zip(&self.root_shares[rows]) {
            *out = (f64::from(value) - means[label]) * root_share * scale;
        }
    }
}

fn class_means(matrix: &Matrix, present: &Present) -> Vec<f64> {
    let mut members: Vec<Vec<usize>> =
        present.counts.iter().map(|&count| Vec::with_capacity(count)).collect();
    present.labels.iter().enumerate().for_each(|(row, &label)| members[label].push(row));
    let mut means = Vec::with_capacity(matrix.n_columns() * members.len());
    for values in (0..matrix.n_columns()).map(|column| matrix.column(column)) {
        let sum = |rows: &[usize]| rows.iter().map(|&row| f64::from(values[row])).sum::<f64>();
        means.extend(members.iter().map(|rows| sum(rows) / rows.len() as f64));
    }
    means
}
