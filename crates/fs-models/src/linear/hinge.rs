//! The linear SVM in the primal, by Mehrotra's interior-point method (Ferris and Munson 2002).
//!
//! A step costs one pass of `rows x columns²`, and a few dozen suffice however the columns are scaled:
//! this is the solver for tall tables, and for those on which the dual one would crawl.

use std::ops::Range;

use fs_core::numeric::add_scaled;
use fs_data::Matrix;
use serde::{Deserialize, Serialize};

use super::algebra::{Vectors, dot};
use super::centred::Centred;
use super::cholesky::Cholesky;
use super::gram::Columns;

const MAX_STEPS: usize = 200;
/// The duality gap at which to stop, as a share of the objective.
const GAP: f64 = 1e-9;
/// How far a step may go towards the nearest bound.
const CAUTION: f64 = 0.99;

/// The decision function `weights · x + bias`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Plane {
    pub weights: Vec<f64>,
    pub bias: f64,
}

impl Plane {
    pub fn decisions(&self, rows: &Matrix) -> Vec<f64> {
        let mut values = vec![self.bias; rows.n_rows()];
        for (column, &weight) in self.weights.iter().enumerate() {
            add_scaled(&mut values, weight, rows.column(column));
        }
        values
    }
}

/// The plane between the first `n_positive` rows and the rest, whose margin errors have these costs.
pub(crate) fn solve(rows: &Matrix, n_positive: usize, costs: [f64; 2]) -> Option<Plane> {
    let centred = Centred::new(rows, 0..rows.n_columns());
    let (n_rows, n_columns) = centred.shape();
    let costs = Vec::from_iter((0..n_rows).map(|row| costs[usize::from(row >= n_positive)]));
    let weights = if n_columns <= n_rows {
        minimise(&signed(&centred, n_positive), &costs)?
    } else {
        // The weights lie in the span of the rows, in which their Cholesky factor gives coordinates.
        let factor = Cholesky::new(centred.row_gram(), |_| 0.0);
        let mut mix = minimise(&signed(&factor, n_positive), &costs)?;
        factor.solve_transposed([&mut mix[..]]);
        let mut weights = vec![0.0; n_columns];
        centred.each(|column, values| weights[column] = dot(values, &mix));
        weights
    };
    let mut plane = Plane { weights, bias: 0.0 };
    plane.bias = best_bias(&plane.decisions(rows), n_positive, &costs);
    plane.bias.is_finite().then_some(plane)
}

/// The bias with the least hinge loss; where a whole interval has it, the middle, as in the dual solver.
fn best_bias(scores: &[f64], n_positive: usize, costs: &[f64]) -> f64 {
    let kink = |row: usize| (if row < n_positive { 1.0 } else { -1.0 } - scores[row], costs[row]);
    let mut kinks = Vec::from_iter((0..scores.len()).map(kink));
    kinks.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut slope = -costs[..n_positive].iter().sum::<f64>();
    for pair in kinks.windows(2) {
        let ((bias, cost), flat) = (pair[0], 1e-6 * pair[0].1);
        slope += cost;
        if slope > -flat {
            return if slope < flat { bias.midpoint(pair[1].0) } else { bias };
        }
    }
    kinks[kinks.len() - 1].0
}

/// These columns and a last one of ones, with the negative class's rows negated.
fn signed(columns: &impl Columns, n_positive: usize) -> Vectors {
    let (n_rows, n_columns) = columns.shape();
    let mut design = Vectors::zeros(n_columns + 1, n_rows);
    for (column, values) in design.iter_mut().enumerate() {
        if column < n_columns {
            columns.read(column, 0..n_rows, values)
        } else {
            values.fill(1.0)
        }
        values[n_positive..].iter_mut().for_each(|value| *value = -*value);
    }
    design
}

/// A design with each row multiplied by a factor.
struct Weighted<'a>(&'a Vectors, &'a [f64]);

impl Columns for Weighted<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.1.len(), self.0.count())
    }

    fn read(&self, column: usize, rows: Range<usize>, out: &mut [f64]) {
        let values = self.0.get(column)[rows.clone()].iter().zip(&self.1[rows]);
        out.iter_mut().zip(values).for_each(|(out, (value, factor))| *out = value * factor);
    }
}

/// A row's variables, all positive, or a change in them. At the optimum `margin + error - surplus = 1`,
/// and both `alpha · surplus` and `spare · error` are zero, `spare` being the cost less `alpha`.
#[derive(Clone, Copy, Default)]
struct Row {
    alpha: f64,
    spare: f64,
    surplus: f64,
    error: f64,
}

impl Row {
    fn gap(self) -> f64 {
        self.alpha * self.surplus + self.spare * self.error
    }

