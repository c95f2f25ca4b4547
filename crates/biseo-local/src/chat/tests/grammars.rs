//! What the grammar lets a model write.

use std::sync::{Arc, LazyLock};

use biseo_core::schema::Schema;
use llguidance::api::TopLevelGrammar;
use llguidance::toktrie::{TokEnv, TokenizerEnv};
use llguidance::{Matcher, ParserFactory};
use proptest::prelude::*;
use proptest::test_runner::{Config as Cases, RngSeed};

use super::*;
use crate::chat::grammar;
use crate::chat::habits::without_echoes;
use crate::chat::prompt::{Format, Stage};

struct Family {
    vocabulary: Arc<Vocabulary>,
    parsers: ParserFactory,
}

static LOADED: LazyLock<[Family; 2]> = LazyLock::new(|| {
    FAMILIES.map(|name| {
        let vocabulary = Arc::new(vocabulary(name));
        let mut parsers = ParserFactory::new_simple(&(vocabulary.clone() as TokEnv)).unwrap();
        parsers.quiet();
        Family { vocabulary, parsers }
    })
});

impl Family {
    fn matcher(&self, request: &ModelRequest) -> Matcher {
        let lark = grammar::for_turn(request, Stage::Tools, &self.vocabulary, &|_| false);
        Matcher::new(Ok(self.parsers.create_parser(TopLevelGrammar::from_lark(lark)).unwrap()))
    }

    /// A turn of a model that writes at random, but likes to close what it has opened.
    fn babble(&self, request: &ModelRequest, seed: u64) -> Vec<ProposedCall> {
        let (mut matcher, mut random) = (self.matcher(request), fastrand::Rng::with_seed(seed));
        let mut output = Vec::new();
        loop {
            let allowed = matcher.compute_mask_or_eos().unwrap().to_list();
            let closes = |token: &u32| {
                matches!(self.vocabulary.spelling(*token), b"\"" | b"}" | b"]" | b",")
            };
            let closing = random.choice(Vec::from_iter(allowed.iter().copied().filter(closes)));
            let token = closing.filter(|_| random.u8(..3) == 0).or(random.choice(allowed)).unwrap();
            if token == self.vocabulary.eos_token() {
                let output = String::from_utf8(output).unwrap();
                return Format::of(&self.vocabulary).parse_calls(&output).expect(&output);
            }
            matcher.consume_token(token).unwrap();
            output.extend(self.vocabulary.spelling(token));
        }
    }
}

fn allows(request: &ModelRequest, arguments: Value) -> bool {
    let call = json!([{"name": request.tools[0].name, "arguments": arguments}]);
    let text = format!("<tool_call>{}</tool_call>", crate::chat::script::spaced_json(&call));
    let mut matcher = LOADED[0].matcher(request);
    let tokens = LOADED[0].vocabulary.tokenize(&text);
    matcher.consume_tokens(&tokens).is_ok() && matcher.is_accepting().unwrap()
}

fn schemas() -> Vec<Value> {
    let string = json!({"type": "string"});
    let node = object(
        json!({"name": string, "next": {"anyOf": [{"$ref": "#/$defs/node"}, {"type": "null"}]}}),
        &["next"],
    );
    vec![
        object(json!({}), &[]),
        json!({"type": "object"}),
        object(
            json!({"a": {"type": "integer", "minimum": 1, "maximum": 9, "format": "uint8"}, "b": {"type": "boolean"}, "c": string}),
            &["b"],
        ),
        object(
            json!({"따옴표 \"\\": {"enum": ["가", 1, null]}, "title": {"type": ["string", "null"], "maxLength": 3}}),
            &["title"],
        ),
        object(
            json!({"code": {"type": "string", "pattern": "^[A-Z]{2}$"}, "never": false, "when": {"type": "string", "format": "when"}}),
            &["code", "when"],
        ),
        object(
            json!({"rows": {"type": "array", "items": object(json!({"n": {"const": 1}}), &[]), "minItems": 2, "maxItems": 3}}),
            &["rows"],
        ),
        object(
            json!({"one": {"type": "array", "items": string, "maxItems": 1}, "any": {"type": "array", "items": string}}),
            &["one", "any"],
        ),
        object(
            json!({"either": {"oneOf": [{"const": "x"}, object(json!({"y": string}), &["y"])]}}),
            &["either"],
        ),
        json!({"$defs": {"node": node}, "$ref": "#/$defs/node"}),
    ]
}

#[test]
fn whatever_a_model_writes_is_a_valid_call() {
    for schema in schemas() {
        let checker = Schema::new(schema.clone()).unwrap();
        let mut request = note_request("Note \"tea\" for 민수\\ tomorrow");
        request.tools[0].parameters = schema;
        request.answer_tool = Some("note".into());
        for (family, seed) in
            LOADED.iter().flat_map(|family| (0..5).map(move |seed| (family, seed)))
        {
            let [call] = &family.babble(&request, seed)[..] else { panic!("not one call") };
            let arguments = serde_json::from_str(&call.arguments).unwrap();
            assert_eq!(checker.check(&arguments), Ok(()), "{arguments}");
        }
    }
}

#[test]
fn a_date_is_a_whole_phrase_of_the_user() {
    let request = note_request("Note tea tomorrow at 3pm");
    assert!(allows(&request, json!({"title": "tea", "when": "tomorrow at 3pm"})));
    assert!(!allows(&request, json!({"title": "tea"})));
    assert!(allows(&note_request("Note tea"), json!({"title": "tea"})));
    for when in ["tomorrow", "2026-07-09T15:00", "tea", ""] {
        assert!(!allows(&request, json!({"title": "tea", "when": when})), "{when}");
    }
}

