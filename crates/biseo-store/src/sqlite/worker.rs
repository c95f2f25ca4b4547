//! A thread that owns one connection, so that async code never waits for the disk.
//!
//! Jobs that arrive together share one transaction, and so one sync. Each has its own savepoint,
//! and hears its result only after the shared commit.

use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use rusqlite::Connection;

use super::file::OpenFile;
use super::transact;
use crate::backend::{Job, spawn};
use crate::error::Result;
use crate::sql::Db;

const MAX_BATCH: usize = 256;

type Jobs = mpsc::Sender<Box<dyn Job>>;

pub(super) struct Worker {
    running: Option<(Jobs, JoinHandle<()>)>,
}

impl Worker {
    /// With no file to write to, it only reads.
    pub fn start(connection: Connection, writes_to: Option<Arc<OpenFile>>) -> Result<Self> {
        let (jobs, queue) = mpsc::channel();
        let thread = spawn(move || {
            while let Ok(first) = queue.recv() {
                let batch = std::iter::once(first).chain(queue.try_iter()).take(MAX_BATCH);
                run_batch(&connection, writes_to.as_deref(), batch.collect());
            }
        })?;
        Ok(Self { running: Some((jobs, thread)) })
    }

    /// A job that is dropped tells its caller so.
    pub fn submit(&self, job: Box<dyn Job>) {
        drop(self.running.as_ref().map(|(jobs, _)| jobs.send(job)));
    }
}

impl Drop for Worker {
    /// Waits for the connection to close.
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.running.take() {
            drop(jobs);
            drop(thread.join());
        }
    }
}

fn run_batch(connection: &Connection, writes_to: Option<&OpenFile>, mut batch: Vec<Box<dyn Job>>) {
    let outcomes = transact(connection, writes_to.is_some(), |db| match &mut batch[..] {
        [only] => Ok(vec![Ok(only.run(db)?)]),
        several => several.iter_mut().map(|job| run_apart(connection, &mut **job)).collect(),
    });
    // After the commit, since the file may go at any moment before it.
    let outcomes = writes_to.map_or(Ok(()), OpenFile::check).and(outcomes);
    let outcomes = outcomes.unwrap_or_else(|error| vec![Err(error); batch.len()]);
    batch.into_iter().zip(outcomes).for_each(|(job, outcome)| job.finish(outcome));
}

/// The outer error is the whole batch's.
fn run_apart(connection: &Connection, job: &mut dyn Job) -> Result<Result<()>> {
    connection.send("SAVEPOINT job", &[])?;
    let outcome = job.run(connection);
    match outcome {
        // After a full disk or an I/O error SQLite has rolled the whole batch back.
        Err(error) if connection.is_autocommit() => return Err(error),
        Err(_) => connection.send("ROLLBACK TO job", &[])?,
        Ok(()) => {}
    }
    connection.send("RELEASE job", &[])?;
    Ok(outcome)
}
