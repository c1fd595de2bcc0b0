//! Ridge regression on every gene, of which only the predictions for left-out patients are wanted.
//!
//! Its fitted values would repeat the noise in each patient's own outcome, and genes would be chosen to follow
//! that noise. The left-out predictions have a closed form. With `G` the inverse of the rows' Gram matrix plus
//! the penalty, those of a patient's rows `B` are `y_B - (G_BB)⁻¹ (G y)_B`.

use std::collections::BTreeMap;

use fs_core::numeric::add_scaled;
use fs_data::Matrix;
use rayon::prelude::*;

use crate::auto::algebra::{AT_ONCE, combine_each, dot, padded};

/// Relative to the mean diagonal of the Gram matrix: the belief that genes explain as much as they leave.
const PENALTY: f32 = 1.0;
/// Columns that stay in the cache while every row is multiplied with them.
const COLUMNS_PER_BATCH: usize = 256;

type Square = Vec<Vec<f32>>;

pub struct DenseModel {
    inverse: Square,
}

impl DenseModel {
    /// The weights of columns have prior variances in proportion to `priors`.
    pub fn new(matrix: &Matrix, priors: &[f32]) -> Self {
        let mut gram = upper_gram(matrix, priors);
        let n_rows = gram.len();
        let mean_diagonal = (0..n_rows).map(|row| gram[row][row]).sum::<f32>() / n_rows as f32;
        for (row, column) in (0..n_rows).flat_map(|row| (0..=row).map(move |column| (row, column))) {
            let entry = gram[column][row] / mean_diagonal.max(f32::MIN_POSITIVE)
                + if row == column { PENALTY } else { 0.0 };
            (gram[row][column], gram[column][row]) = (entry, entry);
        }
        (0..n_rows).for_each(|row| exchange(&mut gram, row));
        Self { inverse: gram }
    }

    /// For each of `rows`, what the other patients among them predict of its target. The `held_out` are all the
    /// other rows; their `targets` must be 0, and they get 0.
    pub fn left_out(
        &self,
        targets: &[f32],
        rows: &[usize],
        held_out: &[usize],
        patients: Option<&[usize]>,
    ) -> Vec<f32> {
        let mut inverse = self.inverse.clone();
        held_out.iter().for_each(|&row| exchange(&mut inverse, row));
        let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &row in rows {
            members.entry(patients.map_or(row, |patients| patients[row])).or_default().push(row);
        }
        let mut predictions = vec![0.0; targets.len()];
        for own in members.values() {
            let duals = padded(own.iter().map(|&row| dot(&inverse[row], targets)));
            let mut block = Vec::from_iter(own.iter().map(|&a| padded(own.iter().map(|&b| inverse[a][b]))));
            (0..own.len()).for_each(|row| exchange(&mut block, row));
            own.iter()
                .zip(&block)
                .for_each(|(&row, block)| predictions[row] = targets[row] - dot(block, &duals));
        }
        predictions
    }
}

/// For each row, its weighted products with itself and the later rows.
fn upper_gram(matrix: &Matrix, priors: &[f32]) -> Square {
    let (rows, columns) = (Vec::from_iter(0..matrix.n_rows()), Vec::from_iter(0..matrix.n_columns()));
    let mut gram = vec![vec![0.0; matrix.stride()]; rows.len()];
    for (columns, priors) in columns.chunks(COLUMNS_PER_BATCH).zip(priors.chunks(COLUMNS_PER_BATCH)) {
        let mut batch = Matrix::zeros(rows.len(), columns.len());
        batch.columns_mut().zip(columns).for_each(|(to, &column)| to.copy_from_slice(matrix.column(column)));
        let weighted = |&row: &usize| {
            let values = batch.padded()[row..].iter().step_by(batch.stride());
            Vec::from_iter(values.zip(priors).map(|(value, prior)| value * prior))
        };
        gram.par_chunks_mut(AT_ONCE).zip(rows.par_chunks(AT_ONCE)).for_each(|(sums, rows)| {
            let products = combine_each(&batch, &Vec::from_iter(rows.iter().map(weighted)), rows[0]);
            sums.iter_mut().zip(products).for_each(|(sums, products)| add_scaled(sums, 1.0, &products));
        });
    }
    gram
}

/// One step of Gauss-Jordan inversion in place. Steps on some rows leave the inverse of their block in that
/// block, and a second step on a row undoes the first.
fn exchange(square: &mut Square, pivot: usize) {
    let mut pivot_row = std::mem::take(&mut square[pivot]);
    let reciprocal = std::mem::replace(&mut pivot_row[pivot], 1.0).recip();
    pivot_row.iter_mut().for_each(|entry| *entry *= reciprocal);
    for row in square.iter_mut().filter(|row| !row.is_empty()) {
        let factor = std::mem::take(&mut row[pivot]);
        add_scaled(row, -factor, &pivot_row);
    }
    square[pivot] = pivot_row;
}

#[cfg(test)]
mod tests {
    use fs_data::{Outcome, Samples};
    use fs_models::{Regression, Ridge};
    use ndarray::Array2;

    use super::*;

    #[test]
    fn left_out_predictions_are_those_of_refitting_without_the_patient() {
        // Each row has a mirror image, so that every set of whole patients is centred, as `Ridge` would make it.
        let sign = |row: usize| if row.is_multiple_of(2) { 1.0 } else { -1.0 };
        let value =
            |(row, column): (usize, usize)| sign(row) * libm::sin((row / 2 * 300 + column).pow(2) as f64);
        let values = Array2::from_shape_fn((20, 300), value);
        let (matrix, patients) =
            (Matrix::from_array(values.view()), Vec::from_iter((0..20).map(|row| row / 2)));
        let numbers = Vec::from_iter((0..20).map(|row| if row < 16 { values[[row, 0]] } else { 0.0 }));
        let (rows, targets) = (Vec::from_iter(0..16), padded(numbers.iter().map(|&number| number as f32)));
        let ours = DenseModel::new(&matrix, &[1.0; 300]).left_out(
            &targets,
            &rows,
            &[16, 17, 18, 19],
            Some(&patients),
        );

        let ridge = Ridge { penalty: Some(values.pow2().sum() / 20.0) };
        let samples = Samples::with_outcome(matrix.clone(), Outcome::Numbers(numbers));
        for row in rows {
            let others = Vec::from_iter((0..16).filter(|other| other / 2 != row / 2));
            let refitted = ridge.fit(&samples.select(&others, &Vec::from_iter(0..300))).unwrap();
            approx::assert_abs_diff_eq!(f64::from(ours[row]), refitted.predict(&matrix)[row], epsilon = 1e-5);
        }
    }
}
