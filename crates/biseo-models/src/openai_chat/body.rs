//! Writes a request. It borrows the conversation, so a long one costs one pass over its bytes.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::{self, Display};

use biseo_core::model::{Message, ModelTurn, ProposedCall};
use rig_core::ProviderError;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::native::Native;
use crate::adapter::client::Attempt;
use crate::adapter::request::{
    ASSISTANT_FILLER, NOTICE_LABEL, USER_FILLER, is_silent, portable_name, replayed_arguments,
    result_text,
};
use crate::adapter::schema;

/// OpenAI refuses a longer one.
const MAX_ID_BYTES: usize = 40;

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    messages: Vec<Sent<'a>>,
    #[serde(flatten)]
    settings: Map<String, Value>,
}

#[derive(Default, Serialize)]
struct Sent<'a> {
    role: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_call_id: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<Content<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tool_calls: Vec<Call<'a>>,
    #[serde(flatten)]
    fields: Option<Box<Map<String, Value>>>,
}

/// Every server takes a string, and not every chat template takes a list of parts.
#[derive(Serialize)]
#[serde(untagged)]
enum Content<'a> {
    Text(Cow<'a, str>),
    Joined(Joined<'a>),
    Parts(Box<Value>),
}

/// The texts of messages in a row that go as one, since many templates want the roles to take turns.
struct Joined<'a>(&'a [&'a Message]);

#[derive(Serialize)]
struct Call<'a> {
    id: Cow<'a, str>,
    r#type: &'static str,
    function: Function<'a>,
    #[serde(flatten)]
    fields: Option<Box<Map<String, Value>>>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: Cow<'a, str>,
    arguments: &'a str,
}

pub(super) fn of(attempt: &Attempt<'_>) -> Result<Vec<u8>, ProviderError> {
    let Attempt { request, client, .. } = attempt;
    let messages = Vec::from_iter(request.messages.iter().filter(|it| !is_silent(it)));
    let mut writer = Writer {
        attempt,
        sent: Vec::with_capacity(messages.len() + 2),
        ids: HashSet::with_capacity(messages.len() / 4),
        open_calls: Vec::new(),
    };
    writer.say("system", &request.instruction);
    for run in messages.chunk_by(|a, b| role(a) == role(b) && role(a) != "tool") {
        writer.add(run);
    }
    let mut bytes = Vec::with_capacity(2048 + 192 * messages.len());
    let body = Body { model: &client.model, messages: writer.sent, settings: settings(attempt) };
    serde_json::to_writer(&mut bytes, &body).map_err(ProviderError::request)?;
    Ok(bytes)
}

fn settings(Attempt { client, endpoint, request, options }: &Attempt<'_>) -> Map<String, Value> {
    let tools = request.tools.iter().map(|tool| {
        let mut function = json!({"name": tool.name, "description": tool.description});
        function["parameters"] = schema::portable(&tool.parameters);
        Value::from_iter([("type", "function".into()), ("function", function)])
    });
    let refused = options.refused;
    let reasons = matches!(
        client.model.as_bytes(),
        [b'o', b'1'..=b'9', ..] | [b'g', b'p', b't', b'-', b'5'..=b'9', ..]
    );
    let cap = match refused.max_tokens || endpoint.is_official || reasons {
        true => "max_completion_tokens",
        false => "max_tokens",
    };
    let all = [
        ("tools", (tools.len() > 0).then(|| tools.collect())),
        (cap, Some(options.token_cap.into())),
        ("stream", Some(true.into())),
        ("stream_options", (!refused.stream_options).then(|| json!({"include_usage": true}))),
        ("reasoning_effort", refused.tools_with_reasoning.then(|| "none".into())),
    ];
    all.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect()
}

fn role(message: &Message) -> &'static str {
    match message {
        Message::Assistant(_) => "assistant",
        Message::Result { .. } => "tool",
        _ => "user",
    }
}

struct Writer<'a> {
    attempt: &'a Attempt<'a>,
    sent: Vec<Sent<'a>>,
    ids: HashSet<&'a str>,
    /// The newest calls, each with the id that it was sent under.
    open_calls: Vec<(&'a ProposedCall, Cow<'a, str>)>,
}

impl<'a> Writer<'a> {
    fn say(&mut self, role: &'static str, text: &'a str) {
        self.sent.push(Sent { role, content: Some(Content::Text(text.into())), ..Sent::default() });
    }

