//! Reminders fire once, whatever happens in between.

use biseo::Store;
use serde_json::json;

use crate::office::{Office, has};

#[tokio::test]
async fn a_reminder_fires_once_at_its_time_also_after_downtime_and_with_two_servers() {
    let folder = tempfile::tempdir().unwrap();
    let open = async || Office::on(Store::open(crate::place::of(folder.path())).unwrap()).await;
    let first = open().await;
    first
        .person("me")
        .saves(json!({"title": "약 먹기", "when": "오늘 3시", "kind": "reminder"}))
        .await;
    first.skip_to("2026-07-08T14:59:59");
    assert!(first.person("me").news().await.is_empty());
    drop(first);

    let servers = [open().await, open().await];
    servers.iter().for_each(|it| it.skip_to("2026-07-10T09:00"));
    // A change while nothing was running does not lose it.
    servers[0]
        .person("me")
        .does("update_schedule", json!({"title": "약", "set": {"title": "비타민"}}))
        .await;
    let [one, other] = servers.each_ref().map(|it| it.person("me"));
    tokio::join!(one.news(), other.news());
    assert_eq!(one.news().await, ["Wed, Jul 8, 15:00 · [reminder] 비타민"]);
}

#[tokio::test]
async fn a_reminder_follows_its_record() {
    let office = Office::empty().await;
    let me = office.person("me");
    let reminder = |title| json!({"title": title, "when": "오늘 3시", "kind": "reminder"});
    me.undoes(&me.saves(reminder("undone")).await).await;
    for title in ["moved", "deleted", "restored"] {
        me.saves(reminder(title)).await;
    }
    me.does("update_schedule", json!({"title": "moved", "set": {"when": "5시"}})).await;
    me.does("delete_schedules", json!({"title": "deleted"})).await;
    me.undoes(&me.call("delete_schedules", json!({"title": "restored"})).await).await;
    me.import(
        "schedule",
        "schedules",
        "title,kind,date\nimported,알림,2026-07-09\nold,알림,2026-07-01",
    )
    .await
    .unwrap();
    for (moment, count, title) in [
        ("08T15:00", 1, "restored"),
        ("08T17:00", 2, "moved"),
        ("09T08:59", 2, "moved"),
        ("09T09:00", 3, "imported"),
    ] {
        office.skip_to(&format!("2026-07-{moment}"));
        let news = me.news().await;
        assert_eq!(news.len(), count, "{news:?}");
        has(&news[count - 1], title);
    }
}

#[tokio::test]
async fn a_repeat_reminds_its_members_each_time_and_once_for_all_that_were_missed() {
    let office = Office::new().await;
    let (lead, minsu) = (office.person("lead"), office.person("minsu"));
    lead.saves(
        json!({"title": "조회", "when": "매일 10시", "members": ["민수"], "remind_minutes": 10}),
    )
    .await;
    minsu.does("decline_schedule", json!({"when": "내일"})).await;
    for moment in ["08T09:50", "09T09:50", "14T12:00"] {
        office.skip_to(&format!("2026-07-{moment}"));
        lead.news().await;
    }
    let days = |news: Vec<String>| {
        Vec::from_iter(
            news.iter().filter_map(|it| Some(it.strip_prefix("Coming up: ")?[..3].to_owned())),
        )
    };
    assert_eq!(days(lead.news().await), ["Wed", "Thu", "Tue"]);
    assert_eq!(days(minsu.news().await), ["Wed", "Tue"]);
}

#[tokio::test]
async fn a_reminder_whose_moment_has_passed_says_so() {
    let me = Office::empty().await.person("me");
    let item = json!({"title": "회의", "when": "오늘 오전 9시 20분", "remind_minutes": 30});
    assert_eq!(me.saves(item).await.warnings[0].code, "never_fires");
}
