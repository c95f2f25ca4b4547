//! The time of something that happens once.

use jiff::ZonedDateTime;
use jiff::civil::Date;

use super::days::{self, Days};
use super::hours::{self, DAY, Present, Said};
use super::{Context, Result, exists, repeat};
use crate::Resolved;
use crate::calendar::{self, add_days, days_between};
use crate::lex::term::{Amount, Bound, Portion};
use crate::parse::{Hour, Phrase, Point};
use crate::unclear::Doubt;

pub fn book(phrase: &Phrase, cx: Context) -> Result<Resolved> {
    if let Some(pattern) = &phrase.repeat {
        return repeat::book(phrase, pattern, cx);
    }
    let start = &phrase.start;
    if start.number.is_some()
        || !start.names_day()
            && start.shift.is_none()
            && (start.hour.is_empty() || start.hour.all_day)
    {
        return Err(Doubt::NoDate);
    }
    let days = days::of_point(start, cx)?;
    let days = days.map(|days| within_bound(days, phrase)).transpose()?;
    let booked = on_days(phrase, days, cx)?;
    match phrase.bound {
        Some(Bound::After | Bound::OnOrAfter | Bound::Nearest) => Err(Doubt::WhichHour),
        _ => Ok(booked),
    }
}

/// A deadline is the last of its days. An open stretch of days is no time to book.
fn within_bound(days: Days, phrase: &Phrase) -> Result<Days> {
    let is_rough_week = days.is_vague && phrase.start.day.week.is_some();
    match phrase.bound {
        Some(Bound::Until | Bound::Within) if is_rough_week => Err(Doubt::WhichDay),
        Some(Bound::Until | Bound::Within) if !phrase.start.names_time() => {
            Ok(Days::one(days.last))
        }
        Some(Bound::From)
            if phrase.start.day.portion.is_none_or(|portion| portion == Portion::Weekend) =>
        {
            Ok(Days::one(days.first))
        }
        None | Some(Bound::From | Bound::Until | Bound::Within) => Ok(days),
        Some(_) if phrase.start.names_time() => Ok(days),
        Some(_) => Err(Doubt::WhichDay),
    }
}

/// Books the phrase, given the days that its start names.
pub fn on_days(phrase: &Phrase, days: Option<Days>, cx: Context) -> Result<Resolved> {
    let (start, end) = (&phrase.start, phrase.end.as_ref());
    let has_time = |point: &Point| point.names_time() && !point.hour.all_day;
    let lasts_hours = phrase.length.is_some_and(|length| length.minutes != 0);
    let shifts_hours = start.shift.is_some_and(|shift| shift.minutes != 0);
    let starts_today =
        start.now && end.map_or(phrase.length.is_some() && !lasts_hours, |end| !has_time(end));
    if has_time(start) && !starts_today || end.is_some_and(has_time) || lasts_hours || shifts_hours
    {
        return timed(phrase, days.map(Days::single).transpose()?, cx);
    }
    let days = days.filter(|days| !days.is_vague).ok_or(Doubt::WhichDay)?;
    let last = match (end, phrase.length) {
        (Some(end), _) => last_day(end, days.first, cx)?,
        (_, Some(length)) => last_of(days.first, length)?,
        _ => days.last,
    };
    Ok(Resolved { end_date: (last != days.first).then_some(last), ..Resolved::on(days.first) })
}

pub fn last_day(end: &Point, first: Date, cx: Context) -> Result<Date> {
    let last = days::of_point(end, cx.after(first))?.map_or(first, |days| days.last);
    if last < first { Err(Doubt::Backwards) } else { Ok(last) }
}

/// The last day of a length that counts its first.
pub fn last_of(first: Date, length: Amount) -> Result<Date> {
    Ok(exists(calendar::add(first, length))?.yesterday()?)
}

