use biseo_core::model::{Effect, ToolSpec};
use biseo_core::repair;
use biseo_core::schema::Schema;
use serde_json::{Value, json};

pub fn schema(json: Value) -> Schema {
    Schema::new(json).unwrap()
}

/// A message as the runtime reads it: recovered calls are checked like native ones.
pub fn message(raw: &str, tool: &str, schema: &Schema) -> Result<Value, String> {
    let tools = [ToolSpec::new(tool, "", Effect::Read, schema.json().clone())];
    let (text, proposed) = repair::message(raw, &tools)?;
    let mut calls = Vec::new();
    for call in proposed {
        let arguments = repair::arguments(&call.arguments, schema)?;
        calls.push(json!({"name": call.tool, "arguments": arguments}));
    }
    Ok(json!({"text": text, "calls": calls}))
}

fn note() -> Schema {
    schema(json!({
        "type": "object",
        "properties": {
            "text": {"type": "string"},
            "count": {"type": "integer"},
            "ratio": {"type": "number"},
            "done": {"type": "boolean"},
            "tags": {"type": "array", "items": {"type": "string"}},
        },
        "additionalProperties": false,
    }))
}

#[test]
fn every_labelled_case_has_its_outcome() {
    let file: Value = serde_json::from_str(include_str!("model-output.json")).unwrap();
    let cases = file["cases"].as_array().unwrap();
    // A turn that hit its token limit is refused by the turn machine, before any repair.
    for case in cases.iter().filter(|case| case["finish"] != "length") {
        let (raw, schema) = (case["raw"].as_str().unwrap(), schema(case["schema"].clone()));
        let outcome = match case["where"].as_str().unwrap() {
            "tool_arguments" => repair::arguments(raw, &schema),
            "structured_answer" => repair::answer(raw, &schema),
            _ => message(raw, case["tool"].as_str().unwrap(), &schema),
        };
        let id = &case["id"];
        assert_eq!(outcome.as_ref().ok(), case.get("expect"), "{id}: {outcome:?}");
    }
}

