//! What a caller gets back from a turn, as plain data read from the turn's events.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::artifact::ArtifactInfo;
use crate::assessment::Assessment;
use crate::event::{Called, Event, EventKind, Outcome};
use crate::model::{Warning, is_default};
use crate::phrases;
use crate::record::Fields;

/// Stands for a timestamp in a JSON Schema.
#[derive(JsonSchema)]
#[schemars(inline, description = "", extend("format" = "date-time"))]
pub struct Time(pub String);

/// The result of one turn. Its lists come from the store, never from a model's words (P9).
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Turn {
    /// The agent.
    pub agent: String,
    /// The session that it belongs to.
    pub session: String,
    /// How it ended.
    pub status: Status,
    /// What the user is told.
    pub reply: String,
    /// The language of the reply.
    pub language: crate::Language,
    /// The structured answer, for an agent that gives one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Value>,
    /// Every call that was proposed, and what came of it.
    pub calls: Vec<Call>,
    /// The changes of this turn that wait for a yes.
    pub approvals: Vec<Approval>,
    /// What changed. No receipt means that nothing is known to have changed.
    pub receipts: Vec<Receipt>,
    /// The files that were saved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub artifacts: Vec<ArtifactInfo>,
    /// What the agent's and its tools' decisions found.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assessments: Vec<Assessment>,
    /// What else the user should know. A failed turn names its cause here.
    pub warnings: Vec<Warning>,
}

/// How a turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// With an answer or a question.
    Done,
    /// With an approval that waits.
    Waiting,
    /// Without doing what was asked. Its receipts still hold.
    Failed,
}

/// A proposed call and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Call {
    /// The tool's name.
    pub tool: String,
    /// Its arguments.
    pub args: Value,
    /// What came of it.
    pub outcome: CallOutcome,
    /// What refused it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refused_by: Option<Check>,
    /// Why it was refused or broke, or the tool's question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What the tool returned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    /// For an outside action that has run: its idempotency key, and the id to settle it by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
}

/// What came of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CallOutcome {
    /// It ran.
    Ok,
    /// It waits for approval.
    Waiting,
    /// The guard, the tool or the user turned it down.
    Refused,
    /// The tool broke.
    Error,
    /// An outside action may or may not have happened.
    Unknown,
}

/// What refused a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Check {
    /// The model's turn was cut off or stopped.
    CutOff,
    /// The tool is not on the agent's list (P1).
    Allowlist,
    /// The arguments do not pass the tool's schema (P1).
    Schema,
    /// The tool was already used for this request (P3).
    Budget,
    /// A limit on repeats, calls or time.
    Limit,
    /// The user may not change the record (P7).
    Access,
    /// An update or delete had no condition (P8).
    NoCondition,
    /// The conditions of the tool or its collection.
    Tool,
    /// The tool needs an answer from the user first.
    Question,
    /// The user said no, or did not say yes in time.
    Approval,
}

/// A change that waits for a yes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Approval {
    /// The id to approve or reject it by.
    pub id: String,
    /// The tool that proposes it.
    pub tool: String,
    /// The change in words.
    pub summary: String,
    /// Exactly what a yes commits (P4).
    pub changes: Vec<Change>,
    /// What to know before saying yes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

/// Why an approval stopped waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The user said yes.
    Approved,
    /// The user said no.
    Rejected,
    /// Nobody decided in time.
    Expired,
    /// A corrected proposal took its place.
    Replaced,
    /// The user said yes, but the change that was shown no longer fitted the data.
    Outdated,
}

/// Proof of what one commit changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Receipt {
    /// The id to undo it by.
    pub id: String,
    /// The tool that made the change.
    pub tool: String,
    /// The change in words.
    pub summary: String,
    /// The records that changed. An outside action has none.
    pub changes: Vec<Change>,
}

