//! Repeats, to-dos and time zones.

use jiff::tz::TimeZone;
use serde_json::{Value, json};

use crate::office::{Office, Person, has};

/// What the calendar shows from 13 July to 9 August, as "07-13 10:00 스크럼".
pub async fn shown(who: &Person) -> Vec<String> {
    let days = ("2026-07-13".parse().unwrap(), "2026-08-09".parse().unwrap());
    let view =
        json!(who.runtime.view("schedule", &who.user, "calendar", Some(days)).await.unwrap());
    let text = |it: &Value| it.as_str().unwrap_or("-").to_owned();
    let line = |it: &Value| {
        format!(
            "{} {} {}",
            &text(&it["first"])[5..],
            text(&it["start"]),
            text(&it["item"]["title"])
        )
    };
    let mut lines =
        Vec::from_iter(view["blocks"][0]["entries"].as_array().unwrap().iter().map(line));
    lines.sort();
    lines
}

async fn with_a_scrum() -> Person {
    let me = Office::empty().await.person("me");
    me.saves(json!({"title": "스크럼", "when": "매주 월요일 10시"})).await;
    me
}

#[tokio::test]
async fn one_day_the_following_or_all_of_a_repeat_change() {
    let me = with_a_scrum().await;
    let one = me
        .call(
            "update_schedule",
            json!({"title": "스크럼", "when": "7월 20일", "set": {"when": "21일 2시"}}),
        )
        .await;
    assert_eq!(
        shown(&me).await,
        ["07-13 10:00 스크럼", "07-21 14:00 스크럼", "07-27 10:00 스크럼", "08-03 10:00 스크럼"]
    );
    let series = me.sees("schedules", &["id"]).await[0][0].clone();
    me.does(
        "update_schedule",
        json!({"id": series, "when": "7월 27일", "scope": "following", "set": {"when": "11시"}}),
    )
    .await;
    me.does("update_schedule", json!({"id": series, "set": {"title": "조회"}})).await;
    assert_eq!(
        shown(&me).await,
        ["07-13 10:00 조회", "07-21 14:00 조회", "07-27 11:00 스크럼", "08-03 11:00 스크럼"]
    );
    assert!(me.undoes(&one).await.receipts.is_empty());
    me.does("delete_schedules", json!({"id": series})).await;
    assert_eq!(shown(&me).await, ["07-27 11:00 스크럼", "08-03 11:00 스크럼"]);
}

#[tokio::test]
async fn one_day_or_the_following_are_deleted() {
    let me = with_a_scrum().await;
    me.does("delete_schedules", json!({"title": "스크럼", "scope": "this"})).await;
    let cut = me.call("delete_schedules", json!({"title": "스크럼", "when": "7월 27일부터"})).await;
    assert_eq!(shown(&me).await, ["07-20 10:00 스크럼"]);
    me.undoes(&cut).await;
    assert_eq!(shown(&me).await.len(), 3);
}

#[tokio::test]
async fn a_skipped_week_stays_skipped_when_the_weekday_changes() {
    let me = with_a_scrum().await;
    me.does("delete_schedules", json!({"when": "7월 27일"})).await;
    me.does("update_schedule", json!({"title": "스크럼", "set": {"when": "화요일"}})).await;
    assert_eq!(
        shown(&me).await,
        ["07-14 10:00 스크럼", "07-21 10:00 스크럼", "08-04 10:00 스크럼"]
    );
}

#[tokio::test]
async fn a_repeat_keeps_to_its_own_clock_and_is_shown_on_the_readers() {
    let me = Office::empty().await.person("me");
    me.saves(
        json!({"title": "NY", "when": "every Monday at 8pm", "time_zone": "America/New_York"}),
    )
    .await;
    assert_eq!(shown(&me).await[0], "07-14 09:00 NY");
    let in_winter = me.does("list_schedules", json!({"when": "2026-12-01"})).await;
    assert_eq!(
        in_winter["rows"][0]["in_users_zone"],
        json!({"date": "2026-12-01", "time": "10:00"})
    );
    me.does("update_schedule", json!({"title": "NY", "set": {"when": "오후 2시"}})).await;
    assert_eq!(shown(&me).await[..2], ["07-14 14:00 NY", "07-21 14:00 NY"]);
    let in_london =
        Person { user: me.user.clone().zone(TimeZone::get("Europe/London").unwrap()), ..me };
    assert_eq!(shown(&in_london).await[0], "07-14 06:00 NY");
}

#[tokio::test]
async fn a_todo_is_completed_and_of_a_repeat_one_day_at_a_time() {
    let me = Office::empty().await.person("me");
    me.saves(json!({"title": "보고서", "kind": "todo"})).await;
    me.saves(json!({"title": "주간 정산", "kind": "todo", "when": "매주 금요일"})).await;
    has(me.call("complete_todo", json!({"title": "보고"})).await.reply, "[done] 보고서");
    has(me.cannot("complete_todo", json!({"title": "보고"})).await, "no such to-do");
    for day in ["Jul 10", "Jul 17"] {
        has(me.call("complete_todo", json!({"title": "정산"})).await.reply, day);
    }
    me.does("complete_todo", json!({"title": "보고", "done": false})).await;
    assert_eq!(me.sees("schedules", &["done"]).await, json!([[null], [null], [true], [true]]));
}

