//! Reads what a model wrote, where it has exactly one reading.
//!
//! A repair changes only wrapping and notation. Output that is cut off or open to two readings is
//! an `Err`, whose text is written for the model. Output may be 8 MiB long and nest 64 levels deep.

mod calls;
mod coerce;
mod find;
mod number;
mod parse;
mod prose;

use std::mem::discriminant;

use serde_json::{Value, json};

use crate::model::{ProposedCall, ToolSpec};
use crate::schema::Schema;

const MAX_BYTES: usize = 8 << 20;

/// The arguments of one call, repaired and checked against the tool's schema.
pub fn arguments(raw: &str, schema: &Schema) -> Result<Value, String> {
    let text = visible_text(raw)?;
    let mut values = find::values(&text)?;
    if values.len() > 1 {
        return Err("The arguments hold several JSON values. Send one object per call.".into());
    }
    let value = match values.pop() {
        Some(Value::Null) if parse::whole(&text).is_ok() => json!({}),
        Some(value) => value,
        None if raw.trim().is_empty() => json!({}),
        None => return Err("The arguments are not JSON. Send one JSON object.".into()),
    };
    let value = coerce::to_schema(value, schema.json());
    match schema.check(&value) {
        Ok(()) => Ok(value),
        Err(faults) => Err(format!("The arguments do not fit the schema: {faults}.")),
    }
}

/// The one JSON value in a final message, repaired and checked against the answer's schema.
pub fn answer(raw: &str, schema: &Schema) -> Result<Value, String> {
    let text = visible_text(raw)?;
    let choices = schema.json()["enum"].as_array();
    if let Some(choice) = choices.into_iter().flatten().find(|each| **each == *text)
        && schema.check(choice).is_ok()
    {
        return Ok(choice.clone());
    }

    let mut fitting = Vec::new();
    let mut unfit = Vec::new();
    for value in find::values(&text)? {
        let value = coerce::to_schema(value, schema.json());
        match schema.check(&value) {
            Ok(()) => fitting.push(value),
            Err(faults) => unfit.push((value, faults)),
        }
    }
    let Some(answer) = fitting.pop() else {
        return Err(match unfit.pop() {
            Some((_, faults)) => format!("The answer does not fit the schema: {faults}."),
            None => "The reply holds no JSON value. Send only the JSON value.".into(),
        });
    };
    if fitting.iter().any(|other| *other != answer)
        || unfit.iter().any(|(other, _)| is_rival(other, &answer))
    {
        return Err("The reply holds more than one answer. Send exactly one JSON value.".into());
    }
    Ok(answer)
}

/// The visible text of a turn with no native call, and the calls that the text stands for.
///
/// The calls name offered tools and have empty ids. Their arguments still need [`arguments`].
pub fn message(raw: &str, tools: &[ToolSpec]) -> Result<(String, Vec<ProposedCall>), String> {
    calls::recover(&visible_text(raw)?, tools)
}

fn visible_text(raw: &str) -> Result<String, String> {
    if raw.len() > MAX_BYTES {
        let limit = MAX_BYTES >> 20;
        return Err(format!("The output is over {limit} MiB. Send less."));
    }
    prose::without_reasoning(raw.trim_start_matches('\u{feff}'))
}

/// Whether a value that fails the schema is still another try at the answer, such as a correction.
fn is_rival(other: &Value, answer: &Value) -> bool {
    match (other, answer) {
        (Value::Object(other), Value::Object(answer)) => {
            other.keys().any(|key| answer.contains_key(key))
        }
        (Value::Array(other), Value::Array(answer)) => {
            answer.is_empty() || other.first().map(discriminant) == answer.first().map(discriminant)
        }
        _ => discriminant(other) == discriminant(answer),
    }
}
