//! What a collection is indexed by. Every store keeps the same keys for a record.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::record::Fields;

/// Sorts after every date.
pub const NO_END: &str = "~";

/// The date fields that say which days a record covers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Span {
    #[doc(hidden)]
    pub start: String,
    #[doc(hidden)]
    pub end: String,
    #[doc(hidden)]
    pub endless_if: Option<String>,
}

impl Span {
    /// From the day in one field to the day in another, which may be absent for a single day.
    pub fn new(start: &str, end: &str) -> Self {
        Self { start: start.into(), end: end.into(), endless_if: None }
    }

    /// A record that has this field, such as a rule of repetition, has no last day.
    pub fn endless_if(self, field: &str) -> Self {
        Self { endless_if: Some(field.into()), ..self }
    }

    /// The first and last day of a record, if it has a first.
    #[doc(hidden)]
    pub fn of<'a>(&self, fields: &'a Fields) -> Option<(&'a str, &'a str)> {
        let since = fields.get(&self.start)?.as_str()?;
        let is_endless = self.endless_if.as_ref().is_some_and(|field| fields.contains_key(field));
        let end = fields.get(&self.end).and_then(Value::as_str);
        Some((since, if is_endless { NO_END } else { end.unwrap_or(since) }))
    }

    #[doc(hidden)]
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        [&self.start, &self.end].into_iter().chain(&self.endless_if).map(String::as_str)
    }
}

/// The items of a list, or any other value alone.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
