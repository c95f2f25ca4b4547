//! Stops the process at every commit in turn, before or after it reaches the disk.

use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use biseo_core::account::Accounts;
use biseo_core::catalog::Catalog;
use biseo_core::event::Event;
use biseo_core::record::{Query, Row};
use biseo_core::store::{
    Commit, Hold, Layout, Result, SessionKey, Store, StoreError, StoredApproval, StoredReceipt,
};
use serde_json::{Map, Value, json};

use crate::model::{Message, Model, ModelError, ModelRequest, ModelTurn, OnText, ProposedCall};
use crate::{Agent, Collection, Error, Record, Reply, Runtime, Tool, User, Verdict, Write};

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Note {}

impl Record for Note {
    const COLLECTION: &str = "notes";
}

/// Calls `save` until it has been refused.
struct Eager;

#[async_trait]
impl Model for Eager {
    fn name(&self) -> &str {
        "eager"
    }

    async fn respond(
        &self,
        request: &ModelRequest,
        _: OnText<'_>,
    ) -> crate::Result<ModelTurn, ModelError> {
        let call = ProposedCall {
            id: String::new(),
            tool: "save".into(),
            arguments: json!({}).to_string(),
        };
        Ok(match request.messages.last() {
            Some(Message::Result { is_error: true, .. }) => {
                ModelTurn::new("eager", "All right.", Vec::new())
            }
            _ => ModelTurn::new("eager", "", vec![call]),
        })
    }
}

/// Counts down twice in each commit, before and after storing, and fails on reaching zero.
#[derive(Clone)]
struct Crashing<T> {
    inner: T,
    countdown: Arc<AtomicIsize>,
}

#[async_trait]
impl Hold for Crashing<Box<dyn Hold>> {
    async fn commit(&self, commit: Commit) -> Result<()> {
        let survive = || match self.countdown.fetch_sub(1, Ordering::Relaxed) {
            0 => Err(StoreError::Failed("crash".into())),
            _ => Ok(()),
        };
        survive()?;
        self.inner.commit(commit).await?;
        survive()
    }

    async fn delete(&self) -> Result<bool> {
        self.inner.delete().await
    }

    fn on_stop(&self, _: biseo_core::store::OnStop) {}
}

#[async_trait]
impl Store for Crashing<Arc<dyn Store>> {
    async fn hold(&self, session: &SessionKey, patience: Duration) -> Result<Box<dyn Hold>> {
        let inner = self.inner.hold(session, patience).await?;
        Ok(Box::new(Crashing { inner, countdown: self.countdown.clone() }))
    }
    async fn events(&self, session: &SessionKey, from: u64, limit: usize) -> Result<Vec<Event>> {
        self.inner.events(session, from, limit).await
    }
    async fn ask_to_stop(&self, session: &SessionKey) -> Result<bool> {
        self.inner.ask_to_stop(session).await
    }
    async fn tail(
        &self,
        session: &SessionKey,
        known: Option<&Event>,
    ) -> Result<biseo_core::store::Tail> {
        self.inner.tail(session, known).await
    }
    async fn keyed_turn(&self, session: &SessionKey, key: &str) -> Result<Option<u64>> {
        self.inner.keyed_turn(session, key).await
    }
    async fn keyed_session(&self, agent: &str, user: &str, key: &str) -> Result<Option<String>> {
        self.inner.keyed_session(agent, user, key).await
    }
    async fn latest_session(&self, agent: &str, user: &str) -> Result<Option<String>> {
        self.inner.latest_session(agent, user).await
    }
    async fn state(&self, session: &SessionKey) -> Result<Map<String, Value>> {
        self.inner.state(session).await
    }
    async fn rows(&self, query: &Query) -> Result<Vec<Row>> {
        self.inner.rows(query).await
    }
    async fn approval(
        &self,
        user: &str,
        id: &str,
    ) -> Result<Option<(StoredApproval, Option<Verdict>)>> {
        self.inner.approval(user, id).await
    }
    async fn open_approvals(&self, user: &str) -> Result<Vec<StoredApproval>> {
        self.inner.open_approvals(user).await
    }
    async fn receipt(&self, user: &str, id: &str) -> Result<Option<(StoredReceipt, bool)>> {
        self.inner.receipt(user, id).await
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
    fn mailbox(&self) -> &dyn biseo_core::notification::Mailbox {
        self.inner.mailbox()
    }
    fn vectors(&self) -> &dyn biseo_core::document::VectorCache {
        self.inner.vectors()
    }
    fn catalog(&self) -> &dyn Catalog {
        self.inner.catalog()
    }
    fn accounts(&self) -> &dyn Accounts {
        self.inner.accounts()
    }
    fn artifacts(&self) -> &dyn biseo_core::artifact::ArtifactStore {
        self.inner.artifacts()
    }
    fn memory(&self) -> &dyn biseo_core::memory::MemoryStore {
        self.inner.memory()
    }
}

async fn retried(
    attempt: impl AsyncFn() -> crate::Result<crate::Turn, Error>,
) -> crate::Result<crate::Turn, Error> {
    match attempt().await {
        Err(Error::Store(_)) => attempt().await,
        other => other,
    }
}

#[tokio::test]
async fn p5_p11_a_crash_at_any_commit_loses_and_doubles_nothing() {
    let save = Tool::new("save", "Save a note.", async |cx: Write, note: Note| {
        Ok(Reply::text(cx.records().insert(&note)?))
    });
    let agent = Agent::new("notes", "").collection(Collection::of::<Note>()).tool(save);
    for crash_point in 0.. {
        let countdown = Arc::new(AtomicIsize::new(crash_point));
        let mut store = crate::Store::in_memory().unwrap();
        store.shared = Arc::new(Crashing { inner: store.shared, countdown: countdown.clone() });
        let runtime = Runtime::builder(store, Eager).agent(agent.clone());
        let (runtime, me) = (runtime.build().await.unwrap(), User::new("me"));
        let session = runtime.session("notes", &me, "s").unwrap();

        let waiting =
            retried(async || session.send(crate::Message::new("Go").key("k")).await).await.unwrap();
        match retried(async || runtime.approve(&me, &waiting.approvals[0].id).await).await {
            Ok(turn) => assert_eq!(turn.receipts[0].changes, waiting.approvals[0].changes),
            Err(error) => assert_eq!(error, Error::AlreadyDecided(Verdict::Approved)),
        }
        assert_eq!(session.records("notes").await.unwrap().len(), 1, "crash point {crash_point}");
        assert!(runtime.pending(&me).await.unwrap().is_empty());
        if countdown.load(Ordering::Relaxed) >= 0 {
            assert!(crash_point >= 10, "the story should have five commits or more");
            return;
        }
    }
}
