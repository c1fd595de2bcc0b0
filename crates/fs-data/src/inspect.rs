//! What looks wrong with a data set. Every check costs at most one pass over the values.

use std::fmt;

use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::wording::{count, listed};
use crate::{Dataset, Table};

/// Something that a user should know before trusting a result. `Display` gives a sentence and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "names", rename_all = "kebab-case")]
pub enum Finding {
    /// Features that each tell every sample's class, as a copy of the label or an outcome would.
    GivesLabelAway(Vec<String>),
    /// Samples whose values all equal those of an earlier sample.
    DuplicateSamples(Vec<String>),
    /// Classes with a single sample, as a mistyped label makes.
    LoneClasses(Vec<String>),
    /// Feature names that are dates, as spreadsheets make of `SEPT2` and `MARCH1`.
    DatesAsNames(Vec<String>),
    /// Features with a single value.
    Constant(Vec<String>),
    /// Features with no value.
    Empty(Vec<String>),
}

impl Finding {
    /// Whether it can make a result wrong. Constant and empty features are merely useless.
    pub fn is_serious(&self) -> bool {
        !matches!(self, Self::Constant(_) | Self::Empty(_))
    }

    /// The features, samples or classes concerned.
    pub fn names(&self) -> &[String] {
        let (Self::GivesLabelAway(names)
        | Self::DuplicateSamples(names)
        | Self::LoneClasses(names)
        | Self::DatesAsNames(names)
        | Self::Constant(names)
        | Self::Empty(names)) = self;
        names
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (noun, what, help) = match self {
            Self::GivesLabelAway(_) => (
                "column",
                " giving the label away",
                "a strong marker can tell every sample's class; if this is a copy of the label, or known only \
                 afterwards, leave it out with --drop",
            ),
            Self::DuplicateSamples(_) => (
                "duplicate sample",
                ", equal to an earlier one",
                "a few coarse features can coincide by chance; true copies flatter the estimate, so remove \
                 them, or name the patients with --group",
            ),
            Self::LoneClasses(_) => (
                "label",
                " that only one sample has",
                "such a class is never predicted when held out, which lowers balanced accuracy; correct a typing \
                 error, or leave the sample out with --missing LABEL",
            ),
            Self::DatesAsNames(_) => (
                "gene name",
                " that a spreadsheet seems to have turned into a date",
                "SEPT2 becomes 2-Sep and MARCH1 becomes 1-Mar; restore the names from the source",
            ),
            Self::Constant(_) => ("constant column", "", ""),
            Self::Empty(_) => ("empty column", "", ""),
        };
        write!(out, "{}{what}: {}", count(self.names().len(), noun), listed(self.names()))?;
        if help.is_empty() { Ok(()) } else { write!(out, "\nhelp: {help}") }
    }
}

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

/// Whether the feature separates the classes without error, on more samples than chance would allow among
/// this many features. A column that is filled in for exactly one class of two counts as well.
fn gives_label_away(data: &Dataset, feature: usize) -> bool {
    let column = data.table().column(feature);
    // Rows are often sorted by class. Taken from both ends in turn, they soon show that classes overlap.
    let row = |turn: usize| if turn.is_multiple_of(2) { turn / 2 } else { column.len() - 1 - turn / 2 };
    let cells = || (0..column.len()).map(row).map(|row| (column[row], data.labels()[row]));
    let present = || cells().filter(|(value, _)| !value.is_nan());
    let n_levels = data.table().features()[feature].levels.len();
    let n_classes = data.classes().len();
    let by_gaps = || {
        let gaps = cells().map(|(value, class)| (usize::from(value.is_nan()), class));
        each_level_has_one_class(gaps, 2) && beats_chance(data, data.labels().iter().copied(), 2)
    };
    let separates = if n_levels > 0 {
        each_level_has_one_class(present().map(|(level, class)| (level as usize, class)), n_levels)
    } else {
        class_ranges_are_disjoint(present(), n_classes)
    };
    separates && beats_chance(data, present().map(|(_, class)| class), n_levels.max(n_classes)) || by_gaps()
}

fn each_level_has_one_class(mut cells: impl Iterator<Item = (usize, usize)>, n_levels: usize) -> bool {
    let mut class_of = vec![None; n_levels];
    cells.all(|(level, class)| *class_of[level].get_or_insert(class) == class)
}

fn class_ranges_are_disjoint(mut cells: impl Iterator<Item = (f64, usize)>, n_classes: usize) -> bool {
    let mut ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); n_classes];
    cells.all(|(value, class)| {
        let (low, high) = (ranges[class].0.min(value), ranges[class].1.max(value));
        ranges[class] = (low, high);
        ranges.iter().enumerate().all(|(other, range)| other == class || range.1 < low || high < range.0)
    })
}

/// Whether fewer than one table of noise in a hundred would hold a feature that sorts these `classes` into
/// `n_bins` pure bins: that is `classes^bins` ways out of the multinomial count of all orders.
fn beats_chance(data: &Dataset, classes: impl Iterator<Item = usize>, n_bins: usize) -> bool {
    let counts = crate::dataset::class_counts(&Vec::from_iter(classes), data.classes().len());
    let ln_factorial = |n: usize| libm::lgamma(n as f64 + 1.0);
    let orders = ln_factorial(counts.iter().sum()) - counts.iter().map(|&n| ln_factorial(n)).sum::<f64>();
    let pure_orders = n_bins as f64 * libm::log(counts.len() as f64);
    orders - pure_orders > libm::log(100.0 * data.table().n_features() as f64)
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
