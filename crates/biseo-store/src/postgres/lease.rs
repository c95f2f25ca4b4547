//! A node's lease, and the sessions that it holds under it.
//!
//! The lease is an advisory lock on one connection, so no clocks have to agree. It ends at once when
//! the process dies, and the server ends it when the node has been silent for too long. Any node may
//! then take the rows of `holds` that name it. Each commit first locks its own row by its token, so
//! a node that has been replaced commits nothing.

use std::collections::HashMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use biseo_core::store::{OnStop, SessionKey};
use tokio::sync::oneshot;

use super::connection::Connection;
use super::settings::Settings;
use crate::backend::{Lease, spawn, stopped};
use crate::error::{Error, Result};
use crate::sql::{Db, params};

/// How often the lease is renewed, which is also how soon another node's cancel is heard.
const BEAT: Duration = Duration::from_millis(500);
const MAX_BATCH: usize = 512;

const TAKE: &str = "INSERT INTO holds VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
// These two pass over a row whose commit is under way, so they never wait.
const EVICT: &str = "DELETE FROM holds WHERE (node, token) IN (
    SELECT node, token FROM holds WHERE agent = ? AND user_name = ? AND session = ?
    AND (node = ? OR pg_try_advisory_xact_lock_shared(node)) FOR UPDATE SKIP LOCKED)";
const RELEASE: &str = "DELETE FROM holds WHERE (node, token) IN (
    SELECT node, token FROM holds WHERE node = ? AND token = ? FOR UPDATE SKIP LOCKED)";
// A process that ends or dies leaves rows, also of sessions that nobody will ask for again.
const EVICT_ALL_DEAD: &str = "DELETE FROM holds WHERE (node, token) IN (
    SELECT node, token FROM holds WHERE pg_try_advisory_xact_lock_shared(node) FOR UPDATE SKIP LOCKED)";

pub(super) struct Node {
    orders: mpsc::Sender<Order>,
}

enum Order {
    Take(Wish),
    Release(i64),
    Close,
}

type Wish = (SessionKey, oneshot::Sender<Result<Option<Held>>>);

impl Node {
    /// It connects only once it is asked for a session.
    pub fn start(settings: Arc<Settings>) -> Result<Self> {
        let id = getrandom::u64().map_err(|error| Error::failed(error.to_string()))?.cast_signed();
        let (orders, queue) = mpsc::channel();
        let own = orders.clone();
        spawn(move || {
            let held = HashMap::new();
            Keeper { settings, id, orders: own, connection: None, last_token: 0, held }.run(&queue);
        })?;
        Ok(Self { orders })
    }

    pub async fn try_hold(&self, session: &SessionKey) -> Result<Option<Held>> {
        let (caller, answer) = oneshot::channel();
        drop(self.orders.send(Order::Take((session.clone(), caller))));
        answer.await.map_err(|_| Error(stopped()))?
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        drop(self.orders.send(Order::Close));
    }
}

pub(super) struct Held {
    node: i64,
    token: i64,
    on_stop: Arc<OnceLock<OnStop>>,
    orders: mpsc::Sender<Order>,
}

impl Lease for Held {
    fn check(&self, db: &dyn Db) -> Result<()> {
        let sql = "SELECT 1 FROM holds WHERE node = ? AND token = ? FOR KEY SHARE";
        db.value::<i64>(sql, params![self.node, self.token])?.map(drop).ok_or_else(|| {
            Error::failed(
                "this process lost the session while it was paused or cut off from the database; \
                 send the request again with the same key",
            )
        })
    }

    fn on_stop(&self, listener: OnStop) {
        drop(self.on_stop.set(listener));
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        drop(self.orders.send(Order::Release(self.token)));
    }
}

/// The thread that has the lease's connection. So a session is only ever taken under a live lease.
struct Keeper {
    settings: Arc<Settings>,
    id: i64,
    orders: mpsc::Sender<Order>,
    connection: Option<Connection>,
    last_token: i64,
    held: HashMap<i64, Weak<OnceLock<OnStop>>>,
}

impl Keeper {
    fn run(mut self, queue: &mpsc::Receiver<Order>) {
        let (mut next_beat, mut is_closed) = (Instant::now() + BEAT, false);
        while !is_closed {
            let first = queue.recv_timeout(next_beat.saturating_duration_since(Instant::now()));
            is_closed = first.as_ref().is_err_and(|it| *it == RecvTimeoutError::Disconnected);
            let (mut wishes, mut released) = (Vec::new(), Vec::new());
            for order in first.into_iter().chain(queue.try_iter()).take(MAX_BATCH) {
                match order {
                    Order::Take(wish) => wishes.push(wish),
                    Order::Release(token) => released.push(token),
                    Order::Close => is_closed = true,
                }
            }
            self.carry_out(&released, wishes);
            if Instant::now() >= next_beat {
                // After a failure the next beat connects again.
                drop((self.last_token > 0).then(|| self.connected(Self::beat)));
                next_beat = Instant::now() + BEAT;
            }
        }
    }

