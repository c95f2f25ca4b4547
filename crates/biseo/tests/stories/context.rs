use biseo::model::{Message, ModelError, ModelTurn};
use biseo::{Limits, Status};
use serde_json::json;

use crate::desk::*;

#[tokio::test]
async fn p10_history_is_trimmed_in_blocks_and_the_turn_says_so() {
    let mut limits = Limits::default();
    limits.history_tokens = 600;
    let desk = Desk::with(agent().limits(limits)).await;
    let mut warned = Vec::new();
    for number in 0..30 {
        desk.model.calls("find", json!({"text": number.to_string()})).says("Nothing.");
        warned.push(codes(&desk.say(&format!("Question {number}")).await) == ["context_trimmed"]);
    }
    desk.assert_every_call_was_answered();
    let requests = desk.model.requests();
    for (turn, request) in requests.iter().step_by(2).enumerate() {
        let whole =
            matches!(&request.messages[0], Message::User { text, .. } if text == "Question 0");
        assert_eq!(warned[turn], !whole);
        assert!(request.messages.len() < 60);
    }
    // Between trims each request only adds to the one before, so prompt caches hit.
    let trims =
        requests.windows(2).filter(|pair| !pair[1].messages.starts_with(&pair[0].messages)).count();
    assert!((1..8).contains(&trims), "{trims}");
    assert!(json!(desk.session.trace().await.unwrap()).to_string().contains("Question 0"));
}

#[tokio::test]
async fn p10_a_long_result_is_cut_for_the_model_alone_and_the_turn_says_so() {
    let mut limits = Limits::default();
    limits.result_chars = 100;
    let desk = Desk::with(agent().limits(limits)).await;
    let long = "가".repeat(500);
    desk.stored("me", &long).await;
    desk.model.calls("find", json!({})).says("A long one.");
    let turn = desk.say("Notes?").await;
    assert_eq!(codes(&turn), ["result_trimmed"]);
    assert!(desk.last_prompt().contains("[Cut:") && !desk.last_prompt().contains(&long));
    assert_eq!(turn.calls[0].result.as_ref().unwrap()[0]["text"], long);
}

#[tokio::test]
async fn p10_an_overflow_trims_drops_bound_reasoning_and_asks_again() {
    let desk = Desk::new().await;
    for _ in 0..6 {
        let mut reply = ModelTurn::new("scripted", "Hello.", Vec::new());
        reply.native = Some(json!("signature"));
        desk.model.plays(Ok(reply));
        desk.say("Hello").await;
    }
    assert!(desk.last_prompt().contains("signature"));
    desk.model.plays(Err(ModelError::ContextOverflow)).says("Hello again.");
    assert_eq!(codes(&desk.say("Hello").await), ["context_trimmed"]);
    assert!(desk.last_prompt().contains("Hello.") && !desk.last_prompt().contains("signature"));
}

#[tokio::test]
async fn p10_a_turn_that_cannot_fit_fails_and_says_so() {
    let desk = Desk::new().await;
    desk.model.plays(Err(ModelError::ContextOverflow));
    let turn = desk.say("Hello").await;
    assert_eq!((turn.status, codes(&turn)), (Status::Failed, vec!["context_overflow"]));
}

#[tokio::test]
async fn an_approval_outlives_the_trimming_of_its_turn() {
    let mut limits = Limits::default();
    limits.history_tokens = 100;
    let desk = Desk::with(agent().limits(limits)).await;
    desk.propose("a").await;
    for _ in 0..10 {
        desk.model.says("Hello.");
        desk.say("Hello").await;
    }
    assert_eq!(desk.say("yes").await.receipts.len(), 1);
}

#[tokio::test]
async fn a_past_day_is_the_latest_that_fits_the_words() {
    /// Say when something was.
    #[biseo::tool]
    fn spent(cx: &biseo::Read, when: biseo::When) -> biseo::Result<String> {
        Ok(cx.past_day(&when)?.to_string())
    }
    // It is Wednesday, 8 July 2026.
    let desk = Desk::with(bare_agent().tool(spent())).await;
    for (number, (words, day)) in [
        ("on Monday", Some("2026-07-06")),
        ("금요일에", Some("2026-07-03")),
        ("Wednesday", Some("2026-07-08")),
        ("last Wednesday", Some("2026-07-01")),
        ("November 20", Some("2025-11-20")),
        ("7월 1일", Some("2026-07-01")),
        ("7/8", Some("2026-07-08")),
        ("the 20th", Some("2026-06-20")),
        ("3일", Some("2026-07-03")),
        ("추석", Some("2025-10-06")),
        ("어제 저녁", Some("2026-07-07")),
        ("3 days ago", Some("2026-07-05")),
        ("tomorrow", Some("2026-07-09")),
        ("3일 뒤", Some("2026-07-11")),
        ("in 1 day", Some("2026-07-09")),
        ("this Friday", Some("2026-07-10")),
        ("2026-11-20", Some("2026-11-20")),
        ("last week", None),
        ("June", None),
        ("3pm", None),
        ("whenever", None),
    ]
    .into_iter()
    .enumerate()
    {
        let session = desk.session_of("me", &number.to_string());
        let turn = session.call_tool("spent", json!({"when": words})).await.unwrap();
        assert_eq!(turn.calls[0].result.as_ref().and_then(|it| it.as_str()), day, "{words}");
        assert_eq!(turn.reply.ends_with('?'), day.is_none(), "{words}: {}", turn.reply);
    }
}
