//! A small company on Wednesday 8 July 2026, whose people call tools as a model would.

use biseo::testing::ScriptedModel;
use biseo::{CallOutcome, Clock, Error, Language, Message, Paging, Runtime, Store, Turn, User};
use jiff::tz::TimeZone;
use serde_json::{Value, json};

pub const STAFF: &str = "user,name,hire_date,manager,deputy,department,position
boss,박대표,2015-01-05,,,경영진,대표
lead,김철수,2019-04-01,boss,deputy,개발팀,팀장
minsu,김민수,2025-03-02,lead,,개발팀,대리
jiyoung,이지영,2026-03-02,lead,,개발팀,사원
deputy,최대행,2020-01-06,boss,,영업팀,팀장
hr,정인사,2021-05-03,,,인사팀,과장
";

pub struct Office {
    pub runtime: Runtime,
    pub clock: Clock,
}

impl Office {
    pub async fn on(store: Store) -> Self {
        let clock = Clock::fixed("2026-07-08T09:00:00+09:00".parse().unwrap());
        let builder = Runtime::builder(store, ScriptedModel::new()).clock(clock.clone());
        let builder =
            biseo_agents::all().into_iter().fold(builder, |builder, it| builder.agent(it));
        Self { runtime: builder.build().await.unwrap(), clock }
    }

    pub async fn empty() -> Self {
        Self::on(crate::empty_store()).await
    }

    pub async fn new() -> Self {
        let office = Self::empty().await;
        office.load("employees", STAFF).await.unwrap();
        office
    }

    /// An import by the administrator, as on the command line.
    pub async fn load(&self, collection: &str, file: impl AsRef<[u8]>) -> Result<Turn, Error> {
        self.person("admin").import("leave", collection, file).await
    }

    pub fn person(&self, name: &str) -> Person {
        let user =
            User::new(name).zone(TimeZone::get("Asia/Seoul").unwrap()).language(Language::English);
        let user = if name == "hr" { user.role("hr") } else { user };
        Person { runtime: self.runtime.clone(), user }
    }

    pub fn skip_to(&self, moment: &str) {
        let moment: jiff::Timestamp = format!("{moment}+09:00").parse().unwrap();
        self.clock.advance(moment.duration_since(self.clock.now()));
    }
}

#[derive(Clone)]
pub struct Person {
    pub runtime: Runtime,
    pub user: User,
}

impl Person {
    fn agent_with(&self, tool: &str) -> String {
        self.runtime
            .agents()
            .into_iter()
            .find(|it| it.tools.iter().any(|it| it.name == tool))
            .unwrap()
            .name
    }

    async fn send(&self, tool: &str, args: Value, session: &str, approved: bool) -> Turn {
        let runtime = biseo::host::with_model(
            &self.runtime,
            ScriptedModel::new().calls(tool, args).says("So."),
        );
        let session = runtime.session(&self.agent_with(tool), &self.user, session).unwrap();
        session.send(Message::new("Please").approved(approved)).await.unwrap()
    }

    /// A call with its yes given in advance.
    pub async fn call(&self, tool: &str, args: Value) -> Turn {
        self.send(tool, args, "s1", true).await
    }

    /// A call that must succeed, and its result.
    pub async fn does(&self, tool: &str, args: Value) -> Value {
        let call = self.call(tool, args).await.calls.remove(0);
        assert_eq!(call.outcome, CallOutcome::Ok, "{:?}", call.reason);
        call.result.unwrap()
    }

    /// A call that must be refused, and why.
    pub async fn cannot(&self, tool: &str, args: Value) -> String {
        refusal(self.call(tool, args).await)
    }

    /// The id of the approval that a call leaves waiting.
    pub async fn proposes(&self, session: &str, tool: &str, args: Value) -> String {
        self.send(tool, args, session, false).await.approvals.remove(0).id
    }

    pub async fn approves(&self, approval: &str) -> Turn {
        self.runtime.approve(&self.user, approval).await.unwrap()
    }

    pub async fn undoes(&self, turn: &Turn) -> Turn {
        self.runtime.undo(&self.user, &turn.receipts[0].id).await.unwrap()
    }

    pub async fn answers(&self, agent: &str, text: &str) -> Turn {
        let session = biseo::host::with_model(&self.runtime, ScriptedModel::new().says("So."))
            .session(agent, &self.user, "s1");
        session.unwrap().send(Message::new(text).approved(true)).await.unwrap()
    }

    pub async fn import(
        &self,
        agent: &str,
        collection: &str,
        file: impl AsRef<[u8]>,
    ) -> Result<Turn, Error> {
        self.runtime
            .new_session(agent, &self.user)?
            .as_administrator()
            .import(collection, file.as_ref(), true)
            .await
    }

    /// These fields of each record that they may read.
    pub async fn sees(&self, collection: &str, fields: &[&str]) -> Value {
        let agent =
            if matches!(collection, "schedules" | "preferences") { "schedule" } else { "leave" };
        let records = self.runtime.records(agent, &self.user, collection).await.unwrap();
        records
            .iter()
            .map(|it| Value::from_iter(fields.iter().map(|field| json!(it.get(*field)))))
            .collect()
    }

    /// What they have been told, oldest first.
    pub async fn news(&self) -> Vec<String> {
        self.runtime.fire_timers().await.unwrap();
        let all = self.runtime.notifications(&self.user, Paging::oldest(100)).await.unwrap().items;
        all.into_iter().map(|it| it.notification.text.en).collect()
    }

    /// Granted, used, pending and remaining.
    pub async fn balance(&self) -> Value {
        let leave = self.does("get_my_leave", json!({})).await;
        ["granted", "used", "pending", "remaining"].iter().map(|it| leave[it].clone()).collect()
    }

    /// The id of a new request.
    pub async fn requests(&self, when: &str) -> Value {
        self.does("request_leave", json!({"when": when})).await["id"].clone()
    }

    pub async fn grants(&self, id: &Value) {
        self.does("decide_leave", json!({"id": id, "approve": true})).await;
    }

    pub async fn saves(&self, item: Value) -> Turn {
        let turn = self.call("save_schedules", json!({"items": [item]})).await;
        assert_eq!(turn.receipts.len(), 1, "{}", turn.reply);
        turn
    }
}

#[track_caller]
pub fn refusal(mut turn: Turn) -> String {
    assert_eq!(turn.calls[0].outcome, CallOutcome::Refused, "{:?}", turn.calls[0]);
    assert!(turn.receipts.is_empty());
    turn.calls.remove(0).reason.unwrap()
}

#[track_caller]
pub fn has(text: impl std::fmt::Display, part: &str) {
    assert!(text.to_string().contains(part), "{part:?} is not in: {text}");
}
