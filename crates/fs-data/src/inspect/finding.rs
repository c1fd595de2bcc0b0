//! What can look wrong with a data set, and how it is put to the user.

use std::fmt;

use serde::{Deserialize, Serialize};

use fs_core::wording::{count, listed};
use fs_core::{Advised, Explain, Remedy};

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

impl Explain for Finding {
    fn cause(&self) -> String {
        let (noun, what) = match self {
            Self::GivesLabelAway(_) => ("column", " giving the label away"),
            Self::DuplicateSamples(_) => ("duplicate sample", ", equal to an earlier one"),
            Self::SmallClasses(_) => ("label", " that fewer than five patients have"),
            Self::CodesForGaps(_) => ("code", " far outside the other values of a column"),
            Self::DatesAsNames(_) => ("gene name", " that a spreadsheet seems to have turned into a date"),
            Self::Constant(_) => ("constant column", ""),
            Self::Empty(_) => ("empty column", ""),
        };
        format!("{}{what}: {}", count(self.names().len(), noun), listed(self.names()))
    }

    fn remedy(&self) -> Option<Remedy> {
        Some(match self {
            Self::GivesLabelAway(_) => Remedy::new(
                "a strong marker can tell every sample's class; if this is a copy of the label, or known only \
                 afterwards, leave it out with ",
            )
            .setting("drop"),
            Self::DuplicateSamples(_) => Remedy::new(
                "a few coarse features can coincide by chance; true copies flatter the estimate, so remove \
                 them, or name the patients with ",
            )
            .setting("group"),
            Self::SmallClasses(names) => Remedy::new(
                "such a class is seldom predicted when held out, and can hide a signal in the others; correct a \
                 typing error, merge it with another, or leave its samples out with ",
            )
            .set("missing", names.first()?),
            Self::CodesForGaps(_) => {
                Remedy::new("if it stands for a missing value, empty those cells, or name it with ")
                    .setting("missing")
                    .text(", which applies to every column")
            }
            Self::DatesAsNames(_) => {
                "SEPT2 becomes 2-Sep and MARCH1 becomes 1-Mar; restore the names from the source".into()
            }
            Self::Constant(_) | Self::Empty(_) => return None,
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.worded(&Advised::as_flag))
    }
}
