use biseo_core::repair;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::cases::{message, schema};

/// Text made of the pieces that the readers treat specially.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = "{ } [ ] \" ' \\ \\u , : ` ``` ~~~ \n > // /* 1 e - null a 회 🙂 <think> </think> \
        <tool_call> </tool_call> <function=note> </function> <parameter=a> </parameter>";
    let piece = prop::sample::select(pieces.split(' ').chain([" "]).collect::<Vec<_>>());
    prop::collection::vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

fn object() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        any::<Option<bool>>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        awkward_text().prop_map(Value::from),
    ];
    let fields = |value| prop::collection::vec((awkward_text(), value), 0..4);
    let value = leaf.prop_recursive(3, 12, 3, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            fields(inner).prop_map(Value::from_iter),
        ]
    });
    fields(value.boxed()).prop_map(Value::from_iter)
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn wrapping_never_changes_a_value(value in object()) {
        let schema = schema(json!({"type": "object"}));
        for raw in [
            value.to_string(),
            Value::from(value.to_string()).to_string(),
            format!("<think>{{}}</think>Here:\n```json\n{value:#}\n```\nDone."),
        ] {
            prop_assert_eq!(repair::arguments(&raw, &schema), Ok(value.clone()));
            prop_assert_eq!(repair::answer(&raw, &schema), Ok(value.clone()));
        }
        let call = json!({"name": "note", "arguments": value});
        let read = message(&format!("<tool_call>{call}</tool_call>"), "note", &schema);
        prop_assert_eq!(read, Ok(json!({"text": "", "calls": [call]})));
    }

    #[test]
    fn nothing_cut_off_is_accepted(value in object()) {
        let (schema, raw) = (schema(json!({})), value.to_string());
        for (end, _) in raw.char_indices().skip(1) {
            prop_assert!(repair::arguments(&raw[..end], &schema).is_err(), "{}", &raw[..end]);
            prop_assert!(repair::answer(&raw[..end], &schema).is_err(), "{}", &raw[..end]);
        }
    }

    #[test]
    fn any_text_is_refused_or_read_the_same_twice(raw in awkward_text()) {
        let schema = schema(json!({}));
        if let Ok(value) = repair::answer(&raw, &schema) {
            prop_assert_eq!(repair::answer(&value.to_string(), &schema), Ok(value));
        }
        if let Ok(read) = message(&raw, "note", &schema) {
            prop_assert!(read["text"].as_str().unwrap().len() <= raw.len());
        }
    }
}
