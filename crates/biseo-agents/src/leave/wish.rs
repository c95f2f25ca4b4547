//! Reads the arguments of a request: which days, which part of them, and which type of leave.

use biseo::{Choice, Language, Read, Result, ToolError, When, ensure, when, worded};
use jiff::civil::{Date, Time, time};
use serde_json::json;

use super::policy::{ANNUAL, Policy, type_name};
use crate::company::Part;
use crate::words::{one_line, squeezed};

const QUARTER: [&str; 4] = ["반반차", "quarter day", "quarter-day", "quarter"];
const HALF: [&str; 5] = ["반차", "half a day", "half day", "half-day", "half_day"];
const MORNING: [&str; 2] = ["오전", "morning"];
const AFTERNOON: [&str; 2] = ["오후", "afternoon"];
const RANGE_MARKS: [&str; 7] = ["부터", "까지", "~", " - ", " to ", " until ", " through "];
/// "Next week" is five days off, but "August" needs a question.
const LONGEST_VAGUE_PERIOD: i32 = 7;

type Hours = (Time, Time);

pub(super) struct Wish {
    pub first: Date,
    pub last: Date,
    pub kind: String,
    /// The parts of each day that may be meant. With none, it is whole days.
    pub parts: Vec<Part>,
}

impl Wish {
    pub fn read(
        cx: &Read,
        policy: &Policy,
        when: &When,
        kind: Option<&str>,
        part: Option<Part>,
    ) -> Result<Self> {
        let (written, language) = (kind.unwrap_or(ANNUAL), cx.language());
        let (kind, of_type) = type_and_parts(policy, written).ok_or_else(|| {
            let choice = |name: &str| Choice::new(type_name(name, language), "type", name);
            let question =
                worded!(language, "어떤 휴가로 신청할까요?", "Which type of leave is it?");
            ToolError::choose(question, policy.types.iter().map(|it| choice(&it.name)))
        })?;
        let (words, of_words) = without_size(when.as_str());
        let mut parts = if of_type.is_empty() { of_words.to_vec() } else { of_type };
        let (first, last, hours) =
            days(cx, &if of_words.is_empty() { when.clone() } else { When::new(words) })?;

        let separately = language.pick(
            "하루 전체와 반차는 따로 신청해 주세요.",
            "Please request the whole days and the part of a day separately.",
        );
        ensure!(first == last || !has_part_at_an_end(when.as_str()), "{separately}");

        if let Some(hours) = hours {
            let touched = Vec::from_iter(Part::QUARTERS.into_iter().filter(|it| it.touches(hours)));
            ensure!(first != last || !touched.is_empty(), language => "근무 시간(09:00~18:00) 밖이에요.", "That is outside the working hours, 09:00 to 18:00.");
            if parts.is_empty() {
                let covers =
                    |part: &Part| touched.iter().all(|quarter| quarter.touches(part.hours()));
                parts.extend(Part::QUARTERS.into_iter().chain(Part::HALVES).find(covers));
                ensure!(first == last || touched.len() == Part::QUARTERS.len(), "{separately}");
            } else if parts.iter().any(|it| it.touches(hours)) {
                parts.retain(|it| it.touches(hours));
                // A start with no end names the part that begins there.
                parts.truncate(if hours.1 == Time::MAX { 1 } else { parts.len() });
            }
        }
        Ok(Self { first, last, kind, parts: part.map_or(parts, |part| vec![part]) })
    }

    pub fn which_part(parts: &[Part], language: Language) -> ToolError {
        let choices =
            parts.iter().map(|part| Choice::new(part.name(language), "part", json!(part)));
        ToolError::choose(language.pick("언제로 할까요?", "Which part of the day?"), choices)
    }
}

/// The stored name of a type, and the parts of a day that its words allow: 오후 반차 is annual leave.
pub(super) fn type_and_parts(policy: &Policy, written: &str) -> Option<(String, Vec<Part>)> {
    if let Some(own) = policy.leave_type(written) {
        return Some((own.name.clone(), Vec::new()));
    }
    let (mut rest, parts) = without_size(written);
    let mut parts = parts.to_vec();
    for (names, half) in [(MORNING, Part::Morning), (AFTERNOON, Part::Afternoon)] {
        if let Some(less) = without(&rest, &names) {
            parts = if parts.is_empty() { vec![half] } else { parts };
            parts.retain(|part| part.touches(half.hours()));
            rest = less;
        }
    }
    let name = if squeezed(&rest).chars().any(char::is_alphanumeric) { &rest } else { ANNUAL };
    Some((policy.leave_type(name)?.name.clone(), parts))
}

