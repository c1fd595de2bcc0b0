//! Opening JSON files that carry a format version.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::SelectError;
use crate::error::Result;

/// Parses a stored `what`, unless its format is past the `newest` that this release knows. An older one is
/// brought up to date by `migrate`.
pub fn open<T: DeserializeOwned>(
    text: &str,
    what: &'static str,
    newest: u64,
    migrate: impl FnOnce(&mut Value) -> serde_json::Result<()>,
) -> Result<T> {
    let mut stored: Value = serde_json::from_str(text).map_err(|error| damaged(what, &error))?;
    let format = stored["format"].as_u64().ok_or_else(|| damaged(what, &"it has no format version"))?;
    if format > newest {
        return Err(SelectError::TooNew { what, format, newest });
    }
    if format < newest {
        migrate(&mut stored).map_err(|error| damaged(what, &error))?;
        stored["format"] = newest.into();
    }
    serde_json::from_value(stored).map_err(|error| damaged(what, &error))
}

pub fn damaged(what: &'static str, why: &dyn std::fmt::Display) -> SelectError {
    SelectError::Damaged { what, why: why.to_string() }
}