#[tokio::test]
async fn a_new_weekday_stays_in_the_week_of_what_moves() {
    for (words, scope, changed) in [
        ("화요일", "this", ["07-28", "08-03"]),
        ("화요일", "following", ["07-28", "08-04"]),
        ("매주 화요일", "following", ["07-28", "08-04"]),
    ] {
        let me = with_a_scrum().await;
        let args =
            json!({"title": "스크럼", "when": "7월 27일", "scope": scope, "set": {"when": words}});
        me.does("update_schedule", args).await;
        let days = ["07-13", "07-20", changed[0], changed[1]];
        assert_eq!(shown(&me).await, days.map(|day| format!("{day} 10:00 스크럼")), "{words}");
    }
    // A repeat that is under way keeps its count.
    let me = Office::empty().await.person("me");
    let file = "title,date,rrule\n수업,2026-06-01,FREQ=WEEKLY;COUNT=8;BYDAY=MO";
    me.import("schedule", "schedules", file).await.unwrap();
    me.does("update_schedule", json!({"title": "수업", "set": {"when": "화요일"}})).await;
    assert_eq!(shown(&me).await, ["07-14 - 수업", "07-21 - 수업"]);
}

#[tokio::test]
async fn a_changed_day_still_belongs_to_its_repeat() {
    let office = Office::new().await;
    let (lead, minsu) = (office.person("lead"), office.person("minsu"));
    lead.saves(json!({"title": "조회", "when": "매주 월요일 10시", "members": ["민수"]})).await;
    let change = async |args| lead.does("update_schedule", args).await;
    change(json!({"title": "조회", "when": "7월 27일", "set": {"location": "3층"}})).await;
    change(json!({"title": "조회", "set": {"when": "11시"}})).await;
    let at_eleven = ["07-13", "07-20", "07-27", "08-03"].map(|day| format!("{day} 11:00 조회"));
    assert_eq!(shown(&minsu).await, at_eleven);

    minsu.does("decline_schedule", json!({"title": "조회", "when": "7월 20일부터"})).await;
    let listed = async |when| minsu.does("list_schedules", json!({"when": when})).await.to_string();
    has(listed("7월 13일").await, "조회");
    assert!(!listed("7월 14일부터").await.contains("조회"));

    let cut = json!({"title": "조회", "when": "7월 27일", "scope": "following"});
    lead.does("delete_schedules", cut).await;
    assert_eq!(shown(&lead).await, at_eleven[..2]);
}

#[tokio::test]
async fn an_import_doubles_no_changed_day_and_tells_the_members() {
    let office = Office::new().await;
    let (lead, minsu) = (office.person("lead"), office.person("minsu"));
    let file = |lines: &str| {
        format!(
            "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:u\nSUMMARY:조회\n{lines}\nEND:VEVENT\nEND:VCALENDAR\n"
        )
    };
    let series = file("DTSTART:20260713T100000\nRRULE:FREQ=WEEKLY;COUNT=3");
    lead.import("schedule", "schedules", &series).await.unwrap();
    lead.does("update_schedule", json!({"when": "7월 27일", "set": {"when": "3시"}})).await;
    assert!(lead.import("schedule", "schedules", &series).await.unwrap().receipts.is_empty());
    let one_day = file("RECURRENCE-ID:20260720T100000\nDTSTART:20260721T100000");
    lead.import("schedule", "schedules", one_day).await.unwrap();
    assert_eq!(shown(&lead).await, ["07-13 10:00 조회", "07-21 10:00 조회", "07-27 15:00 조회"]);

    let meeting = r#"{"title": "워크숍", "date": "2026-08-03", "invited": ["minsu"]}"#;
    lead.import("schedule", "schedules", meeting).await.unwrap();
    assert_eq!(
        minsu.news().await,
        ["김철수 has imported a file that changes your calendar: 워크숍"]
    );
}

#[tokio::test]
async fn someone_invited_to_one_day_hears_of_what_the_repeat_does_to_it() {
    for reach in [json!({}), json!({"when": "7월 21일", "scope": "following"})] {
        let office = Office::new().await;
        let [lead, minsu, jiyoung] = ["lead", "minsu", "jiyoung"].map(|it| office.person(it));
        let weekly = json!({"title": "스크럼", "when": "매주 화요일 10시", "members": ["이지영"]});
        lead.saves(weekly).await;
        let one_day =
            json!({"title": "스크럼", "when": "7월 28일", "set": {"add_members": ["김민수"]}});
        lead.does("update_schedule", one_day).await;
        let told_before = jiyoung.news().await.len();

        let mut args = reach.clone();
        args["title"] = "스크럼".into();
        let mut moving = args.clone();
        moving["set"] = json!({"when": "11시"});
        lead.does("update_schedule", moving).await;
        lead.does("delete_schedules", args).await;

        let news = minsu.news().await;
        assert_eq!(news.len(), 3, "{reach}: {news:?}");
        has(&news[1], "has changed a schedule: Tue, Jul 28, 11:00");
        has(&news[2], "has cancelled: Tue, Jul 28, 11:00");
        assert_eq!(jiyoung.news().await.len(), told_before + 2, "{reach}");
    }
}
