//! Refusing cohorts that share patients, who would be predicted by a panel that they helped to choose.
//!
//! Ids cannot tell, since studies number their samples alike. The values can.

use std::hash::BuildHasher;

use foldhash::{HashMap, HashSet};
use fs_core::wording::quoted;
use ndarray::{Array2, Axis, s};

use super::error::ReadErrorKind::Unmatched;
use super::error::Result;
use crate::{Ruler, Table, ranks};

/// Samples are compared on about this many features. Fewer values than the second could agree by chance.
const FEATURES: usize = 200;
const ENOUGH_VALUES: usize = 20;
/// About this many samples of a cohort are looked for in each other one.
const PROBES: usize = 100;
/// A sample has a twin if its nearest neighbour lies within this share of the squared distance to its fourth.
const TWIN_DISTANCE: f64 = 0.4;
/// Cohorts overlap if this share of one's samples have a twin in the other, and at least so many.
const TWIN_SHARE: f64 = 0.2;
const FEWEST_TWINS: usize = 4;
/// Standard scores are cut off here, so that one shared outlier makes no twin.
const FARTHEST_SCORE: f64 = 2.5;

/// `of_rows` names each row's cohort, and the rows of a cohort lie together.
pub(super) fn refuse(table: &Table, of_rows: &[&str]) -> Result<()> {
    let mut columns = Vec::from_iter((0..table.n_features()).step_by(table.n_features().div_ceil(FEATURES)));
    columns.retain(|&column| !table.features()[column].is_category());
    if columns.len() < ENOUGH_VALUES {
        return Ok(());
    }
    refuse_copies(table, &columns, of_rows)?;
    let (mut cohorts, mut start) = (Vec::new(), 0);
    for rows in of_rows.chunk_by(|a, b| a == b) {
        cohorts.push((rows[0], standard_scores(table, &columns, start..start + rows.len())));
        start += rows.len();
    }
    for (name, scores) in &cohorts {
        if let Some((other, _)) =
            cohorts.iter().find(|(other, theirs)| other != name && has_twins_in(scores, theirs))
        {
            let problem = format!(
                "many samples of {name} have a near-twin in {other}, so those cohorts share patients"
            );
            return Err(Unmatched.because(problem).help("keep each patient in one file only"));
        }
    }
    Ok(())
}

/// Samples by features, on the cohort's own scale.
fn standard_scores(table: &Table, columns: &[usize], rows: std::ops::Range<usize>) -> Array2<f64> {
    let (mut scores, weights) = (Array2::zeros((rows.len(), columns.len())), vec![1.0; rows.len()]);
    for (&column, scores) in columns.iter().zip(scores.columns_mut()) {
        let mut values = table.column(column)[rows.clone()].to_vec();
        Ruler::fit(&values, &weights).to_common(&mut values);
        let present = scores.into_iter().zip(values).filter(|(_, value)| !value.is_nan());
        present.for_each(|(score, value)| *score = value.clamp(-FARTHEST_SCORE, FARTHEST_SCORE));
    }
    scores
}

fn has_twins_in(own: &Array2<f64>, others: &Array2<f64>) -> bool {
    let probes = own.slice(s![..;own.nrows().div_ceil(PROBES), ..]);
    let lengths = others.map_axis(Axis(1), |row| row.dot(&row));
    let has_twin = |probe: &ndarray::ArrayView1<'_, f64>| {
        let mut distances = (&lengths - 2.0 * others.dot(probe) + probe.dot(probe)).to_vec();
        distances.sort_unstable_by(f64::total_cmp);
        distances.get(3).is_some_and(|fourth| distances[0] < TWIN_DISTANCE * fourth)
    };
    let n_twins = probes.rows().into_iter().filter(has_twin).count();
    n_twins >= FEWEST_TWINS && n_twins as f64 >= TWIN_SHARE * probes.nrows() as f64
}

/// Ranks find a copy even if the sample was rescaled.
fn refuse_copies(table: &Table, columns: &[usize], of_rows: &[&str]) -> Result<()> {
    let ranks =
        ranks::within_rows(of_rows.len(), columns.len(), |row, column| table.column(columns[column])[row]);
    let (hasher, mut seen) = (foldhash::quality::FixedState::default(), HashMap::default());
    for (row, ranks) in ranks.view().rows().into_iter().enumerate() {
        let ranks = Vec::from_iter(ranks.iter().map(|rank| rank.to_bits()));
        let first = *seen.entry(hasher.hash_one(&ranks)).or_insert(row);
        if of_rows[first] != of_rows[row] && HashSet::from_iter(&ranks).len() >= ENOUGH_VALUES {
            let [first, copy] =
                [first, row].map(|row| format!("{} of {}", quoted(&table.sample_ids()[row]), of_rows[row]));
            return Err(Unmatched
                .because(format!(
                    "sample {copy} is a copy of {first}, so those cohorts cannot test each other"
                ))
                .help("keep each sample in one file only"));
        }
    }
    Ok(())
}
