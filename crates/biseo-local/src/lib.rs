//! In-process models for Biseo: the matcher, the chat model and Laya's network.
//!
//! This crate is internal. Programs use `biseo::model`, and only what that re-exports is stable.

mod chat;
mod hub;
mod inventory;
pub mod laya;
mod local;
mod matcher;
mod mechanism;
mod progress;
mod queue;
mod tensor_file;

pub use chat::ChatModel;
pub use hub::{Hub, HubError};
pub use inventory::Weights;
pub use local::Local;
pub use matcher::Matcher;
pub use progress::{Progress, Task};
