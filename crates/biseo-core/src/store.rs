//! What the runtime asks of a database.

use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::account::Accounts;
use crate::artifact::{Artifact, ArtifactStore};
use crate::catalog::Catalog;
use crate::document::VectorCache;
use crate::event::{Event, Request};
use crate::index::Span;
use crate::memory::MemoryStore;
use crate::model::{Warning, is_default};
use crate::notification::{Mailbox, Notification, NotificationInfo};
use crate::plan::{Edit, Reads};
use crate::record::{Query, Row};
use crate::view::{Approval, Receipt, Verdict};

/// Durable storage. Anyone may read; only the holder of a session commits.
#[async_trait]
pub trait Store: Send + Sync {
    /// Takes a session for one turn, waiting up to `patience` for its present holder.
    async fn hold(&self, session: &SessionKey, patience: Duration) -> Result<Box<dyn Hold>>;

    /// Asks the session's holder in another process to cancel its turn, and says whether it could.
    async fn ask_to_stop(&self, session: &SessionKey) -> Result<bool>;

    /// The events from `from` on, at most `limit` of them.
    async fn events(&self, session: &SessionKey, from: u64, limit: usize) -> Result<Vec<Event>>;

    /// What a session's holder starts from. `known` is the last event that it has kept, if any.
    async fn tail(&self, session: &SessionKey, known: Option<&Event>) -> Result<Tail>;

    /// The event that started the turn with this idempotency key.
    async fn keyed_turn(&self, session: &SessionKey, key: &str) -> Result<Option<u64>>;

    /// The session of the user's first turn with this idempotency key.
    async fn keyed_session(&self, agent: &str, user: &str, key: &str) -> Result<Option<String>>;

    /// The session in which the user last wrote to the agent.
    async fn latest_session(&self, agent: &str, user: &str) -> Result<Option<String>>;

    /// The state that a session sees: its own, its user's and its agent's.
    async fn state(&self, session: &SessionKey) -> Result<Map<String, Value>>;

    /// The rows that a query finds, oldest first.
    async fn rows(&self, query: &Query) -> Result<Vec<Row>>;

    /// One of the user's approvals, with its verdict if it has one.
    async fn approval(
        &self,
        user: &str,
        id: &str,
    ) -> Result<Option<(StoredApproval, Option<Verdict>)>>;

    /// The user's approvals that have no verdict, oldest first.
    async fn open_approvals(&self, user: &str) -> Result<Vec<StoredApproval>>;

    /// One of the user's receipts, and whether it has been undone.
    async fn receipt(&self, user: &str, id: &str) -> Result<Option<(StoredReceipt, bool)>>;

    /// The user's newest receipts from an agent that have not been undone.
    async fn recent_receipts(
        &self,
        agent: &str,
        user: &str,
        limit: usize,
    ) -> Result<Vec<StoredReceipt>>;

    /// Makes a collection's indexes, and returns some rows that still follow an older schema.
    ///
    /// The caller upgrades them with [`rewrite`](Self::rewrite) and asks again until none is left.
    async fn declare(&self, layout: &Layout) -> Result<Vec<Row>>;

    /// Stores upgraded rows, except those that have changed meanwhile.
    async fn rewrite(&self, layout: &Layout, rows: Vec<Row>) -> Result<()>;

    /// The agents that a collection was opened to when it was last declared, if it ever was.
    async fn opened_to(&self, agent: &str, collection: &str) -> Result<Option<Vec<String>>>;

    /// Its paged lists.
    fn catalog(&self) -> &dyn Catalog;

    /// Its accounts.
    fn accounts(&self) -> &dyn Accounts;

    /// Its files.
    fn artifacts(&self) -> &dyn ArtifactStore;

    /// Its memory.
    fn memory(&self) -> &dyn MemoryStore;

    /// Its timers, notifications and outbox.
    fn mailbox(&self) -> &dyn Mailbox;

    /// The vectors of its documents.
    fn vectors(&self) -> &dyn VectorCache;
}

/// The right to write to one session. Dropping it, or dying, passes it on.
#[async_trait]
pub trait Hold: Send + Sync {
    /// Repeats the reads, then stores everything or nothing. On `Ok` it is on disk (P5, P11).
    async fn commit(&self, commit: Commit) -> Result<()>;

    /// Deletes the session with its events, approvals, own state and files, and what memory has of
    /// its conversation, and says whether there was one. Its receipts and records stay.
    async fn delete(&self) -> Result<bool>;

    /// Hears [`Store::ask_to_stop`].
    fn on_stop(&self, listener: OnStop);
}

/// See [`Hold::on_stop`].
pub type OnStop = Box<dyn Fn() + Send + Sync>;

/// The end of a session's log.
#[derive(Debug, Default)]
pub struct Tail {
    /// The first event that models still see.
    pub window: u64,
    /// The events from there on, or only those after the known one if it `continues`.
    pub events: Vec<Event>,
    /// Whether the known event is this session's, and no gap follows it.
    pub continues: bool,
    /// The approvals that have no verdict, oldest first.
    pub waiting: Vec<StoredApproval>,
}

/// The result of a store operation.
pub type Result<T> = std::result::Result<T, StoreError>;

/// Why the store did not do what was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    /// A read of the plan has another answer now. Nothing was stored; plan again.
    #[error("the data changed while the change was being planned")]
    Stale,
    /// Another turn holds the session.
    #[error("another turn is still running in this session; try again when it has finished")]
    Busy,
    /// Anything else. The text says what to do.
    #[error("{0}")]
    Failed(String),
}

