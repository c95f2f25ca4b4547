//! Tools from the operations of an OpenAPI document.

mod document;
mod operation;
mod path;
mod request;
mod response;
mod schema;
mod settings;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use biseo_core::schema::Schema;
use biseo_core::text::plain;
use reqwest::header::HeaderMap;
use reqwest::{Client, Url};
use serde_json::Value;

use self::document::{Document, Entry};
use self::operation::Operation;
pub use self::settings::OpenApiService;
use self::settings::Settings;
use super::Toolbox;
use super::outside::{Secrets, http, listed, tool_name};
use crate::tool::Body;
use crate::{Check, Effect, Error, Read, Reply, Result, Tool, ToolError, ToolSpec};

/// The operations of an HTTP service.
pub struct OpenApi {
    /// What errors call the document.
    label: String,
    document: Document,
    entries: Vec<Entry>,
    fixed: Arc<Fixed>,
    /// Making one loads the system's certificates, so tools share them.
    clients: Mutex<Vec<(Url, Effect, Client)>>,
}

/// What the author has set for every request.
struct Fixed {
    base_url: Option<Url>,
    headers: HeaderMap,
    query: Vec<(String, String)>,
    secrets: Secrets,
}

/// An operation that is ready to be called.
struct Endpoint {
    operation: Operation,
    effect: Effect,
    base: Url,
    client: Client,
    fixed: Arc<Fixed>,
}

impl OpenApi {
    /// Reads the document from `folder`, and the secrets from the environment. Nothing is sent.
    pub fn load(service: OpenApiService, folder: &Path) -> Result<Self, Error> {
        let settings = service.0.0;
        let label = settings.document.display().to_string();
        if label.contains("://") {
            let advice = "an OpenAPI document is a file; download it into the agent's folder";
            return Err(Error::Definition(advice.into()));
        }
        let fault = |fault| Error::Definition(format!("{label}: {fault}"));
        let document = Document::read(&folder.join(&settings.document)).map_err(fault)?;
        let fixed = Arc::new(Fixed::new(&settings).map_err(fault)?);
        Ok(Self { entries: document.entries(), label, document, fixed, clients: Mutex::default() })
    }

    fn endpoint(&self, entry: &Entry, effect: Effect) -> Result<Endpoint, String> {
        let operation = Operation::of(&self.document, entry, &self.fixed)?;
        Schema::new(operation.schema.clone()).map_err(|error| error.to_string())?;
        let base = match &self.fixed.base_url {
            Some(base) => base.clone(),
            None => first_server(self.document.levels(entry)?)
                .ok_or("the document names no server by a whole URL; set `base_url`")?,
        };
        let client = self.client(&base, effect)?;
        Ok(Endpoint { operation, effect, base, client, fixed: self.fixed.clone() })
    }

    fn client(&self, base: &Url, effect: Effect) -> Result<Client, String> {
        let mut clients = self.clients.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., client)) = clients.iter().find(|it| (&it.0, it.1) == (base, effect)) {
            return Ok(client.clone());
        }
        let client = http::client(base, effect)?;
        clients.push((base.clone(), effect, client.clone()));
        Ok(client)
    }
}

impl Toolbox for OpenApi {
    fn names(&self) -> Vec<String> {
        self.entries.iter().map(|entry| tool_name(&entry.name)).collect()
    }

    fn tool(&self, name: &str, effect: Effect) -> Result<Tool, Error> {
        let entry = listed(&self.label, &self.entries, |entry| &entry.name, (name, effect))?;
        let endpoint = self.endpoint(entry, effect).map(Arc::new);
        let endpoint = endpoint
            .map_err(|fault| Error::Definition(format!("{name} of {}: {fault}", self.label)))?;
        let Operation { description, schema, .. } = &endpoint.operation;
        let spec = ToolSpec::new(tool_name(&entry.name), description, effect, schema.clone());
        let body: Body = Arc::new(move |cx, args| Box::pin(endpoint.clone().call(cx, args)));
        Ok(Tool::remote(spec, body))
    }
}

impl Fixed {
    fn new(settings: &Settings) -> Result<Self, String> {
        let mut secrets = Secrets::default();
        let base_url = settings.base_url.as_ref().map(|url| http::url(&secrets.expand(url)?));
        let base_url = base_url.transpose().map_err(|fault| format!("base_url: {fault}"))?;
        let headers = http::headers(&settings.headers, &mut secrets)?;
        let query = settings.query.iter().map(|(name, value)| match secrets.expand(value) {
            Ok(value) => Ok((name.clone(), value)),
            Err(fault) => Err(format!("query parameter {name}: {fault}")),
        });
        Ok(Self { base_url, headers, query: query.collect::<Result<_, _>>()?, secrets })
    }
}

impl Endpoint {
    async fn call(self: Arc<Self>, cx: Read, args: Value) -> Result<Reply> {
        let mut request = request::request(&self, &args)
            .map_err(|reason| ToolError::refused_by(Check::Schema, reason))?;
        if self.effect == Effect::Action {
            request = request.header("Idempotency-Key", &cx.scene.seed);
        }
        let sent = request.send().await;
        response::reply(sent, (self.effect, cx.language()), &self.fixed.secrets).await
    }
}

/// The first of the nearest `servers`, with the defaults of its variables.
fn first_server(levels: [&Value; 3]) -> Option<Url> {
    let server = levels.iter().find_map(|level| level["servers"].get(0))?;
    let variables = server["variables"].as_object().into_iter().flatten();
    let url = variables.fold(server["url"].as_str()?.to_owned(), |url, (name, variable)| {
        url.replace(&format!("{{{name}}}"), &plain(&variable["default"]))
    });
    http::url(&url).ok()
}
