//! What a profile can say about an export.
//!
//! Lists of headings and values are separated by spaces. They are compared by their letters and digits alone, in
//! lower case, so that `Protein IDs`, R's `Protein.IDs` and `protein_ids` are one heading.

use super::non_detect::Rule;
use crate::grid::Grid;
use crate::spelling::is_in;

/// An export has a column that names its features among so many first ones, which spares wide tables the search.
const LEADING_COLUMNS: usize = 40;

pub(super) struct Profile {
    pub name: &'static str,
    /// The headings that name the features, best first. One of them must be there.
    pub ids: &'static str,
    /// Of each of these lists, one more heading must be there.
    pub signature: &'static [&'static str],
    /// The headings of what else the instrument reports, which is neither a sample nor a fact about one.
    pub technical: &'static str,
    pub shape: Shape,
    /// The features that are none.
    pub controls: &'static [Mark],
    pub non_detects: Option<Rule>,
}

pub(super) enum Shape {
    /// Features in rows. The samples' headings start with the first of these prefixes that any has; with no
    /// prefixes, every column of numbers is a sample.
    Wide(&'static str),
    Long(Long),
}

/// One row for each measurement.
pub(super) struct Long {
    pub samples: &'static str,
    pub values: &'static str,
    /// A heading that tells apart features of the same name.
    pub keys: &'static str,
    pub batches: &'static str,
    /// The rows of control samples, which are left out.
    pub control_samples: &'static [Mark],
    /// The rows whose values do not count.
    pub failures: &'static [Mark],
    /// Whether several rows for one sample and feature are replicates, to be averaged.
    pub has_replicates: bool,
}

/// Rows that pass a test under one of some headings, and what they then are.
pub(super) struct Mark(pub &'static str, pub Test, pub &'static str);

pub(super) enum Test {
    /// The value is exactly one of these, in any case.
    Is(&'static str),
    /// It starts with one of these, in any case.
    StartsWith(&'static str),
    /// It is not this word, which other rows have.
    IsNot(&'static str),
    Exceeds(f64),
}

impl Profile {
    /// The grid's headings, if they bear this profile's signature.
    pub fn recognise(&self, grid: &Grid) -> Option<Headings> {
        let first =
            |count| Headings(grid.columns.iter().take(count).map(|column| key(&column.name)).collect());
        first(LEADING_COLUMNS).find(self.ids)?;
        let headings = first(usize::MAX);
        // A list of endings, like `.raw`, stands for file names.
        let has_file = |endings| {
            grid.columns
                .iter()
                .any(|column| column.name.rfind('.').is_some_and(|dot| is_in(endings, &column.name[dot..])))
        };
        self.signature.iter().all(|list| headings.find(list).is_some() || has_file(list)).then_some(headings)
    }
}

/// The headings of a grid, as they are compared.
pub(super) struct Headings(pub Vec<String>);

impl Headings {
    /// The columns under the listed headings, in the order of the list.
    pub fn all(&self, list: &str) -> impl Iterator<Item = usize> {
        list.split_whitespace().filter_map(|wanted| self.0.iter().position(|heading| heading == wanted))
    }

    pub fn find(&self, list: &str) -> Option<usize> {
        self.all(list).next()
    }

    pub fn is_in(&self, list: &str, column: usize) -> bool {
        !self.0[column].is_empty() && is_in(list, &self.0[column])
    }
}

/// The letters and digits of a text, in lower case. Applied Biosystems spells `Ct` with a Cyrillic letter.
pub(super) fn key(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .map(|c| if c == '\u{442}' { 't' } else { c })
        .collect()
}

/// For each of the stored `rows`, what the first of the `marks` that it passes says that it is.
pub(super) fn reasons(
    marks: &[Mark],
    grid: &Grid,
    headings: &Headings,
    rows: &[usize],
) -> Vec<Option<&'static str>> {
    let mut reasons = vec![None; rows.len()];
    for Mark(list, test, reason) in marks {
        for column in headings.all(list).map(|index| &grid.columns[index]) {
            if matches!(test, Test::IsNot(usual) if !grid.texts(column).any(|text| text.eq_ignore_ascii_case(usual)))
            {
                continue;
            }
            let passes = |row| match test {
                Test::Is(values) => is_in(values, &grid.text(row, column)),
                Test::StartsWith(starts) => {
                    let text = grid.text(row, column);
                    starts.split(' ').any(|start| {
                        text.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
                    })
                }
                Test::IsNot(usual) => Some(grid.text(row, column))
                    .is_some_and(|text| !text.is_empty() && !text.eq_ignore_ascii_case(usual)),
                Test::Exceeds(limit) => {
                    grid.meaning(row, column).number().is_some_and(|value| value > *limit)
                }
            };
            for (known, &row) in reasons.iter_mut().zip(rows) {
                *known = known.or_else(|| passes(row).then_some(*reason));
            }
        }
    }
    reasons
}
