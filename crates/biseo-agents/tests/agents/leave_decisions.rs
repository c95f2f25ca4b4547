//! Who decides a request, who sees it, and who is told.

use serde_json::json;

use crate::office::{Office, has};

#[tokio::test]
async fn the_manager_decides_and_the_employee_is_told_and_may_cancel() {
    let office = Office::new().await;
    let (minsu, lead) = (office.person("minsu"), office.person("lead"));
    office.person("jiyoung").requests("2026-07-21").await;
    let id = minsu.requests("2026-07-20/2026-07-21").await;
    has(
        &lead.news().await[1],
        "김민수 has requested leave: Mon, Jul 20 – Tue, Jul 21 · annual leave, 2 days",
    );
    let queue = lead.does("list_team_requests", json!({})).await;
    assert_eq!(queue["requests"][0]["id"], id);
    has(&queue["requests"][0]["also_off"], "이지영 Tue, Jul 21 (pending)");

    lead.grants(&id).await;
    has(lead.cannot("decide_leave", json!({"id": id, "approve": false})).await, "already approved");
    lead.does(
        "decide_leave",
        json!({"employee": "지영 씨", "approve": false, "reason": "release"}),
    )
    .await;
    has(&minsu.news().await[0], "김철수 has approved your leave");
    has(
        &office.person("jiyoung").news().await[0],
        "rejected your leave: Tue, Jul 21 · annual leave, 1 day — release",
    );
    assert_eq!(minsu.balance().await, json!([15, 2, 0, 13]));

    has(minsu.cannot("cancel_leave", json!({})).await, "Which request");
    minsu.answers("leave", "1").await;
    assert_eq!(minsu.balance().await, json!([15, 0, 0, 15]));
    has(&lead.news().await[2], "김민수 has cancelled");
}

#[tokio::test]
async fn a_colleague_sees_nothing_and_hr_sees_all() {
    let office = Office::new().await;
    let id = office.person("minsu").requests("2026-07-20").await;
    for (name, count) in [
        ("minsu", 1),
        ("lead", 1),
        ("hr", 1),
        ("jiyoung", 0),
        ("deputy", 0),
        ("boss", 0),
        ("admin", 0),
    ] {
        assert_eq!(
            office.person(name).sees("leave_requests", &[]).await.as_array().unwrap().len(),
            count,
            "{name}"
        );
    }
    for name in ["jiyoung", "deputy", "boss"] {
        let colleague = office.person(name);
        assert_eq!(
            colleague.does("list_team_requests", json!({})).await,
            json!({"requests": [], "approved": []})
        );
        for (tool, more) in
            [("decide_leave", json!({"approve": true})), ("cancel_leave", json!({}))]
        {
            let [mut real, mut none] = [more.clone(), more];
            (real["id"], none["id"]) = (id.clone(), json!("nothing"));
            assert_eq!(colleague.cannot(tool, real).await, colleague.cannot(tool, none).await);
        }
        assert!(colleague.news().await.is_empty());
    }
    assert_eq!(office.person("jiyoung").sees("employees", &["user"]).await, json!([["jiyoung"]]));
}

#[tokio::test]
async fn a_deputy_or_hr_decides_only_while_the_manager_is_away() {
    let office = Office::new().await;
    let (minsu, deputy, hr) =
        (office.person("minsu"), office.person("deputy"), office.person("hr"));
    office
        .person("boss")
        .grants(&office.person("lead").requests("2026-07-09/2026-07-10").await)
        .await;
    let first = minsu.requests("2026-07-20").await;
    has(hr.cannot("decide_leave", json!({"id": first, "approve": true})).await, "is at work");

    office.skip_to("2026-07-09T09:00");
    let second = minsu.call("request_leave", json!({"when": "2026-07-21"})).await;
    has(&second.reply, "waits for 최대행");
    assert_eq!(deputy.news().await.len(), 1);
    deputy.grants(&first).await;
    hr.grants(&second.calls[0].result.as_ref().unwrap()["id"]).await;
    assert_eq!(minsu.sees("leave_requests", &["decided_by"]).await, json!([["deputy"], ["hr"]]));

    // The right to decide is checked again at the yes.
    let third = minsu.requests("2026-07-22").await;
    let waiting =
        deputy.proposes("s2", "decide_leave", json!({"id": third, "approve": true})).await;
    office.skip_to("2026-07-13T09:00");
    assert!(deputy.approves(&waiting).await.receipts.is_empty());
}

