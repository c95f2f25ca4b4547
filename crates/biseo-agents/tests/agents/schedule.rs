//! The schedule agent, with a scripted model.

use biseo::testing::ScriptedModel;
use biseo::{CallOutcome, Check, Clock, Language, Message, Runtime, Turn, User};
use biseo_agents::schedule;
use jiff::ZonedDateTime;
use serde_json::{Value, json};

fn now() -> ZonedDateTime {
    "2026-07-08T09:00:00+09:00[Asia/Seoul]".parse().unwrap()
}

struct Calendar {
    runtime: Runtime,
    me: User,
}

impl Calendar {
    async fn with(items: Value) -> Self {
        let calendar = Self::empty(false).await;
        assert_eq!(
            calendar.call("save_schedules", json!({"items": items})).await.receipts.len(),
            1
        );
        calendar
    }

    async fn empty(per_session: bool) -> Self {
        let builder = Runtime::builder(crate::empty_store(), ScriptedModel::new());
        let builder =
            builder.clock(Clock::fixed(now().timestamp())).records_per_session(per_session);
        let runtime = builder.agent(schedule::agent()).build().await.unwrap();
        Self { runtime, me: User::new("me").zone(now().time_zone().clone()) }
    }

    async fn call_in(&self, session: &str, tool: &str, args: Value) -> Turn {
        let runtime = biseo::host::with_model(
            &self.runtime,
            ScriptedModel::new().calls(tool, args).says("그렇군요."),
        );
        let session = runtime.session("schedule", &self.me, session).unwrap();
        session.send(Message::new("부탁해").approved(true)).await.unwrap()
    }

    async fn call(&self, tool: &str, args: Value) -> Turn {
        self.call_in("s1", tool, args).await
    }

    async fn answer(&self, text: &str) -> Turn {
        let session = self.runtime.session("schedule", &self.me, "s1").unwrap();
        session.send(Message::new(text).approved(true)).await.unwrap()
    }

    async fn listed(&self, args: Value) -> Value {
        let result = self.call("list_schedules", args).await.calls.remove(0).result.unwrap();
        result["rows"].as_array().unwrap().iter().map(|row| row["title"].clone()).collect()
    }

    /// These fields of each stored record.
    async fn stored(&self, fields: &[&str]) -> Value {
        let records = self.runtime.records("schedule", &self.me, "schedules").await.unwrap();
        records
            .iter()
            .map(|record| fields.iter().map(|field| json!(record.get(*field))).collect::<Value>())
            .collect()
    }

    async fn import(&self, file: &[u8]) -> Turn {
        let session = self.runtime.new_session("schedule", &self.me).unwrap();
        session.as_administrator().import("schedules", file, true).await.unwrap()
    }
}

#[tokio::test]
async fn any_member_makes_it_a_group_schedule() {
    let calendar = Calendar::with(json!([
        {"title": "회의", "when": "다음 주 화요일 세 시", "members": ["민수", " 민수 ", ""], "kind": "todo"},
        {"title": "보고서", "kind": "todo", "when": "", "members": [" "]},
        {"title": "운동", "when": "2026-07-09T07:00"},
    ]))
    .await;
    let expected = json!([
        ["group_schedule", "2026-07-14", "15:00", ["민수"]],
        ["todo", null, null, null],
        ["personal_schedule", "2026-07-09", "07:00", null],
    ]);
    assert_eq!(calendar.stored(&["kind", "date", "start_time", "members"]).await, expected);
    calendar.call("update_schedule", json!({"title": "운동", "set": {"members": ["지영"]}})).await;
    calendar.call("update_schedule", json!({"title": "회의", "set": {"members": []}})).await;
    assert_eq!(
        calendar.stored(&["kind"]).await,
        json!([["personal_schedule"], ["todo"], ["group_schedule"]])
    );
}

