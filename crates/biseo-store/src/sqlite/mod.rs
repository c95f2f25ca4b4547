//! The embedded database: one SQLite file that several processes may share.

mod connection;
mod file;
mod lock;
pub(crate) mod open;
mod worker;

use std::fs::{self, DirBuilder};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use biseo_core::store::{self, SessionKey};
use rusqlite::Connection;

pub(crate) use self::connection::transact;
use self::file::OpenFile;
use self::lock::Locks;
use self::worker::Worker;
use crate::backend::{Backend, Job, Lane, Lease, locked};
use crate::error::{Error, Result};
use crate::sql::Db;

pub(crate) const FILE: &str = "biseo.db";
const LOCKS: &str = "locks";

pub(crate) struct Sqlite {
    file: Arc<OpenFile>,
    locks: Locks,
    /// For quick reads, which run on their caller's thread: in WAL mode no writer holds them up,
    /// and waking another thread would cost more than they do.
    idle: Mutex<Vec<Connection>>,
    reader: Worker,
    searcher: Worker,
    follower: Worker,
    /// The last to close, which folds the log into the file.
    writer: Worker,
}

impl Sqlite {
    pub fn open(folder: &Path) -> Result<Self> {
        let file = file_in(folder)?;
        let locks = file.with_file_name(LOCKS);
        make_private_folder(folder)?;
        if !file.exists() {
            // The folder may have been there, open to all. A temporary file is its owner's alone.
            // SQLite says what is wrong if this fails, unless another process was merely quicker.
            let empty = tempfile::NamedTempFile::new_in(folder).map(|it| it.into_temp_path());
            drop(empty.map(|it| it.persist_noclobber(&file)));
        }
        // Before SQLite opens it, so that a file that replaces it meanwhile is not taken for it.
        let found = OpenFile::at(&file);
        let connection = open::writer(&file)?;
        let file = Arc::new(found.or_else(|_| OpenFile::at(&file))?);
        let writer = Worker::start(connection, Some(file.clone()))?;
        let reading = || Worker::start(open::reader(&file.path)?, None);
        let (reader, searcher, follower) = (reading()?, reading()?, reading()?);
        make_private_folder(&locks)?;
        let locks = Locks::new(locks);
        Ok(Self { file, locks, idle: Mutex::default(), reader, searcher, follower, writer })
    }

    /// A further connection, which must be to the same file as the others.
    fn connect(&self, open: fn(&Path) -> Result<Connection>) -> Result<Connection> {
        self.file.check()?;
        let connection = open(&self.file.path);
        self.file.check().and(connection)
    }

    fn read_here(&self, job: &mut dyn Job) -> Result<()> {
        let idle = locked(&self.idle).pop();
        let connection = idle.map_or_else(|| self.connect(open::reader), Ok)?;
        transact(&connection, false, |db| job.run(db))?;
        locked(&self.idle).push(connection);
        Ok(())
    }
}

/// The format of the store in a folder, or 0 if there is none. It changes nothing.
pub(crate) fn format(folder: &Path) -> Result<usize> {
    let file = file_in(folder)?;
    match file.metadata() {
        Ok(found) if found.len() == 0 => Ok(0),
        Err(error) if error.kind() != std::io::ErrorKind::PermissionDenied => Ok(0),
        _ => open::format(&file),
    }
}

/// Removes a store that nothing has open, and leaves the folder's other files.
pub(crate) fn remove(folder: &Path) {
    drop(fs::remove_dir(folder.join(LOCKS)));
    for ending in ["", "-wal", "-shm"] {
        drop(fs::remove_file(folder.join(format!("{FILE}{ending}"))));
    }
}

fn file_in(folder: &Path) -> Result<PathBuf> {
    if folder.is_file() {
        return Err(Error::failed(
            "this is a file, so it cannot be used as the data folder; to use or check a backup, \
             restore it into a new folder",
        ));
    }
    // SQLite takes a name that starts with `file:` for a URI, and some files are opened later,
    // when the process may be in another folder.
    let file = std::path::absolute(folder.join(FILE))?;
    // SQLite would take it for a new one. `locks` is made only once the file has its tables.
    if folder.join(LOCKS).exists() && file.metadata().is_ok_and(|it| it.len() == 0) {
        return Err(Error::damaged("its file is empty"));
    }
    Ok(file)
}

fn make_private_folder(folder: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let made = builder.recursive(true).create(folder);
    made.map_err(|error| Error::failed(format!("this cannot be used as the data folder: {error}")))
}

#[async_trait]
impl Backend for Sqlite {
    fn place(&self) -> String {
        format!("SQLite {}", self.file.path.parent().unwrap_or(&self.file.path).display())
    }

    fn submit(&self, lane: Lane, mut job: Box<dyn Job>) {
        if let Err(lost) = self.file.check_now_and_then() {
            return job.finish(Err(lost));
        }
        match lane {
            Lane::Quick => {
                let outcome = self.read_here(&mut *job);
                job.finish(outcome);
            }
            Lane::Read => self.reader.submit(job),
            Lane::Search => self.searcher.submit(job),
            Lane::Follow => self.follower.submit(job),
            Lane::Write => self.writer.submit(job),
        }
    }

    fn alone(&self, writes: bool, work: &mut dyn FnMut(&dyn Db) -> Result<()>) -> Result<()> {
        let outcome = transact(&self.connect(open::writer)?, writes, work);
        self.file.check().and(outcome)
    }

    async fn try_hold(&self, session: &SessionKey) -> store::Result<Option<Box<dyn Lease>>> {
        let name = biseo_core::id::derive(&[&session.agent, &session.user, &session.id]);
        let folder = self.locks.folder.display();
        let cannot = |error| Error::failed(format!("cannot lock a session in {folder}: {error}"));
        let taken = self.locks.try_take(&name);
        // If the whole folder has gone, that is the thing to say.
        let taken = taken.map_err(|error| self.file.check().err().unwrap_or_else(|| cannot(error)));
        Ok(taken?.map(|it| Box::new(it) as _))
    }

    fn scrub(&self) -> Result<()> {
        let connection = self.connect(open::writer)?;
        let rewrite = "INSERT INTO memory_terms (memory_terms) VALUES ('optimize'); VACUUM;";
        connection.execute_batch(rewrite)?;
        open::empty_log(&connection, open::LOCK_PATIENCE)
    }
}

/// It waits for no disk, so every job runs on its caller's thread.
pub(crate) struct InMemory(Mutex<Connection>);

impl InMemory {
    pub fn new() -> Result<Self> {
        Ok(Self(Mutex::new(open::in_memory()?)))
    }
}

#[async_trait]
impl Backend for InMemory {
    fn place(&self) -> String {
        "SQLite :memory:".into()
    }

    fn submit(&self, lane: Lane, mut job: Box<dyn Job>) {
        let outcome = self.alone(lane == Lane::Write, &mut |db| job.run(db));
        job.finish(outcome);
    }

    fn alone(&self, writes: bool, work: &mut dyn FnMut(&dyn Db) -> Result<()>) -> Result<()> {
        transact(&locked(&self.0), writes, work)
    }

    async fn try_hold(&self, _: &SessionKey) -> store::Result<Option<Box<dyn Lease>>> {
        struct Unshared;
        impl Lease for Unshared {}
        Ok(Some(Box::new(Unshared)))
    }
}
