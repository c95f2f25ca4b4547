//! Sessions, state, records and paging.

use biseo::{Agent, Collection, Grant, Record, Scope};
use reqwest::Method;
use serde_json::{Value, json};

use crate::office::{Client, Office, RECORDS, session};

const SESSIONS: &str = "/v1/agents/schedule/sessions";

/// Every item of a list, fetched two at a time.
async fn paged(client: &Client, path: &str, order: &str) -> Vec<Value> {
    let (mut items, mut cursor) = (Vec::new(), String::new());
    loop {
        let page = client.get(&format!("{path}?limit=2&order={order}&cursor={cursor}")).await;
        let got = page.ok()["items"].as_array().unwrap();
        assert!(got.len() <= 2);
        items.extend(got.clone());
        match page.body["next"].as_str() {
            Some(next) => cursor = next.into(),
            None => return items,
        }
    }
}

#[tokio::test]
async fn every_list_gives_each_item_once_in_either_order() {
    let office = Office::new().await;
    let me = office.user("me", &["admin"]).await;
    for number in 0..5 {
        me.save(&format!("s{number}"), &format!("회의 {number}")).await;
        me.propose(&format!("s{number}"), "점심").await;
        me.post("/v1/users", json!({"name": format!("u{number}")})).await.ok();
        office.users.new_token("me", "ci", None).await.unwrap();
    }
    let events = session("s0", "/events");
    let lists = [
        (SESSIONS, 5),
        (RECORDS, 5),
        ("/v1/approvals", 5),
        ("/v1/receipts", 5),
        ("/v1/users", 6),
        ("/v1/tokens", 6),
        (&events, 12),
    ];
    for (path, count) in lists {
        let whole = me.get(&format!("{path}?order=asc")).await;
        let mut backwards = paged(&me, path, "desc").await;
        backwards.reverse();
        assert_eq!((backwards.len(), &whole.ok()["items"]), (count, &json!(backwards)), "{path}");
        assert_eq!(paged(&me, path, "asc").await, backwards, "{path}");
    }
    assert_eq!(me.column("/v1/receipts?agent=schedule&session=s3", "session").await, json!(["s3"]));
    assert_eq!(
        me.column("/v1/approvals?agent=schedule&session=s3", "session").await,
        json!(["s3"])
    );
    me.get("/v1/receipts?cursor=abc").await.is(400, "invalid_request");
}

#[tokio::test]
async fn a_deleted_session_leaves_its_receipts_records_and_wider_state() {
    let office = Office::new().await;
    let me = office.user("me", &[]).await;
    let receipt = me.save("s1", "회의").await;
    let approval = me.propose("s1", "점심").await;
    me.say("s2", "  hello ").await.ok();
    assert_eq!(me.column(SESSIONS, "title").await, json!(["hello", "save 회의"]));
    me.send(Method::PATCH, &session("s1", ""), json!({"title": "7월"})).await.ok();
    me.send(Method::PUT, &session("s1", "/state"), json!({"own": 1, "user:city": "서울"}))
        .await
        .ok();
    assert_eq!(me.column(SESSIONS, "title").await, json!(["7월", "hello"]));

    assert_eq!(me.delete(&session("s1", "")).await.status, 204);
    for gone in [session("s1", ""), session("s1", "/events"), session("s1", "/state"), approval] {
        me.get(&gone).await.is(404, "not_found");
    }
    assert_eq!(me.column(RECORDS, "title").await, json!(["회의"]));
    assert_eq!(me.upload(&format!("{receipt}/undo"), "").await.ok()["status"], "done");
    assert_eq!(me.get(&session("s1", "/state")).await.ok(), &json!({"user:city": "서울"}));
}

#[tokio::test]
async fn uploaded_state_replaces_the_sessions_own_and_only_an_admin_changes_everyones() {
    let office = Office::new().await;
    let (me, boss) = (office.user("me", &[]).await, office.user("boss", &["admin"]).await);
    let put = async |client: &Client, state| {
        client.send(Method::PUT, &session("s1", "/state"), state).await
    };
    put(&boss, json!({"app:motd": "hi"})).await.ok();
    let downloaded =
        put(&me, json!({"old": 1, "big": u64::MAX, "user:city": "서울", "temp:x": 1})).await;
    assert_eq!(
        downloaded.ok(),
        &json!({"app:motd": "hi", "big": u64::MAX, "old": 1, "user:city": "서울"})
    );
    assert_eq!(put(&me, downloaded.body.clone()).await.ok(), &downloaded.body);

    put(&me, json!({"new": 2, "app:motd": "mine"})).await.is(403, "forbidden");
    put(&me, (0..999).map(|key| (format!("user:{key}"), key)).collect())
        .await
        .is(422, "invalid_input");
    put(&me, json!({"k".repeat(300): 1})).await.is(422, "invalid_input");
    assert_eq!(me.get(&session("s1", "/state")).await.ok(), &downloaded.body);
    assert_eq!(
        put(&me, json!({"new": 2})).await.ok(),
        &json!({"app:motd": "hi", "new": 2, "user:city": "서울"})
    );
}

