//! Recognises the schemas that are simple enough to spell out.

use serde_json::{Map, Value, json};

const MOST_PROPERTIES: usize = 40;
const MOST_LISTED_ITEMS: u64 = 64;

/// Keywords that do not limit a value.
const ANNOTATIONS: [&str; 11] = [
    "$schema",
    "$defs",
    "$comment",
    "definitions",
    "title",
    "description",
    "default",
    "examples",
    "deprecated",
    "readOnly",
    "writeOnly",
];

pub(super) fn has_only(schema: &Value, keywords: &[&str]) -> bool {
    let is_known = |key: &String| keywords.contains(&&**key) || ANNOTATIONS.contains(&&**key);
    schema.as_object().is_some_and(|schema| schema.keys().all(is_known))
}

pub(super) fn reference<'a>(schema: &Value, root: &'a Value) -> Option<&'a Value> {
    let pointer = schema["$ref"].as_str()?.strip_prefix('#')?;
    root.pointer(pointer).filter(|_| has_only(schema, &["$ref"]))
}

/// The `X` of a schema that says "`X` or null".
pub(super) fn without_null(schema: &Value) -> Option<Value> {
    let other = |choices: &Value, null: Value| match choices.as_array()?.as_slice() {
        [one, other] | [other, one] if *one == null => Some(other.clone()),
        _ => None,
    };
    if has_only(schema, &["anyOf"]) {
        return other(&schema["anyOf"], json!({"type": "null"}));
    }
    // These may rule null out again.
    let limits_null = ["enum", "const", "not", "allOf", "anyOf", "oneOf", "$ref"];
    let kind = other(&schema["type"], json!("null"))
        .filter(|_| limits_null.iter().all(|key| schema.get(key).is_none()))?;
    let mut inner: Map<String, Value> = schema.as_object()?.clone();
    inner.insert("type".into(), kind);
    Some(inner.into())
}

pub(super) fn is_plain_array(schema: &Value) -> bool {
    let is_within = |key: &str, least| {
        schema.get(key).is_none_or(|count| {
            count.as_u64().is_some_and(|count| (least..=MOST_LISTED_ITEMS).contains(&count))
        })
    };
    has_only(schema, &["type", "items", "minItems", "maxItems"])
        && schema["items"].is_object()
        && is_within("minItems", 0)
        && is_within("maxItems", 2)
}

pub(super) fn is_plain_object(schema: &Value) -> bool {
    let declared = schema["properties"].as_object().map(Map::len);
    has_only(schema, &["type", "properties", "required", "additionalProperties"])
        && declared
            .map_or(schema["additionalProperties"] == false, |count| count <= MOST_PROPERTIES)
        && !schema["additionalProperties"].is_object()
        && required_names(schema).all(|name| schema["properties"].get(name).is_some())
}

pub(super) fn required_names(schema: &Value) -> impl Iterator<Item = &str> {
    schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

pub(super) fn count_dates(schema: &Value) -> usize {
    let own = usize::from(schema["format"] == "when");
    let inner = match schema {
        Value::Object(fields) => fields.values().map(count_dates).sum(),
        Value::Array(items) => items.iter().map(count_dates).sum(),
        _ => 0,
    };
    own + inner
}
