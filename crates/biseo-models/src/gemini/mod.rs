//! `gemini/NAME`: the Gemini API's `streamGenerateContent`.

mod contents;

use biseo_core::model::{Finish, ModelTurn};
use http::Uri;
use reqwest::Url;
use rig_core::ProviderError;
use rig_core::providers::gemini::GeminiConfig;
use rig_core::providers::gemini::completion::GenerateContent;

use self::contents::Contents;
use crate::adapter::client::{Attempt, Client, Protocol, remote_model};
use crate::adapter::endpoint::Provider;
use crate::adapter::native::{Binding, Replay};
use crate::adapter::relay::Relay;
use crate::adapter::reply::Preview;
use crate::adapter::schema;

const PROVIDER: Provider = Provider {
    prefix: "gemini",
    default_url: "https://generativelanguage.googleapis.com",
    url_variable: "GOOGLE_GEMINI_BASE_URL",
    key_variable: "GEMINI_API_KEY",
    ..Provider::HOSTED
};

/// The schema keywords that Gemini documents, beyond the basic ones.
const KEYWORDS: [&str; 7] =
    ["additionalProperties", "format", "maxItems", "maximum", "minItems", "minimum", "prefixItems"];

/// rig leaves out ids and stand-in signatures for a name that it does not know, so it is given
/// one that it reads as the newest model. The true name is only in the address.
const NEWEST: &str = "gemini-latest";

/// A model behind the Gemini API.
///
/// Nothing is checked or opened until the first request, which needs a Tokio runtime.
pub struct Gemini {
    client: Client,
}

impl Gemini {
    /// The model that Google knows as `name`. A reply may take 16,000 tokens.
    pub fn new(name: impl Into<String>) -> Self {
        Self { client: Client::new(&PROVIDER, name.into()) }
    }

    /// Like [`new`](Self::new), with `GOOGLE_GEMINI_BASE_URL` and `GOOGLE_API_KEY` (or else
    /// `GEMINI_API_KEY`) where they are set.
    pub fn from_env(name: impl Into<String>) -> Self {
        let key_variables = ["GOOGLE_API_KEY", PROVIDER.key_variable];
        Self { client: Client::from_env(&PROVIDER, name.into(), &key_variables) }
    }
}

remote_model!(Gemini);

impl Protocol for Gemini {
    async fn attempt(
        &self,
        attempt: &Attempt<'_>,
        preview: &mut Preview<'_>,
    ) -> Result<ModelTurn, ProviderError> {
        let Attempt { endpoint, options, .. } = attempt;
        let model = self.client.model.trim_start_matches("models/");
        let wire = GenerateContent::new(GeminiConfig::new(""), NEWEST);
        let (mut converted, replay) = Replay::convert(attempt, &wire, Binding::Free)?;
        for tool in &mut converted.tools {
            tool.parameters = schema::subset(&tool.parameters, &KEYWORDS);
        }
        let address = address(&endpoint.url, model)?;
        let relay =
            Relay::new(attempt, Contents::new(address, endpoint.key.clone(), model, &converted));
        let (mut turn, _) = relay.exchange(wire, converted, options.token_cap, preview).await?;

        if matches!(&turn.finish, Finish::Stopped(reason) if reason == "CONTINUATION") {
            turn.finish = Finish::CutOff;
        }
        turn.native = replay.keep(relay.corrections().take_blocks());
        Ok(turn)
    }
}

/// The base URL may name the API's version, or leave it out as Google's SDKs do.
fn address(base: &Url, model: &str) -> Result<Uri, ProviderError> {
    let last = base.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let version = (!["v1", "v1alpha", "v1beta"].contains(&last)).then_some("v1beta");
    let tuned = model.strip_prefix("tunedModels/").map(|name| ("tunedModels", name));
    let (collection, model) = tuned.unwrap_or(("models", model));
    let mut url = base.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        let method = format!("{model}:streamGenerateContent");
        path.pop_if_empty().extend(version).push(collection).push(&method);
    }
    url.set_query(Some("alt=sse"));
    url.as_str().parse().map_err(ProviderError::request)
}
