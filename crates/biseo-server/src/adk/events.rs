//! A session's steps as ADK's events. The same steps give the same events, live or read back later.

use std::collections::VecDeque;

use biseo::model::{ProposedCall, Usage};
use biseo::trace::{InputKind, Step, StepKind, TracedCall};
use biseo::{Approval, CallOutcome, Status, Warning};
use biseo_core::id;
use jiff::Timestamp;
use serde_json::{Map, Value, json};

/// The made-up function by which ADK asks for a yes.
pub(super) const CONFIRMATION: &str = "adk_request_confirmation";
/// With an approval's id, the id of that call.
pub(super) const CONFIRMATION_ID: &str = "adk-";
pub(super) const USER: &str = "user";

/// Reads a session's steps in order, from the start of any turn.
pub(super) struct Translator {
    agent: String,
    session: String,
    /// The calls that have waited for a yes, oldest first.
    asked: Vec<Asked>,
    turn: Turn,
}

struct Asked {
    approval: String,
    invocation: String,
    /// The `functionCall`.
    call: Value,
}

#[derive(Default)]
struct Turn {
    seq: u64,
    invocation: String,
    events: usize,
    /// No model takes part, as in an upload or new state.
    is_direct: bool,
    /// The user's yes or no and their words, until the call that it is for is known.
    decision: Option<(bool, Option<String>)>,
    /// The ids of the model's calls that have no outcome yet.
    unanswered: VecDeque<String>,
    /// The outcomes of the others, which ADK gives as one event.
    answered: Vec<(String, TracedCall)>,
    /// Whether the reply says more than the requests for confirmation do.
    has_news: bool,
    usage: Usage,
    warnings: Vec<Warning>,
}

impl Translator {
    pub fn new(agent: &str, session: &str) -> Self {
        Self {
            agent: agent.into(),
            session: session.into(),
            asked: Vec::new(),
            turn: Turn::default(),
        }
    }

    /// The events that a step completes, which may be none.
    pub fn read(&mut self, Step { seq, at, kind, .. }: Step) -> Vec<Value> {
        let events = match kind {
            StepKind::Start { input, text, warnings, .. } => self.start(seq, input, text, warnings),
            StepKind::Model { text, calls, usage, warnings, .. } => {
                self.turn.usage = usage;
                self.turn.warnings.extend(warnings);
                self.proposal(text, calls)
            }
            StepKind::Call(call) => self.outcome(seq, *call),
            StepKind::Reply { status, text, warnings, .. } => self.reply(status, text, warnings),
            _ => Vec::new(),
        };
        let complete = |event| {
            let event = self.completed(event, at);
            self.turn.events += 1;
            event
        };
        events.into_iter().map(complete).collect()
    }

    /// A piece of the model's text. It has the id of the whole event that follows.
    pub fn fragment(&self, text: &str) -> Value {
        let mut event =
            self.completed(said("model", vec![json!({"text": text})]), Timestamp::now());
        event["partial"] = true.into();
        event
    }

    fn start(
        &mut self,
        seq: u64,
        input: InputKind,
        text: Option<String>,
        warnings: Vec<Warning>,
    ) -> Vec<Value> {
        let invocation =
            format!("e-{}", id::derive(&[&self.agent, &self.session, &seq.to_string()]));
        self.turn = Turn { seq, invocation, warnings, ..Turn::default() };
        match input {
            InputKind::Message => return vec![by_user(said(USER, vec![json!({"text": text})]))],
            InputKind::Approve | InputKind::Reject => {
                self.turn.decision = Some((input == InputKind::Approve, text))
            }
            _ => self.turn.is_direct = true,
        }
        Vec::new()
    }

