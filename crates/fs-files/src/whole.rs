//! Files that appear whole or not at all.

use std::io::{self, Write};
use std::path::Path;
use std::sync::RwLock;

use tempfile::NamedTempFile;

/// Shared by all who have a temporary file on disk.
static WRITING: RwLock<()> = RwLock::new(());

/// Waits for the writes that are under way, and holds back all others while `exit` runs.
pub fn finish_writing<T>(exit: impl FnOnce() -> T) -> T {
    let _no_writes = WRITING.write();
    exit()
}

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
    let _writing = WRITING.read();
    let mut staged = Vec::new();
    for (path, contents) in files {
        let file = stage(path.as_ref(), contents.as_ref());
        let synced = file.and_then(|file| file.as_file().sync_data().map(|()| file));
        staged.push((synced.map_err(|error| naming(path.as_ref(), &error))?, path));
    }
    staged.into_iter().try_for_each(|(file, path)| persist(file, path.as_ref()))
}

/// As [`write_whole`], for one of many files that the program can make again. It does not wait for the disk, which
/// takes milliseconds, so a power cut may damage the file. One that has these contents already is left alone.
pub fn write_regenerable(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    if std::fs::read(path).is_ok_and(|stored| stored == contents.as_ref()) {
        return Ok(());
    }
    let _writing = WRITING.read();
    persist(stage(path, contents.as_ref()).map_err(|error| naming(path, &error))?, path)
}

fn persist(file: NamedTempFile, path: &Path) -> io::Result<()> {
    file.persist(path).map(drop).map_err(|failure| naming(path, &failure.error))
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
    Ok(file)
}

fn naming(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}
