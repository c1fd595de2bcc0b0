//! A study's printed numbers, from a CSV file with the columns `table,dataset,method,classifier,metric,value`.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::Mistake;

/// One printed value. Some are words, so all are kept as text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Printed {
    pub table: String,
    pub dataset: String,
    pub method: String,
    pub classifier: String,
    pub metric: String,
    pub value: String,
}

impl Printed {
    pub fn number(&self) -> Option<f64> {
        self.value.parse().ok()
    }

    /// The number of decimals printed.
    pub fn decimals(&self) -> usize {
        self.value.split_once('.').map_or(0, |(_, decimals)| decimals.len())
    }
}

pub(crate) fn read(path: &Path) -> Result<Vec<Printed>, Mistake> {
    let rows = csv::Reader::from_path(path).and_then(|reader| reader.into_deserialize().collect());
    rows.map_err(|error| {
        Mistake::new(format!("cannot read the published values in {}: {error}", path.display()))
    })
}
