//! What a preview says about the time of a new or moved schedule.

use biseo::{Read, Reply, Result, Warning, worded};
use jiff::ToSpan;
use jiff::civil::Date;

use super::availability::Calendars;
use super::occurrence::{Occurrence, overlap};
use super::record::Schedule;
use super::reminders;
use crate::company::{Calendar, Directory};
use crate::words::{self, some_of};

pub(super) const OVERLAP: &str = "overlap";
/// How many days of a repeat are checked for overlaps and holidays.
const REPEAT_HORIZON: i32 = 90;

pub(super) fn added(reply: Reply, warnings: Vec<Warning>) -> Reply {
    warnings.into_iter().fold(reply, |reply, it| reply.warning(it.code, it.message))
}

/// The warnings for these schedules. `replaced` are the ids of those that they take the place of.
pub(super) async fn of(
    cx: &Read,
    schedules: &[&Schedule],
    replaced: &[&str],
) -> Result<Vec<Warning>> {
    let (language, now) = (cx.language(), cx.asked_at());
    let mut warnings = Vec::new();
    for Schedule { title, .. } in schedules.iter().filter(|it| is_past(cx, it)) {
        warnings.push(Warning::new(
            "in_the_past",
            worded!(language, "이미 지난 때예요: {title}", "This is in the past: {title}"),
        ));
    }
    for Schedule { title, .. } in
        schedules.iter().filter(|it| reminders::never_fires(it, now) && !is_past(cx, it))
    {
        let message = worded!(
            language,
            "날짜가 없거나 알릴 시각이 이미 지나서 알림이 울리지 않아요: {title}",
            "This reminder will not fire, as it has no date or its moment has passed: {title}"
        );
        warnings.push(Warning::new("never_fires", message));
    }

    let timed =
        Vec::from_iter(schedules.iter().filter(|it| it.is_busy()).map(|it| (*it, times(cx, it))));
    let days =
        timed.iter().flat_map(|(_, times)| times).flat_map(|it| [it.when.date, it.last_day()]);
    let (Some(first), Some(last)) = (days.clone().min(), days.max()) else { return Ok(warnings) };
    warnings.extend(of_holidays(cx, &timed).await?);
    let me = cx.user().to_owned();
    let users = std::collections::BTreeSet::from_iter(
        timed.iter().flat_map(|(it, _)| &it.invited).chain([&me]).cloned(),
    );
    let calendars = Calendars::load(
        cx,
        &Vec::from_iter(users),
        first,
        last.min(first.saturating_add(5.years())),
    )
    .await?;

    for (place, (schedule, times)) in timed.iter().enumerate() {
        let meets = |time| times.iter().any(|it| overlap(it.time, time));
        let clashes = |user: &String| {
            let taken = calendars.taken[user].iter().filter(|it| meets(it.time));
            let mut others = Vec::from_iter(
                taken.map(|it| it.schedule.map(|place| &calendars.schedules[place])),
            );
            others.retain(|it| it.is_none_or(|it| !replaced.contains(&&*it.id)));
            others.dedup_by_key(|it| it.map(|it| &it.id));
            others
        };
        let leave = || language.pick("승인된 휴가", "your approved leave").to_owned();
        let stored = clashes(&me)
            .into_iter()
            .map(|it| it.map_or_else(leave, |it| it.describe(language, now)));
        let beside =
            timed[..place].iter().filter(|(_, times)| times.iter().any(|it| meets(it.time)));
        let (own, title) = (
            some_of(stored.chain(beside.map(|(it, _)| it.describe(language, now))), "; ", language),
            &schedule.title,
        );
        if !own.is_empty() {
            warnings.push(Warning::new(
                OVERLAP,
                worded!(language, "{title}: 다른 일정과 겹쳐요. {own}", "{title} overlaps: {own}"),
            ));
        }
        // Of others, only that they are busy.
        let busy = Vec::from_iter(
            schedule.attending(None).filter(|user| !clashes(user).is_empty()).cloned(),
        );
        let busy = some_of(
            Directory::of_users(cx, &busy).await?.into_iter().map(|it| it.name),
            ", ",
            language,
        );
        if !busy.is_empty() {
            warnings.push(Warning::new(
                OVERLAP,
                worded!(
                    language,
                    "{title}: 그때 바쁜 참석자가 있어요. {busy}",
                    "{title}: busy at that time: {busy}"
                ),
            ));
        }
    }
    Ok(warnings)
}

/// Only for meetings, since one's own plans often fall on a holiday.
async fn of_holidays(cx: &Read, timed: &[(&Schedule, Vec<Occurrence>)]) -> Result<Vec<Warning>> {
    let meetings = Vec::from_iter(timed.iter().filter(|(it, _)| !it.members.is_empty()));
    if meetings.is_empty() {
        return Ok(Vec::new());
    }
    let (calendar, language, today) =
        (Calendar::load(cx).await?, cx.language(), cx.asked_at().date());
    let mut warnings = Vec::new();
    for (Schedule { title, .. }, times) in meetings {
        let holidays = times.iter().flat_map(|it| calendar.holidays(it.when.date, it.last_day()));
        let named = holidays
            .map(|(day, name)| format!("{} {name}", words::days(*day, *day, language, today)));
        let days = some_of(named, "; ", language);
        if !days.is_empty() {
            let message = worded!(
                language,
                "{title}: 휴일과 겹쳐요. {days}",
                "{title} falls on a holiday: {days}"
            );
            warnings.push(Warning::new("holiday", message));
        }
    }
    Ok(warnings)
}

fn times(cx: &Read, schedule: &Schedule) -> Vec<Occurrence> {
    let (zone, from) =
        (cx.asked_at().time_zone(), schedule.date.unwrap_or_default().max(cx.asked_at().date()));
    match schedule.rrule {
        Some(_) => schedule.between(zone, from, from.saturating_add(REPEAT_HORIZON.days())),
        None => schedule.between(zone, Date::MIN, Date::MAX),
    }
}

fn is_past(cx: &Read, schedule: &Schedule) -> bool {
    let has_begun = |it: &Occurrence| match it.when.time {
        Some(_) => it.time.0 < cx.asked_at().timestamp(),
        None => it.day < cx.asked_at().date(),
    };
    schedule.rrule.is_none() && times(cx, schedule).first().is_some_and(has_begun)
}
