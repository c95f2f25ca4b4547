//! Where a phrase may start, go on and end among the ordinary words that look like date words:
//! 일정, 금연, "may I".

use crate::language::is_hangul;
use crate::lex::term::{Bound, Part, Portion, Term};
use crate::lex::{Script, Strength, Text, Token, is_latin};

/// What may be attached to the end of a Korean date.
const PARTICLES: &str = "에|엔|의|은|는|을|를|로|으로|도|만|이요|요|이야|이네|이래|이라|이에요|입니다|야|인|이고|이랑|랑|과|와|쯤|경|날|부터|까지";
/// Words whose first syllable could finish a date: 내일정, 3시즌, 1일차.
const ORDINARY: &str = "일정|일차|일째|일치|일본|일러|시간|시험|시즌|시안|시작|시장|시리즈|주제|주문|주소|주식|주년|\
    주차|달력|월드|월급|월세|년생|년차|년형|반장|반납|반려|반상|반차|일배움|일유업|낼게|낼까|낼래";
/// What may follow an English date that is only an ordinal or an adverb.
const FUNCTION_WORDS: &str =
    "at|on|in|to|for|with|and|or|from|by|until|please|instead|is|i|we|then|'s";

/// More words than this in a row that may or may not be a date are noise, and slow to try.
const MAX_DOUBTFUL: usize = 8;

pub fn has(token: &Token, is_kind: impl Fn(&Term) -> bool) -> bool {
    token.terms.iter().any(is_kind)
}

pub fn is_english(text: &Text, token: &Token) -> bool {
    token.letters.clone().filter_map(|at| text.get(at)).any(is_latin)
}

pub fn is_one_of(text: &Text, token: &Token, words: &str) -> bool {
    words
        .split('|')
        .any(|word| text.word(token.letters.start, word, false) == Some(token.letters.end))
}

/// 오일, 이월 and 사시 are words, though they spell numbers.
pub fn is_homonym(token: &Token) -> bool {
    token.letters.len() <= 2
        && token.numeral.is_some_and(|numeral| numeral.script == Script::Sino && numeral.value < 10)
}

pub fn is_short_weekday(token: &Token) -> bool {
    token.strength == Strength::Weak && matches!(token.terms[..], [Term::Weekday(_)])
}

pub fn is_link(token: &Token) -> bool {
    matches!(token.terms[..], [Term::To | Term::Dash | Term::Till | Term::Since | Term::And])
}

pub fn is_amount(token: &Token) -> bool {
    matches!(token.terms[..], [Term::Amount(_)])
}

/// 전, 후, 안 and 내, which are also "all", "after that", "not" and "my".
fn is_short_bound(token: &Token) -> bool {
    token.letters.len() == 1 && matches!(token.terms[..], [Term::Bound(_) | Term::Within])
}

/// 윤 is also a surname and the end of many given names, so it counts only between a word's start
/// and a month.
fn is_short_leap(token: &Token) -> bool {
    token.letters.len() == 1 && token.terms.contains(&Term::LeapMonth)
}

/// Whether only punctuation or a small English word follows.
pub fn ends_clause(text: &Text, end: usize) -> bool {
    text.get(end).is_none_or(|c| !c.is_alphanumeric())
        || text.any_word(end, FUNCTION_WORDS).is_some()
}

pub fn may_start(text: &Text, token: &Token) -> bool {
    let start = token.letters.start;
    let Some(before) = text.attached_before(start) else {
        return fits_anywhere(text, &[], token);
    };
    let continues_code = text.get(start).is_some_and(|c| c.is_ascii_alphanumeric())
        && (before.is_ascii_alphanumeric()
            || "#$₩_".contains(before)
            || ".:/-".contains(before)
                && text.attached_before(start - 1).is_some_and(|c| c.is_ascii_digit()));
    let is_serial = before == '제' && text.get(start).is_some_and(|c| c.is_ascii_digit());
    let ends_name = is_hangul(before) && is_short_leap(token);
    !continues_code && !is_serial && !ends_name && fits_anywhere(text, &[], token)
}

