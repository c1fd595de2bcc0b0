//! Opening JSON files that carry a format version.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::SelectError;
use crate::error::Result;

/// Parses a stored `what`, unless its format is past the `newest` that this release knows.
pub fn open<T: DeserializeOwned>(text: &str, what: &str, newest: u64) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u64,
    }
    let Versioned { format } = serde_json::from_str(text).map_err(|error| damaged(what, &error))?;
    if format > newest {
        return Err(SelectError::Panel(format!(
            "the {what} has format version {format}, from a newer genesift; this one reads up to {newest}\n\
             help: upgrade genesift"
        )));
    }
    serde_json::from_str(text).map_err(|error| damaged(what, &error))
}

pub fn damaged(what: &str, why: &dyn std::fmt::Display) -> SelectError {
    SelectError::Panel(format!(
        "the file is damaged, or is not a {what}: {why}\nhelp: restore it, or run `genesift select --out DIR` again"
    ))
}