#[tokio::test]
async fn one_unclear_date_holds_back_all_items_until_it_is_answered() {
    let calendar = Calendar::empty(false).await;
    let items =
        json!([{"title": "치과", "when": "내일 3시"}, {"title": "운동", "when": "내일 8시"}]);
    assert!(calendar.call("save_schedules", json!({"items": items})).await.receipts.is_empty());
    calendar.answer("저녁").await;
    assert_eq!(calendar.stored(&["start_time"]).await, json!([["15:00"], ["20:00"]]));
}

#[tokio::test]
async fn a_list_is_in_calendar_order_and_finds_ranges_repeats_and_hours() {
    let calendar = Calendar::with(json!([
        {"title": "장보기"},
        {"title": "휴가", "when": "7월 13일부터 15일까지"},
        {"title": "주간 회의", "when": "매주 목요일 10시"},
        {"title": "100% 달성 회식", "when": "내일 저녁 7시"},
    ]))
    .await;
    assert_eq!(
        calendar.listed(json!({"title": " "})).await,
        json!(["주간 회의", "100% 달성 회식", "휴가", "장보기"])
    );
    assert_eq!(calendar.listed(json!({"when": "7월 14일"})).await, json!(["휴가"]));
    assert_eq!(calendar.listed(json!({"when": "7월 23일"})).await, json!(["주간 회의"]));
    assert_eq!(calendar.listed(json!({"when": "내일 오전"})).await, json!(["주간 회의"]));
    assert_eq!(calendar.listed(json!({"title": "%"})).await, json!(["100% 달성 회식"]));
}

#[tokio::test]
async fn p10_a_list_that_is_too_long_says_so() {
    let calendar = Calendar::empty(false).await;
    calendar.import(format!("title\n{}", "회의\n".repeat(201)).as_bytes()).await;
    let turn = calendar.call("list_schedules", json!({})).await;
    assert!(
        turn.warnings.iter().any(|it| it.code == "result_trimmed" && it.message.contains("201"))
    );
}

#[tokio::test]
async fn get_returns_no_row_for_an_unknown_id_or_another_users() {
    let mut calendar = Calendar::with(json!([{"title": "회의"}])).await;
    let id = calendar.stored(&["id"]).await[0][0].clone();
    let row = async |calendar: &Calendar, id| {
        calendar.call("get_schedule", json!({"id": id})).await.calls.remove(0).result.unwrap()
    };
    assert_eq!(row(&calendar, id.clone()).await["row"]["title"], "회의");
    assert_eq!(row(&calendar, json!("")).await, json!({"row": null}));
    calendar.me = User::new("other");
    assert_eq!(row(&calendar, id).await, json!({"row": null}));
}

#[tokio::test]
async fn a_new_time_keeps_the_date_and_a_new_day_keeps_the_time() {
    let calendar = Calendar::with(json!([{"title": "Team lunch", "when": "Friday 12-1pm"}])).await;
    calendar.call("update_schedule", json!({"title": "team lunch", "set": {"when": "1pm"}})).await;
    assert_eq!(
        calendar.stored(&["date", "start_time", "end_time"]).await,
        json!([["2026-07-10", "13:00", "14:00"]])
    );
    calendar.call("update_schedule", json!({"when": "Friday", "set": {"when": "Monday"}})).await;
    assert_eq!(calendar.stored(&["date", "start_time"]).await, json!([["2026-07-13", "13:00"]]));
}

#[tokio::test]
async fn an_update_that_fits_several_asks_which() {
    for answer in ["2", "두 번째 거", "금요일 거", "기획"] {
        let items = json!([{"title": "주간 회의", "when": "내일 10시"}, {"title": "기획 회의", "when": "금요일 10시"}]);
        let calendar = Calendar::with(items).await;
        let asked = calendar
            .call("update_schedule", json!({"title": "회의", "set": {"when": "4시"}}))
            .await;
        assert_eq!(asked.calls[0].refused_by, Some(Check::Question));
        assert!(asked.reply.contains("주간 회의") && asked.reply.contains("기획 회의"));
        calendar.answer(answer).await;
        assert_eq!(
            calendar.stored(&["start_time"]).await,
            json!([["10:00"], ["16:00"]]),
            "{answer}"
        );
    }
}

