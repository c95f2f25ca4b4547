//! Why a request got no answers.

use biseo_core::model::ModelError;

/// Why a request got no answers. Each message says what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecideError {
    /// It is not JSON, or lacks its state or its questions.
    #[error("{0}")]
    Malformed(String),
    /// A question or a control is wrong.
    #[error("{0}")]
    Invalid(String),
    /// It is over one of the limits.
    #[error("{0}")]
    TooLarge(String),
    /// Not all of it would be read, and [`Overflow::Refuse`](crate::Overflow::Refuse) was asked for.
    #[error("{0}")]
    DoesNotFit(String),
    /// Too many requests wait for the engine.
    #[error("{0}")]
    Busy(String),
    /// The engine cannot be had, or failed.
    #[error("{0}")]
    Engine(String),
}

impl DecideError {
    pub(crate) fn in_question(id: &str, fault: impl std::fmt::Display) -> Self {
        Self::Invalid(format!("question {id:?}: {fault}"))
    }
}

impl From<ModelError> for DecideError {
    fn from(error: ModelError) -> Self {
        Self::Engine(match error {
            ModelError::Abstained(_) => {
                "this model answers no questions about a text; name a Laya checkpoint, or choose a chat model".into()
            }
            ModelError::ContextOverflow => {
                "this does not fit the model's context; shorten the question, or lower max_len".into()
            }
            other => other.to_string(),
        })
    }
}
