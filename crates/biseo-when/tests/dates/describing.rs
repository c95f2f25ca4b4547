//! Dates in words.

use biseo_when::Language;

use crate::{at, now};

#[test]
fn descriptions_read_well_in_both_languages() {
    for (words, korean, english) in [
        ("7/14 3시", "7월 14일(화) 15:00", "Tue, Jul 14, 15:00"),
        ("7/14 3-4시", "7월 14일(화) 15:00~16:00", "Tue, Jul 14, 15:00–16:00"),
        ("12/30~1/2", "12월 30일(수) ~ 2027년 1월 2일(토)", "Wed, Dec 30 – Sat, Jan 2, 2027"),
        (
            "평일 9시",
            "7월 9일(목) 09:00, 매주 평일 반복",
            "Thu, Jul 9, 09:00, every week on weekdays",
        ),
        (
            "격주 화 목 8월 31일까지",
            "7월 9일(목), 격주 화·목요일 8월 31일(월)까지 반복",
            "Thu, Jul 9, every other week on Tue, Thu until Mon, Aug 31",
        ),
        (
            "매월 둘째 금요일 3회",
            "7월 10일(금), 매월 둘째 금요일 3회 반복",
            "Fri, Jul 10, every month on the 2nd Fri, 3 times",
        ),
        ("매달 말일", "7월 31일(금), 매월 말일 반복", "Fri, Jul 31, every month on the last day"),
        (
            "매년 9월 1일",
            "9월 1일(화), 매년 9월 1일 반복",
            "Tue, Sep 1, every year on the 1st of Sep",
        ),
    ] {
        let describe = |language| at(words).describe(language, now().date());
        assert_eq!(
            (describe(Language::Korean).as_str(), describe(Language::English).as_str()),
            (korean, english)
        );
    }
}

#[test]
fn a_foreign_rule_is_shown_as_it_is() {
    let mut resolved = at("7/14");
    resolved.rrule = Some("FREQ=HOURLY".into());
    assert_eq!(
        resolved.describe(Language::English, now().date()),
        "Tue, Jul 14, repeating (FREQ=HOURLY)"
    );
}
