//! Which days a point names.

use jiff::civil::{Date, Weekday};

use super::{Context, Result, exists, months};
use crate::calendar::{self, add_days, days_between, in_week_of};
use crate::holidays::Holiday;
use crate::lex::term::{DaysOff, Lean, Portion};
use crate::parse::{Day, Point};
use crate::unclear::Doubt;

/// Until this hour, "tomorrow" may mean the day that has just begun.
const NIGHT_ENDS: i8 = 4;

#[derive(Clone, Copy)]
pub struct Days {
    pub first: Date,
    pub last: Date,
    /// It says roughly when (8월, 다음 주 초), not that all these days are taken.
    pub is_vague: bool,
}

impl Days {
    pub fn one(date: Date) -> Self {
        Self::all(date, date)
    }

    pub fn all(first: Date, last: Date) -> Self {
        Self { first, last, is_vague: false }
    }

    pub fn some_of(first: Date, last: Date) -> Self {
        Self { first, last, is_vague: true }
    }

    /// The day, or the question which one.
    pub fn single(self) -> Result<Date> {
        match days_between(self.first, self.last) {
            0 => Ok(self.first),
            1 => Err(Doubt::EitherDay(self.first, self.last)),
            _ => Err(Doubt::WhichDay),
        }
    }
}

/// `None` when the point has only a time of day.
pub fn of_point(point: &Point, cx: Context) -> Result<Option<Days>> {
    let days = match (point.lead, point.shift) {
        (Some(lead), _) => Days::one(exists(calendar::add(cx.today, lead))?),
        _ if point.now => Days::one(cx.today),
        _ if !point.day.is_empty() => of_day(&point.day, cx)?,
        // "다음 날" needs a day to follow.
        (_, Some(shift)) if shift.has_days() => Days::one(cx.start.ok_or(Doubt::NoDate)?),
        _ => return Ok(None),
    };
    let Some(shift) = point.shift.filter(|shift| shift.has_days()) else {
        return Ok(Some(days));
    };
    // "추석 연휴 전날" counts from the near edge.
    let is_back = exists(calendar::add(days.first, shift))? < days.first;
    Ok(Some(Days::one(exists(calendar::add(if is_back { days.first } else { days.last }, shift))?)))
}

pub fn of_day(day: &Day, cx: Context) -> Result<Days> {
    if !day.weekdays.is_empty() && day.weekdays.single().is_none() {
        return Err(Doubt::SeveralDays);
    }
    let named = if let Some(holiday) = day.holiday {
        of_holiday(holiday, day, cx)?
    } else if let Some(days) = day.from_today {
        Days::one(from_today(days, day, cx)?)
    } else if day.of_month.is_some() || day.lunar {
        Days::one(months::date(day, cx)?)
    } else if day.has_months() || day.nth.or(day.nth_day).or(day.nth_week).is_some() {
        return months::part(day, cx);
    } else {
        return match (day.week, day.weekdays.single()) {
            (None, Some(weekday)) => of_weekday(weekday, day.lean, cx).map(Days::one),
            (None, None) => {
                // On a weekend, 평일 is the week that is coming.
                let week = in_week(cx.origin(), day, cx)?;
                if week.last < cx.origin() {
                    in_week(exists(add_days(cx.origin(), 7))?, day, cx)
                } else {
                    Ok(week)
                }
            }
            (Some(week), _) => in_week(exists(add_days(cx.today, 7 * week))?, day, cx),
        };
    };
    if day.week_of || day.holiday.is_some() && day.week.is_some() {
        return in_week(exists(add_days(named.first, 7 * day.week.unwrap_or(0)))?, day, cx);
    }
    if let Some(week) = day.week
        && in_week_of(named.first, Weekday::Monday)
            != add_days(cx.today, 7 * week).and_then(|date| in_week_of(date, Weekday::Monday))
    {
        return Err(Doubt::WhichDay);
    }
    check_weekday(named, day)
}

/// Narrows the days to the weekday that was said with them.
pub fn check_weekday(days: Days, day: &Day) -> Result<Days> {
    let Some(weekday) = day.weekdays.single() else {
        return Ok(days);
    };
    let ahead = i32::from(days.first.weekday().until(weekday));
    let next = exists(add_days(days.first, ahead))?;
    if next <= days.last {
        return Ok(Days::one(next));
    }
    Err(Doubt::WrongWeekday(
        days.first,
        if ahead <= 3 { next } else { exists(add_days(next, -7))? },
    ))
}

