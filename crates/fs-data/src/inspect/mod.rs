//! What looks wrong with a data set. Every check costs at most one pass over the values.

mod finding;
mod leak;

use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;

use crate::{Dataset, Table};
pub use finding::Finding;
use leak::gives_label_away;

/// Looks for leaks, duplicates, mangled names and useless columns; the serious findings come first.
pub fn inspect(data: &Dataset) -> Vec<Finding> {
    let table = data.table();
    let named = |test: &(dyn Fn(usize) -> bool + Sync)| -> Vec<String> {
        let found = (0..table.n_features()).into_par_iter().filter(|&feature| test(feature));
        found.map(|feature| table.features()[feature].name.clone()).collect()
    };
    let present = |feature: usize| table.column(feature).iter().filter(|value| !value.is_nan());
    let is_constant = |feature: usize| {
        let mut values = present(feature);
        values.next().is_some_and(|first| values.all(|value| value == first))
    };
    let (leaks, duplicates) =
        rayon::join(|| named(&|feature| gives_label_away(data, feature)), || duplicate_samples(table));
    let findings = [
        Finding::GivesLabelAway(leaks),
        Finding::DuplicateSamples(duplicates),
        Finding::LoneClasses(lone_classes(data)),
        Finding::DatesAsNames(named(&|feature| is_date(&table.features()[feature].name))),
        Finding::Constant(named(&is_constant)),
        Finding::Empty(named(&|feature| present(feature).next().is_none())),
    ];
    findings.into_iter().filter(|finding| !finding.names().is_empty()).collect()
}

fn lone_classes(data: &Dataset) -> Vec<String> {
    let classes = data.classes().iter().zip(data.class_counts());
    classes.filter(|&(_, count)| count == 1).map(|(class, _)| class.clone()).collect()
}

fn duplicate_samples(table: &Table) -> Vec<String> {
    let bits = |value: f64| if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() };
    let mut hashes = vec![0_u64; table.n_samples()];
    for feature in 0..table.n_features() {
        for (hash, &value) in hashes.iter_mut().zip(table.column(feature)) {
            *hash = (*hash ^ bits(value)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        }
    }
    let values = table.values();
    let equal =
        |a: usize, b: usize| values.row(a).iter().zip(values.row(b)).all(|(&a, &b)| bits(a) == bits(b));
    let mut first_with = HashMap::with_capacity(hashes.len());
    let mut duplicates = Vec::new();
    for (row, hash) in hashes.into_iter().enumerate() {
        let first = *first_with.entry(hash).or_insert(row);
        if first != row && equal(first, row) {
            duplicates.push(table.sample_ids()[row].clone());
        }
    }
    duplicates
}

/// Whether a name reads like `2-Sep`, `Sep-02`, `02.Sep`, `2024-09-02` or `9/2/2024`.
fn is_date(name: &str) -> bool {
    const MONTHS: [&str; 9] = ["Feb", "Mar", "Mrz", "Apr", "Sep", "Oct", "Okt", "Nov", "Dec"];
    let name = name.split([' ', '_']).next().unwrap_or_default();
    let digits = |part: &str, most: usize| {
        (1..=most).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
    };
    let month = |part: &str| MONTHS.iter().any(|month| month.eq_ignore_ascii_case(part));
    let year = |part: &str| part.len() == 4 && digits(part, 4) && part.starts_with("20");
    let mut parts = name.split(['-', '/', '.']);
    match [parts.next(), parts.next(), parts.next(), parts.next()] {
        [Some(a), Some(b), None, None] => digits(a, 2) && month(b) || MONTHS.contains(&a) && digits(b, 2),
        [Some(a), Some(b), Some(c), None] if month(b) => digits(a, 2) && digits(c, 4),
        [Some(a), Some(b), Some(c), None] => {
            digits(b, 2) && (year(a) && digits(c, 2) || digits(a, 2) && year(c))
        }
        _ => false,
    }
}
