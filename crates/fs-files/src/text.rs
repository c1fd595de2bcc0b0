//! Small files of text that a user may have edited.

use std::io;
use std::path::Path;

/// The file's text, in whichever Unicode form an editor saved it. Any error names the file.
pub fn read_text(path: &Path) -> io::Result<String> {
    let bytes = std::fs::read(path)
        .map_err(|error| io::Error::new(error.kind(), format!("cannot read {}: {error}", path.display())))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
