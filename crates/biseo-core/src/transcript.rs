//! A session as a file: what was said and called, and the state. It holds nothing that has a right
//! or an effect: no user, approval, receipt or record, and no turn that could be resumed.

use jiff::ZonedDateTime;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::Language;
use crate::event::{self, Called, Ending, Event, EventKind, Input, Outcome, Request, Start};
use crate::model::{ModelTurn, ProposedCall, Warning, is_default};
use crate::view::{Check, Status};

/// Who made an imported call, as the trace says it.
/// The warning of a turn that came with a whole session.
pub const IMPORTED: &str = "imported";
/// The warning of a turn that is repeated, without its calls, so that a conversation can go on.
pub const CARRIED_OVER: &str = "carried_over";

/// A session's conversation and state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Transcript {
    biseo_session: Version,
    /// The agent that it was held with.
    pub agent: String,
    /// Its title.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Its state.
    #[serde(default)]
    pub state: Map<String, Value>,
    /// Its turns, oldest first.
    pub turns: Vec<Exchange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct Version;

/// One finished turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Exchange {
    /// When the user asked. Words such as "tomorrow" were meant against it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<ZonedDateTime>,
    /// What the user wrote; for a button, what it did, in brackets.
    pub message: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    calls: Vec<PastCall>,
    /// What the user was told.
    pub reply: String,
    #[serde(default, skip_serializing_if = "is_default")]
    failed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct PastCall {
    tool: String,
    args: Map<String, Value>,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    result: Value,
    /// Why it did not run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl Transcript {
    /// A conversation with an agent, with no turns or state yet.
    pub fn new(agent: impl Into<String>) -> Self {
        let (title, state, turns) = Default::default();
        Self { biseo_session: Version, agent: agent.into(), title, state, turns }
    }

    /// Reads a file. The error gives the line and the column of what is wrong.
    pub fn from_json(bytes: &[u8], language: Language) -> Result<Self, String> {
        let text = crate::state_file::text(bytes, language)?;
        serde_json::from_str(&text)
            .map_err(|error| crate::state_file::json_fault(&text, &error, language))
    }
}

impl TryFrom<u32> for Version {
    type Error = &'static str;

    fn try_from(number: u32) -> Result<Self, Self::Error> {
        (number == 1).then_some(Self).ok_or("a newer Biseo wrote this session; upgrade to read it")
    }
}

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        1
    }
}

impl Exchange {
    /// A message and its reply.
    pub fn new(message: impl Into<String>, reply: impl Into<String>) -> Self {
        let (at, calls, failed) = Default::default();
        Self { at, message: message.into(), calls, reply: reply.into(), failed }
    }
}

/// The finished turns among a session's events. A turn that only set state is not one.
pub fn exchanges(events: &[Event]) -> Vec<Exchange> {
    let exchange = |turn: &[Event]| {
        let start = event::start_of(turn)?;
        let EventKind::Finished(ending) = &turn.last()?.kind else { return None };
        let language = start.request.language;
        let message = match &start.input {
            Input::Direct { tool, .. } if tool == event::SET_STATE => return None,
            Input::Direct { tool, .. } => format!("[{tool}]"),
            input if let Some(text) = input.text() => text.into(),
            Input::Decision(it) if it.approve => language.pick("[승인]", "[approved]").into(),
            _ => language.pick("[거절]", "[rejected]").into(),
        };
        // No model made a direct call, so none should see it as its own.
        let calls = event::calls(turn).filter(|_| !matches!(start.input, Input::Direct { .. }));
        Some(Exchange {
            at: Some(start.request.asked_at.clone()),
            message,
            calls: calls.map(past_call).collect(),
            reply: ending.reply.clone(),
            failed: ending.status == Status::Failed,
        })
    };
    event::turns(events).filter_map(exchange).collect()
}

fn past_call(called: &Called) -> PastCall {
    let shown = called.shown();
    let (result, reason) = match &called.outcome {
        Outcome::Waiting(approval) => {
            let reason = format!("It was only proposed, and no longer waits: {}", approval.summary);
            (None, Some(reason))
        }
        // It may have run, so it must not read as a refusal.
        Outcome::Unknown(reason) => (Some(json!({"outcome": "unknown", "reason": reason})), None),
        _ => (shown.result, shown.reason),
    };
    let args = shown.args.as_object().cloned().unwrap_or_default();
    PastCall { tool: shown.tool, args, result: result.unwrap_or_default(), reason }
}

/// The events of a turn that has ended, for the user of `request`. Whatever the file says, they
/// open no approval and no question, and hold no receipt and no state.
pub fn events(exchange: Exchange, request: Request, origin: &str) -> Vec<EventKind> {
    let Exchange { at, message, calls, reply, failed } = exchange;
    let language = Language::of(&reply).unwrap_or(request.language);
    let seed = crate::id::derive(&[IMPORTED, &request.id.to_string()]);
    let proposed = calls.iter().enumerate().map(|(position, call)| ProposedCall {
        id: format!("call_{}", crate::id::derive(&[&seed, &position.to_string()])),
        tool: call.tool.clone(),
        arguments: json!(call.args).to_string(),
    });
    let spoken = ModelTurn::new(IMPORTED, "", proposed.collect());
    let notice = language.pick(
        "가져온 대화예요. 여기서 실행된 것은 없어요.",
        "This turn was imported. Nothing in it ran here.",
    );
    let mut events = vec![EventKind::Started(Start {
        input: Input::Message(message),
        request: Request { asked_at: at.unwrap_or(request.asked_at), language, ..request },
        seed,
        notes: String::new(),
        repeats: None,
        warnings: vec![Warning::new(origin, notice)],
    })];
    events.extend((!calls.is_empty()).then_some(EventKind::Modelled(spoken)));
    events.extend(calls.into_iter().map(|PastCall { tool, args, result, reason }| {
        let done = Outcome::Done { result, sentence: None, warnings: Vec::new(), receipt: None };
        let outcome = reason.map_or(done, |reason| Outcome::refused(Check::Tool, reason));
        EventKind::Called(Called::new(tool, args.into(), outcome))
    }));
    // Providers refuse an empty message.
    let reply = if crate::text::is_blank(&reply) { "…".into() } else { reply };
    events.push(EventKind::Finished(Ending::new(
        if failed { Status::Failed } else { Status::Done },
        reply,
    )));
    events
}

/// Whether its events can be stored and read again.
pub fn is_shallow(exchange: &Exchange) -> bool {
    let fits = crate::guard::is_shallow;
    exchange.calls.iter().all(|call| fits(&call.result) && call.args.values().all(fits))
}
