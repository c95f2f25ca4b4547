//! A request in each model family's own chat and tool format.

mod qwen;
mod smollm;

use biseo_core::model::{Effect, Message, ModelRequest, ProposedCall, ToolSpec};
use biseo_when::Language;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::script::{CALL_END, CALL_START, Script, THOUGHT_START};
use super::vocabulary::Vocabulary;

/// What SmolLM2 calls in order to speak, since it all but never writes an empty list of calls.
/// No real tool has a dot in its name.
pub(super) const NO_TOOL: &str = "chat.reply";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    /// Tool calls have tokens of their own, and the model knows when to speak instead.
    Qwen,
    /// Shown tools, the model only ever writes a list of calls. So it speaks under a second
    /// prompt that has none.
    SmolLm,
}

/// What the model is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// Calls, or the decision to make none.
    Tools,
    /// Text alone.
    Words,
}

impl Format {
    pub fn of(vocabulary: &Vocabulary) -> Self {
        match vocabulary.control(CALL_START) {
            Some(_) => Self::Qwen,
            None => Self::SmolLm,
        }
    }

    /// The stages that this agent's requests can reach.
    pub fn stages(self, request: &ModelRequest) -> &'static [Stage] {
        match self {
            _ if request.tools.is_empty() => &[Stage::Words],
            Self::SmolLm if request.answer_tool.is_none() => &[Stage::Tools, Stage::Words],
            _ => &[Stage::Tools],
        }
    }

    /// The stages to try for this turn, until one gives calls or text.
    pub fn stages_now(self, request: &ModelRequest) -> &'static [Stage] {
        match self.stages(request) {
            [Stage::Tools, Stage::Words]
                if self.must_conclude(request) || self.tools_now(request).is_empty() =>
            {
                &[Stage::Words]
            }
            stages => stages,
        }
    }

    /// A result in the tool's own words, which SmolLM2 could at best copy and sometimes denies.
    pub fn ready_reply(self, request: &ModelRequest) -> Option<String> {
        match &request.messages[..] {
            [.., Message::Assistant(_), Message::Result { content, .. }]
                if request.answer_tool.is_none() && self.must_conclude(request) =>
            {
                smollm::own_wording(content)
            }
            _ => None,
        }
    }

    /// The tools that may be called in this turn.
    pub fn tools_now(self, request: &ModelRequest) -> Vec<&ToolSpec> {
        let is_answer = |tool: &&ToolSpec| request.answer_tool.as_ref() == Some(&tool.name);
        match request.tools.iter().find(is_answer) {
            Some(answer) if self.must_conclude(request) => vec![answer],
            _ => request
                .tools
                .iter()
                .filter(|it| is_answer(it) || self.may_call(it, request))
                .collect(),
        }
    }

    /// SmolLM2 knows little Korean, so what the matcher has left of that it may only look up.
    fn may_call(self, tool: &ToolSpec, request: &ModelRequest) -> bool {
        let is_out_of_depth = self == Self::SmolLm
            && request.language == Language::Korean
            && request.shortlist.is_some();
        is_shortlisted(request, &tool.name) && (tool.effect == Effect::Read || !is_out_of_depth)
    }

    /// SmolLM2 was not trained on results, and would answer a good one by repeating its call.
    fn must_conclude(self, request: &ModelRequest) -> bool {
        let errors = request.messages.iter().rev().map_while(|message| match message {
            Message::Result { is_error, .. } => Some(*is_error),
            _ => None,
        });
        self == Self::SmolLm && errors.reduce(|a, b| a || b) == Some(false)
    }

    /// The part of the prompt that all of an agent's conversations share.
    pub fn prefix(self, request: &ModelRequest, stage: Stage) -> Script {
        let mut script = Script::default();
        match (self, stage) {
            (Self::SmolLm, Stage::Words) => smollm::talk_system(&mut script, request),
            (Self::Qwen, Stage::Words) if request.instruction.is_empty() => {}
            (Self::Qwen, Stage::Words) => _ = script.turn("system", &request.instruction),
            (Self::Qwen, Stage::Tools) => qwen::system(&mut script, request),
            (Self::SmolLm, Stage::Tools) => smollm::system(&mut script, request),
        }
        script
    }

    /// The rest of the prompt, up to where the model begins to write.
    pub fn conversation(
        self,
        request: &ModelRequest,
        stage: Stage,
        vocabulary: &Vocabulary,
    ) -> Script {
        let mut script = Script::default();
        match (self, stage) {
            (Self::Qwen, _) => qwen::conversation(&mut script, request),
            (Self::SmolLm, Stage::Tools) => smollm::calls_so_far(&mut script, request),
            (Self::SmolLm, Stage::Words) => smollm::talk_so_far(&mut script, request),
        }
        open_reply(&mut script, vocabulary);
        script
    }

    /// Reads the calls in `output`, which has no control tokens.
    pub fn parse_calls(self, output: &str) -> serde_json::Result<Vec<ProposedCall>> {
        #[derive(Deserialize)]
        struct Call {
            name: String,
            arguments: Box<RawValue>,
        }
        let output = output.trim_start_matches(CALL_START).trim_end_matches(CALL_END);
        let calls: Vec<Call> = match self {
            Self::Qwen => {
                serde_json::Deserializer::from_str(output).into_iter().collect::<Result<_, _>>()?
            }
            Self::SmolLm => serde_json::from_str(output)?,
        };
        let propose = |call: Call| ProposedCall::new("", call.name, call.arguments.get());
        Ok(calls.into_iter().filter(|call| call.name != NO_TOOL).map(propose).collect())
    }
}

/// Begins the model's turn.
pub(super) fn open_reply<'a>(script: &'a mut Script, vocabulary: &Vocabulary) -> &'a mut Script {
    script.open("assistant");
    if vocabulary.control(THOUGHT_START).is_some() {
        qwen::skip_thinking(script);
    }
    script
}

pub(super) fn is_shortlisted(request: &ModelRequest, tool: &String) -> bool {
    request.shortlist.as_ref().is_none_or(|names| names.contains(tool))
}

fn tool_json(tool: &ToolSpec) -> Value {
    let mut parameters = tool.parameters.clone();
    drop_boilerplate(&mut parameters);
    let function =
        json!({"name": tool.name, "description": tool.description, "parameters": parameters});
    json!({"type": "function", "function": function})
}

/// Every token of the prefix slows every later one, and the grammar enforces these anyway.
fn drop_boilerplate(schema: &mut Value) {
    match schema {
        Value::Object(fields) => fields.retain(|key, value| {
            drop_boilerplate(value);
            !(key == "$schema" || (key == "additionalProperties" && *value == false))
        }),
        Value::Array(items) => items.iter_mut().for_each(drop_boilerplate),
        _ => {}
    }
}

fn call_json(call: &ProposedCall) -> Value {
    let arguments = serde_json::from_str(&call.arguments).unwrap_or_else(|_| json!(call.arguments));
    json!({"name": call.tool, "arguments": arguments})
}

/// The user's words, after the runtime's line about the date.
fn with_context(text: &str, context: &str) -> String {
    match context {
        "" => text.to_owned(),
        _ => format!("{context}\n\n{text}"),
    }
}
