//! The evaluation sets of Google's ADK. It writes its keys in snake case and reads both cases.

use biseo::{Effect, ToolSpec};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{filled, written};
use crate::Error;

/// ADK's own call that asks for a yes.
const CONFIRMATION: &str = "adk_request_confirmation";
/// For a set that does not say when it was made: 2026-01-05T09:00Z, a Monday.
const USUAL_NOW: Timestamp = Timestamp::constant(1_767_603_600, 0);

#[derive(Deserialize)]
struct Set {
    #[serde(alias = "evalCases")]
    eval_cases: Vec<AdkCase>,
    #[serde(default, alias = "creationTimestamp")]
    creation_timestamp: f64,
}

#[derive(Deserialize)]
struct AdkCase {
    #[serde(alias = "evalId")]
    eval_id: String,
    conversation: Option<Vec<Invocation>>,
    #[serde(alias = "sessionInput")]
    session_input: Option<SessionInput>,
    #[serde(alias = "finalSessionState")]
    final_session_state: Option<Map<String, Value>>,
}

#[derive(Default, Deserialize)]
struct SessionInput {
    #[serde(alias = "userId")]
    user_id: Option<String>,
    state: Option<Map<String, Value>>,
}

#[derive(Deserialize)]
struct Invocation {
    #[serde(alias = "userContent")]
    user_content: Content,
    #[serde(alias = "intermediateData")]
    intermediate_data: Option<Intermediate>,
}

#[derive(Deserialize)]
struct Intermediate {
    #[serde(alias = "toolUses")]
    tool_uses: Option<Vec<Call>>,
    #[serde(alias = "invocationEvents")]
    invocation_events: Option<Vec<AdkEvent>>,
}

#[derive(Deserialize)]
struct AdkEvent {
    content: Option<Content>,
}

#[derive(Deserialize)]
struct Content {
    parts: Option<Vec<Part>>,
}

#[derive(Deserialize)]
struct Part {
    text: Option<String>,
    #[serde(alias = "functionCall")]
    function_call: Option<Call>,
}

#[derive(Deserialize)]
struct Call {
    name: String,
    args: Option<Map<String, Value>>,
}

/// The cases of an `.evalset.json` or `.test.json` file, for an agent with these tools.
///
/// Its messages, state, calls and final state are kept. ADK's cases have no clock, so they get `now`,
/// or else the moment when the set was made, which stays the same for a replay. The first lines are comments that name what was left out.
pub fn cases_from_adk(
    json: &[u8],
    tools: &[ToolSpec],
    now: Option<Timestamp>,
    zone: TimeZone,
) -> Result<String, Error> {
    let set: Set = serde_json::from_slice(json.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(json))
        .map_err(|error| {
            Error::Input(format!("it is no ADK evaluation set with `eval_cases` ({error})"))
        })?;
    let mut notes = vec![
        "From ADK. Its final responses and rubrics are left out: put the words that matter under `reply`.".into(),
        "It names no records. Where a case ignores them, name its changes instead.".into(),
    ];
    let made =
        Timestamp::from_second(set.creation_timestamp as i64).ok().filter(|it| it.as_second() > 0);
    let now = now.or(made).unwrap_or(USUAL_NOW).to_zoned_datetime(zone);
    let mut cases = Vec::new();
    for AdkCase { eval_id, conversation, session_input, final_session_state } in set.eval_cases {
        let (mut steps, mut actions, mut writes) = (Vec::new(), Vec::new(), false);
        for Invocation { user_content, intermediate_data } in conversation.into_iter().flatten() {
            let texts = user_content.parts.into_iter().flatten().filter_map(|part| part.text);
            let text = Vec::from_iter(texts).join("\n");
            // An answer to a confirmation has no text, and every preview is approved anyway.
            if text.trim().is_empty() {
                continue;
            }
            let calls = intermediate_data.map(|it| calls(it, tools));
            let has = |call: &Value, effect| {
                tools.iter().any(|it| call["tool"] == it.name && it.effect == effect)
            };
            actions.extend(calls.iter().flatten().filter(|it| has(it, Effect::Action)).cloned());
            writes |= calls.iter().flatten().any(|it| has(it, Effect::Write));
            steps.push(match calls {
                Some(calls) => json!({"say": text, "expect": {"calls": calls}, "reference": calls}),
                None => json!({"say": text}),
            });
        }
        let end = final_session_state.filter(|it| !it.is_empty());
        if steps.is_empty() {
            notes.push(format!("Left out, as it has no written messages: {eval_id}"));
            continue;
        } else if end.is_none() && steps.iter().all(|it| it.get("expect").is_none()) {
            notes.push(format!("Left out, as it expects no calls and no state: {eval_id}"));
            continue;
        }
        let SessionInput { user_id, state } = session_input.unwrap_or_default();
        let ignore = [end.is_none().then_some("state"), writes.then_some(crate::case::RECORDS)];
        let ignore = Value::from_iter(ignore.into_iter().flatten());
        let mut expect = filled([("state", json!(end)), ("actions", json!(actions))]);
        if expect.is_empty() && !writes {
            expect.insert("unchanged".into(), true.into());
        }
        cases.push(filled([
            ("name", json!(eval_id)),
            ("user", json!(user_id)),
            ("state", json!(state)),
            ("ignore", ignore),
            ("steps", json!(steps)),
            ("expect", json!(expect)),
        ]));
    }
    if cases.is_empty() {
        return Err(Error::Input(
            "it has no case with a written `conversation` and calls or a final state".into(),
        ));
    }
    written(&notes, &filled([("now", json!(now)), ("cases", json!(cases))]))
}

fn calls(data: Intermediate, tools: &[ToolSpec]) -> Vec<Value> {
    let events = data.invocation_events.into_iter().flatten();
    let parts = events.filter_map(|event| event.content?.parts).flatten();
    let calls = data.tool_uses.into_iter().flatten().chain(parts.filter_map(|it| it.function_call));
    let call = |Call { name, args }| {
        let args = Value::from(args.unwrap_or_default());
        let handover = args["agent_name"].as_str().map(|agent| format!("transfer_to_{agent}"));
        match handover
            .filter(|own| name == "transfer_to_agent" && tools.iter().any(|it| it.name == *own))
        {
            Some(tool) => json!({"tool": tool}),
            None => json!({"tool": name, "args": args}),
        }
    };
    calls.filter(|it| it.name != CONFIRMATION).map(call).collect()
}
