//! One holder for each session: a queue within this process, and a file lock between processes.
//!
//! The system frees a dead process's lock, so a crashed turn never blocks its session.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use biseo_core::store::{Result, SessionKey, StoreError};
use same_file::Handle;
use tokio::sync::{Mutex as Queue, OwnedMutexGuard};

const POLL: Duration = Duration::from_millis(10);

pub(super) struct Locks {
    /// `None` for a store in memory, which no other process sees.
    folder: Option<PathBuf>,
    queues: Mutex<Queues>,
}

#[derive(Default)]
struct Queues {
    by_session: HashMap<SessionKey, Arc<Queue<()>>>,
    /// The size at which idle queues are next cleared away.
    sweep_at: usize,
}

pub(super) struct Lock {
    _file: Option<LockFile>,
    _turn: OwnedMutexGuard<()>,
}

impl Locks {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, queues: Mutex::default() }
    }

    pub async fn take(&self, session: &SessionKey, patience: Duration) -> Result<Lock> {
        let wait = async {
            let turn = self.queue(session).lock_owned().await;
            let Some(folder) = &self.folder else {
                return Ok(Lock { _file: None, _turn: turn });
            };
            let path =
                folder.join(biseo_core::id::derive(&[&session.agent, &session.user, &session.id]));
            loop {
                match LockFile::try_take(&path) {
                    Ok(Some(file)) => {
                        return Ok(Lock { _file: Some(file), _turn: turn });
                    }
                    Ok(None) => tokio::time::sleep(POLL).await,
                    Err(error) => {
                        return Err(StoreError::Failed(format!(
                            "cannot lock {}: {error}",
                            path.display()
                        )));
                    }
                }
            }
        };
        tokio::time::timeout(patience, wait).await.map_err(|_| StoreError::Busy)?
    }

    fn queue(&self, session: &SessionKey) -> Arc<Queue<()>> {
        let mut queues = self.queues.lock().unwrap_or_else(PoisonError::into_inner);
        if queues.by_session.len() >= queues.sweep_at {
            queues.by_session.retain(|_, queue| Arc::strong_count(queue) > 1);
            queues.sweep_at = 2 * queues.by_session.len() + 64;
        }
        queues.by_session.entry(session.clone()).or_default().clone()
    }
}

struct LockFile {
    path: PathBuf,
    _locked: Handle,
}

impl LockFile {
    fn try_take(path: &Path) -> io::Result<Option<Self>> {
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

impl Drop for LockFile {
    /// Removes the file while it is still locked. One that stays behind does no harm.
    fn drop(&mut self) {
        drop(std::fs::remove_file(&self.path));
    }
}
