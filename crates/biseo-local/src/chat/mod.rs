//! The embedded chat model. `docs/local-model.md` describes it.
//!
//! `weights` and `convert` get the model onto the disk. For each turn the `engine` writes a
//! `prompt` and a `grammar`, and `generate` runs the `decoder` under them.

mod config;
mod convert;
mod decoder;
mod drafts;
mod engine;
mod error;
mod generate;
mod grammar;
mod habits;
mod kv_cache;
mod prefix_store;
mod prompt;
mod scoring;
mod script;
mod shots;
#[cfg(test)]
mod tests;
mod vocabulary;
pub(crate) mod weights;

use std::fmt;
use std::sync::Arc;

use async_trait::async_trait;
use biseo_core::model::{Model, ModelError, ModelRequest, ModelTurn, OnText, Scorer};
use biseo_when::Language;
use tokio::sync::mpsc;

use crate::hub::Hub;
use crate::mechanism::Mechanism;
use crate::queue::Queue;
use engine::Engine;
use error::ChatError;

pub(crate) const PREFERRED_MODEL: &str = "Qwen/Qwen3-1.7B";
/// Used where the hub refuses the preferred model.
pub(crate) const SUBSTITUTE_MODEL: &str = "HuggingFaceTB/SmolLM2-1.7B-Instruct";
/// Two cores read this many in under half a minute.
const HISTORY_TOKENS: usize = 1024;
/// At half a minute each, any more would run out of time while they wait.
const MAX_WAITING: usize = 8;

/// A small Qwen3 or SmolLM2 model that runs in this process, on the CPU, one turn at a time.
///
/// It decodes under the tools' schemas, so a turn is either text or well-formed calls.
#[derive(Clone)]
pub struct ChatModel {
    hub: Hub,
    name: String,
    /// A repository or a folder; `None` for the default.
    source: Option<String>,
    engine: Arc<Queue<Option<Engine>>>,
}

impl ChatModel {
    /// The model in a folder or a repository of the hub. Nothing is read until it is prepared.
    pub fn new(hub: Hub, repo_or_path: impl Into<String>) -> Self {
        let source = repo_or_path.into();
        let engine = Arc::new(Queue::new(MAX_WAITING, hub.gives_way));
        Self { hub, name: format!("local/{source}"), source: Some(source), engine }
    }

    /// Qwen3-1.7B or, where the hub refuses it, SmolLM2-1.7B-Instruct.
    pub(crate) fn default_model(hub: Hub) -> Self {
        Self { source: None, ..Self::new(hub, PREFERRED_MODEL) }
    }

    /// The engine, after whatever download, conversion and loading it still needs.
    fn loaded<'a>(
        &self,
        slot: &'a mut Option<Engine>,
        language: Language,
        listener: &Listener,
    ) -> Result<&'a mut Engine, ChatError> {
        if let Some(engine) = slot {
            return Ok(engine);
        }
        let (model, file) = match &self.source {
            Some(model) => (&**model, weights::obtain(&self.hub, model, listener)?),
            None => weights::obtain_default(&self.hub, language, listener)?,
        };
        Ok(slot.insert(Engine::load(&self.hub, model, &file)?))
    }

    /// Runs `work` on a thread of its own once the engine is free. Dropping the future stops it.
    async fn run<T: Send + 'static>(
        &self,
        language: Language,
        on_text: OnText<'_>,
        work: impl FnOnce(&mut Option<Engine>, &Listener) -> Result<T, ChatError> + Send + 'static,
    ) -> Result<T, ModelError> {
        Mechanism::check_variable()?;
        let (sender, mut pieces) = mpsc::unbounded_channel();
        let work = move |engine: &mut _| work(engine, &Listener(sender));
        let outcome = self.engine.start(language, work).await?;
        while let Some(piece) = pieces.recv().await {
            on_text(&piece);
        }
        outcome.await?.map_err(|error| error.in_language(language))
    }
}

impl fmt::Debug for ChatModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ChatModel").field("name", &self.name).finish_non_exhaustive()
    }
}

#[async_trait]
impl Model for ChatModel {
    fn name(&self) -> &str {
        &self.name
    }

    fn history_tokens(&self) -> Option<usize> {
        Some(HISTORY_TOKENS)
    }

    fn scorer(&self) -> Option<Arc<dyn Scorer>> {
        Some(Arc::new(self.clone()))
    }

    async fn prepare(&self, request: &ModelRequest) -> Result<(), ModelError> {
        let (model, request) = (self.clone(), request.clone());
        self.run(request.language, &|_| {}, move |slot, listener| {
            model.loaded(slot, request.language, listener)?.prepare(&request, listener)
        })
        .await
    }

    async fn respond(
        &self,
        request: &ModelRequest,
        on_text: OnText<'_>,
    ) -> Result<ModelTurn, ModelError> {
        let request = request.clone();
        self.run(request.language, on_text, move |engine, listener| {
            engine.as_mut().ok_or(ChatError::NotReady)?.respond(&request, listener)
        })
        .await
    }
}

/// The caller, as blocking work sees it.
struct Listener(mpsc::UnboundedSender<String>);

impl Listener {
    /// Fails once the caller has gone.
    fn check(&self) -> Result<(), ChatError> {
        if self.0.is_closed() { Err(ChatError::Cancelled) } else { Ok(()) }
    }

    fn hear(&self, text: &str) {
        // If the caller has gone, the next check stops the work.
        let _ = self.0.send(text.to_owned());
    }
}
