//! Tests of the chat model. All but those in `real` and `measure` run on two tiny models with random weights,
//! which `scripts/chat_reference.py` wrote.

mod files;
mod grammars;
#[cfg(feature = "measure")]
mod llama_server;
mod logits;
#[cfg(feature = "measure")]
mod measure;
mod prompts;
mod real;
mod turns;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use biseo_core::example::Example;
use biseo_core::model::{
    Effect, Message, Model, ModelError, ModelRequest, ModelTurn, ProposedCall, ToolSpec,
};
use serde_json::{Value, json};

use super::config::Config;
use super::vocabulary::Vocabulary;

const FAMILIES: [&str; 2] = ["llama", "qwen3"];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/chat").join(name)
}

fn config(folder: &Path) -> Config {
    Config::parse(&fs::read_to_string(folder.join("config.json")).unwrap()).unwrap()
}

fn vocabulary(family: &str) -> Vocabulary {
    let folder = fixture(family);
    let json = fs::read_to_string(folder.join("tokenizer.json")).unwrap();
    Vocabulary::parse(&json, &config(&folder)).unwrap()
}

fn user(text: &str) -> Message {
    Message::user(text, "")
}

fn proposed(tool: &str, arguments: Value) -> ProposedCall {
    ProposedCall::new("1", tool, arguments.to_string())
}

fn called(tool: &str, arguments: Value) -> Message {
    Message::Assistant(ModelTurn::new("matcher", "", vec![proposed(tool, arguments)]))
}

fn said(text: &str) -> Message {
    Message::Assistant(ModelTurn::new("matcher", text, Vec::new()))
}

fn result(tool: &str, content: &str) -> Message {
    Message::result("1", tool, content, false)
}

fn tool(name: &str, description: &str, parameters: Value) -> ToolSpec {
    ToolSpec::new(name, description, Effect::Read, parameters)
}

fn object(properties: Value, required: &[&str]) -> Value {
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn request(tools: Vec<ToolSpec>, text: &str) -> ModelRequest {
    let mut request = ModelRequest::new("2026-07-08T09:00:00+09:00[Asia/Seoul]".parse().unwrap());
    request.tools = tools;
    request.messages = vec![user(text)];
    request
}

/// A request to an agent with one tool, whose examples quote `title` and nothing else.
fn note_request(text: &str) -> ModelRequest {
    let properties =
        json!({"title": {"type": "string"}, "when": {"type": "string", "format": "when"}});
    let mut request = request(vec![tool("note", "Notes.", object(properties, &["title"]))], text);
    request.instruction = "Help.".into();
    request.examples = Example::from_yaml("note: ['Note [title tea]']\nnone: [Hi]").unwrap().into();
    request
}

/// Drives a model as the runtime does, and checks that what it streams is what it returns.
async fn ask(model: &dyn Model, request: &ModelRequest) -> Result<ModelTurn, ModelError> {
    let streamed = Mutex::new(String::new());
    let on_text = |piece: &str| streamed.lock().unwrap().push_str(piece);
    let mut outcome = model.respond(request, &on_text).await;
    if outcome == Err(ModelError::NotReady) {
        model.prepare(request).await?;
        outcome = model.respond(request, &on_text).await;
    }
    outcome.inspect(|turn| assert_eq!(turn.text, *streamed.lock().unwrap()))
}
