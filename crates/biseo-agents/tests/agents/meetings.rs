//! Finding a time for several people, booking it, and answering the invitation.

use biseo::Check;
use serde_json::{Value, json};

use crate::office::{Office, Person, has, refusal};

/// Each window in which all are free, as "07-09 09:00-18:00".
async fn free(who: &Person, members: Value, when: &str) -> Vec<String> {
    let found = who.does("find_common_slots", json!({"members": members, "when": when})).await;
    let text = |it: &Value, field: &str| it[field].as_str().unwrap().to_owned();
    let window = |it| {
        format!("{} {}-{}", &text(it, "date")[5..], text(it, "start_time"), text(it, "end_time"))
    };
    found["free"].as_array().unwrap().iter().map(window).collect()
}

#[tokio::test]
async fn slots_avoid_schedules_repeats_leave_holidays_and_preferences() {
    let office = Office::new().await;
    let (lead, minsu, jiyoung) =
        (office.person("lead"), office.person("minsu"), office.person("jiyoung"));
    minsu.saves(json!({"title": "비밀 면접", "when": "7월 13일 10시부터 11시 반까지"})).await;
    minsu.saves(json!({"title": "보고서", "when": "7월 13일 3시", "kind": "todo"})).await;
    jiyoung.saves(json!({"title": "운동", "when": "매주 월요일 5시"})).await;
    office
        .person("boss")
        .saves(json!({"title": "출장", "when": "7월 14일", "members": ["이지영"]}))
        .await;
    lead.grants(&minsu.requests("7월 15일 오후 반차").await).await;
    jiyoung.requests("7월 16일").await;
    lead.does("set_preference", json!({"no_meetings": "목요일 오전"})).await;
    minsu.does("set_preference", json!({"working_hours": "10시부터 7시까지"})).await;

    let windows = ["07-13 11:30-17:00", "07-15 10:00-14:00", "07-16 12:00-18:00"];
    assert_eq!(free(&lead, json!(["개발팀"]), "다음 주").await, windows);
    assert_eq!(
        free(&lead, json!(["민수 님", "지영이"]), "다음 주 월요일 오후").await,
        ["07-13 12:00-17:00"]
    );
    let turn =
        lead.call("find_common_slots", json!({"members": ["민수"], "when": "7월 13일"})).await;
    assert!(!json!(turn).to_string().contains("비밀"));
    has(
        lead.cannot("find_common_slots", json!({"members": ["민수"], "when": "2031-01-06"})).await,
        "covers only",
    );
}

#[tokio::test]
async fn names_come_from_the_directory_and_unclear_ones_are_questions() {
    let office = Office::new().await;
    office.load("employees", "user,name,hire_date,department\nminsu2,박민수,2024-01-02,영업팀\nalice,Alice Park,2024-01-02,Design").await.unwrap();
    let jiyoung = office.person("jiyoung");
    let with = |name: &str| json!({"members": [name], "when": "내일"});
    for (name, expected) in [
        ("김 팀장님", json!(["김철수"])),
        ("팀장님", json!(["김철수"])),
        ("최대행 팀장", json!(["최대행"])),
        ("영업팀 민수", json!(["박민수"])),
        ("우리 팀", json!(["김철수", "김민수"])),
        ("영업", json!(["최대행", "박민수"])),
        ("the design team", json!(["Alice Park"])),
        ("alice", json!(["Alice Park"])),
        ("Ms. Park", json!(["Alice Park"])),
    ] {
        assert_eq!(
            jiyoung.does("find_common_slots", with(name)).await["members"],
            expected,
            "{name}"
        );
    }
    for name in ["민슈", "홍보팀", "김", "님"] {
        assert_eq!(
            jiyoung.call("find_common_slots", with(name)).await.calls[0].refused_by,
            Some(Check::Question),
            "{name}"
        );
    }
    has(jiyoung.cannot("find_common_slots", with("민수 님")).await, "2 people fit");
    assert_eq!(
        jiyoung.answers("schedule", "영업팀").await.calls[0].result.as_ref().unwrap()["members"],
        json!(["박민수"])
    );

    has(
        jiyoung
            .cannot(
                "save_schedules",
                json!({"items": [{"title": "점심", "members": ["손님", "민수"]}]}),
            )
            .await,
        "2 people fit",
    );
    has(&jiyoung.answers("schedule", "1").await.warnings[0].message, "not invited: 손님");
    assert_eq!(
        jiyoung.sees("schedules", &["members", "invited"]).await,
        json!([[["손님", "김민수"], ["minsu"]]])
    );
}

