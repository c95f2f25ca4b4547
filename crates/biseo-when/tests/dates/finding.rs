//! Dates inside sentences.

use biseo_when::{find, period, resolve};
use unicode_normalization::UnicodeNormalization;

use crate::now;

fn found(sentence: &str) -> Vec<&str> {
    find(sentence).into_iter().map(|at| &sentence[at]).collect()
}

/// Each sentence has braces around what must be found.
fn check(sentences: &[&str]) {
    for marked in sentences {
        let expected: Vec<_> = marked.split(['{', '}']).skip(1).step_by(2).collect();
        assert_eq!(found(&marked.replace(['{', '}'], "")), expected, "{marked}");
    }
}

#[test]
fn particles_and_prepositions_stay_outside() {
    check(&[
        "{다음 주 화요일 세 시}에 민수랑 회의",
        "{내일 오전 10시}에는 개인 코칭",
        "{7월 20일부터 22일까지} 휴가",
        "{금요일까지} 보고서 제출",
        "{7/14(화)} 스탠드업",
        "{내일 8시} 회의",
        "{30분 뒤}에 약 먹으라고 알려줘",
        "Book a team lunch on {Friday at noon} with Alice",
        "Workshop {from 2 to 4pm tomorrow} in room 3",
        "Submit the report {by Friday}.",
        "Remind me {in 2 hours} to call mom",
        "Dinner on {the 15th}",
        "Call {at 3}",
        "Lunch at {12:30pm tomorrow}",
        "팀 점심 {금요일 12시}",
        "Weekly sync {every Monday at 10am}",
    ]);
}

#[test]
fn korean_needs_no_spaces() {
    check(&[
        "{다음주화요일3시}에민수랑회의",
        "민수랑{내일저녁7시}밥",
        "{다음주월요일부터3일간}휴가",
        "{내일}정기회의",
        "{30분뒤}에알려줘",
    ]);
}

#[test]
fn ordinary_words_are_not_dates() {
    check(&[
        "내 일정 보여줘",
        "내일정 보여줘",
        "할 일 수정",
        "금연 월급 일본 이사",
        "오일 시험 안내일정",
        "3층에서 2팀 1:1 면담",
        "다음 주제는 한시적으로",
        "돈 낼 거야",
        "010-1234-5678",
        "3.5 버전",
        "may I sit",
        "we sat down in Q3",
        "the 3rd floor",
        "march to the sun",
        "good morning",
    ]);
}

#[test]
fn a_date_stops_before_its_neighbours() {
    check(&[
        "{오늘} 내 일정",
        "{이번 주} 할 일",
        "{내일} 전 직원 회의",
        "{내일} 오일 교환",
        "{내일} 점심 약속",
        "{내일 12시}에 점심",
        "{내일 3시} 일본 출장",
        "{내일 3시} PT",
        "{3시} 반장 선거",
        "{내일 7시} 20명 예약",
        "상담 {내일 3시}",
        "{금요일} {추석} 선물 사기",
        "{내일} {7월} 결산",
        "{tomorrow}'s daily standup",
        "Call May {tomorrow}",
        "Table for 4 {tomorrow at 7pm} for 10 people",
        "{Friday} am I free?",
    ]);
}

#[test]
fn a_move_has_two_phrases() {
    check(&[
        "Move {Friday}'s lunch to {1pm}",
        "Move the dentist on {Friday} to {Monday}",
        "Move it from {3pm} to {4pm}",
        "Move it to {2 to 4pm}",
        "Move lunch to {1}",
        "{내일} 회의를 {4시}로",
        "{내일 3시} 회의를 {4시}로",
        "{3시}에서 {4시}로 바꿔줘",
        "{금요일} {하루 미뤄}줘",
        "회의 {30분 앞당겨}줘",
        "Push it {back an hour}",
        "Move it {up 30 minutes}",
    ]);
}

#[test]
fn the_end_of_something_stays_with_what_counts_from_it() {
    check(&[
        "{설 연휴 끝나고 다음날 하루} 쉴게요",
        "Book {the day after the Chuseok holidays end} off",
        "{내일} 회의 끝나고 {3시}에 면담",
        "{어제} 끝난 회의",
        "The call {tomorrow} ends {at 5}",
    ]);
    let unclear = [
        "{설 연휴 끝나고} 하루 연차 쓸게요",
        "{설 끝나고} 이틀 쉴게",
        "{설 지나고 수요일 2시} 세무사 미팅",
        "{추석이 지나면} 보자",
        "{다음 주 끝나고 바로 다음날} 쉴게요",
        "{연휴 끝나고 다음날} 연차",
        "{출장 끝나고 이틀 뒤}에 보고",
        "{워크숍 끝난 다음 날}로 옮겨줘",
        "{다음날 하루} 쉴게요",
        "Take {the day after Chuseok ends} off",
        "Let's meet once {Chuseok is over}",
    ];
    check(&unclear);
    for words in unclear.map(|marked| marked.split(['{', '}']).nth(1).unwrap()) {
        assert!(resolve(words, &now()).is_err() && period(words, &now()).is_err(), "{words}");
    }
}

#[test]
fn a_name_makes_no_leap_month() {
    check(&[
        "김도윤 {2월 16일} 연차",
        "서윤{3월 2일} 면담",
        "{2월 16일} 윤 과장 면담",
        "제사는 {윤5월 1일}",
        "{음력윤5월 1일} 제사",
    ]);
}

#[test]
fn names_of_places_are_no_hours() {
    check(&["경기도 이천시 {금요일} 날씨", "{Nov 20 at 3pm} in Room 2A"]);
}

#[test]
fn what_qualifies_a_date_is_kept_so_that_it_asks() {
    for sentence in [
        "다다다음 주 화요일에 회의",
        "화요일 말고 수요일에 회의",
        "화요일 말고 목요일에",
        "Due 7/14/27",
        "영업일 기준 3일 뒤",
        "미국 시간 내일 3시",
        "2 business days from Friday",
        "Call at 3pm their time",
        "화요일이나 목요일",
        "3시나 4시에",
        "그 다음 주 화요일에",
        "매일 9시 주말 빼고",
        "회의 30분 전에 알려줘",
        "생일 다음 날 파티",
        "Lunch the Tuesday after Easter",
        "Lunch the Friday after the launch",
        "Friday or Saturday",
        "any day except Monday",
    ] {
        let phrases = found(sentence);
        assert!(
            !phrases.is_empty() && phrases.iter().all(|phrase| resolve(phrase, &now()).is_err()),
            "{sentence}: {phrases:?}"
        );
    }
}

#[test]
fn ranges_are_bytes_of_the_text_as_it_was_typed() {
    let decomposed = |text: &str| text.nfd().collect::<String>();
    assert_eq!(found(&decomposed("🙂 내일 ３시에 회의")), [decomposed("내일 ３시")]);
}

#[test]
fn ranges_never_overlap() {
    check(&["{내일회의모레회의 30분 전}", "{내일/모임/모레/모임 30분 전}에", "{Nov ½pm}"]);
}
