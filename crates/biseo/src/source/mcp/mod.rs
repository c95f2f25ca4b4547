//! Tools from an MCP server, over standard input and output or over Streamable HTTP.

mod call;
pub(crate) mod closing;
mod failure;
mod link;
mod process;
mod settings;

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use self::link::Link;
pub use self::settings::McpServer;
use super::Toolbox;
use super::outside::{listed, tool_name};
use crate::tool::Body;
use crate::{Effect, Error, Tool, ToolSpec};

/// The tools of an MCP server. They share one connection, which is made again when it is lost.
pub struct Mcp {
    /// What errors call the server.
    label: String,
    link: Arc<Link>,
    tools: Vec<rmcp::model::Tool>,
}

impl Mcp {
    /// Starts the server in `folder` or reaches it, and reads its list of tools.
    pub async fn connect(server: McpServer, folder: &Path) -> Result<Self, Error> {
        let settings = server.0.0;
        let place = settings.command.as_ref().or(settings.url.as_ref());
        let label = format!("the MCP server {}", place.map_or("", |it| without_credentials(it)));
        let fault = |fault| Error::Definition(format!("{}: {fault}", label.trim_end()));

        let link = Link::new(&settings, folder).map_err(fault)?;
        let tools = link.connection().await.map_err(fault)?.tools.clone();
        Ok(Self { label, link: Arc::new(link), tools })
    }
}

impl Toolbox for Mcp {
    fn names(&self) -> Vec<String> {
        self.tools.iter().map(|tool| tool_name(&tool.name)).collect()
    }

    fn tool(&self, name: &str, effect: Effect) -> Result<Tool, Error> {
        let offer = listed(&self.label, &self.tools, |tool| &tool.name, (name, effect))?;
        let secrets = &self.link.secrets;
        let description = offer.description.as_deref().or(offer.title.as_deref());
        let mut parameters = Value::Object((*offer.input_schema).clone());
        parameters["type"] = "object".into();
        if parameters["properties"].is_null() {
            parameters["properties"] = json!({});
        }
        let spec = ToolSpec::new(
            tool_name(&offer.name),
            secrets.redact(description.unwrap_or(name).trim()),
            effect,
            secrets.redact_json(parameters),
        );
        let (link, name) = (self.link.clone(), offer.name.clone());
        let body: Body = Arc::new(move |cx, args| {
            let (link, name) = (link.clone(), name.clone());
            Box::pin(async move {
                let key = (effect == Effect::Action).then_some(cx.scene.seed.as_str());
                call::call(&link, (&name, args), key, cx.language()).await
            })
        });
        Ok(Tool::remote(spec, body))
    }
}

/// A command or URL as it was written, less the parts of a URL that may hold a secret.
fn without_credentials(place: &str) -> &str {
    let Some((_, rest)) = place.split_once("://") else { return place };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    authority.rsplit('@').next().unwrap_or_default()
}
