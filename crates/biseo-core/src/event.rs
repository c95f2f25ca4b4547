//! The append-only log of a session. This is the stored format: change it only with a migration.

use std::path::PathBuf;

use biseo_when::Language;
use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::artifact::ArtifactInfo;
use crate::assessment::Assessment;
use crate::model::{ModelTurn, Warning, is_default};
use crate::plan::{DateReading, Sentence, ServiceCall, Timing};
use crate::question::Question;
use crate::record::Identity;
use crate::view::{Approval, Check, Receipt, Status, Verdict};

/// One entry of a session's log.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Its place in the log, from 1.
    pub seq: u64,
    /// When it happened, by the real clock.
    pub at: Timestamp,
    /// What happened.
    pub kind: EventKind,
}

/// What can happen in a session. A turn is everything from `Started` to `Finished`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "events are few, and matched far more than moved")]
pub enum EventKind {
    /// A turn began.
    Started(Start),
    /// A model spoke, or code made a call in its place.
    Modelled(ModelTurn),
    /// The model's text could not be used, and went back to it.
    SentBack {
        /// What was wrong.
        fault: Fault,
        /// What the model was told.
        reason: String,
    },
    /// An outside action is about to run. Without a `Called` after it, its outcome is unknown.
    Intended {
        /// The tool.
        tool: String,
        /// Its arguments.
        args: Value,
        /// The action's id, which is also its idempotency key.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        action: Option<String>,
        /// The call, if its tool is declared idempotent and so may run again.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        retry: Option<crate::store::CheckedCall>,
    },
    /// The oldest call without an outcome got one, or else the approved call did.
    Called(Called),
    /// An approval stopped waiting.
    Decided {
        /// The approval.
        approval: String,
        /// What it proposed.
        summary: String,
        /// Why it stopped.
        verdict: Verdict,
    },
    /// A decision was made about the message, the conversation or the next call.
    Assessed(Assessment),
    /// Models no longer see the events before `from`.
    Trimmed {
        /// The first event that is kept, which starts a turn.
        from: u64,
    },
    /// The turn ended.
    Finished(Ending),
}

/// The start of a turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    /// What set it off.
    pub input: Input,
    /// The user request that it serves.
    pub request: Request,
    /// Random. The ids that this turn makes follow from it.
    pub seed: String,
    /// The state and the waiting approvals as the model was told them.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub notes: String,
    /// The earlier message that models read in place of this one, which only says who is to have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeats: Option<String>,
    /// What the user should know about the turn before.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

/// The built-in tool that reverses a receipt.
pub const UNDO: &str = "undo";
/// The built-in tool that stores the rows of a file.
pub const IMPORT: &str = "import_records";
/// The built-in tool that adds, replaces or removes a document.
pub const SET_DOCUMENT: &str = "set_document";
/// The built-in tool that replaces a session's state.
pub const SET_STATE: &str = "set_state";
/// Stands for a program's call of one of the agent's own tools: `{"tool", "args"}`.
pub const CALL: &str = "call_tool";
/// Stands for a person's word on an unknown outcome: `{"action", "done", "note"}`.
pub const SETTLE: &str = "settle_action";

/// What sets off a turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// The user wrote this.
    Message(String),
    /// The user decided an approval.
    Decision(Decision),
    /// The user made a call without a model: an import, an undo or new state.
    Direct {
        /// The built-in tool.
        tool: String,
        /// Its arguments.
        args: Value,
    },
}

/// A user's yes or no.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    /// The approval.
    pub approval: String,
    /// Yes or no.
    pub approve: bool,
    /// The message that code read it from, or the reason that the user gave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Input {
    /// What the user wrote, if anything.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Message(text) => Some(text),
            Self::Decision(decision) => decision.text.as_deref(),
            Self::Direct { .. } => None,
        }
    }
}

impl Start {
    /// The message that the turn answers, if it began with one.
    pub fn message(&self) -> Option<&str> {
        let Input::Message(text) = &self.input else { return None };
        Some(self.repeats.as_ref().unwrap_or(text))
    }
}

/// One user request, with all that another process needs to carry it on.
///
/// It spans turns: an answer to a question and a decision continue it, and share its budget (P3).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// The `seq` of the event that began it.
    pub id: u64,
    /// Who asked.
    pub user: Identity,
    /// When, by the calendar's clock, in the user's zone.
    pub asked_at: ZonedDateTime,
    /// The language of replies.
    pub language: Language,
    /// The spec of the model.
    pub model: String,
    /// Only read tools are offered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub read_only: bool,
    /// The user said yes in advance to whatever this turn proposes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub approved: bool,
    /// User-scoped records are narrowed to this session.
    #[serde(default, skip_serializing_if = "is_default")]
    pub records_per_session: bool,
    /// The folder that the agent was loaded from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<PathBuf>,
}

