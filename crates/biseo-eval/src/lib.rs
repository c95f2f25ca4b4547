//! Grades an agent by its end state: it is right when the store ends up right, every time.
//!
//! ```
//! use biseo::testing::ScriptedModel;
//! use biseo::{Agent, Collection, Record, Reply, Result, Write, tool};
//! use biseo_eval::{Evaluation, Suite};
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
//! async fn save_note(cx: &Write, text: String) -> Result<Reply> {
//!     cx.records().insert(&Note { text })?;
//!     Ok(Reply::say("Saved."))
//! }
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), biseo_eval::Error> {
//! let agent = Agent::new("notes", "You keep notes.")
//!     .collection(Collection::of::<Note>())
//!     .tool(save_note());
//! let suite = Suite::parse("notes.yaml", "
//!     name: a note
//!     now: 2026-07-08T09:00+09:00
//!     say: Note that we need milk
//!     expect: {added: {notes: [{text: {contains: milk}}]}}
//! ")?;
//! let model = ScriptedModel::new().calls("save_note", serde_json::json!({"text": "Buy milk"}));
//! let report = Evaluation::new(agent, model).repeat(1).run(&suite).await?;
//! assert!(report.passed(), "{report}");
//! # Ok(())
//! # }
//! ```

mod case;
mod changes;
mod draft;
mod evaluation;
mod grade;
mod mistakes;
mod pattern;
mod recording;
mod report;
mod stubs;
mod tap;
mod trial;
mod world;

pub use self::case::Suite;
#[doc(hidden)]
pub use self::draft::{case_from_session, cases_from_adk};
pub use self::evaluation::Evaluation;
pub use self::recording::Recording;
pub use self::report::{
    CaseResult, Comparison, Counts, Fault, Group, Line, LineKind, ModelResult, Rate, Report,
    Speaker, Summary, TrialResult,
};

/// Why an evaluation could not be run. What an agent gets wrong is in the [`Report`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file of cases, a recording or a baseline is wrong.
    #[error("{0}")]
    Input(String),
    /// A model cannot be made ready.
    #[error("{0}")]
    Model(String),
    /// The agent is defined wrongly, or a store failed.
    #[error(transparent)]
    Runtime(#[from] biseo::Error),
}

/// A value on one line, as a case would write it.
fn shown(value: &serde_json::Value) -> String {
    use serde_json::Value;
    match value {
        Value::Object(fields) => {
            let fields = fields.iter().map(|(name, value)| format!("{name}: {}", shown(value)));
            format!("{{{}}}", Vec::from_iter(fields).join(", "))
        }
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(shown)).join(", ")),
        single => single.to_string(),
    }
}