#[tokio::test]
async fn an_import_waits_for_a_yes_is_searchable_and_exports_again() {
    let office = Office::new().await;
    let me = office.user("me", &[]).await;
    let file = "제목;날짜;참석자\n팀 회의;2026.7.14;민수\n=Lunch;2026-07-15;Alice\n";
    let keyed = async |file| {
        me.with("idempotency-key", "k").upload(&format!("{RECORDS}/import"), file).await
    };
    let turn = keyed(file).await;
    assert_eq!(turn.ok(), keyed(file).await.ok());
    keyed("title\nanother").await.is(422, "key_reused");
    assert_eq!(
        (&turn.ok()["status"], me.column(RECORDS, "title").await),
        (&json!("waiting"), json!([]))
    );
    let approval = format!("/v1/approvals/{}", turn.body["approvals"][0]["id"].as_str().unwrap());
    me.post(&approval, json!({"approve": true, "args": {}})).await.is(422, "invalid_input");
    me.post(&approval, json!({"approve": true})).await.ok();

    for (words, found) in [
        ("회의 민수", json!(["팀 회의"])),
        ("ALICE", json!(["=Lunch"])),
        ("title", json!([])),
        ("그룹 ALICE", json!(["=Lunch"])),
        ("알림", json!([])),
        ("%25", json!([])),
    ] {
        assert_eq!(me.column(&format!("{RECORDS}?q={words}"), "title").await, found, "{words}");
    }
    for format in ["json", "jsonl", "csv"] {
        let export = me.get(&format!("{RECORDS}/export?format={format}")).await;
        assert_eq!(
            export.headers["content-disposition"],
            format!("attachment; filename=\"schedules.{format}\"")
        );
        let again = me.upload(&format!("{RECORDS}/import?approve=true"), export.text).await;
        assert_eq!(
            again.ok()["calls"][0]["result"],
            json!({"added": 0, "updated": 0, "unchanged": 2})
        );
    }
    let bad = me
        .upload(
            &format!("{RECORDS}/import?approve=true"),
            "title,date\nok,2026-07-01\nbad,someday\n",
        )
        .await;
    bad.is(422, "invalid_input");
    assert!(bad.text.contains("someday"), "{}", bad.text);
    assert_eq!(me.column(RECORDS, "title").await, json!(["팀 회의", "=Lunch"]));
}

#[tokio::test]
async fn p7_an_import_does_not_get_around_a_collections_writers() {
    #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
    struct Employee {
        name: String,
    }
    impl Record for Employee {
        const COLLECTION: &str = "staff";
    }
    let staff = Collection::of::<Employee>().scope(Scope::Shared).writer(Grant::Role("hr".into()));
    let office =
        Office::start(Agent::new("desk", "").collection(staff.users_may_import()), &[], None).await;
    let me = office.user("me", &[]).await;
    me.upload("/v1/agents/desk/records/staff/import", "name\nme").await.is(403, "forbidden");
    for (name, roles) in [("hr", &["hr"]), ("boss", &["admin"])] {
        let client = office.user(name, roles).await;
        let turn = client
            .upload("/v1/agents/desk/records/staff/import?approve=true", format!("name\n{name}"))
            .await;
        assert_eq!(turn.ok()["status"], "done", "{name}");
    }
    // An approval is planned again with the rights of its own moment.
    let former = office.user("former", &["admin"]).await;
    let turn = former.upload("/v1/agents/desk/records/staff/import", "name\nformer").await;
    let change = biseo_server::UserChange { roles: Some(Vec::new()), ..Default::default() };
    office.users.change("former", change).await.unwrap();
    let approval = format!("/v1/approvals/{}", turn.ok()["approvals"][0]["id"].as_str().unwrap());
    assert_eq!(former.post(&approval, json!({"approve": true})).await.ok()["status"], "failed");

    let anyone = office.user("anyone", &[]).await;
    assert_eq!(anyone.column("/v1/agents/desk/records/staff", "name").await, json!(["hr", "boss"]));
}
