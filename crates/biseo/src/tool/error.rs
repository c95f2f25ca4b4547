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
pub struct ToolError {
    pub(crate) outcome: Box<Outcome>,
    /// It broke, but surely had no effect outside.
    pub(crate) not_done: bool,
}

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

    /// Makes a read tool's question keep the state that the tool has set, so that the call which
    /// brings the answer knows what was asked. It has no effect on other errors and tools.
    pub fn keeping_state(mut self) -> Self {
        if let Outcome::Asked(question) = &mut *self.outcome {
            question.keeps_state = true;
        }
        self
    }

    /// The tool broke. The model reads the message, so keep secrets out of it. For an action, the
    /// outcome is then unknown.
    pub fn failed(message: impl fmt::Display) -> Self {
        let message = message.to_string();
        let message =
            clipped(&message, MAX_ERROR_CHARS).map_or(message.clone(), |start| format!("{start}…"));
        Self::of(Outcome::Broke(message))
    }

    /// An action failed and surely had no effect: its request never left, or was turned down.
    pub fn not_done(message: impl fmt::Display) -> Self {
        Self { not_done: true, ..Self::failed(message) }
    }

    pub(crate) fn refused_by(check: Check, reason: impl Into<String>) -> Self {
        Self::of(Outcome::refused(check, reason))
    }

    pub(crate) fn asking(question: Question) -> Self {
        Self::of(Outcome::Asked(question))
    }

    /// For a view or a file, which no model reads.
    pub(crate) fn outside_a_turn(self) -> crate::Error {
        match *self.outcome {
            Outcome::Refused { .. } | Outcome::Asked(_) => crate::Error::Input(self.to_string()),
            _ => crate::Error::Definition(self.to_string()),
        }
    }

    fn of(outcome: Outcome) -> Self {
        Self { outcome: Box::new(outcome), not_done: false }
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match &*self.outcome {
            Outcome::Refused { reason, .. } | Outcome::Broke(reason) => reason,
            Outcome::Asked(question) => &question.text,
            _ => "it did not finish",
        })
    }
}

/// Only the error's own message is kept, since its causes may hold a secret, such as a URL's key.
impl<E: std::error::Error> From<E> for ToolError {
    fn from(error: E) -> Self {
        Self::failed(error)
    }
}

/// Refuses the call, with a reason formatted for the user, unless the condition holds.
///
/// `ensure!(condition, language => "한국어", "English")` words the reason in the user's language.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $language:expr => $korean:literal, $english:literal $(,)?) => {
        $crate::ensure!($condition, "{}", $crate::worded!($language, $korean, $english))
    };
    ($condition:expr, $($reason:tt)+) => {
        if !$condition {
            return ::std::result::Result::Err($crate::ToolError::refuse(::std::format!($($reason)+)));
        }
    };
}
