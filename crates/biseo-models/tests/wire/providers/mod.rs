//! OpenAI Responses, Anthropic, Gemini and Ollama: what all must do, and what each adds.

mod anthropic;
mod every;
mod gemini;
mod ollama;
mod openai;

use std::sync::Mutex;

use biseo_core::model::{Message, Model, ModelError, ModelRequest, ModelTurn};
use serde_json::Value;

use crate::server::{Reply, Server, request, user};

pub const KEY: &str = "key-for-tests";
pub const TEXT: &str = "저장할게요 🙂";
pub const ARGUMENTS: [&str; 2] = [r#"{"title":"회의","at":3}"#, r#"{"title":"점심"}"#];
/// In each provider's reasoning data, and nowhere else.
pub const REASONING: &str = "U0VDUkVU";

/// How one provider is reached, and how it speaks.
pub struct Api {
    pub model: fn(name: &str, url: &str) -> Box<dyn Model>,
    /// Reasoning, [`TEXT`] and two calls with [`ARGUMENTS`], from 120 tokens read and 30 written.
    pub frames: fn() -> Vec<Value>,
    pub body: fn(&[Value]) -> String,
    /// Changes the reason in the last frames.
    pub end: fn(&mut [Value], reason: &str),
}

pub const APIS: [Api; 4] = [openai::API, anthropic::API, gemini::API, ollama::API];

impl Api {
    pub fn reply(&self) -> Reply {
        self.playing(&(self.frames)())
    }

    pub fn playing(&self, frames: &[Value]) -> Reply {
        Reply::new(200, (self.body)(frames))
    }

    pub fn ending(&self, reason: &str) -> Reply {
        let mut frames = (self.frames)();
        (self.end)(&mut frames, reason);
        self.playing(&frames)
    }

    pub fn at(&self, server: &Server) -> Box<dyn Model> {
        (self.model)("test", &server.url)
    }

    /// Asks a model that knows nothing of earlier requests, as after a restart.
    pub async fn ask(&self, replies: &[Reply], request: &ModelRequest) -> Asked {
        let server = Server::new(replies).await;
        let shown = Mutex::new(String::new());
        let on_text = |text: &str| shown.lock().unwrap().push_str(text);
        let outcome = self.at(&server).respond(request, &on_text).await;
        Asked { outcome, shown: shown.into_inner().unwrap(), server }
    }

    pub async fn turn(&self, reply: Reply) -> ModelTurn {
        self.ask(&[reply], &request()).await.outcome.unwrap()
    }

    /// Plays one more turn of a conversation, and returns the body that asked for it.
    pub async fn step(&self, request: &mut ModelRequest) -> Value {
        let asked = self.ask(&[self.reply()], request).await;
        answer(request, &asked.outcome.unwrap());
        asked.server.bodies().remove(0)
    }

    pub async fn error(&self, reply: Reply) -> (String, usize) {
        let asked = self.ask(&[reply], &request()).await;
        (asked.outcome.unwrap_err().to_string(), asked.server.bodies().len())
    }
}

pub struct Asked {
    pub outcome: Result<ModelTurn, ModelError>,
    pub shown: String,
    pub server: Server,
}

/// Appends a turn as the runtime would: stored and read again, with ids and a result for each call.
pub fn answer(request: &mut ModelRequest, turn: &ModelTurn) {
    let mut turn: ModelTurn = serde_json::from_str(&serde_json::to_string(turn).unwrap()).unwrap();
    let mut results = Vec::new();
    for (position, call) in turn.calls.iter_mut().enumerate() {
        if call.id.is_empty() {
            call.id = format!("call_{}_{position}", request.messages.len());
        }
        let (call_id, tool) = (call.id.clone(), call.tool.clone());
        let content = ["done", "taken"][position % 2];
        results.push(Message::result(call_id, tool, content, position == 1));
    }
    request.messages.push(Message::Assistant(turn));
    request.messages.extend(results);
}

/// A conversation in which another provider made a call, with an id that few would take.
pub fn foreign_history() -> ModelRequest {
    let call = biseo_core::model::ProposedCall::new("functions.save:0", "save", r#"{ "at": 3 }"#);
    let mut request = request();
    request.messages = vec![user("Go")];
    answer(&mut request, &ModelTurn::new("openai-chat/other", "Saving.", vec![call]));
    request
}

/// Server-sent events, each named after its `type` if it has one.
pub fn events(frames: &[Value]) -> String {
    let event = |frame: &Value| match frame["type"].as_str() {
        Some(name) => format!("event: {name}\ndata: {frame}\n\n"),
        None => format!("data: {frame}\r\n\r\n"),
    };
    frames.iter().map(event).collect()
}

pub fn parsed(arguments: &str) -> Value {
    serde_json::from_str(arguments).unwrap()
}

pub fn reasoning_in(body: &Value) -> usize {
    body.to_string().matches(REASONING).count()
}
