//! Changes to some days of a repeat: this one, the following, or all.

use biseo::{Filter, Read, Result, Stored, Warning, Write, ensure, worded};
use jiff::ToSpan;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::occurrence::Occurrence;
use super::record::{Schedule, id_in, uid_of};
use super::search::{Found, Search};

/// How many days of one repeat a request may name one by one.
const MAX_DAYS: i32 = 731;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Scope {
    This,
    Following,
    All,
}

/// The days of a schedule that a request is about.
#[derive(Debug, PartialEq)]
pub(super) enum Reach {
    Whole,
    Days(Vec<Date>),
    From(Date),
}

impl Reach {
    /// Without a scope: the days that are named, or from a day on, or with no date all of it.
    pub fn of(cx: &Read, search: &Search, found: &Found, scope: Option<Scope>) -> Result<Self> {
        let (schedule, (first, last), now) = (&found.schedule, search.days(), cx.asked_at());
        let scope = scope.unwrap_or(match (first, last) {
            (Date::MIN, Date::MAX) => Scope::All,
            (_, Date::MAX) => Scope::Following,
            _ => Scope::This,
        });
        if schedule.rule().is_none() || scope == Scope::All {
            return Ok(Self::Whole);
        }
        let next = || {
            schedule.first_between(now.time_zone(), (now.date(), Date::MAX), |it| {
                it.time.1 > now.timestamp()
            })
        };
        let named =
            if (first, last) == (Date::MIN, Date::MAX) { next() } else { found.occurrence.clone() };
        let Some(day) = named.map(|it| it.day) else {
            return Err(biseo::ToolError::refuse(
                cx.language().pick("그 반복 일정은 이미 끝났어요.", "That repeat has ended."),
            ));
        };
        Ok(match scope {
            Scope::Following if Some(day) <= schedule.date => Self::Whole,
            Scope::Following => Self::From(day),
            _ if last == Date::MAX => Self::Days(vec![day]),
            _ => {
                ensure!(
                    last <= day.saturating_add(MAX_DAYS.days()),
                    cx.language() => "반복 일정에서는 한 번에 2년 치까지만 고를 수 있어요.", "Name up to two years of a repeat at a time."
                );
                Self::Days(
                    search.all_of(schedule, now.time_zone()).into_iter().map(|it| it.day).collect(),
                )
            }
        })
    }
}

impl Schedule {
    pub fn skipping(&self, days: &[Date]) -> Self {
        let mut rest = self.clone();
        rest.skipped_dates.extend(days);
        rest.skipped_dates.sort();
        rest.skipped_dates.dedup();
        rest
    }

    /// The repeat before a day of it, and the repeat from that day on.
    pub fn split(&self, cx: &Read, day: Date) -> (Self, Self) {
        let (mut head, mut tail) =
            (self.clone(), Self { uid: None, declined: self.declined.clone(), ..self.once(day) });
        if let (Some(rule), Some(start)) = (self.rule(), self.date) {
            let zone = self.start_time.map(|_| self.zone(cx.asked_at().time_zone()));
            let (before, after) = rule.split(
                start.to_datetime(self.start_time.unwrap_or_default()),
                zone.as_ref(),
                day,
            );
            (head.rrule, tail.rrule) = (Some(before.to_string()), Some(after.to_string()));
        }
        (head.skipped_dates, tail.skipped_dates) =
            self.skipped_dates.iter().partition(|it| **it < day);
        (head.extra_dates, tail.extra_dates) = self.extra_dates.iter().partition(|it| **it < day);
        (head, tail)
    }

    /// A day that was skipped stays skipped when a weekly repeat moves to another weekday.
    pub fn shift_since(&self, old: &Self) -> jiff::Span {
        let is_weekly = |it: &Self| {
            it.rrule
                .as_ref()
                .is_some_and(|rule| rule.contains("FREQ=WEEKLY") && !rule.contains(','))
        };
        let weekday = |it: &Self| it.date.map_or(0, |day| day.weekday().to_monday_zero_offset());
        if is_weekly(self) && is_weekly(old) {
            (weekday(self) - weekday(old)).days()
        } else {
            0.days()
        }
    }
}

/// Puts a repeat in place of the days that stand in for it, where a request reaches beyond them.
pub(super) async fn widened(
    cx: &Read,
    search: &Search,
    found: Vec<Found>,
    scope: Option<Scope>,
) -> Result<Vec<Found>> {
    if scope == Some(Scope::This) || scope.is_none() && search.days().1 != Date::MAX {
        return Ok(found);
    }
    let (days, mut all): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|it| it.schedule.replaces.is_some());
    for day in days {
        let (uid, owner) = (uid_of(&day.schedule), &day.schedule.owner);
        let is_its_series = |it: &Stored<Schedule>| {
            it.rrule.is_some() && it.replaces.is_none() && it.owner == *owner && uid_of(it) == uid
        };
        let occurrence = day.occurrence.clone().zip(day.schedule.replaces);
        let occurrence = occurrence.map(|(it, day)| Occurrence { day, ..it });
        if let Some(series) = all.iter_mut().find(|it| is_its_series(&it.schedule)) {
            let both = series.occurrence.take().into_iter().chain(occurrence);
            series.occurrence = both.min_by_key(|it| it.day);
        } else if scope.is_some() {
            let named = [Filter::new().equals("uid", &uid), Filter::new().ids(id_in(&uid))];
            let stored =
                cx.records::<Schedule>().within_own_rights().find(Filter::new().any(named)).await?;
            let series = stored.into_iter().find(is_its_series);
            all.push(series.map_or(day, |schedule| Found { schedule, occurrence }));
        } else {
            all.push(day);
        }
    }
    Ok(all)
}

/// The schedules that stand in for days of a repeat, from a day on.
pub(super) async fn stand_ins(
    cx: &Write,
    series: &Stored<Schedule>,
    from: Option<Date>,
) -> Result<Vec<Stored<Schedule>>> {
    if series.rrule.is_none() {
        return Ok(Vec::new());
    }
    let filter = Filter::new()
        .equals("uid", uid_of(series))
        .owned_by([&series.owner])
        .has("replaces")
        .at_least("replaces", from);
    let found = cx.records::<Schedule>().within_own_rights().find(filter).await?;
    Ok(found.into_iter().filter(|it| it.id != series.id).collect())
}

pub(super) async fn replace(cx: &Write, id: &str, new: &Schedule) -> Result<()> {
    let own = cx.records::<Schedule>().within_own_rights();
    own.update(Filter::new().ids([id]), |it| *it = new.clone()).await.map(drop)
}

/// Warns that a change reaches further than one day of a repeat.
pub(super) fn of_reach(cx: &Read, reach: &Reach, schedule: &Schedule) -> Option<Warning> {
    let (language, title) = (cx.language(), &schedule.title);
    let (code, message) = match reach {
        Reach::Whole => (
            "whole_series",
            worded!(
                language,
                "반복 일정 전체에 적용돼요: {title}",
                "This applies to every repeat of: {title}"
            ),
        ),
        Reach::From(day) => (
            "following_days",
            worded!(
                language,
                "{day}부터의 반복에 모두 적용돼요: {title}",
                "This applies to all repeats from {day} on: {title}"
            ),
        ),
        Reach::Days(_) => return None,
    };
    schedule.rrule.as_ref().map(|_| Warning::new(code, message))
}
