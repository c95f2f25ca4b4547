//! Numbers as people write them in Korean and English: "12,000", "2만 3천", "만 오천", "-1.5k".

use std::ops::Range;

use serde_json::Value;

/// Amounts are counted in these parts of one, so that "1.1만" is exact.
const ONE: u128 = 10u128.pow(DECIMALS as u32);
const DECIMALS: usize = 18;
const CURRENCIES: [char; 7] = ['$', '₩', '￦', '€', '£', '¥', '￥'];
const MINUSES: [char; 3] = ['-', '−', '–'];
const SINO_DIGITS: [char; 9] = ['일', '이', '삼', '사', '오', '육', '칠', '팔', '구'];
const SINO_POWERS: [(char, u32); 5] = [('십', 1), ('백', 2), ('천', 3), ('만', 4), ('억', 8)];
const ENGLISH_POWERS: [(&str, u32); 4] =
    [("hundred", 2), ("thousand", 3), ("million", 6), ("billion", 9)];
const ENGLISH_ONES: &str = "one two three four five six seven eight nine ten eleven twelve \
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const ENGLISH_TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
/// Numerals are also syllables of other words (이천, 만들다). What follows tells them apart.
const MONEY: &str = "원 달러 엔 유로";
const COUNTERS: &str = "개 명 분 초 시간 일 주 년 번 회 장 권 병 통 건 점 살 박스 마리";
const PARTICLES: &str = "으로 을 은 에 짜리 정도 입니다";
/// Words after a number that change it in a way that is not read.
const UNREAD_ENDINGS: [&str; 12] = [
    "M",
    "B",
    "bn",
    "mn",
    "mil",
    " mil",
    " k",
    " grand",
    " dozen",
    " trillion",
    " and a half",
    " point",
];

/// All the words of one number, without its unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numeral {
    /// Where it is, in bytes.
    pub range: Range<usize>,
    /// The number as JSON has it. None for a range, a date, or what has several readings.
    pub value: Option<String>,
}

/// The numbers of a text, from left to right.
pub fn numerals(text: &str) -> Vec<Numeral> {
    let (mut all, mut at) = (Vec::<Numeral>::new(), 0);
    while let Some(character) = text[at..].chars().next() {
        let done = all.last().map_or(0, |last| last.range.end);
        let Some(numeral) = numeral_from(text, at, done) else {
            at += character.len_utf8();
            continue;
        };
        let start = std::mem::replace(&mut at, numeral.range.end);
        match all.last_mut() {
            Some(last)
                if are_joined(&text[last.range.clone()], &text[done..start], &text[start..at]) =>
            {
                *last = Numeral { range: last.range.start..at, value: None };
            }
            _ => all.push(numeral),
        }
    }
    all
}

impl Numeral {
    pub(super) fn to_json(&self) -> Option<Value> {
        let value = self.value.as_ref()?;
        // The standard library rounds a long fraction correctly.
        match value.contains('.') {
            true => value.parse::<f64>().ok().map(Value::from),
            false => value.parse().ok(),
        }
    }
}

/// The value of the words at `range`, if they are all of one number and perhaps its unit.
pub(super) fn read(text: &str, range: Range<usize>) -> Option<Value> {
    let numeral = numerals(text).into_iter().find(|it| range.start < it.range.end)?;
    let before = text.get(range.start..numeral.range.start)?;
    let after = text.get(numeral.range.end..range.end)?;
    let is_unit = |c: char| c.is_alphabetic() || " +%".contains(c) || CURRENCIES.contains(&c);
    numeral.to_json().filter(|_| before.chars().chain(after.chars()).all(is_unit))
}

