//! What the runtime asks of a model, in a form that is the same for every provider.

use std::sync::Arc;

use async_trait::async_trait;
use biseo_when::Language;
use jiff::ZonedDateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::example::Example;
use crate::memory::Embedder;

/// Something that reads a conversation and answers with text or proposed calls.
#[async_trait]
pub trait Model: Send + Sync {
    /// The spec that names this model, such as `openai-chat/qwen3`.
    fn name(&self) -> &str;

    /// How many tokens of history this model should be sent, if it needs fewer than most.
    fn history_tokens(&self) -> Option<usize> {
        None
    }

    /// An embedder that shares this model's weights, for searching memory.
    fn embedder(&self) -> Option<Arc<dyn Embedder>> {
        None
    }

    /// The means to read this model's own probabilities, for decisions.
    #[doc(hidden)]
    fn scorer(&self) -> Option<Arc<dyn Scorer>> {
        None
    }

    /// Slow work that is done once, such as a download. It does not count against a turn's time.
    ///
    /// The runtime calls it when [`respond`](Self::respond) returns [`ModelError::NotReady`].
    async fn prepare(&self, _request: &ModelRequest) -> Result<(), ModelError> {
        Ok(())
    }

    /// The model's next turn. Text is also passed to `on_text` as it arrives.
    ///
    /// The runtime drops the future when the turn runs out of time.
    async fn respond(
        &self,
        request: &ModelRequest,
        on_text: OnText<'_>,
    ) -> Result<ModelTurn, ModelError>;
}

#[async_trait]
impl<M: Model + ?Sized> Model for Arc<M> {
    fn name(&self) -> &str {
        M::name(self)
    }

    fn history_tokens(&self) -> Option<usize> {
        M::history_tokens(self)
    }

    fn embedder(&self) -> Option<Arc<dyn Embedder>> {
        M::embedder(self)
    }

    fn scorer(&self) -> Option<Arc<dyn Scorer>> {
        M::scorer(self)
    }

    async fn prepare(&self, request: &ModelRequest) -> Result<(), ModelError> {
        M::prepare(self, request).await
    }

    async fn respond(
        &self,
        request: &ModelRequest,
        on_text: OnText<'_>,
    ) -> Result<ModelTurn, ModelError> {
        M::respond(self, request, on_text).await
    }
}

/// A model that can say how likely it finds given replies.
#[async_trait]
pub trait Scorer: Send + Sync {
    /// Slow work that is done once. It goes on if the future is dropped.
    async fn prepare(&self, language: Language) -> Result<(), ModelError>;

    /// Scores the replies. Ballots that start alike are fastest one after another.
    async fn score(&self, ballot: Ballot, language: Language) -> Result<Tally, ModelError>;
}

/// A question, and the replies to choose from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ballot {
    /// The system prompt.
    pub instruction: String,
    /// The user's message.
    pub question: String,
    /// The replies.
    pub replies: Vec<String>,
}

/// What a [`Scorer`] makes of a [`Ballot`].
#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    /// Who scored it.
    pub model: String,
    /// One for each reply, given that it must be one of them.
    pub log_probabilities: Vec<f32>,
    /// The length of the prompt.
    pub tokens: usize,
}

/// Receives the pieces of a model's text as they arrive.
pub type OnText<'a> = &'a (dyn Fn(&str) + Send + Sync);

/// Everything that a model is told. Within a session it only grows at the end, so caches hit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelRequest {
    /// The system prompt.
    pub instruction: String,
    /// The tools on offer, always in the same order.
    pub tools: Vec<ToolSpec>,
    /// The agent's example requests. Some may be for tools that are not on offer.
    pub examples: Arc<[Example]>,
    /// The conversation, oldest first. Every call is followed by its one result.
    pub messages: Vec<Message>,
    /// The offered tool whose arguments are the final answer, when the answer must be structured.
    pub answer_tool: Option<String>,
    /// The calls that wait for the user's approval, with their checked arguments.
    pub waiting: Vec<ProposedCall>,
    /// The calls of the last request before this one that had any, with what came of them.
    pub earlier: Vec<crate::view::Call>,
    /// The tools that an earlier stage thinks possible. The others stay in the prompt, so that it
    /// stays cached, but the embedded chat model cannot call them.
    #[doc(hidden)]
    pub shortlist: Option<Vec<String>>,
    /// The language to answer in.
    pub language: Language,
    /// When the user asked, in the user's time zone.
    pub asked_at: ZonedDateTime,
}

impl ModelRequest {
    /// An English request with no instruction, tools or messages yet.
    pub fn new(asked_at: ZonedDateTime) -> Self {
        Self {
            instruction: String::new(),
            tools: Vec::new(),
            examples: Arc::new([]),
            messages: Vec::new(),
            answer_tool: None,
            waiting: Vec::new(),
            earlier: Vec::new(),
            shortlist: None,
            language: Language::English,
            asked_at,
        }
    }
}

/// What a tool may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Reads records and keeps notes in state.
    Read,
    /// Stages changes to records.
    Write,
    /// Changes the outside world.
    Action,
}

