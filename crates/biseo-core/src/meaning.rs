//! What a message means for the things that are open in its session. Code reads that, not a model.

use serde_json::Value;

use crate::event::{self, Called, Event, Input, Outcome, Request, Start};
use crate::model::ToolSpec;
use crate::plain_answer;
use crate::store::StoredApproval;
use crate::text::{fold, is_blank, plain};

/// How a message is taken.
#[derive(Debug)]
pub enum Meaning<'a> {
    /// A plain yes or no to the one approval that waits.
    Decision(&'a StoredApproval, bool),
    /// A plain yes or no that does not say which approval it is for.
    Undecidable,
    /// The answer to a tool's question: the calls that asked, each with its arguments now.
    Answer(&'a Request, Vec<(&'a Called, Value)>),
    /// A plain no to "when?" or "which one?": never mind.
    Withdrawal(&'a Request),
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
    tools: impl FnOnce() -> Vec<ToolSpec>,
) -> Meaning<'a> {
    if let [first, others @ ..] = waiting
        && let Some(approve) = plain_answer::decision(text)
    {
        return if others.is_empty() {
            Meaning::Decision(first, approve)
        } else {
            Meaning::Undecidable
        };
    }
    let Some((start, asked)) = open_questions(events) else { return Meaning::Request };
    let is_code_question =
        asked.iter().all(|call| matches!(&call.outcome, Outcome::Asked(it) if !it.is_open()));
    match answered(asked, text, &start.request, &tools()) {
        Some(calls) => Meaning::Answer(&start.request, calls),
        None if is_code_question && plain_answer::decision(text) == Some(false) => {
            Meaning::Withdrawal(&start.request)
        }
        None => Meaning::Continuation(&start.request),
    }
}

/// The calls that have asked a question since the user last wrote, or in reply to that.
fn open_questions(events: &[Event]) -> Option<(&Start, Vec<&Called>)> {
    for turn in event::turns(events).rev() {
        let start = event::start_of(turn)?;
        let asked: Vec<_> =
            event::calls(turn).filter(|it| matches!(it.outcome, Outcome::Asked(_))).collect();
        if !asked.is_empty() {
            return Some((start, asked));
        }
        if matches!(start.input, Input::Message(_)) {
            break;
        }
    }
    None
}

/// Whether a call corrects an earlier one of the same tool, rather than asking for one more thing.
///
/// It does unless the two have nothing in common and the message does not open with a no.
pub fn corrects(earlier: &Value, later: &Value, parameters: &Value, message: &str) -> bool {
    let (earlier, later) = (said(earlier, parameters), said(later, parameters));
    opens_with_no(message)
        || earlier.len() < 2
        || earlier.iter().any(|old| later.iter().any(|new| old.contains(new) || new.contains(old)))
}

/// As "no, make it four" does.
pub fn opens_with_no(message: &str) -> bool {
    message
        .split([' ', ',', '.', '!'])
        .find(|word| !word.is_empty())
        .and_then(plain_answer::decision)
        == Some(false)
}

/// The values in arguments, apart from keywords, which unrelated calls share as well.
fn said(value: &Value, schema: &Value) -> Vec<String> {
    match value {
        _ if schema.get("enum").is_some() => Vec::new(),
        Value::Array(items) => items.iter().flat_map(|item| said(item, &schema["items"])).collect(),
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(name, field)| said(field, &schema["properties"][name]))
            .collect(),
        other => Vec::from_iter(Some(fold(&plain(other))).filter(|text| !is_blank(text))),
    }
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
