//! What an experiment found, described for any renderer. Every statistic is already computed, and all
//! text is plain: a renderer escapes it.

mod figure;
mod table;

use serde::{Deserialize, Serialize};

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
    /// The study's claims, if any.
    pub claims: Vec<Claim>,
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

    /// The claims as a table with the id `claims`, if there are any.
    pub fn claims_table(&self) -> Option<Table> {
        let row = |claim: &Claim| {
            let Claim { text, published, as_published, nested, shuffled, verdict, remark } = claim.clone();
            let (verdict, remark) = (Value::text(verdict.label()), Value::Text(remark));
            vec![Value::Text(text), published, as_published, nested, shuffled, verdict, remark]
        };
        let columns =
            ["claim", "published", "as published", "nested", "shuffled labels", "verdict", "remark"];
        (!self.claims.is_empty()).then(|| Table {
            id: "claims".to_owned(),
            title: "Claims".to_owned(),
            caption: self.verdict_rule.clone(),
            columns: columns.map(str::to_owned).into(),
            key_columns: 1,
            rows: self.claims.iter().map(row).collect(),
            ..Table::default()
        })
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

/// One statement of a study, beside what we found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    /// The statement.
    pub text: String,
    /// The study's figure.
    pub published: Value,
    /// Ours under the study's protocol, where the scored rows also guided the selection.
    pub as_published: Value,
    /// Ours on rows that the selection never saw.
    pub nested: Value,
    /// Ours under the study's protocol with the labels shuffled, where there is nothing to find.
    pub shuffled: Value,
    /// What follows by [`Document::verdict_rule`].
    pub verdict: Verdict,
    /// Why, where the numbers do not say; may be empty.
    pub remark: String,
}

/// Whether a claim reproduces, and whether it holds on unseen patients.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Met as published, and nested.
    Holds,
    /// Met as published, but not nested.
    AsPublishedOnly,
    /// Not met as published.
    NotReproduced,
    /// The data are a stand-in, or the published figure cannot be a target.
    NotComparable,
    /// Data or results are missing.
    NotRun,
}

impl Verdict {
    /// Every verdict.
    pub const ALL: [Self; 5] =
        [Self::Holds, Self::AsPublishedOnly, Self::NotReproduced, Self::NotComparable, Self::NotRun];

    /// The verdict in words.
    pub fn label(self) -> &'static str {
        match self {
            Self::Holds => "reproduces and holds",
            Self::AsPublishedOnly => "reproduces as published only",
            Self::NotReproduced => "not reproduced",
            Self::NotComparable => "not comparable",
            Self::NotRun => "not run",
        }
    }
}
