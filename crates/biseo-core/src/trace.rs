//! A session's log as its user may read it: every step, with its verdict and its stored change.

use jiff::{Timestamp, ZonedDateTime};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::Language;
use crate::artifact::{self, ArtifactInfo};
use crate::assessment::Assessment;
use crate::event::{self, Event, EventKind, Input, Outcome};
use crate::model::{ProposedCall, Usage, Warning, is_default};
use crate::plan::{DateReading, ServiceCall, Timing};
use crate::view::{Approval, Call, Check, Receipt, Status, Time, Verdict};

/// One step of a session.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Step {
    /// Its place in the session, from 1.
    pub seq: u64,
    /// When it happened, by the real clock.
    #[schemars(with = "Time")]
    pub at: Timestamp,
    /// What happened.
    #[serde(flatten)]
    pub kind: StepKind,
}

/// What happened in a step.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum StepKind {
    /// A turn began.
    #[non_exhaustive]
    Start {
        /// What set it off.
        input: InputKind,
        /// What the user wrote, if anything.
        text: Option<String>,
        /// The moment that dates are read against.
        #[schemars(with = "String")]
        asked_at: ZonedDateTime,
        /// The language of replies.
        language: Language,
        /// What the user should know about the turn before.
        warnings: Vec<Warning>,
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
        /// The calls that it proposed, before any check or repair.
        calls: Vec<ProposedCall>,
        /// What the user should know about what it was sent.
        warnings: Vec<Warning>,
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
    /// A decision was made about the message, the conversation or the next call.
    Assessment(Assessment),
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
        /// Why the model abstained, for the agent's author.
        #[serde(skip_serializing_if = "Option::is_none")]
        doubt: Option<String>,
    },
}

/// What set off a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum InputKind {
    /// A message.
    Message,
    /// A yes to an approval.
    Approve,
    /// A no to an approval.
    Reject,
    /// An undo.
    Undo,
    /// An import of records.
    Import,
    /// New state.
    State,
    /// A change of memory.
    Memory,
    /// A file that was uploaded or deleted.
    File,
    /// A program's call of a tool.
    Call,
    /// A person's word on an unknown outcome.
    Settle,
}

/// What one check said of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Checked {
    /// The check.
    pub check: Check,
    /// What it said.
    pub verdict: CheckVerdict,
}

/// What a check can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CheckVerdict {
    /// The call went on.
    Passed,
    /// The call went no further.
    Refused,
    /// The user has yet to say.
    Waiting,
}

/// A call with all that it read from words and stored.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TracedCall {
    /// Tool, arguments and verdict.
    #[serde(flatten)]
    pub call: Call,
    /// The sub-agent whose tool it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The checks that it met, in order, as far as it got.
    pub checks: Vec<Checked>,
    /// The tool's warnings.
    pub warnings: Vec<Warning>,
    /// When the tool ran, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timing: Option<Timing>,
    /// The words for dates, and what code made of them.
    pub dates: Vec<DateReading>,
    /// What it asked of outside services.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub services: Vec<ServiceCall>,
    /// The state that it stored.
    pub state: Map<String, Value>,
    /// The files that it saved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub artifacts: Vec<ArtifactInfo>,
    /// The change that it proposed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<Approval>,
    /// The change that it stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt: Option<Receipt>,
    /// The tool declares access to other users' records.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all_users: bool,
}

/// An event as its user may read it.
pub fn step(event: Event) -> Step {
    let kind = match event.kind {
        EventKind::Started(start) => StepKind::Start {
            input: input_kind(&start.input),
            text: start.input.text().map(str::to_owned),
            asked_at: start.request.asked_at,
            language: start.request.language,
            warnings: start.warnings,
        },
        EventKind::Modelled(spoken) => StepKind::Model {
            model: spoken.model,
            text: spoken.text,
            usage: spoken.usage,
            calls: spoken.calls,
            warnings: spoken.warnings,
        },
        EventKind::SentBack { reason, .. } => StepKind::SentBack { reason },
        EventKind::Intended { tool, .. } => StepKind::Intent { tool },
        EventKind::Called(called) => StepKind::Call(Box::new(TracedCall {
            call: called.shown(),
            checks: checks(&called.outcome),
            warnings: match &called.outcome {
                Outcome::Done { warnings, .. } => warnings.clone(),
                _ => Vec::new(),
            },
            timing: called.timing,
            agent: called.agent,
            receipt: called.outcome.receipt().cloned(),
            approval: match called.outcome {
                Outcome::Waiting(approval) => Some(approval),
                _ => None,
            },
            dates: called.dates,
            services: called.services,
            state: called.state,
            artifacts: called.artifacts,
            all_users: called.all_users,
        })),
        EventKind::Decided { approval, summary, verdict } => {
            StepKind::Decision { approval, summary, verdict }
        }
        EventKind::Assessed(assessment) => StepKind::Assessment(assessment),
        EventKind::Trimmed { from } => StepKind::Trimmed { from },
        EventKind::Finished(event::Ending { status, reply, warnings, doubt, .. }) => {
            StepKind::Reply { status, text: reply, warnings, doubt }
        }
    };
    Step { seq: event.seq, at: event.at, kind }
}

fn input_kind(input: &Input) -> InputKind {
    match input {
        Input::Message(_) => InputKind::Message,
        Input::Decision(decision) if decision.approve => InputKind::Approve,
        Input::Decision(_) => InputKind::Reject,
        Input::Direct { tool, .. } => match tool.as_str() {
            event::UNDO => InputKind::Undo,
            event::SET_STATE => InputKind::State,
            crate::memory::EDIT => InputKind::Memory,
            artifact::UPLOAD | artifact::DELETE => InputKind::File,
            event::CALL => InputKind::Call,
            event::SETTLE => InputKind::Settle,
            _ => InputKind::Import,
        },
    }
}

/// The checks run in a fixed order, so an outcome says which of them a call has passed.
fn checks(outcome: &Outcome) -> Vec<Checked> {
    use Check::{Access, Allowlist, Approval, Budget, NoCondition, Question, Schema, Tool};
    use CheckVerdict::{Passed, Refused, Waiting};
    const ORDER: &[Check] = &[Allowlist, Schema, Budget, Tool, Access, NoCondition];
    const BEFORE_THE_TOOL: usize = 3;

    let (passed, last) = match outcome {
        Outcome::Done { receipt: Some(receipt), .. } if !receipt.changes.is_empty() => {
            (ORDER.len(), None)
        }
        Outcome::Waiting(approval) if approval.changes.is_empty() => {
            (BEFORE_THE_TOOL, Some((Approval, Waiting)))
        }
        Outcome::Waiting(_) => (ORDER.len(), Some((Approval, Waiting))),
        Outcome::Done { .. } => (BEFORE_THE_TOOL + 1, None),
        Outcome::Answered(_) | Outcome::Broke(_) | Outcome::Unknown(_) => (BEFORE_THE_TOOL, None),
        Outcome::Asked(_) => (BEFORE_THE_TOOL, Some((Question, Refused))),
        Outcome::Refused { check, .. } => {
            // Any of the last three may be the one to stop a running tool.
            let place = ORDER.iter().position(|it| it == check).unwrap_or_default();
            (place.min(BEFORE_THE_TOOL), Some((*check, Refused)))
        }
    };
    let passed = ORDER[..passed].iter().map(|check| (*check, Passed));
    passed.chain(last).map(|(check, verdict)| Checked { check, verdict }).collect()
}
