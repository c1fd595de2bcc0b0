//! Values that new samples lack.

use fs_data::Table;

use crate::SelectError;
use crate::error::Result;

/// A feature that was imputed for some samples, which had a gap there or a category that training never saw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filled {
    /// The feature's name.
    pub feature: String,
    /// Those samples, as ascending indices.
    pub samples: Vec<usize>,
}

/// The gaps of each feature that has any. One that all of several samples lack is as bad as an absent column,
/// unless training had no value for it either.
pub fn find(table: &Table, ranges: &[Option<[f64; 2]>]) -> Result<Vec<Filled>> {
    let mut filled = Vec::new();
    for (index, (feature, range)) in table.features().iter().zip(ranges).enumerate() {
        let values = table.column(index);
        let samples: Vec<usize> = (0..values.len()).filter(|&sample| values[sample].is_nan()).collect();
        let had_values = feature.is_category() || range.is_some();
        if had_values && samples.len() > 1 && samples.len() == values.len() {
            return Err(SelectError::NoValues { feature: feature.clone(), samples: samples.len() });
        }
        if !samples.is_empty() {
            filled.push(Filled { feature: feature.name.clone(), samples });
        }
    }
    Ok(filled)
}
