//! P7 for every route in the OpenAPI document, also those that are added later.

use biseo::{Action, Reply, Tool, ToolError};
use reqwest::Method;
use serde_json::{Map, Value, json};

use crate::office::{Answer, Client, Office, RECORDS, session};

const MEMORY: &str = "/v1/agents/schedule/memory";
const SECRET: &str = "비밀회의";
const OPEN_TO_ALL: [&str; 7] = [
    "/auth/link",
    "/auth/link/accept",
    "/auth/session",
    "/auth/sign-in",
    "/auth/sign-out",
    "/feeds/{secret}/{file}",
    "/healthz",
];

struct Operation {
    method: Method,
    path: String,
    spec: Value,
}

/// What a request can name: somebody's things, or things that nobody has.
#[derive(Debug)]
struct Things {
    session: String,
    approval: String,
    receipt: String,
    record: String,
    token: String,
    memory: String,
    action: String,
}

async fn operations(office: &Office) -> Vec<Operation> {
    let document = office.stranger().get("/openapi.json").await;
    assert_eq!(document.ok()["openapi"], "3.1.0");
    let mut all = Vec::new();
    for (path, methods) in document.body["paths"].as_object().unwrap() {
        for (method, spec) in methods.as_object().unwrap() {
            let method = method.to_uppercase().parse().unwrap();
            all.push(Operation { method, path: path.clone(), spec: spec.clone() });
        }
    }
    // Reads first and deletes last, so that each call finds what it names.
    all.sort_by_key(|it| (it.method != Method::GET, it.method == Method::DELETE));
    all
}

impl Operation {
    /// A valid request that names `things` wherever it can. Anything new has to be added here.
    async fn call(&self, client: &Client, things: &Things) -> Answer {
        let (mut path, mut query) = (self.path.clone(), String::from("?"));
        for parameter in self.spec["parameters"].as_array().into_iter().flatten() {
            let name = parameter["name"].as_str().unwrap();
            let value = match (name, self.path.split('/').nth(2).unwrap_or_default()) {
                ("agent", _) => "schedule",
                ("collection", _) => "schedules",
                ("session", _) => &things.session,
                ("q", _) if self.path.contains("/memory") => SECRET,
                ("name", "agents") => "user:file",
                ("q", _) => &things.record,
                ("id", "approvals") => &things.approval,
                ("id", "receipts") => &things.receipt,
                ("id", "actions") => &things.action,
                ("id", "tokens") => &things.token,
                ("name", "users") => "colleague",
                ("view", _) => "calendar",
                ("seq", _) => "1",
                ("id", "agents") if self.path.contains("/evaluations") => "none",
                ("document", _) => "rules.md",
                ("approve", _) => "true",
                ("limit" | "cursor" | "order" | "format" | "language", _) => continue,
                ("only_facts" | "version" | "first" | "last", _) => continue,
                ("Idempotency-Key" | "Last-Event-ID", _) => continue,
                _ => panic!("what does {name} of {} name?", self.path),
            };
            match parameter["in"] == "path" {
                true => path = path.replace(&format!("{{{name}}}"), value),
                false => query += &format!("{name}={value}&"),
            }
        }
        let body = match self.spec["operationId"].as_str().unwrap() {
            _ if self.spec["requestBody"].is_null() => Value::Null,
            // A yes would approve what waits in the session, if it were the owner's.
            "send_message" => json!({"text": "yes"}),
            "decide_approval" => json!({"approve": true}),
            "settle_action" => json!({"done": true}),
            "rename_session" => json!({"title": "mine"}),
            "set_state" => json!({"note": "mine"}),
            "import_records" => json!([{"id": things.record, "title": "mine"}]),
            "remember" => json!({"facts": ["mine"]}),
            "forget" => json!({"ids": [things.memory]}),
            "call_tool" => json!({"tool": "get_schedule", "args": {"id": things.record}}),
            "mark_read" => json!({"through": things.receipt}),
            "set_webhook" => json!({"url": "https://hooks.example/mine", "shared": true}),
            "upload_artifact" | "add_document" => json!("mine"),
            "change_me" | "change_user" => json!({"display_name": "Mine"}),
            "change_password" => json!({"current": "wrong", "new": "a long enough password"}),
            "add_example" => json!({"tool": "none of them", "sentence": "mine"}),
            "make_token" => json!({"label": "mine"}),
            "invite_user" => json!({"name": "colleague"}),
            "decide" => json!({"state": "mine", "questions": {}}),
            "clean_mail" => json!({"body": "mine"}),
            other => panic!("what body does {other} take?"),
        };
        client.send(self.method.clone(), &(path + &query), body).await
    }
}

