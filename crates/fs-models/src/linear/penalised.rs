//! A ridge fit of any loss, on a table of any shape.
//!
//! The optimal weights of the penalised columns lie in the span of the rows, so a wide table is solved in a
//! basis of that span. If `XXᵀ = LLᵀ`, weights `v` on the columns of `L` have the scores and the length of
//! `XᵀL⁻ᵀv` on `X`.

use fs_data::Matrix;

use super::algebra::{Vectors, dot};
use super::centred::Centred;
use super::cholesky::Cholesky;
use super::gram::Columns;
use super::in_place::InPlace;
use super::loss::Loss;
use super::problem::Problem;
use super::sparse::Sparse;
use super::{newton, quasi_newton};

/// What an unpenalised column bears after all, as a multiple of its variance. It is too little to move an
/// estimate, but keeps one finite when columns repeat each other or separate the outcomes perfectly.
const VANISHING_PENALTY: f64 = 1e-4;
/// Centred rows are linearly dependent; this lifts their Gram matrix clear of rounding error.
const JITTER: f64 = 1e-13;

/// From this many rows and columns alike, Newton's matrices cost more than they save.
const LARGE_SIDE: usize = 500;

/// Scores of the form `intercept + weights · (x - means)`, with one intercept and one vector for each score.
pub(super) struct Fit {
    pub means: Vec<f64>,
    /// Each may be longer than `means`.
    pub weights: Vectors,
    pub intercepts: Vec<f64>,
}

/// Minimises `loss + ½ penalty |W|²`, where the first `n_free` columns are spared the penalty. If none is
/// given, the penalty is the summed variance of the other columns. `None` if it does not converge.
pub(super) fn fit(matrix: &Matrix, n_free: usize, penalty: Option<f64>, loss: &impl Loss) -> Option<Fit> {
    let (n_rows, n_columns) = (matrix.n_rows(), matrix.n_columns());
    let n_free = if penalty == Some(0.0) { n_columns } else { n_free };
    let (free, bound) = (Centred::new(matrix, 0..n_free), Centred::new(matrix, n_free..n_columns));
    let penalty = penalty.unwrap_or_else(|| positive(bound.variances().iter().sum()));
    let mut penalties = vanishing_penalties(&free);
    let means = [&free.means[..], &bound.means].concat();
    // Columns with no penalty may be nearly dependent, which only Newton's method copes with. It also takes over
    // wherever the quicker method fails.
    if n_free < n_columns {
        let penalties = &[penalties.clone(), vec![penalty; n_columns - n_free]].concat();
        let weights = match Sparse::new(matrix, &means) {
            Some(design) => quasi_newton::minimise(&Problem { design: &design, loss, penalties }),
            None if n_rows.min(n_columns - n_free) < LARGE_SIDE => None,
            None => quasi_newton::minimise(&Problem {
                design: &InPlace { matrix, means: &means },
                loss,
                penalties,
            }),
        };
        if let Some(weights) = weights {
            let intercepts = weights.iter().map(|weights| weights[n_columns]).collect();
            return Some(Fit { means, weights, intercepts });
        }
    }
    penalties.resize(n_free + (n_columns - n_free).min(n_rows), penalty);

    let mut design = Vectors::zeros(penalties.len() + 1, n_rows);
    free.copy_to(design.iter_mut());
    let basis = (n_columns - n_free > n_rows).then(|| row_basis(&bound));
    match &basis {
        Some(basis) => basis.copy_to(design.iter_mut().skip(n_free)),
        None => bound.copy_to(design.iter_mut().skip(n_free)),
    }
    design.get_mut(penalties.len()).fill(1.0);
    let mut solved = newton::minimise(&Problem { design: &design, loss, penalties: &penalties })?;

    let intercepts = solved.iter().map(|solved| solved[penalties.len()]).collect();
    let mut weights = Vectors::zeros(solved.count(), n_columns);
    let n_direct = if basis.is_some() { n_free } else { n_columns };
    weights
        .iter_mut()
        .zip(solved.iter())
        .for_each(|(to, from)| to[..n_direct].copy_from_slice(&from[..n_direct]));
    if let Some(basis) = basis {
        basis.solve_transposed(solved.iter_mut().map(|solved| &mut solved[n_free..][..n_rows]));
        bound.each(|column, values| {
            for (weights, duals) in weights.iter_mut().zip(solved.iter()) {
                weights[n_free + column] = dot(values, &duals[n_free..]);
            }
        });
    }
    Some(Fit { means, weights, intercepts })
}

pub(super) fn vanishing_penalties(columns: &Centred<'_>) -> Vec<f64> {
    columns.variances().into_iter().map(|variance| VANISHING_PENALTY * positive(variance)).collect()
}

/// A constant column has no weight under any penalty, as long as there is one.
fn positive(variance: f64) -> f64 {
    if variance > 0.0 { variance } else { 1.0 }
}

fn row_basis(columns: &Centred<'_>) -> Cholesky {
    let gram = columns.row_gram();
    let largest = gram.iter().enumerate().map(|(index, row)| row[index]).fold(1e-100, f64::max);
    Cholesky::new(gram, |_| JITTER * largest)
}

impl Columns for Cholesky {
    fn shape(&self) -> (usize, usize) {
        (self.rows().count(), self.rows().count())
    }

    fn read(&self, column: usize, rows: std::ops::Range<usize>, out: &mut [f64]) {
        out.iter_mut().zip(rows).for_each(|(out, row)| *out = self.rows().get(row)[column]);
    }
}
