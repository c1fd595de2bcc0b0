//! Holding out whole cohorts.

use std::collections::BTreeSet;

use fs_data::{Folds, View};

/// Fewer samples than this cannot show their own scale.
pub const MIN_COHORT: usize = 10;

/// A fold for each cohort that can test a panel chosen from the others. The rest only train.
pub(crate) fn one_by_one(rows: &View<'_>) -> Option<Folds> {
    let outcome = rows.outcome();
    let has_event = |&row: &usize| outcome.survival().is_none_or(|survival| survival.event[row]);
    let varies =
        |part: &[usize]| part.iter().any(|&row| !outcome.is_same(row, part[0])) && part.iter().any(has_event);
    let patient = |&row: &usize| rows.groups().map_or(row, |groups| groups[row]);
    let can_test = |own: &Vec<usize>| {
        let others = Vec::from_iter((0..rows.n_samples()).filter(|row| own.binary_search(row).is_err()));
        let patients = BTreeSet::from_iter(own.iter().map(patient));
        own.len() >= MIN_COHORT
            && varies(own)
            && varies(&others)
            && !others.iter().any(|row| patients.contains(&patient(row)))
    };
    let held_out = Vec::from_iter(rows.cohorts().members().map(|(_, own)| own.to_vec()).filter(can_test));
    Folds::new(rows.n_samples(), vec![Some(held_out).filter(|cohorts| !cohorts.is_empty())?]).ok()
}