    fn proposal(&mut self, text: String, calls: Vec<ProposedCall>) -> Vec<Value> {
        // Text alone has not been checked yet. If it passes, it is the reply.
        if calls.is_empty() {
            self.turn.has_news = true;
            return Vec::new();
        }
        let mut parts = Vec::from_iter((!text.is_empty()).then(|| json!({"text": text})));
        for ProposedCall { id, tool, arguments, .. } in calls {
            let args = serde_json::from_str(&arguments).unwrap_or_default();
            parts.push(json!({"functionCall": function_call(&id, &tool, &args)}));
            self.turn.unanswered.push_back(id);
        }
        vec![self.spoken(parts)]
    }

    fn outcome(&mut self, seq: u64, traced: TracedCall) -> Vec<Value> {
        if self.turn.is_direct {
            return vec![by_user(json!({"actions": deltas([&traced])}))];
        }
        self.turn.has_news |= traced.approval.is_none();
        self.turn.warnings.extend(traced.warnings.clone());
        let mut events = Vec::new();
        let id = self.turn.unanswered.pop_front().or_else(|| self.decided(&traced, &mut events));
        // Code may show a call again, or decide one that no model made.
        let id = id.unwrap_or_else(|| {
            let id = format!("call-{seq}");
            let call = function_call(&id, &traced.call.tool, &traced.call.args);
            events.push(said("model", vec![json!({"functionCall": call})]));
            id
        });
        self.turn.answered.push((id, traced));
        if self.turn.unanswered.is_empty() {
            let answered = std::mem::take(&mut self.turn.answered);
            events.extend(self.confirmation_requests(&answered));
            events.push(responses(&answered));
        }
        events
    }

    /// Adds the user's answer to a request for confirmation, and gives the id of the call that waited.
    fn decided(
        &mut self,
        TracedCall { call, .. }: &TracedCall,
        events: &mut Vec<Value>,
    ) -> Option<String> {
        let (confirmed, text) = self.turn.decision.take()?;
        // Two equal calls never wait at once.
        let asked = self
            .asked
            .iter()
            .rfind(|it| it.call["name"] == call.tool && it.call["args"] == call.args)?;
        let id = format!("{CONFIRMATION_ID}{}", asked.approval);
        let answer = json!({"id": id, "name": CONFIRMATION, "response": {"confirmed": confirmed}});
        let words = text.map(|text| json!({"text": text}));
        events.push(by_user(said(
            USER,
            words.into_iter().chain([json!({"functionResponse": answer})]).collect(),
        )));
        self.turn.invocation.clone_from(&asked.invocation);
        asked.call["id"].as_str().map(Into::into)
    }

    fn confirmation_requests(&mut self, answered: &[(String, TracedCall)]) -> Option<Value> {
        let (mut parts, mut ids, mut approvals) = (Vec::new(), Vec::new(), Vec::new());
        for (call_id, traced) in answered {
            let Some(approval) = &traced.approval else { continue };
            let call = function_call(call_id, &traced.call.tool, &traced.call.args);
            let id = format!("{CONFIRMATION_ID}{}", approval.id);
            let args =
                json!({"originalFunctionCall": call, "toolConfirmation": confirmation(approval)});
            parts.push(json!({"functionCall": function_call(&id, CONFIRMATION, &args)}));
            ids.push(id);
            approvals.push(approval);
            let invocation = self.turn.invocation.clone();
            self.asked.push(Asked { approval: approval.id.clone(), invocation, call });
        }
        let mut event = (!parts.is_empty()).then(|| said("model", parts))?;
        event["longRunningToolIds"] = ids.into();
        event["customMetadata"] = json!({"approvals": approvals});
        Some(event)
    }

    fn reply(&mut self, status: Status, text: String, warnings: Vec<Warning>) -> Vec<Value> {
        let cause = warnings.last().map_or("turn_failed", |it| &it.code).to_owned();
        self.turn.warnings.extend(warnings);
        let only_asks =
            status == Status::Waiting && !self.turn.has_news && self.turn.warnings.is_empty();
        if self.turn.is_direct || only_asks {
            return Vec::new();
        }
        let mut event = match status {
            Status::Failed => json!({"errorCode": cause, "errorMessage": text}),
            _ => self.spoken(vec![json!({"text": text})]),
        };
        if !self.turn.warnings.is_empty() {
            event["customMetadata"] = json!({"warnings": self.turn.warnings});
        }
        vec![event]
    }

