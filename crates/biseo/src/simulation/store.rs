//! The real store, with pauses and faults around it. The oracle hears of each commit that it takes.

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
    Commit, Hold, Layout, OnStop, Result, SessionKey, Store, StoredApproval, StoredReceipt, Tail,
};
use serde_json::{Map, Value};

use super::process::Visit;
use super::world::Point;
use crate::Verdict;

pub struct Shaky {
    pub inner: Arc<dyn Store>,
    pub visit: Arc<Visit>,
}

struct ShakyHold {
    inner: Box<dyn Hold>,
    visit: Arc<Visit>,
    session: SessionKey,
}

#[async_trait]
impl Hold for ShakyHold {
    async fn commit(&self, commit: Commit) -> Result<()> {
        if commit.receipt.is_some() || commit.approval.is_some() {
            // Others' commits and messages matter most while these are on their way.
            self.visit.world.dice.dawdle(40).await;
        }
        self.visit.hazard(Point::BeforeCommit).await?;
        let stored = self.inner.commit(commit.clone()).await;
        self.visit.world.oracle().committed(self.visit.number, &commit, &stored);
        stored?;
        self.visit.hazard(Point::AfterCommit).await
    }

    async fn delete(&self) -> Result<bool> {
        self.inner.delete().await
    }

    fn on_stop(&self, listener: OnStop) {
        self.inner.on_stop(listener);
    }
}

impl Drop for ShakyHold {
    fn drop(&mut self) {
        Visit::release(&self.session);
    }
}

impl Shaky {
    /// The answer may be out of date by the time that its caller has it.
    async fn late<T>(&self, read: impl Future<Output = T>) -> T {
        let answer = read.await;
        self.visit.pause().await;
        answer
    }
}

#[async_trait]
impl Store for Shaky {
    async fn hold(&self, session: &SessionKey, patience: Duration) -> Result<Box<dyn Hold>> {
        let inner = self.late(self.inner.hold(session, patience)).await?;
        self.visit.take(session);
        Ok(Box::new(ShakyHold { inner, visit: self.visit.clone(), session: session.clone() }))
    }

    async fn rows(&self, query: &Query) -> Result<Vec<Row>> {
        let rows = self.inner.rows(query).await;
        self.visit.hazard(Point::Planning).await.and(rows)
    }

    async fn ask_to_stop(&self, session: &SessionKey) -> Result<bool> {
        self.inner.ask_to_stop(session).await
    }

    async fn events(&self, session: &SessionKey, from: u64, limit: usize) -> Result<Vec<Event>> {
        self.late(self.inner.events(session, from, limit)).await
    }

    async fn tail(&self, session: &SessionKey, known: Option<&Event>) -> Result<Tail> {
        self.inner.tail(session, known).await
    }

    async fn keyed_turn(&self, session: &SessionKey, key: &str) -> Result<Option<u64>> {
        self.late(self.inner.keyed_turn(session, key)).await
    }

    async fn keyed_session(&self, agent: &str, user: &str, key: &str) -> Result<Option<String>> {
        self.inner.keyed_session(agent, user, key).await
    }

    async fn latest_session(&self, agent: &str, user: &str) -> Result<Option<String>> {
        self.inner.latest_session(agent, user).await
    }

    async fn state(&self, session: &SessionKey) -> Result<Map<String, Value>> {
        self.late(self.inner.state(session)).await
    }

    async fn approval(
        &self,
        user: &str,
        id: &str,
    ) -> Result<Option<(StoredApproval, Option<Verdict>)>> {
        self.late(self.inner.approval(user, id)).await
    }

    async fn open_approvals(&self, user: &str) -> Result<Vec<StoredApproval>> {
        self.inner.open_approvals(user).await
    }

    async fn receipt(&self, user: &str, id: &str) -> Result<Option<(StoredReceipt, bool)>> {
        self.late(self.inner.receipt(user, id)).await
    }

    async fn recent_receipts(
        &self,
        agent: &str,
        user: &str,
        limit: usize,
    ) -> Result<Vec<StoredReceipt>> {
        self.inner.recent_receipts(agent, user, limit).await
    }

    async fn declare(&self, layout: &Layout) -> Result<Vec<Row>> {
        self.inner.declare(layout).await
    }

    async fn rewrite(&self, layout: &Layout, rows: Vec<Row>) -> Result<()> {
        self.inner.rewrite(layout, rows).await
    }

    async fn opened_to(&self, agent: &str, collection: &str) -> Result<Option<Vec<String>>> {
        self.inner.opened_to(agent, collection).await
    }

    fn catalog(&self) -> &dyn Catalog {
        self.inner.catalog()
    }

    fn accounts(&self) -> &dyn Accounts {
        self.inner.accounts()
    }

    fn artifacts(&self) -> &dyn ArtifactStore {
        self.inner.artifacts()
    }

    fn memory(&self) -> &dyn MemoryStore {
        self.inner.memory()
    }

    fn mailbox(&self) -> &dyn Mailbox {
        self.inner.mailbox()
    }

    fn vectors(&self) -> &dyn VectorCache {
        self.inner.vectors()
    }
}