#[tokio::test]
async fn a_chosen_slot_is_checked_again_at_the_yes() {
    let by_date =
        json!({"items": [{"title": "회의", "when": "내일 오전 9시", "members": ["민수"]}]});
    for (tool, args) in [("book_slot", json!({"number": 1})), ("save_schedules", by_date)] {
        let office = Office::new().await;
        let lead = office.person("lead");
        free(&lead, json!(["민수"]), "내일").await;
        let waiting = lead.proposes("s1", tool, args).await;
        office.person("minsu").saves(json!({"title": "비밀", "when": "내일 9시 반"})).await;
        let reason = refusal(lead.approves(&waiting).await);
        has(&reason, "no longer free");
        assert!(!reason.contains("비밀"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn slots_that_are_approved_at_once_book_nobody_twice() {
    let folder = tempfile::tempdir().unwrap();
    let open =
        async || Office::on(biseo::Store::open(crate::place::of(folder.path())).unwrap()).await;
    let offices = [open().await, open().await];
    offices[0].load("employees", crate::office::STAFF).await.unwrap();
    let mut proposed = Vec::new();
    for (number, name) in ["lead", "jiyoung", "boss", "hr"].into_iter().enumerate() {
        let host = offices[number % 2].person(name);
        free(&host, json!(["민수"]), "내일").await;
        proposed.push((host.proposes("s1", "book_slot", json!({"number": 1})).await, host));
    }
    let approving = proposed
        .into_iter()
        .map(|(approval, host)| async move { host.approves(&approval).await.receipts.len() });
    assert_eq!(
        tokio::task::JoinSet::from_iter(approving).join_all().await.iter().sum::<usize>(),
        1
    );
    let booked = offices[1].person("minsu").sees("schedules", &["start_time"]).await;
    assert_eq!(booked, json!([["09:00"]]));
}

#[tokio::test]
async fn members_see_a_booking_and_may_decline_but_only_its_owner_changes_it() {
    let office = Office::new().await;
    let (lead, minsu, jiyoung) =
        (office.person("lead"), office.person("minsu"), office.person("jiyoung"));
    free(&lead, json!(["개발팀"]), "내일").await;
    lead.does("book_slot", json!({"number": 2, "title": "기획"})).await;
    for member in [&minsu, &jiyoung] {
        assert_eq!(
            member.sees("schedules", &["title", "start_time", "end_time"]).await,
            json!([["기획", "10:00", "11:00"]])
        );
        has(&member.news().await[0], "김철수 has invited you");
    }
    assert_eq!(office.person("boss").does("list_schedules", json!({})).await["total"], 0);
    has(
        minsu.cannot("update_schedule", json!({"title": "기획", "set": {"when": "4시"}})).await,
        "Only its owner",
    );
    has(minsu.cannot("delete_schedules", json!({"title": "기획"})).await, "Only its owner");

    minsu.does("decline_schedule", json!({"title": "기획"})).await;
    has(&lead.news().await[0], "김민수 has declined");
    assert_eq!(minsu.does("list_schedules", json!({})).await["total"], 0);
    assert_eq!(free(&office.person("boss"), json!(["민수"]), "내일").await, ["07-09 09:00-18:00"]);

    lead.does(
        "update_schedule",
        json!({"title": "기획", "set": {"when": "4시", "members": ["민수"]}}),
    )
    .await;
    assert_eq!(minsu.does("list_schedules", json!({})).await["rows"][0]["invited_by"], "김철수");
    has(&jiyoung.news().await[1], "has cancelled");
    assert_eq!(jiyoung.sees("schedules", &[]).await, json!([]));
}

#[tokio::test]
async fn a_preview_names_ones_own_overlaps_and_of_others_only_that_they_are_busy() {
    let office = Office::new().await;
    let lead = office.person("lead");
    lead.saves(json!({"title": "치과", "when": "매주 금요일 3시"})).await;
    office
        .person("minsu")
        .saves(json!({"title": "비밀", "when": "7월 24일 2시부터 4시까지"}))
        .await;
    let turn = lead
        .saves(json!({"title": "회의", "when": "7월 24일 3시 반", "members": ["민수", "지영"]}))
        .await;
    let warnings = Vec::from_iter(turn.warnings.iter().map(|it| &*it.message));
    has(warnings[0], "치과");
    assert_eq!(warnings[1..], ["회의: busy at that time: 김민수"]);
    assert!(
        lead.saves(json!({"title": "바로 뒤", "when": "7월 31일 4시"})).await.warnings.is_empty()
    );
    assert!(
        lead.call("update_schedule", json!({"title": "바로 뒤", "set": {"when": "4시 반"}}))
            .await
            .warnings
            .is_empty()
    );
}

#[tokio::test]
async fn preferences_are_weekly_and_can_be_dropped() {
    for (words, expected) in [
        ("금요일 오후", json!([[5], "12:00", null])),
        ("매주 금요일 오후에는", json!([[5], "12:00", null])),
        ("Friday afternoons", json!([[5], "12:00", "18:00"])),
        ("Wednesdays", json!([[3], null, null])),
        ("매주 월수 10시부터 11시까지", json!([[1, 3], "10:00", "11:00"])),
        ("오전", json!([null, "00:00", "12:00"])),
        ("after 5pm", json!([null, "17:00", null])),
    ] {
        let me = Office::empty().await.person("me");
        me.does("set_preference", json!({"no_meetings": words})).await;
        assert_eq!(
            me.sees("preferences", &["weekdays", "start_time", "end_time"]).await[0],
            expected,
            "{words}"
        );
        me.does("forget_preference", json!({"when": words})).await;
        assert_eq!(me.sees("preferences", &[]).await, json!([]));
    }
    let me = Office::empty().await.person("me");
    for once in ["내일 오후", "7월 17일", "다음 주"] {
        has(me.cannot("set_preference", json!({"no_meetings": once})).await, "each week");
    }
}

#[tokio::test]
async fn someone_who_will_have_left_is_not_free() {
    let office = Office::new().await;
    let file = "user,name,hire_date,last_day\nminsu,김민수,2025-03-02,2026-07-10";
    office.load("employees", file).await.unwrap();
    for (when, count) in [("7월 10일", 6), ("7월 13일", 0)] {
        let args = json!({"members": ["나", "민수"], "when": when});
        let found = office.person("lead").does("find_common_slots", args).await;
        assert_eq!(found["slots"].as_array().unwrap().len(), count);
    }
}

#[tokio::test]
async fn people_join_and_leave_a_meeting_that_is_named_loosely() {
    let office = Office::new().await;
    let (minsu, jiyoung) = (office.person("minsu"), office.person("jiyoung"));
    minsu
        .saves(json!({"title": "인턴 면접", "when": "7월 13일 3시", "members": ["김 팀장님"]}))
        .await;
    let seen_by = async |who: &Person, filter: Value| {
        who.does("list_schedules", filter).await["rows"][0]["members"].clone()
    };

    minsu
        .does(
            "update_schedule",
            json!({"title": "인턴면접 일정", "set": {"add_members": ["지영 씨"]}}),
        )
        .await;
    assert_eq!(
        seen_by(&jiyoung, json!({"members": ["김 팀장님"]})).await,
        json!(["김철수", "이지영"])
    );
    minsu
        .does("update_schedule", json!({"title": "면접", "set": {"remove_members": ["지영"]}}))
        .await;
    assert_eq!(seen_by(&jiyoung, json!({})).await, Value::Null);
    assert_eq!(seen_by(&minsu, json!({})).await, json!(["김철수"]));
    has(minsu.cannot("delete_schedules", json!({"title": "경력 면접"})).await, "no such schedule");
}

#[tokio::test]
async fn a_meeting_on_a_holiday_is_saved_with_a_warning() {
    let office = Office::new().await;
    office.load("holidays", "date,name\n2026-07-22,Founding Day").await.unwrap();
    let lead = office.person("lead");
    let meeting = |when: &str| json!({"title": "회의", "when": when, "members": ["김민수"]});
    let warns = |turn: biseo::Turn| json!(turn).to_string().contains("falls on a holiday");
    assert!(warns(lead.saves(meeting("7월 17일 10시")).await));
    has(json!(lead.saves(meeting("매주 수요일 4시")).await), "Founding Day");
    assert!(!warns(lead.saves(meeting("7월 16일 10시")).await));
    assert!(!warns(lead.saves(json!({"title": "등산", "when": "7월 17일 2시"})).await));
    let moved = json!({"when": "7월 16일", "set": {"when": "7월 22일"}});
    assert!(warns(lead.call("update_schedule", moved).await));
    assert_eq!(lead.sees("schedules", &["title"]).await.as_array().unwrap().len(), 4);
}

#[tokio::test]
async fn everyone_is_the_staff_list_if_it_is_small() {
    let office = Office::new().await;
    let lead = office.person("lead");
    let with = |name: &str| json!({"members": [name], "when": "내일"});
    for name in ["전 직원", "전직원", "Everyone"] {
        let found = lead.does("find_common_slots", with(name)).await;
        let others = crate::office::STAFF.lines().skip(1).count() - 1;
        assert_eq!(found["members"].as_array().unwrap().len(), others, "{name}");
    }
    lead.saves(json!({"title": "회식", "when": "내일 6시", "members": ["전 직원"]})).await;
    has(office.person("jiyoung").news().await.concat(), "회식");

    let more = String::from_iter((0..200).map(|n| format!("\nu{n},Person {n},2024-01-02")));
    office.load("employees", format!("user,name,hire_date{more}")).await.unwrap();
    has(lead.cannot("find_common_slots", with("everyone")).await, "200 members at most");
    let alone = Office::empty().await.person("lead");
    has(alone.cannot("find_common_slots", with("everyone")).await, "Who do you mean?");
}

#[tokio::test]
async fn people_for_a_meeting_of_that_day_make_no_second_one() {
    let office = Office::new().await;
    let lead = office.person("lead");
    lead.saves(json!({"title": "팀 회식", "when": "내일 6시 반"})).await;
    let dinner = |when: &str| json!({"title": "회식", "when": when, "members": ["개발팀"]});
    has(lead.cannot("save_schedules", json!({"items": [dinner("내일")]})).await, "already has");
    lead.saves(dinner("모레")).await;
    lead.saves(dinner("내일 12시")).await;
    assert_eq!(lead.sees("schedules", &["title"]).await.as_array().unwrap().len(), 3);
}
