//! Which time of day the words name, in minutes from the start of the named day.
//!
//! A night runs past midnight, so the minutes may exceed one day.

use std::ops::RangeInclusive;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{SignedDuration, ZonedDateTime};

use super::{Context, Result};
use crate::lex::term::{Clock, Meridiem, Part, Zone};
use crate::parse::Hour;
use crate::unclear::Doubt;

pub const DAY: i32 = 24 * 60;
const HALF_DAY: i32 = DAY / 2;

/// The hours that may be said with a part of the day.
fn hours_of(part: Part) -> RangeInclusive<i32> {
    match part {
        Part::Dawn => 0..=7,
        Part::Morning => 1..=11,
        Part::Daytime => 9..=18,
        Part::Lunch => 11..=15,
        Part::Afternoon => 12..=20,
        Part::Evening => 15..=24,
        Part::Night => 17..=29,
    }
}

/// The minutes that a search for a part of the day covers.
pub fn window(hour: &Hour) -> Option<(i32, i32)> {
    let (from, to) = match (hour.part, hour.meridiem) {
        (Some(Part::Dawn), _) => (0, 7),
        (Some(Part::Morning), _) => (4, 12),
        (Some(Part::Daytime), _) => (9, 18),
        (Some(Part::Lunch), _) => (11, 14),
        (Some(Part::Afternoon), _) => (12, 18),
        (Some(Part::Evening), _) => (17, 24),
        (Some(Part::Night), _) => (18, 24),
        (None, Some(Meridiem::Am)) => (0, 12),
        (None, Some(Meridiem::Pm)) => (12, 24),
        (None, None) => return None,
    };
    Some((from * 60, to * 60 - 1))
}

/// The start and end of a 반차.
pub fn half_day(hour: &Hour) -> Result<(i32, i32)> {
    match (hour.meridiem, hour.part) {
        (Some(Meridiem::Am), None) | (None, Some(Part::Morning)) => Ok((9 * 60, 13 * 60)),
        (Some(Meridiem::Pm), None) | (None, Some(Part::Afternoon)) => Ok((14 * 60, 18 * 60)),
        _ => Err(Doubt::WhichHalfDay),
    }
}

/// What an hour says by itself.
#[derive(Clone, Copy)]
pub enum Said {
    Settled(i32),
    /// An hour from 1 to 12 with nothing to tell which of the two.
    Bare(Clock),
}

pub fn said(hour: &Hour) -> Result<Said> {
    let clock = hour.clock.ok_or(Doubt::WhichHour)?;
    if clock.hour > 24 || clock.minute >= 60 {
        return Err(Doubt::NoSuchTime);
    }
    if !hour.is_marked() {
        let is_bare = (1..=12).contains(&clock.hour) && !clock.is_24h;
        return Ok(if is_bare {
            Said::Bare(clock)
        } else {
            Said::Settled(clock.hour * 60 + clock.minute)
        });
    }
    let choices = if clock.hour > 12 {
        [clock.hour; 3]
    } else {
        [0, 12, 24].map(|half| half + clock.hour % 12)
    };
    let fits = |&at: &i32| {
        hour.part.is_none_or(|part| hours_of(part).contains(&at))
            && hour.meridiem.is_none_or(|half| (half == Meridiem::Am) == (at % 24 < 12))
    };
    choices
        .into_iter()
        .find(fits)
        .map(|at| Said::Settled(at * 60 + clock.minute))
        .ok_or(Doubt::NoSuchTime)
}

/// How the present bears on a bare hour.
#[derive(Clone, Copy)]
pub enum Present {
    OtherDay,
    /// The minutes that have passed, when the day is today.
    Today(i32),
    /// The same, when no day is named.
    Unstated(i32),
}

fn morning(clock: Clock) -> i32 {
    clock.hour % 12 * 60 + clock.minute
}

impl Said {
    pub fn minutes(self, present: Present) -> Result<i32> {
        let clock = match self {
            Self::Settled(minutes) => return Ok(minutes),
            Self::Bare(clock) => clock,
        };
        let (morning, evening) = (morning(clock), morning(clock) + HALF_DAY);
        match (clock.hour, present) {
            (1..=6 | 12, _) => Ok(evening),
            (_, Present::Today(passed)) if morning < passed => Ok(evening),
            (_, Present::Unstated(passed)) if morning <= passed && passed < evening => Ok(evening),
            (7 | 8, _) => Err(Doubt::WhichMeridiem(morning / 60, morning % 60)),
            _ => Ok(morning),
        }
    }

    /// The first reading after `start`.
    pub fn after(self, start: i32) -> Result<i32> {
        let (minutes, step) = match self {
            Self::Settled(minutes) => (minutes, DAY),
            Self::Bare(clock) => (morning(clock), HALF_DAY),
        };
        match (minutes - start).rem_euclid(step) {
            0 if step == DAY && minutes <= start => Err(Doubt::Backwards),
            0 => Ok(start + step),
            ahead => Ok(start + ahead),
        }
    }
}

/// The start of a range within one day. In "2-4pm" the end's marker settles it.
pub fn start_before(start: &Hour, end: &Hour, present: Present) -> Result<i32> {
    let (first, Ok(Said::Settled(last))) = (said(start)?, said(end)) else {
        return said(start)?.minutes(present);
    };
    let Said::Bare(clock) = first else {
        return first.minutes(present);
    };
    let only_morning_is_before = morning(clock) < last && last <= morning(clock) + HALF_DAY;
    if end.is_marked() || only_morning_is_before {
        let length = (last - morning(clock) - 1).rem_euclid(HALF_DAY) + 1;
        Ok((last - length).rem_euclid(DAY))
    } else {
        first.minutes(present)
    }
}

pub fn minutes_of(time: Time) -> i32 {
    i32::from(time.hour()) * 60 + i32::from(time.minute())
}

pub fn at(date: Date, minutes: i32) -> Result<DateTime> {
    Ok(date.to_datetime(Time::midnight()).checked_add(SignedDuration::from_mins(minutes.into()))?)
}

pub fn time_zone(zone: Option<Zone>, cx: Context) -> Result<TimeZone> {
    Ok(match zone {
        Some(Zone { region: Some(name), .. }) => TimeZone::get(name)?,
        Some(Zone { offset: Some(minutes), .. }) => {
            TimeZone::fixed(Offset::from_seconds(minutes * 60)?)
        }
        _ => cx.now.time_zone().clone(),
    })
}

/// The moment at which the clocks of `zone` show `wall`, in the user's zone.
pub fn moment(wall: DateTime, zone: Option<Zone>, cx: Context) -> Result<ZonedDateTime> {
    let named = zone
        .and_then(|zone| zone.offset)
        .map(|minutes| Offset::from_seconds(minutes * 60))
        .transpose()?;
    let offset = match time_zone(zone, cx)?.to_ambiguous_timestamp(wall).offset() {
        AmbiguousOffset::Unambiguous { offset } => offset,
        AmbiguousOffset::Gap { .. } => return Err(Doubt::ClocksSkip(wall.time())),
        AmbiguousOffset::Fold { before, after } => {
            named.ok_or(Doubt::ClocksRepeat(wall.time(), before, after))?
        }
    };
    Ok(offset.to_timestamp(wall)?.to_zoned_datetime(cx.now.time_zone().clone()))
}

/// Hours and minutes are elapsed time, also across a clock change.
pub fn elapse(moment: &ZonedDateTime, minutes: i32) -> Result<ZonedDateTime> {
    Ok(moment.checked_add(SignedDuration::from_mins(minutes.into()))?)
}
