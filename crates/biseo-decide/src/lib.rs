//! Typed decisions over a state, by a Laya checkpoint or a chat model.
//!
//! This crate is internal. Programs use `biseo::decide`, and only what that re-exports is stable.
//!
//! A `request` is checked into what is `asked`. An engine, `laya` or `chat`, cuts the state into tokens;
//! `reading` says which of them each question sees; the engine scores those; and `conclusion` makes
//! the `answer`s.

mod answer;
mod asked;
mod chat;
mod conclusion;
mod decider;
mod error;
mod json;
#[cfg(feature = "laya")]
mod laya;
mod question;
mod reading;
mod request;
mod state;

pub use self::answer::{
    Abstention, Act, Answer, Collapse, Finding, Part, Prediction, QuestionCut, Routing, Sequence,
    Usage, Window,
};
pub use self::decider::Decider;
pub use self::error::DecideError;
#[cfg(feature = "laya")]
pub use self::laya::Laya;
pub use self::question::{Question, Questions};
pub use self::request::{MAX_STATE_CHARS, Overflow, Request};
pub use self::state::State;
