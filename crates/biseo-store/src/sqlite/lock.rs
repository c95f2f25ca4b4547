//! A session's lock file. The system frees a dead process's lock, so a crashed turn never blocks
//! its session.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::backend::Lease;

pub(super) struct LockFile {
    path: PathBuf,
    _locked: Handle,
}

impl LockFile {
    pub fn try_take(path: &Path) -> io::Result<Option<Self>> {
        let file = File::options().create(true).write(true).truncate(false).open(path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(error),
        }
        // The last holder may have removed the file between our opening and locking it.
        let locked = Handle::from_file(file)?;
        let still_there = Handle::from_path(path).is_ok_and(|named| named == locked);
        Ok(still_there.then(|| Self { path: path.to_owned(), _locked: locked }))
    }
}

impl Lease for LockFile {}

impl Drop for LockFile {
    /// Removes the file while it is still locked. One that stays behind does no harm.
    fn drop(&mut self) {
        drop(std::fs::remove_file(&self.path));
    }
}
