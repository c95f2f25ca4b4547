//! Dates that lean on each other: a later item's on the one before, a correction's on the proposal.

use biseo_when::{Resolved, reschedule, resolve};
use jiff::ZonedDateTime;
use jiff::civil::date;
use serde_json::Value;

/// Whether the words name a day or a period of days, clearly or not.
pub(super) fn names_days(words: &str, now: &ZonedDateTime) -> bool {
    biseo_when::period(words, now).is_ok_and(|period| period.first.or(period.last).is_some())
}

/// Whether the words fix a day, as "모레 2시" does and "2시" does not. `None` if they are unclear.
fn names_a_day(words: &str, now: &ZonedDateTime) -> Option<bool> {
    let from = |day| Some(reschedule(words, now, &Resolved::on(day)).ok()?.date);
    // From days that are over, since a weekday would stay in the week of one that is to come.
    Some(from(date(2000, 1, 1))? == from(date(2001, 6, 15))?)
}

/// ISO 8601 that reads back as exactly this date, if there is such a form.
fn to_iso(resolved: &Resolved, now: &ZonedDateTime) -> Option<String> {
    let point = |date, time: Option<jiff::civil::Time>| match time {
        Some(time) => format!("{date}T{}", time.strftime("%H:%M")),
        None => format!("{date}"),
    };
    let mut iso = point(resolved.date, resolved.time);
    if resolved.end_date.is_some() || resolved.end_time.is_some() {
        iso = format!(
            "{iso}/{}",
            point(resolved.end_date.unwrap_or(resolved.date), resolved.end_time)
        );
    }
    (resolve(&iso, now).ok()? == *resolved).then_some(iso)
}

/// What `words` make of the proposed date: "4시" keeps its day, and "모레" its time.
pub(super) fn corrected(proposed: &str, words: &str, now: &ZonedDateTime) -> Option<String> {
    if resolve(proposed, now).is_err() && names_a_day(words, now)? {
        return Some(words.into());
    }
    // The proposal may itself lean on a stored record, whose day only the tool knows.
    if !names_a_day(proposed, now)? && !names_a_day(words, now)? {
        let stands_alone = reschedule(words, now, &resolve(proposed, now).ok()?).ok()?.time
            == resolve(words, now).ok()?.time;
        return stands_alone.then(|| words.to_owned());
    }
    to_iso(&reschedule(words, now, &resolve(proposed, now).ok()?).ok()?, now)
}

/// In "내일 10시 회의, 2시 면접", puts the second date on the day of the first.
///
/// `None` when a date is unclear or goes back in time, as a weekday does that shares "next week".
pub(super) fn carry_days(dates: Vec<&mut Value>, now: &ZonedDateTime) -> Option<()> {
    let mut day = None;
    for value in dates {
        let words = value.as_str()?;
        if names_a_day(words, now)? {
            let named = Some(resolve(words, now).ok()?.date);
            if named < day {
                return None;
            }
            day = named;
        } else if let Some(day) = day {
            *value = to_iso(&reschedule(words, now, &Resolved::on(day)).ok()?, now)?.into();
        }
    }
    Some(())
}
