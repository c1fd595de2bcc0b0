//! Multinomial logistic regression with a ridge penalty.
//!
//! It minimises `c Σ weight · cross-entropy + ½ |W|²`, with free intercepts, as scikit-learn does. The
//! optimal weights lie in the span of the rows, so wide data is solved in a basis of that span.

use std::ops::Range;

use fs_core::{Entry, Seed, Settings};
use fs_data::Samples;

use super::Linear;
use super::algebra::{Vectors, dot};
use super::centred::Centred;
use super::cholesky::Cholesky;
use super::gram::Columns;
use super::newton::minimise;
use crate::present::Present;
use crate::weights::Weights;
use crate::{Abilities, Classifier, FitError, Model};

pub(crate) const ENTRY: Entry<dyn Model> = Entry {
    name: "logistic",
    summary: "Multinomial logistic regression with a ridge penalty",
    citation: "le Cessie and van Houwelingen (1992), Applied Statistics 41(1), 191-201",
    reconstruction: false,
    params: Logistic::PARAMS,
    build: |params| Ok(Box::new(Logistic::from_params(params)?)),
};

fs_core::settings! {
    /// Multinomial logistic regression with a ridge penalty.
    pub struct Logistic {
        /// inverse strength of the penalty
        c: f64 = 1 => 1e-9..=1e9,
        /// `balanced` makes every class count the same; or `none`
        weights: Weights = "none" => Weights::NAMES,
    }
}

impl Model for Logistic {
    fn abilities(&self) -> Abilities {
        self.weights.abilities()
    }

    fn fit(&self, train: &Samples, _: Seed) -> Result<Box<dyn Classifier>, FitError> {
        self.check()?;
        let present = Present::new(train, self.weights);
        let centred = Centred::new(train.matrix());
        // Two classes are by convention one vector `w`. Ours are `±w / 2`, with half its squared length.
        let penalty = if present.classes.len() == 2 { 2.0 } else { 1.0 } / self.c;
        let (n_rows, n_columns) = centred.shape();
        let solved = if n_columns <= n_rows {
            minimise(&centred, &present, penalty)
        } else {
            minimise_in_row_space(&centred, &present, penalty)
        };
        let model = "logistic regression";
        let (weights, intercepts) =
            solved.ok_or(FitError::NotConverged { model, rows: n_rows, columns: n_columns, c: self.c })?;
        Linear::fitted(&present, &centred.means, &weights, &intercepts)
    }

    fn load(&self, saved: &serde_json::Value) -> Result<Box<dyn Classifier>, serde_json::Error> {
        Linear::load(saved)
    }
}

/// If `XXᵀ = LLᵀ`, weights `v` on the columns of `L` have the scores and the length of `XᵀL⁻ᵀv` on `X`.
fn minimise_in_row_space(
    centred: &Centred<'_>,
    present: &Present,
    penalty: f64,
) -> Option<(Vectors, Vec<f64>)> {
    /// Centred rows are linearly dependent; this lifts their Gram matrix clear of rounding error.
    const JITTER: f64 = 1e-13;
    let gram = centred.row_gram();
    let largest = gram.iter().enumerate().map(|(index, row)| row[index]).fold(1e-100, f64::max);
    let basis = Cholesky::new(gram, |_| JITTER * largest);
    let (mut duals, intercepts) = minimise(&basis, present, penalty)?;
    basis.solve_transposed(duals.iter_mut());
    let mut weights = Vectors::zeros(duals.count(), centred.means.len());
    centred.each(|column, values| {
        weights.iter_mut().zip(duals.iter()).for_each(|(weights, dual)| weights[column] = dot(values, dual));
    });
    Some((weights, intercepts))
}

impl Columns for Cholesky {
    fn shape(&self) -> (usize, usize) {
        (self.rows().count(), self.rows().count())
    }

    fn read(&self, column: usize, rows: Range<usize>, out: &mut [f64]) {
        out.iter_mut().zip(rows).for_each(|(out, row)| *out = self.rows().get(row)[column]);
    }
}