/// Whether two numbers are a range, a date, a time or a fraction, or may be one number ("12 000").
fn are_joined(first: &str, between: &str, second: &str) -> bool {
    let is_group = |it: &str| it.len() <= 3 && it.chars().all(is_digit);
    let after_unit = between.trim_start_matches(char::is_alphabetic);
    let is_dash = |it: &str| it.strip_prefix(MINUSES) == Some("");
    ["~", "～"].contains(&after_unit.trim())
        || [":", "/"].contains(&after_unit)
        || is_dash(after_unit)
        || is_dash(between.trim())
        || ["'", "’", "_", "."].contains(&between)
        || between == " " && is_group(first) && is_group(second) && second.len() == 3
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Amount(u128),
    /// 천 or "hundred", which multiplies the amount before it.
    Small(u32),
    /// 만 or "thousand", which multiplies all since the last such word.
    Large(u32),
    Unclear,
}

/// The number whose first digit or word is at `start`. Its sign is not looked for before `done`.
fn numeral_from(text: &str, start: usize, done: usize) -> Option<Numeral> {
    let (before, whole) = text.split_at(start);
    let has_digits = whole.strip_prefix('.').unwrap_or(whole).starts_with(is_digit);
    let is_in_word = before.ends_with(|c: char| c.is_alphanumeric() || c == '.');
    if is_in_word && !whole.starts_with(is_digit) {
        return None;
    }
    let (mut tokens, mut rest) = (Vec::new(), whole);
    while let Some(after) = step(rest, &mut tokens) {
        rest = after;
    }
    let words = &whole[..whole.len() - rest.len()];
    if !has_digits && !is_spelt_number(words, rest, &tokens) {
        return None;
    }
    let last_word = before.split_whitespace().next_back().unwrap_or_default();
    let is_after_digit = last_word == "몇" || last_word.strip_prefix(SINO_DIGITS) == Some("");
    let is_unclear = !has_digits && !words.is_ascii() && is_after_digit
        || rest.starts_with("조원")
        || rest.starts_with("조 ")
        || UNREAD_ENDINGS.iter().any(|it| rest.strip_prefix(it).is_some_and(ends_word));
    let sign = sign_at_end(&text[done..start]).map(|at| done + at);
    // The dash of "taxi-500" may be a hyphen.
    let is_hyphen = sign.is_some_and(|at| text[..at].ends_with(char::is_alphanumeric));
    let value = total(&tokens).filter(|_| !is_unclear && !is_hyphen).map(|amount| {
        let minus = if sign.is_some() && amount > 0 { "-" } else { "" };
        // "12.000" is twelve thousand to some, so it is no integer.
        match amount % ONE > 0 || tokens.len() == 1 && words.contains('.') {
            true => format!("{minus}{}.{:0DECIMALS$}", amount / ONE, amount % ONE),
            false => format!("{minus}{}", amount / ONE),
        }
    });
    Some(Numeral { range: sign.unwrap_or(start)..start + words.len(), value })
}

/// "One" and 이 mostly mean something else, and 이천 and 천장 may.
fn is_spelt_number(words: &str, rest: &str, tokens: &[Token]) -> bool {
    if words.is_ascii() {
        return words.contains([' ', '-']) || tokens.contains(&Token::Unclear);
    }
    let has_power = words.contains(|c| sino_power(c).is_some());
    let is_counted = starts_with_counter(rest) && (tokens.len() > 1 || rest.starts_with(' '));
    has_power && (is_counted || starts_with_any(rest, MONEY))
}

/// Where the minus starts that stands at the end of these words, or before a currency sign there.
fn sign_at_end(before: &str) -> Option<usize> {
    let before = before.trim_end_matches(CURRENCIES);
    let lower = before.trim_end().to_ascii_lowercase();
    let word = ["minus", "negative", "마이너스"].iter().find_map(|it| lower.strip_suffix(it));
    before.strip_suffix(MINUSES).or(word).map(str::len)
}

