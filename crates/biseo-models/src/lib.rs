//! Remote model providers for Biseo.

mod adapter;
mod openai_chat;

pub use openai_chat::OpenAiChat;
