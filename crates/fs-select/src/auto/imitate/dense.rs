//! Ridge regression on every gene, of which only the predictions for left-out patients are wanted.
//!
//! Its fitted values would repeat the noise in each patient's own outcome, and genes would be chosen to follow
//! that noise. The left-out predictions have a closed form. With `G` the inverse of the rows' Gram matrix plus
//! the penalty, those of a patient's rows `B` are `y_B - (G_BB)⁻¹ (G y)_B`.

use fs_core::numeric::{add_scaled, dot};
use fs_core::vectorized;
use fs_data::Matrix;
use rayon::prelude::*;

use crate::auto::algebra::{AT_ONCE, RidgeBasis, combine_each, padded};

/// Relative to the mean diagonal of the Gram matrix: the belief that genes explain as much as they leave.
const PENALTY: f32 = 1.0;
/// The cost grows with the cube of the smaller side, so a table of more rows is modelled by its most trusted columns.
const MAX_ROWS_FOR_ALL_COLUMNS: usize = 1000;
const COLUMNS_OF_A_LARGE_TABLE: usize = 300;
/// For the same reason, a patient with more rows is left out in parts.
const MAX_ROWS_AT_ONCE: usize = 128;
/// Columns that stay in the cache while every row is multiplied with them.
const COLUMNS_PER_BATCH: usize = 256;

type Square = Vec<Vec<f32>>;

/// All that the model needs of the columns.
pub enum Dense {
    Inverse(Square),
    /// Up to a factor, the inverse is the identity less the outer products of these directions.
    Directions(Vec<Vec<f32>>),
}

impl Dense {
    /// The weights of the columns have prior variances in proportion to `priors`.
    pub fn new(matrix: &Matrix, priors: &[f32]) -> Self {
        if matrix.n_columns() > matrix.n_rows() && matrix.n_rows() <= MAX_ROWS_FOR_ALL_COLUMNS {
            Self::Inverse(inverse_by_rows(matrix, priors))
        } else {
            Self::Directions(directions(matrix, priors))
        }
    }

    /// For each of `n_rows` rows, what the other patients predict of its padded target.
    pub fn left_out(&self, targets: &[f32], n_rows: usize, patients: Option<&[usize]>) -> Vec<f32> {
        match self {
            Self::Inverse(inverse) => {
                let duals = Vec::from_iter(inverse.iter().map(|row| dot(row, targets)));
                by_patient(targets, &duals, patients, |a, b| inverse[a][b])
            }
            Self::Directions(directions) => {
                let mut duals = targets.to_vec();
                directions
                    .iter()
                    .for_each(|direction| add_scaled(&mut duals, -dot(direction, targets), direction));
                let hat =
                    |a: usize, b: usize| directions.iter().map(|along| along[a] * along[b]).sum::<f32>();
                by_patient(targets, &duals[..n_rows], patients, |a, b| f32::from(a == b) - hat(a, b))
            }
        }
    }
}

fn by_patient(
    targets: &[f32],
    duals: &[f32],
    patients: Option<&[usize]>,
    inverse: impl Fn(usize, usize) -> f32,
) -> Vec<f32> {
    let Some(patients) = patients else {
        return (0..duals.len()).map(|row| targets[row] - duals[row] / inverse(row, row)).collect();
    };
    let (mut rows, mut predictions) = (Vec::from_iter(0..duals.len()), vec![0.0; duals.len()]);
    rows.sort_by_key(|&row| patients[row]);
    for own in rows.chunk_by(|&a, &b| patients[a] == patients[b]).flat_map(|own| own.chunks(MAX_ROWS_AT_ONCE))
    {
        let duals = padded(own.iter().map(|&row| duals[row]));
        let block = inverted(own.iter().map(|&a| padded(own.iter().map(|&b| inverse(a, b)))).collect());
        own.iter().zip(&block).for_each(|(&row, block)| predictions[row] = targets[row] - dot(block, &duals));
    }
    predictions
}

fn inverse_by_rows(matrix: &Matrix, priors: &[f32]) -> Square {
    let mut gram = upper_gram(matrix, priors);
    let n_rows = gram.len();
    let mean_diagonal = (0..n_rows).map(|row| gram[row][row]).sum::<f32>() / n_rows as f32;
    for (row, column) in (0..n_rows).flat_map(|row| (0..=row).map(move |column| (row, column))) {
        let entry = gram[column][row] / mean_diagonal.max(f32::MIN_POSITIVE)
            + if row == column { PENALTY } else { 0.0 };
        (gram[row][column], gram[column][row]) = (entry, entry);
    }
    inverted(gram)
}

/// The columns, made orthogonal under their penalties.
fn directions(matrix: &Matrix, priors: &[f32]) -> Vec<Vec<f32>> {
    let mut columns = Vec::from_iter((0..matrix.n_columns()).filter(|&column| priors[column] > 0.0));
    if matrix.n_rows() > MAX_ROWS_FOR_ALL_COLUMNS {
        columns.sort_by(|&a, &b| priors[b].total_cmp(&priors[a]));
        columns.truncate(COLUMNS_OF_A_LARGE_TABLE);
    }
    let squares =
        |&column: &usize| priors[column] * dot(matrix.padded_column(column), matrix.padded_column(column));
    let mean_diagonal = (columns.iter().map(squares).sum::<f32>() / matrix.n_rows() as f32).max(f32::EPSILON);
    let mut basis = RidgeBasis::default();
    let direction =
        |column| basis.push(matrix.padded_column(column), PENALTY * mean_diagonal / priors[column]).to_vec();
    columns.into_iter().map(direction).collect()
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

/// Gauss-Jordan inversion of a positive definite matrix.
fn inverted(mut square: Square) -> Square {
    vectorized!(_ => for pivot in 0..square.len() {
        let mut pivot_row = std::mem::take(&mut square[pivot]);
        let reciprocal = std::mem::replace(&mut pivot_row[pivot], 1.0).recip();
        pivot_row.iter_mut().for_each(|entry| *entry *= reciprocal);
        for row in square.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
        square[pivot] = pivot_row;
    });
    square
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
        for width in [300, 6] {
            let value =
                |(row, column): (usize, usize)| sign(row) * libm::sin((row / 2 * 300 + column).pow(2) as f64);
            let values = Array2::from_shape_fn((20, width), value);
            let (matrix, patients) =
                (Matrix::from_array(values.view()), Vec::from_iter((0..20).map(|row| row / 2)));
            let targets = padded(values.column(0).iter().map(|&number| number as f32));
            let ours = Dense::new(&matrix, &vec![1.0; width]).left_out(&targets, 20, Some(&patients));

            let ridge = Ridge { penalty: Some(values.pow2().sum() / 20.0) };
            let samples = Samples::with_outcome(matrix.clone(), Outcome::Numbers(values.column(0).to_vec()));
            for (row, &ours) in ours.iter().enumerate() {
                let others = Vec::from_iter((0..20).filter(|other| other / 2 != row / 2));
                let refitted = ridge.fit(&samples.select(&others, &Vec::from_iter(0..width))).unwrap();
                approx::assert_abs_diff_eq!(f64::from(ours), refitted.predict(&matrix)[row], epsilon = 1e-5);
            }
        }
    }
}
