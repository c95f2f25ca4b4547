//! Dates and times as spreadsheets and people write them in a table.
//!
//! Unlike a request, a file has no "today": only complete, unambiguous values are read.

use std::cell::Cell;

use jiff::civil::Date;

use super::error::Reason;

const LONGEST_VALUE: usize = 100;
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const KOREAN_WEEKDAYS: [&str; 7] = ["월", "화", "수", "목", "금", "토", "일"];

/// What a file's dates have shown of its order: 14/07/2026 says how to read 03/08/2026.
#[derive(Default)]
pub(super) struct DateOrder {
    day_first: Cell<bool>,
    month_first: Cell<bool>,
    /// Whether the whole file has been read once, so that the two above can be relied on.
    pub complete: Cell<bool>,
}

impl DateOrder {
    pub fn is_clear(&self) -> bool {
        self.day_first != self.month_first
    }

    fn choose(
        &self,
        month_first: Option<Date>,
        day_first: Option<Date>,
    ) -> Result<Option<Date>, Reason> {
        match (month_first, day_first) {
            (Some(_), None) => self.month_first.set(true),
            (None, Some(_)) => self.day_first.set(true),
            _ if month_first == day_first => {}
            _ if !self.complete.get() || !self.is_clear() => return Err(Reason::DayOrMonth),
            _ if self.day_first.get() => return Ok(day_first),
            _ => {}
        }
        Ok(month_first.or(day_first))
    }
}

/// Lower-case text as `2026-07-14`.
pub(super) fn date(text: &str, order: &DateOrder) -> Result<String, Reason> {
    if text.len() > LONGEST_VALUE {
        return Err(Reason::NotADate);
    }
    let text = without_midnight(text)?;
    let (mut numbers, mut month, mut weekday) = (Vec::new(), None, None);
    let units: &[&str] =
        if text.contains('년') { &["년", "월", "일"] } else { &["st", "nd", "rd", "th"] };
    let mut follows_number = false;
    for token in tokens(text) {
        if is_number(token) {
            numbers.push(token);
        } else if follows_number && units.contains(&token) {
            // A unit; the order of the numbers already says the same.
        } else if let (Some(named), None) = (english_name(&MONTHS, token), month) {
            month = Some(named);
        } else {
            let korean = token.strip_suffix("요일").unwrap_or(token);
            let named = english_name(&WEEKDAYS, token)
                .or_else(|| Some(KOREAN_WEEKDAYS.iter().position(|day| *day == korean)? + 1));
            weekday = Some(named.ok_or(Reason::NotADate)?);
        }
        follows_number = is_number(token);
    }
    let date = from_parts(&numbers, month, order)?;
    if weekday.is_some_and(|day| Ok(date.weekday().to_monday_one_offset()) != day.try_into()) {
        return Err(Reason::WrongWeekday);
    }
    Ok(date.to_string())
}

fn from_parts(
    numbers: &[&str],
    month_name: Option<usize>,
    order: &DateOrder,
) -> Result<Date, Reason> {
    let build = |year: &str, month: &str, day: &str| {
        let year = year.parse().ok().filter(|_| year.len() == 4)?;
        Date::new(year, month.parse().ok()?, day.parse().ok()?).ok()
    };
    let date = match (numbers, month_name) {
        ([first, second], Some(month)) => {
            let month = month.to_string();
            build(first, &month, second).or_else(|| build(second, &month, first))
        }
        ([packed], None) if packed.len() == 8 => build(&packed[..4], &packed[4..6], &packed[6..]),
        ([serial], None) if serial.len() == 5 => return Err(Reason::SerialDate),
        ([year, month, day], None) if year.len() == 4 => build(year, month, day),
        ([first, second, year], None) => {
            order.choose(build(year, first, second), build(year, second, first))?
        }
        _ => None,
    };
    date.ok_or(Reason::NotADate)
}

