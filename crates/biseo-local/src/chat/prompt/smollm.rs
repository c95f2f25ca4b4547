//! SmolLM2: a tagged list of calls that may be empty, and a plain chat for everything else.

use biseo_core::model::{Message, ModelRequest};
use serde_json::{Value, json};

use super::{call_json, tool_json, with_context};
use crate::chat::script::{CALL_END, CALL_START, Script, spaced_json};
use crate::chat::shots::{self, Shot};

pub(super) fn system(script: &mut Script, request: &ModelRequest) {
    script.open("system");
    if !request.instruction.is_empty() {
        script.text(&request.instruction).text("\n\n");
    }
    let tools = spaced_json(&request.tools.iter().map(tool_json).collect());
    script.text(format!(
        "Turn the user's request into function calls. These tools are available:\n<tools>{tools}</tools>\n\n\
         Leave out every argument that the user did not give. \
         If the message needs no function call, write an empty list. \
         Write nothing but the list, in this format:\n"
    ));
    calls(
        script,
        [json!({"name": "function_name", "arguments": {"argument": "value"}})],
    );
    script.close();
    demonstrate(script, shots::varied(request));
}

fn demonstrate(script: &mut Script, shots: Vec<Shot>) {
    for shot in shots {
        script.turn("user", shot.text).open("assistant");
        calls(script, shot.call);
        script.close();
    }
}

/// The conversation in the form of the examples: requests and their calls.
pub(super) fn calls_so_far(script: &mut Script, request: &ModelRequest) {
    // Examples have no date line, and a request that looks like them is handled like them.
    let has_examples = |name: &String| {
        request
            .examples
            .iter()
            .any(|example| example.tool.as_ref() == Some(name))
    };
    let needs_context = !request.tools.iter().all(|tool| has_examples(&tool.name));
    let newest = request
        .messages
        .iter()
        .rposition(|message| matches!(message, Message::User { .. }));

    let mut turns = Turns::default();
    for (index, message) in request.messages.iter().enumerate() {
        let is_current = Some(index) >= newest;
        match message {
            Message::User { text, context } => {
                turns.finish_request(script);
                // After the history, which so stays cached, but never between a proposal and its correction.
                if is_current && request.waiting.is_empty() {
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

/// The conversation with no calls in it: what was asked, found and said.
pub(super) fn talk_so_far(script: &mut Script, request: &ModelRequest) {
    let mut turns = Turns::default();
    let mut question = "";
    for message in &request.messages {
        match message {
            Message::User { text, context } => {
                question = text;
                turns.hear(with_context(text, context));
            }
            Message::Assistant(turn) if !turn.text.is_empty() => {
                _ = turns.flush(script).turn("assistant", &turn.text)
            }
            Message::Result { tool, content, .. } => {
                turns.hear(format!("{tool} returned: {content}"))
            }
            Message::Notice(text) => turns.hear(text.clone()),
            _ => {}
        }
    }
    if let Some(Message::Result { .. }) = request.messages.last() {
        turns.hear(format!(
            "Using only that result, reply briefly in plain words to: {question}"
        ));
    }
    turns.flush(script);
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
            calls(script, None);
            script.close();
        }
    }
}

fn calls(script: &mut Script, list: impl IntoIterator<Item = Value>) {
    script
        .marker(CALL_START)
        .text(spaced_json(&list.into_iter().collect()))
        .marker(CALL_END);
}
