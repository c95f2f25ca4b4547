//! Replies to questions.

use biseo_when::{answer, period, reschedule, resolve};

use crate::{at, now};

#[test]
fn a_reply_completes_the_words() {
    for (words, replies, meant) in [
        ("내일 8시", &["저녁"][..], "7/9 20:00"),
        ("내일 8시", &["오전으로 해줘"], "7/9 08:00"),
        ("내일 8시", &["오후 3시"], "7/9 15:00"),
        ("내일 8시", &["내일 저녁이요"], "7/9 20:00"),
        ("내일 8시", &["모레 3시"], "7/10 15:00"),
        ("내일 8시", &["모레", "후자"], "7/10 20:00"),
        ("tomorrow at 8", &["pm"], "7/9 20:00"),
        ("tomorrow at 8", &["I meant in the morning"], "7/9 08:00"),
        ("tomorrow at 8", &["tonight"], "7/8 20:00"),
        ("내일 7시부터 9시까지", &["저녁"], "7/9 19:00~21:00"),
        ("내일 저녁", &["7"], "7/9 19:00"),
        ("내일 저녁", &["7시부터 9시까지"], "7/9 19:00~21:00"),
        ("내일 아침", &["15시"], "7/9 15:00"),
        ("내일 오후", &["종일"], "7/9"),
        ("tonight", &["8"], "7/8 20:00"),
        ("수요일", &["오늘"], "7/8"),
        ("수요일 8시", &["다음 주요", "아침"], "7/15 08:00"),
        ("수요일", &["다음 주 3시"], "7/15 15:00"),
        ("Wednesday at 3", &["next Wednesday"], "7/15 15:00"),
        ("next Friday at 2", &["the 17th"], "7/17 14:00"),
        ("2-4pm next Friday", &["this week"], "7/10 14:00~16:00"),
        ("next Friday", &["17"], "7/17"),
        ("7월 1일부터 3일까지", &["내년"], "2027-07-01/2027-07-03"),
        ("7월 1일 3시", &["올해"], "2026-07-01T15:00"),
        ("7월 14일 수요일 3시", &["수요일"], "7/15 15:00"),
        ("7월 14일 수요일", &["16일"], "7/16"),
        ("9월 31일 3시", &["30일"], "9/30 15:00"),
        ("2027년 2월 29일", &["2028년"], "2028-02-29"),
        ("2026-07-14T25:00", &["3시"], "7/14 15:00"),
        ("모레 반차", &["오후"], "7/10 14:00~18:00"),
        ("7월 22일부터 7월 20일까지", &["25일까지"], "7/22~7/25"),
        ("8월", &["17일"], "8/17"),
        ("8월", &["둘째 주 목요일"], "8/13"),
        ("다음 주 3시", &["금요일"], "7/17 15:00"),
        ("금요일 전에", &["목요일"], "7/9"),
        ("내일 3시 이후", &["4시"], "7/9 16:00"),
        ("내일 2시간 동안", &["3시"], "7/9 15:00~17:00"),
        ("3일 동안", &["내일부터"], "7/9~7/11"),
        ("매주 8시", &["화요일", "저녁"], "매주 화요일 20시"),
        ("매주 금요일 내일까지", &["8월 말까지"], "매주 금요일 8월 31일까지"),
        ("월수금 3시", &["매주"], "매주 월수금 15시"),
        ("매년 음력 9월 9일", &["올해"], "10/19"),
        ("sometime soon", &["tomorrow at 3"], "7/9 15:00"),
    ] {
        let mut carried = words.to_owned();
        for reply in replies {
            assert!(resolve(&carried, &now()).is_err(), "{carried} was clear");
            carried =
                answer(&carried, reply, &now()).unwrap_or_else(|| panic!("{carried} and {reply}"));
        }
        assert_eq!(resolve(&carried, &now()), Ok(at(meant)), "{words} became {carried}");
    }
}

#[test]
fn another_message_is_no_answer() {
    for words in ["내일 8시", "수요일", "sometime soon"] {
        for reply in [
            "내일 일정 보여줘",
            "응",
            "아니",
            "저녁 먹자",
            "cancel",
            "what's on tomorrow?",
            "",
            "?",
        ] {
            assert_eq!(answer(words, reply, &now()), None, "{words} and {reply}");
        }
    }
}

#[test]
fn just_after_midnight_tomorrow_again_is_the_later_day() {
    let night = "2026-07-08T01:00+09:00[Asia/Seoul]".parse().unwrap();
    for (reply, meant) in [("오늘", "7/8 14:00"), ("내일", "7/9 14:00"), ("목요일", "7/9 14:00")]
    {
        assert_eq!(resolve(&answer("내일 2시", reply, &night).unwrap(), &night), Ok(at(meant)));
    }
}

#[test]
fn words_for_a_search_or_a_move_stay_what_they_were() {
    let evening = answer("8시로", "저녁", &now()).unwrap();
    assert_eq!(reschedule(&evening, &now(), &at("금요일 3시")), Ok(at("금요일 20시")));
    assert_eq!(period(&evening, &now()).unwrap().first, None);
    let after = answer("내일 8시 이후", "저녁 8시", &now()).unwrap();
    assert_eq!(period(&after, &now()), period("내일 20시 이후", &now()));
}