pub fn may_follow(text: &Text, before: &[&Token], token: &Token) -> bool {
    let last = before[before.len() - 1];
    // In "팀 점심 금요일 12시" the meal is what happens.
    let is_meal = matches!(last.terms[..], [Term::Part(_)])
        && !is_english(text, last)
        && has(token, |term| term.is_day());
    let ends_phrase = is_meal
        || is_one_of(text, last, "?|!|\"|을|를|요|줘")
        || is_one_of(text, last, "로|으로")
            && !before.iter().any(|token| {
                has(token, |term| matches!(term, Term::Every(..) | Term::Zone(_) | Term::Lunar))
            })
        || is_short_leap(last) && !has(token, |term| matches!(term, Term::Month(_)))
        || is_short_bound(last) && token.terms != [Term::Until];
    let is_doubtful = |token: &&&Token| token.strength != Strength::Sure || is_homonym(token);
    let doubtful =
        before.iter().rev().take_while(is_doubtful).filter(|token| !token.terms.is_empty()).count();
    !ends_phrase && doubtful < MAX_DOUBTFUL && fits_anywhere(text, before, token)
}

/// The tokens that need a certain kind of word before them.
fn fits_anywhere(text: &Text, before: &[&Token], token: &Token) -> bool {
    let after_hour = before
        .last()
        .is_some_and(|last| has(last, |term| matches!(term, Term::Clock(_) | Term::Number(_))));
    let this_end = before.iter().rev().take_while(|token| {
        !is_link(token) && !has(token, |term| matches!(term, Term::Till | Term::From | Term::Until))
    });
    let names_day_already = this_end.clone().any(|token| {
        has(token, |term| {
            matches!(
                term,
                Term::Today(_) | Term::Weekday(_) | Term::Day(_) | Term::Week(_) | Term::Clock(_)
            )
        })
    }) && !before
        .iter()
        .any(|token| has(token, |term| matches!(term, Term::Every(..))))
        && !before.last().is_some_and(|last| is_one_of(text, last, "on"));
    let last_letter = token.letters.end - 1;
    match token.terms[..] {
        // "3 a meeting", "Friday am I free".
        [Term::Clock(_), Term::Meridiem(_)] if token.strength == Strength::Weak => {
            text.attached(last_letter).is_some()
                && text
                    .any_word_before(token.letters.start, "room|rm|gate|hall|suite|studio")
                    .is_none()
        }
        [Term::Meridiem(_)] if is_english(text, token) => after_hour,
        // In Korea, "3시 PT" is a session at the gym.
        [Term::Zone(_)] if token.letters.len() <= 2 => {
            !before.is_empty() && text.get(token.letters.start - 1).is_some_and(|c| !is_hangul(c))
        }
        [Term::Part(Part::Lunch)] if is_one_of(text, token, "lunch") => {
            before.last().is_some_and(|last| is_one_of(text, last, "at|before|after|around"))
        }
        // "저녁 약속" is what happens, and so is the 저녁 of "7시에 저녁".
        [Term::Part(_)] if !is_english(text, token) => {
            let is_meal = text.any_word(token.letters.end, "약속|식사|먹|밥|메뉴|값").is_some();
            let hour_is_said =
                this_end.clone().any(|token| has(token, |term| matches!(term, Term::Clock(_))));
            !is_meal
                && !hour_is_said
                && !before.last().is_some_and(|last| is_one_of(text, last, "에"))
        }
        [Term::Day(32..)] => false,
        // "A heads-up 30 minutes before".
        [Term::Later(_)] => text.any_word_before(token.letters.start, "-|heads").is_none(),
        // The city of 이천시.
        [Term::Clock(clock)] if clock.hour > 99 => false,
        // "금요일 추석 선물" and "내일 7월 결산": these belong to the title.
        [Term::Holiday(_)] => !names_day_already,
        [Term::Year(_) | Term::Month(_) | Term::Week(_) | Term::Quarter(_) | Term::HalfYear(_)] => {
            !names_day_already
                || is_english(text, token)
                || token.numeral.is_some()
                    && text.get(last_letter).is_some_and(|c| c.is_ascii_digit())
        }
        _ => true,
    }
}

