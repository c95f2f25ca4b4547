//! Keeps Gemini's parts exactly as they came. rig would move a signature to a neighbouring part.

use http::Uri;
use http::request::Parts;
use rig_core::ProviderError;
use rig_core::completion::CompletionRequest;
use rig_core::message::{AssistantContent, Message};
use rig_core::wire::Secret;
use serde_json::{Map, Value, json};

use crate::adapter::failure::PROMPT_BLOCKED;
use crate::adapter::http::sign;
use crate::adapter::native::Block;
use crate::adapter::relay::{Corrections, parse_frame, stated_error};
use crate::adapter::{list, list_mut};

const SIGNATURE: &str = "thoughtSignature";

pub(super) struct Contents {
    address: Uri,
    key: Secret,
    /// Models before Gemini 3 need no stand-in for the signature of another model's call.
    checks_signatures: bool,
    /// For each call in the history, its part if this model made it.
    history: Vec<Option<Value>>,
    received: Vec<Block>,
    calls: usize,
}

impl Contents {
    pub fn new(address: Uri, key: Secret, model: &str, request: &CompletionRequest) -> Self {
        let blocks = request.chat_history.iter().flat_map(|message| match message {
            Message::Assistant(turn) => turn.content.as_slice(),
            _ => &[],
        });
        let calls = blocks.filter(|block| matches!(block, AssistantContent::ToolCall(_)));
        Self {
            address,
            key,
            checks_signatures: !["gemini-1.", "gemini-2."].iter().any(|it| model.starts_with(it)),
            history: calls.map(|call| call.native_item().cloned()).collect(),
            received: Vec::new(),
            calls: 0,
        }
    }

    pub fn take_blocks(&mut self) -> Vec<Block> {
        std::mem::take(&mut self.received)
    }

    fn receive(&mut self, part: &Value) {
        if part.get("functionCall").is_some() {
            self.calls += 1;
            return self.received.push(Block::Call(part.clone()));
        }
        let fields = part.as_object().map_or(0, Map::len);
        let is_plain = fields == 1 || fields == 2 && part["thought"] == false;
        match (part["text"].as_str().filter(|_| is_plain), self.received.last_mut()) {
            (Some(""), _) => {}
            (Some(text), Some(Block::Text(earlier))) => earlier.push_str(text),
            (Some(text), _) => self.received.push(Block::Text(text.into())),
            (None, _) if fields > 0 => self.received.push(Block::Other(part.clone())),
            (None, _) => {}
        }
    }
}

impl Corrections for Contents {
    fn request(
        &self,
        head: &mut Parts,
        body: &mut Map<String, Value>,
    ) -> Result<(), ProviderError> {
        // rig puts the key in the address, where proxies log it.
        head.uri = self.address.clone();
        sign(head, "x-goog-api-key", "", &self.key)?;

        body.retain(|_, value| !value.is_null());
        list_mut(body.get_mut("tools")).for_each(|tool| remove(tool, "codeExecution"));
        if let Some(instruction) = body.get_mut("systemInstruction") {
            remove(instruction, "role");
            list_mut(instruction.get_mut("parts")).for_each(|part| remove(part, "thought"));
        }
        let (mut calls, mut answered) = (self.history.iter(), self.history.iter());
        for content in list_mut(body.get_mut("contents")) {
            let is_user = content["role"] == "user";
            for part in list_mut(content.get_mut("parts")) {
                if is_user {
                    remove(part, "thought");
                    if let Some(response) = part.get_mut("functionResponse") {
                        correct_response(response, answered.next().and_then(Option::as_ref));
                    }
                } else if part.get("functionCall").is_some() {
                    match calls.next() {
                        Some(Some(own)) => part.clone_from(own),
                        _ if !self.checks_signatures => remove(part, SIGNATURE),
                        _ => {}
                    }
                }
            }
        }
        Ok(())
    }

    fn frame(&mut self, text: String) -> Result<Option<String>, ProviderError> {
        let frame = parse_frame(&text)?;
        if let Some(reason) = frame["promptFeedback"]["blockReason"].as_str()
            && !reason.ends_with("UNSPECIFIED")
        {
            return Err(stated_error(&json!({"code": PROMPT_BLOCKED, "message": reason})));
        }
        let candidate = &frame["candidates"][0];
        // This faults the request and not the reply, so every later turn would end the same way.
        if candidate["finishReason"] == "MISSING_THOUGHT_SIGNATURE" {
            return Err(stated_error(&json!({"code": 400, "message": candidate["finishReason"]})));
        }
        let parts = list(&candidate["content"]["parts"]);
        parts.iter().for_each(|part| self.receive(part));
        Ok(Some(text))
    }

    fn calls(&self) -> usize {
        self.calls
    }
}

/// A result goes under `output`, and has an id only if its call had one.
fn correct_response(response: &mut Value, own_call: Option<&Value>) {
    if let Some(Value::Object(fields)) = response.get_mut("response")
        && let Some(result) = fields.shift_remove("result")
    {
        fields.insert("output".into(), result);
    }
    match own_call.map(|part| part["functionCall"].get("id")) {
        Some(Some(id)) => response["id"] = id.clone(),
        Some(None) => remove(response, "id"),
        None => {}
    }
}

fn remove(object: &mut Value, key: &str) {
    if let Value::Object(fields) = object {
        fields.shift_remove(key);
    }
}
