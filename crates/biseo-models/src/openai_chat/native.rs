//! What a server needs back beyond a turn's text and calls: reasoning and signatures.

use biseo_core::model::ModelTurn;
use rig_core::completion::{CompletionResponse, ReplayTarget};
use rig_core::message::{AssistantContent, AssistantMessage, Origin, Reasoning, Text};
use rig_core::providers::openai::wire::Chat;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

const VERSION: u32 = 1;

/// The stored form of [`ModelTurn::native`]. It holds the server's own fields, not rig's types.
#[derive(Serialize, Deserialize)]
struct Native {
    version: u32,
    /// The same model name at another host is another provider.
    host: String,
    /// The message's reasoning fields, or its thinking parts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    reasoning: Vec<Map<String, Value>>,
    /// Where Gemini signs a turn that has no call.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    extra_content: Value,
    /// For each call, its fields beyond the standard ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    calls: Vec<Map<String, Value>>,
}

/// What to store of a reply, or `None` when its neutral form says it all.
pub(super) fn keep(response: &CompletionResponse, host: &str) -> Option<Value> {
    let mut native = Native {
        version: VERSION,
        host: host.to_owned(),
        reasoning: Vec::new(),
        extra_content: response.raw["choices"][0]["message"]["extra_content"].clone(),
        calls: Vec::new(),
    };
    for block in &response.choice {
        let item = block.native_item().and_then(Value::as_object);
        let mut item = item.cloned().unwrap_or_default();
        match block {
            AssistantContent::Reasoning(_) if !item.is_empty() => native.reasoning.push(item),
            AssistantContent::ToolCall(_) => {
                let is_standard = |key: &str| ["id", "type", "function"].contains(&key);
                item.retain(|key, value| !is_standard(key) && !value.is_null());
                native.calls.push(item);
            }
            _ => {}
        }
    }
    if native.calls.iter().all(Map::is_empty) {
        native.calls.clear();
    }
    if native.reasoning.is_empty() && native.calls.is_empty() && native.extra_content.is_null() {
        return None;
    }
    serde_json::to_value(native).ok()
}

/// Adds what was stored to the neutral form of a turn that this model made.
pub(super) fn restore(turn: &ModelTurn, message: &mut AssistantMessage, wire: &Chat, host: &str) {
    message.origin = Some(Origin::new(wire.api(), wire.provider(), wire.model()));
    let native = turn.native.as_ref().and_then(|it| Native::deserialize(it).ok());
    let Some(native) = native.filter(|it| it.version == VERSION && it.host == host) else {
        return;
    };

    // A signature belongs to one call, so it is dropped if the calls are no longer the same.
    if native.calls.len() == turn.calls.len() {
        let blocks = message.content.iter_mut();
        let calls = blocks.filter(|block| matches!(block, AssistantContent::ToolCall(_)));
        for (call, fields) in calls.zip(native.calls) {
            *call = call.clone().with_native(fields.into());
        }
    }
    if !native.extra_content.is_null() {
        let fields = json!({"extra_content": native.extra_content});
        (message.content).push(AssistantContent::Text(Text::new("")).with_native(fields));
    }
    let reasoning = native.reasoning.into_iter().map(|fields| {
        // rig sends a block's text under the name of its one string field, and a part as it is.
        let text = fields.values().find_map(Value::as_str).unwrap_or_default();
        AssistantContent::Reasoning(Reasoning::new(text)).with_native(fields.into())
    });
    message.content.splice(..0, reasoning);
}