    fn spoken(&mut self, parts: Vec<Value>) -> Value {
        let Usage { input, output, .. } = std::mem::take(&mut self.turn.usage);
        let mut event = said("model", parts);
        event["finishReason"] = "STOP".into();
        event["usageMetadata"] = json!({
            "promptTokenCount": input,
            "candidatesTokenCount": output,
            "totalTokenCount": input.saturating_add(output),
        });
        event
    }

    /// Adds the fields that every event has.
    fn completed(&self, mut event: Value, at: Timestamp) -> Value {
        let Turn { seq, invocation, events, .. } = &self.turn;
        let path =
            if event["author"] == USER { String::new() } else { format!("{}@1", self.agent) };
        let usual = [
            ("id", json!(id::derive(&[&self.agent, &self.session, &format!("{seq}.{events}")]))),
            ("invocationId", json!(invocation)),
            ("author", json!(self.agent)),
            ("actions", deltas([])),
            ("nodeInfo", json!({"path": path})),
            ("timestamp", json!(super::seconds(at))),
        ];
        for (field, value) in usual {
            if event[field].is_null() {
                event[field] = value;
            }
        }
        event
    }
}

fn said(role: &str, parts: Vec<Value>) -> Value {
    json!({"content": {"parts": parts, "role": role}})
}

fn by_user(mut event: Value) -> Value {
    event["author"] = USER.into();
    event
}

fn function_call(id: &str, name: &str, args: &Value) -> Value {
    json!({"id": id, "name": name, "args": args.as_object().unwrap_or(&Map::new())})
}

/// A yes covers only what was shown, so the hint has the warnings too (P4).
fn confirmation(approval: &Approval) -> Value {
    let warnings: String = approval.warnings.iter().map(|it| format!("\n{}", it.message)).collect();
    json!({"hint": approval.summary.clone() + &warnings, "confirmed": false})
}

fn responses(answered: &[(String, TracedCall)]) -> Value {
    let part = |(id, TracedCall { call, .. }): &(String, TracedCall)| {
        let response = match (call.outcome, &call.result) {
            (CallOutcome::Ok, Some(result @ Value::Object(_))) => result.clone(),
            (CallOutcome::Ok, result) => json!({"result": result}),
            (CallOutcome::Waiting, _) => json!({"error": "This call waits for confirmation."}),
            (outcome, _) => json!({"error": call.reason, "outcome": outcome}),
        };
        json!({"functionResponse": {"id": id, "name": call.tool, "response": response}})
    };
    let mut event = said(USER, answered.iter().map(part).collect());
    event["actions"] = deltas(answered.iter().map(|(_, call)| call));
    for (id, call) in answered {
        if let Some(approval) = &call.approval {
            event["actions"]["skipSummarization"] = true.into();
            event["actions"]["requestedToolConfirmations"][id] = confirmation(approval);
        }
    }
    let receipts: Vec<_> = answered.iter().filter_map(|(_, call)| call.receipt.as_ref()).collect();
    if !receipts.is_empty() {
        event["customMetadata"] = json!({"receipts": receipts});
    }
    event
}

/// An event's `actions`: what these calls stored.
fn deltas<'a>(calls: impl IntoIterator<Item = &'a TracedCall>) -> Value {
    let (mut state, mut files) = (Map::new(), Map::new());
    for call in calls {
        state.extend(call.state.clone());
        files.extend(call.artifacts.iter().map(|it| (it.name.clone(), it.version.into())));
    }
    json!({
        "stateDelta": state,
        "artifactDelta": files,
        "requestedAuthConfigs": {},
        "requestedToolConfirmations": {},
    })
}
