//! What code checks before a request is stored.

use biseo::{Check, Error};
use serde_json::json;

use crate::office::{Office, has, refusal};

#[tokio::test]
async fn only_working_days_count() {
    let office = Office::new().await;
    let lead = office.person("lead");
    office
        .person("hr")
        .does("add_company_holiday", json!({"when": "8월 4일", "name": "창립기념일"}))
        .await;
    for when in ["2026-09-21/2026-09-28", "다음 주", "8월 3일부터 5일까지"] {
        lead.requests(when).await;
    }
    assert_eq!(
        lead.sees("leave_requests", &["days", "status"]).await,
        json!([[4, "pending"], [4, "pending"], [2, "pending"]])
    );
    for (when, why) in [
        ("2026-10-03/2026-10-05", "no working day"),
        ("토요일 반차", "no working day"),
        ("어제", "for the past"),
        ("2026-07-03", "for the past"),
        ("2031-01-06", "covers only 2025 to 2030"),
        ("2026-08-10/2028-08-10", "within 366 days"),
        ("매주 금요일", "one day at a time"),
        ("금요일까지", "From which day"),
    ] {
        has(lead.cannot("request_leave", json!({"when": when})).await, why);
    }
}

#[tokio::test]
async fn halves_and_quarters_are_read_however_they_are_said() {
    for (args, part, days) in [
        (json!({"when": "내일 오후 반차"}), json!("afternoon"), json!(0.5)),
        (json!({"when": "내일 오전", "type": "반차"}), json!("morning"), json!(0.5)),
        (json!({"when": "2026-07-09", "type": "오후반차"}), json!("afternoon"), json!(0.5)),
        (json!({"when": "tomorrow afternoon"}), json!("afternoon"), json!(0.5)),
        (json!({"when": "tomorrow morning", "type": "Half Day"}), json!("morning"), json!(0.5)),
        (json!({"when": "2026-07-09T14:00/18:00"}), json!("afternoon"), json!(0.5)),
        (json!({"when": "2026-07-09T09:00/11:00"}), json!("early_morning"), json!(0.25)),
        (json!({"when": "내일 4시 반반차"}), json!("late_afternoon"), json!(0.25)),
        (json!({"when": "내일 2시", "type": "반반차"}), json!("early_afternoon"), json!(0.25)),
        (json!({"when": "내일 9시부터 6시까지", "type": "연차"}), json!(null), json!(1)),
    ] {
        let office = Office::new().await;
        office.person("minsu").does("request_leave", args.clone()).await;
        let stored = office
            .person("minsu")
            .sees("leave_requests", &["type", "start_date", "part", "days"])
            .await;
        assert_eq!(stored, json!([["annual", "2026-07-09", part, days]]), "{args}");
    }
}

#[tokio::test]
async fn a_half_day_asks_which_half_and_the_other_stays_free() {
    let office = Office::new().await;
    let minsu = office.person("minsu");
    let asked = minsu.call("request_leave", json!({"when": "모레 반차"})).await;
    assert_eq!(asked.calls[0].refused_by, Some(Check::Question));
    minsu.answers("leave", "afternoon").await;
    has(
        minsu.cannot("request_leave", json!({"when": "모레 4시", "type": "반반차"})).await,
        "overlaps",
    );
    minsu.requests("모레 오전 반차").await;
    assert_eq!(minsu.balance().await, json!([15, 0, 1, 14]));
}

#[tokio::test]
async fn pending_days_are_reserved_until_they_are_withdrawn() {
    let office = Office::new().await;
    let minsu = office.person("minsu");
    let history =
        "사번,시작일,종료일,종류\nminsu,2026.4.6,2026.4.17,연차\n김민수,2026.5.6,,오전 반차";
    office.load("leave_requests", history).await.unwrap();
    minsu.requests("2026-08-03/2026-08-04").await;
    assert_eq!(minsu.balance().await, json!([15, 10.5, 2, 2.5]));
    has(
        minsu.cannot("request_leave", json!({"when": "2026-08-10/2026-08-12"})).await,
        "the balance is 2.5 days",
    );
    has(
        minsu.cannot("request_leave", json!({"when": "2026-08-04", "type": "반차"})).await,
        "overlaps",
    );
    minsu.does("cancel_leave", json!({"when": "8월 3일부터 4일까지"})).await;
    minsu.requests("2026-08-10/2026-08-12").await;
    assert_eq!(minsu.balance().await, json!([15, 10.5, 3, 1.5]));
}

