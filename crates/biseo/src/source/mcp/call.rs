//! One call of a server's tool, and its result as a reply.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, RequestMetaObject,
    ResourceContents,
};
use serde_json::{Value, json};

use super::failure::{Reach, describe, reach};
use super::link::Link;
use crate::source::outside::Secrets;
use crate::{Language, Reply, Result, ToolError};

/// Where in `_meta` a server finds the key of an action.
const IDEMPOTENCY_KEY: &str = "idempotencyKey";
/// A server may answer with its state alone, to be asked again with it.
const MAX_ROUNDS: usize = 10;
const ROUND_PAUSE: Duration = Duration::from_millis(100);

/// Raises its flag if it is dropped while a call still waits, as at a time-out.
struct Waiting<'a>(Option<&'a AtomicBool>);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.iter().for_each(|flag| flag.store(true, Ordering::Relaxed));
    }
}

pub(super) async fn call(
    link: &Link,
    (tool, args): (&str, Value),
    key: Option<&str>,
    language: Language,
) -> Result<Reply> {
    let mut request = CallToolRequestParams::new(tool.to_owned());
    request.arguments = serde_json::from_value(args)?;
    request.meta = key.map(|key| {
        let mut meta = RequestMetaObject::new();
        meta.0.0.insert(IDEMPOTENCY_KEY.into(), key.into());
        meta
    });
    for _ in 0..MAX_ROUNDS {
        let pause = match send(link, &request).await? {
            CallToolResponse::Complete(result) => return reply(result, &link.secrets, language),
            CallToolResponse::InputRequired(pause) => pause,
            _ => {
                let reason = "the MCP server has made a task, which Biseo cannot follow";
                return Err(ToolError::failed(reason));
            }
        };
        if pause.request_state.is_none() || pause.input_requests.is_some_and(|it| !it.is_empty()) {
            let reason = "the MCP server wants to ask for more input, which Biseo does not pass on";
            return Err(turned_down(&request, reason.into()));
        }
        request.request_state = pause.request_state;
        tokio::time::sleep(ROUND_PAUSE).await;
    }
    Err(ToolError::failed(format!("the MCP server has not finished in {MAX_ROUNDS} rounds")))
}

/// After the first round, the tool may have done part of its work.
fn turned_down(request: &CallToolRequestParams, reason: String) -> ToolError {
    match request.request_state {
        None => ToolError::not_done(reason),
        Some(_) => ToolError::failed(reason),
    }
}

async fn send(link: &Link, request: &CallToolRequestParams) -> Result<CallToolResponse> {
    let mut may_reconnect = true;
    loop {
        let connection = link.connection().await.map_err(|fault| {
            // The rest is the server's own output, which is not for the model.
            let cause = fault.split("; it wrote:").next().unwrap_or_default();
            tracing::warn!(fault, "an MCP server cannot be reached");
            turned_down(request, format!("the MCP server cannot be reached: {cause}"))
        })?;
        let mut waiting = Waiting(Some(&connection.in_doubt));
        let error = match connection.peer.call_tool_once(request.clone()).await {
            Ok(response) => {
                waiting.0 = None;
                return Ok(response);
            }
            Err(error) => error,
        };
        let reach = reach(&error);
        if reach == Reach::Stale || matches!(error, rmcp::ServiceError::TransportClosed) {
            link.forget(&connection).await;
        }
        let reason = link.secrets.redact(&describe(&error));
        match reach {
            // No tool has seen the request, so this repeats nothing.
            Reach::Stale if may_reconnect => may_reconnect = false,
            Reach::Stale | Reach::Refused => return Err(turned_down(request, reason)),
            Reach::Unknown => return Err(ToolError::failed(reason)),
        }
    }
}

fn reply(result: CallToolResult, secrets: &Secrets, language: Language) -> Result<Reply> {
    let parts: Vec<_> = result.content.iter().map(text_of).collect();
    let lines: Vec<_> = parts.iter().map(|it| it.unwrap_or("[not text, so left out]")).collect();
    let text = secrets.redact(&lines.join("\n"));
    let data = result.structured_content.map(|data| secrets.redact_json(unwrapped(data)));
    if result.is_error == Some(true) {
        let reason = Some(text).filter(|it| !it.is_empty()).or(data.map(|it| it.to_string()));
        // Servers say this of any exception, also of one that comes after the effect.
        return Err(ToolError::failed(reason.unwrap_or("the tool reports an error".into())));
    }
    let data = data.or((!text.is_empty()).then(|| text.into())).unwrap_or(json!({}));
    let reply = Reply::default().data(data);
    if parts.iter().all(Option::is_some) {
        return Ok(reply);
    }
    let message = language.pick(
        "도구 결과에서 이미지처럼 글이 아닌 부분은 뺐어요.",
        "The parts of a tool's result that are not text, such as images, were left out.",
    );
    Ok(reply.warning("result_trimmed", message))
}

fn text_of(block: &ContentBlock) -> Option<&str> {
    match block {
        ContentBlock::Text(content) => Some(&content.text),
        ContentBlock::ResourceLink(link) => Some(&link.uri),
        ContentBlock::Resource(embedded) => match &embedded.resource {
            ResourceContents::TextResourceContents { text, .. } => Some(text),
            _ => None,
        },
        _ => None,
    }
}

/// Servers wrap a result that is no object in `{"result": …}`.
fn unwrapped(mut data: Value) -> Value {
    let is_alone = data.as_object().is_some_and(|fields| fields.len() == 1);
    match data.get_mut("result") {
        Some(result) if is_alone && !result.is_null() => result.take(),
        _ => data,
    }
}
