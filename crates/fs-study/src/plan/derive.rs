//! Making a study's version of a data set from the file that we have.

use fs_data::{DataError, Dataset, Table};
use ndarray::Axis;

use super::cell::feature_roles;
use crate::Mistake;
use crate::experiment::file::Candidate;
use crate::experiment::layout::Names;

/// The data with the source's choice of classes, and with its number in each gap.
pub(super) fn derive(mut data: Dataset, source: &Candidate) -> Result<Dataset, Mistake> {
    let roles = feature_roles(&data);
    if !source.classes.is_empty() {
        let classes = Names(source.classes.clone());
        classes.check("class", &Vec::from_iter(data.classes().iter().map(String::as_str)))?;
        data = of_classes(&data, &classes).map_err(|error| Mistake::of(&error))?;
    }
    if let Some(filler) = source.fill_gaps {
        data = filled(&data, filler).map_err(|error| Mistake::of(&error))?;
    }
    if feature_roles(&data) != roles {
        let cause = "`classes` and `fill-gaps` cannot go with raw counts or a list of candidates";
        return Err(Mistake::new(cause).help("make the change in the file itself"));
    }
    Ok(data)
}

fn of_classes(data: &Dataset, classes: &Names) -> Result<Dataset, DataError> {
    let (table, class_of) = (data.table(), |row: usize| &data.classes()[data.labels()[row]]);
    let rows = Vec::from_iter((0..table.n_samples()).filter(|&row| classes.picks(class_of(row))));
    let ids = rows.iter().map(|&row| table.sample_ids()[row].clone()).collect();
    let part = Table::new(table.features().to_vec(), ids, table.values().select(Axis(0), &rows))?;
    let mut part = Dataset::new(part, &Vec::from_iter(rows.iter().map(|&row| class_of(row))))?;
    let names = |codes: &[usize]| Vec::from_iter(rows.iter().map(|&row| codes[row].to_string()));
    if let Some(groups) = data.groups() {
        part = part.with_groups(&names(groups))?;
    }
    if let Some(batches) = data.batches() {
        part = part.with_batches(&names(batches))?;
    }
    if let Some(positive) =
        data.positive().map(|class| &data.classes()[class]).filter(|name| classes.picks(name))
    {
        part = part.with_positive(positive)?;
    }
    part.with_covariates(&Vec::from_iter(
        data.covariates().iter().map(|&place| &table.features()[place].name),
    ))
}

/// A missing category stays missing, since no number stands for one.
fn filled(data: &Dataset, filler: f64) -> Result<Dataset, DataError> {
    let table = data.table();
    let mut values = table.values().to_owned();
    let columns = values.columns_mut().into_iter().zip(table.features());
    for (mut column, _) in columns.filter(|(_, feature)| !feature.is_category()) {
        column.mapv_inplace(|value| if value.is_nan() { filler } else { value });
    }
    data.with_table(Table::new(table.features().to_vec(), table.sample_ids().to_vec(), values)?)
}
