//! The outer folds of a plan, for a method outside genesift to share.

use fs_eval::Protocol;

use super::{Cell, Plan};
use crate::document::{Table, Value};

impl Plan {
    /// For each sample, the outer fold that holds it out in each repeat, counted from 1. With several data sets,
    /// the first column names the set.
    pub fn folds(&self) -> Table {
        let named = self.outline.data.len() > 1;
        let (mut rows, mut n_repeats) = (Vec::new(), 0);
        for facts in &self.outline.data {
            let cells = self.repeats_on(&facts.name);
            let Some(first) = cells.first() else { continue };
            let repeats =
                Vec::from_iter(cells.iter().enumerate().map(|(repeat, cell)| fold_of_each(cell, repeat)));
            n_repeats = n_repeats.max(repeats.len());
            rows.extend(first.data.table().sample_ids().iter().enumerate().map(|(row, id)| {
                let keys = named.then_some(&facts.name).into_iter().chain([id]).map(Value::text);
                Vec::from_iter(keys.chain(repeats.iter().map(|folds| folds[row].clone())))
            }));
        }
        let keys = Vec::from_iter(named.then_some("data").into_iter().chain(["sample"]).map(str::to_owned));
        let key_columns = keys.len();
        rows.iter_mut().for_each(|row| row.resize(key_columns + n_repeats, Value::Missing));
        let columns =
            keys.into_iter().chain((1..=n_repeats).map(|repeat| format!("repeat_{repeat}"))).collect();
        Table { id: "folds".to_owned(), columns, key_columns, rows, ..Table::default() }
    }

    /// One cell for each nested repeat on a data set. All methods share their folds, so any method's will do.
    fn repeats_on(&self, data: &str) -> Vec<&Cell> {
        let arms =
            self.outline.arms.iter().filter(|arm| arm.data == data && arm.protocol == Protocol::Nested);
        let keys = arms.max_by_key(|arm| arm.cells.len()).into_iter().flat_map(|arm| &arm.cells);
        keys.filter_map(|key| self.cells.iter().find(|cell| cell.key == *key)).collect()
    }
}

/// Rows that cannot be split have no folds; their cells fail, and say why.
fn fold_of_each(cell: &Cell, repeat: usize) -> Vec<Value> {
    let mut of_rows = vec![Value::Missing; cell.data.table().n_samples()];
    if let Ok(folds) = cell.procedure.outer_folds(&cell.data.all_rows(), repeat) {
        for fold in 0..folds.n_folds() {
            folds.test(fold).iter().for_each(|&row| of_rows[row] = Value::Count(fold + 1));
        }
    }
    of_rows
}
