//! Writes a store with every kind of thing in it, offline and through the runtime.

use std::path::Path;
use std::sync::Arc;

use biseo::decide::Decider;
use biseo::model::{Embedder, ModelError, async_trait};
use biseo::testing::ScriptedModel;
use biseo::{
    Clock, Language, Message, Paging, Runtime, Session, Status, Store, Turn, User, Webhooks,
};
use biseo_core::account::{AccountChange, Credential, CredentialKind};
use biseo_server::{NewUser, UserChange, Users};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::notes;

const STAFF: &str = "사번,이름,입사일,부서,관리자
lead,김철수,2019.4.1,개발팀,
me,김민수,2025.3.2,개발팀,김철수
hr,정인사,2021.5.3,인사팀,
";

pub struct Stage {
    pub runtime: Runtime,
    pub model: ScriptedModel,
    pub clock: Clock,
}

pub fn user(name: &str) -> User {
    let user = User::new(name).zone(TimeZone::get("Asia/Seoul").unwrap());
    if name == "hr" { user.role("hr").role("support").role("admin") } else { user }
}

impl Stage {
    pub fn session(&self, agent: &str, name: &str, id: &str) -> Session {
        self.runtime.session(agent, &user(name), id).unwrap()
    }

    /// A call with no model, and a yes to whatever it proposes.
    pub async fn order(&self, agent: &str, name: &str, id: &str, tool: &str, args: Value) -> Turn {
        let mut turn = self.session(agent, name, id).call_tool(tool, args).await.unwrap();
        if let Some(approval) = turn.approvals.first() {
            turn = self.runtime.approve(&user(name), &approval.id).await.unwrap();
        }
        assert!(!turn.receipts.is_empty() || turn.calls[0].action.is_some(), "{turn:#?}");
        turn
    }
}

/// Stands in for an encoder: it counts a text's bytes into eight bins.
struct ByteCounts;

#[async_trait]
impl Embedder for ByteCounts {
    fn model(&self) -> &str {
        "byte-counts"
    }

    async fn embed(&self, texts: &[String], _: Language) -> Result<Vec<Vec<f32>>, ModelError> {
        let count = |text: &String, bin| text.bytes().filter(|byte| byte % 8 == bin).count() as f32;
        Ok(texts.iter().map(|text| (0..8).map(|bin| count(text, bin)).collect()).collect())
    }
}

/// Leaves a `biseo.db` in the folder, and gives the ids that a test needs to go on with it.
pub async fn write(folder: &Path) -> Value {
    let live = folder.join("live");
    let (store, model) = (Store::open(&live).unwrap(), ScriptedModel::new());
    // The story ends at the present of the tests' commands.
    let clock = Clock::fixed("2026-06-30T08:00:00+09:00".parse().unwrap());
    let runtime = Runtime::builder(store.clone(), model.clone())
        .clock(clock.clone())
        .embedder(Arc::new(ByteCounts))
        .decider(Decider::chat(model.clone()));
    let agents = [biseo_agents::all(), notes::agents()].concat();
    let runtime = runtime.build().await.unwrap().with_agents(agents).await.unwrap();
    let stage = Stage { runtime, model, clock };

    let token = accounts(&store).await;
    notes::lapsed_approvals(&stage).await;
    notes::refusals(&stage).await;
    notes::decisions(&stage).await;
    let action = notes::actions(&stage).await;
    leave_and_mail(&stage).await;
    let (receipt, approval) = schedules(&stage).await;
    belongings(&stage).await;
    stage.order("schedule", "leaver", "s", "save_schedules", item("송별회", "내일 저녁 7시")).await;
    store.erase_user("leaver").await.unwrap();
    keep(&live.join("biseo.db"), &folder.join("biseo.db"));
    json!({"token": token, "action": action, "receipt": receipt, "approval": approval})
}

/// Copies it into one compact file.
fn keep(live: &Path, file: &Path) {
    let live = rusqlite::Connection::open(live).unwrap();
    // An approval also expires by the real clock, whatever `--now` says.
    let never_expire = "UPDATE approvals SET body = json_set(body, '$.at', '2999-01-01T00:00:00Z')
                        WHERE verdict IS NULL";
    live.execute(never_expire, []).unwrap();
    live.execute("VACUUM INTO ?", [file.to_str()]).unwrap();
    rusqlite::Connection::open(file).unwrap().execute_batch("PRAGMA journal_mode = WAL").unwrap();
}

async fn accounts(store: &Store) -> String {
    let (users, accounts) = (Users::new(store.clone()), biseo::host::accounts(store));
    accounts.set_server_url("https://biseo.invalid").await.unwrap();
    for name in ["me", "lead", "hr", "away", "leaver"] {
        let roles =
            ["hr", "support", "admin"].map(String::from).into_iter().filter(|_| name == "hr");
        let new = NewUser {
            name: name.into(),
            display_name: (name == "me").then(|| "김민수".into()),
            roles: roles.collect(),
            language: (name == "me").then_some(Language::Korean),
            time_zone: Some("Asia/Seoul".into()),
        };
        users.add(new, None).await.unwrap();
    }
    users.change("away", UserChange { active: Some(false), ..Default::default() }).await.unwrap();
    users.set_password("me", super::PASSWORD).await.unwrap();
    for (kind, label) in
        [(CredentialKind::Browser, "browser"), (CredentialKind::Feed, "schedule/schedules.ics")]
    {
        let (id, now) = (biseo_core::id::derive(&[label]), Timestamp::now());
        let (hash, label, last_used_at) = (id.repeat(2), label.into(), Some(now));
        let grant =
            Credential { id, hash, kind, label, created_at: now, expires_at: None, last_used_at };
        let subject = Some(Some(("https://issuer.invalid".into(), "1234".into())));
        let change = AccountChange { grant: Some(grant), subject, ..Default::default() };
        accounts.change("lead", change).await.unwrap().unwrap();
    }
    // Nothing here delivers, so the lead's notifications stay in the outbox.
    let webhooks = Webhooks::new(store.clone(), &["hooks.invalid"]).unwrap();
    webhooks.set(&user("lead"), "https://hooks.invalid/team", true).await.unwrap();
    users.new_token("me", "a script", None).await.unwrap().token
}

