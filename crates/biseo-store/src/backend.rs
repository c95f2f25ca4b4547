//! What differs between the databases: where jobs run, and how a session is held.

use std::sync::{Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use biseo_core::store::{self, OnStop, SessionKey, StoreError};
use tokio::sync::oneshot;

use crate::error::{Error, Result};
use crate::sql::Db;

/// The kinds of job. Each kind waits only for its like.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lane {
    /// Reads a few rows by their keys. Its statements may see different moments.
    Quick,
    /// Reads for a turn.
    Read,
    /// May read a whole collection or a large import.
    Search,
    /// Reads pages of events for streams.
    Follow,
    /// One transaction, which is on disk when it has ended.
    Write,
}

#[async_trait]
pub(crate) trait Backend: Send + Sync {
    /// Its kind and where it is, with no password.
    fn place(&self) -> String;

    fn submit(&self, lane: Lane, job: Box<dyn Job>);

    /// One transaction with no time limit, on this thread, which must not be an async one.
    fn alone(&self, writes: bool, work: &mut dyn FnMut(&dyn Db) -> Result<()>) -> Result<()>;

    /// `None` while another process holds the session. Nothing else in this one does.
    async fn try_hold(&self, session: &SessionKey) -> store::Result<Option<Box<dyn Lease>>>;

    /// Overwrites what has been deleted, where the database lets us. It blocks as `alone` does.
    fn scrub(&self) -> Result<()> {
        Ok(())
    }
}

/// One process's right to a session, until it is dropped.
pub(crate) trait Lease: Send + Sync {
    /// Fails if the session has passed on. If not, it stays ours until the transaction ends.
    fn check(&self, _db: &dyn Db) -> Result<()> {
        Ok(())
    }

    fn on_stop(&self, _listener: OnStop) {}
}

/// It may be run again after a try that stored nothing.
pub(crate) trait Job: Send {
    fn run(&mut self, db: &dyn Db) -> Result<()>;

    /// Hears how its transaction ended.
    fn finish(self: Box<Self>, outcome: Result<()>);
}

impl dyn Backend {
    pub fn run<T: Send + 'static, W: Fn(&dyn Db) -> Result<T> + Send + 'static>(
        &self,
        lane: Lane,
        work: W,
    ) -> impl Future<Output = store::Result<T>> + use<T, W> {
        let (caller, answer) = oneshot::channel();
        self.submit(lane, Box::new(Call { work, value: None, caller }));
        async { answer.await.ok().flatten().unwrap_or_else(|| Err(stopped())) }
    }
}

pub(crate) fn stopped() -> StoreError {
    StoreError::Failed("the store has stopped".into())
}

struct Call<T, W> {
    work: W,
    value: Option<T>,
    caller: oneshot::Sender<Option<store::Result<T>>>,
}

impl<T: Send, W: Fn(&dyn Db) -> Result<T> + Send> Job for Call<T, W> {
    fn run(&mut self, db: &dyn Db) -> Result<()> {
        self.value = Some((self.work)(db)?);
        Ok(())
    }

    fn finish(self: Box<Self>, outcome: Result<()>) {
        let Self { work, value, caller } = *self;
        // It may own a lease, which the caller expects to be the last to drop.
        drop(work);
        // A caller that has gone away needs no answer.
        drop(caller.send(outcome.map(|()| value).map_err(|Error(error)| error).transpose()));
    }
}

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn spawn(work: impl FnOnce() + Send + 'static) -> Result<std::thread::JoinHandle<()>> {
    let thread = std::thread::Builder::new().name("biseo-store".into()).spawn(work);
    thread.map_err(|error| Error::failed(format!("cannot start a thread: {error}")))
}
