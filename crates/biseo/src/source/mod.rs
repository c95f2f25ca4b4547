//! Tools that are not Rust functions: Python, MCP servers and OpenAPI documents.

#[cfg(feature = "mcp")]
pub(crate) mod mcp;
#[cfg(feature = "openapi")]
mod openapi;
#[cfg(any(feature = "mcp", feature = "openapi"))]
mod outside;
pub(crate) mod python;

#[cfg(feature = "mcp")]
pub use self::mcp::{Mcp, McpServer};
#[cfg(feature = "openapi")]
pub use self::openapi::{OpenApi, OpenApiService};
pub use self::python::Python;
use crate::{Effect, Error, Tool};

/// What a source has on offer. Only the tools that an agent's author names are taken from it, and
/// the author says what each may do.
pub trait Toolbox: Send + Sync {
    /// The names that [`tool`](Self::tool) knows.
    fn names(&self) -> Vec<String>;

    /// One of them as a tool. An [`Error::Definition`] says why it cannot be one, and what to change.
    fn tool(&self, name: &str, effect: Effect) -> Result<Tool, Error>;

    /// What the author should know of one of them, although it can be a tool.
    fn notice(&self, _name: &str) -> Option<String> {
        None
    }
}
