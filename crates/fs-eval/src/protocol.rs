//! The ways in which an experiment scores a method.

use serde::{Deserialize, Serialize};

/// Which rows choose the features, and which score them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    /// Select on all rows, and score on those same rows.
    AsPublished,
    /// Select inside an outer fold, and score the rows that it held out.
    Nested,
    /// As published, with the labels shuffled afresh for each run.
    Shuffled,
}

impl Protocol {
    /// Every protocol.
    pub const ALL: [Self; 3] = [Self::AsPublished, Self::Nested, Self::Shuffled];

    /// Its name in a heading.
    pub fn label(self) -> &'static str {
        match self {
            Self::AsPublished => "as published",
            Self::Nested => "nested",
            Self::Shuffled => "shuffled labels",
        }
    }
}