#[tokio::test]
async fn hr_decides_where_there_is_no_manager_and_nobody_their_own() {
    let office = Office::new().await;
    let hr = office.person("hr");
    hr.grants(&office.person("boss").requests("2026-07-20").await).await;
    for person in [hr, office.person("lead")] {
        let own = person.requests("2026-07-21").await;
        has(person.cannot("decide_leave", json!({"id": own, "approve": true})).await, "their own");
    }
}

#[tokio::test]
async fn leave_that_has_begun_is_cancelled_only_by_hr() {
    let office = Office::new().await;
    let minsu = office.person("minsu");
    let id = minsu.requests("2026-07-09/2026-07-10").await;
    office.person("lead").grants(&id).await;
    office.skip_to("2026-07-10T09:00");
    has(minsu.cannot("cancel_leave", json!({"id": id})).await, "ask HR");
    office.person("hr").does("cancel_leave", json!({"id": id})).await;
    has(&minsu.news().await[1], "정인사 has cancelled");
}

#[tokio::test]
async fn a_balance_is_shown_by_name_to_the_manager_and_hr_only() {
    let office = Office::new().await;
    let of = |name| json!({"employee": name});
    for asker in ["lead", "hr"] {
        let seen = office.person(asker).does("get_my_leave", of("지영 씨")).await;
        assert_eq!(
            seen["balances"],
            json!([{"user": "jiyoung", "name": "이지영", "granted": 4, "used": 0, "pending": 0, "remaining": 4}])
        );
    }
    for asker in ["minsu", "deputy", "boss"] {
        for name in ["이지영", "홍길동"] {
            has(
                office.person(asker).cannot("get_my_leave", of(name)).await,
                "only to their manager",
            );
        }
    }
    has(office.person("hr").cannot("get_my_leave", of("홍길동")).await, "staff list");
    assert_eq!(office.person("jiyoung").does("get_my_leave", of("이지영")).await["remaining"], 4);

    let everyone = || json!({"everyone": true});
    for (asker, count) in [("hr", 6), ("lead", 2)] {
        let seen = office.person(asker).does("get_my_leave", everyone()).await;
        assert_eq!(seen["balances"].as_array().unwrap().len(), count, "{asker}");
    }
    has(office.person("minsu").cannot("get_my_leave", everyone()).await, "only to their manager");
}

#[tokio::test]
async fn only_hr_requests_and_cancels_for_someone_else() {
    let office = Office::new().await;
    let (hr, lead, minsu) = (office.person("hr"), office.person("lead"), office.person("minsu"));
    let his = || json!({"employee": "김민수", "when": "2026-07-20"});
    lead.requests("2026-07-20").await;
    for tool in ["request_leave", "cancel_leave"] {
        has(lead.cannot(tool, his()).await, "for someone else (김민수)");
    }
    has(hr.call("request_leave", his()).await.reply, "Requested: 김민수, ");
    assert_eq!(minsu.balance().await, json!([15, 0, 1, 14]));
    for told in [&minsu, &lead] {
        has(&told.news().await[0], "정인사 has requested leave for 김민수");
    }
    has(hr.cannot("request_leave", his()).await, "overlaps");
    has(hr.call("cancel_leave", his()).await.reply, "Cancelled: 김민수, ");
    assert_eq!(minsu.balance().await, json!([15, 0, 0, 15]));

    let sick = json!({"employee": "김민수", "when": "어제", "type": "병가"});
    has(minsu.cannot("request_leave", sick.clone()).await, "Ask HR");
    lead.grants(&hr.does("request_leave", sick).await["id"]).await;
}

#[tokio::test]
async fn who_is_off_is_answered_for_the_days_asked_about() {
    let office = Office::new().await;
    office.load("leave_requests", "user,start_date\nminsu,2026-06-10").await.unwrap();
    office.person("jiyoung").requests("2026-07-14").await;
    office.person("minsu").requests("2026-07-21").await;
    let off = async |asker, when| {
        let seen = office.person(asker).does("list_team_requests", json!({"when": when})).await;
        let rows = ["approved", "requests"].iter().flat_map(|it| seen[it].as_array().unwrap());
        Vec::from_iter(rows.map(|it| it["name"].clone()))
    };
    assert_eq!(off("lead", "다음 주").await, ["이지영"]);
    assert_eq!(off("hr", "last month").await, ["김민수"]);
    assert!(off("lead", "이번 주").await.is_empty());
    assert!(off("minsu", "다음 주").await.is_empty());
}
