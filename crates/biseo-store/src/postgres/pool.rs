//! Threads that each own a connection, started as the load asks for them.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Instant;

use super::connection::{Connection, PATIENCE, Transaction};
use super::settings::Settings;
use crate::backend::{Job, locked, spawn};
use crate::error::{Error, Result};

pub(super) struct Pool(Arc<Shared>);

struct Shared {
    settings: Arc<Settings>,
    size: usize,
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    jobs: VecDeque<(Instant, Transaction, Box<dyn Job>)>,
    threads: usize,
    idle: usize,
    is_closed: bool,
}

impl Pool {
    pub fn new(settings: Arc<Settings>, size: usize) -> Self {
        Self(Arc::new(Shared { settings, size, queue: Mutex::default(), changed: Condvar::new() }))
    }

    pub fn submit(&self, kind: Transaction, job: Box<dyn Job>) {
        let mut queue = locked(&self.0.queue);
        if queue.jobs.len() >= queue.idle && queue.threads < self.0.size {
            let shared = self.0.clone();
            match spawn(move || shared.serve()) {
                Ok(_) => queue.threads += 1,
                Err(error) => return job.finish(Err(error)),
            }
        }
        queue.jobs.push_back((Instant::now(), kind, job));
        drop(queue);
        self.0.changed.notify_one();
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        locked(&self.0.queue).is_closed = true;
        self.0.changed.notify_all();
    }
}

impl Shared {
    fn serve(&self) {
        let mut kept = None;
        while let Some((since, kind, mut job)) = self.next() {
            let outcome = match since.elapsed() < PATIENCE {
                true => self.run(&mut kept, kind, &mut *job),
                false => Err(Error::failed("every connection to PostgreSQL stayed busy")),
            };
            job.finish(outcome);
        }
    }

    fn next(&self) -> Option<(Instant, Transaction, Box<dyn Job>)> {
        let mut queue = locked(&self.queue);
        queue.idle += 1;
        let queue = self.changed.wait_while(queue, |it| it.jobs.is_empty() && !it.is_closed);
        let mut queue = queue.unwrap_or_else(PoisonError::into_inner);
        queue.idle -= 1;
        queue.jobs.pop_front()
    }

    /// A connection that was kept may have ended meanwhile, as all do when the server restarts. The
    /// job then gets a new one, unless it may have been stored.
    fn run(
        &self,
        kept: &mut Option<Connection>,
        kind: Transaction,
        job: &mut dyn Job,
    ) -> Result<()> {
        let mut may_try_again = kept.is_some();
        loop {
            let connection = kept.take().map_or_else(|| Connection::open(&self.settings), Ok)?;
            let outcome = connection.transact(kind, |db| job.run(db));
            if !connection.is_lost() {
                *kept = Some(connection);
                return outcome;
            }
            if !std::mem::take(&mut may_try_again) || connection.may_have_committed() {
                return outcome;
            }
        }
    }
}