/// A tool as models and users see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ToolSpec {
    /// Matches `^[A-Za-z_][A-Za-z0-9_-]{0,63}$`, which every provider accepts.
    pub name: String,
    /// What the tool is for.
    pub description: String,
    /// What the tool may do.
    pub effect: Effect,
    /// The JSON Schema of its arguments. A date in words is a string with `"format": "when"`.
    pub parameters: Value,
}

impl ToolSpec {
    /// Describes a tool.
    pub fn new(
        name: impl Into<String>,
        description: impl Into<String>,
        effect: Effect,
        parameters: Value,
    ) -> Self {
        Self { name: name.into(), description: description.into(), effect, parameters }
    }
}

/// One entry of the conversation that a model reads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Message {
    /// What the user wrote.
    #[non_exhaustive]
    User {
        /// The user's own words.
        text: String,
        /// One line from the runtime that goes with them: the date, the zone and the language.
        context: String,
    },
    /// A turn of a model, or a sentence or call that code made in its place.
    Assistant(ModelTurn),
    /// The result of one call.
    #[non_exhaustive]
    Result {
        /// The [`ProposedCall::id`] that this answers.
        call_id: String,
        /// The tool that was called.
        tool: String,
        /// JSON or plain text.
        content: String,
        /// Whether the call was refused or broke.
        is_error: bool,
    },
    /// News from the runtime: a decision, an undo, or why a reply was sent back.
    Notice(String),
}

impl Message {
    /// What the user wrote, with the runtime's line, which may be empty.
    pub fn user(text: impl Into<String>, context: impl Into<String>) -> Self {
        Self::User { text: text.into(), context: context.into() }
    }

    /// The result of one call.
    pub fn result(
        call_id: impl Into<String>,
        tool: impl Into<String>,
        content: impl Into<String>,
        is_error: bool,
    ) -> Self {
        Self::Result {
            call_id: call_id.into(),
            tool: tool.into(),
            content: content.into(),
            is_error,
        }
    }
}

/// What a model said.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ModelTurn {
    /// Who spoke, for the trace: `matcher`, `local/REPO`, `openai-chat/NAME`.
    pub model: String,
    /// The visible text.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// The calls that it proposes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<ProposedCall>,
    /// Why it stopped.
    #[serde(default, skip_serializing_if = "is_default")]
    pub finish: Finish,
    /// The model writes no prose, so the tools' own sentences end the turn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wordless: bool,
    /// The tokens that it used.
    #[serde(default, skip_serializing_if = "is_default")]
    pub usage: Usage,
    /// What the user should know about this turn, such as a prompt that the server shortened.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    /// The provider's own form of this turn, which only that provider reads.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub native: Option<Value>,
    /// A digest of the instruction and tools that it answered, for an agent whose prompt can change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub prompt: Option<String>,
}

impl ModelTurn {
    /// A complete turn of `model`.
    pub fn new(
        model: impl Into<String>,
        text: impl Into<String>,
        calls: Vec<ProposedCall>,
    ) -> Self {
        Self { model: model.into(), text: text.into(), calls, ..Self::default() }
    }
}

/// A call that a model asks for. Nothing about it has been checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ProposedCall {
    /// The provider's id. The runtime makes one up when it is empty.
    pub id: String,
    /// The tool's name.
    pub tool: String,
    /// The arguments exactly as the model wrote them, which may not be JSON.
    pub arguments: String,
}

impl ProposedCall {
    /// A call of `tool`. The id may be empty.
    pub fn new(
        id: impl Into<String>,
        tool: impl Into<String>,
        arguments: impl Into<String>,
    ) -> Self {
        Self { id: id.into(), tool: tool.into(), arguments: arguments.into() }
    }
}

/// Why a model stopped.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Finish {
    /// It said all that it meant to.
    #[default]
    Complete,
    /// It hit its token limit, so none of its calls may run.
    CutOff,
    /// A content filter, a refusal, or a reason that is not known. None of its calls may run.
    Stopped(String),
}

/// Tokens read and written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Usage {
    /// Tokens of the prompt, cached ones included.
    pub input: u64,
    /// Tokens of the answer, reasoning included.
    pub output: u64,
}

/// Something that the user should know about a result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Warning {
    /// A stable name for programs, such as `unbacked_claim`.
    pub code: String,
    /// A sentence for people.
    pub message: String,
}

impl Warning {
    /// A warning with its code and sentence.
    pub fn new(code: impl Into<String>, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into() }
    }
}

/// Why a model gave no turn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The model is not sure enough to answer. Another may be asked. The reason goes into the trace.
    #[error("the model is not sure what was meant: {0}")]
    Abstained(String),
    /// [`Model::prepare`] has work to do first.
    #[error("the model is not ready")]
    NotReady,
    /// The request does not fit. The runtime trims the history and asks again.
    #[error("the conversation does not fit the model's context")]
    ContextOverflow,
    /// Anything else, after any retries. The text says what to do and holds no secret.
    #[error("{0}")]
    Failed(String),
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
