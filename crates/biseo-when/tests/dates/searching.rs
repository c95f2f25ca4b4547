//! What a search covers, and what falls in it.

use biseo_when::period;
use jiff::civil::Date;
use serde_json::json;

use crate::{at, now};

#[test]
fn a_search_takes_vaguer_words() {
    for (words, covered) in [
        ("내일 오후", "07-09..07-09 12:00..23:59"),
        ("내일 3시", "07-09..07-09 15:00..15:00"),
        ("다음 주 오전", "07-13..07-19 00:00..11:59"),
        ("오늘 3시 이후", "07-08..07-08 15:00..23:59"),
        ("오늘 밤 12시", "07-09..07-09 00:00..00:00"),
        ("3시", ".. 15:00..15:00"),
        ("2-4pm", ".. 14:00..16:00"),
        ("수요일", "07-08..07-08"),
        ("7월 1일", "07-01..07-01"),
        ("이번 달", "07-01..07-31"),
        ("6월", "06-01..06-30"),
        ("7~8월", "07-01..08-31"),
        ("다음 달 초", "08-01..08-10"),
        ("3분기", "07-01..09-30"),
        ("올해", "01-01..12-31"),
        ("오늘과 내일", "07-08..07-09"),
        ("금요일 이후", "07-10.."),
        ("after Friday", "07-11.."),
        ("금요일까지", "..07-10"),
        ("before Friday", "..07-09"),
        ("앞으로", "07-08.."),
        ("upcoming", "07-08.."),
        ("지난 2주", "06-24..07-08"),
        ("the next 3 hours", "07-08..07-08 10:00..13:00"),
        ("rest of the week", "07-08..07-12"),
        ("2026-07-14T00:00/2026-07-15T00:00", "07-14..07-14"),
        ("2026-07-14T14:00/2026-07-14T16:00", "07-14..07-14 14:00..16:00"),
    ] {
        let period = period(words, &now()).unwrap();
        let day = |day: Option<Date>| {
            day.map(|day| day.to_string().replace("2026-", "")).unwrap_or_default()
        };
        let times = period
            .times
            .map(|(from, to)| format!(" {from:.0}..{to:.0}").replace(":00..", ".."))
            .unwrap_or_default();
        let times = times.strip_suffix(":00").unwrap_or_default();
        assert_eq!(
            format!("{}..{}{times}", day(period.first), day(period.last)),
            covered,
            "{words}"
        );
    }
}

#[test]
fn a_search_still_asks() {
    for words in ["", "모든", "내일 회의", "내일 8시", "next Friday", "9월 31일"] {
        assert!(period(words, &now()).is_err(), "{words}");
    }
}

#[test]
fn a_period_leaves_its_open_ends_out() {
    assert_eq!(json!(period("3시", &now()).unwrap()), json!({"times": ["15:00", "15:00"]}));
}

#[test]
fn ranges_and_repeats_occur_on_their_days() {
    for (words, days) in [
        ("7/20~22", "07-20 07-21 07-22"),
        ("금요일 밤 11시부터 자정까지", "07-10"),
        ("금요일 밤 11시부터 2시간", "07-10 07-11"),
        ("매주 화요일 7월 28일까지", "07-14 07-21 07-28"),
        ("격주 월 금 5회", "07-10 07-20 07-24 08-03 08-07"),
        ("3일마다 7월 15일까지", "07-09 07-12 07-15"),
        ("매주 금요일 밤 11시~새벽 1시 2회", "07-10 07-11 07-17 07-18"),
        ("매달 31일", "07-31 08-31 10-31 12-31"),
        ("격월 말일", "07-31 09-30 11-30"),
        ("every quarter on the last Friday", "07-31 10-30"),
        ("매년 크리스마스", "12-25"),
    ] {
        let resolved = at(words);
        let year = jiff::civil::date(2026, 1, 1).series(jiff::ToSpan::day(1)).take(365);
        let found: Vec<_> = year
            .filter(|&day| resolved.occurs_between(day, day))
            .map(|day| day.strftime("%m-%d").to_string())
            .collect();
        assert_eq!(found.join(" "), days, "{words}");
        assert!(resolved.occurs_between(Date::MIN, Date::MAX));
    }
}

#[test]
fn a_repeat_stops_on_its_last_day_in_any_zone() {
    for zone in ["Pacific/Honolulu", "America/New_York", "UTC", "Asia/Kolkata", "Pacific/Auckland"]
    {
        let daily =
            biseo_when::resolve("daily until December 10", &now().in_tz(zone).unwrap()).unwrap();
        let from = |day| daily.occurs_between(jiff::civil::date(2026, 12, day), Date::MAX);
        assert_eq!((from(10), from(11)), (true, false), "{zone}");
    }
}
