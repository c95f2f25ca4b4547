//! A plan: all that one run of a tool read, and all that it would change.

use std::collections::BTreeMap;

use jiff::{Timestamp, ZonedDateTime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::artifact::Artifact;
use crate::assessment::Assessment;
use crate::model::{Warning, is_default};
use crate::notification::Notification;
use crate::record::{Fields, Query, Row};
use crate::view::{Change, Time};

/// What a tool would do. The preview, the receipt, undo and the trace all come from it.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// What the model is told.
    pub result: Value,
    /// What the user is told.
    pub sentence: Option<Sentence>,
    /// The change in one line, worded as a proposal.
    pub summary: Option<String>,
    /// What the user should know before saying yes.
    pub warnings: Vec<Warning>,
    /// State to set. `null` removes a key.
    pub state: Map<String, Value>,
    /// Records, and entries of memory, to make, change or delete.
    pub edits: Vec<Edit>,
    /// The versions of files to save.
    pub artifacts: Vec<Artifact>,
    /// Who is told, if the edits are committed.
    pub notifications: Vec<Notification>,
    /// The receipt that these edits reverse.
    pub undoes: Option<String>,
    /// What it is based on.
    pub reads: Reads,
    /// The dates that it read from words.
    pub dates: Vec<DateReading>,
    /// What it asked of outside services.
    pub services: Vec<ServiceCall>,
    /// What its decisions found.
    pub assessments: Vec<Assessment>,
    /// When the tool ran.
    pub timing: Option<Timing>,
}

/// A tool's request to an outside service, and the answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ServiceCall {
    /// What the tool calls the service.
    pub name: String,
    /// What was asked.
    pub request: Value,
    /// What came back, unless it failed or was too long to keep.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Value>,
}

impl ServiceCall {
    /// Notes a request and its answer.
    #[doc(hidden)]
    pub fn new(name: impl Into<String>, request: Value, answer: Option<Value>) -> Self {
        Self { name: name.into(), request, answer }
    }
}

/// When a tool ran, by the real clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Timing {
    /// Its start.
    #[schemars(with = "Time")]
    pub started_at: Timestamp,
    /// Its end.
    #[schemars(with = "Time")]
    pub ended_at: Timestamp,
}

impl Timing {
    /// From its start to its end.
    #[doc(hidden)]
    pub fn new(started_at: Timestamp, ended_at: Timestamp) -> Self {
        Self { started_at, ended_at }
    }
}

/// A tool's own words for the user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sentence {
    /// The words.
    pub text: String,
    /// Whether they end the turn even for a model that could write its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ends_turn: bool,
}

/// Words for a date, and what code made of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct DateReading {
    /// The words in the call.
    pub words: String,
    /// The date or period.
    pub read_as: Value,
}

impl DateReading {
    /// Notes that `words` were read as a date.
    #[doc(hidden)]
    pub fn new(words: impl Into<String>, read_as: Value) -> Self {
        Self { words: words.into(), read_as }
    }
}

/// A change to one record, with all that the store needs to apply or reverse it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    /// The collection.
    pub collection: String,
    /// The record.
    pub id: String,
    /// Whose record it is.
    pub owner: String,
    /// The session that the record was made in.
    pub session: String,
    /// The schema version of `before` and `after`.
    pub schema_version: u32,
    /// `None` for a new record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<Fields>,
    /// `None` for a deleted record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Fields>,
    /// The user may not read this record, so its fields are never shown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// When the record's timer is next due.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due: Option<ZonedDateTime>,
}

impl Edit {
    /// Whether only its id is left, since the record's user has been erased.
    pub fn is_tombstone(&self) -> bool {
        self.before.is_none() && self.after.is_none()
    }

    /// The edit as its user may see it.
    pub fn shown(&self) -> Change {
        let visible = |fields: &Option<Fields>| match self.hidden {
            true => fields.as_ref().map(|_| Fields::new()),
            false => fields.clone(),
        };
        Change {
            collection: self.collection.clone(),
            id: self.id.clone(),
            before: visible(&self.before),
            after: visible(&self.after),
            hidden: self.hidden,
        }
    }
}

/// Every read of a plan, as data. A commit repeats them, and fails if any answer has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Reads {
    /// The queries.
    pub records: Vec<RecordRead>,
    /// Each state key, with its value or `null`.
    pub state: Map<String, Value>,
    /// Each file that was read as it is now, with the version that it would get next.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub next_versions: BTreeMap<String, u64>,
    /// When each version of a file that was read had been saved. Only the digest counts these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files_seen: Vec<Timestamp>,
    /// The entries of memory that were found. A commit does not search again; it only checks that
    /// what it forgets is still there, and what it adds is not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub memories_seen: Vec<String>,
    /// A digest of each list of accounts that was read. A commit does not read them again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub people_seen: Vec<String>,
    /// Each prediction, by its request's digest. A commit does not make them again.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub predictions: BTreeMap<String, Value>,
}

impl Reads {
    /// Equal for two plans when the same version of Biseo asked the same and got the same answers.
    pub fn digest(&self) -> String {
        crate::id::derive(&[env!("CARGO_PKG_VERSION"), &serde_json::json!(self).to_string()])
    }
}

/// One query and what it returned, even nothing.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RecordRead {
    /// The query.
    pub query: Query,
    /// Whether the tool gave a condition of its own.
    pub narrowed: bool,
    /// The id and version of each row, in order.
    pub seen: Vec<(String, String)>,
}

impl RecordRead {
    /// Notes that `query` returned `rows`.
    pub fn new(query: Query, narrowed: bool, rows: &[Row]) -> Self {
        let seen = rows.iter().map(|row| (row.id.clone(), row.version.clone())).collect();
        Self { query, narrowed, seen }
    }
}

/// Who shares a state key, which its prefix says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateScope {
    /// `temp:`: this turn alone; never stored.
    Turn,
    /// No prefix: this session.
    Session,
    /// `user:`: all sessions of this user with this agent.
    User,
    /// `app:`: all users of this agent.
    App,
}

impl StateScope {
    /// The scope of a key.
    pub fn of(key: &str) -> Self {
        match key.split_once(':') {
            Some(("temp", _)) => Self::Turn,
            Some(("user", _)) => Self::User,
            Some(("app", _)) => Self::App,
            _ => Self::Session,
        }
    }
}
