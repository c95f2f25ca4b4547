//! The matcher: picks a tool and marks its arguments, having learnt from an agent's examples alone.
//!
//! `docs/examples.md` says how it works. A request is cut up in [`sentence`], described in
//! [`features`], read by a [`fit`] and turned into calls, or not, in [`decide`].

mod amending;
mod call;
mod chain;
mod checks;
mod clauses;
mod context;
mod dates;
mod decide;
mod derived;
mod dots;
mod embedder;
pub(crate) mod encoder;
mod english;
mod facts;
mod features;
mod fit;
mod korean;
mod labels;
mod library;
mod numbers;
mod parts;
mod phrasing;
mod regimen;
mod respelling;
mod scale;
mod sentence;
#[cfg(test)]
mod tests;
mod training;
mod undated;
mod vary;
mod weights;

use std::sync::Arc;

use async_trait::async_trait;
use biseo_core::example::Example;
use biseo_core::memory::Embedder;
use biseo_core::model::{Message, Model, ModelError, ModelRequest, ModelTurn, OnText};
use unicode_normalization::UnicodeNormalization;

use crate::hub::Hub;
use crate::local::FirstStage;
use crate::mechanism::Mechanism;
use crate::queue::Queue;
use call::Caution;
use labels::Labels;
use library::Library;

const NAME: &str = "matcher";
/// A fit's memory grows with this, and its time faster still.
const MAX_LABELS: usize = 200;
const MAX_WAITING: usize = 1024;
pub(crate) const DEFAULT_ENCODER: &str =
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

pub(crate) fn named_encoder() -> String {
    let named = std::env::var("BISEO_MATCHER").ok().filter(|name| !name.is_empty());
    named.unwrap_or_else(|| DEFAULT_ENCODER.into())
}

/// A model that answers with a call or two, or abstains, in milliseconds. It writes no text.
#[derive(Clone)]
pub struct Matcher {
    library: Arc<Library>,
    caution: Caution,
    reading: Arc<Queue<()>>,
    /// Apart, so that an agent that is ready answers while another is being fitted.
    preparing: Arc<Queue<()>>,
}

impl Matcher {
    /// A matcher on the default encoder, or on the one that `BISEO_MATCHER` names. It loads nothing yet.
    pub fn new(hub: Hub) -> Self {
        Self::with_encoder(hub, &named_encoder())
    }

    /// A matcher on a BERT encoder, given as a repository or a folder.
    pub fn with_encoder(hub: Hub, encoder: &str) -> Self {
        let [reading, preparing] =
            [(); 2].map(|()| Arc::new(Queue::new(MAX_WAITING, hub.gives_way)));
        Self {
            library: Arc::new(Library::new(hub, encoder)),
            caution: Caution::USUAL,
            reading,
            preparing,
        }
    }

    /// The same, taking only what it is very sure of.
    pub(crate) fn cautious(self) -> Self {
        Self { caution: Caution::BEFORE_A_BETTER_MODEL, ..self }
    }

    async fn run<T: Send + 'static>(
        &self,
        queue: &Queue<()>,
        request: &ModelRequest,
        work: impl FnOnce(&Library, &ModelRequest) -> Result<T, ModelError> + Send + 'static,
    ) -> Result<T, ModelError> {
        Mechanism::check_variable()?;
        let (library, request) = (self.library.clone(), request.clone());
        queue.start(request.language, move |()| work(&library, &request)).await?.await?
    }
}

impl std::fmt::Debug for Matcher {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Matcher").finish_non_exhaustive()
    }
}

#[async_trait]
impl Model for Matcher {
    fn name(&self) -> &str {
        NAME
    }

    fn embedder(&self) -> Option<Arc<dyn Embedder>> {
        Some(Arc::new(self.clone()))
    }

    async fn prepare(&self, request: &ModelRequest) -> Result<(), ModelError> {
        self.run(&self.preparing, request, prepare).await
    }

    async fn respond(
        &self,
        request: &ModelRequest,
        _: OnText<'_>,
    ) -> Result<ModelTurn, ModelError> {
        let caution = self.caution;
        self.run(&self.reading, request, move |library, request| respond(library, request, caution))
            .await
    }
}

#[async_trait]
impl FirstStage for Matcher {
    async fn shortlist(&self, request: &ModelRequest) -> Option<Vec<String>> {
        let work = |library: &Library, request: &ModelRequest| {
            let asked = request.messages.iter().rfind(|it| matches!(it, Message::User { .. }));
            Ok(asked.and_then(readable).and_then(|text| decide::shortlist(library, &text, request)))
        };
        self.run(&self.reading, request, work).await.ok()?
    }
}

fn prepare(library: &Library, request: &ModelRequest) -> Result<(), ModelError> {
    check_examples(request)?;
    if !has_examples(request) {
        return Ok(());
    }
    if Labels::new(&request.examples).count() > MAX_LABELS {
        return Err(ModelError::Failed(format!(
            "the matcher learns at most {MAX_LABELS} tools, arguments and fixed values together; split the agent"
        )));
    }
    library.prepare(&request.examples, request.language)
}

fn respond(
    library: &Library,
    request: &ModelRequest,
    caution: Caution,
) -> Result<ModelTurn, ModelError> {
    let abstained = |reason: &str| ModelError::Abstained(reason.into());
    let text = request.messages.last().and_then(readable).ok_or_else(|| {
        abstained("the matcher reads only a user's message, as short as an example")
    })?;
    if !has_examples(request) {
        return Err(abstained("no tool on offer has examples"));
    }
    let mut turn = ModelTurn::new(NAME, "", decide::calls(library, &text, request, caution)?);
    turn.wordless = true;
    Ok(turn)
}

/// A message's text, if it is the user's and is like an example in length.
fn readable(message: &Message) -> Option<String> {
    let Message::User { text, .. } = message else {
        return None;
    };
    let composed: String = text.trim().nfc().take(Example::MAX_CHARS + 1).collect();
    let is_short = composed.chars().count() <= Example::MAX_CHARS;
    (is_short && composed.contains(char::is_alphanumeric)).then_some(composed)
}

fn has_examples(request: &ModelRequest) -> bool {
    let usable = request
        .tools
        .iter()
        .filter(|it| request.answer_tool.as_ref().is_none_or(|answer| *answer == it.name));
    usable
        .into_iter()
        .any(|tool| request.examples.iter().any(|it| it.tool.as_ref() == Some(&tool.name)))
}

/// Checks examples against the schemas on offer.
fn check_examples(request: &ModelRequest) -> Result<(), ModelError> {
    for tool in &request.tools {
        for example in request.examples.iter().filter(|it| it.tool.as_ref() == Some(&tool.name)) {
            example
                .arguments(&tool.parameters)
                .map_err(|error| ModelError::Failed(error.to_string()))?;
        }
    }
    Ok(())
}
