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

pub(crate) struct Postgres {
    settings: Arc<Settings>,
    pool: Pool,
    searchers: Pool,
    node: Node,
}

impl Postgres {
    pub fn open(url: &str, may_be_new: bool) -> Result<Self> {
        let settings = Arc::new(Settings::parse(url)?);
        // On a thread of its own, since the caller's may be an async one.
        let migrated =
            std::thread::scope(|it| it.spawn(|| migrate::migrate(&settings, may_be_new)).join());
        migrated.map_err(|_| Error(stopped()))??;
        Ok(Self {
            pool: Pool::new(settings.clone(), settings.connections - SEARCHERS - 1),
            searchers: Pool::new(settings.clone(), SEARCHERS),
            node: Node::start(settings.clone())?,
            settings,
        })
    }
}

#[async_trait]
impl Backend for Postgres {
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
