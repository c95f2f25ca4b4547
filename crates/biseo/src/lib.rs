//! A runtime for AI agents that change real data.
//!
//! The model proposes. Code decides. A person confirms. The store is the truth.
//!
//! ```
//! use biseo::testing::ScriptedModel;
//! use biseo::{Agent, Runtime, Store, User, serde_json::json, tool};
//!
//! /// Report the weather in a city.
//! #[tool]
//! fn weather(city: String) -> String {
//!     format!("Sunny in {city}")
//! }
//!
//! #[tokio::main]
//! async fn main() -> Result<(), biseo::Error> {
//!     let agent = Agent::new("sky", "You report the weather.").tool(weather());
//!     let model = ScriptedModel::new().calls("weather", json!({"city": "Seoul"})).says("Sunny.");
//!     let runtime = Runtime::builder(Store::in_memory()?, model).agent(agent).build().await?;
//!     let turn = runtime.session("sky", &User::new("me"), "s1")?.send("How is Seoul?").await?;
//!     assert_eq!(turn.reply, "Sunny.");
//!     Ok(())
//! }
//! ```
//!
//! A tool that takes a [`Write`] changes records, once its user has said yes:
//!
//! ```
//! use biseo::testing::ScriptedModel;
//! use biseo::{Agent, Collection, Record, Reply, Result, Runtime, Store, User, Write, tool};
//!
//! #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
//! struct Note {
//!     text: String,
//! }
//!
//! impl Record for Note {
//!     const COLLECTION: &str = "notes";
//! }
//!
//! /// Save a note.
//! #[tool]
//! async fn save_note(cx: &Write, /** What to remember. */ text: String) -> Result<Reply> {
//!     cx.records().insert(&Note { text })?;
//!     Ok(Reply::say("Saved."))
//! }
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), biseo::Error> {
//! let agent = Agent::new("notes", "You keep notes.")
//!     .collection(Collection::of::<Note>())
//!     .tool(save_note());
//! let model = ScriptedModel::new().calls("save_note", serde_json::json!({"text": "Buy milk"}));
//! let runtime = Runtime::builder(Store::in_memory()?, model).agent(agent).build().await?;
//!
//! let me = User::new("me");
//! let turn = runtime.session("notes", &me, "s1")?.send("Note: buy milk").await?;
//! let turn = runtime.approve(&me, &turn.approvals[0].id).await?;
//! assert_eq!(turn.receipts[0].summary, "add 1 in notes: Buy milk");
//! # Ok(())
//! # }
//! ```
//!
//! What this reference shows is stable. The module `host` and all other hidden items serve Biseo's
//! own crates, and may change in any release.

mod about;
mod agent;
mod artifacts;
mod builtin;
mod clock;
mod collection;
mod command;
mod documents;
mod driver;
mod error;
mod folder;
mod follow;
mod handover;
mod instruction;
mod lists;
mod live;
mod memory;
mod message;
mod notifications;
mod output;
mod preview;
mod runtime;
mod session;
#[cfg(test)]
mod simulation;
mod store;
mod tool;
mod transcript;
mod user;

pub mod decide;
#[doc(hidden)]
pub mod host;
pub mod model;
pub mod source;
pub mod testing;
pub mod view;

pub use biseo_core::account::Person;
pub use biseo_core::artifact::{Artifact, ArtifactInfo};
pub use biseo_core::catalog::{SessionInfo, UnknownAction, Within};
pub use biseo_core::filter::Filter;
pub use biseo_core::index::Span;
pub use biseo_core::limits::Limits;
pub use biseo_core::memory::{MemoryEntry, MemoryKind};
pub use biseo_core::model::{Effect, ToolSpec, Warning};
pub use biseo_core::notification::{Notification, NotificationInfo};
pub use biseo_core::page::{Page, Paging};
pub use biseo_core::question::Choice;
pub use biseo_core::record::{Grant, Scope};
pub use biseo_core::record_file::ImportedRow;
pub use biseo_core::text::Text;
pub use biseo_core::transcript::{Exchange, Transcript};
pub use biseo_core::view::{
    Approval, Call, CallOutcome, Change, Check, Receipt, Status, Turn, Verdict,
};
pub use biseo_core::{Language, worded};
pub use biseo_macros::tool;
pub use biseo_store::{Copied, Erased, Verified};
pub use biseo_when::When;
pub use {jiff, schemars, serde, serde_json};

pub use self::about::{AgentInfo, CollectionInfo};
pub use self::agent::Agent;
pub use self::clock::Clock;
pub use self::collection::{Collection, Export, FileFormat, ImportedFile, Record, Stored};
pub use self::command::Command;
pub use self::documents::{DocumentInfo, Documents, Passage};
pub use self::error::Error;
pub use self::folder::{Folders, LoadedFolder};
pub use self::follow::{Follower, Update};
pub use self::lists::{ApprovalInfo, ReceiptInfo};
pub use self::memory::Recall;
pub use self::message::Message;
pub use self::notifications::Timer;
#[cfg(feature = "webhooks")]
pub use self::notifications::{WebhookInfo, Webhooks};
pub use self::output::Output;
pub use self::preview::{Preview, PreviewRow};
pub use self::runtime::{Runtime, RuntimeBuilder};
pub use self::session::Session;
pub use self::store::Store;
pub use self::tool::{
    Action, Artifacts, Context, Memory, Read, Records, Reply, StubError, Tool, ToolError, Write,
};
pub use self::user::User;

/// What a tool returns. The runtime's own methods name [`Error`] as the second parameter.
pub type Result<T, E = ToolError> = std::result::Result<T, E>;

/// Korean and English dates as people type them.
pub mod when {
    pub use biseo_when::{Period, Resolved, Unclear, period, reschedule, resolve};
}

/// Mails from files, without their quoted history, signatures and disclaimers.
pub mod mail {
    pub use biseo_mail::{
        Cleaned, Mail, MailError, Mailbox, Removed, RemovedKind, clean, email_state,
    };
}

/// Every step of a session, from [`Session::trace`].
pub mod trace {
    pub use biseo_core::plan::{DateReading, ServiceCall, Timing};
    pub use biseo_core::trace::{CheckVerdict, Checked, InputKind, Step, StepKind, TracedCall};
}

/// What the code that `#[tool]` writes calls.
#[doc(hidden)]
pub mod __private {
    pub use crate::tool::{IntoReply, blocking};
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/memory.md")]
struct MemoryManual;

#[cfg(all(doctest, feature = "local"))]
#[doc = include_str!("../../../docs/decisions.md")]
struct DecisionsManual;
