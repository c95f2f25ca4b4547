//! `openai-chat/NAME`: any server that speaks OpenAI's Chat Completions.

mod body;
mod chunks;
mod native;
mod transport;

use std::fmt;
use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use biseo_core::model::{Finish, Model, ModelError, ModelRequest, ModelTurn, OnText};
use rig_core::ProviderError;
use rig_core::providers::openai::wire::{Auth, OpenAIConfig};
use rig_core::wire::Secret;

use self::body::{Options, Refusals};
use self::transport::ChatTransport;
use crate::adapter::endpoint::{Endpoint, Provider, SetupError};
use crate::adapter::failure::Failure;
use crate::adapter::reply::{self, Preview};
use crate::adapter::{request, retry};

const PROVIDER: Provider = Provider {
    default_url: "https://api.openai.com/v1",
    url_variable: "OPENAI_BASE_URL",
    key_variable: "OPENAI_API_KEY",
};

/// Not a usual window size, so an error that quotes this number is about the cap.
const DEFAULT_MAX_TOKENS: u64 = 8000;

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
    model: String,
    spec: String,
    base_url: Option<String>,
    api_key: Secret,
    max_tokens: u64,
    endpoint: OnceLock<Result<Arc<Endpoint>, SetupError>>,
    refusals: Refusals,
}

impl OpenAiChat {
    /// The model that the server knows as `name`, at OpenAI unless a base URL is set.
    pub fn new(name: impl Into<String>) -> Self {
        let model = name.into();
        Self {
            spec: format!("openai-chat/{model}"),
            model,
            base_url: None,
            api_key: Secret::from(""),
            max_tokens: DEFAULT_MAX_TOKENS,
            endpoint: OnceLock::new(),
            refusals: Refusals::default(),
        }
    }

    /// Like [`new`](Self::new), with `OPENAI_BASE_URL` and `OPENAI_API_KEY` where they are set.
    pub fn from_env(name: impl Into<String>) -> Self {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        let model = Self::new(name).api_key(variable(PROVIDER.key_variable).to_string_lossy());
        match variable(PROVIDER.url_variable).to_string_lossy().trim() {
            "" => model,
            url => model.base_url(url),
        }
    }

    /// The server's address up to `/chat/completions`. With one, the key is optional.
    #[must_use]
    pub fn base_url(mut self, url: impl Into<String>) -> Self {
        self.base_url = Some(url.into());
        self.endpoint = OnceLock::new();
        self.refusals = Refusals::default();
        self
    }

    /// The key, sent as a bearer token.
    #[must_use]
    pub fn api_key(mut self, key: impl Into<String>) -> Self {
        self.api_key = Secret::from(key.into().trim());
        self.endpoint = OnceLock::new();
        self
    }

    /// The most tokens that one reply may take, reasoning included. The default is 8,000.
    #[must_use]
    pub fn max_tokens(mut self, tokens: u64) -> Self {
        self.max_tokens = tokens.max(1);
        self
    }

    /// Sends the request once.
    async fn attempt(
        &self,
        endpoint: &Arc<Endpoint>,
        request: &ModelRequest,
        options: Options,
        preview: &mut Preview<'_>,
    ) -> Result<ModelTurn, ProviderError> {
        let mut config =
            OpenAIConfig::new(endpoint.key.clone()).with_base_url(endpoint.url.as_str());
        config.auth = Auth::OptionalBearer;
        let wire = config.chat(&self.model);
        let converted = request::to_rig(request, |turn, message| {
            if turn.model == self.spec {
                native::restore(turn, message, &wire, endpoint.host());
            }
        })?;
        let transport = ChatTransport::new(endpoint, request, options);
        let stream = rig_core::Model::new(wire, transport.clone())
            .stream(converted.max_tokens(options.token_cap))?;
        let (mut turn, response) = reply::read(stream, options.token_cap, preview).await?;

        turn.model.clone_from(&self.spec);
        turn.native = native::keep(&response, endpoint.host());
        turn.warnings.extend(reply::shortened_prompt(request, turn.usage.input));
        turn.finish = match (turn.finish, transport.objection(turn.calls.len())) {
            (Finish::Stopped(reason), _) => Finish::Stopped(endpoint.quote(&reason)),
            (Finish::Complete, Some(reason)) => Finish::Stopped(reason.into()),
            (finish, _) => finish,
        };
        Ok(turn)
    }
}

#[async_trait]
impl Model for OpenAiChat {
    fn name(&self) -> &str {
        &self.spec
    }

    async fn respond(
        &self,
        request: &ModelRequest,
        on_text: OnText<'_>,
    ) -> Result<ModelTurn, ModelError> {
        let connect = || Endpoint::new(&PROVIDER, self.base_url.as_deref(), &self.api_key);
        let endpoint = (self.endpoint.get_or_init(|| connect().map(Arc::new)).as_ref())
            .map_err(|error| error.explain(&PROVIDER, request.language))?;
        let mut options = self.refusals.options(self.max_tokens, endpoint.is_official);
        let mut preview = Preview::new(on_text);
        let mut retries = 0;
        loop {
            let failure = match self.attempt(endpoint, request, options, &mut preview).await {
                Ok(turn) => {
                    self.refusals.remember(options);
                    return Ok(turn);
                }
                Err(error) => Failure::from(error),
            };
            if let Some(changed) = options.after(&failure) {
                options = changed;
            } else if let Some(wait) = retry::wait(&failure, retries, jiff::Timestamp::now()) {
                retries += 1;
                tokio::time::sleep(wait).await;
            } else {
                return Err(failure.explain(&PROVIDER, endpoint, request.language));
            }
        }
    }
}

/// Leaves out the base URL as well as the key, since a URL may hold one.
impl fmt::Debug for OpenAiChat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpenAiChat")
            .field("model", &self.model)
            .field("max_tokens", &self.max_tokens)
            .finish_non_exhaustive()
    }
}