/// Whether a phrase can stop after these tokens.
pub fn may_end(text: &Text, reading: &[&Token]) -> bool {
    let Some((&last, before)) = reading.split_last() else {
        return false;
    };
    let end = last.letters.end;
    let previous = before.iter().rfind(|token| token.strength != Strength::Glue);
    let follows = |is_kind: fn(&Term) -> bool| previous.is_some_and(|token| has(token, is_kind));
    let is_whole = match last.terms[..] {
        [] | [Term::Dash] => false,
        _ if is_short_leap(last) => false,
        [Term::Since] => !is_one_of(text, last, "에서"),
        [Term::Bound(Bound::After | Bound::Before)] if is_english(text, last) => false,
        [
            Term::Portion(
                Portion::Early | Portion::Middle | Portion::Late | Portion::End | Portion::Rest,
            ),
        ] => !is_english(text, last),
        _ if is_short_bound(last) => {
            previous.is_some_and(|token| is_amount(token))
                || text.get(end).is_none()
                || text.any_word(end, "에|엔|로|으로").is_some()
        }
        [Term::Number(_) | Term::Year(_)]
            if text.get(end - 1).is_some_and(|c| c.is_ascii_digit()) =>
        {
            text.attached(end).is_none_or(|c| !c.is_alphanumeric())
        }
        // "7시 20명", "at 3 20 people".
        [Term::Clock(clock)]
            if clock.minute > 0
                && text.get(end - 1).is_some_and(|c| c.is_ascii_digit())
                && !last.letters.clone().any(|at| text.get(at) == Some(':')) =>
        {
            ends_clause(text, end) || text.any_word(end, PARTICLES).is_some()
        }
        // "금요일 하루 미뤄" says what moves, and then how far.
        _ if (is_amount(last) || text.get(end - 1) == Some('분'))
            && text.any_word(end, "미뤄|늦춰|당겨|앞당겨|뒤로|앞으로").is_some() =>
        {
            false
        }
        [Term::Way(_)]
            if !is_english(text, last)
                && (last.letters.len() > 1 || text.any_word(end, "로|으로").is_some()) =>
        {
            !before.iter().any(|token| has(token, |term| term.is_day() || term.is_time()))
        }
        // "The weekly meeting", "the 3rd floor".
        [Term::Every(..) | Term::Day(_) | Term::NthDay(_)]
            if last.strength == Strength::Weak && is_english(text, last) =>
        {
            ends_clause(text, end)
        }
        _ if is_homonym(last) => follows(|term| {
            matches!(
                term,
                Term::Year(_) | Term::Month(_) | Term::Meridiem(_) | Term::Part(_) | Term::Since
            )
        }),
        _ if is_one_of(text, last, "일") => {
            follows(|term| matches!(term, Term::Weekday(_) | Term::Dash))
                || text.any_word(end, ")").is_some()
        }
        _ => true,
    };
    // "3시에서 4시로" is an old time and a new one.
    let is_move = text.any_word(end, "로|으로").is_some()
        && reading.iter().any(|token| is_one_of(text, token, "에서"));
    is_whole && !is_move && ends_word(text, reading)
}

/// Korean may go on with no space, but a date does not end halfway through another word.
fn ends_word(text: &Text, reading: &[&Token]) -> bool {
    let last = reading[reading.len() - 1];
    let end = last.letters.end;
    if !text.splits(end, is_hangul) {
        return text.attached(end).is_none_or(|c| !c.is_ascii_digit() || !is_english(text, last));
    }
    // 내일정기회의 is 내일 and 정기회의.
    if text.any_word(end - 1, ORDINARY).is_some()
        && text.any_word(end, "정기|정리|정산|정오").is_none()
    {
        return false;
    }
    let is_one_syllable = last.letters.len() == 1 || text.attached(end - 1).is_none();
    let is_spelled =
        last.numeral.is_some_and(|numeral| numeral.script != Script::Digits) && reading.len() == 1;
    let ends_amount =
        matches!(reading, [.., amount, _] if is_amount(amount) && text.attached(end - 1).is_some());
    text.any_word(end, PARTICLES).is_some() || ends_amount || !is_one_syllable && !is_spelled
}
