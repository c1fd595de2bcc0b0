//! Files that appear whole or not at all.

use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Writes `contents` to `path` through a temporary file beside it, creating folders as needed.
/// If anything fails, an earlier file at `path` is left as it was.
pub fn write_whole(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    write_together([(path, contents)])
}

/// As [`write_whole`], for a few files that belong together: none is replaced until all are written, so a
/// full disk cannot leave a mix of old and new.
pub fn write_together(
    files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
) -> io::Result<()> {
    let mut staged = Vec::new();
    for (path, contents) in files {
        staged.push((
            stage(path.as_ref(), contents.as_ref()).map_err(|error| naming(path.as_ref(), &error))?,
            path,
        ));
    }
    for (file, path) in staged {
        file.persist(&path).map_err(|failure| naming(path.as_ref(), &failure.error))?;
    }
    Ok(())
}

fn stage(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    // Let the umask decide, as for any other file: the default is private to the owner.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(folder)?;
    file.write_all(contents)?;
    file.as_file().sync_data()?;
    Ok(file)
}

fn naming(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}
