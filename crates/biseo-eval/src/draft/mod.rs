//! Cases that are made from something else, as YAML for their author to read and keep.

mod adk;
mod session;
mod starting_records;
mod story;

use serde_json::{Map, Value};

pub use self::adk::cases_from_adk;
pub use self::session::case_from_session;
use crate::Error;

/// The entries that hold anything.
fn filled<const N: usize>(entries: [(&str, Value); N]) -> Map<String, Value> {
    let is_empty = |value: &Value| match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        other => other.is_null(),
    };
    entries
        .into_iter()
        .filter(|(_, value)| !is_empty(value))
        .map(|(name, value)| (name.into(), value))
        .collect()
}

fn written(notes: &[String], file: &Map<String, Value>) -> Result<String, Error> {
    let yaml = serde_saphyr::to_string(file)
        .map_err(|it| Error::Input(format!("cannot write YAML: {it}")))?;
    let notes =
        notes.iter().map(|note| format!("# {}\n", note.replace(|c: char| c.is_control(), " ")));
    Ok(String::from_iter(notes) + &yaml)
}
