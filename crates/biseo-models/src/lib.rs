//! Remote model providers for Biseo.

#![expect(clippy::result_large_err, reason = "the error is rig's, and at most one ends a request")]

mod adapter;
mod openai_chat;

pub use openai_chat::OpenAiChat;
