//! One connection, used from a thread of its own. Statements that nothing waits for travel with
//! the next that something does, so a usual commit takes three round trips.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::pin::pin;
use std::time::Duration;

use futures::future::{Either, ready};
use futures::{FutureExt, StreamExt};
use hashlink::LruCache;
use sha2::{Digest, Sha256};
use tokio::runtime::{Builder, Runtime};
use tokio_postgres::error::{Severity, SqlState};
use tokio_postgres::{Client, Statement};

use super::settings::Settings;
use super::values::owned;
use crate::error::{Error, Result};
use crate::sql::{Claim, Db, Dialect, Row, Value, params};

/// How long an answer is waited for.
pub(super) const PATIENCE: Duration = Duration::from_secs(30);
const CACHED_STATEMENTS: usize = 256;
/// More than this does not wait for a later statement.
const UNSENT_BYTES: usize = 64 << 10;

/// Every statement is written for an index, which a plan that was cached while its table was small
/// would pass over. A server that acknowledges commits before it syncs them must not do so to ours.
const SETUP: &str = "
    SET enable_seqscan = off; SET jit = off; SET idle_session_timeout = 0;
    SET default_transaction_isolation = 'read committed';
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off';";

type Answer<T> = std::result::Result<T, tokio_postgres::Error>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Transaction {
    None,
    Snapshot,
    Write,
}

pub(super) struct Connection {
    client: Client,
    statements: RefCell<LruCache<String, Statement>>,
    unsent: RefCell<Vec<(Statement, Vec<Value<'static>>)>>,
    unsent_bytes: Cell<usize>,
    patience: Duration,
    is_lost: Cell<bool>,
    /// The last transaction's commit has been sent.
    may_have_committed: Cell<bool>,
    runtime: Runtime,
}

impl Connection {
    /// The server ends it if it falls silent in a transaction, so a paused node keeps no lock.
    pub fn open(settings: &Settings) -> Result<Self> {
        let (lease, answer) = (settings.lease.as_millis(), PATIENCE.as_millis());
        let limits = format!(
            "SET idle_in_transaction_session_timeout = {lease}; SET tcp_user_timeout = {lease};
             SET statement_timeout = {answer};"
        );
        Self::connect(settings, &limits, PATIENCE)
    }

    /// For migrations and data care. Only PostgreSQL 17 and later have the last of the limits.
    pub fn patient(settings: &Settings) -> Result<Self> {
        let limits = "SELECT set_config(name, '0', false) FROM pg_settings WHERE name IN (
            'idle_in_transaction_session_timeout', 'statement_timeout', 'lock_timeout',
            'transaction_timeout');";
        Self::connect(settings, limits, Duration::MAX)
    }

    fn connect(settings: &Settings, limits: &str, patience: Duration) -> Result<Self> {
        let runtime = Builder::new_current_thread().enable_io().enable_time().build()?;
        let path = settings.schema.as_ref().map(|it| format!("SET search_path = {it};"));
        let client = wait(&runtime, PATIENCE, async {
            let (client, connection) = settings.config.connect(settings.tls.clone()).await?;
            tokio::spawn(connection);
            let setup = format!("{SETUP} {limits} {}", path.unwrap_or_default());
            client.batch_execute(&setup).await.map(|()| client)
        })??;
        Ok(Self {
            client,
            statements: LruCache::new(CACHED_STATEMENTS).into(),
            unsent: RefCell::default(),
            unsent_bytes: Cell::default(),
            patience,
            is_lost: Cell::default(),
            may_have_committed: Cell::default(),
            runtime,
        })
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost.get()
    }

    pub fn may_have_committed(&self) -> bool {
        self.may_have_committed.get()
    }

    /// Stores all that `work` does, or nothing.
    pub fn transact<T>(
        &self,
        kind: Transaction,
        work: impl FnOnce(&dyn Db) -> Result<T>,
    ) -> Result<T> {
        self.may_have_committed.set(false);
        match kind {
            Transaction::None => return work(self),
            Transaction::Snapshot => {
                self.send("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", &[])?;
            }
            Transaction::Write => self.send("BEGIN", &[])?,
        }
        let outcome = work(self).and_then(|value| {
            self.queue("COMMIT", &[])?;
            self.may_have_committed.set(kind == Transaction::Write);
            self.flush().map(|_| value)
        });
        if outcome.is_err() && !self.is_lost() {
            self.unsent.take();
            self.is_lost.set(self.script("ROLLBACK").is_err());
        }
        outcome
    }

    /// Several statements with no parameters.
    pub fn script(&self, sql: &str) -> Result<()> {
        self.flush()?;
        self.wait(self.client.batch_execute(sql))
    }

    /// Says how many rows each statement that had not been sent changed.
    pub fn flush(&self) -> Result<Vec<u64>> {
        self.after_unsent(async { Ok(()) }).map(|(counts, ())| counts)
    }

