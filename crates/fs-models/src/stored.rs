//! Parts of a saved model.

use serde::de::Error;

/// Stores a [`Matrix`](fs_data::Matrix) as a list of columns, through `#[serde(with = ..)]`.
pub(crate) mod by_columns {
    use fs_data::Matrix;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(matrix: &Matrix, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..matrix.n_columns()).map(|column| matrix.column(column)))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Matrix, D::Error> {
        let columns = Vec::<Vec<f32>>::deserialize(deserializer)?;
        let mut matrix = Matrix::zeros(columns.first().map_or(0, Vec::len), columns.len());
        for (target, source) in matrix.columns_mut().zip(&columns) {
            if source.len() != target.len() || !source.iter().all(|value| value.is_finite()) {
                return Err(Error::custom(
                    "the saved model needs a finite value for each row in every column",
                ));
            }
            target.copy_from_slice(source);
        }
        Ok(matrix)
    }
}

/// Refuses a saved model that lacks what is `needed`.
pub(crate) fn require(holds: bool, needed: &str) -> Result<(), serde_json::Error> {
    if holds { Ok(()) } else { Err(Error::custom(format!("the saved model needs {needed}"))) }
}
