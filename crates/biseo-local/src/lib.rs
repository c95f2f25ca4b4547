//! In-process models for Biseo: the matcher and the chat model.

#[cfg(feature = "chat")]
mod chat;
mod hub;
#[cfg(all(feature = "chat", feature = "matcher"))]
mod local;
#[cfg(feature = "matcher")]
mod matcher;
mod progress;

#[cfg(feature = "chat")]
pub use chat::ChatModel;
pub use hub::{Hub, HubError};
#[cfg(all(feature = "chat", feature = "matcher"))]
pub use local::Local;
#[cfg(feature = "matcher")]
pub use matcher::Matcher;
pub use progress::{Progress, Task};
