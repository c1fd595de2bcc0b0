//! A folder of results: `plan.json`, and one file in `cells/` for each cell.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::record::{Outcome, Outline, STORE_FORMAT};
use crate::{Plan, StudyError};

const OUTLINE: &str = "plan.json";

/// The folder that a [`Plan`] is run into. Files appear whole or not at all, and no finished cell is ever
/// deleted, so any number of shards may share it and a killed run resumes.
#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
}

/// Enough of any version's outline to tell whose results a folder holds.
#[derive(Deserialize)]
struct Owner {
    format: u32,
    name: String,
    profile: String,
}

impl Store {
    /// Claims `folder` for `plan`. Unless `force` is set, it must be new, empty, or hold the same experiment
    /// and profile.
    pub fn create(folder: impl Into<PathBuf>, plan: &Plan, force: bool) -> Result<Self, StudyError> {
        let store = Self::at(folder);
        if let Some(contents) = store.other_contents(&plan.outline).filter(|_| !force) {
            return Err(StudyError::Occupied(store.folder, contents));
        }
        write_json(&store.folder.join(OUTLINE), &plan.outline)?;
        Ok(store)
    }

    /// A folder to look into, which need not exist. Nothing is written.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// Whether a plan has been run into it.
    pub fn has_plan(&self) -> bool {
        self.folder.join(OUTLINE).is_file()
    }

    /// The folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn other_contents(&self, outline: &Outline) -> Option<String> {
        // Listed before the outline is read: another shard writes that first, and may do so at any moment.
        let mut entries = std::fs::read_dir(&self.folder).ok()?.flatten();
        entries.find(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))?;
        match self.owner() {
            Ok(Owner { name, profile, .. }) => (name != outline.name || profile != outline.profile)
                .then(|| format!("the results of `{name}`, profile `{profile}`")),
            // A damaged outline must not lock its cells away.
            Err(_) if self.has_plan() && self.folder.join("cells").is_dir() => None,
            Err(_) => Some("other files".to_owned()),
        }
    }

    fn owner(&self) -> Result<Owner, StudyError> {
        self.read_outline()
    }

    pub(crate) fn outline(&self) -> Result<Outline, StudyError> {
        match self.owner()?.format {
            STORE_FORMAT => self.read_outline(),
            other => Err(StudyError::NewerResults(self.folder.clone(), other)),
        }
    }

    fn read_outline<T: serde::de::DeserializeOwned>(&self) -> Result<T, StudyError> {
        let path = self.folder.join(OUTLINE);
        let outline = std::fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        outline.map_err(|error| StudyError::Unreadable(path, error))
    }

    /// A cell's outcome. A damaged file counts as none, so the cell is run again.
    pub(crate) fn load(&self, key: &str) -> Option<Outcome> {
        serde_json::from_slice(&std::fs::read(self.cell_path(key)).ok()?).ok()
    }

    pub(crate) fn has_finished(&self, key: &str) -> bool {
        matches!(self.load(key), Some(Outcome::Runs(_)))
    }

    pub(crate) fn save(&self, key: &str, outcome: &Outcome) -> Result<(), StudyError> {
        write_json(&self.cell_path(key), outcome)
    }

    fn cell_path(&self, key: &str) -> PathBuf {
        self.folder.join("cells").join(key).with_extension("json")
    }
}

fn write_json(path: &Path, value: &impl Serialize) -> Result<(), StudyError> {
    let json = serde_json::to_vec(value).map_err(Into::into);
    json.and_then(|json| fs_files::write_regenerable(path, json)).map_err(StudyError::Unwritable)
}