#[tokio::test]
async fn each_type_has_its_own_rule_and_backdating_is_a_setting() {
    let office = Office::new().await;
    let jiyoung = office.person("jiyoung");
    let of = |kind: &str, when: &str| json!({"type": kind, "when": when});
    jiyoung.does("request_leave", of("병가", "2026-08-03/2026-09-11")).await;
    has(
        jiyoung.cannot("request_leave", of("sick leave", "2026-10-12/2026-10-13")).await,
        "30 days a year",
    );
    has(
        jiyoung.cannot("request_leave", of("경조사", "2026-11-02/2026-11-09")).await,
        "5 days at most",
    );
    jiyoung.does("request_leave", of("공가", "2026-11-02/2026-11-09")).await;
    has(jiyoung.cannot("request_leave", of("리프레시", "2026-12-01")).await, "Which type");
    assert_eq!(jiyoung.balance().await, json!([4, 0, 0, 4]));

    office
        .load("leave_types", "이름,연차 차감,소급 신청 일수\n리프레시,예,\n병가,아니오,7")
        .await
        .unwrap();
    jiyoung.does("request_leave", of("리프레시", "2026-12-01")).await;
    jiyoung.does("request_leave", of("병가", "2026-07-02")).await;
    has(jiyoung.cannot("request_leave", of("연차", "어제")).await, "for the past");
    office.person("hr").does("set_leave_policy", json!({"backdate_days": 2})).await;
    jiyoung.requests("어제").await;
    has(jiyoung.cannot("request_leave", of("연차", "2026-07-03")).await, "up to 2 days back");
    assert_eq!(jiyoung.balance().await, json!([4, 0, 2, 2]));
}

#[tokio::test(flavor = "multi_thread")]
async fn requests_that_are_approved_at_once_never_overdraw() {
    let folder = tempfile::tempdir().unwrap();
    let open =
        async || Office::on(biseo::Store::open(crate::place::of(folder.path())).unwrap()).await;
    let offices = [open().await, open().await];
    offices[0].load("employees", crate::office::STAFF).await.unwrap();
    let mut approving = tokio::task::JoinSet::new();
    let mut proposed = Vec::new();
    for (number, when) in [
        "2026-07-20/2026-07-22",
        "2026-07-27/2026-07-29",
        "2026-08-03/2026-08-05",
        "2026-08-10/2026-08-12",
    ]
    .iter()
    .enumerate()
    {
        let jiyoung = offices[number % 2].person("jiyoung");
        proposed.push((
            jiyoung.proposes(&format!("s{number}"), "request_leave", json!({"when": when})).await,
            jiyoung,
        ));
    }
    for (approval, jiyoung) in proposed {
        approving.spawn(async move { jiyoung.approves(&approval).await.receipts.len() });
    }
    assert_eq!(approving.join_all().await.iter().sum::<usize>(), 1);
    assert_eq!(offices[1].person("jiyoung").balance().await, json!([4, 0, 3, 1]));
}

#[tokio::test]
async fn undo_gets_around_no_rule_and_no_decision() {
    let office = Office::new().await;
    let (jiyoung, lead) = (office.person("jiyoung"), office.person("lead"));
    let first = jiyoung.call("request_leave", json!({"when": "2026-07-20/2026-07-22"})).await;
    let withdrawn = jiyoung.undoes(&first).await;
    has(&lead.news().await[1], "[Taken back] 이지영 has requested leave");
    let second = jiyoung.call("request_leave", json!({"when": "2026-07-27/2026-07-29"})).await;
    has(refusal(jiyoung.undoes(&withdrawn).await), "2 days more");

    let id = &second.calls[0].result.as_ref().unwrap()["id"];
    let decided = lead.call("decide_leave", json!({"id": id, "approve": true})).await;
    has(refusal(jiyoung.undoes(&second).await), "changed since");
    has(refusal(lead.undoes(&decided).await), "cannot be undone");
    let cancelled = jiyoung.call("cancel_leave", json!({"id": id})).await;
    has(refusal(jiyoung.undoes(&cancelled).await), "cannot be undone");
}

