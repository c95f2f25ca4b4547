//! `openai-chat/NAME`: any server that speaks OpenAI's Chat Completions.
//!
//! It does without rig: compatible servers differ too much for its reader, and its writer copies
//! the whole conversation several times for each request.

mod body;
mod calls;
mod native;
mod reply;

use std::pin::pin;
use std::time::Duration;

use biseo_core::model::ModelTurn;
use futures::{StreamExt, TryStreamExt};
use rig_core::ProviderError;

use self::reply::Reply;
use crate::adapter::client::{Attempt, Client, Protocol, remote_model};
use crate::adapter::endpoint::Provider;
use crate::adapter::http::{self, Framing};
use crate::adapter::reply::Preview;

const PROVIDER: Provider = Provider {
    prefix: "openai-chat",
    default_url: "https://api.openai.com/v1",
    url_variable: "OPENAI_BASE_URL",
    key_variable: "OPENAI_API_KEY",
    max_tokens: 8000,
    ..Provider::HOSTED
};

/// A connection is used again only once its body has ended, which follows the last frame at once.
const END_OF_BODY: Duration = Duration::from_millis(20);

/// A model behind OpenAI's Chat Completions API or a compatible server, such as Ollama or vLLM.
///
/// Nothing is checked or opened until the first request, which needs a Tokio runtime.
///
/// ```
/// use biseo_core::model::Model;
/// use biseo_models::OpenAiChat;
///
/// let model = OpenAiChat::new("qwen3").base_url("http://localhost:11434/v1");
/// assert_eq!(model.name(), "openai-chat/qwen3");
/// ```
pub struct OpenAiChat {
    client: Client,
}

impl OpenAiChat {
    /// The model that the server knows as `name`, at OpenAI unless a base URL is set. A reply may
    /// take 8,000 tokens.
    pub fn new(name: impl Into<String>) -> Self {
        Self { client: Client::new(&PROVIDER, name.into()) }
    }

    /// Like [`new`](Self::new), with `OPENAI_BASE_URL` and `OPENAI_API_KEY` where they are set.
    pub fn from_env(name: impl Into<String>) -> Self {
        Self { client: Client::from_env(&PROVIDER, name.into(), &[PROVIDER.key_variable]) }
    }
}

remote_model!(OpenAiChat);

impl Protocol for OpenAiChat {
    async fn attempt(
        &self,
        attempt: &Attempt<'_>,
        preview: &mut Preview<'_>,
    ) -> Result<ModelTurn, ProviderError> {
        let Attempt { endpoint, options, .. } = attempt;
        let url = format!("{}/chat/completions", endpoint.url.as_str().trim_end_matches('/'));
        let request = ::http::Request::post(url).header("content-type", "application/json");
        let request = request.body(body::of(attempt)?).map_err(ProviderError::request)?;
        let (mut head, body) = request.into_parts();
        http::sign(&mut head, "authorization", "Bearer ", &endpoint.key)?;
        let request = ::http::Request::from_parts(head, body);

        let mut frames = pin!(http::post(endpoint, request, Framing::Events).await?);
        let mut reply = Reply::default();
        preview.restart();
        while let Some(frame) = frames.try_next().await? {
            if frame == "[DONE]" {
                drop(tokio::time::timeout(END_OF_BODY, frames.next()).await);
                break;
            }
            reply.read(&frame, preview)?;
        }
        reply.into_turn(options.token_cap, endpoint.host())
    }
}
