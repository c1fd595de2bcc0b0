//! What looks wrong with a data set. Every check costs about one pass over the values.

mod codes;
mod finding;
mod leak;

use foldhash::{HashMap, HashMapExt, HashSet};
use rayon::prelude::*;

use crate::dataset::class_counts;
use crate::dates::{is_date, is_day_and_month};
use crate::{Dataset, Table};
pub use finding::Finding;
use leak::Secret;

/// Looks for leaks, duplicates, mangled names and useless columns; the serious findings come first.
pub fn inspect(data: &Dataset) -> Vec<Finding> {
    let table = data.table();
    let named = |test: &(dyn Fn(usize) -> bool + Sync)| -> Vec<String> {
        let found = (0..table.n_features()).into_par_iter().filter(|&feature| test(feature));
        found.map(|feature| table.features()[feature].name.clone()).collect()
    };
    let is_constant = |feature: usize| {
        let column = table.fetch(feature);
        let mut values = column.iter().filter(|value| !value.is_nan());
        values.next().is_some_and(|first| values.all(|value| value == first))
    };
    let is_mangled = |name: &str| is_day_and_month(name) || is_date(name);
    let secret = Secret::of(data);
    let (leaks, duplicates) =
        rayon::join(|| named(&|feature| secret.is_given_away_by(feature)), || duplicate_samples(table));
    let findings = [
        Finding::GivesLabelAway(leaks),
        Finding::DuplicateSamples(duplicates),
        Finding::SmallClasses(small_classes(data)),
        Finding::CodesForGaps(codes::find(table)),
        Finding::DatesAsNames(named(&|feature| is_mangled(&table.features()[feature].name))),
        Finding::Constant(named(&is_constant)),
        Finding::Empty(named(&|feature| table.fetch(feature).iter().all(|value| value.is_nan()))),
    ];
    findings.into_iter().filter(|finding| !finding.names().is_empty()).collect()
}

/// The classes with too few patients to give each of five folds one.
fn small_classes(data: &Dataset) -> Vec<String> {
    let counts = data.groups().map_or_else(
        || data.class_counts(),
        |groups| {
            let patients: HashSet<(&usize, &usize)> = groups.iter().zip(data.labels()).collect();
            class_counts(&Vec::from_iter(patients.into_iter().map(|(_, &class)| class)), data.classes().len())
        },
    );
    data.classes()
        .iter()
        .zip(counts)
        .filter(|&(_, count)| count < 5)
        .map(|(class, _)| class.clone())
        .collect()
}

fn duplicate_samples(table: &Table) -> Vec<String> {
    let bits = |value: f64| if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() };
    let mut hashes = vec![0_u64; if table.n_features() == 0 { 0 } else { table.n_samples() }];
    for feature in 0..table.n_features() {
        for (hash, &value) in hashes.iter_mut().zip(&*table.fetch(feature)) {
            *hash = (*hash ^ bits(value)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        }
    }
    let mut first_with = HashMap::with_capacity(hashes.len());
    let pairs =
        hashes.into_iter().enumerate().map(|(row, hash)| (*first_with.entry(hash).or_insert(row), row));
    let mut pairs = Vec::from_iter(pairs.filter(|(first, row)| first != row));
    for feature in 0..if pairs.is_empty() { 0 } else { table.n_features() } {
        let column = table.fetch(feature);
        pairs.retain(|&(first, row)| bits(column[first]) == bits(column[row]));
    }
    pairs.into_iter().map(|(_, row)| table.sample_ids()[row].clone()).collect()
}
