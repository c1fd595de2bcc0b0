//! `data/manifest.toml`, as far as the tasks need it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fs_data::{Dataset, ReadOptions};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Manifest {
    #[serde(rename = "set")]
    pub sets: Vec<Set>,
}

#[derive(Deserialize)]
pub struct Set {
    pub id: String,
    pub citation: String,
    pub shape: Shape,
    /// Of the bundled file.
    pub sha256: Option<String>,
    pub upstream: Option<Upstream>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Shape {
    pub samples: usize,
    pub features: usize,
    pub classes: usize,
    pub gaps: usize,
}

/// Where a set that we may not ship comes from, and how it is converted.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upstream {
    pub files: Vec<PinnedFile>,
    pub label: String,
    /// Our names for its classes.
    #[serde(default)]
    pub rename: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PinnedFile {
    pub repository: String,
    pub commit: String,
    pub path: String,
    pub sha256: String,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("manifest.toml");
        let text =
            std::fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        toml::from_str(&text).with_context(|| format!("cannot read {}", path.display()))
    }
}

impl Set {
    /// Where its file belongs, within the data `folder`.
    pub fn path(&self, folder: &Path) -> PathBuf {
        let name = format!("{}.csv.gz", self.id);
        if self.upstream.is_some() { folder.join("cache").join(name) } else { folder.join(name) }
    }

    /// Checks that `stored` is a file of this set: it reads, and has the manifest's shape and checksum.
    pub fn verify(&self, stored: &[u8]) -> Result<()> {
        let reading =
            fs_data::read_bytes(&self.id, stored, &ReadOptions { literal: true, ..ReadOptions::default() })?;
        let (found, expected) = (Shape::of(&reading.data), self.shape);
        ensure!(found == expected, "it has {found:?}, but the manifest says {expected:?}");
        ensure!(
            self.sha256.iter().all(|pinned| *pinned == reading.checksum),
            "its SHA-256 is not the manifest's"
        );
        Ok(())
    }
}

impl Shape {
    fn of(data: &Dataset) -> Self {
        let table = data.table();
        Self {
            samples: table.n_samples(),
            features: table.n_features(),
            classes: data.classes().len(),
            gaps: table.n_missing(),
        }
    }
}
