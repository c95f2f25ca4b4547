//! `ollama/NAME`: Ollama's own `/api/chat`, which unlike its `/v1` can be told not to cut a prompt.

use std::net::Ipv6Addr;

use biseo_core::model::{ModelError, ModelRequest, ModelTurn};
use http::request::Parts;
use reqwest::Url;
use rig_core::ProviderError;
use rig_core::providers::ollama::{Chat, OllamaConfig};
use serde_json::{Map, Value, json};

use crate::adapter::client::{Attempt, Client, Protocol, remote_model, variable};
use crate::adapter::endpoint::Provider;
use crate::adapter::http::Framing;
use crate::adapter::native::{self, Binding, Replay};
use crate::adapter::relay::{Corrections, Relay, parse_frame};
use crate::adapter::reply::{self, Preview};
use crate::adapter::{list, schema};

const PROVIDER: Provider = Provider {
    prefix: "ollama",
    default_url: "http://127.0.0.1:11434",
    url_variable: "OLLAMA_HOST",
    key_variable: "OLLAMA_API_KEY",
    needs_key: false,
    max_tokens: 8000,
    parse_url: parse_host,
    ..Provider::HOSTED
};

const PORT: u16 = 11434;
const CONTEXT_VARIABLE: &str = "OLLAMA_CONTEXT_LENGTH";
const DEFAULT_CONTEXT_LENGTH: u32 = 16_384;

/// A model that an Ollama server runs.
///
/// Nothing is checked or opened until the first request, which needs a Tokio runtime.
pub struct Ollama {
    client: Client,
    /// `None` if the variable does not hold a number.
    context_length: Option<u32>,
}

impl Ollama {
    /// The model that Ollama knows as `name`, on this machine. A reply may take 8,000 tokens.
    pub fn new(name: impl Into<String>) -> Self {
        let client = Client::new(&PROVIDER, name.into());
        Self { client, context_length: Some(DEFAULT_CONTEXT_LENGTH) }
    }

    /// Like [`new`](Self::new), with `OLLAMA_HOST`, `OLLAMA_API_KEY` and `OLLAMA_CONTEXT_LENGTH`
    /// where they are set.
    pub fn from_env(name: impl Into<String>) -> Self {
        let client = Client::from_env(&PROVIDER, name.into(), &[PROVIDER.key_variable]);
        let context_length = match variable(CONTEXT_VARIABLE).map(|text| text.parse()) {
            // To Ollama, too, zero means the default.
            None | Some(Ok(0)) => Some(DEFAULT_CONTEXT_LENGTH),
            Some(tokens) => tokens.ok(),
        };
        Self { client, context_length }
    }

    /// The window that the model is loaded with, in tokens. The default is 16,384.
    ///
    /// The history is kept to half of it.
    #[must_use]
    pub fn context_length(mut self, tokens: u32) -> Self {
        self.context_length = Some(tokens.max(1));
        self
    }
}

remote_model!(Ollama);

impl Protocol for Ollama {
    async fn attempt(
        &self,
        attempt: &Attempt<'_>,
        preview: &mut Preview<'_>,
    ) -> Result<ModelTurn, ProviderError> {
        let Attempt { endpoint, options, .. } = attempt;
        let base = endpoint.url.as_str().trim_end_matches('/');
        let base = ["/v1", "/api"].iter().find_map(|end| base.strip_suffix(end)).unwrap_or(base);
        let config = OllamaConfig::new().with_base_url(base).with_api_key(endpoint.key.clone());
        let wire = Chat::new(config, &self.client.model);
        let (mut converted, replay) = Replay::convert(attempt, &wire, Binding::Free)?;
        // All but its newest versions drop other keywords, `$ref` among them, without a word.
        for tool in &mut converted.tools {
            tool.parameters = schema::subset(&tool.parameters, &[]);
            // It reads no description at the root either.
            let root = tool.parameters.as_object_mut();
            if let Some(Value::String(words)) = root.and_then(|it| it.shift_remove("description")) {
                tool.description = format!("{} {words}", tool.description);
            }
        }
        converted.additional_params =
            Some(json!({"truncate": false, "shift": false, "num_ctx": self.context_length}));
        let relay = Relay::new(attempt, Records { calls: 0 });
        let (mut turn, response) =
            relay.exchange(wire, converted, options.token_cap, preview).await?;

        turn.native = replay.keep(native::blocks(&response));
        Ok(turn)
    }

