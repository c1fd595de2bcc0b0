//! How samples are compared when they come in batches, so that the batch earns a method no credit.

use std::borrow::Cow;

use fs_data::{Dataset, View};
use serde::{Deserialize, Serialize};

/// Where batches hold one class each, every class needs this many for whole batches to be held out. With fewer, no
/// order of the batches is rarer than one in twenty.
const MIN_BATCHES_PER_CLASS: usize = 4;

/// The batches of a table, and what was done about them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batches {
    /// How many there are.
    pub count: usize,
    /// How the headline estimate keeps clear of them.
    pub comparison: Comparison,
    /// Classes that share no batch with another, and so have no part in an estimate within batches.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unmatched: Vec<String>,
    /// How many samples have no part in such an estimate, as their batch holds only their class.
    #[serde(default)]
    pub unscored: usize,
}

/// A way to keep batches out of an estimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Comparison {
    /// Samples are compared only with others of their batch.
    Within,
    /// Nearly every batch holds one class, so whole batches are held out, and each counts as one patient.
    HeldOutWhole,
    /// There is none: batch and outcome cannot be told apart, and the estimate is that of guessing.
    Confounded,
}

impl Batches {
    /// Chooses the comparison that rests on the most independent units. It reads how the outcome is spread over the
    /// batches, and no measurement. `None` unless there are several batches.
    pub fn of(data: &Dataset) -> Option<Self> {
        let (rows, count) = (data.all_rows(), data.batch_names().len());
        let batches = data.batches().filter(|_| count > 1)?;
        let (mut first_rows, credit) = (vec![None; count], rows.credit());
        let is_mixed = (0..batches.len())
            .any(|row| !data.outcome().is_same(row, *first_rows[batches[row]].get_or_insert(row)));
        let of_class = |class: usize| (0..batches.len()).filter(move |&row| data.labels()[row] == class);
        let within = |class: usize| {
            fs_eval::effective_patients(of_class(class).map(|row| (patient(&rows, row), credit[row])))
        };
        let whole = |class: usize| {
            std::collections::BTreeSet::from_iter(of_class(class).map(|row| batches[row])).len()
        };
        let classes = || 0..data.classes().len();
        let fewest_batches = classes().map(whole).min().unwrap_or(0);
        let fewest_patients = classes().map(within).fold(f64::INFINITY, f64::min);
        let comparison = match is_mixed {
            _ if fewest_batches >= MIN_BATCHES_PER_CLASS && fewest_batches as f64 > 2.0 * fewest_patients => {
                Comparison::HeldOutWhole
            }
            true => Comparison::Within,
            false => Comparison::Confounded,
        };
        let unmatched = classes().filter(|&class| comparison == Comparison::Within && within(class) == 0.0);
        Some(Self {
            count,
            comparison,
            unscored: credit
                .iter()
                .filter(|&&credit| comparison == Comparison::Within && credit == 0.0)
                .count(),
            unmatched: unmatched.map(|class| data.classes()[class].clone()).collect(),
        })
    }

    /// The data as the headline estimate must see them.
    pub fn arrange<'a>(batches: Option<&Self>, data: &'a Dataset) -> Cow<'a, Dataset> {
        match batches {
            Some(Self { comparison: Comparison::HeldOutWhole, .. }) if !data.has_cohorts() => {
                Cow::Owned(data.with_batches_as_patients())
            }
            _ => Cow::Borrowed(data),
        }
    }
}

fn patient(rows: &View<'_>, row: usize) -> usize {
    rows.groups().map_or(row, |groups| groups[row])
}
