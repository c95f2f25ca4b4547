//! Turns a [`ModelRequest`] into rig's request.

use std::borrow::Cow;

use biseo_core::model::{Message, ModelRequest, ModelTurn, ProposedCall, ToolSpec};
use rig_core::ProviderError;
use rig_core::completion::{CompletionRequest, ToolDefinition};
use rig_core::message::{
    self as rig, AssistantContent, AssistantMessage, CallId, Text, ToolCall, ToolFunction,
    ToolName, ToolResult, ToolResultContent, UserContent,
};
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::{schema, shorten};

pub(crate) const NOTICE_LABEL: &str = "[Notice from the runtime] ";
// Many chat templates insist that the user speaks first and that the two roles take turns.
pub(crate) const USER_FILLER: &str = "[The conversation starts here]";
pub(crate) const ASSISTANT_FILLER: &str = "OK.";

/// `restore` adds the provider's own data to the neutral form of a turn. It is also given the
/// turn's position in the request, and the messages that are sent before it.
pub(crate) fn to_rig(
    request: &ModelRequest,
    mut restore: impl FnMut(usize, &ModelTurn, &[rig::Message], &mut AssistantMessage),
) -> Result<CompletionRequest, ProviderError> {
    let mut history = History::default();
    let mut open_calls: &[ProposedCall] = &[];
    for (position, message) in request.messages.iter().enumerate() {
        match message {
            Message::User { text, context, .. } if context.is_empty() => history.user(text),
            Message::User { text, context, .. } => history.user(&format!("{context}\n\n{text}")),
            Message::Notice(text) => history.user(&format!("{NOTICE_LABEL}{text}")),
            _ if is_silent(message) => {}
            Message::Assistant(turn) => {
                open_calls = &turn.calls;
                let mut message = neutral_form(turn)?;
                restore(position, turn, &history.messages, &mut message);
                history.assistant(message);
            }
            Message::Result { call_id, tool, content, is_error, .. } => {
                let call = open_calls.iter().find(|call| call.id == *call_id);
                let content = result_text(content, *is_error, call);
                history.result(ToolResult {
                    call: CallId::from_wire(call_id),
                    name: tool_name(tool)?,
                    content: vec![ToolResultContent::Text(Text::new(content))],
                    is_error: *is_error,
                });
            }
            _ => {
                return Err(ProviderError::request("a kind of message that cannot be sent"));
            }
        }
    }
    let tools: Result<_, _> = request.tools.iter().map(tool).collect();
    let mut converted = CompletionRequest::new(rig::Message::system(&request.instruction));
    converted.chat_history.append(&mut history.messages);
    Ok(converted.tools(tools?))
}

/// The argument text that goes back to a provider, for whom broken JSON fails the whole request.
pub(crate) fn replayed_arguments(call: &ProposedCall) -> &str {
    if has_object(call) { &call.arguments } else { "{}" }
}

/// A turn that says nothing, which providers refuse.
pub(crate) fn is_silent(message: &Message) -> bool {
    matches!(message, Message::Assistant(it) if it.calls.is_empty() && it.text.trim().is_empty())
}

/// Not every API has an error flag. A JSON result is left to speak for itself.
pub(crate) fn result_text<'a>(
    content: &'a str,
    is_error: bool,
    call: Option<&ProposedCall>,
) -> Cow<'a, str> {
    if !is_error {
        return content.into();
    }
    let label = if content.starts_with('{') { "" } else { "Error: " };
    let broken = call.filter(|it| !it.arguments.trim().is_empty() && !has_object(it));
    let written =
        broken.map(|it| format!("\nThe arguments were: {}", shorten(&it.arguments, 2000)));
    format!("{label}{content}{}", written.unwrap_or_default()).into()
}

/// The text of every call in the history, in order.
pub(crate) fn all_arguments(request: &ModelRequest) -> Vec<String> {
    let calls = request.messages.iter().flat_map(|message| match message {
        Message::Assistant(turn) => turn.calls.as_slice(),
        _ => &[],
    });
    calls.map(replayed_arguments).map(String::from).collect()
}

fn parsed_arguments(call: &ProposedCall) -> Option<Map<String, Value>> {
    serde_json::from_str(&call.arguments).ok()
}

/// It builds the object only where an escape may be one that no text can hold.
fn has_object(call: &ProposedCall) -> bool {
    let text = call.arguments.trim_start();
    match text.contains('\\') {
        true => parsed_arguments(call).is_some(),
        false => text.starts_with('{') && serde_json::from_str::<IgnoredAny>(text).is_ok(),
    }
}

#[derive(Default)]
struct History {
    messages: Vec<rig::Message>,
    ends_with_result: bool,
}

impl History {
    /// rig joins user messages that follow one another.
    fn user(&mut self, text: &str) {
        if std::mem::take(&mut self.ends_with_result) {
            (self.messages).push(rig::Message::assistant(ASSISTANT_FILLER));
        }
        self.messages.push(rig::Message::user(text));
    }

    fn assistant(&mut self, mut turn: AssistantMessage) {
        self.ends_with_result = false;
        match self.messages.last_mut() {
            Some(rig::Message::Assistant(earlier)) => {
                let mut blocks = turn.content.iter_mut();
                if let Some(AssistantContent::Text(text)) =
                    blocks.find(|block| matches!(block, AssistantContent::Text(_)))
                    && text.native.is_none()
                {
                    text.text.insert_str(0, "\n\n");
                }
                earlier.content.append(&mut turn.content);
                earlier.origin = earlier.origin.take().or(turn.origin);
                return;
            }
            None => self.user(USER_FILLER),
            Some(_) => {}
        }
        self.messages.push(rig::Message::Assistant(turn));
    }

    fn result(&mut self, result: ToolResult) {
        self.ends_with_result = true;
        let content = vec![UserContent::ToolResult(result)];
        self.messages.push(rig::Message::User { content });
    }
}

fn neutral_form(turn: &ModelTurn) -> Result<AssistantMessage, ProviderError> {
    let mut content = Vec::new();
    if !turn.text.is_empty() {
        content.push(AssistantContent::Text(Text::new(&turn.text)));
    }
    for call in &turn.calls {
        let arguments = parsed_arguments(call).unwrap_or_default();
        let function = ToolFunction::new(tool_name(&call.tool)?, arguments.into());
        content.push(AssistantContent::ToolCall(ToolCall::from_wire(&call.id, function)));
    }
    Ok(AssistantMessage::new(content))
}

/// Offered names are already portable, but one that a model made up must not fail later requests.
pub(crate) fn portable_name(name: &str) -> Cow<'_, str> {
    let is_portable = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    match name.len() {
        0 => "_".into(),
        1..=64 if name.chars().all(is_portable) => name.into(),
        _ => name.chars().take(64).map(|c| if is_portable(c) { c } else { '_' }).collect(),
    }
}

fn tool_name(name: &str) -> Result<ToolName, ProviderError> {
    ToolName::new(&*portable_name(name)).map_err(ProviderError::request)
}

fn tool(spec: &ToolSpec) -> Result<ToolDefinition, ProviderError> {
    let parameters = schema::portable(&spec.parameters);
    Ok(ToolDefinition::new(tool_name(&spec.name)?, &spec.description, parameters))
}