    fn admit(&self, request: &ModelRequest) -> Result<(), ModelError> {
        let Some(window) = self.context_length else {
            return Err(ModelError::Failed(request.language.pick(
                format!("{CONTEXT_VARIABLE} 값이 숫자가 아니에요. 16384처럼 토큰 수로 설정해 주세요."),
                format!("{CONTEXT_VARIABLE} is not a number. Set it to a count of tokens, such as 16384."),
            )));
        };
        // An older server ignores `truncate`, and would cut this prompt in silence.
        match reply::estimated_tokens(request) > u64::from(window) {
            true => Err(ModelError::ContextOverflow),
            false => Ok(()),
        }
    }

    fn room(&self) -> Option<usize> {
        usize::try_from(self.context_length? / 2).ok()
    }
}

struct Records {
    calls: usize,
}

impl Corrections for Records {
    const FRAMING: Framing = Framing::Lines;

    fn request(&self, _: &mut Parts, _: &mut Map<String, Value>) -> Result<(), ProviderError> {
        Ok(())
    }

    fn frame(&mut self, text: String) -> Result<Option<String>, ProviderError> {
        self.calls += list(&parse_frame(&text)?["message"]["tool_calls"]).len();
        Ok(Some(text))
    }

    fn calls(&self) -> usize {
        self.calls
    }
}

/// Reads an address as Ollama's own clients do: the scheme, the host and the port may be left out.
fn parse_host(text: &str) -> Option<Url> {
    let text = text.trim_matches(['"', '\'']);
    let mut url = if text.contains("://") {
        Url::parse(text).ok()?
    } else if text == "ollama.com" {
        // Plain HTTP would expose the key.
        Url::parse("https://ollama.com").ok()?
    } else if text.parse::<Ipv6Addr>().is_ok() {
        Url::parse(&format!("http://[{text}]:{PORT}")).ok()?
    } else {
        let host = if text.starts_with(':') { "127.0.0.1" } else { "" };
        // A scheme that has no default port keeps a stated `:80`.
        let port = Url::parse(&format!("ollama://{host}{text}")).ok()?.port();
        let mut url = Url::parse(&format!("http://{host}{text}")).ok()?;
        url.set_port(port.or(Some(PORT))).ok()?;
        url
    };
    // The same variable tells the server where to listen.
    if matches!(url.host_str(), Some("0.0.0.0" | "[::]")) {
        url.set_host(Some("127.0.0.1")).ok()?;
    }
    Some(url)
}

#[cfg(test)]
mod tests {
    use super::parse_host;

    #[test]
    fn a_host_is_read_as_ollama_reads_it() {
        for (text, url) in [
            ("gpu.invalid", "http://gpu.invalid:11434/"),
            ("gpu.invalid:80/llm", "http://gpu.invalid/llm"),
            (":5000", "http://127.0.0.1:5000/"),
            ("0.0.0.0", "http://127.0.0.1:11434/"),
            ("[::1]", "http://[::1]:11434/"),
            ("::1", "http://[::1]:11434/"),
            ("::", "http://127.0.0.1:11434/"),
            ("\"0.0.0.0:5000\"", "http://127.0.0.1:5000/"),
            ("https://gpu.invalid", "https://gpu.invalid/"),
            ("ollama.com", "https://ollama.com/"),
        ] {
            assert_eq!(parse_host(text).unwrap().as_str(), url);
        }
        assert_eq!(parse_host("gpu.invalid:port"), None);
    }
}
