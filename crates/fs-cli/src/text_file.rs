//! Small files of text: recipes, panels and summaries.

use std::path::Path;

use anyhow::{Context, Result};

/// Parses the file. Any error names the file.
pub fn open<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, fs_select::SelectError>) -> Result<T> {
    parse(&fs_files::read_text(path)?).with_context(|| path.display().to_string())
}
