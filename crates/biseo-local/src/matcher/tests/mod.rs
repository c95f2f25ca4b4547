mod accuracy;
mod calls;
mod lifecycle;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use biseo_core::example::Example;
use biseo_core::model::{Effect, Message, ModelRequest, ProposedCall, ToolSpec};
use serde_json::{Value, json};

pub(super) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/matcher").join(name)
}

fn examples_in(path: &Path) -> Arc<[Example]> {
    Example::from_yaml(&std::fs::read_to_string(path).unwrap()).unwrap().into()
}

fn object(properties: Value, required: &[&str]) -> Value {
    json!({"type": "object", "properties": properties, "required": required})
}

fn agent<const N: usize>(
    examples: Arc<[Example]>,
    tools: [(&str, Effect, Value); N],
) -> ModelRequest {
    let mut request = ModelRequest::new("2026-07-08T09:00:00+09:00[Asia/Seoul]".parse().unwrap());
    request.examples = examples;
    request.tools =
        tools.map(|(name, effect, schema)| ToolSpec::new(name, "", effect, schema)).into();
    request
}

/// For readings that are given, so it needs next to no examples.
fn schedule_agent() -> ModelRequest {
    let text = json!({"type": "string"});
    let when = json!({"type": "string", "format": "when"});
    let members = json!({"type": "array", "items": text});
    let kind = json!({"enum": ["personal_schedule", "group_schedule", "todo", "reminder"]});
    let item = object(
        json!({"title": text, "when": when, "members": members, "kind": kind, "remind_minutes": {"type": "integer"}}),
        &["title"],
    );
    let set = object(json!({"title": text, "when": when, "members": members}), &[]);
    let save = object(json!({"items": {"type": "array", "items": item}}), &["items"]);
    let list = object(json!({"when": when, "title": text, "members": members, "kind": kind}), &[]);
    let get = object(json!({"id": text}), &["id"]);
    let update = object(
        json!({"id": text, "title": text, "when": when, "members": members, "set": set}),
        &["set"],
    );
    let delete = object(
        json!({"id": text, "title": text, "when": when, "members": members, "kind": kind}),
        &[],
    );
    let tools = [
        ("save_schedules", Effect::Write, save),
        ("list_schedules", Effect::Read, list),
        ("get_schedule", Effect::Read, get),
        ("update_schedule", Effect::Write, update),
        ("delete_schedules", Effect::Write, delete),
    ];
    let example = "[items.title 회의] [items.remind_minutes 10분 전]";
    agent([Example::parse(Some("save_schedules"), example).unwrap()].into(), tools)
}

/// An agent that has nothing in common with the schedule.
fn shop_agent() -> ModelRequest {
    let text = json!({"type": "string"});
    let order =
        json!({"product": text, "count": {"type": "integer"}, "express": {"type": "boolean"}});
    let tools = [
        ("order", Effect::Write, object(order, &["product"])),
        ("get_price", Effect::Read, object(json!({"product": text}), &["product"])),
        ("find_store", Effect::Read, object(json!({"city": text}), &[])),
    ];
    agent(examples_in(&fixture("shop-examples.yaml")), tools)
}

fn saying(agent: &ModelRequest, text: &str) -> ModelRequest {
    let mut request = agent.clone();
    request.messages.push(Message::user(text, ""));
    request
}

fn waiting_for(agent: &ModelRequest, tool: &str, arguments: Value) -> ModelRequest {
    let mut request = agent.clone();
    request.waiting = vec![ProposedCall::new("1", tool, arguments.to_string())];
    request
}
