//! Turns rig's stream into a [`ModelTurn`].

use std::collections::HashMap;

use biseo_core::model::{Finish, Message, ModelRequest, ModelTurn, OnText, ProposedCall, Warning};
use futures::StreamExt;
use rig_core::ProviderError;
use rig_core::completion::{CompletionResponse, FinishReason};
use rig_core::message::{AssistantContent, ToolFunction};
use rig_core::streaming::{CompletionStream, Item, StreamEvent};
use serde_json::Value;

const BYTES_PER_TOKEN: usize = 4;
/// No server's window is smaller than this, so a shorter prompt was not cut.
const SMALLEST_WINDOW: u64 = 2048;

/// Passes text on as it arrives, without repeating it when a request is sent again.
pub(crate) struct Preview<'a> {
    on_text: OnText<'a>,
    shown: String,
    /// How much of `shown` this attempt has said again. `None` once it has said something else.
    matched: Option<usize>,
}

impl<'a> Preview<'a> {
    pub fn new(on_text: OnText<'a>) -> Self {
        Self { on_text, shown: String::new(), matched: Some(0) }
    }

    /// Another attempt begins.
    pub fn restart(&mut self) {
        self.matched = Some(0);
    }

    pub fn push(&mut self, piece: &str) {
        let Some(at) = self.matched.filter(|_| !piece.is_empty()) else { return };
        let ahead = &self.shown[at..];
        self.matched = Some(at + piece.len());
        match piece.strip_prefix(ahead) {
            Some("") => {}
            Some(new) => {
                (self.on_text)(new);
                self.shown.push_str(new);
            }
            None if ahead.starts_with(piece) => {}
            None => self.matched = None,
        }
    }
}

/// Reads a reply to its end. Returns its neutral form, with no model named yet, and rig's.
pub(crate) async fn read(
    mut stream: CompletionStream,
    token_cap: u64,
    preview: &mut Preview<'_>,
) -> Result<(ModelTurn, CompletionResponse), ProviderError> {
    preview.restart();
    // rig's parsed arguments would hide a repeated key and round a large integer.
    let mut open_arguments: HashMap<usize, String> = HashMap::new();
    let mut arguments = HashMap::new();
    while let Some(item) = stream.next().await {
        match item? {
            Item::Event(StreamEvent::Text { text, .. }) => preview.push(&text),
            Item::Event(StreamEvent::Arguments { part, json }) => {
                open_arguments.entry(part.index()).or_default().push_str(&json);
            }
            Item::Event(StreamEvent::End { part, content: AssistantContent::ToolCall(call) }) => {
                let ToolFunction { arguments: parsed, invalid_arguments, .. } = call.function;
                let streamed = open_arguments.remove(&part.index()).filter(|it| !it.is_empty());
                let whole = || (!parsed.is_empty()).then(|| Value::Object(parsed).to_string());
                arguments.insert(call.id, invalid_arguments.or(streamed).or_else(whole));
            }
            _ => {}
        }
    }
    let response = stream.finish().await?;

    let calls = response.tool_calls().map(|call| {
        ProposedCall::new(
            call.id.provider().map_or("", |id| id.as_str()),
            call.function.name.as_str(),
            arguments.remove(&call.id).flatten().unwrap_or_default(),
        )
    });
    let mut turn = ModelTurn::new("", response.text(), calls.collect());
    turn.usage.input = response.usage.input_tokens.unwrap_or(0);
    turn.usage.output = response.usage.output_tokens.unwrap_or(0);
    turn.finish = finish(response.finish_reason(), turn.usage.output, token_cap);
    Ok((turn, response))
}

pub(crate) fn finish(reason: Option<FinishReason>, tokens: u64, token_cap: u64) -> Finish {
    match reason {
        Some(FinishReason::Length) => Finish::CutOff,
        // vLLM reports a normal end, and may even close the arguments, for a call that it cut.
        Some(FinishReason::Stop | FinishReason::ToolCalls) | None if tokens >= token_cap => {
            Finish::CutOff
        }
        Some(FinishReason::Stop | FinishReason::ToolCalls) => Finish::Complete,
        Some(FinishReason::ContentFilter) => Finish::Stopped("content_filter".into()),
        Some(FinishReason::Other(reason)) => Finish::Stopped(reason),
        _ => Finish::Stopped("no finish reason".into()),
    }
}

/// A warning if the server counted far fewer tokens than it was sent, as Ollama does when it cuts.
pub(crate) fn shortened_prompt(request: &ModelRequest, counted: u64) -> Option<Warning> {
    let sent = estimated_tokens(request);
    (counted > 0 && sent > SMALLEST_WINDOW && counted < sent / 2).then(|| {
        let message = request.language.pick(
            format!("약 {sent}토큰을 보냈는데 모델 서버는 {counted}토큰만 읽었어요. 대화가 잘렸을 수 있으니 서버의 컨텍스트 길이를 늘려 주세요."),
            format!("The model server read {counted} of about {sent} tokens, so it may have cut the conversation. Raise its context length."),
        );
        Warning::new("context_trimmed", message)
    })
}

pub(crate) fn estimated_tokens(request: &ModelRequest) -> u64 {
    let tools = request.tools.iter();
    let tools = tools.map(|tool| tool.description.len() + tool.parameters.to_string().len());
    let messages = request.messages.iter().map(|message| match message {
        Message::User { text, context, .. } => text.len() + context.len(),
        Message::Assistant(turn) => {
            turn.text.len() + turn.calls.iter().map(|it| it.arguments.len()).sum::<usize>()
        }
        Message::Result { content, .. } | Message::Notice(content) => content.len(),
        _ => 0,
    });
    ((request.instruction.len() + tools.chain(messages).sum::<usize>()) / BYTES_PER_TOKEN) as u64
}
