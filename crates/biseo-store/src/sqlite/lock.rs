//! Holding sessions between processes. A process locks a file of its own, and holds a session by
//! linking the session's name to that file. So a waiting turn costs no descriptor, and since the
//! system frees a dead process's lock, a crashed turn never blocks its session.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::backend::{Lease, locked};

/// NTFS allows a file 1,023 links.
const MAX_LINKS: usize = 1000;
const ANCHOR: &str = "process-";
/// A younger file may be about to be locked.
const SETTLED: Duration = Duration::from_mins(1);

pub(super) struct Locks {
    pub folder: PathBuf,
    /// The locked file that new links point to.
    anchor: Mutex<Option<Arc<NamedTempFile>>>,
}

pub(super) struct Link {
    path: PathBuf,
    _anchor: Arc<NamedTempFile>,
}

impl Locks {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, anchor: Mutex::default() }
    }

    /// `None` while a living process has the name.
    pub fn try_take(&self, name: &str) -> io::Result<Option<Link>> {
        // Kept to the end, or two of our threads could take each other for the dead holder.
        let mut newest = locked(&self.anchor);
        let anchor = match newest.take().filter(|it| Arc::strong_count(it) <= MAX_LINKS) {
            Some(anchor) => anchor,
            None => self.new_anchor()?,
        };
        let path = self.folder.join(name);
        let is_ours = link(anchor.path(), &path)?
            || (remove_if_abandoned(&path)? && link(anchor.path(), &path)?);
        *newest = Some(anchor.clone());
        Ok(is_ours.then(|| Link { path, _anchor: anchor }))
    }

    fn new_anchor(&self) -> io::Result<Arc<NamedTempFile>> {
        self.remove_old_anchors()?;
        let file = NamedTempFile::with_prefix_in(ANCHOR, &self.folder)?;
        file.as_file().lock()?;
        // It is empty, and an administrator's command must not shut out the server's account.
        #[cfg(unix)]
        file.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
        Ok(Arc::new(file))
    }

    /// Those of killed processes. One that stays does no harm.
    fn remove_old_anchors(&self) -> io::Result<()> {
        for entry in self.folder.read_dir()?.flatten() {
            let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            if entry.file_name().to_string_lossy().starts_with(ANCHOR) && age() > Some(SETTLED) {
                drop(remove_if_abandoned(&entry.path()));
            }
        }
        Ok(())
    }
}

/// Whether the name was free.
fn link(anchor: &Path, name: &Path) -> io::Result<bool> {
    match fs::hard_link(anchor, name) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        linked => linked.map(|()| true),
    }
}

/// Whether the name may be free now.
fn remove_if_abandoned(name: &Path) -> io::Result<bool> {
    let file = match File::open(name) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(true),
        opened => opened?,
    };
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Ok(false),
        Err(TryLockError::Error(error)) => return Err(error),
    }
    // Another process may have taken the name over between our opening and locking it.
    let abandoned = Handle::from_file(file)?;
    if Handle::from_path(name).is_ok_and(|named| named == abandoned) {
        fs::remove_file(name)?;
    }
    Ok(true)
}

impl Lease for Link {}

impl Drop for Link {
    fn drop(&mut self) {
        drop(fs::remove_file(&self.path));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_one_holder_until_it_lets_go_or_dies() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = [(); 2].map(|()| Locks::new(folder.path().into()));
        let (held, other) = (first.try_take("a").unwrap(), first.try_take("b").unwrap().unwrap());
        assert!(held.is_some() && second.try_take("a").unwrap().is_none());
        drop(held);
        assert!(second.try_take("a").unwrap().is_some() && second.try_take("b").unwrap().is_none());

        other._anchor.as_file().unlock().unwrap();
        assert!(second.try_take("b").unwrap().is_some());
    }

    #[test]
    fn many_holds_share_few_files_and_leave_none() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = [(); 2].map(|()| Locks::new(folder.path().into()));
        let files = || folder.path().read_dir().unwrap().count();
        let killed = File::create(folder.path().join("process-killed")).unwrap();
        killed.set_modified(std::time::UNIX_EPOCH).unwrap();
        let take = |number: usize| first.try_take(&number.to_string()).unwrap().unwrap();
        let held = Vec::from_iter((0..=MAX_LINKS).map(take));
        assert_eq!(files(), held.len() + 2);
        assert!(second.try_take("0").unwrap().is_none());
        drop((held, first, second));
        assert_eq!(files(), 0);
    }
}
