//! Training rows inside a saved model.

use fs_data::Matrix;
use serde::de::Error;

/// A matrix as a list of columns.
pub(crate) fn columns_of(matrix: &Matrix) -> Vec<Vec<f32>> {
    (0..matrix.n_columns()).map(|column| matrix.column(column).to_vec()).collect()
}

/// The matrix with these columns, each of `n_rows` finite values.
pub(crate) fn matrix_of(columns: &[Vec<f32>], n_rows: usize) -> Result<Matrix, serde_json::Error> {
    let is_whole = |column: &Vec<f32>| column.len() == n_rows && column.iter().all(|value| value.is_finite());
    require(columns.iter().all(is_whole), "a finite value for each stored row in every column")?;
    let mut matrix = Matrix::zeros(n_rows, columns.len());
    matrix.columns_mut().zip(columns).for_each(|(target, source)| target.copy_from_slice(source));
    Ok(matrix)
}

/// Refuses a saved model that lacks what is `needed`.
pub(crate) fn require(holds: bool, needed: &str) -> Result<(), serde_json::Error> {
    if holds { Ok(()) } else { Err(Error::custom(format!("the saved model needs {needed}"))) }
}