pub(super) fn no_such_type(policy: &Policy, written: &str, language: Language) -> String {
    let known =
        Vec::from_iter(policy.types.iter().map(|it| type_name(&it.name, language))).join(", ");
    worded!(
        language,
        "{written:?}라는 휴가 종류는 없어요. 다음 중에서 골라 주세요: {known}",
        "{written:?} is no type of leave; use one of: {known}"
    )
}

/// Words without their 반차 or 반반차, and the parts of a day of that size.
pub(super) fn without_size(words: &str) -> (String, &'static [Part]) {
    let sizes = [(&QUARTER[..], &Part::QUARTERS[..]), (&HALF, &Part::HALVES)];
    let sized = sizes.into_iter().find_map(|(names, parts)| Some((without(words, names)?, parts)));
    sized.unwrap_or((words.into(), &[]))
}

/// "20일 오후부터 22일까지" halves only its first day, while "20일부터 22일까지 오후" halves each.
fn has_part_at_an_end(words: &str) -> bool {
    let words = words.to_lowercase();
    let mut parts = [&QUARTER[..], &HALF, &MORNING, &AFTERNOON].into_iter().flatten();
    let is_a_bound = |after: &str| {
        let has_hour = after.trim_start().starts_with(|c: char| c.is_ascii_digit())
            && after.contains(['시', ':']);
        !has_hour && RANGE_MARKS.iter().any(|mark| after.contains(mark))
    };
    parts.any(|part| words.split_once(part).is_some_and(|(_, after)| is_a_bound(after)))
}

fn without(words: &str, names: &[&str]) -> Option<String> {
    let words = words.to_ascii_lowercase();
    names
        .iter()
        .find(|name| words.contains(**name))
        .map(|name| one_line(&words.replacen(name, " ", 1)))
}

/// The first and last day, and the hours if the words have any.
fn days(cx: &Read, words: &When) -> Result<(Date, Date, Option<Hours>)> {
    let (now, language) = (cx.asked_at(), cx.language());
    let period = when::period(words.as_str(), now).ok();
    if period.as_ref().is_some_and(|it| it.first.is_none() != it.last.is_none()) {
        return Err(ToolError::ask(
            language.pick("언제부터 언제까지인가요?", "From which day to which?"),
        ));
    }
    // "내일 오후" and "다음 주" are too vague for a meeting, but not for leave.
    if when::resolve(words.as_str(), now).is_err()
        && let Some(when::Period { first: Some(first), last: Some(last), times, .. }) = period
        && (last - first).get_days() < LONGEST_VAGUE_PERIOD
        && !is_counted_from_today(cx, words, first, last)
        && (times.is_some_and(|(from, to)| from != to)
            || times.is_none() && (first != last || last < now.date()))
    {
        cx.period(words)?;
        let half = |(from, to): Hours| match (from < time(12, 0, 0, 0), to <= time(13, 0, 0, 0)) {
            (true, true) => Part::Morning.hours(),
            (true, false) => (from, to),
            _ => (from.max(Part::Afternoon.hours().0), to),
        };
        return Ok((first, last, times.map(half)));
    }
    let when = cx.resolve(words)?;
    ensure!(when.rrule.is_none(), language => "반복되는 휴가는 하루씩 신청해 주세요.", "Please request repeating leave one day at a time.");
    let hours = when
        .time
        .map(|from| (from, when.end_time.filter(|to| *to > Time::MIN).unwrap_or(Time::MAX)));
    // "11시까지" is a deadline to a calendar, and the morning until then to a day off.
    let until = period.and_then(|it| it.times).filter(|(from, _)| *from == Time::MIN);
    let hours = until.filter(|_| when.time > Some(Time::MIN)).or(hours);
    Ok((when.date, when.end_date.unwrap_or(when.date), hours))
}

/// A search reads "the next 2 days" and "앞으로 이틀" widely, as today and that many more days.
/// Such a period has today at one end, and unlike "this week" it moves on with every day.
fn is_counted_from_today(cx: &Read, words: &When, first: Date, last: Date) -> bool {
    let now = cx.asked_at();
    let mut other_days = [now.yesterday(), now.tomorrow()].into_iter().flatten();
    let is_the_same = |it: when::Period| (it.first, it.last) == (Some(first), Some(last));
    first != last
        && [first, last].contains(&now.date())
        && !other_days.any(|then| when::period(words.as_str(), &then).is_ok_and(is_the_same))
}
