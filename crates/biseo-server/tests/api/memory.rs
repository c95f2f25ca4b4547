//! Memory and files.

use reqwest::Method;
use serde_json::json;

use crate::office::{Answer, Office, session};

const MEMORY: &str = "/v1/agents/schedule/memory";

#[tokio::test]
async fn memory_is_listed_searched_and_forgotten_with_a_yes() {
    let office = Office::start(biseo_agents::schedule::agent().memory(), &[], None).await;
    let me = office.user("me", &[]).await;
    me.say("s1", "회의가 길었어").await.ok();
    let added = me.post(MEMORY, json!({"facts": ["회의는 월요일", "차는 흰색"]})).await;
    assert_eq!(added.ok()["receipts"][0]["changes"][1]["after"]["text"], "차는 흰색");
    assert_eq!(me.column(MEMORY, "kind").await, json!(["fact", "fact", "reply", "message"]));
    let facts = me.get(&format!("{MEMORY}?only_facts=true&order=asc&limit=1")).await;
    let cursor = facts.ok()["next"].as_str().unwrap();
    let rest = format!("{MEMORY}?only_facts=true&order=asc&cursor={cursor}");
    assert_eq!(me.column(&rest, "text").await, json!(["차는 흰색"]));

    let search = format!("{MEMORY}/search?q=회의");
    let best = me.get(&format!("{search}&limit=1")).await;
    assert_eq!(
        (&best.ok()["items"][0]["text"], &best.body["next"]),
        (&json!("회의는 월요일"), &json!("1"))
    );
    assert_eq!(me.column(&format!("{search}&cursor=1"), "session").await, json!(["s1", "s1"]));

    let ids = json!({"ids": [best.body["items"][0]["id"]]});
    let proposed = me.post(&format!("{MEMORY}/forget"), ids).await;
    assert_eq!(me.column(&search, "kind").await[0], "fact");
    let approval = proposed.ok()["approvals"][0]["id"].as_str().unwrap();
    me.post(&format!("/v1/approvals/{approval}"), json!({"approve": true})).await.ok();
    let other = json!({"ids": me.column(&format!("{MEMORY}?only_facts=true"), "id").await});
    let at_once = me.post(&format!("{MEMORY}/forget?approve=true"), other).await;
    assert_eq!(at_once.ok()["receipts"][0]["changes"][0]["before"]["text"], "차는 흰색");
    me.delete(&session("s1", "")).await.ok();
    assert_eq!(me.column(&search, "kind").await, json!([]));
    me.get(&format!("{search}{}", "a".repeat(1000))).await.is(422, "invalid_input");
}

#[tokio::test]
async fn a_file_gains_versions_and_is_never_served_as_a_page() {
    let office = Office::new().await;
    let me = office.user("me", &[]).await;
    let file = session("s1", "/artifacts/out%2F보고서 \"1\".html");
    for (version, body) in ["<script>1</script>", "<p>2"].into_iter().enumerate() {
        let stored = me.with("content-type", "text/html").upload(&file, body).await;
        assert_eq!((stored.status, &stored.body["version"]), (201, &json!(version)));
    }
    assert_eq!(
        me.column(&session("s1", "/artifacts"), "name").await,
        json!(["out/보고서 \"1\".html"])
    );
    assert_eq!(me.column(&format!("{file}/versions"), "size").await, json!([4, 18]));
    assert_eq!(me.get(&file).await.text, "<p>2");

    let first = me.get(&format!("{file}?version=0")).await;
    assert_eq!(first.text, "<script>1</script>");
    for (header, value) in [
        ("content-type", "application/octet-stream"),
        ("x-content-type-options", "nosniff"),
        ("content-security-policy", "sandbox; default-src 'none'"),
        (
            "content-disposition",
            "attachment; filename*=UTF-8''%EB%B3%B4%EA%B3%A0%EC%84%9C%20_1_.html",
        ),
        ("biseo-media-type", "text/html"),
    ] {
        assert_eq!(first.headers[header], value);
    }

    me.get(&format!("{file}?version=2")).await.is(404, "not_found");
    me.with("content-type", "html").upload(&file, "").await.is(422, "invalid_input");
    let too_large = me.request(Method::POST, &file).header("content-length", (32 << 20) + 1);
    Answer::to(too_large).await.is(413, "body_too_large");
    assert_eq!(me.delete(&file).await.status, 204);
    me.get(&format!("{file}/versions")).await.is(404, "not_found");
}
