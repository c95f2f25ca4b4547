#![expect(dead_code, reason = "these types exist for their schemas")]

use std::collections::BTreeMap;

use biseo_core::repair;
use biseo_core::schema::Schema;
use schemars::JsonSchema;
use serde_json::json;

use crate::cases::schema;

#[derive(JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    /// Has no time.
    Todo,
    Meeting,
}

#[derive(JsonSchema)]
struct Item {
    title: String,
    #[schemars(extend("format" = "when"))]
    when: Option<String>,
    /// What it is.
    kind: Option<Kind>,
    scores: BTreeMap<String, Option<f64>>,
}

#[derive(JsonSchema)]
#[serde(tag = "shape")]
enum Shape {
    Circle { radius: u32 },
    Point,
}

#[derive(JsonSchema)]
enum Fill {
    Colour(String),
    Grey(u8),
}

#[derive(JsonSchema)]
struct Drawing {
    #[serde(flatten)]
    shape: Shape,
    #[serde(flatten)]
    fill: Fill,
    inner: Option<Box<Drawing>>,
}

#[test]
fn a_type_gives_a_plain_closed_schema() {
    let expected = json!({"type": "array", "items": {
        "type": "object",
        "properties": {
            "title": {"type": "string"},
            "when": {"type": "string", "format": "when"},
            "kind": {"type": "string", "enum": ["meeting", "todo"],
                "description": "What it is.\ntodo: Has no time."},
            "scores": {"type": "object", "additionalProperties": {"type": ["number", "null"]}},
        },
        "required": ["title", "scores"],
        "additionalProperties": false,
    }});
    assert_eq!(Schema::json_for::<Vec<Item>>(), expected);
}

#[test]
fn flattened_and_recursive_types_take_their_own_fields_only() {
    let schema = schema(Schema::json_for::<Drawing>());
    let mut drawing = json!({"shape": "Circle", "radius": 2, "Grey": 1,
        "inner": {"shape": "Point", "Colour": "red"}});
    assert_eq!(schema.check(&drawing), Ok(()), "{schema:?}");
    drawing["inner"]["radius"] = json!(2);
    assert!(schema.check(&drawing).is_err());
}

#[test]
fn a_report_names_each_field_and_stays_short() {
    let items = schema(Schema::json_for::<Vec<Item>>());
    let report = items.check(&json!([{"title": 1, "kind": "party", "extra": 0}])).unwrap_err();
    for part in ["0/title: 1 is not of type \"string\"", "\"todo\"", "scores", "extra"] {
        assert!(report.contains(part), "{report}");
    }
    let long = json!(vec!["가".repeat(1000); 100]);
    assert!(items.check(&long).unwrap_err().chars().count() < 1000);

    let shape = schema(Schema::json_for::<Shape>());
    let report = shape.check(&json!({"shape": "Circle", "radius": "big"}));
    assert_eq!(report.unwrap_err(), "radius: \"big\" is not of type \"integer\"");
}

#[test]
fn a_broken_or_outside_schema_is_refused() {
    assert!(Schema::new(json!({"type": "text"})).is_err());
    let file = concat!("file://", env!("CARGO_MANIFEST_DIR"), "/tests/repair/model-output.json");
    assert!(Schema::new(json!({"$ref": file})).is_err());
}

/// Trying every branch at every level would not finish.
#[test]
fn a_fault_deep_in_a_recursive_union_is_reported() {
    let node =
        |op| json!({"type": "object", "properties": {"inner": {"$ref": "#"}, "op": {"const": op}}});
    let schema = schema(json!({"oneOf": [node("and"), node("or"), node("not")]}));
    let nest = |leaf| (0..60).fold(leaf, |inner, _| json!({"inner": inner, "op": "not"}));
    let (good, bad) = (nest(json!({"op": "or"})), nest(json!(1)));
    assert_eq!(repair::answer(&good.to_string(), &schema), Ok(good));
    assert!(repair::answer(&bad.to_string(), &schema).is_err());
}
