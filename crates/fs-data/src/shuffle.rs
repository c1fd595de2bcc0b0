//! Shuffling outcomes while keeping the structure of patients and batches.

use std::collections::BTreeMap;

use fs_core::Seed;
use rand::seq::SliceRandom;

use crate::Outcome;

/// For each row, the row whose outcome it takes.
///
/// Patients with one outcome swap it among themselves. A patient with several swaps with one that has as many
/// samples, and those are then shuffled too. Nothing leaves its batch.
pub fn donors(
    outcome: &Outcome,
    groups: Option<&[usize]>,
    batches: Option<&[usize]>,
    seed: Seed,
) -> Vec<usize> {
    let n_rows = outcome.n_rows();
    let batch = |row: usize| batches.map_or(0, |batches| batches[row]);
    let mut patients = vec![Vec::new(); n_rows];
    (0..n_rows).for_each(|row| patients[groups.map_or(row, |groups| groups[row])].push(row));
    patients.retain(|rows| !rows.is_empty());

    let mut exchangeable: BTreeMap<(bool, Vec<usize>), Vec<Vec<usize>>> = BTreeMap::new();
    for mut rows in patients {
        rows.sort_by_key(|&row| batch(row));
        let has_one_outcome = rows.iter().all(|&row| outcome.is_same(row, rows[0]));
        let mut layout: Vec<usize> = rows.iter().map(|&row| batch(row)).collect();
        if has_one_outcome {
            layout.dedup();
        }
        exchangeable.entry((has_one_outcome, layout)).or_default().push(rows);
    }

    let (mut stream, mut donors) = (seed.stream(), vec![0; n_rows]);
    for ((has_one_outcome, _), takers) in exchangeable {
        let mut givers = takers.clone();
        givers.shuffle(&mut stream);
        for (taker, mut giver) in takers.iter().zip(givers) {
            if !has_one_outcome {
                giver.chunk_by_mut(|&a, &b| batch(a) == batch(b)).for_each(|rows| rows.shuffle(&mut stream));
            }
            taker.iter().zip(giver.iter().cycle()).for_each(|(&row, &donor)| donors[row] = donor);
        }
    }
    donors
}
