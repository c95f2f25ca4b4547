//! In-process models for Biseo: the matcher and the chat model.

mod chat;
mod hub;
mod local;
mod matcher;
mod mechanism;
mod progress;
mod queue;

pub use chat::ChatModel;
pub use hub::{Hub, HubError};
pub use local::Local;
pub use matcher::Matcher;
pub use progress::{Progress, Task};