    fn add(&mut self, run: &'a [&'a Message]) {
        let role = role(run[0]);
        match (self.sent.last().map(|it| it.role), role) {
            (Some("system"), "assistant") => self.say("user", USER_FILLER),
            (Some("tool"), "user") => self.say("assistant", ASSISTANT_FILLER),
            _ => {}
        }
        let mut sent =
            Sent { role, content: Some(Content::Joined(Joined(run))), ..Sent::default() };
        match run[0] {
            Message::Result { call_id, content, is_error, .. } => {
                let call = self.open_calls.iter().find(|(call, _)| call.id == *call_id);
                sent.tool_call_id = Some(call.map_or(call_id.into(), |(_, id)| id.clone()));
                let text = result_text(content, *is_error, call.map(|(call, _)| *call));
                sent.content = Some(Content::Text(text));
            }
            Message::Assistant(_) => self.add_turns(run, &mut sent),
            _ => {}
        }
        self.sent.push(sent);
    }

    fn add_turns(&mut self, run: &'a [&'a Message], sent: &mut Sent<'a>) {
        let turns = run.iter().filter_map(|message| match message {
            Message::Assistant(turn) => Some(turn),
            _ => None,
        });
        sent.content.take_if(|_| turns.clone().all(|turn| turn.text.is_empty()));
        self.open_calls.clear();
        for turn in turns {
            let Native { fields, thinking, calls, .. } = self.native(turn).unwrap_or_default();
            if !fields.is_empty() {
                sent.fields.get_or_insert_default().extend(fields);
            }
            if !thinking.is_empty() {
                let text = |text: String| json!({"type": "text", "text": text});
                let said = sent.content.is_some().then(|| text(Joined(run).to_string()));
                let thought = json!({"type": "thinking", "thinking": [text(thinking)]});
                let parts = Value::from_iter([thought].into_iter().chain(said));
                sent.content = Some(Content::Parts(parts.into()));
            }
            // A signature belongs to one call, so it is dropped if the calls are no longer the same.
            let mut fields =
                Some(calls).filter(|it| it.len() == turn.calls.len()).into_iter().flatten();
            for call in &turn.calls {
                let (id, name) = (self.id_of(call, turn), portable_name(&call.tool));
                let function = Function { name, arguments: replayed_arguments(call) };
                let fields = fields.next().map(Box::new);
                sent.tool_calls.push(Call { id: id.clone(), r#type: "function", function, fields });
                self.open_calls.push((call, id));
            }
        }
        if self.needs_reasoning() {
            sent.fields.get_or_insert_default().entry("reasoning_content").or_insert("".into());
        }
    }

    fn native(&self, turn: &ModelTurn) -> Option<Native> {
        let Attempt { client, endpoint, options, .. } = self.attempt;
        let stored = turn.native.as_ref().filter(|_| turn.model == client.spec)?;
        Native::read(stored, endpoint.host()).filter(|_| !options.drops_reasoning)
    }

    /// These refuse an earlier turn that lacks the field, also one that another model made.
    fn needs_reasoning(&self) -> bool {
        let Attempt { client, endpoint, .. } = self.attempt;
        endpoint.host().ends_with("deepseek.com")
            || client.model.rsplit('/').next().is_some_and(|name| name.starts_with("kimi-"))
    }

    /// Some servers number the calls of each turn from zero, and others refuse an id twice.
    fn id_of(&mut self, call: &'a ProposedCall, turn: &ModelTurn) -> Cow<'a, str> {
        let is_plain =
            || call.id.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
        let fits =
            turn.model == self.attempt.client.spec || call.id.len() <= MAX_ID_BYTES && is_plain();
        match self.ids.insert(&call.id) && fits {
            true => call.id.as_str().into(),
            false => format!("again_{}_{}", self.sent.len(), self.open_calls.len()).into(),
        }
    }
}

impl Display for Joined<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paragraphs = self.0.iter().flat_map(|message| match message {
            Message::User { text, context, .. } => [("", &**context), ("", text)],
            Message::Assistant(turn) => [("", ""), ("", &*turn.text)],
            Message::Notice(text) => [("", ""), (NOTICE_LABEL, &**text)],
            _ => [("", ""); 2],
        });
        for (place, (label, text)) in paragraphs.filter(|it| !it.1.is_empty()).enumerate() {
            out.write_str(if place == 0 { "" } else { "\n\n" })?;
            out.write_str(label)?;
            out.write_str(text)?;
        }
        Ok(())
    }
}

impl Serialize for Joined<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
