//! Recognising training samples among new ones. A panel keeps only hashes of their values and names.

use std::collections::BTreeSet;

use fs_core::wording::{count, listed};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::profile::MOST_FEATURES;

/// Values identify a sample by themselves if a stranger would share all with some training sample this rarely,
const MOST_COINCIDENCES: f64 = 1e-4;
/// and if they tell at least this share of the training samples apart.
const LEAST_DISTINCT: f64 = 0.95;
/// Fewer rows than this may all match by chance.
const FEWEST_FOR_A_WHOLE: usize = 20;

/// The samples of a validation that training had too.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Overlap {
    /// Those with the values of a training sample; where values can coincide, also with its name.
    pub same_values: Vec<String>,
    /// Others with the name of a training sample. They are always scored.
    pub same_name: Vec<String>,
    /// Whether the first are left out of the scores.
    pub is_left_out: bool,
}

impl Overlap {
    /// What a user must be told; nothing if there is no overlap.
    pub fn warnings(&self) -> Vec<String> {
        let Self { same_values, same_name, is_left_out } = self;
        let effect = if *is_left_out { "left out" } else { "scored, so this is no external validation" };
        let known = format!(
            "found {} from training, {effect}: {}",
            count(same_values.len(), "sample"),
            listed(same_values)
        );
        let namesakes = format!(
            "found {} with the name of one in training, but other values: {}\n\
             help: if they are the same patients, remove them, or the scores are too good",
            count(same_name.len(), "sample"),
            listed(same_name)
        );
        let found =
            [(same_values, known), (same_name, namesakes)].into_iter().filter(|(names, _)| !names.is_empty());
        found.map(|(_, warning)| warning).collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fingerprints {
    /// Whether strangers can have the same values, so that each hash of values covers the sample's name too.
    with_names: bool,
    values: BTreeSet<u64>,
    /// Empty if the names only count the rows, as any other table's may.
    names: BTreeSet<u64>,
}

impl Fingerprints {
    pub fn of(columns: &[Vec<f64>], ids: &[&str]) -> Self {
        let hashes = |with_names| {
            BTreeSet::from_iter((0..ids.len()).map(|row| hash_row(columns, row, ids[row], with_names)))
        };
        let (alone, n_rows) = (hashes(false), ids.len() as f64);
        let coincidences = n_rows * columns.iter().map(|column| chance_of_a_tie(column)).product::<f64>();
        let with_names = coincidences > MOST_COINCIDENCES || (alone.len() as f64) < LEAST_DISTINCT * n_rows;
        let counts_rows = |id: &&str| {
            let number = id.rsplit(|symbol: char| !symbol.is_ascii_digit()).next().unwrap_or_default();
            number.parse::<usize>().is_ok_and(|number| number <= ids.len())
        };
        let names = if ids.iter().all(counts_rows) { &[] } else { ids };
        Self {
            with_names,
            values: if with_names { hashes(true) } else { alone },
            names: names.iter().map(|id| hash(id.as_bytes())).collect(),
        }
    }

    /// Those of the ascending `rows` that have the values of a training sample, and those that have only its name.
    pub fn find(&self, columns: &[Vec<f64>], ids: &[String], rows: &[usize]) -> (Vec<usize>, Vec<usize>) {
        let has_values =
            |&row: &usize| self.values.contains(&hash_row(columns, row, &ids[row], self.with_names));
        let (mut known, mut others): (Vec<_>, Vec<_>) = rows.iter().copied().partition(has_values);
        // Where neither values nor names tell samples apart, only the whole training table is no coincidence.
        let is_whole = known.len() >= rows.len().min(self.values.len()).max(FEWEST_FOR_A_WHOLE);
        if self.with_names && self.names.is_empty() && !is_whole {
            known.clear();
        }
        others.retain(|&row| !self.names.is_empty() && self.names.contains(&hash(ids[row].as_bytes())));
        (known, others)
    }
}

/// The value to about five digits, so that it survives single precision and a division by the depth.
fn rounded(value: f64) -> u32 {
    const DROPPED_BITS: u32 = 8;
    if value.is_nan() {
        u32::MAX
    } else {
        ((value as f32 + 0.0).to_bits() + (1 << (DROPPED_BITS - 1))) >> DROPPED_BITS
    }
}

/// How often two of the `values` are equal, as if one more pair had been.
fn chance_of_a_tie(values: &[f64]) -> f64 {
    let mut keys = Vec::from_iter(values.iter().copied().map(rounded));
    keys.sort_unstable();
    let pairs = |count: usize| (count * count.saturating_sub(1) / 2) as f64;
    (1.0 + keys.chunk_by(|a, b| a == b).map(|tied| pairs(tied.len())).sum::<f64>())
        / (1.0 + pairs(keys.len()))
}

fn hash_row(columns: &[Vec<f64>], row: usize, name: &str, with_name: bool) -> u64 {
    let values = columns.iter().take(MOST_FEATURES).flat_map(|column| rounded(column[row]).to_le_bytes());
    hash(&Vec::from_iter(values.chain(name.bytes().filter(|_| with_name))))
}

/// Six bytes, which any JSON reader holds exactly.
fn hash(bytes: &[u8]) -> u64 {
    Sha256::digest(bytes).iter().take(6).fold(0, |hash, &byte| hash << 8 | u64::from(byte))
}
