//! Qwen3: one tagged JSON object for each call, and tagged results in a user turn.

use biseo_core::model::{Message, ModelRequest};
use serde_json::{Value, json};

use super::{call_json, tool_json, with_context};
use crate::chat::script::{
    CALL_END, CALL_START, RESULT_END, RESULT_START, Script, THOUGHT_END, THOUGHT_START, spaced_json,
};
use crate::chat::shots;

pub(super) fn system(script: &mut Script, request: &ModelRequest) {
    script.open("system");
    if !request.instruction.is_empty() {
        script.text(&request.instruction).text("\n\n");
    }
    script.text("# Tools\n\nThese functions can be called to help the user:\n<tools>\n");
    for tool in &request.tools {
        script.text(spaced_json(&tool_json(tool))).text("\n");
    }
    script.text("</tools>\n\nWrite each call in this form:\n");
    call(script, &json!({"name": "function_name", "arguments": {"argument": "value"}}));

    // As turns, the model would take the examples for things that this user has done.
    let shots = shots::varied(request);
    if !shots.is_empty() {
        script.text("\n\n# Examples");
    }
    for shot in shots {
        script.text("\n\nRequest: ").text(shot.text).text("\n");
        match &shot.call {
            Some(json) => call(script, json),
            None => _ = script.text("(No call. Answer in words.)"),
        }
    }
    script.close();
}

pub(super) fn conversation(script: &mut Script, request: &ModelRequest) {
    let is_result = |message: &Message| matches!(message, Message::Result { .. });
    for run in request.messages.chunk_by(|a, b| is_result(a) && is_result(b)) {
        script.open(if matches!(run, [Message::Assistant(_)]) { "assistant" } else { "user" });
        for (index, message) in run.iter().enumerate() {
            match message {
                Message::User { text, context, .. } => _ = script.text(with_context(text, context)),
                Message::Notice(text) => _ = script.text(text),
                Message::Result { content, .. } => {
                    script.text(if index == 0 { "" } else { "\n" });
                    script.marker(RESULT_START).text(format!("\n{content}\n")).marker(RESULT_END);
                }
                Message::Assistant(turn) => {
                    script.text(&turn.text);
                    for (index, proposed) in turn.calls.iter().enumerate() {
                        script.text(if index == 0 && turn.text.is_empty() { "" } else { "\n" });
                        call(script, &call_json(proposed));
                    }
                }
                _ => {}
            }
        }
        script.close();
    }
}

/// An empty thought is how Qwen3 is told to answer at once.
pub(super) fn skip_thinking(script: &mut Script) {
    script.marker(THOUGHT_START).text("\n\n").marker(THOUGHT_END).text("\n\n");
}

fn call(script: &mut Script, json: &Value) {
    script.marker(CALL_START).text(format!("\n{}\n", spaced_json(json))).marker(CALL_END);
}
