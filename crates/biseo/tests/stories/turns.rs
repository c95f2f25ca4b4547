use std::time::Duration;

use biseo::model::{Model, ModelError, ModelRequest, ModelTurn, OnText, async_trait};
use biseo::{CallOutcome, Check, Error, Language, Limits, Message, Result, Status, Write, tool};
use serde_json::json;

use crate::desk::*;

/// A model that never answers.
pub struct Silent;

#[async_trait]
impl Model for Silent {
    fn name(&self) -> &str {
        "silent"
    }

    async fn respond(&self, _: &ModelRequest, _: OnText<'_>) -> Result<ModelTurn, ModelError> {
        std::future::pending().await
    }
}

#[tokio::test]
async fn p11_a_tool_that_fails_panics_or_hangs_changes_nothing_and_the_model_hears_of_it() {
    /// Stage a note, then go wrong.
    #[tool]
    async fn trouble(cx: &Write, how: String) -> Result<u8> {
        cx.records().insert(&note("half done"))?;
        cx.set_state("touched", true)?;
        match how.as_str() {
            "panic" => panic!("boom"),
            "hang" => std::future::pending().await,
            other => Ok(other.parse()?),
        }
    }
    let mut limits = Limits::default();
    limits.tool_time = Duration::from_millis(500);
    let desk = Desk::with(agent().tool(trouble()).limits(limits)).await;
    for (how, heard) in [("error", "invalid digit"), ("panic", "boom"), ("hang", "did not finish")]
    {
        desk.model.calls("trouble", json!({"how": how})).says("That broke.");
        let turn = desk.order("Go").await;
        assert_eq!((turn.status, turn.calls[0].outcome), (Status::Done, CallOutcome::Error));
        assert!(desk.last_prompt().contains(heard));
    }
    assert!(desk.notes().await.is_empty() && desk.session.state().await.unwrap().is_empty());
}

#[tokio::test]
async fn p11_the_session_is_usable_after_each_limit() {
    let mut limits = Limits::default();
    (limits.steps, limits.repeats, limits.retries) = (5, 2, 1);
    let desk = Desk::with(agent().limits(limits)).await;
    let stopped_by = async |code: &str| {
        let turn = desk.say("Go").await;
        assert_eq!((turn.status, codes(&turn)), (Status::Failed, vec![code]));
        turn
    };
    (0..5).for_each(|n| drop(desk.model.calls("find", json!({"text": n.to_string()}))));
    stopped_by("step_limit").await;
    (0..3).for_each(|_| drop(desk.model.calls("find", json!({}))));
    assert_eq!(refusals(&stopped_by("repeat_limit").await), [None, None, Some(Check::Limit)]);
    desk.model.says("").calls("nonsense", json!({}));
    stopped_by("unusable_output").await;
    stopped_by("model_failed").await;

    desk.model.says("Still here.");
    assert_eq!(desk.say("Hello").await.reply, "Still here.");
    desk.assert_every_call_was_answered();
}

#[tokio::test]
async fn a_turn_has_a_time_limit() {
    let mut limits = Limits::default();
    limits.turn_time = Duration::from_millis(20);
    let desk = Desk::with(agent().limits(limits)).await;
    let session =
        biseo::host::with_model(&desk.runtime, Silent).session("notes", &desk.me, "s1").unwrap();
    assert_eq!(codes(&session.send("Hello").await.unwrap()), ["time_limit"]);
}

#[tokio::test]
async fn an_unclear_date_is_a_question_whose_answer_code_reads() {
    let desk = Desk::new().await;
    desk.model.calls("save", json!({"text": "운동", "when": "내일 8시"}));
    let asked = desk.say("내일 8시 운동").await;
    assert_eq!((asked.status, refusals(&asked)), (Status::Done, vec![Some(Check::Question)]));

    let desk = desk.restart(agent()).await;
    let turn = desk.say("저녁").await;
    assert_eq!(turn.approvals[0].changes[0].after.as_ref().unwrap()["due"], "2026-07-09 20:00:00");
    assert!(desk.model.requests().is_empty());
    let trace = json!(desk.session.trace().await.unwrap()).to_string();
    assert!(trace.contains(r#""read_as":{"date":"2026-07-09","time":"20:00"}"#), "{trace}");
}

#[tokio::test]
async fn a_call_written_as_text_goes_through_the_same_guard() {
    let desk = Desk::new().await;
    desk.model.says(r#"<tool_call>{"name": "save", "arguments": {"text": "a"}}</tool_call>"#);
    assert_eq!(desk.say("Note a").await.status, Status::Waiting);
    desk.model.says("<think>Hm.</think>Hello.");
    assert_eq!(desk.say("Hello").await.reply, "Hello.");
}

#[tokio::test]
async fn replies_follow_the_message_unless_the_user_has_a_language() {
    let desk = Desk::new().await;
    desk.model.calls("save", json!({"text": "a"}));
    assert_eq!(desk.say("메모해 줘").await.language, Language::Korean);
    assert_eq!(desk.say("no").await.language, Language::Korean);
    desk.model.says("Hello.");
    let english =
        desk.runtime.session("notes", &user("me").language(Language::English), "s1").unwrap();
    assert_eq!(english.send("안녕").await.unwrap().language, Language::English);
}

#[tokio::test]
async fn input_past_the_limits_is_refused_before_anything_is_stored() {
    let desk = Desk::new().await;
    for message in
        [Message::new(" \n"), Message::new("a".repeat(100_001)), Message::new("a").key("")]
    {
        assert!(matches!(desk.session.send(message).await, Err(Error::Input(_))));
    }
    for id in ["", "a\nb", &"a".repeat(201)] {
        assert!(matches!(desk.runtime.session("notes", &desk.me, id), Err(Error::Input(_))));
    }
    assert!(desk.session.trace().await.unwrap().is_empty());
}

#[tokio::test]
async fn a_question_is_closed_by_a_no_or_by_another_message() {
    for (between, replies) in [("아니", 1), ("오늘 날씨 좋다", 2)] {
        let desk = Desk::new().await;
        desk.model
            .calls("save", json!({"text": "운동", "when": "내일 8시"}))
            .says("그렇군요.")
            .says("네?");
        for message in ["내일 8시 운동", between] {
            desk.say(message).await;
        }
        assert_eq!(desk.model.requests().len(), replies);
        assert!(desk.say("저녁").await.calls.is_empty());
    }
}
