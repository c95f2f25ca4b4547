use biseo::{Read, Result, Write, tool};
use serde_json::{Value, json};

use crate::desk::*;

/// Add one to a counter.
#[tool]
async fn count(cx: &Read, key: String) -> Result<u32> {
    let next = cx.state::<u32>(&key)?.unwrap_or(0) + 1;
    tokio::task::yield_now().await;
    cx.set_state(&key, next)?;
    Ok(next)
}

#[tokio::test]
async fn a_prefix_sets_who_shares_a_key() {
    let desk = Desk::with(agent().tool(count())).await;
    let counts = async |user, session| {
        let keys = ["n", "user:n", "app:n", "temp:n", "temp:n"];
        desk.model.calls_all(keys.map(|key| ("count", json!({"key": key})))).says("Counted.");
        let turn = desk.session_of(user, session).send("Count").await.unwrap();
        turn.calls.into_iter().filter_map(|call| call.result).collect::<Value>()
    };
    assert_eq!(counts("me", "s1").await, json!([1, 1, 1, 1, 2]));
    assert_eq!(counts("me", "s1").await, json!([2, 2, 2, 1, 2]));
    assert!(desk.last_prompt().contains(r#"\"user:n\":1"#));
    assert_eq!(counts("me", "s2").await, json!([1, 3, 3, 1, 2]));
    assert_eq!(counts("other", "s1").await, json!([1, 1, 4, 1, 2]));
    let desk = desk.restart(agent()).await;
    assert_eq!(
        json!(desk.session.state().await.unwrap()),
        json!({"n": 2, "user:n": 3, "app:n": 4})
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn sessions_that_share_a_key_lose_no_update() {
    let desk = Desk::with(agent().tool(count())).await;
    let mut turns = tokio::task::JoinSet::new();
    for number in 0..10 {
        let model = biseo::testing::ScriptedModel::new()
            .calls("count", json!({"key": "app:n"}))
            .says("Counted.");
        let session = biseo::host::with_model(&desk.runtime, model)
            .session("notes", &desk.me, &number.to_string())
            .unwrap();
        turns.spawn(async move { session.send("Count").await.unwrap() });
    }
    turns.join_all().await;
    assert_eq!(desk.session.state().await.unwrap()["app:n"], 10);
}

#[tokio::test]
async fn a_write_sets_state_only_when_it_is_committed() {
    /// Save a note, and remember it.
    #[tool]
    fn save_and_remember(cx: &Write) -> Result<biseo::Reply> {
        cx.set_state("last", cx.records().insert(&note("a"))?)?;
        Ok(biseo::Reply::say("Saved."))
    }
    let desk = Desk::with(bare_agent().tool(save_and_remember())).await;
    desk.model.calls("save_and_remember", json!({}));
    desk.say("Go").await;
    assert!(desk.session.state().await.unwrap().is_empty());
    let id = desk.say("yes").await.receipts[0].changes[0].id.clone();
    assert_eq!(desk.session.state().await.unwrap()["last"], id);
}
