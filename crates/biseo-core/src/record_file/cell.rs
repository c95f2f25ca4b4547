//! One value as the text of a CSV cell, and back.

use serde_json::Value;

use super::fields::Kind;
use super::value::LIST_SEPARATORS;

/// A spreadsheet takes a cell that starts with this for text, never for a formula.
const GUARD: char = '\'';

pub(super) fn write(value: &Value, kind: &Kind) -> String {
    let text = match (value, kind) {
        (Value::Null, _) => String::new(),
        (Value::Number(_) | Value::Bool(_), _) => return value.to_string(),
        (_, Kind::Json) => value.to_string(),
        (Value::String(text), _) => text.clone(),
        (Value::Array(items), _) => plain_list(items).unwrap_or_else(|| value.to_string()),
        (Value::Object(_), _) => value.to_string(),
    };
    if needs_guard(&text) { format!("{GUARD}{text}") } else { text }
}

pub(super) fn read(cell: &str, kind: &Kind) -> Value {
    let guarded = cell.trim_start().strip_prefix(GUARD);
    let text = guarded.filter(|text| needs_guard(text)).unwrap_or(cell.trim());
    match kind {
        Kind::Json => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
        _ => text.into(),
    }
}

/// Text that would be run as a formula, or changed by [`read`].
fn needs_guard(text: &str) -> bool {
    text.starts_with(['=', '+', '-', '@', GUARD]) || text.trim() != text
}

/// "민수, 지영", when splitting that gives the same items back.
fn plain_list(items: &[Value]) -> Option<String> {
    let is_plain = |item: &&str| {
        item.trim() == *item && !item.contains(LIST_SEPARATORS) && !item.starts_with('[')
    };
    let items: Option<Vec<&str>> =
        items.iter().map(|item| item.as_str().filter(is_plain)).collect();
    Some(items?.join(", "))
}