#[tokio::test]
async fn an_import_gets_around_none_either() {
    let office = Office::new().await;
    let upload = async |name: &str, collection: &str, file: &str| {
        let session = office.runtime.new_session("leave", &office.person(name).user).unwrap();
        session.import(collection, file.as_bytes(), true).await
    };
    for collection in [
        "leave_requests",
        "leave_adjustments",
        "employees",
        "leave_settings",
        "leave_types",
        "holidays",
        "documents",
    ] {
        assert!(
            matches!(upload("minsu", collection, "user\nminsu").await, Err(Error::Forbidden(_))),
            "{collection}"
        );
    }
    has(
        refusal(upload("hr", "leave_requests", "user,start_date\nhr,2026-08-03").await.unwrap()),
        "their own",
    );
    let too_long = "user,start_date,end_date\njiyoung,2026-07-20,2026-07-24";
    has(
        refusal(office.load("leave_requests", too_long).await.unwrap()),
        "이지영: That is 1 day more",
    );
    let twice = "user,start_date,status\nminsu,2026-07-20,승인\nminsu,2026-07-20,pending";
    has(refusal(office.load("leave_requests", twice).await.unwrap()), "overlaps");
    assert_eq!(
        upload("hr", "leave_requests", "user,start_date\nminsu,2026-06-01")
            .await
            .unwrap()
            .receipts
            .len(),
        1
    );
}

#[tokio::test]
async fn the_ends_of_a_request_are_never_guessed() {
    let office = Office::new().await;
    let me = office.person("lead");
    for when in [
        "7월 20일 오후부터 21일까지",
        "7월 20일부터 22일 오전까지",
        "7월 20일 오후 반차부터 22일까지",
    ] {
        has(me.cannot("request_leave", json!({"when": when})).await, "separately");
    }
    has(me.cannot("request_leave", json!({"when": "7월 6일부터 9일까지"})).await, "for the past");
    let days = async |when| me.does("request_leave", json!({"when": when})).await["days"].clone();
    assert_eq!(days("7월 20일 11시까지").await, 0.25);
    assert_eq!(days("7월 21일 오후 2시부터 6시까지").await, 0.5);
}

#[tokio::test]
async fn a_day_that_has_begun_is_not_given_back() {
    let office = Office::new().await;
    let me = office.person("minsu");
    let id = me.requests("내일 오후").await;
    office.person("lead").grants(&id).await;
    office.skip_to("2026-07-09T14:01:00");
    has(me.cannot("cancel_leave", json!({"id": id})).await, "has begun");
}

#[tokio::test]
async fn a_count_of_days_with_no_start_is_asked_about() {
    let office = Office::new().await;
    let me = office.person("lead");
    for when in ["다음날 하루", "다음날 이틀", "앞으로 3일", "the next 2 days"] {
        let turn = me.call("request_leave", json!({"when": when})).await;
        assert_eq!(turn.calls[0].refused_by, Some(Check::Question), "{when}");
    }
    // A week that begins today is still a week.
    office.skip_to("2026-07-20T08:00");
    assert_eq!(me.does("request_leave", json!({"when": "이번 주"})).await["days"], 5);
}

#[tokio::test]
async fn words_for_a_part_of_a_request_cancel_it_only_after_a_question() {
    let office = Office::new().await;
    let me = office.person("minsu");
    me.requests("2026-07-21/2026-07-22").await;
    me.requests("2026-07-28").await;
    for when in ["7월 28일 오후", "7월 28일 반차", "7월 21일", "July 22"] {
        has(me.cannot("cancel_leave", json!({"when": when})).await, "only a part");
    }
    assert_eq!(me.balance().await, json!([15, 0, 3, 12]));
    has(me.cannot("cancel_leave", json!({"when": "7월 22일"})).await, "Cancel all of it");
    me.answers("leave", "1").await;
    assert_eq!(me.balance().await, json!([15, 0, 1, 14]));

    // The weekend at a request's end need not be named.
    me.requests("2026-07-31/2026-08-02").await;
    me.does("cancel_leave", json!({"when": "7월 31일"})).await;
}
