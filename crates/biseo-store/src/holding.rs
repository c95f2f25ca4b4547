//! One holder for each session: a queue within this process, and a lease between processes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use biseo_core::store::{self, Commit, Hold, OnStop, SessionKey, StoreError};
use tokio::sync::{Mutex as Queue, OwnedMutexGuard};
use tokio::time::{Instant, sleep, timeout};

use crate::backend::{Backend, Lane, Lease, locked};
use crate::error::Result;
use crate::sql::{Db, Dialect, params};
use crate::{Database, commit};

const FIRST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Queues(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    by_session: HashMap<SessionKey, Arc<Queue<()>>>,
    /// The size at which idle queues are next cleared away.
    sweep_at: usize,
}

impl Queues {
    fn of(&self, session: &SessionKey) -> Arc<Queue<()>> {
        let mut queues = locked(&self.0);
        if queues.by_session.len() >= queues.sweep_at {
            queues.by_session.retain(|_, queue| Arc::strong_count(queue) > 1);
            queues.sweep_at = 2 * queues.by_session.len() + 64;
        }
        queues.by_session.entry(session.clone()).or_default().clone()
    }

    /// Whether something in this process holds the session or waits for it.
    pub fn is_used(&self, session: &SessionKey) -> bool {
        locked(&self.0).by_session.get(session).is_some_and(|queue| Arc::strong_count(queue) > 1)
    }
}

impl Database {
    pub(crate) async fn take(
        &self,
        session: &SessionKey,
        patience: Duration,
    ) -> store::Result<HeldSession> {
        let (started, mut pause) = (Instant::now(), FIRST_PAUSE);
        let place = timeout(patience, self.queues.of(session).lock_owned());
        let place = place.await.map_err(|_| StoreError::Busy)?;
        loop {
            if let Some(lease) = self.backend.try_hold(session).await? {
                let right = Arc::new(Right { key: session.clone(), lease, _place: place });
                return Ok(HeldSession { right, backend: self.backend.clone() });
            }
            if started.elapsed() >= patience {
                return Err(StoreError::Busy);
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }
}

pub(crate) struct HeldSession {
    right: Arc<Right>,
    backend: Arc<dyn Backend>,
}

/// A write keeps it, so the session passes on only after that, even if its caller has gone.
struct Right {
    key: SessionKey,
    lease: Box<dyn Lease>,
    _place: OwnedMutexGuard<()>,
}

impl HeldSession {
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl Fn(&dyn Db, &SessionKey) -> Result<T> + Send + 'static,
    ) -> store::Result<T> {
        let right = self.right.clone();
        let fenced = move |db: &dyn Db| right.lease.check(db).and_then(|()| work(db, &right.key));
        self.backend.run(Lane::Write, fenced).await
    }
}

#[async_trait]
impl Hold for HeldSession {
    async fn commit(&self, commit: Commit) -> store::Result<()> {
        self.write(move |db, key| commit::commit(db, key, &commit)).await
    }

    async fn delete(&self) -> store::Result<bool> {
        self.write(commit::delete).await
    }

    fn on_stop(&self, listener: OnStop) {
        self.right.lease.on_stop(listener);
    }
}

/// A file lock carries no such message.
pub(crate) fn ask_to_stop(db: &dyn Db, key: &SessionKey) -> Result<bool> {
    let sql = "UPDATE holds SET stop = 1 WHERE agent = ? AND user_name = ? AND session = ?";
    Ok(db.dialect() == Dialect::Postgres
        && db.execute(sql, params![&key.agent, &key.user, &key.id])? == 1)
}

/// The sessions whose last turn has not ended, less those that the database knows to be held.
pub(crate) fn unfinished(db: &dyn Db) -> Result<Vec<SessionKey>> {
    let unheld = match db.dialect() {
        Dialect::Sqlite => "",
        Dialect::Postgres => {
            "AND coalesce((
                SELECT pg_try_advisory_xact_lock_shared(node) FROM holds
                WHERE (agent, user_name, session) = (s.agent, s.user_name, s.id)
            ), true)"
        }
    };
    let sql = format!("SELECT agent, user_name, id FROM sessions s WHERE running = 1 {unheld}");
    db.list(&sql, &[], crate::sessions::read_key)
}
