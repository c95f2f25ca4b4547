//! The input is what a model wrote: as arguments, as an answer and as a message.

#![no_main]

use std::sync::LazyLock;

use biseo_core::model::{Effect, ToolSpec};
use biseo_core::repair;
use biseo_core::schema::Schema;
use biseo_fuzz::stretched;
use serde_json::{Value, json};

/// The reasons for which valid JSON may be sent back.
const LIMITS: [&str; 3] = ["has two values", "more digits", "levels deep"];
/// An error goes into the next prompt, so it must not grow with the output.
const MAX_ERROR_CHARS: usize = 4000;

static ANYTHING: LazyLock<Schema> = LazyLock::new(|| Schema::new(json!({})).unwrap());
static NOTE: LazyLock<Schema> = LazyLock::new(|| {
    let schema = json!({
        "type": "object",
        "properties": {
            "text": {"type": "string"},
            "count": {"type": "integer"},
            "ratio": {"anyOf": [{"type": "number"}, {"type": "null"}]},
            "done": {"type": "boolean"},
            "tags": {"type": "array", "items": {"enum": ["회의", "lunch", 1]}},
            "next": {"$ref": "#"},
        },
        "additionalProperties": false,
    });
    Schema::new(schema).unwrap()
});
static TOOLS: LazyLock<[ToolSpec; 1]> =
    LazyLock::new(|| [ToolSpec::new("note", "", Effect::Read, NOTE.json().clone())]);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(raw) = str::from_utf8(input) else { return };
    check_valid_json_stays(raw);
    check_repair(repair::answer, raw, &ANYTHING);
    check_repair(repair::answer, raw, &NOTE);
    check_repair(repair::arguments, raw, &NOTE);
    check_message(raw);
    check_text_arrives_as_written(raw);
    if let Some(long) = stretched(input, 128 << 10) {
        let long = String::from_utf8_lossy(&long);
        check_repair(repair::answer, &long, &NOTE);
        check_message(&long);
    }
});

fn check_valid_json_stays(raw: &str) {
    let Ok(value) = serde_json::from_str::<Value>(raw) else { return };
    match repair::answer(raw, &ANYTHING) {
        Ok(repaired) => assert!(is_same(&repaired, &value), "{value} became {repaired}"),
        Err(error) => assert!(LIMITS.iter().any(|limit| error.contains(limit)), "{error}"),
    }
}

/// serde_json rounds `9007199254740993.0`, which repair keeps as an integer.
fn is_same(repaired: &Value, value: &Value) -> bool {
    match (repaired, value) {
        (Value::Number(a), Value::Number(b)) if b.is_f64() => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| is_same(a, b))
        }
        _ => repaired == value,
    }
}

fn check_repair(read: fn(&str, &Schema) -> Result<Value, String>, raw: &str, schema: &Schema) {
    match read(raw, schema) {
        Ok(value) => {
            assert_eq!(schema.check(&value), Ok(()));
            assert_eq!(read(&value.to_string(), schema), Ok(value), "a second repair differs");
        }
        Err(error) => check_error(&error),
    }
}

fn check_message(raw: &str) {
    let (said, calls) = match repair::message(raw, &*TOOLS) {
        Ok(message) => message,
        Err(error) => return check_error(&error),
    };
    let mut written = raw.chars();
    assert!(said.chars().all(|c| written.any(|it| it == c)), "{said:?} was never written");
    for call in calls {
        assert_eq!(call.tool, "note");
        serde_json::from_str::<Value>(&call.arguments).expect("arguments in JSON");
        check_repair(repair::arguments, &call.arguments, &NOTE);
    }
}

/// Tags and fences inside a string are only its text.
fn check_text_arrives_as_written(text: &str) {
    let arguments = json!({"text": text});
    let call = json!({"name": "note", "arguments": arguments});
    let (said, calls) =
        repair::message(&format!("<tool_call>{call}</tool_call>"), &*TOOLS).unwrap();
    assert_eq!((said.as_str(), calls.len()), ("", 1));
    assert_eq!(repair::arguments(&calls[0].arguments, &NOTE), Ok(arguments));
}

fn check_error(error: &str) {
    assert!((1..=MAX_ERROR_CHARS).contains(&error.chars().count()), "{error}");
}
