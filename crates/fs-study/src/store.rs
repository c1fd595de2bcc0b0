//! A folder of results: `plan.json`, and one file in `cells/` for each cell.

use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::record::{Outcome, Outline, STORE_FORMAT};
use crate::seal::{Unsealed, seal, unseal};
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
        write_json(&store.folder.join(OUTLINE), OUTLINE, &plan.outline)?;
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
        let text = std::fs::read_to_string(self.folder.join(OUTLINE));
        text.and_then(|text| Ok(serde_json::from_str(&text)?)).map_err(|error| self.unreadable(error))
    }

    pub(crate) fn outline(&self) -> Result<Outline, StudyError> {
        match self.owner()?.format {
            format @ 1..=STORE_FORMAT => {
                read_json(&self.folder.join(OUTLINE), OUTLINE, format).map_err(|error| self.unreadable(error))
            }
            other => Err(StudyError::NewerResults(self.folder.clone(), other)),
        }
    }

    fn unreadable(&self, error: io::Error) -> StudyError {
        StudyError::Unreadable(self.folder.join(OUTLINE), error)
    }

    /// The outcome of a cell of a plan in this `format`. A damaged file counts as none, so the cell is run again.
    pub(crate) fn load(&self, key: &str, format: u32) -> Option<Outcome> {
        read_json(&self.cell_path(key), key, format).ok()
    }

    pub(crate) fn has_finished(&self, key: &str) -> bool {
        matches!(self.load(key, STORE_FORMAT), Some(Outcome::Runs(_)))
    }

    pub(crate) fn save(&self, key: &str, outcome: &Outcome) -> Result<(), StudyError> {
        write_json(&self.cell_path(key), key, outcome)
    }

    fn cell_path(&self, key: &str) -> PathBuf {
        self.folder.join("cells").join(key).with_extension("json")
    }
}

fn read_json<T: DeserializeOwned>(path: &Path, name: &str, format: u32) -> io::Result<T> {
    let text = std::fs::read_to_string(path)?;
    match unseal(name, &text) {
        Unsealed::Intact(object) => Ok(serde_json::from_str(&object)?),
        Unsealed::Bare if format == 1 => Ok(serde_json::from_str(&text)?),
        _ => Err(io::Error::new(io::ErrorKind::InvalidData, "it was changed after it was written")),
    }
}

fn write_json(path: &Path, name: &str, value: &impl Serialize) -> Result<(), StudyError> {
    let json = serde_json::to_string(value).map_err(Into::into);
    json.and_then(|json| fs_files::write_regenerable(path, seal(name, &json))).map_err(StudyError::Unwritable)
}
