//! The embedded database: one SQLite file that several processes may share.

mod connection;
mod lock;
pub(crate) mod open;
mod worker;

use std::fs::DirBuilder;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use async_trait::async_trait;
use biseo_core::store::{self, SessionKey};
use rusqlite::Connection;

pub(crate) use self::connection::transact;
use self::lock::Locks;
use self::worker::Worker;
use crate::backend::{Backend, Job, Lane, Lease, locked};
use crate::error::{Error, Result};
use crate::sql::Db;

pub(crate) struct Sqlite {
    file: PathBuf,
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
        // SQLite takes a name that starts with `file:` for a URI, and some files are opened later,
        // when the process may be in another folder.
        let file = std::path::absolute(folder.join("biseo.db"))?;
        let locks = file.with_file_name("locks");
        // SQLite would take it for a new one. `locks` is made only once the file has its tables.
        if locks.exists() && file.metadata().is_ok_and(|it| it.len() == 0) {
            return Err(Error::damaged("its file is empty"));
        }
        make_private_folder(folder)?;
        if !file.exists() {
            // The folder may have been there, open to all. A temporary file is its owner's alone.
            // SQLite says what is wrong if this fails, unless another process was merely quicker.
            let empty = tempfile::NamedTempFile::new_in(folder).map(|it| it.into_temp_path());
            drop(empty.map(|it| it.persist_noclobber(&file)));
        }
        let writer = Worker::start(open::writer(&file)?, true)?;
        let reading = || Worker::start(open::reader(&file)?, false);
        let (reader, searcher, follower) = (reading()?, reading()?, reading()?);
        make_private_folder(&locks)?;
        let locks = Locks::new(locks);
        Ok(Self { file, locks, idle: Mutex::default(), reader, searcher, follower, writer })
    }

    fn read_here(&self, job: &mut dyn Job) -> Result<()> {
        let idle = locked(&self.idle).pop();
        let connection = idle.map_or_else(|| open::reader(&self.file), Ok)?;
        transact(&connection, false, |db| job.run(db))?;
        locked(&self.idle).push(connection);
        Ok(())
    }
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
    fn submit(&self, lane: Lane, mut job: Box<dyn Job>) {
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
        transact(&open::writer(&self.file)?, writes, work)
    }

    async fn try_hold(&self, session: &SessionKey) -> store::Result<Option<Box<dyn Lease>>> {
        let name = biseo_core::id::derive(&[&session.agent, &session.user, &session.id]);
        let folder = self.locks.folder.display();
        let cannot = |error| Error::failed(format!("cannot lock a session in {folder}: {error}"));
        Ok(self.locks.try_take(&name).map_err(cannot)?.map(|it| Box::new(it) as _))
    }

    fn scrub(&self) -> Result<()> {
        let connection = open::writer(&self.file)?;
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
