//! What can look wrong with a data set, and how it is put to the user.

use std::fmt;

use serde::{Deserialize, Serialize};

use fs_core::wording::{count, listed};

/// Something that a user should know before trusting a result. `Display` gives a sentence and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "names", rename_all = "kebab-case")]
pub enum Finding {
    /// Features that each tell every sample's class, as a copy of the label or an outcome would.
    GivesLabelAway(Vec<String>),
    /// Samples whose values all equal those of an earlier sample.
    DuplicateSamples(Vec<String>),
    /// Classes with fewer than five samples, or patients if those are named; a mistyped label makes one.
    SmallClasses(Vec<String>),
    /// Numbers far outside their column's other values that seem to mark a gap, each as `age = 999`.
    CodesForGaps(Vec<String>),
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
        | Self::SmallClasses(names)
        | Self::CodesForGaps(names)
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
            Self::SmallClasses(_) => (
                "label",
                " that fewer than five patients have",
                "such a class is seldom predicted when held out, and can hide a signal in the others; correct a \
                 typing error, merge it with another, or leave its samples out with --missing LABEL",
            ),
            Self::CodesForGaps(_) => (
                "code",
                " far outside the other values of a column",
                "if it stands for a missing value, empty those cells, or name it with --missing, which applies to \
                 every column",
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
