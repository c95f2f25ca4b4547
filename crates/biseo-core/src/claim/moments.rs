//! The days and clock times that a text spells out, to compare with a record's.
//!
//! There is no present moment here, so "tomorrow" is noticed but can contradict nothing.

use super::text::is_in;

const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const KOREAN_WEEKDAYS: &str = "월요일 화요일 수요일 목요일 금요일 토요일 일요일";
const KOREAN_HOURS: &str = "한 두 세 네 다섯 여섯 일곱 여덟 아홉 열 열한 열두";
const RELATIVE_DAYS: &str =
    "오늘 내일 모레 글피 다음 이번 매주 매일 today tomorrow tonight next every";

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Month(usize),
    Day(usize),
    Weekday(usize),
    /// On a twelve-hour dial, since people leave out "pm".
    Hour(usize),
    Relative,
}

#[derive(Default)]
pub(super) struct Moments(Vec<Part>);

impl Moments {
    pub(super) fn read<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let words: Vec<&str> = words.collect();
        let mut parts = Vec::new();
        for (at, word) in words.iter().enumerate() {
            let previous = at.checked_sub(1).map_or("", |previous| words[previous]);
            let next = words.get(at + 1).copied().unwrap_or("");
            for part in parts_of(previous, word, next) {
                if !parts.contains(&part) {
                    parts.push(part);
                }
            }
        }
        Self(parts)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether both name a month, a day, a weekday or an hour, and have none of it in common.
    pub(super) fn contradicts(&self, other: &Self) -> bool {
        self.0.iter().any(|part| {
            let same_unit =
                |other: &&Part| std::mem::discriminant(*other) == std::mem::discriminant(part);
            let mut theirs = other.0.iter().filter(same_unit).peekable();
            theirs.peek().is_some() && !theirs.any(|their| self.0.contains(their))
        })
    }
}

/// Whether the word belongs to a date or time, and so names no record.
pub(super) fn is_time_word(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
        || month(word).is_some()
        || !parts_of("", word, "").is_empty()
}

fn position(list: &str, is_it: impl Fn(&str) -> bool) -> Option<usize> {
    Some(list.split(' ').position(is_it)? + 1)
}

fn month(word: &str) -> Option<usize> {
    position(MONTHS, |name| name == word || name[..3] == *word)
}

fn parts_of(previous: &str, word: &str, next: &str) -> Vec<Part> {
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        return numeric_parts(previous, word, next);
    }
    let is_hour = |unit: &str| unit.starts_with('시') && !unit.starts_with("시간");
    let hour = position(KOREAN_HOURS, |hour| {
        word.strip_prefix(hour)
            .is_some_and(|unit| is_hour(if unit.is_empty() { next } else { unit }))
    });
    let weekday = position(WEEKDAYS, |name| name == word)
        .or_else(|| position(KOREAN_WEEKDAYS, |name| word.starts_with(name)));
    let is_relative = RELATIVE_DAYS
        .split(' ')
        .any(|day| word == day || (!day.is_ascii() && word.starts_with(day)));
    let hour = hour.or(is_in("noon 정오 정오에", word).then_some(12));
    let parts = [
        hour.map(|hour| Part::Hour(hour % 12)),
        weekday.map(Part::Weekday),
        is_relative.then_some(Part::Relative),
    ];
    parts.into_iter().flatten().collect()
}

fn numeric_parts(previous: &str, word: &str, next: &str) -> Vec<Part> {
    if let Some(date) = word.get(..10).and_then(|iso| iso.parse::<jiff::civil::Date>().ok()) {
        let number = |part: i8| usize::from(part.unsigned_abs());
        return vec![
            Part::Month(number(date.month())),
            Part::Day(number(date.day())),
            Part::Weekday(number(date.weekday().to_monday_one_offset())),
        ];
    }
    let unit = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let Ok(number @ 0..=31) = word[..word.len() - unit.len()].parse::<usize>() else {
        return Vec::new();
    };
    let is_hour = unit.starts_with(':')
        || (unit.starts_with('시') && !unit.starts_with("시간"))
        || is_in("am pm", if unit.is_empty() { next } else { unit })
        || (unit.is_empty() && previous == "at");
    if is_hour {
        vec![Part::Hour(number % 12)]
    } else if unit.starts_with('월') {
        vec![Part::Month(number)]
    } else if let Some(month) = month(previous).or(month(next)) {
        vec![Part::Month(month), Part::Day(number)]
    } else if unit.starts_with('일') || is_in("st nd rd th", unit) {
        vec![Part::Day(number)]
    } else {
        Vec::new()
    }
}
