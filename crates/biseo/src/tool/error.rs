//! The three ways in which a tool stops short: it refuses, it asks, or it breaks.

use std::fmt;

use biseo_core::event::Outcome;
use biseo_core::question::Question;
use biseo_core::text::clipped;

use crate::{Check, Choice};

/// The most of an error's text that is stored and sent to the model.
const MAX_ERROR_CHARS: usize = 2000;

/// Why a tool did not finish. Nothing that it staged is kept. `?` converts any error into one.
#[derive(Clone, Debug)]
pub struct ToolError(pub(crate) Box<Outcome>);

impl ToolError {
    /// The tool's own conditions are not met. Word the reason for the user.
    pub fn refuse(reason: impl Into<String>) -> Self {
        Self::refused_by(Check::Tool, reason)
    }

    /// Ends the turn with a question. The answer goes to the model, and continues the request.
    pub fn ask(question: impl Into<String>) -> Self {
        Self::choose(question, [])
    }

    /// Ends the turn with a numbered list. Code reads the user's pick and calls the tool again.
    pub fn choose(question: impl Into<String>, choices: impl IntoIterator<Item = Choice>) -> Self {
        Self::asking(Question {
            choices: choices.into_iter().collect(),
            ..Question::open(question)
        })
    }

    /// The tool broke. The model reads the message, so keep secrets out of it.
    pub fn failed(message: impl fmt::Display) -> Self {
        let message = message.to_string();
        let message =
            clipped(&message, MAX_ERROR_CHARS).map_or(message.clone(), |start| format!("{start}…"));
        Self(Box::new(Outcome::Broke(message)))
    }

    pub(crate) fn refused_by(check: Check, reason: impl Into<String>) -> Self {
        Self(Box::new(Outcome::refused(check, reason)))
    }

    pub(crate) fn asking(question: Question) -> Self {
        Self(Box::new(Outcome::Asked(question)))
    }
}

impl<E: std::error::Error> From<E> for ToolError {
    fn from(error: E) -> Self {
        Self::failed(error)
    }
}

/// Refuses the call, with a reason formatted for the user, unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($reason:tt)+) => {
        if !$condition {
            return ::std::result::Result::Err($crate::ToolError::refuse(::std::format!($($reason)+)));
        }
    };
}
