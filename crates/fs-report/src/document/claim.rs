//! A study's claims, and the verdicts on them.

use serde::{Deserialize, Serialize};

use super::{Document, Table, Value};

/// One way to read a study's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    /// A short name.
    pub name: String,
    /// The passage or the fact that it rests on.
    pub basis: String,
}

/// One statement of a study, beside what we found under the reading that favours it most.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Claim {
    /// The statement.
    pub text: String,
    /// The name of that reading; empty if the claim has only one.
    pub reading: String,
    /// The study's figure.
    pub published: Value,
    /// Ours under the study's protocol, where the scored rows also guided the selection.
    pub as_published: Value,
    /// The middle 95% of our replications of that protocol.
    pub range: Value,
    /// The percentage of those replications that meet the claim as printed, with no margin.
    pub share: Value,
    /// What a control, such as random search, gets under that protocol.
    pub control: Value,
    /// Ours on rows that the selection never saw.
    pub nested: Value,
    /// Ours under the study's protocol with the labels shuffled, where there is nothing to find.
    pub shuffled: Value,
    /// How the replications bear on it, whatever the data; `None` if there are none.
    pub support: Option<Support>,
    /// What follows by [`Document::verdict_rule`].
    pub verdict: Verdict,
    /// Why, where the numbers do not say; may be empty.
    pub remark: String,
    /// What it should be read against, under any reading; may be empty.
    pub context: String,
    /// The data sets that it needs, and that were absent or outside the profile.
    pub absent_data: Vec<String>,
    /// The same statement under each of its readings, if it has several.
    pub readings: Vec<Claim>,
}

/// How replications bear on a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Support {
    /// Hardly any comes near it.
    Unmet,
    /// They do not decide.
    Open,
    /// Most meet it.
    Met,
}

impl Support {
    /// In words.
    pub fn label(self) -> &'static str {
        match self {
            Self::Unmet => "not met",
            Self::Open => "inconclusive",
            Self::Met => "met",
        }
    }
}

/// Whether a claim reproduces, and whether it holds on unseen patients.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Met as published, and nested.
    Holds,
    /// Met as published, but not nested.
    AsPublishedOnly,
    /// Our replications neither bear it out nor rule it out.
    Inconclusive,
    /// Not met as published, under any reading.
    NotReproduced,
    /// Met as published, on data that stand in for the study's.
    MetOnStandIn,
    /// Inconclusive on such data.
    InconclusiveOnStandIn,
    /// Not met as published on such data.
    UnmetOnStandIn,
    /// Some of its data are absent, or the published figure cannot be a target.
    NotComparable,
    /// Data or results are missing.
    #[default]
    NotRun,
}

impl Verdict {
    /// Every verdict.
    pub const ALL: [Self; 9] = [
        Self::Holds,
        Self::AsPublishedOnly,
        Self::Inconclusive,
        Self::NotReproduced,
        Self::MetOnStandIn,
        Self::InconclusiveOnStandIn,
        Self::UnmetOnStandIn,
        Self::NotComparable,
        Self::NotRun,
    ];

    /// The verdict in words.
    pub fn label(self) -> &'static str {
        match self {
            Self::Holds => "reproduces and holds",
            Self::AsPublishedOnly => "reproduces as published only",
            Self::Inconclusive => "inconclusive",
            Self::NotReproduced => "not reproduced",
            Self::MetOnStandIn => "met on stand-in data",
            Self::InconclusiveOnStandIn => "inconclusive on stand-in data",
            Self::UnmetOnStandIn => "not met on stand-in data",
            Self::NotComparable => "not comparable",
            Self::NotRun => "not run",
        }
    }
}

impl Claim {
    /// Its remark, and then its context.
    pub fn remarks(&self) -> String {
        format!("{} {}", self.remark, self.context).trim().to_owned()
    }

    /// The claims as a table, one a row.
    pub fn table<'a>(id: &str, title: &str, claims: impl IntoIterator<Item = &'a Self>) -> Option<Table> {
        let row = |claim: &Self| {
            let Self { text, published, as_published, nested, shuffled, verdict, .. } = claim.clone();
            let Self { reading, range, share, control, .. } = claim.clone();
            let [text, verdict, remark, reading] =
                [&text, verdict.label(), &claim.remarks(), &reading].map(Value::text);
            vec![
                text,
                published,
                as_published,
                nested,
                shuffled,
                verdict,
                remark,
                reading,
                range,
                share,
                control,
            ]
        };
        let columns = [
            "claim",
            "published",
            "as published",
            "nested",
            "shuffled labels",
            "verdict",
            "remark",
            "reading",
            "range",
            "% that meet it",
            "control",
        ];
        let rows = Vec::from_iter(claims.into_iter().map(row));
        (!rows.is_empty()).then(|| Table {
            id: id.to_owned(),
            title: title.to_owned(),
            columns: columns.map(str::to_owned).into(),
            key_columns: 1,
            rows,
            ..Table::default()
        })
    }
}

impl Document {
    /// The claims as a table with the id `claims`, if there are any.
    pub fn claims_table(&self) -> Option<Table> {
        Claim::table("claims", "Claims", &self.claims)
    }

    /// The claims that have several readings, under each, as a table with the id `claims-by-reading`.
    pub fn readings_table(&self) -> Option<Table> {
        let each = self.claims.iter().flat_map(|claim| &claim.readings);
        Claim::table("claims-by-reading", "Claims under each reading", each)
    }
}
