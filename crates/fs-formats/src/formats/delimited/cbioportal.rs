//! cBioPortal's clinical tables, whose header has four `#` lines above it: display names, descriptions, types
//! and priorities.

use super::sample::Sampled;
use crate::column::Declared;
use crate::grid::Grid;
use crate::spelling::{decode, is_in};

/// A column of strings that has at most this many values is no number, even if it is written as one.
const MOST_CODES: usize = 10;

/// What the lines above the header declare.
pub(super) struct Preamble {
    pub n_records: usize,
    types: Vec<String>,
}

impl Preamble {
    pub fn find(records: &[Sampled]) -> Option<Self> {
        let n_records = records.iter().position(|record| !record.fields[0].starts_with(b"#"))?;
        let words = |record: &Sampled| {
            Vec::from_iter(
                record.fields.iter().map(|field| decode(field).trim_start_matches('#').to_uppercase()),
            )
        };
        let are_types = |words: &Vec<String>| {
            words.len() > 1
                && words.iter().all(|word| is_in("STRING NUMBER BOOLEAN ", word))
                && !words[0].is_empty()
        };
        Some(Self { n_records, types: records[..n_records].iter().map(words).find(are_types)? })
    }

    pub fn declare(&self, grid: &mut Grid) {
        let has_samples = grid.find("SAMPLE_ID").is_some();
        for (index, kind) in self.types.iter().enumerate().take(grid.columns.len()) {
            let column = &grid.columns[index];
            grid.columns[index].declared = match column.name.as_str() {
                "PATIENT_ID" if has_samples => Declared::Patients,
                "PATIENT_ID" | "SAMPLE_ID" => Declared::RowNames,
                _ if kind == "STRING" && !grid.is_text(column) && is_coded(grid, index) => {
                    Declared::Categories
                }
                _ => Declared::Nothing,
            };
        }
    }
}

fn is_coded(grid: &Grid, index: usize) -> bool {
    let coded = grid.coded(&grid.columns[index]);
    coded.has_repeats() && coded.levels.len() <= MOST_CODES
}
