//! Tables from columns that are already in memory, such as those of a data frame.

use super::error::{ReadError, Result};
use super::{names, values};
use crate::{Origin, Table};
use fs_core::wording::quoted;
use fs_formats::Cell;
use fs_formats::Decimal;
use fs_formats::Words;
use fs_formats::{Declared, Grid, Order};

/// The values of one column.
#[derive(Clone, Debug, PartialEq)]
pub enum ColumnValues {
    /// Numbers, with NaN for a gap.
    Numbers(Vec<f64>),
    /// Cells as a file would have them, with `None` for a gap. A stray word among numbers is an error.
    Text(Vec<Option<String>>),
    /// Categories, even if they look like numbers.
    Categories(Vec<Option<String>>),
}

impl Table {
    /// A table in which every column is a feature. Samples with no `sample_ids` are numbered from 1.
    ///
    /// ```
    /// use fs_data::{ColumnValues, Table};
    ///
    /// let age = ColumnValues::Numbers(vec![54.0, f64::NAN]);
    /// let sex = ColumnValues::Text(vec![Some("male".into()), Some("female".into())]);
    /// let table = Table::from_columns(vec![("age".into(), age), ("sex".into(), sex)], None)?;
    /// assert_eq!(table.features()[1].levels, ["female", "male"]);
    /// assert_eq!(table.column(1), [1.0, 0.0]);
    /// # Ok::<(), fs_data::ReadError>(())
    /// ```
    pub fn from_columns(
        columns: Vec<(String, ColumnValues)>,
        sample_ids: Option<Vec<String>>,
    ) -> Result<Self> {
        let mut grid = grid(columns)?;
        let origin = Origin { layout: names::settle(&mut grid), ..Origin::default() };
        if let Some(ids) = sample_ids.as_ref().filter(|ids| ids.len() != grid.rows.len()) {
            return Err(ReadError::new(format!(
                "there are {} ids for {} samples",
                ids.len(),
                grid.rows.len()
            )));
        }
        Ok(values::into_table(grid, sample_ids)?.0.with_origin(origin))
    }
}

fn grid(columns: Vec<(String, ColumnValues)>) -> Result<Grid> {
    let (mut names, mut roles, mut cells, mut words) = (Vec::new(), Vec::new(), Vec::new(), Words::default());
    let mut n_rows = None;
    for (name, values) in columns {
        let start = cells.len();
        let of_text = if matches!(values, ColumnValues::Categories(_)) {
            Declared::Categories
        } else {
            Declared::Nothing
        };
        roles.push(match values {
            ColumnValues::Numbers(numbers) => {
                cells.extend(numbers.into_iter().map(Cell::number));
                Declared::Numbers
            }
            ColumnValues::Text(texts) | ColumnValues::Categories(texts) => {
                cells.extend(
                    texts.iter().map(|text| words.cell(text.as_deref().unwrap_or_default().as_bytes())),
                );
                of_text
            }
        });
        let (found, expected) = (cells.len() - start, *n_rows.get_or_insert(cells.len()));
        if found != expected {
            return Err(ReadError::new(format!(
                "column {} has {found} values where the first has {expected}",
                quoted(&name)
            )));
        }
        names.push(name);
    }
    if cells.is_empty() {
        return Err(ReadError::new("the table is empty"));
    }
    let mut grid = Grid::new(names, cells, Order::ByColumns, words.interpret(Decimal::Unknown, &[]));
    grid.columns.iter_mut().zip(roles).for_each(|(column, role)| column.declared = role);
    Ok(grid)
}