/// Takes the next digits or word of a number, and gives what is left.
fn step<'a>(rest: &'a str, tokens: &mut Vec<Token>) -> Option<&'a str> {
    let last = tokens.last().copied();
    if last.is_some() && rest.starts_with(['k', 'K']) && ends_word(&rest[1..]) {
        tokens.push(Token::Large(3));
        return Some(&rest[1..]);
    }
    let next = if last.is_some() { rest.strip_prefix(' ').unwrap_or(rest) } else { rest };
    let is_spaced = next.len() < rest.len();
    digits(next, is_spaced, tokens)
        .or_else(|| sino_korean(next, is_spaced, tokens))
        .or_else(|| english(next, tokens))
}

fn digits<'a>(text: &'a str, is_spaced: bool, tokens: &mut Vec<Token>) -> Option<&'a str> {
    let is_inside = |(at, c): &(usize, char)| {
        is_digit(*c)
            || (*c == '.' && (*at > 0 || tokens.is_empty()) || *c == ',' && *at > 0)
                && text[at + 1..].starts_with(is_digit)
    };
    let length = text.char_indices().take_while(is_inside).count();
    if length == 0 || matches!(tokens.last(), Some(Token::Amount(_) | Token::Unclear)) {
        return None;
    }
    let (written, rest) = text.split_at(length);
    // "2만 5" may be 25,000, and "2만 3개" two numbers.
    let is_short = !tokens.is_empty() && length <= 1 + usize::from(is_spaced);
    let is_stray = is_short && !rest.starts_with(|c| sino_power(c).is_some());
    let is_stray = is_stray && english_power(first_word(rest.trim_start())).is_none();
    tokens.push(amount(written).filter(|_| !is_stray).map_or(Token::Unclear, Token::Amount));
    Some(rest)
}

fn amount(written: &str) -> Option<u128> {
    let (whole, fraction) = written.split_once('.').unwrap_or((written, ""));
    let is_grouped = whole
        .split_once(',')
        .is_none_or(|(first, rest)| first.len() <= 3 && rest.split(',').all(|it| it.len() == 3));
    let is_code = whole.len() > 1 && whole.starts_with('0');
    let parts = format!("{}{fraction:0<DECIMALS$}", whole.replace(',', ""));
    parts.parse().ok().filter(|_| is_grouped && !is_code && fraction.len() <= DECIMALS)
}

fn sino_korean<'a>(text: &'a str, is_spaced: bool, tokens: &mut Vec<Token>) -> Option<&'a str> {
    let after = text.trim_start_matches(|c| sino_token(c).is_some());
    let run = &text[..text.len() - after.len()];
    let core = run.trim_end_matches(SINO_DIGITS);
    let follows_amount = matches!(tokens.last(), Some(Token::Amount(_) | Token::Unclear));
    let follows_ten = tokens.last() == Some(&Token::Small(1));
    if run.is_empty() || follows_amount && run.starts_with(SINO_DIGITS) {
        return None;
    }
    let (is_counted, is_word) = (starts_with_counter(after), !after.starts_with(is_hangul));
    if core.is_empty() && !(follows_ten && is_spaced && is_counted) {
        return None;
    }
    // 이 is also a particle, and 일 a day.
    let ones = &run[core.len()..];
    let (taken, is_clear) = match ones.chars().next() {
        Some(first) if ones.len() > first.len_utf8() => {
            let is_word_after = ones[first.len_utf8()..].starts_with(['이', '일']);
            (core.len() + first.len_utf8(), is_word_after)
        }
        _ if is_counted => (run.len(), true),
        Some('이' | '일') => (core.len(), !core.ends_with('십')),
        Some(_) => (run.len(), is_word || starts_with_any(after, PARTICLES)),
        None if !is_spaced || is_word || starts_with_any(after, PARTICLES) => (run.len(), true),
        // The 만 of "3 만들어줘".
        None if run.chars().count() == 1 => return None,
        None => (run.len(), false),
    };
    tokens.extend(run[..taken].chars().filter_map(sino_token));
    tokens.extend((!is_clear).then_some(Token::Unclear));
    Some(&text[taken..])
}

