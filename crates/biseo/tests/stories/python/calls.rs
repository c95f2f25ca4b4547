//! What a call can say, and what it keeps.

use biseo::{CallOutcome, Check};
use serde_json::json;

use super::{assert_says, desk_with};

#[tokio::test]
#[ignore = "needs Python"]
async fn state_is_a_mapping_that_is_kept_only_on_success() {
    let (desk, _folder) = desk_with(
        r#"
import os, sys

def visit(city: str, tool_context):
    print("서울", '{"done": {}}'); os.write(1, b"raw\n"); assert sys.stdin.read() == ""
    state = tool_context.state
    state.setdefault("cities", []).append(city)
    state["user:last"] = city
    if city == "Nowhere":
        raise ValueError("no such city\nsecond line")
    return {"seen": len(state["cities"])}

async def tidy(tool_context):
    state = tool_context.state
    state["large"]["n"] += 1
    del state["cities"]
    return [sorted(state), "cities" in state, state.get("no", 7), len(state["large"]["text"])]

def odd(tool_context):
    tool_context.state["fine"] = 1
    tool_context.state["odd"] = object()
"#,
    )
    .await;
    desk.result("visit", json!({"city": "서울"})).await;
    assert_eq!(desk.result("visit", json!({"city": "부산"})).await, json!({"seen": 2}));
    assert_eq!(
        desk.error("visit", json!({"city": "Nowhere"})).await,
        "ValueError: no such city (tools.py:10)"
    );
    assert!(!desk.last_prompt().contains("Traceback"));
    assert_says(&desk.error("odd", json!({})).await, &["state['odd']", "not JSON"]);
    assert_eq!(desk.state().await, json!({"cities": ["서울", "부산"], "user:last": "부산"}));

    let state = json!({"cities": [], "large": {"n": 1, "text": "가".repeat(20_000)}});
    desk.session.set_state(state.as_object().unwrap().clone()).await.unwrap();
    assert_eq!(
        desk.result("tidy", json!({})).await,
        json!([["large", "user:last"], false, 7, 20_000])
    );
    let state = desk.state().await;
    assert_eq!((&state["large"]["n"], state.get("cities")), (&json!(2), None));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Python"]
async fn calls_at_the_same_time_lose_no_update_to_state() {
    let (desk, _folder) = desk_with(
        r#"
import time

def count(tool_context):
    seen = tool_context.state.get("app:n", 0)
    time.sleep(0.02)
    tool_context.state["app:n"] = seen + 1
"#,
    )
    .await;
    desk.model.calls_all([("count", json!({})), ("count", json!({}))]).says("Well.");
    desk.say("Count twice").await;
    assert_eq!(desk.state().await, json!({"app:n": 2}));
}

#[tokio::test]
#[ignore = "needs Python"]
async fn a_tool_refuses_asks_or_has_the_last_word() {
    let (desk, _folder) = desk_with(
        r#"
from biseo import Ask, Choice, Refuse, Reply

def order(tool_context, size: str | None = None):
    tool_context.state["size"] = size
    try:
        if size is None:
            raise Ask("Which size?", [Choice(it.title(), "size", it) for it in ("small", "large")])
        if size == "huge":
            raise Refuse("Sold out.")
    except Exception:
        return "swallowed"
    return Reply.say(f"One {size}.", data={"size": size}, warnings={"hot": "It is hot."})

def text():
    return "맑아요."
"#,
    )
    .await;
    let refused = desk.call("order", json!({"size": "huge"})).await;
    assert_eq!((refused.refused_by, refused.reason), (Some(Check::Tool), Some("Sold out.".into())));
    assert_eq!(desk.state().await, json!({}));

    desk.model.calls("order", json!({}));
    assert_eq!(desk.say("A coffee").await.reply, "Which size?\n1. Small\n2. Large");
    let turn = desk.say("2").await;
    assert_eq!((&*turn.reply, &*turn.warnings[0].code), ("One large.", "hot"));
    assert_eq!(turn.calls[0].result, Some(json!({"size": "large"})));

    desk.model.calls("text", json!({})).says("It is sunny.");
    let turn = desk.say("Weather?").await;
    assert_eq!((&*turn.reply, &turn.calls[0].result), ("It is sunny.", &Some(json!("맑아요."))));
}

#[tokio::test]
#[ignore = "needs Python"]
async fn the_runtime_reads_dates_and_asks_about_unclear_ones() {
    let (desk, _folder) = desk_with(
        r#"
from biseo import Reply, When

def book(when: When):
    return Reply.say(when.describe(), data=[when, when.date, when.time])

def search(when: When):
    return when.period()

def move(when: When):
    return when.reschedule(When("2026-08-01T10:00").resolve())
"#,
    )
    .await;
    let booked = desk.result("book", json!({"when": "내일 오후 3시"})).await;
    assert_eq!(booked, json!(["내일 오후 3시", "2026-07-09", "15:00"]));
    let trace = serde_json::to_string(&desk.session.trace().await.unwrap()).unwrap();
    assert_says(&trace, &[r#""words":"내일 오후 3시","read_as":{"date":"2026-07-09""#]);
    let month = desk.result("search", json!({"when": "next month"})).await;
    assert_eq!(month, json!({"first": "2026-08-01", "last": "2026-08-31", "times": null}));
    let moved = desk.result("move", json!({"when": "4pm"})).await;
    assert_eq!((&moved["date"], &moved["time"]), (&json!("2026-08-01"), &json!("16:00")));

    desk.model.calls("book", json!({"when": "next month"}));
    assert_eq!(desk.say("Book next month").await.calls[0].refused_by, Some(Check::Question));
    assert_eq!(desk.say("August 3").await.reply, "Mon, Aug 3");
}

#[tokio::test]
#[ignore = "needs Python"]
async fn the_context_knows_the_caller_and_ends_with_its_call() {
    let (desk, _folder) = desk_with(
        r#"
kept = []

def who(tool_context):
    kept.append(tool_context)
    c = tool_context
    return [c.user, c.user_id, c.has_role("admin"), c.pick("한", "en"), c.session.id, c.asked_at, c.now()]

def stale():
    return kept[0].records("notes").find()

def act_pay(tool_context):
    return {"key": tool_context.idempotency_key}

def act_break():
    raise OSError("cut off")

def escalate(tool_context):
    tool_context.actions.escalate = True
"#,
    )
    .await;
    let now = "2026-07-08T09:00:00+09:00";
    assert_eq!(
        desk.result("who", json!({})).await,
        json!(["me", "me", false, "en", "s1", now, now])
    );
    assert_says(&desk.error("stale", json!({})).await, &["a call that has ended"]);
    let first = desk.result("act_pay", json!({})).await;
    assert_ne!(first, desk.result("act_pay", json!({})).await);
    assert_says(
        &desk.error("escalate", json!({})).await,
        &["tool_context.actions is not supported"],
    );
    assert_eq!(desk.call("act_break", json!({})).await.outcome, CallOutcome::Unknown);
}

#[tokio::test]
#[ignore = "needs Python"]
async fn a_tool_reads_a_past_day_and_catches_the_runtimes_error() {
    let (desk, _folder) = desk_with(
        r#"
from biseo import BiseoError, When

def spent(when: When, tool_context):
    try:
        tool_context.new_id()
    except BiseoError as error:
        return [when.past_day(), type(error).__module__]
"#,
    )
    .await;
    assert_eq!(
        desk.result("spent", json!({"when": "Monday"})).await,
        json!(["2026-07-06", "biseo"])
    );
}
