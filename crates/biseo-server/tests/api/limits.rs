//! The stated limits, and input that is simply wrong.

use reqwest::Method;
use serde_json::json;

use crate::office::{Answer, Office, RECORDS, eventually, session};

#[tokio::test]
async fn what_is_too_large_long_or_deep_gets_413_and_stores_nothing() {
    let office =
        Office::with(&[("BISEO_MESSAGE_CHARS", "10"), ("BISEO_IMPORT_BYTES", "100")]).await;
    let me = office.user("me", &[]).await;
    let (json, turns) = (me.with("content-type", "application/json"), session("s1", "/turns"));
    me.say("s1", &"가".repeat(11)).await.is(413, "message_too_long");
    me.say("s1", &"a".repeat(5 << 20)).await.is(413, "body_too_large");
    me.upload(&format!("{RECORDS}/import"), "title\n".repeat(20)).await.is(413, "body_too_large");
    json.upload(&turns, "[".repeat(100_000)).await.is(413, "too_deep");

    let undeclared = futures::stream::repeat_with(|| Ok::<_, std::io::Error>(vec![b' '; 1 << 16]));
    let undeclared = reqwest::Body::wrap_stream(futures::StreamExt::take(undeclared, 40));
    json.upload(&turns, undeclared).await.is(413, "body_too_large");
    me.get(&session("s1", "")).await.is(404, "not_found");
    me.say("s1", &"가".repeat(10)).await.ok();
}

#[tokio::test]
async fn wrong_input_is_a_problem_that_names_its_cause() {
    let office = Office::new().await;
    let me = office.user("me", &[]).await;
    let (json, turns) =
        (me.with("content-type", "Application/JSON; charset=utf-8"), session("s1", "/turns"));
    let cases: [(&[u8], _, _, _); 7] = [
        (b"{\"text\": ", 400, "invalid_request", "line 1"),
        (b"{\"text\": \"\xff\"}", 400, "invalid_request", "not UTF-8"),
        (b"[\"hi\"]", 422, "invalid_input", "object"),
        (b"{\"text\": 7}", 422, "invalid_input", "text: invalid type"),
        (b"{}", 422, "invalid_input", "missing field `text`"),
        (b"{\"text\": \"hi\", \"user\": \"x\"}", 422, "invalid_input", "unknown field `user`"),
        (b"{\"text\": \" \"}", 422, "invalid_input", "empty"),
    ];
    for (body, status, code, cause) in cases {
        let answer = json.upload(&turns, body).await;
        answer.is(status, code);
        assert!(answer.text.contains(cause), "{}", answer.text);
    }
    json.upload(&turns, "\u{FEFF}{\"text\": \"hi\\u0000\"}").await.ok();
    me.say("%00", "hi").await.is(422, "invalid_input");
    me.say("%FF", "hi").await.is(400, "invalid_request");
    me.get("/v1/agents/nobody/sessions").await.is(404, "not_found");
    Answer::to(me.request(Method::PUT, &turns)).await.is(405, "method_not_allowed");
}

#[tokio::test]
async fn too_many_turns_get_429_but_retries_decisions_and_other_users_go_on() {
    let office = Office::with(&[("BISEO_TURNS_PER_MINUTE", "2")]).await;
    let (me, other) = (office.user("me", &[]).await, office.user("other", &[]).await);
    let (approval, keyed) = (me.propose("s1", "회의").await, me.with("idempotency-key", "k"));
    keyed.say("s2", "hello").await.ok();
    me.say("s3", "hello").await.is(429, "too_many_turns");
    keyed.say("s2", "hello").await.ok();
    me.post(&approval, json!({"approve": true})).await.ok();
    other.say("s1", "hello").await.ok();
}

#[tokio::test]
async fn a_full_queue_refuses_before_the_turn_starts_and_no_one_user_fills_it() {
    let office = Office::with(&[("BISEO_RUNNING_TURNS", "4")]).await;
    let (me, other) = (office.user("me", &[]).await, office.user("other", &[]).await);
    let mut running = Vec::from(["a", "b", "c"].map(|id| me.say_later(id, "slow")));
    office.asked(3).await;
    let keyed = me.with("idempotency-key", "k");
    keyed.say("d", "hello").await.is(429, "model_busy");
    running.push(other.say_later("a", "slow"));
    office.asked(4).await;
    other.say("b", "hello").await.is(429, "model_busy");
    office.stranger().get("/healthz").await.ok();

    office.model.go.add_permits(4);
    futures::future::try_join_all(running).await.unwrap();
    assert_eq!(keyed.say("d", "hello").await.ok()["status"], "done");
}

#[tokio::test]
async fn too_many_streams_get_429_until_one_is_closed() {
    let office = Office::with(&[("BISEO_STREAMS_PER_USER", "2")]).await;
    let me = office.user("me", &[]).await;
    let (first, _second) = (me.follow("s1").await, me.follow("s2").await);
    let streaming = me.with("accept", "text/event-stream");
    streaming.get(&session("s1", "/events")).await.is(429, "too_many_streams");
    streaming.say("s1", "hello").await.is(429, "too_many_streams");
    drop(first);
    eventually(async || streaming.say("s1", "hello").await.status == 200).await;
}
