//! Opening a store, and what a turn reads from it.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use biseo_core::account::Accounts;
use biseo_core::artifact::ArtifactStore;
use biseo_core::catalog::Catalog;
use biseo_core::document::VectorCache;
use biseo_core::event::Event;
use biseo_core::memory::MemoryStore;
use biseo_core::notification::Mailbox;
use biseo_core::record::{Query, Row};
use biseo_core::store::{
    Hold, Layout, Result, SessionKey, Store, StoredApproval, StoredReceipt, Tail,
};
use biseo_core::view::Verdict;
use serde_json::{Map, Value};

use crate::backend::Backend;
use crate::backend::Lane::{Quick, Read, Write};
use crate::error::{self, Error};
use crate::holding::Queues;
use crate::location::is_url;
#[cfg(feature = "postgres")]
use crate::postgres;
use crate::records::{self, layout};
use crate::schema::MIGRATIONS;
use crate::sessions;
use crate::sqlite::{self, InMemory, Sqlite};

/// A store. Clones share it.
#[derive(Clone)]
pub struct Database {
    pub(crate) backend: Arc<dyn Backend>,
    pub(crate) queues: Arc<Queues>,
}

/// What [`Database::examine`] has found.
pub enum Found<S> {
    /// No store yet.
    Nothing,
    /// A store that opening would migrate.
    Older,
    /// A store in this version's format.
    Current(S),
}

impl Database {
    /// Opens the store in a folder or at a `postgres://` URL, and makes its tables if need be.
    pub fn open(location: &Path) -> Result<Self> {
        Ok(Self::on(match is_url(location) {
            true => postgres::open(&postgres_url(location)?, true)?,
            false => Arc::new(Sqlite::open(location).map_err(|it| it.at(location.display()))?),
        }))
    }

    /// Opens a store that has been made before, so that a mistyped location is an error.
    pub fn open_existing(location: &Path) -> Result<Self> {
        if is_url(location) {
            return Ok(Self::on(postgres::open(&postgres_url(location)?, false)?));
        }
        if sqlite::format(location).map_err(|it| it.at(location.display()))? == 0 {
            let folder = location.display();
            return Err(Error::failed(format!("there is no store in {folder}; check the name")).0);
        }
        Self::open(location)
    }

    /// Looks at a location, and neither makes nor migrates a store. It fails where opening would.
    pub fn examine(location: &Path) -> Result<Found<Self>> {
        let format = match is_url(location) {
            true => postgres::format(&postgres_url(location)?)?,
            false => sqlite::format(location).map_err(|it| it.at(location.display()))?,
        };
        Ok(match format {
            0 => Found::Nothing,
            _ if format < MIGRATIONS.len() => Found::Older,
            _ => Found::Current(Self::open_existing(location)?),
        })
    }

    /// Its kind and where it is, with no password.
    pub fn place(&self) -> String {
        self.backend.place()
    }

    /// An empty store that ends with the process.
    pub fn in_memory() -> Result<Self> {
        Ok(Self::on(Arc::new(InMemory::new()?)))
    }

    fn on(backend: Arc<dyn Backend>) -> Self {
        Self { backend, queues: Arc::default() }
    }
}

/// The URL is not repeated, since it may hold a password.
fn postgres_url(location: &Path) -> error::Result<String> {
    let url = location.to_string_lossy().trim().to_owned();
    if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
        return Err(Error::failed(
            "a store is a folder, or a URL that starts with postgres://, and this looks like a \
             mistyped URL; if it is a folder, start its name with ./",
        ));
    }
    Ok(url)
}

#[cfg(not(feature = "postgres"))]
mod postgres {
    use super::{Arc, Backend, Error, error::Result};

    const MISSING: &str = "this program was built without Biseo's feature `postgres`";

    pub fn open(_url: &str, _may_be_new: bool) -> Result<Arc<dyn Backend>> {
        Err(Error::failed(MISSING))
    }

    pub fn format(_url: &str) -> Result<usize> {
        Err(Error::failed(MISSING))
    }
}

#[async_trait]
impl Store for Database {
    async fn hold(&self, session: &SessionKey, patience: Duration) -> Result<Box<dyn Hold>> {
        Ok(Box::new(self.take(session, patience).await?))
    }

