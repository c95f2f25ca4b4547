//! Days that are named by their place in a month or a year.

use jiff::civil::{Date, Weekday};

use super::days::{Days, check_weekday, in_week};
use super::{Context, Result, exists};
use crate::calendar::{add_days, add_months, days_between, in_week_of, lunar, solar};
use crate::lex::term::{Lean, Named, Portion};
use crate::parse::Day;
use crate::unclear::Doubt;

/// A month and day that passed this recently may well mean the one that passed.
const RECENT_DAYS: i32 = 30;
/// Outside these years a number is a slip, not a date.
const YEARS: std::ops::RangeInclusive<i32> = 1900..=2999;
/// The longest wait for a 29 February.
const MAX_YEARS_AHEAD: i32 = 8;

pub fn year(day: &Day, cx: Context) -> Result<Option<i32>> {
    let year = day.year.map(|year| match year {
        Named::Number(year) => year,
        Named::Offset(years) => i32::from(cx.today.year()) + years,
    });
    if year.is_some_and(|year| !YEARS.contains(&year)) { Err(Doubt::NoSuchDate) } else { Ok(year) }
}

/// The year of the next occurrence, today included, or of the latest for 지난 and "last".
pub fn nearest_year(day: &Day, cx: Context, in_year: impl Fn(i32) -> Option<Days>) -> Result<i32> {
    let (origin, this) = (cx.origin(), i32::from(cx.origin().year()));
    let mut years = this - 1..=this + MAX_YEARS_AHEAD;
    exists(match day.lean {
        Some(Lean::Last) => (this - MAX_YEARS_AHEAD..=this)
            .rfind(|&year| in_year(year).is_some_and(|days| days.last < origin)),
        Some(Lean::Next) => {
            years.find(|&year| in_year(year).is_some_and(|days| days.first > origin))
        }
        _ => years.find(|&year| in_year(year).is_some_and(|days| days.last >= origin)),
    })
}

/// A numbered day, solar or lunar.
pub fn date(day: &Day, cx: Context) -> Result<Date> {
    let in_month = |month: Date| solar(month.year().into(), month.month().into(), day.of_month?);
    let month = match day.month {
        Some(Named::Number(month)) => month,
        Some(Named::Offset(months)) => {
            return exists(add_months(cx.today, months).and_then(in_month));
        }
        None if day.year.is_some() => return Err(Doubt::WhichDay),
        None => {
            let origin =
                add_days(cx.today, 7 * day.week.unwrap_or(0)).filter(|_| day.week.is_some());
            let origin =
                origin.and_then(|date| in_week_of(date, Weekday::Monday)).unwrap_or(cx.origin());
            let is_past = day.lean == Some(Lean::Last);
            let months = (0..=2)
                .filter_map(|months| add_months(origin, if is_past { -months } else { months }));
            return exists(months.filter_map(in_month).find(|&date| (date < origin) == is_past));
        }
    };
    let in_year = |year| match (day.lunar, day.of_month) {
        (false, number) => solar(year, month, number?),
        (true, Some(number)) => lunar(year, month, day.leap_month, number),
        (true, None) => {
            [30, 29].into_iter().find_map(|last| lunar(year, month, day.leap_month, last))
        }
    };
    if let Some(year) = year(day, cx)? {
        return exists(in_year(year));
    }
    // A lunar 30th that the coming month lacks is a question, not a date in some later year.
    let or_month_end = |year| {
        in_year(year).or_else(|| lunar(year, month, day.leap_month, 29).filter(|_| day.lunar))
    };
    let next_year = nearest_year(day, cx, |year| or_month_end(year).map(Days::one))?;
    let (next, passed) =
        (in_year(next_year), in_year(next_year - 1).filter(|_| day.lean.is_none()));
    match (passed, cx.start) {
        (Some(passed), Some(start)) if passed.first_of_month() == start.first_of_month() => {
            Err(Doubt::Backwards)
        }
        (Some(passed), None) if days_between(passed, cx.today) <= RECENT_DAYS => match next {
            Some(next) if !cx.searching => Err(Doubt::EitherDay(passed, next)),
            _ => Ok(passed),
        },
        _ => exists(next),
    }
}

