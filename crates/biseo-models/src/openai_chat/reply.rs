//! Reads the frames of a reply, as OpenAI and the servers that follow it loosely send them.

use biseo_core::model::ModelTurn;
use rig_core::ProviderError;
use rig_core::completion::FinishReason;
use serde_json::{Value, json};

use super::calls::{Calls, string, written_arguments};
use super::native::Native;
use crate::adapter::list;
use crate::adapter::relay::{NAMELESS_CALL, object_to};
use crate::adapter::reply::{Preview, finish};

const REASONING_FIELDS: [&str; 3] = ["reasoning_content", "reasoning", "reasoning_text"];
const DETAILS: &str = "reasoning_details";

/// What has arrived of one reply.
#[derive(Default)]
pub(super) struct Reply {
    turn: ModelTurn,
    calls: Calls,
    native: Native,
    reason: Option<FinishReason>,
    is_whole: bool,
    has_refusal: bool,
}

impl Reply {
    pub fn read(&mut self, text: &str, preview: &mut Preview<'_>) -> Result<(), ProviderError> {
        let frame: Value = serde_json::from_str(text)?;
        // An error may come beside choices, or in vLLM's older form.
        let error = &frame["error"];
        if error.is_object() || !string(error).is_empty() || frame["object"] == "error" {
            return Err(ProviderError::from_provider_body(text));
        }
        let choice = &frame["choices"][0];
        if let Some(usage) =
            [&frame["usage"], &choice["usage"]].into_iter().find(|it| it.is_object())
        {
            let count = |name| usage[name].as_u64();
            let input = count("prompt_tokens").unwrap_or_default();
            let rest = || Some(count("total_tokens")?.saturating_sub(input));
            self.turn.usage.input = input;
            self.turn.usage.output = count("completion_tokens").or_else(rest).unwrap_or_default();
        }
        self.reason = reason(string(&choice["finish_reason"])).or(self.reason.take());

        let is_whole = choice["delta"].is_null() && choice["message"].is_object();
        let key = if is_whole { "message" } else { "delta" };
        let message = &choice[key];
        self.is_whole |= is_whole;
        self.read_reasoning(message);
        self.read_content(message, preview);
        if let (Value::Null, function @ Value::Object(_)) =
            (&message["tool_calls"], &message["function_call"])
        {
            self.calls.add(&json!({"function": function}), || None, is_whole)?;
        }
        for (place, fragment) in list(&message["tool_calls"]).iter().enumerate() {
            self.calls.add(fragment, || written_arguments(text, key, place), is_whole)?;
        }
        Ok(())
    }

    fn read_content(&mut self, message: &Value, preview: &mut Preview<'_>) {
        let content = &message["content"];
        let parts = content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice);
        let mut say = |text: &str| {
            preview.push(text);
            self.turn.text += text;
        };
        for part in parts {
            if part["type"] == "thinking" {
                let pieces = list(&part["thinking"]).iter().map(|it| &it["text"]);
                self.native.thinking.extend(pieces.chain([&part["thinking"]]).map(string));
            } else {
                [part, &part["text"], &part["refusal"]].into_iter().map(string).for_each(&mut say);
            }
        }
        let refusal = string(&message["refusal"]);
        self.has_refusal |= !refusal.is_empty();
        say(refusal);
    }

    /// Some servers send the same text under two names. It goes back under the first.
    fn read_reasoning(&mut self, message: &Value) {
        let fields = &mut self.native.fields;
        if let Some(sent) = REASONING_FIELDS.into_iter().find(|it| !string(&message[it]).is_empty())
        {
            let name = REASONING_FIELDS.into_iter().find(|it| fields.contains_key(*it));
            append(fields.entry(name.unwrap_or(sent)).or_insert(Value::Null), &message[sent]);
        }
        for detail in list(&message[DETAILS]) {
            if let Value::Array(details) = fields.entry(DETAILS).or_insert_with(|| json!([])) {
                add_detail(details, detail);
            }
        }
        if let signature @ Value::Object(_) = &message["extra_content"] {
            fields.insert("extra_content".into(), signature.clone());
        }
    }

    pub fn into_turn(mut self, token_cap: u64, host: &str) -> Result<ModelTurn, ProviderError> {
        if self.reason.is_none() && !self.is_whole {
            return Err(ProviderError::Truncated);
        }
        let has_nameless = self.calls.has_nameless();
        (self.turn.calls, self.native.calls) = self.calls.named().unzip();
        self.turn.finish = finish(self.reason, self.turn.usage.output, token_cap);
        self.turn.native = self.native.stored(host);
        if has_nameless {
            object_to(&mut self.turn, NAMELESS_CALL);
        }
        if self.has_refusal {
            object_to(&mut self.turn, "refusal");
        }
        Ok(self.turn)
    }
}

fn reason(stated: &str) -> Option<FinishReason> {
    Some(match stated {
        "" => return None,
        "stop" | "end" | "eos" | "end_turn" | "stop_sequence" => FinishReason::Stop,
        "tool_calls" | "function_call" => FinishReason::ToolCalls,
        "length" | "max_tokens" | "model_length" => FinishReason::Length,
        other => FinishReason::Other(other.into()),
    })
}

/// OpenRouter streams the text of one detail in pieces, and may sign it in the last.
fn add_detail(details: &mut Vec<Value>, new: &Value) {
    let continues = |last: &&mut Value| {
        matches!(string(&new["type"]), "reasoning.text" | "reasoning.summary")
            && (&last["type"], &last["index"]) == (&new["type"], &new["index"])
    };
    let Some(last) = details.last_mut().filter(continues) else { return details.push(new.clone()) };
    for (name, value) in new.as_object().into_iter().flatten() {
        let held = &mut last[name];
        if matches!(&**name, "text" | "summary") || held.is_null() || *held == "" {
            append(held, value);
        }
    }
}

fn append(held: &mut Value, more: &Value) {
    match held {
        Value::String(text) => *text += string(more),
        _ => held.clone_from(more),
    }
}