fn timed(phrase: &Phrase, date: Option<Date>, cx: Context) -> Result<Resolved> {
    let (start, end) = (&phrase.start, phrase.end.as_ref());
    // A zone that is said once holds for both ends.
    let zone = start.hour.zone.or(end.and_then(|end| end.hour.zone));
    let there = cx.now.with_time_zone(hours::time_zone(zone, cx)?);
    if start.hour.half_day {
        let (from, to) = hours::half_day(&start.hour)?;
        let date =
            date.filter(|_| end.is_none() && phrase.length.is_none()).ok_or(Doubt::WhichDay)?;
        let moment = |minutes| hours::moment(hours::at(date, minutes)?, None, cx);
        return between(&moment(from)?, Some(&moment(to)?));
    }
    let (date, minutes, begins) = if start.now || start.lead.is_some_and(|lead| lead.minutes != 0) {
        let day = cx.now.with().date(date.unwrap_or(cx.today)).build()?;
        let begins = hours::elapse(&day, start.lead.map_or(0, |lead| lead.minutes))?;
        (begins.date(), hours::minutes_of(begins.time()), begins)
    } else {
        let (date, minutes) = wall_start(phrase, date, &there)?;
        (date, minutes, hours::moment(hours::at(date, minutes)?, zone, cx)?)
    };
    let begins = hours::elapse(&begins, start.shift.map_or(0, |shift| shift.minutes))?;
    let ends = match (end, phrase.length) {
        (Some(end), _) if end.now || end.lead.is_some_and(|lead| lead.minutes != 0) => {
            Some(hours::elapse(cx.now, end.lead.map_or(0, |lead| lead.minutes))?)
        }
        (Some(end), _) if end.names_time() => {
            let wall = hours::at(date, wall_end(end, date, minutes, cx)?)?;
            let ends = hours::moment(wall, end.hour.zone.or(zone), cx)?;
            Some(hours::elapse(&ends, end.shift.map_or(0, |shift| shift.minutes))?)
        }
        (Some(end), _) => return until_day(&begins, last_day(end, date, cx)?),
        (_, Some(length)) if length.minutes == 0 => {
            return until_day(&begins, last_of(date, length)?);
        }
        (_, Some(length)) => {
            let day = begins.with().date(exists(calendar::add(begins.date(), length))?).build()?;
            Some(hours::elapse(&day, length.minutes)?)
        }
        (None, None) => None,
    };
    between(&begins, ends.as_ref())
}

/// The day and minutes at which it starts, on the clocks that `there` shows.
fn wall_start(phrase: &Phrase, date: Option<Date>, there: &ZonedDateTime) -> Result<(Date, i32)> {
    let passed = hours::minutes_of(there.time());
    let present = match date {
        None => Present::Unstated(passed),
        Some(date) if date == there.date() => Present::Today(passed),
        Some(_) => Present::OtherDay,
    };
    let minutes = start_minutes(phrase, present)?;
    if let Some(date) = date {
        return Ok((date, minutes));
    }
    // The next time that the clock shows it: 밤 1시, said at 00:30, is half an hour away.
    let days_ahead = (passed - minutes).div_euclid(DAY) + 1;
    Ok((exists(add_days(there.date(), days_ahead))?, minutes))
}

pub fn start_minutes(phrase: &Phrase, present: Present) -> Result<i32> {
    let same_day_end = phrase.end.filter(|end| !end.names_day() && end.shift.is_none());
    hours::start_before(
        &phrase.start.hour,
        &same_day_end.map_or(Hour::default(), |end| end.hour),
        present,
    )
}

/// The minutes at which it ends, counted from the start of `date`.
fn wall_end(end: &Point, date: Date, start: i32, cx: Context) -> Result<i32> {
    let said = hours::said(&end.hour)?;
    // "금요일 2시부터 금요일 5시까지" ends on the day that it starts.
    let origin = if end.day.weekdays.contains(date.weekday()) { date.yesterday()? } else { date };
    let Some(days) = days::of_point(end, cx.after(origin))? else {
        return said.after(start);
    };
    match (days_between(date, days.single()?), said) {
        (0, Said::Bare(_)) => said
            .after(start)
            .and_then(|end| if end <= DAY { Ok(end) } else { Err(Doubt::Backwards) }),
        (days, _) => Ok(days.saturating_mul(DAY).saturating_add(said.minutes(Present::OtherDay)?)),
    }
}

fn until_day(begins: &ZonedDateTime, last: Date) -> Result<Resolved> {
    Ok(Resolved { end_date: (last > begins.date()).then_some(last), ..between(begins, None)? })
}

pub fn between(begins: &ZonedDateTime, ends: Option<&ZonedDateTime>) -> Result<Resolved> {
    let to_minute =
        |moment: &ZonedDateTime| jiff::civil::time(moment.hour(), moment.minute(), 0, 0);
    // Only what the clock shows is kept, and that may not advance where it is set back.
    let shown = |moment: &ZonedDateTime| (moment.date(), to_minute(moment));
    if ends.is_some_and(|ends| ends <= begins || shown(ends) <= shown(begins)) {
        return Err(Doubt::Backwards);
    }
    Ok(Resolved {
        time: Some(to_minute(begins)),
        end_date: ends.map(ZonedDateTime::date).filter(|&date| date != begins.date()),
        end_time: ends.map(to_minute),
        ..Resolved::on(begins.date())
    })
}
