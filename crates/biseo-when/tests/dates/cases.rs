//! The model-labelled phrases in `tests/cases`.

use biseo_when::{Language, MAX_CHARS, Resolved, When, find, resolve};
use jiff::{Timestamp, ZonedDateTime};
use serde_json::{Value, json};

use crate::now;

pub struct Case {
    pub text: String,
    pub now: ZonedDateTime,
    /// `None` when it must ask.
    pub expect: Option<Value>,
}

pub fn all() -> Vec<Case> {
    let read = |line| {
        let case: Value = serde_json::from_str(line).unwrap();
        let field = |name: &str| case[name].as_str().unwrap();
        Case {
            text: field("text").to_owned(),
            now: field("now").parse::<Timestamp>().unwrap().in_tz(field("tz")).unwrap(),
            expect: Some(case["expect"].clone()).filter(|expect| expect.get("ask").is_none()),
        }
    };
    [include_str!("../cases/when.jsonl"), include_str!("../cases/phrases.jsonl")]
        .into_iter()
        .flat_map(str::lines)
        .map(read)
        .collect()
}

#[test]
fn every_case_resolves_or_asks_as_labelled() {
    for Case { text, now, expect } in all() {
        let resolved = resolve(&text, &now).ok();
        assert_eq!(resolved.as_ref().map(|resolved| json!(resolved)), expect, "{text}");
        assert_eq!(
            expect.map(|expect| serde_json::from_value::<Resolved>(expect).unwrap()),
            resolved
        );
    }
}

#[test]
fn every_date_is_found_in_a_sentence() {
    for Case { text, now, .. } in all().into_iter().filter(|case| case.expect.is_some()) {
        let sentence = match Language::of(&text) {
            Some(Language::Korean) => format!("민수랑 {text}에 회의 잡아 줘"),
            _ => format!("Book the dentist {text} with Alice"),
        };
        let found: Vec<_> =
            find(&sentence).into_iter().map(|at| resolve(&sentence[at], &now)).collect();
        assert_eq!(found, [resolve(&text, &now)], "{sentence}");
    }
}

#[test]
fn a_question_names_the_choices_or_the_word() {
    for (words, language, expected) in [
        ("수요일", Language::Korean, "오늘 7월 8일(수)인가요, 7월 15일(수)인가요?"),
        ("next Friday", Language::English, "Do you mean Fri, Jul 10 or Fri, Jul 17?"),
        ("내일 7시 반", Language::Korean, "오전 7시 30분인가요, 저녁 7시 30분인가요?"),
        (
            "내일 퇴근하고 3시",
            Language::Korean,
            "‘퇴근하고’ 부분을 날짜로 이해하지 못했어요. 날짜와 시간을 다시 알려 주시겠어요?",
        ),
        (" ", Language::English, "When is it?"),
    ] {
        assert_eq!(resolve(words, &now()).unwrap_err().question(language), expected);
    }
}

#[test]
fn the_length_limit_is_exact() {
    let padded = |length: usize| format!("{:length$}", "내일");
    assert!(resolve(&padded(MAX_CHARS), &now()).is_ok());
    assert!(
        resolve(&padded(MAX_CHARS + 1), &now()).unwrap_err().to_string().contains("200 characters")
    );
}

#[test]
fn when_is_a_plain_string_with_its_own_format() {
    assert_eq!(json!(When::new("내일")), json!("내일"));
    assert_eq!(
        serde_json::from_value::<When>(json!(" ")).map(|when| when.is_blank()).ok(),
        Some(true)
    );
    let schema = schemars::SchemaGenerator::default().subschema_for::<When>();
    assert_eq!(schema.as_value(), &json!({"type": "string", "format": "when"}));
}

#[test]
fn an_end_that_the_clock_shows_no_later_than_the_start_gives_a_question() {
    let now = "2026-10-28T10:00-04:00[America/New_York]".parse().unwrap();
    for words in
        ["2026-11-01T01:30-04:00/2026-11-01T01:15-05:00", "2026-11-01T01:30-04:00 for 1 hour"]
    {
        let question = resolve(words, &now).unwrap_err().question(Language::English);
        assert!(question.contains("doesn't end after it starts"), "{words}: {question}");
    }
}