/// What has to be equal: all of an error, and the form of a success, whose ids and times differ.
fn outline(answer: &Answer, things: &Things) -> (u16, Value, bool) {
    fn form(value: &Value) -> Value {
        match value {
            Value::String(_) => "text".into(),
            Value::Array(items) => items.iter().map(form).collect(),
            Value::Object(fields) => fields.iter().map(|(name, it)| (name, form(it))).collect(),
            other => other.clone(),
        }
    }
    let body = if answer.status >= 400 { answer.body.clone() } else { form(&answer.body) };
    (answer.status, body, answer.text.contains(&things.record))
}

async fn all_of(owner: &Client) -> Vec<Value> {
    let own = ["/events", "/state", "/artifacts", ""].map(|rest| session("private", rest));
    let mut all = Vec::new();
    for path in own.iter().map(String::as_str).chain([
        MEMORY,
        RECORDS,
        "/v1/approvals",
        "/v1/receipts",
        "/v1/actions",
        "/v1/tokens",
        "/v1/me",
    ]) {
        all.push(owner.get(path).await.ok().clone());
    }
    all
}

#[tokio::test]
async fn p7_another_users_things_look_exactly_like_missing_ones_on_every_route() {
    let lost = async |_: Action, _: Map<String, Value>| Err::<Reply, _>(ToolError::failed(SECRET));
    let send = Tool::new("send", "Send it.", lost).without_confirmation();
    let office = Office::start(
        biseo_agents::schedule::agent().tool(send),
        &[("BISEO_WEBHOOK_HOSTS", "hooks.example")],
        None,
    )
    .await;
    let owner = office.user("owner", &[]).await;
    office.user("colleague", &[]).await;
    let last = |path: String| path.rsplit('/').next().unwrap().to_owned();
    let first = |ids: Value| ids[0].as_str().unwrap().to_owned();
    owner.post(&format!("{MEMORY}?session=private"), json!({"facts": [SECRET]})).await.ok();
    owner.upload(&session("private", "/artifacts/user:file"), SECRET).await.ok();
    let receipt = last(owner.save("private", SECRET).await);
    owner.post(&session("private", "/turns"), json!({"text": "call send"})).await.ok();
    let owners = Things {
        action: first(owner.column("/v1/actions", "id").await),
        memory: first(owner.column(MEMORY, "id").await),
        session: "private".into(),
        receipt,
        approval: last(owner.propose("private", &format!("{SECRET} 2")).await),
        record: first(owner.column(RECORDS, "id").await),
        token: first(owner.column("/v1/tokens", "id").await),
    };
    owner
        .send(
            Method::PUT,
            &session("private", "/state"),
            json!({"note": SECRET, "user:note": SECRET}),
        )
        .await
        .ok();
    let [session, approval, receipt, record, token, memory, action] =
        ["s", "a", "r", "x", "t", "m", "u"].map(|it| format!("{it}00000000000"));
    let nobodys = Things { session, approval, receipt, record, token, memory, action };
    let (before, operations) = (all_of(&owner).await, operations(&office).await);
    let signed_in = Vec::from_iter(operations.iter().filter(|it| it.spec["security"] != json!([])));

    for (round, roles) in [&[][..], &["admin"]].into_iter().enumerate() {
        let prying = office.user(&format!("prying{round}"), roles).await;
        let innocent = office.user(&format!("innocent{round}"), roles).await;
        for operation in &signed_in {
            let (theirs, missing) =
                (operation.call(&prying, &owners).await, operation.call(&innocent, &nobodys).await);
            let what = format!("{} {} as {roles:?}", operation.method, operation.path);
            assert_eq!(outline(&theirs, &owners), outline(&missing, &nobodys), "{what}");
            assert!(!theirs.text.contains(SECRET), "{what}");
            assert!(
                matches!(theirs.status, 200..300 | 403 | 404 | 409 | 422),
                "{what}: {}",
                theirs.text
            );
        }
    }
    assert_eq!(all_of(&owner).await, before);

    // The same walk does find them for their owner, so the ids above were real.
    let mut finds = 0;
    for operation in signed_in.iter().filter(|it| it.method == Method::GET) {
        finds += usize::from(operation.call(&owner, &owners).await.text.contains(SECRET));
    }
    assert_eq!(finds, 15);
}

#[tokio::test]
async fn every_route_but_these_needs_a_sign_in() {
    let office = Office::new().await;
    let [session, approval, receipt, record, token, memory, action] =
        ["s", "a", "r", "x", "t", "m", "u"].map(String::from);
    let (things, mut open) =
        (Things { session, approval, receipt, record, token, memory, action }, Vec::new());
    for operation in operations(&office).await {
        if operation.spec["security"] == json!([]) {
            open.push(operation.path);
            continue;
        }
        for client in [office.stranger(), office.bearer("biseo_made-up"), office.bearer("")] {
            operation.call(&client, &things).await.is(401, "unauthenticated");
        }
    }
    open.sort();
    assert_eq!(open, OPEN_TO_ALL);
}
