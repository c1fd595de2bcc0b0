//! What a user may say about a file when the defaults are not enough.

use std::path::{Path, PathBuf};

use fs_core::OutcomeKind;
use serde::{Deserialize, Serialize};

/// How to read a file. The defaults suit a file whose layout and label are plain.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ReadOptions {
    /// The column that holds each sample's class or number, in the file or in the sample sheet.
    pub label: Option<String>,
    /// Whether the label holds classes or a number, if its values should not decide.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<OutcomeKind>,
    /// The column of follow-up times, for a survival outcome.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    /// The column that says whether the follow-up ended in the event.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<String>,
    /// A sample sheet, which is joined by id, or a CLS file.
    pub labels: Option<PathBuf>,
    /// The column that names the samples.
    pub id: Option<String>,
    /// The column that names each sample's patient.
    pub group: Option<String>,
    /// The column that names each sample's batch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch: Option<String>,
    /// Columns that are always in the model, from the file or the sample sheet.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub covariates: Vec<String>,
    /// The column that names the features, in a file that has them in rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feature_id: Option<String>,
    /// A table that maps probes to genes. Each gene becomes the mean of its probes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub annotation: Option<PathBuf>,
    /// A list of names, or another data file. Only the features that it names may be chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidates: Option<PathBuf>,
    /// Columns to leave out. A name that ends in `*` stands for every column that starts so.
    pub drop: Vec<String>,
    /// The class that sensitivity refers to, or the value that marks an event.
    pub positive: Option<String>,
    /// The file has features in rows and samples in columns.
    pub transpose: bool,
    /// The first row is data; columns are named by number, from 1.
    pub no_header: bool,
    /// The worksheet, R object or MATLAB variable to read, in a file that holds several.
    pub sheet: Option<String>,
    /// Words that mark a missing value, beside the usual ones.
    pub missing: Vec<String>,
    /// Columns to read as categories although they hold numbers.
    pub categorical: Vec<String>,
    /// Columns to keep as features although they look like ids, or only describe the samples.
    pub as_feature: Vec<String>,
    /// The decimal mark, `.` or `,`, for a file whose numbers do not show it.
    pub decimal: Option<char>,
    /// What is done about the depth of counts.
    pub normalize: Normalize,
    /// Take the table as its authors did, as the reproduction of a study must: only ids and dates are left out,
    /// and only ids that repeat group the samples. Nothing looks for batches, near-twins or follow-up times.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub literal: bool,
}

impl ReadOptions {
    /// The same options, with each file that they name at its `new` path.
    pub fn with_paths<E>(&self, new: impl Fn(&Path) -> Result<PathBuf, E>) -> Result<Self, E> {
        let mut options = self.clone();
        for path in
            [&mut options.labels, &mut options.annotation, &mut options.candidates].into_iter().flatten()
        {
            *path = new(path)?;
        }
        Ok(options)
    }
}

/// What is done about samples that were sequenced to different depths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Normalize {
    /// Counts, recognised by their noise, are divided by their depth or, if sparse, thinned to a common one.
    #[default]
    Auto,
    /// Counts per million of the sample's total. New samples then need the whole profile.
    Cpm,
    /// The values stay as they are.
    None,
}

fs_core::words!(Normalize, "normalisation", Auto = "auto", Cpm = "cpm", None = "none");
