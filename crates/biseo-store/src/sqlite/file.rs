//! Notices when the path no longer names the file that was opened. SQLite would go on with the old
//! file, which no other process sees.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use crate::error::{Error, Result};

pub(super) struct OpenFile {
    pub path: PathBuf,
    identity: (u64, u64),
    is_lost: AtomicBool,
    opened: Instant,
    /// In seconds since it was opened.
    last_look: AtomicU64,
}

impl OpenFile {
    pub fn at(path: &Path) -> io::Result<Self> {
        Ok(Self {
            path: path.into(),
            identity: identity(path)?,
            is_lost: AtomicBool::new(false),
            opened: Instant::now(),
            last_look: AtomicU64::new(0),
        })
    }

    /// Once the file has been missed, this fails for good.
    pub fn check(&self) -> Result<()> {
        match identity(&self.path) {
            Ok(found) if found == self.identity => {}
            Err(error)
                if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Err(Error::from(error).at(self.path.display()));
            }
            _ => self.is_lost.store(true, Relaxed),
        }
        self.as_last_seen()
    }

    /// Looks at most once a second, so that reads stay cheap.
    pub fn check_now_and_then(&self) -> Result<()> {
        let second = self.opened.elapsed().as_secs();
        if self.last_look.load(Relaxed) >= second {
            return self.as_last_seen();
        }
        self.check().inspect(|()| self.last_look.store(second, Relaxed))
    }

    fn as_last_seen(&self) -> Result<()> {
        match self.is_lost.load(Relaxed) {
            false => Ok(()),
            true => Err(Error::failed(format!(
                "{} was removed, moved or replaced while it was open; restart Biseo",
                self.path.display()
            ))),
        }
    }
}

/// It must not open the file: closing any descriptor of it would end SQLite's locks.
#[cfg(unix)]
fn identity(path: &Path) -> io::Result<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().map(|it| (it.dev(), it.ino()))
}

/// Windows lets nobody move or replace a file that SQLite has open.
#[cfg(not(unix))]
fn identity(path: &Path) -> io::Result<(u64, u64)> {
    path.metadata().map(|_| (0, 0))
}
