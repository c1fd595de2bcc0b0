//! What an experiment found, described for any renderer. Every statistic is already computed, and all
//! text is plain: a renderer escapes it.

mod claim;
mod figure;
mod table;

use serde::{Deserialize, Serialize};

pub use claim::{Claim, Reading, Support, Verdict};
pub use figure::{BarSeries, BoxSummary, Figure, Plot, RankedMethod, Series};
pub use table::{Table, Value};

pub use fs_eval::Protocol;

/// Where a number comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// The study's own text.
    Published,
    /// Our runs under a protocol.
    Ours(Protocol),
}

impl Origin {
    /// Its name in a heading.
    pub fn label(self) -> &'static str {
        match self {
            Self::Published => "published",
            Self::Ours(protocol) => protocol.label(),
        }
    }
}

/// The findings of one experiment: a page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// The experiment's name, safe as a file name.
    pub name: String,
    /// The page's title.
    pub title: String,
    /// The study that is reproduced, if any.
    pub citation: Option<String>,
    /// What was run, in a few sentences.
    pub summary: String,
    /// The profile that made every number; each table must show it.
    pub profile: String,
    /// What went wrong or is missing: absent data, stand-ins, failed cells. Shown before the numbers.
    pub warnings: Vec<String>,
    /// The readings and conventions that the numbers rest on.
    pub notes: Vec<String>,
    /// What became of the claims, in two plain sentences; empty without claims.
    #[serde(default)]
    pub overview: Vec<String>,
    /// The study's headline figures beside ours.
    #[serde(default)]
    pub headline: Option<Figure>,
    /// The ways in which the study's text was read, where it allows several.
    #[serde(default)]
    pub readings: Vec<Reading>,
    /// The study's claims, if any.
    pub claims: Vec<Claim>,
    /// Its claims about time, with their figures. Those differ from run to run, so `claims` has the rows without.
    #[serde(default)]
    pub timed_claims: Vec<Claim>,
    /// How the verdicts were reached; empty without claims.
    pub verdict_rule: String,
    /// The tables and figures.
    pub sections: Vec<Section>,
}

impl Document {
    /// Every table of every section.
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.sections.iter().flat_map(|section| &section.tables)
    }
}

/// Tables and figures under one heading.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Section {
    /// The heading.
    pub title: String,
    /// Paragraphs that open the section.
    pub text: Vec<String>,
    /// Its tables.
    pub tables: Vec<Table>,
    /// Its figures.
    pub figures: Vec<Figure>,
}