    async fn ask_to_stop(&self, session: &SessionKey) -> Result<bool> {
        let session = session.clone();
        self.backend.run(Quick, move |db| crate::holding::ask_to_stop(db, &session)).await
    }

    async fn events(&self, session: &SessionKey, from: u64, limit: usize) -> Result<Vec<Event>> {
        let session = session.clone();
        self.backend.run(Read, move |db| sessions::events(db, &session, from, limit)).await
    }

    async fn tail(&self, session: &SessionKey, known: Option<&Event>) -> Result<Tail> {
        let (session, known) = (session.clone(), known.map(|it| (it.seq, it.at)));
        self.backend.run(Quick, move |db| sessions::tail(db, &session, known)).await
    }

    async fn keyed_turn(&self, session: &SessionKey, key: &str) -> Result<Option<u64>> {
        let (session, key) = (session.clone(), key.to_owned());
        self.backend.run(Quick, move |db| sessions::keyed_turn(db, &session, &key)).await
    }

    async fn keyed_session(&self, agent: &str, user: &str, key: &str) -> Result<Option<String>> {
        let (agent, user, key) = (agent.to_owned(), user.to_owned(), key.to_owned());
        self.backend.run(Read, move |db| sessions::keyed(db, &agent, &user, &key)).await
    }

    async fn latest_session(&self, agent: &str, user: &str) -> Result<Option<String>> {
        let (agent, user) = (agent.to_owned(), user.to_owned());
        self.backend.run(Read, move |db| sessions::latest(db, &agent, &user)).await
    }

    async fn state(&self, session: &SessionKey) -> Result<Map<String, Value>> {
        let session = session.clone();
        self.backend.run(Quick, move |db| sessions::state(db, &session)).await
    }

    async fn rows(&self, query: &Query) -> Result<Vec<Row>> {
        let query = query.clone();
        self.backend.run(Read, move |db| records::find(db, &query)).await
    }

    async fn approval(
        &self,
        user: &str,
        id: &str,
    ) -> Result<Option<(StoredApproval, Option<Verdict>)>> {
        let (user, id) = (user.to_owned(), id.to_owned());
        self.backend.run(Read, move |db| sessions::approval(db, &user, &id)).await
    }

    async fn open_approvals(&self, user: &str) -> Result<Vec<StoredApproval>> {
        let user = user.to_owned();
        self.backend.run(Read, move |db| sessions::open_approvals(db, &user)).await
    }

    async fn receipt(&self, user: &str, id: &str) -> Result<Option<(StoredReceipt, bool)>> {
        let (user, id) = (user.to_owned(), id.to_owned());
        self.backend.run(Read, move |db| sessions::receipt(db, &user, &id)).await
    }

    async fn recent_receipts(
        &self,
        agent: &str,
        user: &str,
        limit: usize,
    ) -> Result<Vec<StoredReceipt>> {
        let (agent, user) = (agent.to_owned(), user.to_owned());
        self.backend.run(Read, move |db| sessions::recent_receipts(db, &agent, &user, limit)).await
    }

    async fn declare(&self, layout: &Layout) -> Result<Vec<Row>> {
        let (checked, declared) = (layout.clone(), layout.clone());
        if self.backend.run(Quick, move |db| layout::is_declared(db, &checked)).await? {
            return Ok(Vec::new());
        }
        self.backend.run(Write, move |db| layout::declare(db, &declared)).await
    }

    async fn rewrite(&self, layout: &Layout, rows: Vec<Row>) -> Result<()> {
        let layout = layout.clone();
        self.backend.run(Write, move |db| layout::rewrite(db, &layout, &rows)).await
    }

    async fn opened_to(&self, agent: &str, collection: &str) -> Result<Option<Vec<String>>> {
        let (agent, collection) = (agent.to_owned(), collection.to_owned());
        self.backend.run(Quick, move |db| layout::opened_to(db, &agent, &collection)).await
    }

    fn catalog(&self) -> &dyn Catalog {
        self
    }

    fn accounts(&self) -> &dyn Accounts {
        self
    }

    fn artifacts(&self) -> &dyn ArtifactStore {
        self
    }

    fn memory(&self) -> &dyn MemoryStore {
        self
    }

    fn mailbox(&self) -> &dyn Mailbox {
        self
    }

    fn vectors(&self) -> &dyn VectorCache {
        self
    }
}