fn from_today(days: i32, day: &Day, cx: Context) -> Result<Date> {
    let date = exists(add_days(cx.today, days))?;
    if day.of_month.is_some() {
        // "내일(7/9)" must say the same thing twice.
        let numbered =
            months::date(day, Context { searching: true, ..cx.after(date.min(cx.today)) })?;
        return if numbered == date {
            Ok(date)
        } else {
            Err(Doubt::EitherDay(date.min(numbered), date.max(numbered)))
        };
    }
    let is_settled = day.weekdays.contains(date.weekday()) || cx.start.is_some();
    if days == 1 && cx.now.hour() < NIGHT_ENDS && !is_settled {
        return Err(Doubt::EitherDay(cx.today, date));
    }
    Ok(date)
}

fn of_weekday(weekday: Weekday, lean: Option<Lean>, cx: Context) -> Result<Date> {
    let this_week = exists(in_week_of(cx.today, weekday))?;
    let next_week = exists(add_days(this_week, 7))?;
    match lean {
        None if cx.start.is_none() && this_week == cx.today && cx.searching => Ok(cx.today),
        None if cx.start.is_none() && this_week == cx.today => {
            Err(Doubt::EitherDay(this_week, next_week))
        }
        None | Some(Lean::Coming) => Ok(cx.origin().nth_weekday(1, weekday)?),
        Some(Lean::Last) => Ok(cx.today.nth_weekday(-1, weekday)?),
        Some(Lean::This) => Ok(this_week),
        Some(Lean::Next) if this_week > cx.origin() => Err(Doubt::EitherDay(this_week, next_week)),
        Some(Lean::Next) => Ok(next_week),
        Some(Lean::AfterNext) if this_week > cx.origin() => {
            Err(Doubt::EitherDay(next_week, exists(add_days(next_week, 7))?))
        }
        Some(Lean::AfterNext) => exists(add_days(next_week, 7)),
    }
}

/// The weekday or the portion that `day` picks in the week of `date`, or all of that week.
pub fn in_week(date: Date, day: &Day, cx: Context) -> Result<Days> {
    use Weekday::*;
    let on = |weekday| exists(in_week_of(date, weekday));
    if day.weekdays.single().is_some() {
        let within = in_week(date, &Day { portion: day.portion, ..Day::default() }, cx)?;
        return check_weekday(within, day);
    }
    Ok(match day.portion {
        None => Days::all(on(Monday)?, on(Sunday)?),
        Some(Portion::Weekend) => Days::all(on(Saturday)?, on(Sunday)?),
        Some(Portion::Workweek) => Days::all(on(Monday)?, on(Friday)?),
        Some(Portion::Sometime) => Days::some_of(on(Monday)?, on(Sunday)?),
        Some(Portion::Early) => Days::some_of(on(Monday)?, on(Wednesday)?),
        Some(Portion::Middle) => Days::some_of(on(Tuesday)?, on(Thursday)?),
        Some(Portion::Late | Portion::End) => Days::some_of(on(Thursday)?, on(Sunday)?),
        Some(Portion::Rest) => Days::some_of(cx.today.clamp(on(Monday)?, on(Sunday)?), on(Sunday)?),
    })
}

fn of_holiday(holiday: &Holiday, day: &Day, cx: Context) -> Result<Days> {
    if day.days_off == Some(DaysOff::All) && !holiday.has_three_days() {
        return Err(Doubt::WhichDay);
    }
    let whole = |year| match day.days_off {
        None => holiday.date(year).map(Days::one),
        Some(_) => holiday
            .days(year)
            .map(|(first, last)| Days::all(first, holiday.substitute(year).unwrap_or(last))),
    };
    let year = match months::year(day, cx)? {
        Some(year) => year,
        None => months::nearest_year(day, cx, whole)?,
    };
    let days = exists(whole(year))?;
    match (day.days_off, day.nth_day) {
        (Some(DaysOff::Substitute), _) => exists(holiday.substitute(year)).map(Days::one),
        (_, Some(nth)) => months::nth_day(days, nth).map(Days::one),
        _ => Ok(days),
    }
}
