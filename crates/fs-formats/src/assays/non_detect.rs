//! Values that are too low to be measured.

use serde::{Deserialize, Serialize};

use crate::cell::Cell;
use crate::grid::Grid;
use crate::lexicon::Meaning;

/// How an assay writes that it found nothing, and the number that stands for that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NonDetect {
    /// No abundance at all or, for a Ct, the last cycle.
    pub value: f64,
    /// Whether a missing value is a non-detect too, and no failed measurement.
    pub includes_gaps: bool,
}

impl Grid {
    /// Writes the number for a [`Grid::non_detect`] in its place, in these columns.
    pub fn fill_non_detects(&mut self, columns: &[usize]) {
        let Some(non_detect) = self.non_detect.clone() else { return };
        self.rewrite(columns, |cell, lexicon| match lexicon.meaning(cell) {
            Meaning::Gap if non_detect.includes_gaps => Cell::number(non_detect.value),
            _ => cell,
        });
    }
}
