//! What stands between a trial and its models: it times them, records them, or speaks in their place.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use biseo::Language;
use biseo::model::{
    Embedder, Message, Model, ModelError, ModelRequest, ModelTurn, OnText, ProposedCall,
    async_trait,
};

use serde_json::Value;

use crate::recording::{Exchange, Prompt};

pub(crate) const REFERENCE: &str = "reference";

/// Where a trial's replies come from.
#[derive(Default)]
pub(crate) enum Source {
    #[default]
    Live,
    /// The rest of a recording, and its prompts.
    Replay(std::vec::IntoIter<Exchange>, Arc<BTreeMap<String, Prompt>>),
    /// The calls that the case gives for the present message, if it does.
    Reference(Option<Vec<ProposedCall>>),
}

/// What all the models of one trial share.
#[derive(Default)]
pub(crate) struct Tape {
    pub source: Source,
    pub keeps: bool,
    pub kept: Vec<(Exchange, Prompt)>,
    /// What decisions have found, by their requests' digests. A replay starts with the recorded ones.
    pub predictions: BTreeMap<String, Value>,
    /// One-off work, which is no part of a turn's time.
    pub preparing: Duration,
    /// Why a reply could not be played.
    pub fault: Option<String>,
}

pub(crate) struct Tap {
    pub name: String,
    pub history_tokens: Option<usize>,
    /// None where the tape speaks.
    pub model: Option<Arc<dyn Model>>,
    pub tape: Arc<Mutex<Tape>>,
}

impl Tape {
    pub fn replayed_prediction(&mut self, digest: &str) -> Option<Result<Value, String>> {
        let Source::Replay(..) = self.source else { return None };
        let changed = "a decision's question or state has changed since it was recorded";
        Some(
            self.predictions
                .get(digest)
                .cloned()
                .ok_or_else(|| self.fault.get_or_insert(changed.into()).clone()),
        )
    }

    fn play(&mut self, request: &ModelRequest) -> Result<ModelTurn, ModelError> {
        let played = match &mut self.source {
            Source::Replay(rest, prompts) => match rest.next() {
                Some(exchange) => exchange.replayed(request, prompts),
                None => Err("the recording has no reply for this; record it again".into()),
            },
            Source::Reference(Some(calls)) => {
                let is_asked = matches!(request.messages.last(), Some(Message::User { .. }));
                let calls = if is_asked { calls.clone() } else { Vec::new() };
                // It stands for any prose, which may be a question.
                let mut turn =
                    ModelTurn::new(REFERENCE, if calls.is_empty() { "…?" } else { "" }, calls);
                turn.wordless = !turn.calls.is_empty();
                Ok(Ok(turn))
            }
            _ => Err("a model has to read this message, and it has no `reference`".into()),
        };
        played.unwrap_or_else(|fault| {
            Err(ModelError::Failed(self.fault.get_or_insert(fault).clone()))
        })
    }
}

#[async_trait]
impl Model for Tap {
    fn name(&self) -> &str {
        &self.name
    }

    fn history_tokens(&self) -> Option<usize> {
        self.history_tokens
    }

    async fn prepare(&self, request: &ModelRequest) -> Result<(), ModelError> {
        let (Some(model), started) = (&self.model, Instant::now()) else { return Ok(()) };
        let outcome = model.prepare(request).await;
        locked(&self.tape).preparing += started.elapsed();
        outcome
    }

    async fn respond(
        &self,
        request: &ModelRequest,
        on_text: OnText<'_>,
    ) -> Result<ModelTurn, ModelError> {
        let Some(model) = &self.model else { return locked(&self.tape).play(request) };
        let reply = model.respond(request, on_text).await;
        let mut tape = locked(&self.tape);
        if tape.keeps && reply != Err(ModelError::NotReady) {
            tape.kept.push(Exchange::of(request, &reply));
        }
        reply
    }
}

/// Embeds each text once, since every trial stores the same documents anew.
pub(crate) struct Remembering {
    embedder: Arc<dyn Embedder>,
    known: Mutex<HashMap<String, Vec<f32>>>,
}

impl Remembering {
    pub fn new(embedder: Arc<dyn Embedder>) -> Self {
        Self { embedder, known: Mutex::default() }
    }
}

#[async_trait]
impl Embedder for Remembering {
    fn model(&self) -> &str {
        self.embedder.model()
    }

    async fn embed(
        &self,
        texts: &[String],
        language: Language,
    ) -> Result<Vec<Vec<f32>>, ModelError> {
        let new = Vec::from_iter(
            texts.iter().filter(|it| !locked(&self.known).contains_key(*it)).cloned(),
        );
        let vectors = self.embedder.embed(&new, language).await?;
        let mut known = locked(&self.known);
        known.extend(new.into_iter().zip(vectors));
        Ok(texts.iter().filter_map(|text| known.get(text).cloned()).collect())
    }
}

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