#[test]
fn wrapping_and_notation_are_repaired() {
    for (raw, expected) in [
        ("{count: 3, /* three */ done: True} // ok", json!({"count": 3, "done": true})),
        (
            r#"{"count": 3.0, "ratio": "0.10", "done": "false"}"#,
            json!({"count": 3, "ratio": 0.1, "done": false}),
        ),
        (r#"{"count": 9007199254740993.0}"#, json!({"count": 9_007_199_254_740_993_u64})),
        (r#"{"count": "18446744073709551615"}"#, json!({"count": u64::MAX})),
        ("{\"text\": \"a\nb\"}", json!({"text": "a\nb"})),
        (r#"{"text": "<think>a</think> </think>"}"#, json!({"text": "<think>a</think> </think>"})),
        (r#"<think>Maybe {"count</think>{"count": 2}"#, json!({"count": 2})),
        ("Maybe {\"count\": 1}.\n</think>\n{\"count\": 2}", json!({"count": 2})),
        (r#"<think>{"text": "</think>"}</think>{"count": 2}"#, json!({"count": 2})),
        (r#"For {name} [see below]: {"count": 2}"#, json!({"count": 2})),
        ("```json\n\"{\\\"count\\\": 2}\"\n```", json!({"count": 2})),
    ] {
        let expected = Some(expected);
        assert_eq!(repair::arguments(raw, &note()).ok(), expected, "{raw}");
        assert_eq!(repair::answer(raw, &note()).ok(), expected, "{raw}");
    }
}

#[test]
fn a_second_reading_is_sent_back() {
    for raw in [
        r#"{"count": 123456789012345678901234}"#,
        r#"{"count": -9223372036854775809}"#,
        r#"{"count": 2.00000000000000000001}"#,
        r#"{"count": "007"}"#,
        r#"{"ratio": "0.12345678901234567890123"}"#,
        r#"{"ratio": NaN}"#,
        r#"{"ratio": 1e999}"#,
        r#"{"ratio": 1e-999}"#,
        r#"{"text": 42}"#,
        r#"{"text": "C:\Users\new"}"#,
        r#"{"text": "end with "} and go on"}"#,
        r#"{"text": "a"}, "count": 2"#,
        r#""text": "a", "inner": {"count": 2}"#,
        r#"{broken "inner": {"count": 2}}"#,
        r#"{"tags": "red"}"#,
        r#"{"tags": "[\"red\""}"#,
        r#"{"other": null}"#,
        r#"[{"count": 1}]"#,
        r#"{"count": 1} No, {"count": 2"#,
        r#"{"count": 1} No, {"count": 2.5}"#,
        r#"So. <think>{"count": 1}"#,
        "<think>Done.</think>",
    ] {
        assert!(repair::arguments(raw, &note()).is_err(), "{raw}");
        assert!(repair::answer(raw, &note()).is_err(), "{raw}");
    }
}

#[test]
fn an_answer_may_be_repeated_or_stand_beside_other_json() {
    for raw in [r#"{"count": 1}, that is {"count": 1}"#, r#"For {"id": 7} [1]: {"count": 1}"#] {
        assert_eq!(repair::answer(raw, &note()), Ok(json!({"count": 1})));
        assert!(repair::arguments(raw, &note()).is_err());
    }
}

#[test]
fn an_answer_may_have_any_root_type() {
    let (integer, string) = (json!({"type": "integer"}), json!({"type": "string"}));
    for (root, raw, expected) in [
        (&integer, "It is:\n```json\n42\n```", Some(json!(42))),
        (&integer, "42 or 43", None),
        (&integer, "42\n43", None),
        (&string, r#""a </think> [1]""#, Some(json!("a </think> [1]"))),
        (&string, "I cannot say.", None),
        (&json!({"enum": ["bug", "question"]}), "bug\n", Some(json!("bug"))),
        (&json!({"type": "array", "items": integer}), "Here: ['1', 2]", Some(json!([1, 2]))),
        (&json!({"type": "array"}), "[[1], [2]", None),
    ] {
        assert_eq!(repair::answer(raw, &schema(root.clone())).ok(), expected, "{raw}");
    }
}

#[test]
fn coercion_follows_references_and_unions() {
    let variant = |tag, kind| {
        json!({"type": "object", "required": ["kind"],
            "properties": {"kind": {"const": tag}, "value": {"type": kind}}})
    };
    let schema = schema(json!({
        "type": "object",
        "properties": {
            "items": {"type": "array", "items": {"$ref": "#/$defs/item"}},
            "limit": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
            "either": {"type": ["integer", "string"]},
            "pair": {"prefixItems": [{"type": "string"}, {"allOf": [{"enum": [1, 2]}]}]},
            "next": {"$ref": "#"},
        },
        "$defs": {"item": {"oneOf": [variant("word", "string"), variant("count", "integer")]}},
    }));
    let items = json!([{"kind": "word", "value": "1"}, {"kind": "count", "value": "1"},
        {"kind": "count", "value": null}]);
    let raw = json!({"items": items.to_string(), "limit": "5", "either": "5", "pair": ["1", "1"],
        "next": {"limit": null, "next": null}});
    let expected = json!({
        "items": [{"kind": "word", "value": "1"}, {"kind": "count", "value": 1}, {"kind": "count"}],
        "limit": 5, "either": "5", "pair": ["1", 1], "next": {"limit": null},
    });
    assert_eq!(repair::arguments(&raw.to_string(), &schema), Ok(expected));
}

const CALL: &str = r#"<tool_call>{"name": "note", "arguments": {"count": 1}}</tool_call>"#;

#[test]
fn calls_are_recovered_from_text() {
    let one = json!({"count": 1});
    let qwen = "<tool_call>\n<function=note>\n<parameter=text>\n 007 </think>\n\n</parameter>\n\
        <parameter=count>\n7\n</parameter>\n<parameter=tags>\n[\"a\"]\n</parameter>\n\
        <parameter=ratio>\nnull\n</parameter>\n</function>\n</tool_call>";
    let tags = json!({"text": "</tool_call> ``` <tool_call>"});
    for (raw, text, arguments) in [
        (format!("One moment. {CALL}\n{CALL}"), "One moment.", vec![one.clone(), one.clone()]),
        (format!("Try {CALL} or <tool_call>{{x\n</think>No need."), "No need.", vec![]),
        (format!("```\ncode\n```\n{CALL}"), "```\ncode\n```", vec![one.clone()]),
        (qwen.into(), "", vec![json!({"text": " 007 </think>\n", "count": 7, "tags": ["a"]})]),
        (
            format!("<tool_call>[{{'name': 'note', 'arguments': {tags}}}]</tool_call>"),
            "",
            vec![tags.clone()],
        ),
        (r#"{"name": "note", "parameters": "{\"count\": 1}"}"#.into(), "", vec![one.clone()]),
        (r#"<function=note>{"count": 1}</function>"#.into(), "", vec![one.clone()]),
    ] {
        let call = |arguments| json!({"name": "note", "arguments": arguments});
        let calls: Vec<_> = arguments.iter().map(call).collect();
        let expected = json!({"text": text, "calls": calls});
        assert_eq!(message(&raw, "note", &note()), Ok(expected), "{raw}");
    }
}

#[test]
fn quoted_tags_stay_text() {
    for raw in [
        format!("Like `{CALL}`."),
        format!("Like this:\n~~~xml\n{CALL}\n~~~"),
        format!("The mail says:\n> {CALL}"),
        json!({"example": CALL}).to_string(),
        "Calls go between <tool_call> and </tool_call>, thoughts after `<think>`.".into(),
        r#"{"name": "Minsu", "arguments": 2}"#.into(),
        "3 < 4, 14:00~15:00 [회의".into(),
    ] {
        let expected = json!({"text": raw, "calls": []});
        assert_eq!(message(&raw, "note", &note()), Ok(expected));
    }
}

#[test]
fn one_doubtful_call_sends_the_whole_message_back() {
    for raw in [
        format!("{CALL}\n<tool_call>"),
        format!("I could send {CALL} but will not."),
        CALL.replace("</tool_call>", ""),
        CALL.replace("<tool_call>", ""),
        CALL.replace("1}", "1, \"count\": 2}"),
        CALL.replace("\"arguments\"", "\"dry_run\": true, \"arguments\""),
        r#"{"name": "note", "arguments": {"cou"#.into(),
        "<function=note><parameter=text>a<parameter=count>1</parameter></function>".into(),
    ] {
        assert!(message(&raw, "note", &note()).is_err(), "{raw}");
    }
}

#[test]
fn size_and_nesting_have_limits() {
    let any = schema(json!({}));
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(repair::answer(&nested(64), &any).is_ok());
    assert!(repair::answer(&nested(65), &any).unwrap_err().contains("64 levels"));
    assert!(repair::answer(&" ".repeat(9 << 20), &any).unwrap_err().contains("8 MiB"));
}

/// Quadratic work on any of these would not finish.
#[test]
fn long_runs_of_one_piece_hold_no_answer_and_no_call() {
    let tools = [ToolSpec::new("note", "", Effect::Read, json!({}))];
    for piece in
        ["{", "[", "{a} ", "[/*]", "/*\n", " \\\"", "` ", "<think></think>", "x<tool_call>"]
    {
        let raw = piece.repeat((1 << 18) / piece.len());
        assert!(repair::answer(&raw, &note()).is_err(), "{piece}");
        let calls = repair::message(&raw, &tools).map_or(0, |(_, calls)| calls.len());
        assert_eq!(calls, 0, "{piece}");
    }
}

/// What follows a tag counts as the start of a line, where a fence may open.
#[test]
fn a_long_line_of_tags_and_code_is_read_in_linear_time() {
    let (piece, count) = ("<think></think>~~~a~", 200_000);
    let (said, _) = repair::message(&piece.repeat(count), &[]).unwrap();
    assert!(said == "~~~a~".repeat(count));
}
