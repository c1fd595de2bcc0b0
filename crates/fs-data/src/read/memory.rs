//! Tables that are already in memory, such as data frames and arrays.

use fs_core::wording::quoted;
use fs_formats::{Cell, Column, Decimal, Declared, Grid, Order, Words};
use ndarray::ArrayView2;

use super::error::ReadErrorKind::Unusable;
use super::error::Result;
use super::infer::contents;
use super::{ReadOptions, Reading, names, read_grid, values};
use crate::{Kind, Origin, Schema, Table};

/// The heading under which [`Memory::sample_ids`] appear in a schema.
const IDS: &str = "row names";

/// A table in memory, with samples in rows. Its columns are those of the `matrix`, and then the others.
#[derive(Clone, Debug, Default)]
pub struct Memory<'a> {
    /// The names of some numeric columns, and their values in any layout, with NaN for a gap.
    pub matrix: Option<(Vec<String>, ArrayView2<'a, f64>)>,
    /// Named columns of any kind.
    pub columns: Vec<(String, ColumnValues)>,
    /// The samples' names, as a data frame's index holds them.
    pub sample_ids: Option<Vec<String>>,
}

/// Reads a table in memory exactly as a file with the same columns would be read.
///
/// ```
/// use fs_data::{ColumnValues, Memory, ReadOptions, Role, read_memory};
///
/// let words = |words: &str| ColumnValues::Text(words.split(' ').map(|word| Some(word.to_owned())).collect());
/// let columns = vec![
///     ("patient".to_owned(), words("P1 P1 P2 P3")),
///     ("TP53".to_owned(), ColumnValues::Numbers(vec![1.5, 1.25, 3.0, 2.5])),
///     ("diagnosis".to_owned(), words("tumor tumor normal normal")),
/// ];
/// let reading = read_memory(Memory { columns, ..Memory::default() }, &ReadOptions::default())?;
/// assert_eq!(reading.schema().columns[0].role, Role::Patient);
/// assert_eq!(reading.data.groups(), Some(&[0, 0, 1, 2][..]));
/// # Ok::<(), fs_data::ReadError>(())
/// ```
pub fn read_memory(memory: Memory<'_>, options: &ReadOptions) -> Result<Reading> {
    read_grid(memory.into_named_grid(&options.missing)?, options)?.with_features()
}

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
        let mut grid = Memory { columns, ..Memory::default() }.into_grid(sample_ids.as_deref(), &[])?;
        let layout = names::settle(&mut grid);
        let holds_words = |column| !matches!(contents::of(&grid, column).0, Kind::Numbers | Kind::Empty);
        let are_categories: Vec<bool> = grid.columns.iter().map(holds_words).collect();
        let mut table = values::settle_all(grid, &are_categories, sample_ids, &mut Vec::new())?;
        *table.origin_mut() = Origin::new(Schema::default(), None, layout);
        Ok(table)
    }
}

impl Memory<'_> {
    pub(super) fn into_named_grid(mut self, missing: &[String]) -> Result<Grid> {
        let ids = self.sample_ids.take();
        let mut grid = self.into_grid(ids.as_deref(), missing)?;
        grid.columns.extend(ids.map(|ids| Column::annotation(IDS, Declared::RowNames, ids)));
        Ok(grid)
    }

    fn into_grid(self, ids: Option<&[String]>, missing: &[String]) -> Result<Grid> {
        let (mut names, mut cells, mut n_rows) = (Vec::new(), Vec::new(), None);
        if let Some((headings, matrix)) = self.matrix {
            if headings.len() != matrix.ncols() {
                return Err(Unusable.because(format!(
                    "there are {} names for {} columns",
                    headings.len(),
                    matrix.ncols()
                )));
            }
            let values = crate::table::column_major_copy(matrix).into_raw_vec_and_offset().0;
            (names, cells, n_rows) =
                (headings, values.into_iter().map(Cell::number).collect(), Some(matrix.nrows()));
        }
        let (mut words, mut categories) = (Words::default(), Vec::new());
        for (name, values) in self.columns {
            let start = cells.len();
            categories.extend(matches!(values, ColumnValues::Categories(_)).then_some(names.len()));
            match values {
                ColumnValues::Numbers(numbers) => cells.extend(numbers.into_iter().map(Cell::number)),
                ColumnValues::Text(texts) | ColumnValues::Categories(texts) => {
                    cells.extend(
                        texts.iter().map(|text| words.cell(text.as_deref().unwrap_or_default().as_bytes())),
                    );
                }
            }
            let (found, expected) = (cells.len() - start, *n_rows.get_or_insert(cells.len()));
            if found != expected {
                let problem =
                    format!("column {} has {found} values where the first has {expected}", quoted(&name));
                return Err(Unusable.because(problem));
            }
            names.push(name);
        }
        if cells.is_empty() {
            return Err(Unusable.because("the table is empty"));
        }
        let mut grid = Grid::new(names, cells, Order::ByColumns, words.interpret(Decimal::Unknown, missing));
        if let Some(ids) = ids.filter(|ids| ids.len() != grid.rows.len()) {
            return Err(Unusable.because(format!(
                "there are {} ids for {} samples",
                ids.len(),
                grid.rows.len()
            )));
        }
        categories.into_iter().for_each(|index| grid.columns[index].declared = Declared::Categories);
        (grid.format, grid.is_oriented) = ("array", true);
        Ok(grid)
    }
}