/// Names a session. Two users' `s1` are two sessions.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SessionKey {
    /// The agent.
    pub agent: String,
    /// The user.
    pub user: String,
    /// The id that the user knows it by.
    pub id: String,
}

/// How a collection is stored.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The agent whose data it is.
    pub agent: String,
    /// The collection.
    pub collection: String,
    /// The version of its schema, from 1.
    pub schema_version: u32,
    /// The fields to index.
    pub indexes: Vec<String>,
    /// The days that each index is narrowed by.
    pub span: Option<Span>,
    /// The other agents that may read it.
    pub opened_to: Vec<String>,
    /// Whose personal data each record is.
    pub subject: Subject,
}

/// Whose export has a record, and whose erasure removes it. This is a stored format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// The user who made it.
    Owner,
    /// The user whom this field names.
    Field(String),
    /// Nobody's: it belongs to the team.
    Nobody,
}

impl Subject {
    /// Whether a record is this user's.
    pub fn is(&self, user: &str, owner: &str, fields: &Map<String, Value>) -> bool {
        match self {
            Self::Owner => owner == user,
            Self::Field(name) => fields.get(name).is_some_and(|it| it == user),
            Self::Nobody => false,
        }
    }
}

/// One transaction.
#[derive(Clone, Debug, Default)]
pub struct Commit {
    /// The events to append. The first must directly follow the log's last.
    pub events: Vec<Event>,
    /// The idempotency key of the turn that starts among these events.
    pub turn_key: Option<String>,
    /// What must still hold.
    pub reads: Reads,
    /// The receipt to store, whose edits are applied.
    pub receipt: Option<StoredReceipt>,
    /// What users are told of that receipt.
    pub notifications: Vec<NotificationInfo>,
    /// The approval to open. `Decided` events close approvals, and `Called` events set state.
    pub approval: Option<StoredApproval>,
    /// The versions of files to store. It is stale unless each is its file's next.
    pub artifacts: Vec<Artifact>,
    /// The file to delete, with all its versions.
    pub deleted_artifact: Option<String>,
    /// The action with an unknown outcome that is settled, and whether it was done.
    pub settled: Option<(String, bool)>,
    /// Whether memory takes in the session's finished turns.
    pub remember_conversation: bool,
}

/// A call that waits for a yes, with all that is needed to plan it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredApproval {
    /// Its id.
    pub id: String,
    /// Where it was proposed.
    pub session: SessionKey,
    /// When, by the real clock.
    pub at: Timestamp,
    /// The request that it belongs to.
    pub request: Request,
    /// The call.
    pub call: CheckedCall,
    /// What the user was shown, in words.
    pub summary: String,
    /// What the user was shown, exactly.
    pub edits: Vec<Edit>,
    /// What the user was warned of.
    pub warnings: Vec<Warning>,
    /// The digest of the reads that the plan was based on.
    pub reads: String,
    /// The plan's predictions, which hold when it is made again: an engine may not repeat itself.
    #[serde(default, skip_serializing_if = "std::collections::BTreeMap::is_empty")]
    pub predictions: std::collections::BTreeMap<String, Value>,
}

/// A call that has passed the guard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckedCall {
    /// The tool.
    pub tool: String,
    /// Arguments that pass its schema.
    pub args: Value,
    /// The ids of new records and of the receipt follow from this.
    pub seed: String,
    /// The user made it without a model, so it may name a built-in tool.
    #[serde(default, skip_serializing_if = "is_default")]
    pub direct: bool,
    /// Whoever made it writes no prose.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wordless: bool,
    /// The sub-agent whose tool it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
}

impl CheckedCall {
    /// The arguments for the log. An import's rows are left out: its changes show them already.
    pub fn shown_args(&self) -> Value {
        match &self.args {
            Value::Object(fields) if self.direct => fields
                .iter()
                .filter(|(_, value)| !value.is_array())
                .map(|(name, value)| (name, value.clone()))
                .collect(),
            all => all.clone(),
        }
    }
}

impl StoredApproval {
    /// The approval as its user sees it.
    pub fn shown(&self) -> Approval {
        Approval {
            id: self.id.clone(),
            tool: self.call.tool.clone(),
            summary: self.summary.clone(),
            changes: self.edits.iter().map(Edit::shown).collect(),
            warnings: self.warnings.clone(),
        }
    }
}

/// What one commit changed. It outlives its session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredReceipt {
    /// Its id.
    pub id: String,
    /// Where it was made.
    pub session: SessionKey,
    /// When, by the real clock.
    pub at: Timestamp,
    /// The request that it belongs to.
    pub request: Request,
    /// The tool.
    pub tool: String,
    /// The change in words.
    pub summary: String,
    /// The change, exactly.
    pub edits: Vec<Edit>,
    /// Whether its tool allows undo.
    pub undoable: bool,
    /// Its tool declares access to other users' records, which an undo then needs too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all_users: bool,
    /// The receipt that it reverses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undoes: Option<String>,
    /// The sub-agent whose records these are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// Who was told of it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notifications: Vec<Notification>,
}

impl StoredReceipt {
    /// The receipt as its user sees it.
    pub fn shown(&self) -> Receipt {
        Receipt {
            id: self.id.clone(),
            tool: self.tool.clone(),
            summary: self.summary.clone(),
            changes: self.edits.iter().filter(|it| !it.is_tombstone()).map(Edit::shown).collect(),
        }
    }
}
