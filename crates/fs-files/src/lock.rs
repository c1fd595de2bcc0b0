//! Keeping a second run out of a folder.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// A hold on a folder, until it is dropped or the process ends.
///
/// The lock is the system's, on the folder itself, so even a killed run leaves nothing to clear away. Where folders
/// cannot be locked (Windows, some network file systems), the hold is granted and keeps nobody out.
#[derive(Debug)]
pub struct FolderLock {
    _handle: Option<File>,
    /// The folder, if it did not exist before and is held by this run alone.
    created: Option<PathBuf>,
}

impl FolderLock {
    /// Holds `folder` alone, creating it if need be. If another run holds it, the error is of the kind
    /// [`ResourceBusy`](io::ErrorKind::ResourceBusy). A new folder that stays empty is removed again.
    pub fn exclusive(folder: &Path) -> io::Result<Self> {
        let created = (!folder.exists()).then(|| folder.to_owned());
        Ok(Self { _handle: hold(folder, File::try_lock)?, created })
    }

    /// Holds `folder` together with others that share it, such as the shards of one experiment.
    pub fn shared(folder: &Path) -> io::Result<Self> {
        Ok(Self { _handle: hold(folder, File::try_lock_shared)?, created: None })
    }
}

fn hold(folder: &Path, lock: fn(&File) -> Result<(), TryLockError>) -> io::Result<Option<File>> {
    let shown = folder.display();
    std::fs::create_dir_all(folder)
        .map_err(|error| io::Error::new(error.kind(), format!("cannot create {shown}: {error}")))?;
    let handle = File::open(folder).ok();
    if let Some(Err(TryLockError::WouldBlock)) = handle.as_ref().map(lock) {
        return Err(io::Error::new(
            io::ErrorKind::ResourceBusy,
            format!("another run is writing to {shown}"),
        ));
    }
    Ok(handle)
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        if let Some(folder) = &self.created {
            // This fails, as it should, once anything has been written there.
            let _ = std::fs::remove_dir(folder);
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn shards_share_a_folder_and_keep_other_runs_out() {
        let scratch = tempfile::tempdir().unwrap();
        let shards = [(); 2].map(|()| FolderLock::shared(scratch.path()).unwrap());
        assert_eq!(FolderLock::exclusive(scratch.path()).unwrap_err().kind(), io::ErrorKind::ResourceBusy);
        drop(shards);
        let _alone = FolderLock::exclusive(scratch.path()).unwrap();
        assert!(FolderLock::shared(scratch.path()).is_err());
    }

    #[test]
    fn a_run_that_wrote_nothing_leaves_no_folder() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("new");
        drop(FolderLock::exclusive(&folder).unwrap());
        drop(FolderLock::exclusive(scratch.path()).unwrap());
        assert!(!folder.exists() && scratch.path().exists());
    }
}
