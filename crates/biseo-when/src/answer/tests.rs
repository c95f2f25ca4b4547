//! Every question can be answered. This is a unit test because it must see each kind of doubt.

use std::collections::HashSet;
use std::mem::discriminant;

use jiff::Timestamp;

use crate::unclear::Doubt;
use crate::{Resolved, answer, reschedule, resolve};

/// What a Korean and an English speaker would reply. A new doubt does not compile without one.
fn replies(doubt: &Doubt) -> [&'static str; 2] {
    match doubt {
        Doubt::TooLong | Doubt::Unknown(_) | Doubt::Tangled | Doubt::NoDate => {
            ["모레요", "the day after tomorrow"]
        }
        Doubt::NoSuchDate | Doubt::WhichDay | Doubt::CannotRepeat => {
            ["10월 20일이요", "October 20"]
        }
        Doubt::NoSuchTime | Doubt::WhichHour | Doubt::ClocksSkip(_) => {
            ["오후 4시로 해 줘", "4pm please"]
        }
        Doubt::EitherDay(..) | Doubt::WrongWeekday(..) | Doubt::ClocksRepeat(..) => {
            ["두 번째요", "the second one"]
        }
        Doubt::SeveralDays => ["매주요", "every week"],
        Doubt::WhichMeridiem(..) => ["저녁이요", "in the evening"],
        Doubt::WhichHalfDay => ["오전이요", "the morning"],
        Doubt::WhichWay => ["뒤로", "later"],
        Doubt::Backwards => ["20일부터 22일까지", "July 20 to 22"],
        Doubt::RepeatsOnWhichDay => ["화요일", "on Tuesday"],
        Doubt::NeverHappens => ["8월 말까지", "until August 31"],
    }
}

#[test]
fn every_question_ends_in_a_date() {
    let files = [
        include_str!("../../tests/cases/when.jsonl"),
        include_str!("../../tests/cases/phrases.jsonl"),
    ];
    let mut asked = HashSet::new();
    for line in files.into_iter().flat_map(str::lines) {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let field = |name: &str| case[name].as_str().unwrap();
        let now = field("now").parse::<Timestamp>().unwrap().in_tz(field("tz")).unwrap();
        for language in 0..2 {
            let mut words = field("text").to_owned();
            for _ in 0..2 {
                let Err(unclear) = resolve(&words, &now) else {
                    break;
                };
                asked.insert(discriminant(&unclear.doubt));
                let reply = replies(&unclear.doubt)[language];
                words =
                    answer(&words, reply, &now).unwrap_or_else(|| panic!("{words} and {reply}"));
            }
            assert!(resolve(&words, &now).is_ok(), "{} became {words}", field("text"));
        }
    }
    // All but the two below.
    assert_eq!(asked.len(), 18);
}

#[test]
fn a_move_with_no_direction_and_words_past_the_limit_can_be_answered() {
    let now = "2026-07-08T10:00+09:00[Asia/Seoul]".parse().unwrap();
    let current = resolve("금요일 3시", &now).unwrap();
    let long = "내일 ".repeat(100);
    for (words, expected) in
        [("by an hour", "금요일 4시"), ("30분", "금요일 3시 반"), (&long, "모레 3시")]
    {
        let doubt = reschedule(words, &now, &current).unwrap_err().doubt;
        for reply in replies(&doubt) {
            let moved: Resolved =
                reschedule(&answer(words, reply, &now).unwrap(), &now, &current).unwrap();
            assert_eq!(Ok(moved), resolve(expected, &now), "{words} and {reply}");
        }
    }
}