/// The date of a timestamp at midnight, which is how many programs export a plain date.
fn without_midnight(text: &str) -> Result<&str, Reason> {
    let Some((before_colon, _)) = text.split_once(':') else {
        return Ok(text);
    };
    let date = before_colon.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end();
    let date = ["오전", "오후"].iter().find_map(|half| date.strip_suffix(half)).unwrap_or(date);
    let time = text[date.len()..].split(['z', '+', '-']).next().unwrap_or("");
    let date = date
        .strip_suffix('t')
        .filter(|date| date.ends_with(|c: char| c.is_ascii_digit()))
        .unwrap_or(date);
    match clock_time(time).as_deref() {
        Ok("00:00") => Ok(date),
        Ok(_) | Err(Reason::HasSeconds) if !date.is_empty() => Err(Reason::DateWithTime),
        _ => Err(Reason::NotADate),
    }
}

/// Lower-case text as `15:00`.
pub(super) fn clock_time(text: &str) -> Result<String, Reason> {
    let text = text
        .replace("a.m.", "am")
        .replace("p.m.", "pm")
        .replace("정오", "12pm")
        .replace("noon", "12pm");
    let (is_afternoon, clock) = half_of_day(text.trim());
    let (hour, minute, second) = match clock.split_once('시') {
        Some((hour, rest)) => match rest.trim() {
            "" | "정각" => (hour, "0", "0"),
            "반" => (hour, "30", "0"),
            minute => (hour, minute.strip_suffix('분').ok_or(Reason::NotATime)?, "0"),
        },
        None => match clock.splitn(4, ':').collect::<Vec<_>>()[..] {
            [hour] if is_afternoon.is_some() => (hour, "0", "0"),
            [hour, minute] if minute.len() == 2 => (hour, minute, "0"),
            [hour, minute, second] if minute.len() == 2 => (hour, minute, second),
            _ => return Err(Reason::NotATime),
        },
    };
    let number = |text: &str, limit: u8| {
        let text = text.trim();
        let number = text.parse().ok().filter(|number| *number < limit && is_number(text));
        number.ok_or(Reason::NotATime)
    };
    let hour = match (number(hour, 24)?, is_afternoon) {
        (1..=12, None) if clock.contains('시') && !hour.starts_with('0') => {
            return Err(Reason::MorningOrAfternoon);
        }
        (13.., Some(false)) | (0, Some(true)) => return Err(Reason::NotATime),
        (12, Some(false)) => 0,
        (hour @ ..12, Some(true)) => hour + 12,
        (hour, _) => hour,
    };
    let minute = number(minute, 60)?;
    if !second.chars().all(|c| c.is_ascii_digit() || c == '.') {
        return Err(Reason::NotATime);
    }
    if second.contains(|c| ('1'..='9').contains(&c)) {
        return Err(Reason::HasSeconds);
    }
    Ok(format!("{hour:02}:{minute:02}"))
}

/// Whether the text says afternoon or morning, before or after the digits, and the rest of it.
fn half_of_day(text: &str) -> (Option<bool>, &str) {
    let halves = [("am", false), ("오전", false), ("pm", true), ("오후", true)];
    let found = halves.into_iter().find_map(|(word, is_afternoon)| {
        let clock = text.strip_prefix(word).or(text.strip_suffix(word))?;
        Some((Some(is_afternoon), clock.trim()))
    });
    found.unwrap_or((None, text))
}

fn is_number(token: &str) -> bool {
    token.bytes().all(|byte| byte.is_ascii_digit())
}

/// Runs of digits and runs of anything else, without the marks that separate a date's parts.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for mut piece in text.split(|c: char| c.is_whitespace() || "-./,()".contains(c)) {
        while let Some(first) = piece.chars().next() {
            let end = piece.find(|c: char| c.is_ascii_digit() != first.is_ascii_digit());
            let (token, rest) = piece.split_at(end.unwrap_or(piece.len()));
            tokens.push(token);
            piece = rest;
        }
    }
    tokens
}

/// The position, from 1, of the name that the token spells or abbreviates.
fn english_name(names: &[&str], token: &str) -> Option<usize> {
    let index = names.iter().position(|name| token.len() >= 3 && name.starts_with(token))?;
    Some(index + 1)
}
