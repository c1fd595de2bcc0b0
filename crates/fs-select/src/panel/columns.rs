//! Finding a panel's features in a new table.

use std::collections::HashMap;

use fs_data::{Feature, Table, find_name};
use ndarray::{Array2, ArrayView1, ShapeBuilder};

use crate::SelectError;
use crate::error::Result;

/// The `wanted` columns of `table`, in that order and with those categories. Any other category is a gap.
pub fn take(table: &Table, wanted: &[Feature]) -> Result<Table> {
    let places = places(table.features(), wanted)?;
    let mut values = Array2::zeros((table.n_samples(), wanted.len()).f());
    for ((own, place), mut column) in wanted.iter().zip(places).zip(values.columns_mut()) {
        let recoded = recode(table.column(place), &table.features()[place], own)?;
        column.assign(&ArrayView1::from(&recoded));
    }
    Ok(Table::new(wanted.to_vec(), table.sample_ids().to_vec(), values)?)
}

fn places(given: &[Feature], wanted: &[Feature]) -> Result<Vec<usize>> {
    let exact: HashMap<&str, usize> = names(given).zip(0..).collect();
    let (mut places, mut absent) = (Vec::new(), Vec::new());
    for (index, name) in names(wanted).enumerate() {
        // The match must hold both ways, or one column could stand for both `CAT` and `Cat`.
        let is_mutual = |&place: &usize| find_name(names(wanted), &given[place].name) == Some(index);
        match exact.get(name).copied().or_else(|| find_name(names(given), name).filter(is_mutual)) {
            Some(place) => places.push(place),
            None => absent.push(name.to_owned()),
        }
    }
    if absent.is_empty() { Ok(places) } else { Err(SelectError::AbsentFeatures(absent)) }
}

fn names(features: &[Feature]) -> impl Iterator<Item = &str> + Clone {
    features.iter().map(|feature| feature.name.as_str())
}

/// The `values` of the feature `given`, as the panel's `own` feature codes them.
fn recode(values: &[f64], given: &Feature, own: &Feature) -> Result<Vec<f64>> {
    if own.is_category() != given.is_category() && values.iter().any(|value| !value.is_nan()) {
        return Err(SelectError::ChangedKind(own.clone()));
    }
    let code = |level: &String| find_name(&own.levels, level).map_or(f64::NAN, |code| code as f64);
    let codes: Vec<f64> = given.levels.iter().map(code).collect();
    let recoded =
        |&value: &f64| if codes.is_empty() || value.is_nan() { value } else { codes[value as usize] };
    Ok(values.iter().map(recoded).collect())
}
