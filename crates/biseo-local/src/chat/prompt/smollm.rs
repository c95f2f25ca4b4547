//! SmolLM2: a tagged list of calls, and a plain chat for everything else.

use biseo_core::model::{Effect, Message, ModelRequest, ToolSpec};
use serde_json::{Value, json};

use super::{NO_TOOL, call_json, tool_json, with_context};
use crate::chat::script::{CALL_END, CALL_START, Script, spaced_json};
use crate::chat::shots::{self, Shot};
use crate::mechanism::Mechanism;

pub(super) fn system(script: &mut Script, request: &ModelRequest) {
    script.open("system");
    if !request.instruction.is_empty() {
        script.text(&request.instruction).text("\n\n");
    }
    let no_tool = request.answer_tool.is_none().then(|| {
        let purpose = "Chat with the user: greetings, thanks, general questions, and everything that no other tool does.";
        ToolSpec::new(NO_TOOL, purpose, Effect::Read, json!({"type": "object", "properties": {}}))
    });
    let tools = spaced_json(&request.tools.iter().chain(&no_tool).map(tool_json).collect());
    script.text(format!(
        "Turn the user's request into a function call. These tools are available:\n<tools>{tools}</tools>\n\n\
         Leave out every argument that the user did not give. \
         Write nothing but the call, in this format:\n"
    ));
    calls(script, [json!({"name": "function_name", "arguments": {"argument": "value"}})]);
    script.close();
    demonstrate(script, shots::varied(request));
}

/// The system prompt of the plain chat.
pub(super) fn talk_system(script: &mut Script, request: &ModelRequest) {
    let manner = "You are a friendly assistant. Keep your replies short.";
    script.turn("system", format!("{}\n\n{manner}", request.instruction.trim()).trim_start());
}

fn demonstrate(script: &mut Script, shots: Vec<Shot>) {
    for shot in shots {
        script.turn("user", shot.text).open("assistant");
        calls(script, [shot.call.unwrap_or_else(no_call)]);
        script.close();
    }
}

/// The conversation in the form of the examples: requests and their calls.
pub(super) fn calls_so_far(script: &mut Script, request: &ModelRequest) {
    // Examples have no date line, and a request that looks like them is handled like them.
    let has_examples =
        |name: &String| request.examples.iter().any(|example| example.tool.as_ref() == Some(name));
    let needs_context = !request.tools.iter().all(|tool| has_examples(&tool.name));
    let newest = newest_request(request);

    let mut turns = Turns::default();
    for (index, message) in request.messages.iter().enumerate() {
        let is_current = Some(index) >= newest;
        match message {
            Message::User { text, context, .. } => {
                turns.finish_request(script);
                // After the history, which so stays cached, but never between a proposal and its correction.
                if is_current && request.waiting.is_empty() && Mechanism::Neighbours.is_on() {
                    demonstrate(script, shots::similar(request, text));
                }
                turns.hear(with_context(text, if needs_context { context } else { "" }));
            }
            Message::Assistant(turn) if !turn.calls.is_empty() => {
                turns.flush(script).open("assistant");
                calls(script, turn.calls.iter().map(call_json));
                script.close();
            }
            Message::Result { tool, content, .. } if is_current => {
                turns.hear(format!("{tool} returned: {content}"))
            }
            Message::Notice(text) if is_current => turns.hear(text.clone()),
            _ => {}
        }
    }
    turns.flush(script);
}

/// The conversation with no calls in it: what was asked and said, and what was just found.
pub(super) fn talk_so_far(script: &mut Script, request: &ModelRequest) {
    let newest = newest_request(request);
    let mut turns = Turns::default();
    for (index, message) in request.messages.iter().enumerate() {
        let is_current = Some(index) >= newest;
        match message {
            Message::User { text, context, .. } => {
                // Inside the user's turn, the model would reply to this line.
                if is_current && !context.is_empty() {
                    turns.flush(script).turn("system", context);
                }
                turns.hear(text.clone());
            }
            Message::Assistant(turn) if !turn.text.is_empty() => {
                turns.flush(script).turn("assistant", &turn.text);
            }
            // Unless it has looked for itself, the model says that it has no access to such data.
            Message::Assistant(_) if is_current => {
                turns.flush(script).turn("assistant", "Let me look that up.");
            }
            Message::Result { content, .. } if is_current => {
                turns.hear(format!("The result is:\n{content}"));
            }
            Message::Notice(text) => turns.hear(text.clone()),
            _ => {}
        }
    }
    if let Some(Message::Result { .. }) = request.messages.last() {
        turns.hear("Now tell me the result.".into());
    }
    turns.flush(script);
}

fn newest_request(request: &ModelRequest) -> Option<usize> {
    let is_request = |message: &Message| matches!(message, Message::User { .. });
    request.messages.iter().rposition(is_request)
}

/// The runtime puts a tool's own wording beside its data, as `text`.
pub(super) fn own_wording(result: &str) -> Option<String> {
    let result: Value = serde_json::from_str(result).ok()?;
    Some(result["text"].as_str()?.to_owned()).filter(|text| !text.trim().is_empty())
}

/// Joins whatever the model hears between two of its turns into one user turn.
#[derive(Default)]
struct Turns(Vec<String>);

impl Turns {
    fn hear(&mut self, text: String) {
        self.0.push(text);
    }

    fn flush<'a>(&mut self, script: &'a mut Script) -> &'a mut Script {
        if !self.0.is_empty() {
            script.turn("user", std::mem::take(&mut self.0).join("\n\n"));
        }
        script
    }

    /// A request that is still unanswered got no call.
    fn finish_request(&mut self, script: &mut Script) {
        if !self.0.is_empty() {
            self.flush(script).open("assistant");
            calls(script, [no_call()]);
            script.close();
        }
    }
}

fn calls(script: &mut Script, list: impl IntoIterator<Item = Value>) {
    script.marker(CALL_START).text(spaced_json(&list.into_iter().collect())).marker(CALL_END);
}

fn no_call() -> Value {
    json!({"name": NO_TOOL, "arguments": {}})
}
