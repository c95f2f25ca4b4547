//! A session's log as its user may read it: every step, with its verdict and its stored change.

use jiff::{Timestamp, ZonedDateTime};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::Language;
use crate::event::{Event, EventKind, Outcome};
use crate::model::{Usage, Warning, is_default};
use crate::plan::DateReading;
use crate::view::{Approval, Call, Receipt, Status, Verdict};

/// One step of a session.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// Its place in the session, from 1.
    pub seq: u64,
    /// When it happened, by the real clock.
    pub at: Timestamp,
    /// What happened.
    #[serde(flatten)]
    pub kind: StepKind,
}

/// What happened in a step.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum StepKind {
    /// A turn began.
    #[non_exhaustive]
    Start {
        /// What the user wrote, if anything.
        text: Option<String>,
        /// The moment that dates are read against.
        asked_at: ZonedDateTime,
        /// The language of replies.
        language: Language,
    },
    /// A model spoke.
    #[non_exhaustive]
    Model {
        /// Which one, or `code` for a call that needed none.
        model: String,
        /// Its text.
        text: String,
        /// Its tokens.
        usage: Usage,
    },
    /// The model's text went back to it.
    #[non_exhaustive]
    SentBack {
        /// What it was told.
        reason: String,
    },
    /// An outside action was started.
    #[non_exhaustive]
    Intent {
        /// The tool.
        tool: String,
    },
    /// A call got its outcome.
    Call(Box<TracedCall>),
    /// An approval stopped waiting.
    #[non_exhaustive]
    Decision {
        /// The approval.
        approval: String,
        /// What it proposed.
        summary: String,
        /// Why it stopped.
        verdict: Verdict,
    },
    /// The history was trimmed.
    #[non_exhaustive]
    Trimmed {
        /// The first step that models still see.
        from: u64,
    },
    /// The turn ended.
    #[non_exhaustive]
    Reply {
        /// How.
        status: Status,
        /// What the user was told.
        text: String,
        /// Warnings about the reply.
        warnings: Vec<Warning>,
    },
}

/// A call with all that it read from words and stored.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TracedCall {
    /// Tool, arguments and verdict.
    #[serde(flatten)]
    pub call: Call,
    /// The words for dates, and what code made of them.
    pub dates: Vec<DateReading>,
    /// The state that it stored.
    pub state: Map<String, Value>,
    /// The change that it proposed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<Approval>,
    /// The change that it stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt: Option<Receipt>,
    /// The tool declares access to other users' records.
    #[serde(skip_serializing_if = "is_default")]
    pub all_users: bool,
}

/// An event as its user may read it.
pub fn step(event: Event) -> Step {
    let kind = match event.kind {
        EventKind::Started(start) => StepKind::Start {
            text: start.input.text().map(str::to_owned),
            asked_at: start.request.asked_at,
            language: start.request.language,
        },
        EventKind::Modelled(spoken) => {
            StepKind::Model { model: spoken.model, text: spoken.text, usage: spoken.usage }
        }
        EventKind::SentBack { reason, .. } => StepKind::SentBack { reason },
        EventKind::Intended { tool, .. } => StepKind::Intent { tool },
        EventKind::Called(called) => StepKind::Call(Box::new(TracedCall {
            call: called.shown(),
            receipt: called.outcome.receipt().cloned(),
            approval: match called.outcome {
                Outcome::Waiting(approval) => Some(approval),
                _ => None,
            },
            dates: called.dates,
            state: called.state,
            all_users: called.all_users,
        })),
        EventKind::Decided { approval, summary, verdict } => {
            StepKind::Decision { approval, summary, verdict }
        }
        EventKind::Trimmed { from } => StepKind::Trimmed { from },
        EventKind::Finished(ending) => {
            StepKind::Reply { status: ending.status, text: ending.reply, warnings: ending.warnings }
        }
    };
    Step { seq: event.seq, at: event.at, kind }
}