/// Why a model's text went back to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// Cut off, empty, or not in the form that was asked for.
    Unusable,
    /// It claims a change that no receipt backs.
    UnbackedClaim,
}

/// A call and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Called {
    /// The tool's name as it was proposed.
    pub tool: String,
    /// The checked arguments, or what was proposed if they did not pass.
    pub args: Value,
    /// What came of it.
    pub outcome: Outcome,
    /// The dates that code read from words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dates: Vec<DateReading>,
    /// What it asked of outside services.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub services: Vec<ServiceCall>,
    /// The state that it stored.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub state: Map<String, Value>,
    /// The files that it saved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub artifacts: Vec<ArtifactInfo>,
    /// The tool read entries of memory, which the reply may repeat.
    #[serde(default, skip_serializing_if = "is_default")]
    pub recalled: bool,
    /// The tool declares access to other users' records.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all_users: bool,
    /// Whoever made the call writes no prose, so the tool's own words end the turn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wordless: bool,
    /// When the tool ran, if it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timing: Option<Timing>,
    /// The id of the outside action whose outcome this is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// The sub-agent whose tool it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
}

impl Called {
    /// A call that read no date and stored no state.
    pub fn new(tool: impl Into<String>, args: Value, outcome: Outcome) -> Self {
        let (dates, state, all_users, wordless, timing, agent) = Default::default();
        let (artifacts, recalled, action, services) = Default::default();
        Self {
            tool: tool.into(),
            args,
            outcome,
            dates,
            services,
            state,
            artifacts,
            recalled,
            all_users,
            wordless,
            timing,
            action,
            agent,
        }
    }
}

/// What came of a call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It ran.
    Done {
        /// For the model.
        result: Value,
        /// For the user.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        sentence: Option<Sentence>,
        /// The tool's warnings.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        warnings: Vec<Warning>,
        /// What it changed, if anything.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        receipt: Option<Receipt>,
    },
    /// Its arguments are the turn's structured answer.
    Answered(Value),
    /// It waits for a yes.
    Waiting(Approval),
    /// The tool has a question.
    Asked(Question),
    /// It was turned down, and nothing changed.
    Refused {
        /// By what.
        check: Check,
        /// Why.
        reason: String,
    },
    /// The tool broke, and nothing changed.
    Broke(String),
    /// An outside action may or may not have happened.
    Unknown(String),
}

impl Outcome {
    /// A refusal.
    pub fn refused(check: Check, reason: impl Into<String>) -> Self {
        Self::Refused { check, reason: reason.into() }
    }

    /// The receipt, if the call changed something.
    pub fn receipt(&self) -> Option<&Receipt> {
        match self {
            Self::Done { receipt, .. } => receipt.as_ref(),
            _ => None,
        }
    }
}

/// The end of a turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    /// How it ended.
    pub status: Status,
    /// What the user is told.
    pub reply: String,
    /// The structured answer.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "even_null")]
    pub output: Option<Value>,
    /// Warnings about the ending itself.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    /// Why the model abstained.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
}

fn even_null<'de, D: serde::Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(value).map(Some)
}

impl Ending {
    /// An ending with only a reply.
    pub fn new(status: Status, reply: impl Into<String>) -> Self {
        Self { status, reply: reply.into(), output: None, warnings: Vec::new(), doubt: None }
    }
}

/// The events of each turn, oldest first.
pub fn turns(events: &[Event]) -> impl DoubleEndedIterator<Item = &[Event]> {
    events.chunk_by(|_, next| !matches!(next.kind, EventKind::Started(_)))
}

/// How a turn started.
pub fn start_of(turn: &[Event]) -> Option<&Start> {
    match &turn.first()?.kind {
        EventKind::Started(start) => Some(start),
        _ => None,
    }
}

/// The calls among some events.
pub fn calls(events: &[Event]) -> impl DoubleEndedIterator<Item = &Called> {
    events.iter().filter_map(|event| match &event.kind {
        EventKind::Called(called) => Some(called),
        _ => None,
    })
}

/// The decisions among some events.
pub fn assessments(events: &[Event]) -> impl DoubleEndedIterator<Item = &Assessment> {
    events.iter().filter_map(|event| match &event.kind {
        EventKind::Assessed(assessment) => Some(assessment),
        _ => None,
    })
}
