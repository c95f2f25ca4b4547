//! The days and hours that a search covers.

use jiff::civil::{Date, Time};

use super::book::{self, last_day, last_of, on_days};
use super::days::{self, Days};
use super::hours::{self, DAY, Present};
use super::{Context, Result};
use crate::lex::term::Bound;
use crate::parse::Phrase;
use crate::unclear::Doubt;
use crate::{Period, Resolved};

pub fn period(phrase: &Phrase, cx: Context) -> Result<Period> {
    let start = &phrase.start;
    if phrase.repeat.is_some() {
        // A series is found by its next occurrence.
        return book::book(phrase, cx).map(|next| of_booking(&next));
    }
    if start.number.is_some() {
        return Err(Doubt::NoDate);
    }
    let days = days::of_point(start, cx)?;
    if start.now && phrase.end.is_none() && phrase.length.is_none() {
        let last = (!is_open_after(phrase.bound)).then_some(cx.today);
        return Ok(Period {
            first: (!is_open_before(phrase.bound)).then_some(cx.today),
            last,
            times: None,
        });
    }
    if start.lead.is_some_and(|lead| lead.minutes != 0) {
        return from_now(phrase, days, cx);
    }
    if start.hour.clock.is_some()
        && phrase.end.is_some_and(|end| end.names_day() && end.hour.clock.is_some())
    {
        return on_days(phrase, days, cx).map(|booked| of_booking(&booked));
    }
    if start.names_time() && !start.hour.all_day && !phrase.end.is_some_and(|end| end.names_day()) {
        return with_hours(phrase, days, cx);
    }
    let days = days
        .or(phrase.length.map(|_| Days::one(cx.today)))
        .or(phrase.end.map(|_| Days::one(cx.today)))
        .ok_or(Doubt::NoDate)?;
    let last = match (phrase.end, phrase.length) {
        (Some(end), _) => last_day(&end, days.first, cx)?,
        (_, Some(length)) => last_of(days.first, length)?.max(days.first),
        _ => return bounded(days, phrase, cx),
    };
    Ok(Period { first: Some(days.first), last: Some(last), times: None })
}

fn is_open_after(bound: Option<Bound>) -> bool {
    matches!(bound, Some(Bound::From | Bound::OnOrAfter | Bound::After))
}

fn is_open_before(bound: Option<Bound>) -> bool {
    matches!(bound, Some(Bound::Until | Bound::OnOrBefore | Bound::Before))
}

fn bounded(Days { first, last, .. }: Days, phrase: &Phrase, cx: Context) -> Result<Period> {
    let (first, last) = match phrase.bound {
        Some(Bound::From | Bound::OnOrAfter) => (Some(first), None),
        Some(Bound::After) => (Some(last.tomorrow()?), None),
        Some(Bound::Until | Bound::OnOrBefore) => (None, Some(last)),
        Some(Bound::Before) => (None, Some(first.yesterday()?)),
        Some(Bound::Within | Bound::Nearest) if phrase.start.lead.is_some() => {
            (Some(first.min(cx.today)), Some(last.max(cx.today)))
        }
        _ => (Some(first), Some(last)),
    };
    Ok(Period { first, last, times: None })
}

/// "30분 뒤" is a moment, and "the next 3 hours" all the time up to one.
fn from_now(phrase: &Phrase, days: Option<Days>, cx: Context) -> Result<Period> {
    let then = on_days(phrase, days, cx)?;
    if !matches!(phrase.bound, Some(Bound::Within | Bound::Nearest)) {
        return Ok(of_booking(&then));
    }
    let now = book::between(cx.now, None)?;
    let (first, last) =
        if (then.date, then.time) < (now.date, now.time) { (then, now) } else { (now, then) };
    Ok(of_booking(&Resolved {
        end_date: (last.date != first.date).then_some(last.date),
        end_time: last.time,
        ..first
    }))
}

fn with_hours(phrase: &Phrase, days: Option<Days>, cx: Context) -> Result<Period> {
    let hour = &phrase.start.hour;
    let (mut first, mut last) = (days.map(|days| days.first), days.map(|days| days.last));
    let (from, to) = if hour.clock.is_none() && !hour.half_day && !phrase.start.now {
        let (from, to) = hours::window(hour).ok_or(Doubt::WhichHour)?;
        let to = match phrase.end {
            Some(end) if end.hour.clock.is_some() => hours::said(&end.hour)?.after(from)?,
            Some(end) => hours::window(&end.hour).ok_or(Doubt::WhichHour)?.1,
            None => to,
        };
        (from, if to < from { DAY - 1 } else { to })
    } else {
        // With no single day, the hour is read as on any day but today.
        let single = days.and_then(|days| days.single().ok());
        if single.is_none() && hour.clock.is_some() {
            book::start_minutes(phrase, Present::OtherDay)?;
        }
        let sample = single.map_or_else(|| cx.today.tomorrow(), Ok)?;
        let booked = on_days(phrase, Some(Days::one(sample)), cx)?;
        let moved = |date: Date| {
            crate::calendar::add_days(date, crate::calendar::days_between(sample, booked.date))
        };
        (first, last) = (first.and_then(moved), last.and_then(moved));
        let from = booked.time.map_or(0, hours::minutes_of);
        (
            from,
            if booked.end_date.is_some() {
                DAY - 1
            } else {
                booked.end_time.map_or(from, hours::minutes_of)
            },
        )
    };
    let (from, to) = match phrase.bound {
        _ if phrase.length.is_some() => (from, to),
        Some(Bound::From | Bound::OnOrAfter) => (from, DAY - 1),
        Some(Bound::After) => (to + 1, DAY - 1),
        Some(Bound::Until | Bound::OnOrBefore | Bound::Within) => (0, to),
        Some(Bound::Before) => (0, from - 1),
        _ => (from, to),
    };
    let time =
        |minutes: i32| hours::at(cx.today, minutes.clamp(0, DAY - 1)).map(|moment| moment.time());
    Ok(Period { first, last, times: Some((time(from)?, time(to)?)) })
}

/// Hours are kept only within one day, and only if they leave some of it out.
fn of_booking(booked: &Resolved) -> Period {
    const LAST_MINUTE: Time = jiff::civil::time(23, 59, 0, 0);
    let (last, end_time) = match (booked.end_date, booked.end_time) {
        (Some(day), Some(time)) if time == Time::midnight() => {
            (day.yesterday().ok(), Some(LAST_MINUTE))
        }
        (day, time) => (day.or(Some(booked.date)), time),
    };
    let times = booked.time.map(|time| (time, end_time.unwrap_or(time)));
    let narrows = |&times: &(Time, Time)| {
        last == Some(booked.date) && times != (Time::midnight(), LAST_MINUTE)
    };
    Period { first: Some(booked.date), last, times: times.filter(narrows) }
}
