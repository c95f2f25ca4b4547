//! A scripted model, for tests of your own agents. Use it with [`Clock::fixed`](crate::Clock::fixed)
//! and [`Store::in_memory`](crate::Store::in_memory).

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use serde_json::Value;

use crate::model::{Model, ModelError, ModelRequest, ModelTurn, OnText, ProposedCall};

const NAME: &str = "scripted";

/// A model that plays back the replies it was given, and keeps what it was asked.
///
/// Clones share one script, so a test can keep one and add to it as its story goes on.
#[derive(Clone, Debug, Default)]
pub struct ScriptedModel(Arc<Mutex<Script>>);

#[derive(Debug, Default)]
struct Script {
    replies: VecDeque<Result<ModelTurn, ModelError>>,
    requests: Vec<ModelRequest>,
}

impl ScriptedModel {
    /// A model with nothing to say yet. When it is asked beyond its script, the turn fails.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a reply in prose.
    pub fn says(&self, text: &str) -> Self {
        self.plays(Ok(ModelTurn::new(NAME, text, Vec::new())))
    }

    /// Adds a reply that calls one tool.
    pub fn calls(&self, tool: &str, args: Value) -> Self {
        self.calls_all([(tool, args)])
    }

    /// Adds a reply that calls several tools at once.
    pub fn calls_all<'a>(&self, calls: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let call = |(tool, args): (&str, Value)| ProposedCall::new("", tool, args.to_string());
        self.plays(Ok(ModelTurn::new(NAME, "", calls.into_iter().map(call).collect())))
    }

    /// Adds the answer to a decision: for each question, its options' probabilities in order, with
    /// a noul's no first. Give the runtime [`Decider::chat`](crate::decide::Decider::chat) of it.
    pub fn decides(&self, questions: &[&[f64]]) -> Self {
        let rated = |shares: &[f64]| {
            Value::from_iter(shares.iter().zip(1..).map(|(it, n)| (format!("o{n}"), it * 100.0)))
        };
        self.calls(
            "rate_options",
            questions.iter().zip(1..).map(|(it, n)| (format!("q{n}"), rated(it))).collect(),
        )
    }

    /// Adds any reply or failure, such as broken arguments or a turn that was cut off.
    pub fn plays(&self, reply: Result<ModelTurn, ModelError>) -> Self {
        self.script().replies.push_back(reply);
        self.clone()
    }

    /// What the model has been asked, oldest first.
    pub fn requests(&self) -> Vec<ModelRequest> {
        self.script().requests.clone()
    }

    fn script(&self) -> MutexGuard<'_, Script> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[async_trait]
impl Model for ScriptedModel {
    fn name(&self) -> &str {
        NAME
    }

    async fn respond(
        &self,
        request: &ModelRequest,
        on_text: OnText<'_>,
    ) -> Result<ModelTurn, ModelError> {
        let reply = {
            let mut script = self.script();
            script.requests.push(request.clone());
            script.replies.pop_front()
        };
        let reply = reply
            .unwrap_or_else(|| Err(ModelError::Failed("the script has no more replies".into())))?;
        on_text(&reply.text);
        Ok(reply)
    }
}
