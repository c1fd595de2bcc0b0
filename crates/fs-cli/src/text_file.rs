//! Small files of text: recipes, panels and summaries.

use std::path::Path;

use anyhow::{Context, Result};

/// Parses the file, in whichever Unicode form an editor saved it. Any error names the file.
pub fn open<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, fs_select::SelectError>) -> Result<T> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    parse(&text).with_context(|| path.display().to_string())
}