/// One record, before and after.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Change {
    /// The collection.
    pub collection: String,
    /// The record.
    pub id: String,
    /// `None` for a new record.
    pub before: Option<Fields>,
    /// `None` for a deleted record.
    pub after: Option<Fields>,
    /// The user may not read this record, so its fields are left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
}

impl Call {
    /// A call with its outcome and nothing more, for tests of a model.
    pub fn new(tool: impl Into<String>, args: Value, outcome: CallOutcome) -> Self {
        let (refused_by, reason, result, action) = Default::default();
        Self { tool: tool.into(), args, outcome, refused_by, reason, result, action }
    }
}

impl Called {
    /// The call as its user sees it.
    pub fn shown(&self) -> Call {
        let (outcome, refused_by, reason, result) = match &self.outcome {
            Outcome::Done { result, .. } | Outcome::Answered(result) => {
                (CallOutcome::Ok, None, None, Some(result.clone()))
            }
            Outcome::Waiting(_) => (CallOutcome::Waiting, None, None, None),
            Outcome::Asked(question) => {
                (CallOutcome::Refused, Some(Check::Question), Some(question.wording()), None)
            }
            Outcome::Refused { check, reason } => {
                (CallOutcome::Refused, Some(*check), Some(reason.clone()), None)
            }
            Outcome::Broke(reason) => (CallOutcome::Error, None, Some(reason.clone()), None),
            Outcome::Unknown(reason) => (CallOutcome::Unknown, None, Some(reason.clone()), None),
        };
        Call {
            tool: self.tool.clone(),
            args: self.args.clone(),
            outcome,
            refused_by,
            reason,
            result,
            action: self.action.clone(),
        }
    }
}

/// The result of the turn that `events` hold, or `None` if it has not finished.
pub fn turn(session: &crate::store::SessionKey, events: &[Event]) -> Option<Turn> {
    let start = crate::event::start_of(events)?;
    let EventKind::Finished(ending) = &events.last()?.kind else {
        return None;
    };
    let language = start.request.language;
    let mut turn = Turn {
        agent: session.agent.clone(),
        session: session.id.clone(),
        status: ending.status,
        reply: ending.reply.clone(),
        language,
        output: ending.output.clone(),
        calls: Vec::new(),
        approvals: Vec::new(),
        receipts: Vec::new(),
        artifacts: Vec::new(),
        assessments: crate::event::assessments(events).cloned().collect(),
        warnings: Vec::new(),
    };
    let mut warnings = start.warnings.clone();
    for event in events {
        match &event.kind {
            EventKind::Modelled(spoken) => warnings.extend(spoken.warnings.clone()),
            EventKind::Decided { approval, summary, verdict } => {
                turn.approvals.retain(|waiting| waiting.id != *approval);
                warnings.extend(phrases::verdict_warning(*verdict, summary, language));
            }
            EventKind::Called(called) => {
                let is_repeat =
                    || turn.calls.iter().any(|it| it.tool == called.tool && it.args == called.args);
                turn.receipts.extend(called.outcome.receipt().cloned());
                turn.artifacts.extend(called.artifacts.iter().cloned());
                match &called.outcome {
                    Outcome::Done { warnings: own, .. } => warnings.extend(own.clone()),
                    Outcome::Waiting(approval) if !turn.approvals.contains(approval) => {
                        turn.approvals.push(approval.clone());
                        warnings.extend(approval.warnings.clone());
                    }
                    // The model's own words may pass over a change that was left undone.
                    Outcome::Refused { check: Check::Budget, reason } if !is_repeat() => {
                        warnings.push(Warning::new("call_not_run", reason));
                    }
                    Outcome::Unknown(_) => warnings.push(phrases::unknown(&called.tool, language)),
                    _ => {}
                }
                turn.calls.push(called.shown());
            }
            _ => {}
        }
    }
    for warning in warnings.into_iter().chain(ending.warnings.clone()) {
        if !turn.warnings.contains(&warning) {
            turn.warnings.push(warning);
        }
    }
    Some(turn)
}
