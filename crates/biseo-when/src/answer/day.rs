//! Replies that give a day.

use jiff::ZonedDateTime;

use super::words::{Run, Words};
use crate::calendar::Weekdays;
use crate::lex::term::{Named, Term};
use crate::parse::{self, Day};
use crate::resolve::single_day;
use crate::unclear::Doubt;

pub fn change(
    asked: &Words,
    said: &Words,
    doubt: Option<&Doubt>,
    now: &ZonedDateTime,
) -> Vec<String> {
    let (phrase, day) = (&said.phrase, said.phrase.start.day);
    if phrase.end.is_some() || phrase.length.is_some() {
        return vec![said.core().to_owned()];
    }
    // "8월" and "둘째 주" is nearer to a day than either.
    if day.nth_week.is_some() || day.portion.is_some() {
        let extended = asked
            .runs(Term::is_day)
            .into_iter()
            .map(|run| asked.replace(run.end..run.end, said.core()));
        if let Some(words) = extended
            .into_iter()
            .find(|words| parse::words(words).is_ok())
            .filter(|_| doubt == Some(&Doubt::WhichDay))
        {
            return vec![words];
        }
    }
    // The 까지 of "25일까지" is already in the words.
    let bare = said.runs(Term::is_day).pop().filter(|_| phrase.bound.is_some());
    let new = bare.map_or(said.core(), |run| said.spelling(run));
    let narrowed = |run: Run| {
        let old = parse::phrase(&asked.terms(run))?.start.day;
        let day =
            within(&old, &day).filter(|_| phrase.start.lead.or(phrase.start.shift).is_none())?;
        single_day(&day, now).map(|date| date.to_string())
    };
    let mut candidates = asked.with_each_day(|run| narrowed(run).unwrap_or_else(|| new.to_owned()));
    if matches!(doubt, Some(Doubt::NeverHappens | Doubt::Backwards)) {
        candidates.reverse();
    }
    candidates
}

/// The new day together with what it leaves of the old one: "다음 주" and "화요일", "9월 31일" and
/// "30일". `None` when it needs nothing of the old one.
fn within(old: &Day, new: &Day) -> Option<Day> {
    let is_only = |part: Day| *new == part;
    let blank = Day::default();
    let old_date = Day { weekdays: Weekdays::default(), lean: None, ..*old };
    let day = if is_only(Day { year: new.year, ..blank }) {
        Day { year: new.year, ..old_date }
    } else if is_only(Day { year: new.year, month: new.month, ..blank }) {
        let year = new.year.or(old.year).filter(|_| matches!(new.month, Some(Named::Number(_))));
        Day { year, month: new.month, ..old_date }
    } else if is_only(Day { weekdays: new.weekdays, ..blank }) {
        let is_span = old.week.or(old.nth_week).is_some() || old.week_of || old.days_off.is_some();
        Day { weekdays: new.weekdays, portion: None, ..Some(*old).filter(|_| is_span)? }
    } else if new.from_today.or(new.week).is_some()
        || new.holiday.is_some()
        || new.lean.is_some()
        || new.year.is_some()
    {
        return None;
    } else if let Some(month) = new.month {
        Day { year: Some(old.year.filter(|_| matches!(month, Named::Number(_)))?), ..*new }
    } else {
        Day {
            year: old.year,
            month: Some(old.month?),
            lunar: old.lunar,
            leap_month: old.leap_month,
            ..*new
        }
    };
    Some(day)
}