#[test]
fn earlier_dates_count_only_while_their_request_is_open() {
    let mut request = note_request("Note tea tomorrow at 3pm");
    request.messages.extend([said("Noted."), user("no, 4pm")]);
    let corrected = json!({"title": "tea", "when": "tomorrow at 4pm"});
    assert!(!allows(&request, corrected.clone()));
    request.waiting = vec![proposed("note", json!({"title": "tea"}))];
    assert!(allows(&request, corrected));
}

#[test]
fn an_argument_that_the_examples_quote_is_quoted() {
    let mut request = note_request("Note \"green tea\" (Mom's) tomorrow 민수랑");
    request.messages.splice(0..0, [user("List"), result("list", r#"{"rows": [{"id": "x7"}]}"#)]);
    for title in ["green tea", "tea", "Mom's", "Mom", "(Mom's)", "민수", "x7", "List"] {
        assert!(allows(&request, json!({"title": title, "when": "tomorrow"})), "{title}");
    }
    for title in ["coffee", "gree", "reen tea", "tea ", "수랑", "tomorrow", "(Mom's) tomorrow", ""]
    {
        assert!(!allows(&request, json!({"title": title, "when": "tomorrow"})), "{title}");
    }
}

#[test]
fn other_text_is_free() {
    let invented = json!({"title": "a summary in new words"});
    let mut request = note_request("Note tea");
    request.examples = Example::from_yaml("note: ['Note [title=drink tea]']").unwrap().into();
    assert!(allows(&request, invented.clone()));
    request.examples = Arc::new([]);
    assert!(allows(&request, invented.clone()));
    assert!(allows(&note_request(&"many words ".repeat(500)), invented));
}

#[test]
fn a_required_date_that_nobody_gave_is_not_invented() {
    let mut request = note_request("Note tea");
    request.tools[0].parameters["required"] = json!(["title", "when"]);
    assert!(allows(&request, json!({"title": "tea", "when": "tea"})));
    assert!(!allows(&request, json!({"title": "tea", "when": "tomorrow"})));
}

#[test]
fn a_tool_that_requires_an_id_waits_until_there_is_one() {
    let mut request = note_request("Get tea");
    request.tools.insert(0, tool("get", "", object(json!({"id": {"type": "string"}}), &["id"])));
    request.examples = Example::from_yaml("get: ['Get [id a81k]']").unwrap().into();
    assert!(!allows(&request, json!({"id": "tea"})));
    request.messages = vec![user("List"), result("list", r#"["abc"]"#), user("Get tea or x7")];
    let verdicts = ["abc", "x7", "tea"].map(|id| allows(&request, json!({"id": id})));
    assert_eq!(verdicts, [false, true, false]);

    // Qwen3 sees earlier results, so it may use their ids.
    request.messages[2] = user("Get the first one");
    request.answer_tool = Some("get".into());
    let calls = (0..10).flat_map(|seed| LOADED[1].babble(&request, seed));
    let ids = Vec::from_iter(calls.filter(|call| call.tool == "get").map(|call| call.arguments));
    assert!(!ids.is_empty() && ids.iter().all(|id| id == r#"{"id": "abc"}"#));
}

#[test]
fn words_said_once_fill_one_argument() {
    let tidied = |text, required: Value| {
        let mut request = note_request(text);
        request.tools[0].parameters["required"] = required;
        let yaml = "note: ['[title tea]', '[title tea] [when now]']";
        request.examples = Example::from_yaml(yaml).unwrap().into();
        without_echoes(&proposed("note", json!({"when": "noon", "title": "noon"})), &request)
    };
    assert_eq!(tidied("Note noon", json!([])).unwrap(), r#"{"title":"noon"}"#);
    assert_eq!(tidied("Note noon at noon", json!([])), None);
    assert_eq!(tidied("Note noon", json!(["when"])), None);
}

proptest! {
    #![proptest_config(Cases { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Cases::default() })]

    #[test]
    fn any_message_can_be_quoted(text in r#"(\PC|[ \n\t"\\/<>\x00-\x1f\x7f]){0,30}"#, seed: u64) {
        let mut request = note_request(&format!("Note {text}"));
        request.answer_tool = Some("note".into());
        let message: String = unicode_normalization::UnicodeNormalization::nfc(format!("Note {text}").as_str()).collect();
        for family in LOADED.iter() {
            let arguments: Value = serde_json::from_str(&family.babble(&request, seed)[0].arguments).unwrap();
            prop_assert!(message.contains(arguments["title"].as_str().unwrap()));
        }
    }
}

#[test]
fn smollm_sets_a_keyword_only_on_a_cue_from_the_examples() {
    let parameters = object(json!({"kind": {"type": "string", "enum": ["todo"]}}), &[]);
    for (text, is_allowed) in [("Show my Tasks", true), ("Show my day", false)] {
        let mut request = request(vec![tool("list", "", parameters.clone())], text);
        request.examples = Example::from_yaml("list:\n  - Any [kind=todo task]?").unwrap().into();
        assert_eq!(allows(&request, json!({"kind": "todo"})), is_allowed);
        assert!(allows(&request, json!({})));
    }
}

#[test]
fn the_first_word_of_a_title_is_no_member() {
    let string = json!({"type": "string"});
    let parameters = object(json!({"title": string, "member": string}), &[]);
    let mut request = request(vec![tool("delete", "", parameters)], "Delete the team lunch");
    let examples = "delete:\n  - Drop [title tea] with [member Jo]\n  - Drop [title golf]";
    request.examples = Example::from_yaml(examples).unwrap().into();
    let arguments = json!({"title": "team lunch", "member": "team"}).to_string();
    let call = ProposedCall::new("", "delete", arguments);
    assert_eq!(without_echoes(&call, &request).unwrap(), r#"{"title":"team lunch"}"#);
}
