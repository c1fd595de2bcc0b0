//! The keys of an experiment file. `docs/experiments.md` describes each.

use std::collections::BTreeMap;
use std::path::PathBuf;

use fs_data::ReadOptions;
use fs_eval::Cv;
use fs_eval::Protocol;
use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::claim::{ClaimSpec, ReadingSpec};
use super::layout::{Names, SectionSpec};
use crate::measure::{Averaging, Measure};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct File {
    /// Checked before the rest is read.
    pub format: u32,
    pub name: Option<Spanned<String>>,
    pub title: Option<String>,
    pub citation: Option<String>,
    #[serde(default)]
    pub summary: String,
    #[serde(default)]
    pub notes: Vec<String>,
    pub published: Option<PathBuf>,
    /// How to get absent data. With it, an absent set is left out; without, it is an error.
    pub missing_data_help: Option<String>,
    #[serde(default)]
    pub seed: u64,
    pub runs: Option<usize>,
    pub metric: Option<Measure>,
    #[serde(default)]
    pub average: Averaging,
    #[serde(default)]
    pub profiles: BTreeMap<String, Profile>,
    #[serde(default)]
    pub protocols: BTreeMap<Protocol, ProtocolSpec>,
    pub data: Vec<Spanned<DataSpec>>,
    #[serde(default)]
    pub grid: BTreeMap<String, Vec<Value>>,
    /// Each becomes a [`MethodSpec`] once its variables are filled in.
    pub methods: Vec<Spanned<Table>>,
    #[serde(default)]
    pub readings: Vec<ReadingSpec>,
    #[serde(default)]
    pub claims: Vec<Spanned<ClaimSpec>>,
    #[serde(default)]
    pub sections: Vec<Spanned<SectionSpec>>,
}

/// One size of the experiment.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Profile {
    pub about: Option<String>,
    pub runs: Option<usize>,
    pub data: Names,
    pub set: Table,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ProtocolSpec {
    pub folds: Option<Spanned<usize>>,
    pub methods: Names,
    pub classifiers: Names,
    pub set: Table,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct DataSpec {
    pub name: String,
    pub published_as: Option<String>,
    pub path: Option<PathBuf>,
    #[serde(default)]
    pub sources: Vec<Candidate>,
    #[serde(default)]
    pub read: ReadOptions,
    #[serde(default)]
    pub set: Table,
}

/// A file that may supply a data set.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Candidate {
    pub path: PathBuf,
    /// How it differs from the data that the study used.
    pub stand_in: Option<String>,
    pub read: Option<ReadOptions>,
    /// The only classes whose samples are kept.
    #[serde(default)]
    pub classes: Vec<String>,
    /// A number to put in every gap.
    pub fill_gaps: Option<f64>,
    #[serde(default)]
    pub set: Table,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MethodSpec {
    pub name: String,
    #[serde(default)]
    pub classifier: String,
    /// A recipe, or the name of a preset.
    pub recipe: Value,
    #[serde(default)]
    pub data: Names,
    pub runs: Option<usize>,
    /// As published, score the final model by this split, not by the search's own.
    pub rescore: Option<Cv>,
}
