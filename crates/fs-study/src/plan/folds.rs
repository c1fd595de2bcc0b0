//! The outer folds of a plan, for a method outside genesift to share.

use fs_eval::Protocol;

use super::{Cell, Plan};
use crate::document::{Table, Value};

impl Plan {
    /// For each data set, sample and repeat of the nested protocol: the fold that holds the sample out. Repeats
    /// and folds count from 1. A repeat whose rows cannot be split is left out, as its cells fail.
    pub fn folds(&self) -> Table {
        let mut rows = Vec::new();
        for facts in &self.outline.data {
            let arms = self
                .outline
                .arms
                .iter()
                .filter(|arm| arm.data == facts.name && arm.protocol == Protocol::Nested);
            let Some(longest) = arms.max_by_key(|arm| arm.cells.len()) else { continue };
            let cells =
                longest.cells.iter().filter_map(|key| self.cells.iter().find(|cell| cell.key == *key));
            rows.extend(cells.enumerate().flat_map(|(repeat, cell)| of_repeat(&facts.name, repeat, cell)));
        }
        let columns = ["data", "sample", "repeat", "fold"].map(str::to_owned).into();
        Table { id: "folds".to_owned(), columns, key_columns: 3, rows, ..Table::default() }
    }
}

fn of_repeat(name: &str, repeat: usize, cell: &Cell) -> Vec<Vec<Value>> {
    let Ok(folds) = cell.procedure.outer_folds(&cell.data.all_rows(), repeat) else { return Vec::new() };
    let places =
        (0..cell.procedure.per_repeat).flat_map(|fold| folds.test(fold).iter().map(move |&row| (row, fold)));
    let mut places = Vec::from_iter(places);
    places.sort_unstable();
    let ids = cell.data.table().sample_ids();
    let row = |(row, fold): (usize, usize)| {
        vec![Value::text(name), Value::text(&ids[row]), Value::Count(repeat + 1), Value::Count(fold + 1)]
    };
    places.into_iter().map(row).collect()
}
