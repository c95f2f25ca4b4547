//! What holds for any words.

use biseo_when::{Language, Resolved, answer, find, period, reschedule, resolve};
use jiff::civil::{Date, date};
use jiff::{Timestamp, ToSpan, ZonedDateTime};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use unicode_normalization::UnicodeNormalization;

use crate::cases::{self, Case};
use crate::now;

const PIECES: &str = "내일 오늘 다음 주 달 화요일 월 일 수 시 분 반 전 뒤 부터 까지 동안 매주 매월 매년 마다 음력 윤 추석 연휴 마지막 둘째 오후 밤 반차 \
    박 년 간 말 에 로 0 1 3 8 12 24 31 99 2026 9999 999999999 구천구백 열두 이 : / - ~ . ( ) T Z + next last every other Friday May \
    at in for to from until by before after the of am pm noon week month hours ago later first EST 2026-07-14 15:00 times";

/// Rows of date words, with and without spaces, and some plain noise.
fn soup() -> impl Strategy<Value = String> {
    let piece =
        (select(PIECES.split_whitespace().collect::<Vec<_>>()), select(&["", " ", " "][..]));
    let row = prop::collection::vec(piece, 1..7)
        .prop_map(|pieces| pieces.into_iter().flat_map(|(word, gap)| [word, gap]).collect());
    prop_oneof![9 => row, 1 => any::<String>()]
}

fn moment() -> impl Strategy<Value = ZonedDateTime> {
    let seconds = prop_oneof![9 => 1_700_000_000..1_900_000_000_i64, 1 => select(vec![Timestamp::MIN.as_second(), Timestamp::MAX.as_second()])];
    let zones =
        select(&["Asia/Seoul", "America/New_York", "America/Santiago", "Australia/Lord_Howe"][..]);
    (seconds, zones)
        .prop_map(|(seconds, zone)| Timestamp::from_second(seconds).unwrap().in_tz(zone).unwrap())
}

fn ends_after_it_starts(resolved: &Resolved) -> bool {
    resolved.end_date.is_none_or(|end| end > resolved.date)
        && (resolved.end_time.is_none() || resolved.time.is_some())
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_words_give_a_sound_date_or_a_question(words in soup(), reply in soup(), now in moment()) {
        let current = resolve("매주 월 수 3-4시", &crate::now()).unwrap();
        for result in [resolve(&words, &now), reschedule(&words, &now, &current)] {
            match result {
                Ok(resolved) => {
                    prop_assert!(ends_after_it_starts(&resolved), "{resolved:?}");
                    prop_assert!(resolved.occurs_between(resolved.date, resolved.date));
                    prop_assert!(!resolved.describe(Language::Korean, now.date()).contains("FREQ"));
                }
                Err(unclear) => prop_assert!(unclear.question(Language::Korean).contains('?')),
            }
        }
        if let Ok(period) = period(&words, &now) {
            prop_assert!(period.first.zip(period.last).is_none_or(|(first, last)| first <= last), "{period:?}");
        }
        prop_assert!(answer(&words, &reply, &now).is_none_or(|words| !words.trim().is_empty()));
    }

    #[test]
    fn found_ranges_are_in_order_and_can_be_sliced(first in soup(), second in soup()) {
        let sentence = format!("{first} 회의 {second}");
        let mut end = 0;
        for range in find(&sentence) {
            prop_assert!(end <= range.start && sentence.get(range.clone()).is_some_and(|found| !found.is_empty()));
            end = range.end;
        }
    }

    #[test]
    fn descriptions_and_iso_8601_read_back(days in 0..4000_i32, minutes in 0..1440_i32, length in prop::option::of(1..5000_i32), all_day: bool) {
        let start = date(2026, 7, 8).at(0, 0, 0, 0) + days.days() + minutes.minutes();
        let end = length.map(|length| start + length.minutes());
        let mut resolved = Resolved::on(start.date());
        resolved.end_date = end.map(|end| end.date()).filter(|&end| end != start.date());
        if !all_day {
            (resolved.time, resolved.end_time) = (Some(start.time()), end.map(|end| end.time()));
        }
        let write = |moment: jiff::civil::DateTime| if all_day { moment.date().to_string() } else { moment.to_string() };
        let iso = [Some(start), end].into_iter().flatten().map(write).collect::<Vec<_>>().join("/");
        // Described on another day than now, so that each date has its year and no hour has passed.
        let describe = |language| resolved.describe(language, Date::ZERO);
        let earlier = now().yesterday().unwrap();
        for words in [iso, describe(Language::Korean), describe(Language::English)] {
            prop_assert_eq!(resolve(&words, &earlier), Ok(resolved.clone()), "{}", words);
        }
    }
}

#[test]
fn spelling_variants_do_not_change_the_meaning() {
    let is_hangul = |c: char| ('가'..='힣').contains(&c);
    for Case { text, now, .. } in cases::all() {
        let letters: Vec<_> = text.chars().collect();
        let touches_hangul =
            |at: usize| letters[at.saturating_sub(1)..].iter().take(3).any(|&c| is_hangul(c));
        let squeezed = (0..letters.len())
            .filter(|&at| letters[at] != ' ' || !touches_hangul(at))
            .map(|at| letters[at])
            .collect();
        let spread = letters
            .iter()
            .map(|&c| if is_hangul(c) { format!(" {c} ") } else { c.to_string() })
            .collect();
        let wide =
            letters
                .iter()
                .map(|&c| {
                    if c.is_ascii_graphic() {
                        char::from_u32(c as u32 + 0xFEE0).unwrap()
                    } else {
                        c
                    }
                })
                .collect();
        for variant in [
            squeezed,
            spread,
            wide,
            text.nfd().collect(),
            text.to_uppercase(),
            format!("\t{}\n", text.replace(' ', "\u{A0} ")),
        ] {
            assert_eq!(resolve(&variant, &now).ok(), resolve(&text, &now).ok(), "{variant}");
        }
    }
}

#[test]
fn an_unknown_word_anywhere_gives_a_question() {
    for (index, Case { text, now, .. }) in cases::all().into_iter().enumerate() {
        let words: Vec<_> = text.split(' ').collect();
        for at in 0..=words.len() {
            let unknown = ["회의", "blorp", "말고", "maybe", "§"][(index + at) % 5];
            let spoiled = [&words[..at], &[unknown], &words[at..]].concat().join(" ");
            assert!(
                resolve(&spoiled, &now).is_err() && period(&spoiled, &now).is_err(),
                "{spoiled}"
            );
        }
    }
}
