use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::*;

fn schema() -> Value {
    json!({
        "type": "object",
        "$defs": {"Kind": {"oneOf": [{"const": "todo"}, {"enum": ["reminder"]}]}},
        "properties": {
            "items": {"type": "array", "items": {
                "type": "object",
                "required": ["title"],
                "properties": {
                    "title": {"type": "string"},
                    "when": {"type": ["string", "null"], "format": "when"},
                    "members": {"type": ["array", "null"], "items": {"type": "string"}},
                    "kind": {"anyOf": [{"$ref": "#/$defs/Kind"}, {"type": "null"}]},
                },
            }},
            "set": {"type": "object", "properties": {"count": {"type": "integer"}}},
            "urgent": {"type": "boolean"},
            "endless": {"$ref": "#/properties/endless"},
        },
    })
}

fn arguments(marked: &str) -> Result<Value, ExampleError> {
    Example::parse(Some("tool"), marked)?.arguments(&schema())
}

#[test]
fn marks_become_nested_arguments() {
    let cases = [
        (
            "[items.when 내일] [items.members 민수], [items.members 지영]이랑 [items.when 3시]에 [items.title 회의]",
            json!({"items": [{"title": "회의", "when": "내일 3시", "members": ["민수", "지영"]}]}),
        ),
        (
            "[items.title a] [items.members b] [items and] [items.members c] [items.title d]",
            json!({"items": [{"title": "a", "members": ["b"]}, {"title": "d", "members": ["c"]}]}),
        ),
        (
            "[items.when 내일] [items.title a] [items.when 모레] [items.title b]",
            json!({"items": [{"title": "a", "when": "내일"}, {"title": "b", "when": "모레"}]}),
        ),
        (
            r"[items.kind=reminder Remind me] of [items.title \[1\]]",
            json!({"items": [{"title": "[1]", "kind": "reminder"}]}),
        ),
        ("[set.count 3] [urgent=true now]", json!({"set": {"count": 3}, "urgent": true})),
        ("no marks", json!({})),
        ("with [_.members Bob]", json!({})),
    ];
    for (marked, expected) in cases {
        assert_eq!(arguments(marked), Ok(expected), "{marked}");
    }
}

#[test]
fn mistakes_are_named() {
    let cases = [
        ("[items.titel a]", "title, when, members, kind"),
        ("[items.title.x a]", "has no fields"),
        ("[items.when 내일]", "`title` is required"),
        ("[items.title a] [items.title b]", "marked twice"),
        ("[items.title a] [items.kind=chore b]", r#"["todo","reminder"]"#),
        ("[set.count three]", "[set.count=VALUE words]"),
        ("[items.title a", "never closed"),
        ("a]", "closes nothing"),
        ("[items.title a [items.when b]]", "inside another"),
        ("[items.title]", "[argument words]"),
        ("[items..title a]", "[argument words]"),
        (" ", "empty"),
        (&"a".repeat(301), "300 characters"),
    ];
    for (marked, expected) in cases {
        let error = arguments(marked).unwrap_err().to_string();
        assert!(error.contains(expected), "{marked}: {error}");
    }
}

#[test]
fn a_file_has_tools_none_and_amendments() {
    let yaml =
        "save:\n- Add [items.title tea]\nnone:\n- no\namend:\n  save:\n  - no, [items.when 4pm]";
    let examples = Example::from_yaml(yaml).unwrap();
    let read: Vec<_> = examples.iter().map(|e| (e.tool.as_deref(), &*e.text, e.amends)).collect();
    let save = Some("save");
    assert_eq!(read, [(save, "Add tea", false), (None, "no", false), (save, "no, 4pm", true)]);
    assert_eq!(examples[2].arguments(&schema()), Ok(json!({"items": [{"when": "4pm"}]})));
    assert!(examples[2].marks[0].is_date(&schema()));
}

#[test]
fn a_bad_file_says_where_and_why() {
    let cases = [
        ("save:\n- [title a]", "quotes"),
        ("- a", "line 1"),
        ("amend:\n  save:\n  - no", "what changes"),
        ("save:\n- a\n- b [c", "save, example 2"),
        ("save: [a]\nsave: [b]", "save"),
        (&format!("save:\n{}", "- a\n".repeat(4001)), "4000"),
    ];
    for (yaml, expected) in cases {
        let error = Example::from_yaml(yaml).unwrap_err().to_string();
        assert!(error.contains(expected), "{yaml}: {error}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn marks_cover_trimmed_text_in_order(
        marked in r"(\[(items|items.title|items.when|set|endless|urgent=true) [ a가]{1,4}\]|[ a가]{1,3}|[\[\]\\=.]){0,8}"
    ) {
        if let Ok(example) = Example::parse(Some("tool"), &marked) {
            prop_assert!(example.marks.is_sorted_by(|a, b| a.range.end <= b.range.start));
            for mark in &example.marks {
                let words = &example.text[mark.range.clone()];
                prop_assert!(!words.is_empty() && words == words.trim());
            }
            prop_assert!(example.arguments(&schema()).ok().is_none_or(|value| value.is_object()));
        }
    }
}
