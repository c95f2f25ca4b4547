//! Models: the ones that ship, and the trait for your own.

pub use async_trait::async_trait;
pub use biseo_core::example::{Example, ExampleError};
pub use biseo_core::memory::Embedder;
pub use biseo_core::model::{
    Finish, Message, Model, ModelError, ModelRequest, ModelTurn, OnText, ProposedCall, Usage,
};
#[cfg(feature = "local")]
pub use biseo_local::{ChatModel, Hub, Local, Matcher, Progress, Task};
#[cfg(feature = "remote")]
pub use biseo_models::{Anthropic, Gemini, Ollama, OpenAi, OpenAiChat};

#[cfg(all(doctest, feature = "remote"))]
#[doc = include_str!("../../../docs/providers.md")]
struct Manual;
