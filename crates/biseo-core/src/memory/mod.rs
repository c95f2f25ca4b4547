//! Memory: a user's facts and past conversations with one agent, and how they are searched.
//!
//! A store finds candidates by [`terms`] and by [`vector`]; [`rank`] orders them, so that every
//! database gives the same answer.

pub mod conversation;
pub mod rank;
pub mod terms;
pub mod vector;

use async_trait::async_trait;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::terms::Term;
use self::vector::Vector;
use crate::Language;
use crate::model::ModelError;
use crate::page::{Page, Paging};
use crate::plan::Edit;
use crate::record::Fields;
use crate::store::{Result, SessionKey};
use crate::view::Time;

/// The collection that an [`Edit`] of memory names. No agent's collection can be called this.
pub const COLLECTION: &str = "@memory";

/// The tool that adds a fact.
pub const REMEMBER: &str = "remember";
/// The tool that searches.
pub const RECALL: &str = "recall";
/// The tool that removes entries.
pub const FORGET: &str = "forget";
/// The direct call that adds facts and removes entries.
pub const EDIT: &str = "edit_memory";

/// Whose memory it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Owner {
    /// The agent.
    pub agent: String,
    /// The user.
    pub user: String,
}

impl From<&SessionKey> for Owner {
    fn from(session: &SessionKey) -> Self {
        Self { agent: session.agent.clone(), user: session.user.clone() }
    }
}

/// Where an entry of memory comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MemoryKind {
    /// It was added to be remembered.
    Fact,
    /// The user wrote it in a conversation.
    Message,
    /// The agent replied it.
    Reply,
}

/// A fact, or a passage of a conversation.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct MemoryEntry {
    /// The id to forget it by.
    pub id: String,
    /// Where it comes from.
    pub kind: MemoryKind,
    /// Its words.
    pub text: String,
    /// When it was said.
    #[schemars(with = "Time")]
    pub at: Timestamp,
    /// The session of a passage. A fact belongs to none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
}

impl MemoryEntry {
    /// An entry that belongs to no session.
    #[doc(hidden)]
    pub fn new(id: String, kind: MemoryKind, text: String, at: Timestamp) -> Self {
        Self { id, kind, text, at, session: None }
    }

    /// The entry as a preview shows it.
    #[doc(hidden)]
    pub fn fields(&self) -> Fields {
        Fields::from_iter([("text".into(), json!(self.text)), ("kind".into(), json!(self.kind))])
    }
}

/// Whether an edit removes something from memory. That cannot be undone.
pub fn forgets(edit: &Edit) -> bool {
    edit.collection == COLLECTION && edit.after.is_none()
}

/// Turns texts into vectors that are close when the texts mean the same.
#[async_trait]
pub trait Embedder: Send + Sync {
    /// Names the model. Stored vectors from a model of another name are made again.
    fn model(&self) -> &str;

    /// One vector for each text, all of one length. The first call may load the model.
    /// An error is worded in `language`, and holds no secret.
    async fn embed(
        &self,
        texts: &[String],
        language: Language,
    ) -> std::result::Result<Vec<Vec<f32>>, ModelError>;
}

/// What is searched for.
#[derive(Clone, Debug, Default)]
pub struct Probe {
    /// The terms of the query.
    pub terms: Vec<Term>,
    /// The embedder's model, and its vector of the query.
    pub meaning: Option<(String, Vector)>,
}

/// What a store found for a [`Probe`], in no order.
#[derive(Clone, Debug, Default)]
pub struct Candidates {
    /// Each entry, with the cosine of its vector and the query's if both have one.
    pub entries: Vec<(MemoryEntry, Option<f32>)>,
    /// How many entries have each term; an estimate for a common one.
    pub frequencies: Vec<u64>,
    /// How many entries the owner has.
    pub total: u64,
}

/// The memory of a store. Facts change only through a commit; the rest follows from what is stored.
#[async_trait]
pub trait MemoryStore: Send + Sync {
    /// A bounded number of the entries that share terms with the probe or lie near it.
    async fn candidates(&self, owner: &Owner, probe: Probe) -> Result<Candidates>;

    /// Those of the entries with these ids that exist.
    async fn entries(&self, owner: &Owner, ids: Vec<String>) -> Result<Vec<MemoryEntry>>;

    /// The entries in the order of their arrival.
    async fn list(
        &self,
        owner: &Owner,
        only_facts: bool,
        paging: Paging,
    ) -> Result<Page<MemoryEntry>>;

    /// How many facts the owner has.
    async fn facts(&self, owner: &Owner) -> Result<u64>;

    /// Takes in some sessions that were stored while the agent had no memory, or were imported.
    /// Says whether there were any.
    async fn take_in_sessions(&self, owner: &Owner) -> Result<bool>;

    /// Up to `limit` entries that have no vector from `model`: facts first, then the newest.
    async fn unembedded(
        &self,
        owner: &Owner,
        model: &str,
        limit: usize,
    ) -> Result<Vec<MemoryEntry>>;

    /// Keeps the vector of each id that still exists, and drops all vectors of another model.
    async fn keep_vectors(
        &self,
        owner: &Owner,
        model: &str,
        vectors: Vec<(String, Vector)>,
    ) -> Result<()>;
}
