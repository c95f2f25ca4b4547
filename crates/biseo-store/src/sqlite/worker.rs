//! A thread that owns one connection, so that async code never blocks on the disk.
//!
//! Jobs that arrive together share one transaction, and so one sync. Each has its own savepoint,
//! and hears its result only after the shared commit.

use std::sync::mpsc;
use std::thread::JoinHandle;

use biseo_core::store::{self, StoreError};
use rusqlite::{Connection, TransactionBehavior};
use tokio::sync::oneshot;

use super::error::{Error, Result};

const MAX_BATCH: usize = 256;

type Work = Box<dyn FnOnce(&Connection) -> Result<()> + Send>;

struct Job {
    work: Work,
    outcome: oneshot::Sender<store::Result<()>>,
}

pub(super) struct Worker {
    running: Option<(mpsc::Sender<Job>, JoinHandle<()>)>,
}

impl Worker {
    pub fn start(mut connection: Connection, behavior: TransactionBehavior) -> Result<Self> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let serve = move || {
            while let Ok(first) = queue.recv() {
                let batch = std::iter::once(first).chain(queue.try_iter()).take(MAX_BATCH);
                run_batch(&mut connection, behavior, batch.collect());
            }
        };
        let thread = std::thread::Builder::new().name("biseo-sqlite".into()).spawn(serve);
        let thread =
            thread.map_err(|error| Error::failed(format!("cannot start a thread: {error}")))?;
        Ok(Self { running: Some((jobs, thread)) })
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> store::Result<T> {
        let stopped = || StoreError::Failed("the store has stopped".into());
        let (value_sender, value) = oneshot::channel();
        let (outcome_sender, outcome) = oneshot::channel();
        let work: Work = Box::new(|connection| {
            drop(value_sender.send(work(connection)?));
            Ok(())
        });
        let (jobs, _) = self.running.as_ref().ok_or_else(stopped)?;
        jobs.send(Job { work, outcome: outcome_sender }).map_err(|_| stopped())?;
        outcome.await.map_err(|_| stopped())??;
        value.await.map_err(|_| stopped())
    }
}

impl Drop for Worker {
    /// Waits for the connection to close, which folds the log into the database file.
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.running.take() {
            drop(jobs);
            drop(thread.join());
        }
    }
}

fn run_batch(connection: &mut Connection, behavior: TransactionBehavior, batch: Vec<Job>) {
    let (works, senders): (Vec<_>, Vec<_>) =
        batch.into_iter().map(|job| (job.work, job.outcome)).unzip();
    let outcomes = match transact(connection, behavior, works) {
        Ok(outcomes) => outcomes,
        Err(Error(error)) => vec![Err(error); senders.len()],
    };
    for (sender, outcome) in senders.into_iter().zip(outcomes) {
        // A caller that has gone away needs no answer.
        drop(sender.send(outcome));
    }
}

fn transact(
    connection: &mut Connection,
    behavior: TransactionBehavior,
    works: Vec<Work>,
) -> Result<Vec<store::Result<()>>> {
    let mut transaction = connection.transaction_with_behavior(behavior)?;
    let mut outcomes = Vec::new();
    for work in works {
        let savepoint = transaction.savepoint()?;
        match work(&savepoint) {
            Ok(()) => {
                savepoint.commit()?;
                outcomes.push(Ok(()));
            }
            // After a full disk or an I/O error SQLite has rolled the whole batch back.
            Err(error) if savepoint.is_autocommit() => return Err(error),
            Err(Error(error)) => {
                savepoint.finish()?;
                outcomes.push(Err(error));
            }
        }
    }
    transaction.commit()?;
    Ok(outcomes)
}