    /// Queues a statement for [`flush`](Self::flush), however many there are.
    pub fn queue(&self, sql: &str, params: &[Value<'_>]) -> Result<()> {
        let statement = self.prepared(sql)?;
        self.unsent.borrow_mut().push((statement, params.iter().map(owned).collect()));
        self.unsent_bytes.update(|it| it + 32 + params.iter().map(Value::size).sum::<usize>());
        Ok(())
    }

    fn after_unsent<T>(&self, last: impl Future<Output = Answer<T>>) -> Result<(Vec<u64>, T)> {
        let unsent = self.unsent.take();
        self.unsent_bytes.take();
        let earlier = unsent.iter().map(|(sql, params)| self.client.execute_raw(sql, params));
        self.wait(async {
            let earlier = earlier.map(begun).collect::<Answer<Vec<_>>>()?;
            let (last, mut counts) = (begun(last)?, Vec::new());
            for statement in earlier {
                counts.push(statement.await?);
            }
            Ok((counts, last.await?))
        })
    }

    fn prepared(&self, sql: &str) -> Result<Statement> {
        if let Some(statement) = self.statements.borrow_mut().get(sql) {
            return Ok(statement.clone());
        }
        let statement = self.wait(self.client.prepare(&numbered(sql)))?;
        self.statements.borrow_mut().insert(sql.into(), statement.clone());
        Ok(statement)
    }

    fn wait<T>(&self, work: impl Future<Output = Answer<T>>) -> Result<T> {
        let answer = wait(&self.runtime, self.patience, work);
        let is_usable = match &answer {
            Ok(Ok(_)) => true,
            // One that was made to a standby, or while the database was read-only, may stay so.
            Ok(Err(error)) => error.as_db_error().is_some_and(|it| {
                it.parsed_severity() == Some(Severity::Error)
                    && *it.code() != SqlState::READ_ONLY_SQL_TRANSACTION
            }),
            Err(_) => false,
        };
        self.is_lost.update(|it| it || !is_usable);
        Ok(answer??)
    }
}

/// The driver sends statements in the order in which their futures are first polled. One that fails
/// then has not reached the server, which would therefore carry out a commit after it.
fn begun<T>(statement: impl Future<Output = Answer<T>>) -> Answer<impl Future<Output = Answer<T>>> {
    let mut statement = Box::pin(statement);
    Ok(match statement.as_mut().now_or_never().transpose()? {
        Some(done) => Either::Left(ready(Ok(done))),
        None => Either::Right(statement),
    })
}

fn wait<T>(runtime: &Runtime, patience: Duration, work: impl Future<Output = T>) -> Result<T> {
    let answer = runtime.block_on(async { tokio::time::timeout(patience, work).await });
    answer.map_err(|_| Error::failed(format!("PostgreSQL has not answered for {patience:?}")))
}

impl Db for Connection {
    fn dialect(&self) -> Dialect {
        Dialect::Postgres
    }

    fn each(
        &self,
        sql: &str,
        params: &[Value<'_>],
        visit: &mut dyn FnMut(&dyn Row) -> Result<bool>,
    ) -> Result<()> {
        let statement = self.prepared(sql)?;
        let mut rows = pin!(self.after_unsent(self.client.query_raw(&statement, params))?.1);
        while let Some(row) = self.wait(rows.next().map(Option::transpose))?
            && visit(&row)?
        {}
        Ok(())
    }

    fn execute(&self, sql: &str, params: &[Value<'_>]) -> Result<u64> {
        let statement = self.prepared(sql)?;
        Ok(self.after_unsent(self.client.execute_raw(&statement, params))?.1)
    }

    fn send(&self, sql: &str, params: &[Value<'_>]) -> Result<()> {
        if self.unsent_bytes.get() > UNSENT_BYTES {
            self.flush()?;
        }
        self.queue(sql, params)
    }

    /// The keys have two parts, so none is a node's. Everyone takes them in the same order.
    fn claim(&self, claims: &[Claim<'_>]) -> Result<()> {
        let mut keys = BTreeMap::<[i64; 2], bool>::new();
        for Claim { name, changes } in claims {
            let [a, b, c, d, e, f, g, h, ..]: [u8; 32] = Sha256::digest(name.join("\0")).into();
            let key = [[a, b, c, d], [e, f, g, h]].map(|it| i32::from_le_bytes(it).into());
            *keys.entry(key).or_default() |= changes;
        }
        keys.into_iter().try_for_each(|([high, low], changes)| match changes {
            true => self.send("SELECT pg_advisory_xact_lock(?, ?)", params![high, low]),
            false => self.send("SELECT pg_advisory_xact_lock_shared(?, ?)", params![high, low]),
        })
    }
}

/// `?` and `?1` as `$1`. As in SQLite, a bare one follows the highest so far.
fn numbered(sql: &str) -> String {
    let mut parts = sql.split('?');
    let (mut numbered, mut highest) = (parts.next().unwrap_or_default().to_owned(), 0);
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = part[..part.len() - rest.len()].parse().unwrap_or(highest + 1);
        highest = highest.max(number);
        numbered += &format!("${number}{rest}");
    }
    numbered
}