    fn moved(self, change: Self, step: f64) -> Self {
        Self {
            alpha: self.alpha + step * change.alpha,
            spare: self.spare + step * change.spare,
            surplus: self.surplus + step * change.surplus,
            error: self.error + step * change.error,
        }
    }

    /// How much `alpha` yields when the margin grows by one.
    fn give(self) -> f64 {
        self.alpha * self.spare / (self.alpha * self.error + self.spare * self.surplus)
    }

    /// The surplus and error that bring both products to `target`, allowing for a `guess` at the change.
    fn aims(self, target: f64, guess: Self) -> (f64, f64) {
        (
            (target - guess.alpha * guess.surplus) / self.alpha,
            (target - guess.spare * guess.error) / self.spare,
        )
    }

    /// The largest share of any variable that `change` would take away.
    fn strain(self, change: Self) -> f64 {
        let duals = (-change.alpha / self.alpha).max(-change.spare / self.spare);
        duals.max((-change.surplus / self.surplus).max(-change.error / self.error))
    }
}

/// The current point, linearised.
struct Newton<'a> {
    design: &'a Vectors,
    weights: &'a [f64],
    rows: &'a [Row],
    margins: Vec<f64>,
    factor: Cholesky,
}

impl<'a> Newton<'a> {
    fn new(design: &'a Vectors, weights: &'a [f64], rows: &'a [Row]) -> Self {
        let roots = Vec::from_iter(rows.iter().map(|row| row.give().sqrt()));
        let is_penalised = |column| f64::from(column + 1 < design.count());
        let factor = Cholesky::new(Weighted(design, &roots).column_gram(), is_penalised);
        Self { design, weights, rows, margins: margins(design, weights), factor }
    }

    /// The change in the weights, and the longest step along it, towards products of `target`. `changes`
    /// holds a guess at each row's change, and is given the result.
    fn direction(&self, target: f64, changes: &mut [Row]) -> (Vec<f64>, f64) {
        let pull = |((row, guess), margin): ((&Row, &Row), &f64)| {
            let (surplus, error) = row.aims(target, *guess);
            row.alpha + row.give() * (1.0 - margin + surplus - error)
        };
        let pulls = Vec::from_iter(self.rows.iter().zip(&*changes).zip(&self.margins).map(pull));
        let mut shift = Vec::from_iter(self.design.iter().map(|column| dot(column, &pulls)));
        add_scaled(&mut shift, -1.0, &self.weights[..self.weights.len() - 1]);
        self.factor.solve([&mut shift[..]]);

        let mut strain: f64 = 0.0;
        let rows = self.rows.iter().zip(changes).zip(pulls);
        for (((row, change), pull), growth) in rows.zip(margins(self.design, &shift)) {
            let (surplus, error) = row.aims(target, *change);
            let alpha = pull - row.alpha - row.give() * growth;
            *change = Row {
                alpha,
                spare: -alpha,
                surplus: surplus - row.surplus * (1.0 + alpha / row.alpha),
                error: error - row.error * (1.0 - alpha / row.spare),
            };
            strain = strain.max(row.strain(*change));
        }
        (shift, (CAUTION / strain).min(1.0))
    }
}

fn margins(design: &Vectors, weights: &[f64]) -> Vec<f64> {
    let mut margins = vec![0.0; design.get(0).len()];
    design.iter().zip(weights).for_each(|(column, &weight)| add_scaled(&mut margins, weight, column));
    margins
}

/// The optimal weights of all columns but the last, which carries the bias.
fn minimise(design: &Vectors, costs: &[f64]) -> Option<Vec<f64>> {
    let start = |cost: &f64| Row { alpha: 0.5 * cost, spare: 0.5 * cost, surplus: 1.0, error: 2.0 };
    let (mut weights, mut rows) = (vec![0.0; design.count()], Vec::from_iter(costs.iter().map(start)));
    let mut changes = vec![Row::default(); rows.len()];
    for _ in 0..MAX_STEPS {
        let (gap, slopes) = (rows.iter().map(|row| row.gap()).sum::<f64>(), &weights[..design.count() - 1]);
        let loss: f64 = rows.iter().zip(costs).map(|(row, cost)| cost * row.error).sum();
        if !gap.is_finite() || gap <= GAP * (0.5 * dot(slopes, slopes) + loss) {
            return gap.is_finite().then(|| slopes.to_vec());
        }
        let newton = Newton::new(design, &weights, &rows);
        changes.fill(Row::default());
        let (_, step) = newton.direction(0.0, &mut changes);
        let left =
            rows.iter().zip(&changes).map(|(row, &change)| row.moved(change, step).gap()).sum::<f64>() / gap;
        let (shift, step) =
            newton.direction(left * left * left * gap / (2 * rows.len()) as f64, &mut changes);
        add_scaled(&mut weights, step, &shift);
        rows.iter_mut().zip(&changes).for_each(|(row, &change)| *row = row.moved(change, step));
    }
    None
}