async fn leave_and_mail(stage: &Stage) {
    for (agent, collection, rows) in [
        ("leave", "employees", STAFF),
        ("leave", "leave_types", r#"[{"name": "안식 휴가", "days_per_year": 5}]"#),
        (
            "mail",
            "teams",
            r#"[{"name": "billing", "description": "invoices"}, {"name": "support", "description": "faults"}]"#,
        ),
    ] {
        let turn = stage
            .session(agent, "hr", "office")
            .as_administrator()
            .import(collection, rows.as_bytes(), true)
            .await;
        assert_eq!(turn.unwrap().receipts.len(), 1, "{collection}");
    }
    for (name, tool, args) in [
        ("hr", "set_leave_policy", json!({"backdate_days": 10})),
        ("hr", "add_company_holiday", json!({"when": "9월 1일", "name": "창립기념일"})),
        ("hr", "adjust_leave", json!({"employee": "김민수", "days": 1.5, "reason": "포상"})),
        ("me", "request_leave", json!({"when": "7월 20일", "reason": "이사"})),
        ("lead", "decide_leave", json!({"employee": "김민수", "approve": true})),
    ] {
        stage.order("leave", name, "office", tool, args).await;
    }
    let rules = "# 재택근무\n\n재택근무는 주 2회까지 할 수 있다.\n".as_bytes();
    stage
        .session("leave", "hr", "office")
        .as_administrator()
        .add_document("remote.md", rules, true)
        .await
        .unwrap();
    stage.runtime.search_documents("leave", &user("me"), "재택근무", 3).await.unwrap();

    stage.model.decides(&[&[0.9, 0.1], &[0.1, 0.8, 0.1], &[0.1, 0.9], &[0.9, 0.1]]);
    let mail = json!({"subject": "Charged twice", "body": "Please refund the second charge."});
    stage.order("mail", "hr", "office", "file_mail", mail).await;
}

fn item(title: &str, when: &str) -> Value {
    json!({"items": [{"title": title, "when": when}]})
}

/// Gives a receipt that can be undone, and an approval that waits.
async fn schedules(stage: &Stage) -> (String, String) {
    let (me, first) = (user("me"), stage.session("schedule", "me", "first"));
    let order = async |tool, args| stage.order("schedule", "me", "second", tool, args).await;
    let weekly =
        json!({"title": "주간 회의", "when": "매주 월요일 오전 10시", "members": ["김철수"]});
    stage.model.calls("save_schedules", json!({"items": [weekly]}));
    let message = Message::new("주간 회의 잡아줘").key("k1").approved(true);
    let receipt = first.send(message).await.unwrap().receipts.remove(0).id;

    let lunch = order("save_schedules", item("점심", "내일 12시")).await;
    assert_eq!(stage.runtime.undo(&me, &lunch.receipts[0].id).await.unwrap().status, Status::Done);
    order("set_preference", json!({"no_meetings": "금요일 오후"})).await;
    let reminder = |title, when| json!({"title": title, "when": when, "kind": "reminder"});
    let items = [
        reminder("약 먹기", "오늘 오전 8시 30분"),
        reminder("보고서 제출", "7월 10일 오전 10시"),
        json!({"title": "장보기", "kind": "todo"}),
        json!({"title": "운동", "when": "내일 저녁 7시부터 8시까지", "location": "체육관"}),
    ];
    order("save_schedules", json!({"items": items})).await;
    let newest = stage.runtime.notifications(&me, Paging::oldest(1)).await.unwrap().items.remove(0);
    stage.runtime.mark_read(&me, &newest.id).await.unwrap();
    stage.clock.advance(SignedDuration::from_hours(1));
    stage.runtime.fire_timers().await.unwrap();

    stage.model.calls("save_schedules", item("치과", "다음 주 목요일 오후 2시"));
    let waiting =
        stage.session("schedule", "me", "waiting").send("치과 예약 넣어줘").await.unwrap();
    (receipt, waiting.approvals[0].id.clone())
}

/// State, files and memory.
async fn belongings(stage: &Stage) {
    let first = stage.session("schedule", "me", "first");
    let state = json!({"topic": {"tags": ["회의", 1.5, true]}, "user:city": "서울", "app:motto": "정시 퇴근"});
    first.as_administrator().set_state(serde_json::from_value(state).unwrap()).await.unwrap();
    first.rename("첫 대화").await.unwrap();
    for (name, bytes) in
        [("plan.txt", &b"draft"[..]), ("plan.txt", b"final"), ("user:photo", &[0, 255, 10])]
    {
        first.upload(name, "application/octet-stream", bytes).await.unwrap();
    }
    first.remember(vec!["녹차를 좋아해요".into()]).await.unwrap();
    stage.runtime.recall("schedule", &user("me"), "녹차", 3).await.unwrap();
}
