//! `.ics` files in and out.

use serde_json::json;

use crate::office::{Office, Person, has};

const FILES: [&[u8]; 3] = [
    include_bytes!("../../../biseo-ical/tests/fixtures/google.ics"),
    include_bytes!("../../../biseo-ical/tests/fixtures/outlook.ics"),
    include_bytes!("../../../biseo-ical/tests/fixtures/apple.ics"),
];

async fn export(who: &Person) -> Vec<u8> {
    who.runtime.export("schedule", &who.user, "schedules", "ics").await.unwrap().bytes
}

async fn changes(who: &Person, file: &[u8]) -> usize {
    let turn = who.import("schedule", "schedules", file).await.unwrap();
    assert_eq!(turn.calls[0].outcome, biseo::CallOutcome::Ok, "{}", turn.reply);
    turn.receipts.first().map_or(0, |it| it.changes.len())
}

#[tokio::test]
async fn each_apps_file_round_trips_and_a_second_import_adds_nothing() {
    for file in FILES {
        let office = Office::empty().await;
        let (me, you) = (office.person("me"), office.person("you"));
        assert_eq!(changes(&me, file).await, biseo_ical::read(file).unwrap().entries.len());
        assert_eq!(changes(&me, file).await, 0);
        let exported = export(&me).await;
        assert_eq!(changes(&me, &exported).await, 0);
        changes(&you, &exported).await;
        assert_eq!(String::from_utf8(export(&you).await), String::from_utf8(exported));
    }
}

#[tokio::test]
async fn ones_own_export_changes_nothing_and_an_edited_entry_updates_its_schedule() {
    let office = Office::new().await;
    let (lead, minsu) = (office.person("lead"), office.person("minsu"));
    lead.saves(json!({"title": "조회; \"전체\"", "when": "8월 31일까지 매주 월요일 10시", "members": ["민수", "손님"]})).await;
    lead.does("update_schedule", json!({"when": "7월 20일", "set": {"when": "2시"}})).await;
    for item in [
        json!({"title": "약", "when": "내일", "kind": "reminder"}),
        json!({"title": "분리수거", "when": "8월 31일까지 매주 수요일"}),
        json!({"title": "휴가", "when": "8월 3일부터 5일까지"}),
        json!({"title": "언젠가"}),
        json!({"title": "보고서", "kind": "todo", "when": "금요일 6시"}),
    ] {
        lead.saves(item).await;
    }
    for person in [&lead, &minsu] {
        assert_eq!(changes(person, &export(person).await).await, 0);
    }
    let edited = String::from_utf8(export(&lead).await).unwrap().replace("조회", "회의");
    assert_eq!(changes(&lead, edited.as_bytes()).await, 2);
    assert_eq!(
        minsu.sees("schedules", &["title"]).await,
        json!([["회의; \"전체\""], ["회의; \"전체\""]])
    );

    let elsewhere = Office::empty().await.person("me");
    changes(&elsewhere, edited.as_bytes()).await;
    assert_eq!(crate::repeats::shown(&elsewhere).await, crate::repeats::shown(&lead).await);
}

#[tokio::test]
async fn a_bad_entry_is_named_and_nothing_is_stored() {
    let me = Office::empty().await.person("me");
    let file =
        "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:회의\nDTSTART:20261340\nEND:VEVENT\nEND:VCALENDAR";
    has(me.import("schedule", "schedules", file).await.unwrap_err(), "회의");
    assert_eq!(me.sees("schedules", &[]).await, json!([]));
}

#[tokio::test]
async fn what_a_schedule_has_no_place_for_is_named() {
    let me = Office::empty().await.person("me");
    let alarms = String::from_iter(
        (1..=21).map(|minutes| format!("BEGIN:VALARM\nTRIGGER:-PT{minutes}M\nEND:VALARM\n")),
    );
    let file = format!(
        "BEGIN:VCALENDAR\nBEGIN:VTODO\nSUMMARY:보고서\nATTENDEE:mailto:kim@example.com\nEND:VTODO\n\
         BEGIN:VEVENT\nSUMMARY:회의\nDTSTART:20260714T060000Z\n{alarms}END:VEVENT\nEND:VCALENDAR"
    );
    let turn = me.import("schedule", "schedules", file).await.unwrap();
    let told = serde_json::to_string(&turn).unwrap();
    has(&told, "VTODO ATTENDEE");
    has(&told, "VALARM 21+");
}