#[tokio::test]
async fn p8_a_delete_or_update_with_no_condition_changes_nothing() {
    let calendar = Calendar::with(json!([{"title": "회의", "when": "내일"}])).await;
    for args in [
        json!({}),
        json!({"id": "", "title": " ", "when": ""}),
        json!({"title": "%"}),
        json!({"title": "_"}),
        json!({"when": "전부"}),
    ] {
        assert_eq!(
            calendar.call("delete_schedules", args).await.calls[0].outcome,
            CallOutcome::Refused
        );
    }
    let update = calendar.call("update_schedule", json!({"set": {"title": "x"}})).await;
    assert_eq!(update.calls[0].outcome, CallOutcome::Refused);
    assert_eq!(calendar.stored(&["title"]).await, json!([["회의"]]));
    calendar.call("delete_schedules", json!({"when": "내일"})).await;
    assert_eq!(calendar.stored(&["title"]).await, json!([]));
}

#[tokio::test]
async fn records_outlive_their_conversation_unless_narrowed() {
    for (per_session, seen_elsewhere) in [(false, 1), (true, 0)] {
        let calendar = Calendar::empty(per_session).await;
        calendar.call("save_schedules", json!({"items": [{"title": "회의"}]})).await;
        let elsewhere = calendar.call_in("s2", "list_schedules", json!({})).await;
        assert_eq!(elsewhere.calls[0].result.as_ref().unwrap()["total"], seen_elsewhere);
        assert_eq!(calendar.listed(json!({})).await, json!(["회의"]));
    }
}

#[tokio::test]
async fn older_payloads_are_normalised() {
    let files = [
        r#"{"requests": [{"kind": "personal_schedule", "title": "회의", "date": "2026-07-14", "start_time": "15:00", "end_time": "", "attendees": "민수", "rrule": null}]}"#,
        r#"{"title": " 회의", "date": "2026.7.14", "start_time": "오후 3:00", "members": ["민수"]}"#,
        "7월 일정\n\n제목;날짜;시작;참석자\n회의;2026-07-14;15:00;민수\n",
    ];
    for file in files {
        let calendar = Calendar::empty(false).await;
        calendar.import(file.as_bytes()).await;
        let stored =
            calendar.stored(&["kind", "title", "date", "start_time", "end_time", "members"]).await;
        assert_eq!(
            stored,
            json!([["group_schedule", "회의", "2026-07-14", "15:00", null, ["민수"]]]),
            "{file}"
        );
    }
}

#[tokio::test]
async fn an_export_round_trips() {
    let calendar = Calendar::with(json!([
        {"title": "=1+1, \"회의\"", "when": "매주 월수 9시부터 10시까지", "members": ["Kim, Minsu", "지영"]},
        {"title": "보고서", "kind": "todo"},
    ]))
    .await;
    let records =
        async |of: &Calendar| of.runtime.records("schedule", &of.me, "schedules").await.unwrap();
    for format in ["json", "jsonl", "csv", "xlsx"] {
        let file = calendar
            .runtime
            .export("schedule", &calendar.me, "schedules", format)
            .await
            .unwrap()
            .bytes;
        let copy = Calendar::empty(false).await;
        copy.import(&file).await;
        assert_eq!(records(&copy).await, records(&calendar).await);
        assert!(calendar.import(&file).await.receipts.is_empty());
    }
}

#[tokio::test]
async fn extract_gives_the_same_records_with_their_base_date() {
    let items = json!([{"title": "회의", "when": "모레", "members": ["민수"]}, {"title": "운동", "when": "내일 8시"}]);
    let model = ScriptedModel::new().says(&format!("{} Hope that helps!", json!({"items": items})));
    let mut found =
        json!(schedule::extract(model, "원문", &now(), Language::Korean).await.unwrap());
    assert!(found["requests"][1].as_object_mut().unwrap().shift_remove("ask").is_some());
    let requests = json!([
        {"kind": "group_schedule", "title": "회의", "date": "2026-07-10", "members": ["민수"], "original_text": "원문"},
        {"kind": "personal_schedule", "title": "운동", "original_text": "원문"},
    ]);
    assert_eq!(found, json!({"base_date": "2026-07-08", "requests": requests}));
}

