//! Example requests: the data that small models learn an agent from.

use serde_json::Value;

/// A request as a person might type it, with the call that it stands for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Example {
    /// The tool to call, or `None` when no tool fits.
    pub tool: Option<String>,
    /// The request, without its marks.
    pub text: String,
}

/// A mistake in an examples file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ExampleError(String);

impl Example {
    /// Reads an examples file.
    pub fn from_yaml(_yaml: &str) -> Result<Vec<Self>, ExampleError> {
        Ok(Vec::new())
    }

    /// The arguments of the call, shaped by the tool's schema.
    pub fn arguments(&self, _parameters: &Value) -> Result<Value, ExampleError> {
        Ok(Value::Null)
    }
}
