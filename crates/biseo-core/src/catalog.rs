//! What a person who looks through their sessions, approvals and records asks of a database.

use async_trait::async_trait;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::event::Event;
use crate::page::{Page, Paging};
use crate::record::{Query, Row};
use crate::store::{Result, SessionKey, StoredApproval, StoredReceipt};
use crate::view::Time;

/// The paged lists of a store.
#[async_trait]
pub trait Catalog: Send + Sync {
    /// A session, if it has been stored.
    async fn session(&self, session: &SessionKey) -> Result<Option<SessionInfo>>;

    /// The user's sessions with an agent, by when their last turn began.
    async fn sessions(&self, agent: &str, user: &str, paging: Paging) -> Result<Page<SessionInfo>>;

    /// The sessions whose last turn has not ended, and that are not known to have a holder.
    async fn unfinished_sessions(&self) -> Result<Vec<SessionKey>>;

    /// Gives a session a title, and says whether there is such a session.
    async fn rename(&self, session: &SessionKey, title: &str) -> Result<bool>;

    /// A session's events. A page's `next` is the `seq` of its last.
    async fn events(&self, session: &SessionKey, paging: Paging) -> Result<Page<Event>>;

    /// The user's approvals that have no verdict.
    async fn open_approvals(
        &self,
        user: &str,
        within: &Within,
        paging: Paging,
    ) -> Result<Page<StoredApproval>>;

    /// The user's receipts, each with whether it has been undone.
    async fn receipts(
        &self,
        user: &str,
        within: &Within,
        paging: Paging,
    ) -> Result<Page<(StoredReceipt, bool)>>;

    /// The user's actions that were begun, have no known outcome, and are not settled.
    async fn unknown_actions(&self, user: &str, paging: Paging) -> Result<Page<UnknownAction>>;

    /// One such action, also after it has been settled.
    async fn unknown_action(&self, user: &str, id: &str) -> Result<Option<UnknownAction>>;

    /// The rows of a query in which each of `words`, in one of its folded spellings, is part of the
    /// id or of a value.
    async fn rows(&self, query: &Query, words: &[Vec<String>], paging: Paging)
    -> Result<Page<Row>>;
}

/// Narrows a list to one agent, or to sessions with one id. The default narrows nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Within {
    /// The agent.
    pub agent: Option<String>,
    /// The session's id.
    pub session: Option<String>,
}

impl Within {
    /// Only this agent's.
    pub fn agent(self, agent: impl Into<String>) -> Self {
        Self { agent: Some(agent.into()), ..self }
    }

    /// Only those of sessions with this id.
    pub fn session(self, id: impl Into<String>) -> Self {
        Self { session: Some(id.into()), ..self }
    }
}

/// A stored session, without its steps.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SessionInfo {
    /// The agent.
    pub agent: String,
    /// The session's id.
    pub id: String,
    /// The start of its first message, unless it has been renamed.
    pub title: Option<String>,
    /// When its last turn began.
    #[schemars(with = "Time")]
    pub updated_at: Timestamp,
    /// The `seq` of its last step.
    pub last_seq: u64,
    /// Its last turn has not ended.
    pub running: bool,
}

impl SessionInfo {
    /// A session with no title or step yet.
    #[doc(hidden)]
    pub fn new(agent: String, id: String, updated_at: Timestamp) -> Self {
        Self { agent, id, title: None, updated_at, last_seq: 0, running: false }
    }
}

/// An outside action that may or may not have taken effect, until a person says which (P6).
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct UnknownAction {
    /// Its id, which was also its idempotency key.
    pub id: String,
    /// The agent.
    pub agent: String,
    /// The session that it ran in.
    pub session: String,
    /// When it began.
    #[schemars(with = "Time")]
    pub at: Timestamp,
    /// The tool.
    pub tool: String,
    /// Its arguments.
    pub args: Value,
    /// Why its outcome is not known. A store has none while the action may still be running.
    pub reason: Option<String>,
    /// What the person found, once they have settled it.
    pub done: Option<bool>,
}

impl UnknownAction {
    /// An action that has just begun.
    #[doc(hidden)]
    pub fn new(id: String, session: SessionKey, at: Timestamp, tool: String, args: Value) -> Self {
        let SessionKey { agent, id: session, .. } = session;
        Self { id, agent, session, at, tool, args, reason: None, done: None }
    }
}
