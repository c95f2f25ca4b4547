//! The shared database: any number of nodes on one PostgreSQL server.

mod connection;
mod lease;
mod migrate;
mod pool;
mod settings;
mod tls;
mod values;

use std::sync::Arc;

use async_trait::async_trait;
use biseo_core::store::{self, SessionKey};

use self::connection::{Connection, Transaction};
use self::lease::Node;
use self::pool::Pool;
use self::settings::Settings;
use crate::backend::{Backend, Job, Lane, Lease, stopped};
use crate::error::{Error, Result};
use crate::sql::Db;

/// Of a node's connections, these are for searches, so that large ones hold up no turn.
const SEARCHERS: usize = 2;

struct Postgres {
    settings: Arc<Settings>,
    pool: Pool,
    searchers: Pool,
    node: Node,
}

pub(crate) fn open(url: &str, may_be_new: bool) -> Result<Arc<dyn Backend>> {
    let settings = Arc::new(Settings::parse(url)?);
    apart(|| migrate::migrate(&settings, may_be_new))?;
    Ok(Arc::new(Postgres {
        pool: Pool::new(settings.clone(), settings.connections - SEARCHERS - 1),
        searchers: Pool::new(settings.clone(), SEARCHERS),
        node: Node::start(settings.clone())?,
        settings,
    }))
}

/// The format of the store, or 0 if there is none and one could be made. It changes nothing.
pub(crate) fn format(url: &str) -> Result<usize> {
    let settings = Settings::parse(url)?;
    apart(|| migrate::examine(&settings))
}

/// On a thread of its own, since the caller's may be an async one.
fn apart<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|it| it.spawn(work).join()).map_err(|_| Error(stopped()))?
}

#[async_trait]
impl Backend for Postgres {
    fn place(&self) -> String {
        format!("PostgreSQL {}", self.settings.place())
    }

    fn submit(&self, lane: Lane, job: Box<dyn Job>) {
        match lane {
            Lane::Quick | Lane::Follow => self.pool.submit(Transaction::None, job),
            Lane::Read => self.pool.submit(Transaction::Snapshot, job),
            Lane::Search => self.searchers.submit(Transaction::Snapshot, job),
            Lane::Write => self.pool.submit(Transaction::Write, job),
        }
    }

    fn alone(&self, writes: bool, work: &mut dyn FnMut(&dyn Db) -> Result<()>) -> Result<()> {
        let kind = if writes { Transaction::Write } else { Transaction::Snapshot };
        Connection::patient(&self.settings)?.transact(kind, work)
    }

    async fn try_hold(&self, session: &SessionKey) -> store::Result<Option<Box<dyn Lease>>> {
        Ok(self.node.try_hold(session).await?.map(|it| Box::new(it) as _))
    }
}