fn english<'a>(text: &'a str, tokens: &mut Vec<Token>) -> Option<&'a str> {
    let place = |list: &str, word: &str| {
        list.split(' ').zip(1..).find(|it| it.0.eq_ignore_ascii_case(word)).map(|it| it.1)
    };
    let follows_hundred = tokens.last() == Some(&Token::Small(2));
    let text = text.strip_prefix("and ").filter(|_| follows_hundred).unwrap_or(text);
    let word = first_word(text);
    let mut rest = &text[word.len()..];
    let token = match english_power(word) {
        // "A few thousand", "half a million".
        Some(_) if tokens.is_empty() => Token::Unclear,
        Some(2) => Token::Small(2),
        Some(power) => Token::Large(power),
        None if matches!(tokens.last(), Some(Token::Amount(_) | Token::Unclear)) => return None,
        None if let Some(tens) = place(ENGLISH_TENS, word) => {
            let next = rest.strip_prefix([' ', '-']).unwrap_or_default();
            let ones = place(ENGLISH_ONES, first_word(next)).filter(|ones| *ones < 10);
            rest = ones.map_or(rest, |_| &next[first_word(next).len()..]);
            Token::Amount(((tens + 1) * 10 + ones.unwrap_or(0)) * ONE)
        }
        None => Token::Amount(place(ENGLISH_ONES, word)? * ONE),
    };
    tokens.push(token);
    Some(rest)
}

/// None unless each term is less than the power before it.
fn total(tokens: &[Token]) -> Option<u128> {
    let (mut sum, mut group, mut amount) = (0u128, 0u128, None);
    let (mut below_large, mut below_small) = (u128::MAX, u128::MAX);
    let plus = |sum: u128, term: u128, limit| sum.checked_add(term).filter(|_| term < limit);
    for (index, token) in tokens.iter().enumerate() {
        match *token {
            Token::Amount(value) if amount.is_none() => amount = Some(value),
            Token::Small(power) => {
                let term = amount.take().unwrap_or(ONE).checked_mul(10u128.pow(power))?;
                group = plus(group, term, below_small)?;
                below_small = ONE * 10u128.pow(power);
            }
            Token::Large(power) => {
                let last = amount.take().unwrap_or(if index == 0 { ONE } else { 0 });
                let term = plus(group, last, below_small)?.checked_mul(10u128.pow(power))?;
                sum = plus(sum, term, below_large).filter(|_| term > 0)?;
                (group, below_small, below_large) = (0, u128::MAX, ONE * 10u128.pow(power));
            }
            _ => return None,
        }
    }
    let last = plus(group, amount.unwrap_or(0), below_small)?;
    // In "1억 5천" a 만 mostly goes unsaid.
    plus(sum, last, below_large).filter(|_| last == 0 || below_large != ONE * 10u128.pow(8))
}

fn sino_power(syllable: char) -> Option<u32> {
    SINO_POWERS.iter().find(|it| it.0 == syllable).map(|it| it.1)
}

fn sino_token(syllable: char) -> Option<Token> {
    match sino_power(syllable) {
        Some(power @ ..=3) => Some(Token::Small(power)),
        Some(power) => Some(Token::Large(power)),
        None => {
            let digit = SINO_DIGITS.iter().zip(1..).find(|it| *it.0 == syllable)?.1;
            Some(Token::Amount(digit * ONE))
        }
    }
}

fn english_power(word: &str) -> Option<u32> {
    ENGLISH_POWERS.iter().find(|it| it.0.eq_ignore_ascii_case(word)).map(|it| it.1)
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default()
}

fn ends_word(rest: &str) -> bool {
    !rest.starts_with(|c: char| c.is_ascii_alphanumeric())
}

fn starts_with_counter(rest: &str) -> bool {
    let rest = rest.strip_prefix(' ').unwrap_or(rest);
    starts_with_any(rest, MONEY) || starts_with_any(rest, COUNTERS)
}

fn starts_with_any(text: &str, words: &str) -> bool {
    words.split(' ').any(|word| text.starts_with(word))
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

fn is_hangul(character: char) -> bool {
    ('가'..='힣').contains(&character)
}
