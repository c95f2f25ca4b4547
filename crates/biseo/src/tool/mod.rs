//! Tools: functions from arguments and reads to a plan.

mod artifacts;
mod bound;
mod context;
mod error;
mod look;
mod memory;
mod outside;
mod records;
mod reply;

use std::sync::Arc;

use biseo_core::schema::Schema;
use futures::future::BoxFuture;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::artifacts::Artifacts;
pub use self::context::{Action, Context, Read, Write};
pub(crate) use self::context::{Scene, check_state};
pub use self::error::ToolError;
pub use self::memory::Memory;
pub use self::outside::StubError;
pub use self::records::Records;
pub(crate) use self::records::fields;
pub use self::reply::{IntoReply, Reply};
use crate::{Check, Result, ToolSpec};

pub(crate) type Body = Arc<dyn Fn(Read, Value) -> BoxFuture<'static, Result<Reply>> + Send + Sync>;

/// Something that an agent can do. [`#[tool]`](macro@crate::tool) makes one from a function.
#[derive(Clone)]
pub struct Tool {
    spec: ToolSpec,
    pub(crate) body: Body,
    pub(crate) calls_per_request: usize,
    pub(crate) confirmed: bool,
    pub(crate) undoable: bool,
    pub(crate) all_users: bool,
    pub(crate) idempotent: bool,
    /// Another program carries it out, such as an MCP server.
    pub(crate) remote: bool,
    /// What is wrong with its definition.
    pub(crate) fault: Option<String>,
}

impl Tool {
    /// A tool from a closure, which can hold your own data. The context's type sets its effect,
    /// and the struct `A` its parameters.
    pub fn new<C, A, F>(
        name: impl Into<String>,
        description: impl Into<String>,
        body: impl Fn(C, A) -> F + Send + Sync + 'static,
    ) -> Self
    where
        C: Context,
        A: DeserializeOwned + JsonSchema,
        F: Future<Output = Result<Reply>> + Send + 'static,
    {
        let body: Body = Arc::new(move |cx, args| match serde_json::from_value(args) {
            Ok(args) => Box::pin(body(C::wrap(cx, context::Seal), args)),
            Err(error) => Box::pin(std::future::ready(Err(ToolError::refused_by(
                Check::Schema,
                error.to_string(),
            )))),
        });
        Self::of(ToolSpec::new(name, description, C::EFFECT, Schema::json_for::<A>()), body)
    }

    /// A tool whose parameters are only known as a JSON Schema. The arguments have passed it.
    pub fn from_schema<C, F>(
        name: impl Into<String>,
        description: impl Into<String>,
        parameters: Value,
        body: impl Fn(C, Value) -> F + Send + Sync + 'static,
    ) -> Self
    where
        C: Context,
        F: Future<Output = Result<Reply>> + Send + 'static,
    {
        let body: Body = Arc::new(move |cx, args| Box::pin(body(C::wrap(cx, context::Seal), args)));
        Self::of(ToolSpec::new(name, description, C::EFFECT, parameters), body)
    }

    /// For sources whose effect is only known at run time. They must keep to it themselves (P2).
    pub(crate) fn of(spec: ToolSpec, body: Body) -> Self {
        Self {
            spec,
            body,
            calls_per_request: 1,
            confirmed: true,
            undoable: true,
            all_users: false,
            idempotent: false,
            remote: false,
            fault: None,
        }
    }

    #[cfg(any(feature = "mcp", feature = "openapi"))]
    pub(crate) fn remote(spec: ToolSpec, body: Body) -> Self {
        Self { remote: true, ..Self::of(spec, body) }
    }

    /// Lets a write or action take effect this often in one user request, instead of once (P3).
    pub fn calls_per_request(mut self, calls: usize) -> Self {
        self.calls_per_request = calls;
        self
    }

    /// Takes effect without asking. A plan that changes many existing records still asks (P8).
    pub fn without_confirmation(mut self) -> Self {
        self.confirmed = false;
        self
    }

    /// Its receipts cannot be undone.
    pub fn without_undo(mut self) -> Self {
        self.undoable = false;
        self
    }

    /// Reads and changes every user's records (P7). The trace says so, and previews and receipts
    /// hide the rows that the user may not read. What the tool itself replies is up to it.
    pub fn all_users(mut self) -> Self {
        self.all_users = true;
        self
    }

    /// Declares that an action takes effect only once however often it runs with the same
    /// [`idempotency_key`](Action::idempotency_key). While its outcome is unknown it is then tried
    /// again, three times in all, also when its turn is resumed after a crash (P6).
    pub fn idempotent(mut self) -> Self {
        self.idempotent = true;
        self
    }

    /// The tool as models see it.
    pub fn spec(&self) -> &ToolSpec {
        &self.spec
    }
}

/// Runs a `#[tool]` that is not async on a thread that may block, so that time limits still fire.
pub async fn blocking(body: impl FnOnce() -> Result<Reply> + Send + 'static) -> Result<Reply> {
    tokio::task::spawn_blocking(body).await?
}

/// With a `&Write` this compiles:
///
/// ```
/// # #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)] struct Note {}
/// # impl biseo::Record for Note { const COLLECTION: &str = "notes"; }
/// /// Save a note.
/// #[biseo::tool]
/// fn save(cx: &biseo::Write) -> biseo::Result<String> {
///     cx.records().insert(&Note {})
/// }
/// ```
///
/// With a `&Read` it does not:
///
/// ```compile_fail
/// # #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)] struct Note {}
/// # impl biseo::Record for Note { const COLLECTION: &str = "notes"; }
/// /// Save a note.
/// #[biseo::tool]
/// fn save(cx: &biseo::Read) -> biseo::Result<String> {
///     cx.records().insert(&Note {})
/// }
/// ```
///
/// Nor with an `&Action`:
///
/// ```compile_fail
/// # #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)] struct Note {}
/// # impl biseo::Record for Note { const COLLECTION: &str = "notes"; }
/// /// Save a note.
/// #[biseo::tool]
/// fn save(cx: &biseo::Action) -> biseo::Result<String> {
///     cx.records().insert(&Note {})
/// }
/// ```
#[cfg(doctest)]
fn p2_a_read_tool_that_changes_a_record_does_not_compile() {}