    fn carry_out(&mut self, released: &[i64], wishes: Vec<Wish>) {
        if released.is_empty() && wishes.is_empty() {
            return;
        }
        released.iter().for_each(|token| drop(self.held.remove(token)));
        if self.last_token == 0 {
            // Only once: after a restart of the database, live nodes look dead for a moment.
            drop(self.connected(|_, connection| connection.script(EVICT_ALL_DEAD)));
        }
        let tokens = self.last_token + 1..;
        self.last_token += wishes.len() as i64;
        let wanted = Vec::from_iter(wishes.iter().map(|(key, _)| key).zip(tokens.clone()));
        let taken = self.connected(|keeper, connection| keeper.take(connection, released, &wanted));
        for ((_, caller), token) in wishes.into_iter().zip(tokens) {
            let answer = taken.as_ref().map(|all| all.contains(&token).then(|| self.lend(token)));
            // What nobody waits for any more is released as it is dropped.
            drop(caller.send(answer.map_err(Clone::clone)));
        }
    }

    /// Gives the tokens that got their session. Each statement is a transaction of its own.
    fn take(
        &self,
        connection: &Connection,
        released: &[i64],
        wanted: &[(&SessionKey, i64)],
    ) -> Result<Vec<i64>> {
        let take = |&(key, token): &(&SessionKey, i64)| {
            connection.queue(TAKE, params![&key.agent, &key.user, &key.id, self.id, token])
        };
        released
            .iter()
            .try_for_each(|token| connection.queue(RELEASE, params![self.id, *token]))?;
        wanted.iter().try_for_each(take)?;
        let counts = connection.flush()?.into_iter().skip(released.len());
        let (free, occupied): (Vec<_>, Vec<_>) =
            wanted.iter().zip(counts).partition(|it| it.1 == 1);
        for (wish @ (key, _), _) in &occupied {
            connection.queue(EVICT, params![&key.agent, &key.user, &key.id, self.id])?;
            take(wish)?;
        }
        let counts = connection.flush()?.into_iter().skip(1).step_by(2);
        let evicted = occupied.iter().map(|it| it.0).zip(counts).filter(|it| it.1 == 1);
        Ok(free.into_iter().chain(evicted).map(|((_, token), _)| *token).collect())
    }

    fn lend(&mut self, token: i64) -> Held {
        let on_stop = Arc::default();
        self.held.insert(token, Arc::downgrade(&on_stop));
        Held { node: self.id, token, on_stop, orders: self.orders.clone() }
    }

    /// Passes on other nodes' cancels, and removes the rows that a failure has left behind.
    fn beat(&self, connection: &Connection) -> Result<()> {
        let db: &dyn Db = connection;
        let sql = "SELECT token, stop FROM holds WHERE node = ?";
        for (token, stop) in db.list(sql, params![self.id], |it| Ok((it.get(0)?, it.get(1)?)))? {
            match self.held.get(&token).and_then(Weak::upgrade) {
                None => connection.queue(RELEASE, params![self.id, token])?,
                Some(listener) => {
                    if stop && let Some(cancel) = listener.get() {
                        cancel();
                        // One hold may span two turns, and the cancel was for this one.
                        let heard = "UPDATE holds SET stop = 0 WHERE node = ? AND token = ?";
                        connection.queue(heard, params![self.id, token])?;
                    }
                }
            }
        }
        connection.flush().map(drop)
    }

    /// Tries twice, since a connection that was kept may have ended. `work` is safe to repeat.
    fn connected<T>(&mut self, work: impl Fn(&Self, &Connection) -> Result<T>) -> Result<T> {
        if let Some(kept) = self.connection.take()
            && let Ok(value) = work(self, &kept)
        {
            self.connection = Some(kept);
            return Ok(value);
        }
        let connection = Connection::open(&self.settings)?;
        let (lease, id) = (self.settings.lease.as_millis(), self.id);
        connection.script(&format!(
            "SET idle_session_timeout = {lease}; SELECT pg_advisory_lock('{id}'::bigint);"
        ))?;
        let value = work(self, &connection)?;
        self.connection = Some(connection);
        Ok(value)
    }
}
