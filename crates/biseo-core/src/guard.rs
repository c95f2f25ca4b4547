//! The checks that stand between a proposed call and its effect.

use std::collections::HashSet;

use serde_json::Value;

use crate::event::{self, Called, Event, EventKind, Outcome};
use crate::limits::Limits;
use crate::machine::Run;
use crate::model::{Effect, Finish, ProposedCall, ToolSpec};
use crate::plan::Plan;
use crate::schema::Schema;
use crate::view::Check;
use crate::{phrases, repair};

/// What the guard knows of a tool on offer.
#[derive(Clone, Copy, Debug)]
pub struct Offer<'a> {
    /// The tool.
    pub spec: &'a ToolSpec,
    /// Its parameters, compiled.
    pub schema: &'a Schema,
    /// How often it may take effect in one request.
    pub calls_per_request: usize,
}

/// The checks before a tool runs: a whole reply, allowlist, schema, repeats, budget.
#[derive(Debug)]
pub struct Guard<'a> {
    /// The tools on offer.
    pub offers: Vec<Offer<'a>>,
    /// The one among them whose arguments are the structured answer.
    pub answer_tool: Option<&'a str>,
    /// The agent's limits.
    pub limits: &'a Limits,
    /// The turn so far.
    pub run: &'a Run<'a>,
    /// The session's events, from the start of the request or earlier.
    pub events: &'a [Event],
}

impl Guard<'_> {
    /// The checked arguments of the reply's call number `position`, or its refusal.
    pub fn admit(&self, call: &ProposedCall, position: usize) -> Result<Value, Box<Called>> {
        let refuse = |check, reason| Box::new(unchecked(call, Outcome::refused(check, reason)));
        if let Some(reason) = self.run.spoken.and_then(|spoken| incomplete(&spoken.finish)) {
            return Err(refuse(Check::CutOff, reason));
        }
        if position >= self.limits.calls_per_step {
            let most = self.limits.calls_per_step;
            return Err(refuse(Check::Limit, format!("One reply may make {most} calls at most.")));
        }
        let Some(offer) = self.offers.iter().find(|offer| offer.spec.name == call.tool) else {
            let names: Vec<_> = self.offers.iter().map(|offer| offer.spec.name.as_str()).collect();
            let reason = format!("No such tool is on offer. The tools are: {}.", names.join(", "));
            return Err(refuse(Check::Allowlist, reason));
        };
        let args = repair::arguments(&call.arguments, offer.schema)
            .map_err(|reason| refuse(Check::Schema, reason))?;
        let mut reply = self.run.spoken.iter().flat_map(|spoken| &spoken.calls);
        if self.answer_tool == Some(&call.tool)
            && reply.any(|it| it.tool == call.tool && it.arguments != call.arguments)
        {
            return Err(refuse(
                Check::Schema,
                "Give one answer that holds everything, in one call.".into(),
            ));
        }

        let same = |earlier: &&&Called| earlier.tool == call.tool && earlier.args == args;
        let request = &self.run.start.request;
        let refusal = if self.run.calls.iter().filter(same).count() >= self.limits.repeats {
            Outcome::refused(Check::Limit, "This very call has been made already. Use its result.")
        } else if offer.spec.effect != Effect::Read
            && spent(self.events, request.id, &call.tool) >= offer.calls_per_request
        {
            let reason =
                phrases::over_budget(&call.tool, offer.calls_per_request, request.language);
            Outcome::refused(Check::Budget, reason)
        } else {
            return Ok(args);
        };
        Err(Box::new(Called::new(&call.tool, args, refusal)))
    }
}

/// Why nothing of a reply that ended this way may be used.
pub fn incomplete(finish: &Finish) -> Option<String> {
    match finish {
        Finish::Complete => None,
        Finish::CutOff => {
            Some("Your reply was cut off at the token limit. Give a shorter one.".into())
        }
        Finish::Stopped(why) => Some(format!("Your reply was stopped before its end ({why}).")),
    }
}

/// The outcome of a call whose arguments were never checked.
pub fn unchecked(call: &ProposedCall, outcome: Outcome) -> Called {
    let args = serde_json::from_str(&call.arguments).ok().filter(is_shallow);
    Called::new(&call.tool, args.unwrap_or_else(|| call.arguments.clone().into()), outcome)
}

/// The deepest nesting of a stored value. An event around it must still be readable JSON.
pub const MAX_DEPTH: usize = 100;

/// Whether a value nests no deeper than [`MAX_DEPTH`].
pub fn is_shallow(value: &Value) -> bool {
    fn fits(value: &Value, room: usize) -> bool {
        match value {
            Value::Array(items) => room > 0 && items.iter().all(|item| fits(item, room - 1)),
            Value::Object(fields) => room > 0 && fields.values().all(|item| fits(item, room - 1)),
            _ => true,
        }
    }
    fits(value, MAX_DEPTH)
}

/// How much of its budget a tool has used in a request (P3).
fn spent(events: &[Event], request: u64, tool: &str) -> usize {
    let own = |turn: &&[Event]| event::start_of(turn).is_some_and(|it| it.request.id == request);
    let spends = |call: &&Called| {
        let open = matches!(call.outcome, Outcome::Waiting(_) | Outcome::Unknown(_));
        call.tool == tool && (open || call.outcome.receipt().is_some())
    };
    let (mut spent, mut refunded) = (0_usize, 0);
    for turn in event::turns(events).filter(own) {
        // A decided call comes before any model reply, and was counted while it waited.
        let first_reply = turn.iter().position(|it| matches!(it.kind, EventKind::Modelled(_)));
        let (decided, proposed) = turn.split_at(first_reply.unwrap_or(turn.len()));
        spent += event::calls(proposed).filter(spends).count();
        // If it then only asked a question, the answer must be able to make it again.
        refunded += event::calls(decided)
            .filter(|it| it.tool == tool && matches!(it.outcome, Outcome::Asked(_)))
            .count();
    }
    spent.saturating_sub(refunded)
}

/// Whether a plan listed a collection with no condition and then changes all that it found.
///
/// That is an update or delete with no condition, written as a loop (P8).
pub fn sweeps_a_collection(plan: &Plan) -> bool {
    let changed: HashSet<_> = plan.edits.iter().map(|it| (&it.collection, &it.id)).collect();
    plan.reads
        .records
        .iter()
        .filter(|read| !read.narrowed && read.seen.len() > 1)
        .any(|read| read.seen.iter().all(|(id, _)| changed.contains(&(&read.query.collection, id))))
}

/// Whether a plan changes so many existing records that it is confirmed whatever its tool says (P8).
pub fn is_bulk(plan: &Plan, limits: &Limits) -> bool {
    plan.edits.iter().filter(|edit| edit.before.is_some()).count() > limits.unconfirmed_records
}
