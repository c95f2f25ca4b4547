//! What a message means for the things that are open in its session. Code reads that, not a model.

use serde_json::Value;

use crate::event::{self, Called, Event, Input, Outcome, Request};
use crate::model::ToolSpec;
use crate::plain_answer;
use crate::store::StoredApproval;

/// For how many turns without a call a tool's question can still be answered.
const QUESTION_TURNS: usize = 3;

/// How a message is taken.
#[derive(Debug)]
pub enum Meaning<'a> {
    /// A plain yes or no to the one approval that waits.
    Decision(&'a StoredApproval, bool),
    /// A plain yes or no that does not say which approval it is for.
    Undecidable,
    /// The answer to a tool's question: the calls that asked, each with its arguments now.
    Answer(&'a Request, Vec<(&'a Called, Value)>),
    /// It directly follows a tool's question, but only a model can read it.
    Continuation(&'a Request),
    /// A new request.
    Request,
}

/// Reads a message, given the approvals that wait and the session's events.
pub fn of<'a>(
    text: &str,
    waiting: &'a [StoredApproval],
    events: &'a [Event],
    tools: &[ToolSpec],
) -> Meaning<'a> {
    match (plain_answer::decision(text), waiting) {
        (Some(approve), [only]) => return Meaning::Decision(only, approve),
        (Some(_), [_, _, ..]) => return Meaning::Undecidable,
        _ => {}
    }
    let mut directly_after = true;
    for turn in event::turns(events).rev().take(QUESTION_TURNS) {
        let Some(start) = event::start_of(turn) else { break };
        let asked: Vec<_> =
            event::calls(turn).filter(|it| matches!(it.outcome, Outcome::Asked(_))).collect();
        if !asked.is_empty() {
            return match answered(asked, text, &start.request, tools) {
                Some(calls) => Meaning::Answer(&start.request, calls),
                None if directly_after => Meaning::Continuation(&start.request),
                None => Meaning::Request,
            };
        }
        if matches!(start.input, Input::Message(_)) {
            if event::calls(turn).next().is_some() {
                break;
            }
            directly_after = false;
        }
    }
    Meaning::Request
}

/// One reply answers one question. The other calls are made again as they were, and ask again.
fn answered<'a>(
    asked: Vec<&'a Called>,
    text: &str,
    request: &Request,
    tools: &[ToolSpec],
) -> Option<Vec<(&'a Called, Value)>> {
    let (position, args) = asked.iter().enumerate().find_map(|(position, call)| {
        let Outcome::Asked(question) = &call.outcome else { return None };
        let parameters = &tools.iter().find(|tool| tool.name == call.tool)?.parameters;
        Some((position, question.answered(&call.args, parameters, text, &request.asked_at)?))
    })?;
    let mut calls: Vec<_> = asked.into_iter().map(|call| (call, call.args.clone())).collect();
    calls[position].1 = args;
    Some(calls)
}
