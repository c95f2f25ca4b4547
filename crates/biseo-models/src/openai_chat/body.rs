//! Corrects the request body that rig encodes, and adapts it to what a server refuses.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::{Map, Value};

use crate::adapter::failure::{Failure, Kind};

/// Below this a cap leaves no room for a call, and the history has to give way instead.
const MIN_TOKEN_CAP: u64 = 500;

/// The parts of a request on which servers disagree.
#[derive(Clone, Copy)]
pub(super) struct Options {
    pub token_cap: u64,
    /// OpenAI wants `max_completion_tokens`, while Ollama reads only `max_tokens`.
    renames_cap: bool,
    omits_stream_options: bool,
    turns_reasoning_off: bool,
}

/// What this server has refused before, so that it is not asked again.
#[derive(Default)]
pub(super) struct Refusals {
    max_tokens: AtomicBool,
    stream_options: AtomicBool,
    tools_with_reasoning: AtomicBool,
}

impl Refusals {
    pub fn options(&self, token_cap: u64, is_openai: bool) -> Options {
        Options {
            token_cap,
            renames_cap: is_openai || self.max_tokens.load(Relaxed),
            omits_stream_options: self.stream_options.load(Relaxed),
            turns_reasoning_off: self.tools_with_reasoning.load(Relaxed),
        }
    }

    /// Keeps the options of a request that worked. The room for the cap differs with each prompt.
    pub fn remember(&self, worked: Options) {
        self.max_tokens.store(worked.renames_cap, Relaxed);
        self.stream_options.store(worked.omits_stream_options, Relaxed);
        self.tools_with_reasoning.store(worked.turns_reasoning_off, Relaxed);
    }
}

impl Options {
    /// The options that avoid what the server has just refused, if there are any left to try.
    pub fn after(mut self, failure: &Failure) -> Option<Self> {
        if !matches!(failure.kind, Kind::Rejected | Kind::Overflow) {
            return None;
        }
        let says = |words: &str| failure.body.contains(words);
        let names_cap = says("max_tokens") || says("max_completion_tokens");
        let quotes_cap = (failure.body.split(|c: char| !c.is_ascii_digit()))
            .any(|number| number.parse() == Ok(self.token_cap));
        let option = match failure.kind {
            // vLLM counts the cap against the window.
            Kind::Overflow if quotes_cap => return self.with_smaller_cap(),
            Kind::Overflow => return None,
            _ if says("stream_options") => &mut self.omits_stream_options,
            _ if says("reasoning_effort") => &mut self.turns_reasoning_off,
            _ if names_cap && (says("unsupported") || says("not supported")) && !quotes_cap => {
                &mut self.renames_cap
            }
            _ if names_cap => return self.with_smaller_cap(),
            _ => return None,
        };
        let was_tried = std::mem::replace(option, true);
        (!was_tried).then_some(self)
    }

    fn with_smaller_cap(mut self) -> Option<Self> {
        self.token_cap /= 2;
        (self.token_cap >= MIN_TOKEN_CAP).then_some(self)
    }
}

/// `arguments` holds the text of every call in the history, in order.
pub(super) fn correct(body: &mut Map<String, Value>, options: Options, arguments: &[String]) {
    if options.renames_cap
        && let Some(cap) = body.shift_remove("max_tokens")
    {
        body.insert("max_completion_tokens".into(), cap);
    }
    if options.omits_stream_options {
        body.shift_remove("stream_options");
    }
    if options.turns_reasoning_off {
        body.insert("reasoning_effort".into(), "none".into());
    }

    let mut arguments = arguments.iter();
    for message in list_mut(body.get_mut("messages")) {
        // Every server takes a string, and not every chat template takes a list of parts.
        let parts = message["content"].as_array().map(|parts| {
            let texts = parts.iter().map(|part| part["text"].as_str());
            texts.collect::<Option<Vec<_>>>().map(|texts| texts.join("\n\n"))
        });
        if let Some(text) = parts.flatten() {
            message["content"] = text.into();
        }
        // rig writes the arguments anew, which misses the server's cache and rounds large numbers.
        for (call, text) in list_mut(message.get_mut("tool_calls")).zip(&mut arguments) {
            call["function"]["arguments"] = text.as_str().into();
        }
    }
}

fn list_mut(value: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    value.and_then(Value::as_array_mut).into_iter().flatten()
}
