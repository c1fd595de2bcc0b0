//! What each column of a file is, and why.

use std::fmt;

use fs_formats::NonDetect;
use serde::{Deserialize, Serialize};

/// Every decision about how a file is read. A panel keeps it, so that new samples are read as training was.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Schema {
    /// Whether the file has its samples in rows or in columns.
    pub orientation: Orientation,
    /// The column that names the features, if they are in rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feature_id: Option<String>,
    /// The user's words and numbers for a gap, beside the usual ones.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    /// The decimal mark, if the file or the user showed one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal: Option<char>,
    /// How the assay marks what it did not detect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub non_detect: Option<NonDetect>,
    /// How events are written, if the outcome is survival.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<EventCodes>,
    /// What was done about the depth of sequencing.
    pub normalization: Normalization,
    /// Each thing that showed some samples to belong together.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub grouped_by: Vec<Grouping>,
    /// The columns of the file and of its sample sheet, with samples in rows.
    pub columns: Vec<ColumnSchema>,
}

impl Schema {
    /// The columns that have this role.
    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &ColumnSchema> {
        self.columns.iter().filter(move |column| column.role == role)
    }

    /// As much of this as is needed to read the features that pass `is_wanted`, with their samples, patients and
    /// outcomes.
    pub(crate) fn narrowed(&self, is_wanted: impl Fn(&str) -> bool) -> Self {
        let is_needed = |column: &&ColumnSchema| match column.role {
            Role::Feature => is_wanted(&column.name),
            role => role != Role::Ignored,
        };
        Self {
            columns: self.columns.iter().filter(is_needed).cloned().collect(),
            feature_id: self.feature_id.clone(),
            missing: self.missing.clone(),
            non_detect: self.non_detect.clone(),
            event: self.event.clone(),
            grouped_by: Vec::new(),
            ..*self
        }
    }
}

/// One column of a [`Schema`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnSchema {
    /// Its heading, made distinct from all others.
    pub name: String,
    /// What it is used for.
    pub role: Role,
    /// What it holds.
    pub kind: Kind,
    /// Why it has its role.
    pub reason: Reason,
}

/// The values of a column of events.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventCodes {
    /// The one that marks the event.
    pub event: String,
    /// Those that mark a censored time.
    pub censored: Vec<String>,
}

/// Where a file has its samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Orientation {
    /// One row for each sample.
    #[default]
    SamplesInRows,
    /// One row for each feature.
    FeaturesInRows,
}

fs_core::words!(
    Orientation,
    "orientation",
    SamplesInRows = "samples-in-rows",
    FeaturesInRows = "features-in-rows"
);

/// What was done about the depth of sequencing. Its constants are in the table's [`Origin`](crate::Origin).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Normalization {
    /// The values are as the file has them.
    #[default]
    None,
    /// Each sample was divided by its total.
    PerMillion,
    /// Each sample was divided by its depth, which a panel measures by a few reference genes.
    ReferenceGenes,
    /// Each sample was thinned to one total.
    Thinning,
}

fs_core::words!(
    Normalization,
    "normalisation",
    None = "none",
    PerMillion = "cpm",
    ReferenceGenes = "reference-genes",
    Thinning = "thinning"
);

/// What a column is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Role {
    /// It may be chosen for a panel.
    Feature,
    /// It is predicted: the label, or the time or the event of a survival outcome.
    Outcome,
    /// It names the samples.
    Sample,
    /// It shows which samples stay on one side of every split.
    Patient,
    /// It names the plate, run or centre.
    Batch,
    /// It is always in the model.
    Covariate,
    /// It is left out.
    Ignored,
}

fs_core::words!(
    Role,
    "role",
    Feature = "feature",
    Outcome = "outcome",
    Sample = "sample",
    Patient = "patient",
    Batch = "batch",
    Covariate = "covariate",
    Ignored = "ignored"
);

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Kind {
    /// Numbers, perhaps with limits of detection such as `<0.5`.
    Numbers,
    /// Words or codes that recur.
    Categories,
    /// Words that differ in most rows.
    Text,
    /// Dates, written as words or as numbers.
    Dates,
    /// Nothing but gaps.
    Empty,
}

fs_core::words!(
    Kind,
    "kind",
    Numbers = "numbers",
    Categories = "categories",
    Text = "text",
    Dates = "dates",
    Empty = "empty"
);

/// Why a column has its role. `Display` gives it in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// The user said so.
    Asked,
    /// The file's format says so.
    Declared,
    /// It holds dates.
    Dates,
    /// Its whole numbers count the rows.
    Serial,
    /// Its words differ in most rows.
    DistinctText,
    /// It holds codes that each come a few times.
    RepeatedCodes,
    /// Rows that share its value are far more alike than others.
    AlikeRows,
    /// No other column holds classes.
    OnlyClasses,
    /// Its heading says so, and its values fit.
    Heading,
    /// It is a follow-up time, which is known only afterwards.
    FollowUp,
    /// It is another outcome of the label's family.
    OtherOutcome,
    /// It is in the sample sheet, or annotates the samples.
    Annotation,
    /// Nothing suggests another role.
    Default,
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Asked => "as you asked",
            Self::Declared => "the file says so",
            Self::Dates => "dates",
            Self::Serial => "serial numbers",
            Self::DistinctText => "text that differs in most rows",
            Self::RepeatedCodes => "codes that each come a few times",
            Self::AlikeRows => "rows that share a value are far more alike than others",
            Self::OnlyClasses => "the only column of classes",
            Self::Heading => "by its heading",
            Self::FollowUp => "follow-up time, known only afterwards",
            Self::OtherOutcome => "another outcome, known only afterwards",
            Self::Annotation => "only describes the samples",
            Self::Default => "nothing suggests another role",
        })
    }
}

/// Evidence that some samples belong together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "column", rename_all = "kebab-case")]
pub enum Grouping {
    /// They share their value in this column.
    Column(String),
    /// Their ids in this column share a part, as `P01_rep1` and `P01_rep2` do.
    Stem(String),
    /// Their features are nearly the same.
    NearTwins,
}