/// A year, a quarter or a month, or a part that is counted within it.
pub fn part(day: &Day, cx: Context) -> Result<Days> {
    let span = |first: Option<Date>, months: i32| {
        let first = exists(first)?;
        let last = exists(add_months(first, months))?.yesterday()?;
        narrow(Days::some_of(first, last), day, cx)
    };
    let this_month = cx.today.first_of_month();
    let (first_month, months) = match (day.month, day.quarter, day.half_year) {
        (Some(Named::Offset(months)), ..) => return span(add_months(this_month, months), 1),
        (_, Some(Named::Offset(quarters)), _) => {
            return span(
                add_months(this_month, 3 * quarters - i32::from(this_month.month() - 1) % 3),
                3,
            );
        }
        (Some(Named::Number(month)), ..) => (month, 1),
        (_, Some(Named::Number(quarter)), _) => (3 * quarter - 2, 3),
        (.., Some(half)) => (6 * half - 5, 6),
        _ if day.year.is_some() => (1, 12),
        // "말일" and "둘째 금요일" alone are the next ones.
        _ => {
            let coming = (0..12).filter_map(|months| {
                span(add_months(cx.origin().first_of_month(), months), 1).ok()
            });
            let doubt = span(Some(this_month), 1).err().unwrap_or(Doubt::NoSuchDate);
            return coming.into_iter().find(|days| days.last >= cx.origin()).ok_or(doubt);
        }
    };
    let in_year = |year| span(solar(year, first_month, 1), months);
    if let Some(year) = year(day, cx)? {
        return in_year(year);
    }
    let whole = |year| {
        solar(year, first_month, 1)
            .and_then(|first| Some(Days::all(first, add_months(first, months)?.yesterday().ok()?)))
    };
    let next_year = nearest_year(day, cx, whole)?;
    let passed =
        in_year(next_year - 1).ok().filter(|days| days_between(days.last, cx.today) <= RECENT_DAYS);
    match passed {
        Some(passed) if cx.searching && cx.start.is_none() && day.lean.is_none() => Ok(passed),
        _ => in_year(next_year),
    }
}

fn narrow(whole: Days, day: &Day, cx: Context) -> Result<Days> {
    let nth_weekday = |nth: i32, weekday| {
        exists(
            i8::try_from(nth)
                .ok()
                .and_then(|nth| whole.first.nth_weekday_of_month(nth, weekday).ok()),
        )
    };
    if let Some(nth) = day.nth_day {
        return check_weekday(Days::one(nth_day(whole, nth)?), day);
    }
    if let Some(nth) = day.nth {
        let first = nth_weekday(nth, day.weekdays.single().unwrap_or(Weekday::Saturday))?;
        return Ok(Days::all(
            first,
            if day.weekdays.is_empty() { first.tomorrow()? } else { first },
        ));
    }
    if let Some(nth) = day.nth_week {
        return nth_week(whole, nth, day, cx);
    }
    if !day.weekdays.is_empty() {
        return Err(Doubt::WhichDay);
    }
    // Thirds: ten days of a month, or as many months of something longer.
    let months = i32::from(whole.last.month() - whole.first.month()) + 1;
    let third = |n: i32| {
        exists(if months == 1 {
            add_days(whole.first, 10 * n)
        } else {
            add_months(whole.first, months / 3 * n)
        })
    };
    Ok(match day.portion {
        None | Some(Portion::Sometime) => whole,
        Some(Portion::Early) => Days::some_of(whole.first, third(1)?.yesterday()?),
        Some(Portion::Middle) => Days::some_of(third(1)?, third(2)?.yesterday()?),
        Some(Portion::End) if !cx.searching => Days::one(whole.last),
        Some(Portion::Late | Portion::End) => Days::some_of(third(2)?, whole.last),
        Some(Portion::Rest) => Days::some_of(cx.today.clamp(whole.first, whole.last), whole.last),
        Some(Portion::Weekend | Portion::Workweek) => return Err(Doubt::WhichDay),
    })
}

pub fn nth_day(days: Days, nth: i32) -> Result<Date> {
    let date = if nth < 0 { add_days(days.last, nth + 1) } else { add_days(days.first, nth - 1) };
    exists(date.filter(|date| (days.first..=days.last).contains(date)))
}

/// A week belongs to the month of its Thursday, as in ISO 8601.
fn nth_week(whole: Days, nth: i32, day: &Day, cx: Context) -> Result<Days> {
    let nth_weekday = |weekday| {
        let outside = if nth < 0 { whole.last.tomorrow() } else { whole.first.yesterday() };
        outside
            .ok()?
            .nth_weekday(nth, weekday)
            .ok()
            .filter(|date| (whole.first..=whole.last).contains(date))
    };
    let by_week =
        nth_weekday(Weekday::Thursday).map(|thursday| in_week(thursday, day, cx)).transpose()?;
    // Many people mean the second Saturday by "둘째 주 토요일".
    let by_count = day.weekdays.single().and_then(nth_weekday);
    match (by_week, by_count) {
        (Some(days), Some(date))
            if days.first != date && (whole.first..=whole.last).contains(&days.first) =>
        {
            Err(Doubt::EitherDay(date.min(days.first), date.max(days.first)))
        }
        (_, Some(date)) => Ok(Days::one(date)),
        (days, None) => exists(days),
    }
}
