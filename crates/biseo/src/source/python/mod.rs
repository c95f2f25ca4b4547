//! Tools that are Python functions. They run in real CPython, in a pool of worker processes.
//!
//! A worker runs the package in `python/biseo`, and speaks one JSON value a line. A call is one
//! message each way, plus one exchange for each thing that the tool asks of its context.

mod call;
mod environment;
mod keeping;
mod launch;
mod pool;
mod records;
mod requests;
mod worker;

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use self::call::Function;
use self::launch::Launch;
use self::pool::Pool;
use self::requests::Cx;
use super::Toolbox;
use crate::{Effect, Error, Tool};

/// The functions of a Python file. Its workers end when it and all its tools have been dropped.
pub struct Python {
    pool: Arc<Pool>,
    loaded: Loaded,
}

/// What a worker found in the file.
#[derive(Deserialize)]
struct Loaded {
    /// Each function as a tool, or why it cannot be one.
    offers: Vec<(String, Result<Offer, String>)>,
    adk_agent: Option<AdkAgent>,
    sources: serde_json::Value,
}

#[derive(Deserialize)]
struct Offer {
    description: String,
    parameters: Value,
    notice: Option<String>,
}

/// An agent as Google ADK defines it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct AdkAgent {
    /// Its name.
    pub name: String,
    /// What it is for.
    pub description: String,
    /// Its instruction, after any global or static one.
    pub instruction: String,
    /// The model as ADK names it: `gemini-2.5-flash`, or LiteLLM's `openai/gpt-4o`.
    pub model: Option<String>,
    /// Its functions, as names for [`Toolbox::tool`].
    pub tools: Vec<String>,
    /// The agents that it may hand a request to.
    pub sub_agents: Vec<AdkAgent>,
    /// The JSON Schema of its answers.
    pub output_schema: Option<Value>,
    /// The state key for its answers.
    pub output_key: Option<String>,
    /// A sentence for each thing of this agent that we do not support. Sub-agents list their own.
    pub unsupported: Vec<String>,
}

impl Python {
    /// Imports `file`, which is relative to `folder`, with the folder's `.venv` if it has one.
    /// The folder is on `sys.path`, and is the working directory.
    pub async fn load(folder: &Path, file: &str) -> Result<Self, Error> {
        let launch = Launch::new(folder, file).map_err(Error::Definition)?;
        // The first schema to be compiled takes milliseconds, and Python's start hides them.
        tokio::spawn(async { biseo_core::schema::Schema::new(serde_json::json!({})) });
        let (pool, loaded) = Pool::start(launch).await.map_err(Error::Definition)?;
        Ok(Self { pool, loaded })
    }

    /// The module's `root_agent`, if it is a Google ADK agent.
    pub(crate) fn adk_agent(&self) -> Option<&AdkAgent> {
        self.loaded.adk_agent.as_ref()
    }

    fn offer(&self, name: &str) -> Result<&Offer, String> {
        let Some((_, offer)) = self.loaded.offers.iter().find(|(own, _)| own == name) else {
            let (file, names) = (self.pool.launch.shown_file(), self.names().join(", "));
            let known = if names.is_empty() { "none" } else { &names };
            return Err(format!("{file} has no function `{name}`; it has: {known}"));
        };
        offer.as_ref().map_err(Clone::clone)
    }
}

impl Toolbox for Python {
    fn names(&self) -> Vec<String> {
        self.loaded.offers.iter().map(|(name, _)| name.clone()).collect()
    }

    fn notice(&self, name: &str) -> Option<String> {
        self.offer(name).ok()?.notice.clone()
    }

    fn tool(&self, name: &str, effect: Effect) -> Result<Tool, Error> {
        let Offer { description, parameters, .. } = self.offer(name).map_err(Error::Definition)?;
        let function = Function { pool: self.pool.clone(), name: name.into() };
        let run = move |cx, args| function.clone().call(cx, args);
        let parameters = parameters.clone();
        Ok(match effect {
            Effect::Read => Tool::from_schema(name, description, parameters, move |cx, args| {
                run(Cx::Read(cx), args)
            }),
            Effect::Write => Tool::from_schema(name, description, parameters, move |cx, args| {
                run(Cx::Write(cx), args)
            }),
            Effect::Action => Tool::from_schema(name, description, parameters, move |cx, args| {
                run(Cx::Action(cx), args)
            }),
        })
    }
}

/// Tells the author, in the log if there is one. A tool's text cannot act on their terminal.
fn tell_author(text: &str) {
    use std::io::Write;

    let mut safe = String::with_capacity(text.len());
    for c in text.trim_end().chars() {
        match c.is_control() && !matches!(c, '\n' | '\t') {
            true => safe.extend(c.escape_default()),
            false => safe.push(c),
        }
    }
    if tracing::enabled!(tracing::Level::ERROR) {
        tracing::error!("{safe}");
    } else {
        drop(writeln!(std::io::stderr(), "{safe}"));
    }
}