#[tokio::test]
async fn a_question_that_comes_up_on_approval_can_be_answered() {
    let calendar = Calendar::with(json!([{"title": "점심", "when": "내일 12시"}])).await;
    let model = ScriptedModel::new()
        .calls("update_schedule", json!({"title": "점심", "set": {"when": "1시"}}));
    let session = biseo::host::with_model(&calendar.runtime, model)
        .session("schedule", &calendar.me, "s1")
        .unwrap();
    session.send("점심 1시로").await.unwrap();
    calendar.import("title\n팀 점심".as_bytes()).await;
    assert_eq!(calendar.answer("응").await.calls[0].refused_by, Some(Check::Question));
    calendar.answer("1").await;
    assert_eq!(calendar.stored(&["start_time"]).await, json!([["13:00"], [null]]));
}

#[tokio::test]
async fn members_narrow_a_search() {
    let with = |name| json!({"title": "회의", "members": [name]});
    let calendar = Calendar::with(
        json!([with("김민수"), with("Alice Park"), with("Malice"), {"title": "회의"}]),
    )
    .await;
    calendar.call("delete_schedules", json!({"title": "회의", "members": ["민수"]})).await;
    calendar.call("delete_schedules", json!({"members": ["alice"]})).await;
    calendar.call("delete_schedules", json!({"members": [" "]})).await;
    assert_eq!(calendar.stored(&["members"]).await, json!([[["Malice"]], [null]]));
}

#[tokio::test]
async fn one_day_takes_neither_a_whole_series_nor_a_trip_nor_another_kind_with_it() {
    let calendar = Calendar::with(json!([
        {"title": "스크럼", "when": "매주 월요일 10시"},
        {"title": "휴가", "when": "7월 19일부터 21일까지"},
        {"title": "치과", "when": "7월 20일 3시"},
        {"title": "보고서", "when": "7월 20일", "kind": "todo"},
    ]))
    .await;
    let listed =
        calendar.call("list_schedules", json!({"when": "7월 20일", "title": "스크럼"})).await;
    assert_eq!(listed.calls[0].result.as_ref().unwrap()["rows"][0]["occurs_on"], "2026-07-20");

    calendar.call("delete_schedules", json!({"when": "7월 20일", "kind": "todo"})).await;
    assert_eq!(calendar.stored(&["title"]).await, json!([["스크럼"], ["휴가"], ["치과"]]));
    let deleted = calendar.call("delete_schedules", json!({"when": "7월 20일"})).await;
    assert_eq!(deleted.warnings[0].code, "left_as_it_is");
    assert_eq!(
        calendar.stored(&["title", "skipped_dates"]).await,
        json!([["스크럼", ["2026-07-20"]], ["휴가", null]])
    );

    calendar.call("delete_schedules", json!({"title": "휴가", "when": "7월 20일"})).await;
    calendar.call("delete_schedules", json!({"title": "스크럼"})).await;
    assert_eq!(calendar.stored(&["title"]).await, json!([]));
}

#[tokio::test]
async fn an_impossible_row_stops_an_import() {
    let calendar = Calendar::empty(false).await;
    let session = calendar.runtime.new_session("schedule", &calendar.me).unwrap();
    let rows = [
        ("date,end_date", "2026-07-14,2026-07-10", "end_date is before"),
        ("start_time,end_time", "15:00,14:00", "end_time is before"),
        ("rrule", "weekly", "rrule"),
        ("time_zone", "Mars/Base", "time_zone"),
        ("일시", "2026-07-14 15:00", "일시"),
    ];
    for (header, row, cause) in rows {
        let error = session
            .import("schedules", format!("title,{header}\nx,{row}").as_bytes(), true)
            .await
            .unwrap_err();
        assert!(
            error.to_string().contains("line 2") && error.to_string().contains(cause),
            "{error}"
        );
    }
}
